"""One Gaussian over the scaled inputs: what a value usually is, given the rest."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

EM_ROUNDS = 4
# As if this many more rows had shown no correlation at all; it keeps small and collinear tables well behaved.
PRIOR_ROWS = 30
SMALLEST_VARIANCE = 1e-3


@dataclass(frozen=True)
class Gaps:
    """Rows that have equally many unknown columns."""

    rows: np.ndarray  # (rows,)
    columns: np.ndarray  # (rows, unknown)
    mean: np.ndarray  # (rows, unknown) given the known columns
    covariance: np.ndarray  # (rows, unknown, unknown)


@dataclass(frozen=True)
class Gaussian:
    mean: np.ndarray  # (columns,)
    precision: np.ndarray  # (columns, columns)

    @classmethod
    def fit(cls, inputs: np.ndarray) -> "Gaussian":
        """Expectation–maximisation, since the inputs have gaps."""
        unknown = np.isnan(inputs)
        filled = np.where(unknown, np.nansum(inputs, axis=0) / np.maximum((~unknown).sum(axis=0), 1), inputs)
        gaussian = cls._from_scatter(filled, np.diag(unknown.sum(axis=0) * filled.var(axis=0)))
        for _ in range(EM_ROUNDS if unknown.any() else 0):
            uncertainty = np.zeros_like(gaussian.precision)
            for gaps in gaussian.gaps(inputs):
                filled[gaps.rows[:, None], gaps.columns] = gaps.mean
                np.add.at(uncertainty, (gaps.columns[:, :, None], gaps.columns[:, None, :]), gaps.covariance)
            gaussian = cls._from_scatter(filled, uncertainty)
        return gaussian

    @classmethod
    def _from_scatter(cls, filled: np.ndarray, uncertainty: np.ndarray) -> "Gaussian":
        rows, mean = len(filled), filled.mean(axis=0)
        scatter = (filled - mean).T @ (filled - mean) + uncertainty
        covariance = (scatter + np.diag(np.diag(scatter)) * PRIOR_ROWS / rows) / (rows + PRIOR_ROWS)
        return cls(mean, np.linalg.inv(covariance + SMALLEST_VARIANCE * np.eye(len(mean))))

    def gaps(self, inputs: np.ndarray) -> Iterator[Gaps]:
        """The distribution of each row's unknown columns, given its known ones."""
        unknown = np.isnan(inputs)
        counts = unknown.sum(axis=1)
        pull = np.where(unknown, 0, inputs - self.mean) @ self.precision
        for count in np.unique(counts[counts > 0]):
            rows = np.flatnonzero(counts == count)
            columns = np.nonzero(unknown[rows])[1].reshape(-1, count)
            covariance = np.linalg.inv(self.precision[columns[:, :, None], columns[:, None, :]])
            mean = self.mean[columns] - (covariance @ pull[rows[:, None], columns][..., None])[..., 0]
            yield Gaps(rows, columns, mean, covariance)

    def fill(self, inputs: np.ndarray) -> np.ndarray:
        """The inputs with each unknown value at its expectation."""
        filled = inputs.copy()
        for gaps in self.gaps(inputs):
            filled[gaps.rows[:, None], gaps.columns] = gaps.mean
        return filled
