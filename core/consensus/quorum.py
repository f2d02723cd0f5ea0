"""The fitted members, with all that they need to vote on a patient or to decline."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..clinical.cardiac import cardiac_groups
from .encoding import Encoder, as_read
from .familiarity import Familiarity
from .gaussian import Gaussian
from .networks import Networks, softmax
from .rule import Rule
from .unknowns import DRAWS, plausible_inputs
from .votes import Votes

# A patient is assessed only if the known routine values carry this share of all the routine values' influence.
LEAST_KNOWN_SHARE = 0.5
ROWS_PER_BLOCK = 4096  # bounds the memory that draws take
ROWS_PER_PASS = 256  # keeps a pass through the networks inside the processor's cache


def judged_columns(encoder: Encoder, values: np.ndarray) -> np.ndarray:
    """(rows, columns) what familiarity looks at: the numbers and two-way answers that were given and are read."""
    whole_field = np.bincount(encoder.owner)[encoder.owner] == 1
    whole_field[: len(encoder.numbers)] = encoder.low < encoder.high
    return ~np.isnan(as_read(encoder.fields, values))[:, encoder.owner] & whole_field


@dataclass(frozen=True)
class Quorum:
    """Methods take `values` (rows, fields) as in `Patients`, or `inputs` (rows, columns) from the encoder."""

    encoder: Encoder
    gaussian: Gaussian
    draw_order: np.ndarray
    networks: Networks  # in double precision, so that a patient's risk does not depend on the batch around them
    familiarity: Familiarity
    influence: np.ndarray  # (fields,) how far each field typically moves the log-odds
    reference: np.ndarray  # (fields,) the patient that contributions are measured from
    rule: Rule

    @cached_property
    def quick_networks(self) -> Networks:
        """Single precision, for gradients."""
        return self.networks.astype(np.float32)

    @cached_property
    def fingerprint(self) -> str:
        """Eight characters that change with the weights or the rule."""
        weights = b"".join(array.tobytes() for array in (*self.networks.weights, *self.networks.biases))
        return hashlib.sha256(weights + self.rule.model_dump_json().encode()).hexdigest()[:8]

    def complete_inputs(self, values: np.ndarray) -> np.ndarray:
        """(rows, columns) with each unknown value at its expectation."""
        return self.gaussian.fill(self.encoder.encode(values))

    def draws(self, inputs: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """Blocks of row numbers with their inputs (rows, draws, columns). A row with nothing unknown has one draw."""
        has_gaps = np.isnan(inputs).any(axis=1)
        for start in range(0, len(inputs), ROWS_PER_BLOCK):
            block = np.arange(start, min(start + ROWS_PER_BLOCK, len(inputs)))
            if len(rows := block[~has_gaps[block]]):
                yield rows, inputs[rows, None]
            if len(rows := block[has_gaps[block]]):
                yield rows, plausible_inputs(inputs[rows], self.encoder, self.gaussian, self.draw_order)

    def logits(self, inputs: np.ndarray) -> np.ndarray:
        """(…, columns) → (…, members, classes), for any number of complete rows."""
        flat = inputs.reshape(-1, inputs.shape[-1])
        passes = [self.networks.logits(flat[at : at + ROWS_PER_PASS]) for at in range(0, len(flat), ROWS_PER_PASS)]
        return np.concatenate(passes).reshape(*inputs.shape[:-1], len(self.networks), self.networks.classes)

    def still_needed(self, values: np.ndarray) -> np.ndarray:
        """(rows, fields) the fewest blank fields that must be filled in before a patient is assessed."""
        blank, order = self.encoder.missing(values), np.argsort(self.influence)
        # Blanks are forgiven from the least influential up, until their share of the influence is used up.
        forgivable = (1 - LEAST_KNOWN_SHARE) * (self.encoder.expected(values) @ self.influence)
        too_many = np.empty_like(blank)
        too_many[:, order] = (blank * self.influence)[:, order].cumsum(axis=1) > forgivable[:, None]
        return blank & (too_many | [field.role == "required" for field in self.encoder.fields])

    def insufficient(self, values: np.ndarray) -> np.ndarray:
        return self.still_needed(values).any(axis=1) | np.isnan(values).all(axis=1)

    def oddness(self, values: np.ndarray) -> np.ndarray:
        """(rows, 2) strangeness and overshoot, to set beside the familiarity limits."""
        judged = judged_columns(self.encoder, values)
        strangeness = self.familiarity.strangeness(self.gaussian, self.complete_inputs(values), judged)
        return np.stack([strangeness, self.encoder.overshoot(values).max(axis=1, initial=0)], axis=1)

    def vote_on_inputs(self, inputs: np.ndarray) -> Votes:
        """The vote alone: nobody is refused. The range, and any verdict, cover both readings of a telling blank."""
        votes = self._vote_on_draws(inputs)
        if self.encoder.telling.any():
            reread = self.encoder.with_blanks_unknown(inputs)
            if len(rows := np.flatnonzero((np.isnan(reread) > np.isnan(inputs)).any(axis=1))):
                other = self._vote_on_draws(reread[rows])
                votes.firm[rows] = np.minimum(votes.firm[rows], other.firm)
                votes.low[rows] = np.minimum(votes.low[rows], other.low)
                votes.high[rows] = np.maximum(votes.high[rows], other.high)
        return votes

    def _vote_on_draws(self, inputs: np.ndarray) -> Votes:
        parts, rows = [], []
        for block, drawn in self.draws(inputs):
            nobody = np.zeros(len(block), dtype=bool)
            parts.append(Votes.of(softmax(self.logits(drawn)), nobody, nobody))
            rows.append(block)
        return Votes.join(parts, rows)

    def vote(self, values: np.ndarray) -> Votes:
        if not len(values):
            nobody = np.zeros(0, dtype=bool)
            return Votes.of(np.zeros((0, DRAWS, len(self.networks), self.networks.classes)), nobody, nobody)
        blocks = np.array_split(np.arange(len(values)), -(-len(values) // ROWS_PER_BLOCK))
        return Votes.join([self._vote_block(values[block]) for block in blocks], blocks)

    def _vote_block(self, values: np.ndarray) -> Votes:
        votes = self.vote_on_inputs(self.encoder.encode(values))
        votes.insufficient[:] = self.insufficient(values)
        votes.unfamiliar[:] = (self.oddness(values) > self.familiarity.limits).any(axis=1) & ~votes.insufficient
        votes.cardiac[:] = cardiac_groups(self.encoder.fields, values).any(axis=1)
        return votes
