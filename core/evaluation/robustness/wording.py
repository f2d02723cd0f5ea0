"""The robustness figures as tables and sentences of plain text, each set against its aim."""

from collections.abc import Sequence
from typing import NamedTuple

from .schema import (
    BLANKED_SHARE,
    LEAST_REFUSED,
    MOST_REVERSED,
    MOST_SHIFT,
    MOST_UNFAMILIAR,
    USUAL_SIZE,
    AttackResult,
    Blanking,
    Refusals,
    Robustness,
    Share,
)

NO_NUMBERS = "These attacks move numbers, and this model reads only categories."
TOO_FEW = "too few to report"
WHAT_MOVES = (
    "Size is in standard deviations (SD) of the training patients, on the scale that the networks read, which is "
    "logarithmic for skewed tests and compressed at the extremes. Every number that was given moves by up to that much "
    "at once, within the training range. Categories, blanks and which tests were measured do not change."
)


class Table(NamedTuple):
    header: Sequence[str]
    rows: Sequence[Sequence[str]]


def _text(share: Share | None) -> str:
    return TOO_FEW if share is None else str(share)


def _at_most(share: Share | None, limit: float) -> str:
    if share is None or share.least <= limit * share.among < share.most:
        return f"The aim is at most {limit:.0%}; there are too few patients to tell."
    return f"The aim of at most {limit:.0%} is {'met' if share.most <= limit * share.among else 'not met'}."


def refusals_text(refusals: Refusals) -> str:
    return (
        f"Of {refusals.unfamiliar.among:,} random inputs, the consensus alone refuses {refusals.by_consensus}. With "
        f"the familiarity check {refusals.with_familiarity} get no verdict, and {refusals.unfamiliar} not even a risk."
    )


def random_table(figures: Robustness) -> Table:
    rows = [(name, *(str(share) for _, share in refusals)) for name, refusals in figures.random_inputs.items()]
    return Table(("Drawn from", "No verdict: consensus alone", "No verdict: with the check", "No risk given"), rows)


def random_text(figures: Robustness) -> str:
    shares = [(name, refusals.with_familiarity) for name, refusals in figures.random_inputs.items()]
    short = [f"{name.lower()} ({share})" for name, share in shares if share.least < LEAST_REFUSED * share.among]
    aim = f"The aim is to refuse at least {LEAST_REFUSED:.0%}."
    if len(short) in (0, len(shares)):
        return f"{aim} It is met in {'no' if short else 'every'} row."
    return f"{aim} It is met in {len(shares) - len(short)} of the {len(shares)} rows, but not for {'; '.join(short)}."


def unfamiliar_table(figures: Robustness) -> Table:
    groups = {"All": figures.unfamiliar} | figures.unfamiliar_when_sick
    return Table(("Real patients", "Refused as unfamiliar"), [(name, _text(share)) for name, share in groups.items()])


def unfamiliar_text(figures: Robustness) -> str:
    aim = _at_most(figures.unfamiliar, MOST_UNFAMILIAR)
    return f"Real patients refused by the same check: {_text(figures.unfamiliar)}. {aim}"


def attack_table(results: Sequence[AttackResult], flips: str) -> Table:
    rows = [(f"{one.size:g}", *map(_text, (one.flipped, one.lost, one.reversed))) for one in results]
    return Table(("Size (SD)", flips, "Verdict withdrawn", "Verdict reversed"), rows)


def attack_text(results: Sequence[AttackResult], has_aim: bool) -> str:
    share = next(result.reversed for result in results if result.size == USUAL_SIZE)
    if share is None:
        return "Too few patients had a verdict to report on."
    text = f"At {USUAL_SIZE:g} SD, {share} of {share.among:,} verdicts become the opposite verdict."
    if has_aim:
        return f"{text} {_at_most(share, MOST_REVERSED)}"
    return f"{text} At {results[-1].size:g} SD, {_text(results[-1].reversed)} do."


def blanking_table(blanking: Blanking) -> Table:
    return Table(
        ("", "As recorded", f"{BLANKED_SHARE:.0%} blanked"),
        [
            ("Mean risk", *(f"{risk:.1%}" for risk in blanking.mean_risk)),
            ("Mean width of the range", *(f"{100 * width:.1f} points" for width in blanking.mean_range)),
            ("Patients given a verdict", *map(_text, blanking.verdicts)),
        ],
    )


def blanking_text(blanking: Blanking) -> str:
    shift = blanking.mean_risk[1] - blanking.mean_risk[0]
    low, high = (100 * (shift + side * 1.96 * blanking.shift_error) for side in (-1, 1))
    text = (
        f"In the same {blanking.patients:,} patients, the mean risk moves by {100 * shift:+.2f} points (95% interval "
        f"{low:+.2f} to {high:+.2f}). The aim of at most {100 * MOST_SHIFT:g} is "
        f"{'met' if abs(shift) <= MOST_SHIFT else 'not met'}."
    )
    if blanking.insufficient is not None:
        text += f" Of all patients, {blanking.insufficient} then get no risk, because too little is known."
    if blanking.differing is not None:
        text += (
            f" Of the {blanking.differing.among:,} verdicts given despite the blanks, {blanking.differing} differ from "
            f"the result on the recorded values, and {_text(blanking.opposite)} are the opposite verdict."
        )
    return text
