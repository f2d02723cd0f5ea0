import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit, logit
from sklearn import metrics as reference
from sklearn.linear_model import LogisticRegression

from core.evaluation import bootstrap
from core.evaluation.bootstrap import Resamples, estimate, share, wilson
from core.evaluation.curves import decision_curve, roc_points
from core.evaluation.disclosure import Ledger
from core.evaluation.metrics import auroc, calibration_slope, measures


def patients(rows, seed=0):
    rng = np.random.default_rng(seed)
    risk = expit(rng.normal(-1, 1.5, rows)).round(2).clip(0.01, 0.99)  # rounding makes ties
    return risk, (rng.random(rows) < risk).astype(int)


def drawn_rows(resamples, index):
    return np.repeat(np.arange(len(resamples.unit)), resamples.weights[resamples.unit, index].astype(int))


@pytest.mark.parametrize("index", [0, 1, 7])
def test_measures_equal_scikit_learn_on_the_rows_that_were_drawn(index):
    risk, outcome = patients(300)
    resamples = Resamples.of(300, np.arange(300) // 3, count=8)
    found = measures(risk, risk > 0.5, outcome, resamples)
    rows = drawn_rows(resamples, index)
    risk, outcome, called = risk[rows], outcome[rows], risk[rows] > 0.5
    assert {name: figure[index] for name, figure in found.items()} == pytest.approx(
        {
            "accuracy": reference.accuracy_score(outcome, called),
            "auroc": reference.roc_auc_score(outcome, risk),
            "hard_roc": reference.roc_auc_score(outcome, called),
            "precision": reference.precision_score(outcome, called),
            "recall": reference.recall_score(outcome, called),
            "f": reference.f1_score(outcome, called),
            "brier": reference.brier_score_loss(outcome, risk),
        }
    )


@given(st.lists(st.integers(0, 4), min_size=1, max_size=12), st.lists(st.integers(0, 4), min_size=1, max_size=12))
def test_auroc_is_the_share_of_pairs_in_the_right_order(events, others):
    score, outcome = np.array(events + others, dtype=float), np.repeat([1, 0], [len(events), len(others)])
    pairs = [(event > other) + (event == other) / 2 for event in events for other in others]
    assert auroc(score, outcome, Resamples.of(len(score), count=0))[0] == pytest.approx(np.mean(pairs))


def test_slope_equals_a_refitted_logistic_regression():
    true_risk, outcome = patients(2000)
    risk, resamples = expit(2 * logit(true_risk) + 1), Resamples.of(2000, count=5)
    slopes = calibration_slope(risk, outcome, resamples)
    refitted = [
        LogisticRegression(C=1e9, tol=1e-9).fit(logit(risk[rows, None]), outcome[rows]).coef_[0, 0]
        for rows in (drawn_rows(resamples, index) for index in range(6))
    ]
    assert slopes[0] == pytest.approx(refitted[0], abs=1e-4) == pytest.approx(0.5, abs=0.06)
    assert slopes == pytest.approx(refitted, abs=0.01)


def test_no_slope_where_the_risk_separates_the_outcomes():
    risk = np.linspace(0.1, 0.9, 30)
    assert np.isnan(calibration_slope(risk, (risk > 0.5) * 1, Resamples.of(30, count=3))).all()


def test_decision_curve_equals_dcurves():
    from dcurves import dca

    risk, outcome = patients(3000)
    curve = decision_curve(risk, outcome, Resamples.of(3000, count=20), Ledger(3000))
    table = dca(pd.DataFrame({"died": outcome, "risk": risk}), "died", ["risk"], thresholds=list(curve))
    assert len(curve) == 12
    expected = table.loc[table["model"] == "risk", "net_benefit"].tolist()
    assert [benefit.value for benefit in curve.values()] == pytest.approx(expected, abs=1e-5)


def test_roc_points_lie_on_the_true_curve():
    risk, outcome = patients(3000)
    points = roc_points(risk, outcome, Ledger(3000))
    false_alarms, hits, _ = reference.roc_curve(outcome, risk, drop_intermediate=False)
    assert len(points) > 30
    assert set(points) <= set(zip(false_alarms.round(3), hits.round(3), strict=True))


@pytest.mark.parametrize("most_units", [10_000, 50])
def test_intervals_hold_the_truth_when_each_patient_has_many_rows(monkeypatch, most_units):
    monkeypatch.setattr(bootstrap, "MOST_UNITS", most_units)
    rng, patient, held = np.random.default_rng(0), np.repeat(np.arange(200), 5), []
    for seed in range(150):
        hits = (rng.random(200) < 0.3)[patient]
        interval = estimate(Resamples.of(1000, patient, seed, count=200).mean(hits))
        held.append(interval.low <= 0.3 <= interval.high)
    assert 0.88 <= np.mean(held) <= 0.99  # resampling rows would give about 0.62


def test_a_perfect_record_of_few_patients_is_not_certain():
    assert share(np.ones(12, dtype=bool), Resamples.of(12)).low == pytest.approx(0.7575, abs=1e-4)
    assert (wilson(81, 263).low, wilson(81, 263).high) == pytest.approx((0.2553, 0.3662), abs=1e-4)
