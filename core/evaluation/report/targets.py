"""What the model aims for, beside what was measured, and the rule by which a figure falls short."""

from dataclasses import dataclass
from math import inf

from ...consensus.thresholds import TARGETS
from ..robustness.schema import BLANKED_SHARE, LEAST_REFUSED, MOST_SHIFT, MOST_UNFAMILIAR, Robustness
from ..schema import BOOSTING, LOGISTIC, Estimate, Performance, Validation
from .blocks import Block, Heading, Table, Text
from .wording import NOT_SHOWN, Style, cell, change, hundredths, in_sentence, percentage, points

MET, NEAR, SHORT, UNKNOWN = "✓ Met", "△ Missed, within chance", "✕ Falls short", "Not measured"
FLAG_RULE = (
    "A figure falls short (✕) if its whole 95% interval misses the target. If the figure misses it but the interval"
    " does not, chance could explain that (△)."
)
SLOPE = (0.9, 1.1)
MOST_GAP = 0.015
AUROC_MARGINS = ((LOGISTIC, 0.015, ""), (BOOSTING, 0.0, ""), (BOOSTING, 0.005, ", the further aim"))


@dataclass(frozen=True)
class Check:
    what: str
    target: str
    measured: str
    finding: str

    @property
    def figure(self) -> str:
        """What was measured, without its interval."""
        return self.measured.partition("\n")[0]


def judge(estimate: Estimate | None, least: float = -inf, most: float = inf) -> str:
    if estimate is None:
        return UNKNOWN
    if least <= estimate.value <= most:
        return MET
    return SHORT if estimate.high < least or estimate.low > most else NEAR


def _at_least(what: str, estimate: Estimate | None, least: float, style: Style = percentage) -> Check:
    return Check(what, f"at least {style(least)}", cell(estimate, style), judge(estimate, least))


def group_checks(group: Performance) -> list[Check]:
    """What must hold in every subgroup too."""
    gap = cell(group.gap, points, " points"), judge(group.gap, -MOST_GAP, MOST_GAP)
    return [
        _at_least("Lower-risk verdicts right", group.right.get("lower_risk"), TARGETS.right[0]),
        _at_least("Higher-risk verdicts right", group.right.get("higher_risk"), TARGETS.right[1]),
        Check("Mean risk minus event rate", f"within {100 * MOST_GAP:g} points", *gap),
        Check(
            "Calibration slope", "{} to {}".format(*SLOPE), cell(group.slope, hundredths), judge(group.slope, *SLOPE)
        ),
    ]


def finding_of(group: Performance) -> str:
    """The worst among its checks."""
    findings = [check.finding for check in group_checks(group)]
    return next(worst for worst in (SHORT, NEAR, UNKNOWN, MET) if worst in findings)


def _robustness_checks(robustness: Robustness) -> list[Check]:
    def check(what: str, target: str, measured: object, met: bool) -> Check:
        return Check(what, target, str(measured), MET if met else SHORT)

    refused, checks = next(iter(robustness.random_inputs.values())).with_familiarity, []
    met = refused.least >= LEAST_REFUSED * refused.among
    checks.append(check("Random inputs refused", f"at least {percentage(LEAST_REFUSED)}", refused, met))
    if odd := robustness.unfamiliar:
        what, target = "Real patients called unfamiliar", f"at most {percentage(MOST_UNFAMILIAR)}"
        checks.append(check(what, target, odd, odd.most <= MOST_UNFAMILIAR * odd.among))
        if odd.least <= MOST_UNFAMILIAR * odd.among < odd.most:  # the count is too small to be given exactly
            checks[-1] = Check(what, target, str(odd), UNKNOWN)
    if blanking := robustness.blanking:
        blank = f"with {BLANKED_SHARE:.0%} of routine values blank"
        shift, (before, after) = blanking.mean_risk[1] - blanking.mean_risk[0], blanking.mean_range
        target, widths = f"within {100 * MOST_SHIFT:g} points", f"{100 * before:.0f} → {100 * after:.0f} points"
        checks.append(check(f"Shift in mean risk {blank}", target, f"{points(shift)} points", abs(shift) <= MOST_SHIFT))
        checks.append(check(f"Width of the range {blank}", "wider", widths, after > before))
        if opposite := blanking.opposite:
            checks.append(check(f"Verdicts reversed {blank}", "none", opposite, not opposite.most))
    return checks


def all_checks(validation: Validation, robustness: Robustness | None = None) -> list[Check]:
    figures = validation.performance
    checks = [
        _at_least("Share of all patients given a verdict", figures.coverage, TARGETS.coverage),
        _at_least("Verdicts right", figures.accuracy, TARGETS.accuracy),
        *group_checks(figures),
    ]
    leads = {scores.name: scores.consensus_minus.get("auroc") for scores in validation.comparisons["all_patients"]}
    for rival, margin, remark in AUROC_MARGINS:
        if rival in leads:
            checks.append(_at_least(f"AUROC over {in_sentence(rival)}{remark}", leads[rival], margin, change))
    return checks + (_robustness_checks(robustness) if robustness else [])


def targets_section(validation: Validation, robustness: Robustness | None = None) -> list[Block]:
    rows = [(check.what, check.finding, check.measured, check.target) for check in all_checks(validation, robustness)]
    about = (
        f"These are RiskQuorum's targets, set for one-year mortality in the ICU. {FLAG_RULE} Intervals stand beneath"
        f" their figures, and come from {validation.resamples:,} bootstrap resamples of the patients."
    )
    if any(measured == NOT_SHOWN for _, _, measured, _ in rows):
        about += " A figure is not measured where too few patients, or none, are behind it."
    return [Heading("Targets"), Table("Targets", ("Figure", "Finding", "Measured", "Target"), rows), Text(about)]
