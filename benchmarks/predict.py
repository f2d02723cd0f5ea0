"""`riskquorum predict` and `assess`, from one patient to 100,000."""

import tempfile
from functools import partial
from pathlib import Path

from benchmarks.cohorts import physionet_rows
from benchmarks.timing import RISKQUORUM, Comparison, run_measured, side_by_side
from core.cohorts.output import write_table
from core.model.assessment import assess
from core.model.folder import load_model

SIZES = (1, 1_000, 100_000)
LINEAR = 1.25  # the time per patient may grow by this much from 1,000 to 100,000


def _times(seconds: list[float]) -> str:
    return ", ".join(f"{rows:,}: {taken:.3g} s" for rows, taken in zip(SIZES, seconds, strict=True))


def _growth(what: str, seconds: list[float]) -> Comparison:
    ratio = (seconds[2] / SIZES[2]) / (seconds[1] / SIZES[1])
    return Comparison(
        f"{what}: time per patient at 100,000 against 1,000", ratio, at_most=LINEAR, detail=_times(seconds)
    )


def run() -> list[Comparison]:
    model, results = load_model(), []
    tables = [physionet_rows(rows, seed=rows) for rows in SIZES]
    with tempfile.TemporaryDirectory() as scratch:
        files = [Path(scratch) / f"{rows}.csv" for rows in SIZES]
        for table, file in zip(tables, files, strict=True):
            write_table(table, file)
        for options in ([], ["--explain"]):
            command = " ".join(["predict", *options])
            seconds, peaks = zip(*(run_measured(RISKQUORUM, "predict", file, *options) for file in files), strict=True)
            results.append(_growth(f"`{command}`", list(seconds)))
            results.append(Comparison(f"`{command}` on 100,000 patients: memory", peaks[-1], "GB", at_most=2))
            calls = [partial(assess, model, table, explain=bool(options)) for table in tables]
            in_python = [*side_by_side(*calls[:2]), *side_by_side(calls[2], repeats=1)]
            results.append(_growth(f"`assess(explain={bool(options)})`", in_python))
    return results
