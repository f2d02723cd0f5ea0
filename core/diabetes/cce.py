"""Closest Classes and Elements: a vote of the training samples that lie near in the MLP's feature space."""

import numpy as np

# A class lends this share of its similarity to the next class, its square to the one after, and so on.
LENDING = 0.1
_QUERIES_AT_ONCE = 256  # bounds the memory of the distance table


def closest_classes(features: np.ndarray, elements: np.ndarray, classes: np.ndarray, width: float) -> np.ndarray:
    """(queries, classes) probabilities.

    `features` is (queries, f), `elements` (training samples, f), and `classes` their one-hot labels, in order.
    """
    order = np.arange(classes.shape[1])
    votes = classes @ LENDING ** np.abs(order[:, None] - order)
    # Distances near zero come from a difference of large terms, which needs double precision.
    features, elements = features.astype(float), elements.astype(float)
    element_norms = (elements**2).sum(axis=1)
    totals = np.empty((len(features), len(order)))
    for start in range(0, len(features), _QUERIES_AT_ONCE):
        queries = features[start : start + _QUERIES_AT_ONCE]
        squared = -2 * queries @ elements.T
        squared += element_norms
        squared += (queries**2).sum(axis=1, keepdims=True)
        distance = np.sqrt(np.abs(squared, dtype=np.float32))
        distance -= distance.min(axis=1, keepdims=True)
        distance /= np.maximum(distance.max(axis=1, keepdims=True), 1e-12)
        # Beyond the cap a similarity is nil beside the nearest element's 1, and underflow is slow.
        similarity = np.exp(-np.minimum(distance**2 / (2 * width**2), 60))
        totals[start : start + _QUERIES_AT_ONCE] = similarity @ votes
    return totals / totals.sum(axis=1, keepdims=True)
