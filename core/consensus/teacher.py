"""Extra rows for a small table, labelled by boosted trees: with few rows, trees find steps that the members miss."""

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier
from threadpoolctl import threadpool_limits

SWAPPED_SHARE = 0.4


def with_taught_rows(
    inputs: np.ndarray, targets: np.ndarray, outcome: np.ndarray, owner: np.ndarray, seed: int
) -> tuple[np.ndarray, np.ndarray]:
    """The rows, then as many made-up ones, each a row with some of its fields taken from another.

    `owner` (columns,) is the field of each column. A made-up row's `targets` are each class's mean ones, weighted by
    the trees' probabilities.
    """
    rng = np.random.default_rng(seed)
    swapped = (rng.random((len(inputs), owner.max() + 1)) < SWAPPED_SHARE)[:, owner]
    made_up = np.where(swapped, rng.permutation(inputs), inputs)
    trees = HistGradientBoostingClassifier(
        learning_rate=0.09,
        max_iter=100,
        max_leaf_nodes=15,
        min_samples_leaf=int(np.clip(len(inputs) // 40, 5, 30)),
        max_features=0.3,
        l2_regularization=5,
        max_bins=63,
        early_stopping=False,
        random_state=seed % 2**32,
    )
    with threadpool_limits(1, "openmp"):  # too little work to share out
        probabilities = trees.fit(inputs, outcome).predict_proba(made_up)[:, : len(trees.classes_)]
    class_means = np.stack([targets[outcome == label].mean(axis=0) for label in trees.classes_])
    return np.vstack([inputs, made_up]), np.vstack([targets, probabilities @ class_means])
