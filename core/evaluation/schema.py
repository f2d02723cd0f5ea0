"""The validation figures, as saved with a model and as `riskquorum evaluate` writes them."""

from typing import Literal

from ..clinical.field import Record
from ..consensus.rule import Rule

Result = Literal["lower_risk", "higher_risk", "ambiguous"]
SIDES: tuple[Result, Result] = ("lower_risk", "higher_risk")


class Count(Record):
    patients: int
    events: int

    def __sub__(self, other: "Count") -> "Count":
        return Count(patients=self.patients - other.patients, events=self.events - other.events)


class GroupRecord(Record):
    """Results in one group. A count that would describe too few patients is left out."""

    assessed: Count  # those given a risk
    with_unassessed: bool  # too few were given no risk to be counted apart, so they count as ambiguous
    default: dict[Result, Count]
    # [k - 1][class][threshold]: the patients with that verdict, and their events
    grid: tuple[tuple[dict[float, tuple[int, int]], ...], ...]


class Validation(Record):
    design: Literal["cross_validation", "other_cohort"]
    rule: Rule  # the model's default
    fold_rules: tuple[Rule, ...]  # the default rule of each fold
    everyone: Count
    overall: GroupRecord
    groups: dict[str, GroupRecord]  # by option of the study's group field
