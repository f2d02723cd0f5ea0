"""Every section, in one report."""

from ...cohorts.cohort import Study
from ..schema import Validation
from .blocks import Block, Heading
from .groups import subgroup_section
from .models import notes_section, view_section
from .risk import risk_section
from .targets import targets_section
from .verdicts import rule_section, status_section


def all_sections(validation: Validation, study: Study) -> list[Block]:
    return [
        *targets_section(validation),
        Heading("Verdicts"),
        *rule_section(validation, study, validation.rule),
        *status_section(validation, study),
        *risk_section(validation, study),
        *subgroup_section(validation, study),
        Heading("Other models"),
        *(block for view in validation.comparisons for block in view_section(validation, view)),
        *notes_section(validation),
    ]
