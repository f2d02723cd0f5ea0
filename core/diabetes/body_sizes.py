"""Height, weight and waist as people type them, in either system of units."""

import re
from typing import NamedTuple, TypeAlias

from ..clinical.cells import parse_number
from ..clinical.units import find_unit
from .questionnaire import FIELDS

Typed: TypeAlias = tuple[str, ...]  # the text of each of a size's boxes


class Box(NamedTuple):
    name: str
    label: str
    unit: str


METRIC, IMPERIAL = SYSTEMS = ("cm and kg", "Feet, inches and pounds")
BOXES: dict[str, dict[str, tuple[Box, ...]]] = {
    METRIC: {
        "height": (Box("height_cm", "Height in cm", "cm"),),
        "weight": (Box("weight_kg", "Weight in kg", "kg"),),
        "waist": (Box("waist_cm", "Waist in cm", "cm"),),
    },
    IMPERIAL: {
        "height": (Box("height_ft", "Height: feet", "ft"), Box("height_in", "and inches", "in")),
        "weight": (Box("weight_lb", "Weight in pounds", "lb"),),
        "waist": (Box("waist_in", "Waist in inches", "in"),),
    },
}
_SLIPS = {
    "m": "type it in centimetres, such as 165 for 1.65 m",
    "in": f"if it is in inches, choose “{IMPERIAL}” under Units",
    "lb": f"if it is in pounds, choose “{IMPERIAL}” under Units",
    "cm": f"if it is in centimetres, choose “{METRIC}” under Units",
}


def in_lay_words(problem: str) -> str:
    """The reader's "the unit is probably in" as what to do about it on the form."""
    return re.sub(r"the unit is probably (\w+)[^;]*", lambda slip: _SLIPS.get(slip[1], "check the units"), problem)


def cell(typed: Typed, size: str, system: str) -> str:
    """The size as a table's cell with its unit; "" while a box is empty. What is no number is left for the reader."""
    if not all(typed):
        return ""
    numbers = [number.value for number in map(parse_number, typed) if number and not (number.unit or number.bound)]
    if len(numbers) == len(typed) == 1:
        return f"{typed[0]} {BOXES[system][size][0].unit}"
    if len(numbers) == 2 and numbers[0].is_integer() and 0 <= numbers[1] < 12:
        return f"{12 * numbers[0] + numbers[1]:.2f} in"
    return typed[0] if len(typed) == 1 else f"{typed[0]} ft {typed[1]} in"


def converted(size_cell: str, size: str, system: str) -> Typed:
    """A cell as the text of `system`'s boxes; empty if it cannot be read."""
    boxes, number = BOXES[system][size], parse_number(size_cell)
    source = find_unit(FIELDS[size], number.unit) if number and not number.bound else None
    target = find_unit(FIELDS[size], boxes[-1].unit)
    if not (number and source and target):
        return ("",) * len(boxes)
    value = round(target.from_default(source.to_default(number.value)), 2 if source == target else 1)
    return tuple(f"{round(part, 2):g}" for part in (divmod(value, 12) if len(boxes) == 2 else [value]))
