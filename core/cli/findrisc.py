"""`riskquorum findrisc`."""

from pathlib import Path
from typing import Annotated

import typer

from ..errors import InputError
from .console import tell


def findrisc(
    file: Annotated[Path, typer.Argument(help="One questionnaire a row: CSV, Excel or Parquet.")],
    output: Annotated[Path | None, typer.Option("--output", "-o", help="Write to this .csv or .parquet file.")] = None,
) -> None:
    """Score FINDRISC diabetes questionnaires: one result row for each input row, in order.

    Columns: age, sex, bmi (or height and weight), waist in cm, active, vegetables, bp_medication, high_glucose
    (each yes or no) and family_history (none, second_degree or first_degree).
    """
    from ..clinical.headers import known_names
    from ..cohorts.output import write_table
    from ..cohorts.table import read_table
    from ..diabetes.questionnaire import QUESTIONNAIRE, read_forms
    from ..diabetes.scoring import score_forms

    if output is not None and output.is_file() and output.samefile(file):
        raise InputError(f"The results would replace {file.name}; name another file for them.")
    forms = read_forms(read_table(file, expected=known_names(QUESTIONNAIRE)))
    for warning in forms.warnings:
        tell(warning)
    write_table(score_forms(forms), output)
