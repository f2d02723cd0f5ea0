"""Choosing one threshold per class, on calibration data."""

from dataclasses import dataclass

import numpy as np

from .calibration import fit_calibration
from .networks import softmax
from .rule import NEVER, Rule
from .votes import Votes

GRID = np.append(np.arange(500, 1000, 5) / 1000, NEVER)
FEWEST_VERDICTS = 20  # fewer than this cannot show that a target is met
SMALLEST_CARDIAC_GROUP = 300
MOST_DOUBT = 1.25  # the chance of error that any member may see in a verdict, against that of giving it to everyone


@dataclass(frozen=True)
class Targets:
    """What the default verdicts should achieve."""

    coverage: float = 0.65  # share of all patients who get a verdict
    accuracy: float = 0.865  # share of verdicts that are right
    right: tuple[float, float] = (0.91, 0.72)  # the same for lower-risk and for higher-risk verdicts alone


TARGETS = Targets()


def _margin(hits: np.ndarray, count: np.ndarray | int, target: float) -> np.ndarray:
    """How many standard errors a share lies above its target."""
    return (hits - target * count) / np.sqrt(np.maximum(count, 1) * target * (1 - target))


def _group_thresholds(votes: Votes, outcome: np.ndarray, k: int) -> np.ndarray:
    """(2,) the lowest thresholds at which each verdict meets its target in one group.

    A group has too few verdicts to count errors at every threshold, so they are expected from risks that have been
    recalibrated on the group.
    """
    logits = np.log(votes.pooled)
    scale, offset = fit_calibration(logits[:, None], outcome)
    beyond = votes.firm[:, k - 1, :, None] > GRID
    hits = (softmax(logits * scale + offset)[..., None] * beyond).sum(axis=0)
    return GRID[(hits >= np.array(TARGETS.right)[:, None] * beyond.sum(axis=0)).argmax(axis=1)]


def cardiac_floor(calibration_votes: Votes, outcome: np.ndarray, groups: np.ndarray, k: int) -> np.ndarray:
    """(classes,) thresholds that are strict enough for each of the cardiac `groups` (rows, groups) that is large."""
    floor = np.zeros(calibration_votes.firm.shape[-1])
    for rows in groups.T & calibration_votes.answerable:
        if len(floor) == 2 and rows.sum() >= SMALLEST_CARDIAC_GROUP:
            floor = np.maximum(floor, _group_thresholds(calibration_votes.take(rows), outcome[rows], k))
    return floor


def choose_rule(calibration_votes: Votes, outcome: np.ndarray, k: int, floor: np.ndarray | float = 0) -> Rule:
    """A class whose verdicts cannot meet their own target gets the threshold NEVER.

    With two classes, the pair is the one whose narrowest margin over all four targets is widest, since that pair is
    the likeliest to hold on new patients. With more, each class gets the lowest threshold that meets the accuracy.
    A cardiac patient's thresholds are never under `floor`, and the targets count that in.
    """
    support = calibration_votes.firm[:, k - 1] * calibration_votes.answerable[:, None]
    support[calibration_votes.cardiac[:, None] & (support <= floor)] = 0
    classes = support.shape[1]
    choices = []
    for label, target in enumerate(TARGETS.right if classes == 2 else [TARGETS.accuracy] * classes):
        beyond = support[:, label, None] > GRID
        count, hits = beyond.sum(axis=0), beyond[outcome == label].sum(axis=0)
        margin = _margin(hits, count, target)
        # With a rare outcome any threshold meets the target, but "lower risk" must still mean low for this cohort.
        informative = MOST_DOUBT * (outcome != label).mean() >= 1 - GRID
        allowed = (margin >= 0) & (count >= FEWEST_VERDICTS) & informative
        if not allowed.any():
            allowed, margin = GRID == NEVER, np.full(len(GRID), np.inf)
        choices.append(np.array([GRID, count, hits, margin])[:, allowed])
    if classes > 2:
        return Rule(k=k, thresholds=tuple(choice[0, 0] for choice in choices))

    lower, higher = choices[0][:, :, None], choices[1][:, None, :]
    count, hits = lower[1:3] + higher[1:3]
    overall = np.minimum(_margin(count, len(outcome), TARGETS.coverage), _margin(hits, count, TARGETS.accuracy))
    narrowest = np.minimum(overall, np.minimum(lower[3], higher[3]))
    # Where one verdict's margin is the narrowest, the other's threshold is free: it then answers the most patients.
    row, column = np.unravel_index((narrowest + 1e-9 * count).argmax(), narrowest.shape)
    thresholds = (choices[0][0, row], choices[1][0, column])
    cardiac = tuple(np.maximum(thresholds, floor))
    return Rule(k=k, thresholds=thresholds, cardiac=None if cardiac == thresholds else cardiac)
