"""What the model does with made-up inputs, and with held-out patients whose values go missing."""

import numpy as np

from ..consensus.encoding import Encoder
from ..consensus.rule import NO_VERDICT
from ..consensus.votes import Votes
from ..privacy import SMALLEST_GROUP
from .held_out import HeldOut
from .schema import Stress

BLANKED_SHARE = 0.3
MOST_BLANKED = 10_000
RANDOM_INPUTS = 1000


def random_values(encoder: Encoder, count: int, rng: np.random.Generator) -> np.ndarray:
    """(count, fields) each number uniform within the training range, and each category's options equally likely."""
    options = [max(len(field.options), 1) for field in encoder.fields]
    values = rng.integers(options, size=(count, len(options))).astype(float)
    values[:, encoder.numbers] = rng.uniform(encoder.low, encoder.high, (count, len(encoder.numbers)))
    return values


def stress(held_out: HeldOut, seed: int) -> Stress:
    rng, cohort = np.random.default_rng(seed), held_out.cohort
    sample = np.sort(rng.permutation(len(cohort))[:MOST_BLANKED])
    routine, values = np.array([field.role == "routine" for field in cohort.fields]), cohort.values[sample]
    values[routine & (rng.random(values.shape) < BLANKED_SHARE)] = np.nan

    refused, parts, rows, verdicts = [], [], [], np.full(len(sample), NO_VERDICT)
    for index, quorum in enumerate(held_out.quorums):
        made_up = random_values(quorum.encoder, RANDOM_INPUTS // len(held_out.quorums), rng)
        refused.append(quorum.vote(made_up).verdicts(quorum.rule) == NO_VERDICT)
        rows.append(np.flatnonzero(held_out.fold[sample] == index))
        parts.append(quorum.vote(values[rows[-1]]))
        verdicts[rows[-1]] = parts[-1].verdicts(quorum.rule)

    before, after = held_out.votes.take(sample), Votes.join(parts, rows)
    both, given = before.answerable & after.answerable, verdicts != NO_VERDICT

    def mean(figure: np.ndarray, among: np.ndarray) -> float | None:
        return round(figure[among].mean(), 4) if among.sum() >= SMALLEST_GROUP else None

    return Stress(
        random_refused=np.mean(refused),
        risk_shift=mean((after.pooled - before.pooled)[:, 1], both),
        range_before=mean((before.high - before.low)[:, 1], both),
        range_after=mean((after.high - after.low)[:, 1], both),
        reversed_verdicts=mean(held_out.verdicts[sample] == 1 - verdicts, given),
    )
