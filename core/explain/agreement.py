"""How far two signed rankings of the same fields agree."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from .clustering import standardised


@dataclass(frozen=True)
class Overlap:
    """One entry for each even n up to the number of fields."""

    n: np.ndarray
    share: np.ndarray
    chance: np.ndarray  # the exact mean of `share` over all shuffles of one ranking


def signed_overlap(first: np.ndarray, second: np.ndarray) -> Overlap:
    """The published measure: of the n/2 most positive and n/2 most negative fields, the share that both rankings put
    at the same end with the same sign."""
    scores = np.array([first, second])
    fields = scores.shape[1]
    half = np.arange(1, fields // 2 + 1)
    position = scores.argsort(axis=1, kind="stable").argsort(axis=1)
    ends = np.array([position, fields - 1 - position])[:, :, None] < half[:, None]  # (ends, rankings, n, fields)
    signs = np.sign(scores)[:, None] == np.array([-1, 0, 1])[:, None, None, None]
    ours, theirs = np.moveaxis(ends[:, None] & signs, 2, 0)  # each (ends, signs, n, fields)
    shared = (ours & theirs).sum(axis=(0, 1, 3))
    expected = (ours.sum(axis=3) * theirs.sum(axis=3)).sum(axis=(0, 1)) / fields
    return Overlap(2 * half, shared / (2 * half), expected / (2 * half))


def rank_correlation(first: np.ndarray, second: np.ndarray) -> float:
    """Spearman's, between the signed scores; 0 where either ranking is flat."""
    ours, theirs = standardised(pd.DataFrame([first, second]).rank(axis=1).to_numpy())
    return float(ours @ theirs)


def mean_correlation(first: np.ndarray, second: np.ndarray) -> float:
    """Pearson's across the fields of (rows, fields) arrays, averaged over the rows in which neither is flat."""
    ours, theirs = standardised(first), standardised(second)
    varied = ours.any(axis=1) & theirs.any(axis=1)
    return float((ours * theirs).sum() / max(varied.sum(), 1))


def ranks(scores: np.ndarray) -> np.ndarray:
    """1 for the largest along the last axis, whatever its sign."""
    return np.argsort(-np.abs(scores), axis=-1, kind="stable").argsort(axis=-1) + 1
