"""Deciding which groups of patients a figure may describe."""

from collections import defaultdict
from collections.abc import Mapping
from typing import TypeVar

import numpy as np

from ..privacy import SMALLEST_GROUP

Key = TypeVar("Key")


def too_few(patients: int | np.integer) -> bool:
    return bool(0 < patients < SMALLEST_GROUP)


class Ledger:
    """The groups described so far, each a mask (rows,). First come, first served.

    A group is refused if it differs by too few patients from nobody, from everybody or from an earlier group, since
    subtracting the two figures would describe those few.
    """

    def __init__(self, rows: int) -> None:
        self._by_size: dict[int, list[np.ndarray]] = defaultdict(list)
        self._enter(np.zeros(rows, dtype=bool))
        self._enter(np.ones(rows, dtype=bool))

    def _enter(self, group: np.ndarray) -> None:
        packed, known = np.packbits(group), self._by_size[int(group.sum())]
        if not any(np.array_equal(packed, other) for other in known):
            known.append(packed)

    def allows(self, group: np.ndarray) -> bool:
        size, packed = int(group.sum()), np.packbits(group)
        return not any(
            too_few(np.bitwise_count(packed ^ other).sum())
            for near in range(size - SMALLEST_GROUP + 1, size + SMALLEST_GROUP)
            for other in self._by_size.get(near, ())
        )

    def admit(self, *groups: np.ndarray) -> bool:
        """Enter all of these groups, which share no patient, or none."""
        if allowed := all(map(self.allows, groups)):
            for group in groups:
                self._enter(group)
        return allowed

    def admit_parts(self, whole: np.ndarray, parts: Mapping[Key, np.ndarray]) -> dict[Key, np.ndarray]:
        """Enter the parts of a whole that are allowed; without the last, where the remainder would be too small."""
        kept = {key: part for key, part in parts.items() if self.allows(part)}
        if kept and too_few(whole.sum() - sum(part.sum() for part in kept.values())):
            del kept[next((key for key in reversed(kept) if kept[key].any()), next(iter(kept)))]
        self.admit(*kept.values())
        return kept
