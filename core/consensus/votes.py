"""What the members say about some patients, before any rule is applied."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from .rule import NO_VERDICT, Rule, ranked


@dataclass(frozen=True)
class Votes:
    members: np.ndarray  # (rows, members, classes) each member's probabilities, averaged over the draws
    firm: np.ndarray  # (rows, members, classes) [:, k - 1] is the k-th largest probability in the least kind draw
    low: np.ndarray  # (rows, classes) the lowest probability of any member in any draw
    high: np.ndarray
    insufficient: np.ndarray  # (rows,)
    unfamiliar: np.ndarray  # (rows,) never where `insufficient`
    cardiac: np.ndarray  # (rows,) whether the rule's cardiac thresholds apply

    def __len__(self) -> int:
        return len(self.members)

    @classmethod
    def of(cls, drawn: np.ndarray, insufficient: np.ndarray, unfamiliar: np.ndarray) -> "Votes":
        """From probabilities (rows, draws, members, classes)."""
        members, by_rank = drawn.mean(axis=1), ranked(drawn)
        firm = np.minimum(by_rank.min(axis=1), ranked(members))
        low, high = firm[:, -1], by_rank[:, :, 0].max(axis=1)
        return cls(members, firm, low, high, insufficient, unfamiliar & ~insufficient, np.zeros_like(insufficient))

    @classmethod
    def join(cls, parts: Sequence["Votes"], rows: Sequence[np.ndarray]) -> "Votes":
        """Put together parts that each cover the given rows."""
        order = np.argsort(np.concatenate(rows))
        return cls(*(np.concatenate(arrays)[order] for arrays in zip(*(vars(p).values() for p in parts), strict=True)))

    def take(self, rows: np.ndarray) -> "Votes":
        return Votes(*(array[rows] for array in vars(self).values()))

    @property
    def pooled(self) -> np.ndarray:
        """(rows, classes) the mean over members and draws."""
        return self.members.mean(axis=1)

    @property
    def answerable(self) -> np.ndarray:
        """(rows,) whether a risk may be shown."""
        return ~(self.insufficient | self.unfamiliar)

    def verdicts(self, rule: Rule) -> np.ndarray:
        """(rows,) the class that the rule gives in every draw, or NO_VERDICT."""
        return np.where(self.answerable, rule.decide(self.firm, self.cardiac), NO_VERDICT)
