"""What was made of a bundle. Text that came from the file must be escaped where it is shown."""

from dataclasses import dataclass

import pandas as pd

from ...clinical.field import Field, Unit


@dataclass(frozen=True)
class Taken:
    field: Field
    value: float  # in `unit`; a category is its option's index
    unit: Unit
    shown: str  # such as "<0.01 ng/mL"
    date: str  # as written; "" where there is none
    cell: str  # what stands in the table


@dataclass(frozen=True)
class Ignored:
    """Values of one kind that were left for one reason. `shown` and `date` are those of the newest."""

    label: str
    shown: str
    date: str
    reason: str
    count: int = 1


@dataclass(frozen=True)
class PatientRecord:
    id: str
    taken: tuple[Taken, ...]
    ignored: tuple[Ignored, ...]
    old_fields: tuple[Field, ...]  # those whose latest value is old or undated, and so is taken only with `use_old`
    warnings: tuple[str, ...]  # to show beside this patient's result


@dataclass(frozen=True)
class Bundle:
    patients: tuple[PatientRecord, ...]
    # A row for each patient, for `read_patients`. Its warnings carry the file's and every patient's along.
    table: pd.DataFrame
    warnings: tuple[str, ...]  # about the file as a whole
