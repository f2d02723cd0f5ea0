"""All validation figures, from cross-validation in `train` or from another cohort in `evaluate`."""

from collections.abc import Sequence

import numpy as np

from ..cohorts.cohort import Cohort
from ..consensus.cross_validation import Fold
from ..consensus.rule import Rule
from ..progress import Progress, silent
from .counting import Tally
from .disclosure import Ledger
from .held_out import HeldOut
from .schema import Validation


def validate_folds(
    cohort: Cohort, folds: Sequence[Fold], rule: Rule, seed: int = 0, progress: Progress = silent
) -> Validation:
    """`rule` is the default of the model that was then fitted on all rows."""
    held_out = HeldOut.of_folds(cohort, folds)
    overall, groups = Tally(held_out, Ledger(len(held_out.cohort))).records(rule.k)
    return Validation(
        design="cross_validation",
        rule=rule,
        fold_rules=tuple(quorum.rule for quorum in held_out.quorums),
        everyone=held_out.count(np.ones(len(held_out.cohort), dtype=bool)),
        overall=overall,
        groups=groups,
    )
