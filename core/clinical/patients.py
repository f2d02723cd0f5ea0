"""Patients whose values have been read and checked."""

from dataclasses import dataclass, field, replace

import numpy as np

from .field import Field, Unit


@dataclass(frozen=True)
class Patients:
    """Rows in the order given. Text is "" where there is nothing to say."""

    fields: tuple[Field, ...]
    ids: np.ndarray  # (rows,) text
    values: np.ndarray  # (rows, fields) in default units; a category is its option's index; NaN is blank or invalid
    problems: np.ndarray  # (rows,) why the row is invalid
    notes: np.ndarray  # (rows,) how a value such as "<0.01" was read
    units: tuple[Unit, ...]  # (fields,) the unit each field was given in, so that results can repeat it
    warnings: tuple[str, ...] = ()  # about the whole table, such as a column that was not understood
    # For each field that is invalid in some row: (rows,) why. A form marks its inputs by it.
    field_problems: dict[str, np.ndarray] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.values)

    def take(self, rows: np.ndarray | slice | list[int]) -> "Patients":
        return replace(
            self,
            ids=self.ids[rows],
            values=self.values[rows],
            problems=self.problems[rows],
            notes=self.notes[rows],
            field_problems={name: why[rows] for name, why in self.field_problems.items()},
        )

    def invalid_fields(self) -> dict[str, str]:
        """The name of each invalid field of the first patient, and why."""
        return {name: why[0] for name, why in self.field_problems.items() if why[0]}
