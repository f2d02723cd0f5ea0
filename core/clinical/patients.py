"""Patients whose values have been read and checked."""

from dataclasses import dataclass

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

    def __len__(self) -> int:
        return len(self.values)
