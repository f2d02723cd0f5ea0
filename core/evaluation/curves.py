"""ROC, calibration and decision curves, on grids coarse enough to describe nobody."""

from itertools import pairwise

import numpy as np

from .bootstrap import DECIMALS, Resamples, estimate, share
from .disclosure import Ledger
from .held_out import HeldOut
from .metrics import net_benefit
from .schema import Estimate, RiskBand

ROC_STEPS = 40
MOST_BANDS = 10
ROWS_PER_BAND = 30


def _top_groups(score: np.ndarray, steps: int, ledger: Ledger) -> list[np.ndarray]:
    """Growing groups of the highest scores, from nobody to everybody who has one."""
    cuts = np.unique(np.quantile(score[np.isfinite(score)], np.arange(steps) / steps, method="higher"))[::-1]
    groups = [np.isfinite(score) & (score >= cut) for cut in cuts]
    return [np.zeros(len(score), dtype=bool), *(group for group in groups if ledger.admit(group))]


def roc_points(score: np.ndarray, outcome: np.ndarray, ledger: Ledger) -> tuple[tuple[float, float], ...]:
    totals = np.bincount(outcome[np.isfinite(score)], minlength=2)
    shares = [np.bincount(outcome[group], minlength=2) / totals for group in _top_groups(score, ROC_STEPS, ledger)]
    return tuple(dict.fromkeys([*(tuple(pair.round(3).tolist()) for pair in shares), (1.0, 1.0)]))


def risk_bands(held_out: HeldOut, resamples: Resamples, ledger: Ledger) -> tuple[RiskBand, ...]:
    """Tenths of the patients, from the lowest risk up; fewer bands in a small cohort."""
    steps = int(np.clip(len(held_out.cohort) // ROWS_PER_BAND, 1, MOST_BANDS))
    bands = [wider & ~narrower for narrower, wider in pairwise(_top_groups(held_out.risk, steps, ledger))]
    return tuple(
        RiskBand(
            count=held_out.count(band),
            mean_risk=round(held_out.risk[band].mean(), DECIMALS),
            event_rate=share(held_out.outcome[band] == 1, resamples.take(band)),
        )
        for band in bands[::-1]
    )


def decision_curve(
    risk: np.ndarray, outcome: np.ndarray, resamples: Resamples, ledger: Ledger
) -> dict[float, Estimate]:
    """Net benefit at twelve risk thresholds, which lie closer together where the event is rare."""
    percent = 1 if outcome.mean() < 0.05 else 2 if outcome.mean() < 0.12 else 5 if outcome.mean() < 0.4 else 8
    thresholds = [step * percent / 100 for step in range(1, 13)]
    return {at: estimate(net_benefit(risk, outcome, at, resamples)) for at in thresholds if ledger.admit(risk >= at)}
