"""The (n, k) rule.

For each class, take the k-th largest of the n members' probabilities. If the largest of these exceeds that class's
threshold, the class is the verdict. Otherwise there is none.
"""

import numpy as np

from ..clinical.field import Record
from ..errors import InputError

NO_VERDICT = -1
NEVER = 1.0  # no probability exceeds this threshold


def ranked(probabilities: np.ndarray) -> np.ndarray:
    """(…, members, classes), sorted so that [..., k - 1, c] is the k-th largest probability of class c."""
    return -np.sort(-probabilities, axis=-2)


class Rule(Record):
    k: int
    thresholds: tuple[float, ...]  # one per class

    def check(self, members: int, classes: int) -> None:
        if not 1 <= self.k <= members:
            raise InputError(f"k must be from 1 to the number of members, {members}; got {self.k}.")
        if len(self.thresholds) != classes or not all(0 <= threshold <= 1 for threshold in self.thresholds):
            raise InputError(f"Each of the {classes} classes needs a threshold from 0 to 1; got {self.thresholds}.")

    def decide(self, probabilities: np.ndarray) -> np.ndarray:
        """(rows, members, classes) → (rows,) the class that is the verdict, or NO_VERDICT."""
        self.check(*probabilities.shape[-2:])
        support = ranked(probabilities)[..., self.k - 1, :]
        leader = support.argmax(axis=-1)
        return np.where(support.max(axis=-1) > np.take(self.thresholds, leader), leader, NO_VERDICT)
