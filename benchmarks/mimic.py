"""Building a MIMIC cohort from a long chart table, against just decompressing that table."""

import gzip
import os
import shutil
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import IO, Any

from isal import igzip

from benchmarks.timing import DATA, RISKQUORUM, Comparison, run_measured, side_by_side

ROWS = int(os.environ.get("RISKQUORUM_CHART_ROWS", 30_000_000))
CHART = "CHARTEVENTS.csv.gz"


def long_demo(folder: Path, rows: int) -> int:
    """Copy the demo with its chart rows repeated, each time as one more gzip member. Returns the count of rows."""
    shutil.copytree(DATA / "mimic3-demo", folder, ignore=shutil.ignore_patterns(CHART), copy_function=shutil.copyfile)
    folder.chmod(0o700)
    header, body = gzip.decompress((DATA / "mimic3-demo" / CHART).read_bytes()).split(b"\n", 1)
    member, count = gzip.compress(body, compresslevel=6), body.count(b"\n")
    repeats = -(-rows // count)
    with (folder / CHART).open("wb") as file:
        file.writelines([gzip.compress(header + b"\n"), *[member] * repeats])
    return repeats * count


def decompress(opener: Callable[[Path], IO[Any] | gzip.GzipFile], path: Path) -> None:
    with opener(path) as file:
        while file.read(1 << 20):
            pass


def run() -> list[Comparison]:
    with tempfile.TemporaryDirectory() as scratch:
        long, short = Path(scratch) / "long", Path(scratch) / "short"
        rows, few_rows = long_demo(long, ROWS), long_demo(short, ROWS // 4)
        peaks: dict[Path, float] = {}

        def build(folder: Path) -> None:
            # With every ICU admission in the cohort, no row can be skipped for its patient.
            command = ("cohort", "mimic", folder, "--all-icu", "-o", Path(scratch) / "cohort.csv")
            peaks[folder] = max(peaks.get(folder, 0), run_measured(RISKQUORUM, *command)[1])

        baselines = (partial(decompress, opener, long / CHART) for opener in (gzip.open, igzip.open))
        ours, zlib, isal = side_by_side(partial(build, long), *baselines, repeats=3)
        build(short)
    what = f"`cohort mimic --all-icu`, {rows / 1e6:.0f} million chart rows"
    return [
        Comparison(f"{what}: time ÷ decompressing", ours / zlib, at_most=2, detail=f"{ours:.1f} s, zlib {zlib:.1f} s"),
        Comparison("The same ÷ decompressing with ISA-L, as it does itself", ours / isal, detail=f"{isal:.1f} s"),
        Comparison(f"{what}: peak memory", peaks[long], "GB", at_most=2),
        Comparison(f"The same ÷ peak at {few_rows / 1e6:.0f} million rows", peaks[long] / peaks[short], at_most=1.25),
    ]
