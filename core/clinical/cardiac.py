"""The cardiac patients: those in coronary care, and those with a raised troponin."""

import numpy as np

from .field import Field

CARDIAC_PATIENTS = "in coronary care or with a raised troponin"
RAISED_TROPONIN = {"troponin_t": 0.1, "troponin_i": 1.0}  # ng/mL
RAISED_TROPONIN_MEANS = (
    "Raised troponin is T of {troponin_t} ng/mL or more, or I of {troponin_i} ng/mL or more.".format(**RAISED_TROPONIN)
)


def raised_troponin(fields: tuple[Field, ...], values: np.ndarray) -> np.ndarray:
    """(rows,)"""
    limits = [RAISED_TROPONIN.get(field.name, np.inf) if field.unit.name == "ng/mL" else np.inf for field in fields]
    # The margin lets a limit survive a change of unit.
    return np.asarray((values >= np.multiply(limits, 1 - 1e-9)).any(axis=1))


def maybe_coronary_care(fields: tuple[Field, ...], values: np.ndarray) -> np.ndarray:
    """(rows,) also where the type of ICU is unknown."""
    for field, column in zip(fields, values.T, strict=True):
        if field.name == "icu_type" and any(option.name == "coronary" for option in field.options):
            return (column == field.option_index("coronary")) | np.isnan(column)
    return np.zeros(len(values), dtype=bool)


def cardiac_groups(fields: tuple[Field, ...], values: np.ndarray) -> np.ndarray:
    """(rows, groups) who is in each."""
    return np.stack([maybe_coronary_care(fields, values), raised_troponin(fields, values)], axis=1)
