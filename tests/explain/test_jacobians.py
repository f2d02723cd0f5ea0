from dataclasses import replace

import numpy as np
import pytest

from core.explain.jacobians import Steps, jacobian_differences


def finite_differences(networks, inputs, move):
    """(rows, members, classes) the slope of each output along `move`."""
    return (networks.logits(inputs + 1e-7 * move) - networks.logits(inputs - 1e-7 * move)) / 2e-7


@pytest.mark.parametrize("family", ["quorum", "published"])
def test_equal_finite_differences_by_column_and_by_field(request, family, small_cohort):
    quorum = request.getfixturevalue(family)
    inputs = quorum.complete_inputs(small_cohort.values[:20])
    slopes = np.stack([finite_differences(quorum.networks, inputs, move) for move in np.eye(inputs.shape[1])], axis=2)
    assert jacobian_differences(quorum.networks, inputs) == pytest.approx(slopes @ [-1, 1], abs=1e-5)

    steps = Steps.fit(quorum, inputs)
    moves = quorum.encoder.membership.T * steps.sizes
    by_field = np.stack([finite_differences(quorum.networks, inputs, move) @ [-1, 1] for move in moves], axis=2)
    assert steps.jacobians(quorum, inputs) == pytest.approx(by_field, abs=1e-4)


def test_more_classes_use_each_members_two_largest_outputs(quorum, small_cohort):
    rng, two = np.random.default_rng(0), quorum.networks
    last = rng.normal(size=(*two.weights[-1].shape[:2], 4))
    four = replace(two, weights=(*two.weights[:-1], last), biases=(*two.biases[:-1], np.zeros((len(two), 1, 4))))
    inputs = quorum.complete_inputs(small_cohort.values[:10])
    slopes = np.stack([finite_differences(four, inputs, move) for move in np.eye(inputs.shape[1])], axis=3)
    found, logits = jacobian_differences(four, inputs), four.logits(inputs)
    for at in np.ndindex(logits.shape[:2]):
        second, first = np.argsort(logits[at])[-2:]
        assert found[at] == pytest.approx(slopes[at][first] - slopes[at][second], abs=1e-5)


def test_a_category_steps_toward_one_option_and_away_from_the_others(quorum, small_cohort):
    steps, names = Steps.fit(quorum, quorum.complete_inputs(small_cohort.values)), [f.name for f in small_cohort.fields]
    ward = names.index("ward")
    sizes = np.array(steps.sizes)[quorum.encoder.owner == ward]
    assert sizes.sum() == pytest.approx(0, abs=1e-9) and np.flatnonzero(sizes > 0).tolist() == [steps.toward[ward]]
    assert steps.labels(small_cohort.fields)[names.index("smoker")] == "Smoker: Yes"
