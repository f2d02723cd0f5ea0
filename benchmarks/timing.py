"""Measuring two things side by side."""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

DATA = Path(os.environ.get("RISKQUORUM_DATA", Path(__file__).parents[2] / "shared" / "data"))
RISKQUORUM = Path(sys.executable).with_name("riskquorum")
SIZES = (1, 1_000, 100_000)
LINEAR = 1.25  # the time for each may grow by this much from one size to the next


@dataclass(frozen=True)
class Comparison:
    """A measured figure beside its target. Without a target it is only reported."""

    what: str
    value: float
    unit: str = "×"
    at_least: float | None = None
    at_most: float | None = None
    detail: str = ""

    @property
    def met(self) -> bool:
        return (self.at_least is None or self.value >= self.at_least) and (
            self.at_most is None or self.value <= self.at_most
        )


def side_by_side(*jobs: Callable[[], object], repeats: int = 5) -> list[float]:
    """Median seconds of each job. They take turns, so that a busy moment slows all alike."""
    seconds: list[list[float]] = [[] for _ in jobs]
    for _ in range(repeats):
        for job, taken in zip(jobs, seconds, strict=True):
            start = time.perf_counter()
            job()
            taken.append(time.perf_counter() - start)
    return [statistics.median(taken) for taken in seconds]


def growth(what: str, seconds: Sequence[float], sizes: Sequence[int] = SIZES) -> Comparison:
    """The time for each row at the largest size, over that at the size before."""
    ratio = (seconds[-1] / sizes[-1]) / (seconds[-2] / sizes[-2])
    detail = ", ".join(f"{size:,}: {taken:.3g} s" for size, taken in zip(sizes, seconds, strict=True))
    return Comparison(f"{what}: time each, {sizes[-1]:,} ÷ {sizes[-2]:,}", ratio, at_most=LINEAR, detail=detail)


def run_measured(*command: str | Path) -> tuple[float, float]:
    """Seconds and peak memory in GB of a command that must succeed."""
    # A child's peak starts at its parent's size, so a small launcher stands between this process and the command.
    launcher = (
        "import resource, subprocess, sys, time; start = time.perf_counter();"
        "subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL);"
        "print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    done = subprocess.run([sys.executable, "-c", launcher, *command], capture_output=True, text=True)
    if done.returncode:
        raise RuntimeError(done.stderr)
    seconds, peak = map(float, done.stdout.split())
    return seconds, peak / (1e9 if sys.platform == "darwin" else 1e6)
