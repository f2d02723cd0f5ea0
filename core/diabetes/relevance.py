"""GPA's forward relevance: one constant per input, from the weights alone."""

from collections.abc import Sequence
from functools import reduce

import numpy as np


def relevance_constants(weights: Sequence[np.ndarray], training_features: np.ndarray) -> np.ndarray:
    """(inputs,) constants that add up to 1. `weights` are the (in, out) matrices up to the feature layer."""
    shares = [np.abs(layer) / np.maximum(np.abs(layer).sum(axis=0, dtype=float), 1e-300) for layer in weights]
    spread = training_features.std(axis=0, dtype=float)
    constants = reduce(np.matmul, shares) @ (spread / spread.sum())
    return constants / constants.sum()  # a neuron whose weights all decayed to zero hands nothing on


def relevance(constants: np.ndarray, inputs: np.ndarray) -> np.ndarray:
    """(samples, inputs) percentages. They add up to 100, or are all 0 where every input is 0."""
    parts = constants * inputs
    total = parts.sum(axis=1, keepdims=True)
    return 100 * parts / np.where(total > 0, total, 1)


def rounded_shares(percentages: np.ndarray, decimals: int) -> np.ndarray:
    """Rounded so that each row still adds up to 100: the largest remainders go up."""
    whole, remainder = np.divmod(percentages * 10**decimals, 1)
    rank = np.argsort(np.argsort(-remainder, axis=1, kind="stable"), axis=1)
    return (whole + (rank < remainder.sum(axis=1, keepdims=True).round())) / 10**decimals
