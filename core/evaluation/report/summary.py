"""A few plain sentences that say how far the model can be trusted."""

from collections import defaultdict
from collections.abc import Sequence

from ...clinical.wording import listed
from ...cohorts.cohort import Study
from ...consensus.rule import NEVER
from ..robustness.schema import Robustness
from ..schema import SIDES, Measure, Performance, Scores, Validation
from .blocks import Text
from .targets import MET, NEAR, SHORT, UNKNOWN, all_checks, finding_of, group_checks
from .wording import hundredths, in_line, in_sentence, per_hundred, percentage, thousandths

FEW_EVENTS = 100  # the usual least for validating a risk model


def _tested(validation: Validation, study: Study) -> str:
    count = validation.everyone
    who = f"{count.patients:,} patients"
    if validation.people < count.patients:
        who = f"{count.patients:,} records of {validation.people:,} patients"
    how = "of another cohort, with the model unchanged"
    if validation.design == "cross_validation":
        how = "from the model's own source, each held out from training (cross-validation, not an outside test)"
    text = f"{who} {how}; {count.events:,} ({count.events / count.patients:.0%}) {study.event}."
    if min(count.events, count.patients - count.events) < FEW_EVENTS:
        text += f" With fewer than {FEW_EVENTS} of either outcome, every figure here is rough."
    return text


def _record(group: Performance, study: Study) -> str:
    """Out of 100, unless there are fewer."""
    parts = [
        f"of 100 called {side.replace('_', ' ')}, {per_hundred(count)}"
        if count.patients >= 100
        else f"of the {count.patients} called {side.replace('_', ' ')}, {count.events}"
        for side, count in group.verdicts.items()
        if count.patients
    ]
    return "; ".join([f"{parts[0]} {study.event}", *parts[1:]]) if parts else ""


def _verdicts(validation: Validation, study: Study) -> str:
    figures = validation.performance
    if figures.coverage is None:
        text = "Too few patients got a verdict, or too few got none, to count them."
    elif figures.accuracy is None:
        text = "No patient got one."
    else:
        text = f"{figures.coverage.value:.0%} of all patients got one, and {figures.accuracy.value:.0%} of these"
        record = _record(figures, study)
        text += f" were right: {record}." if record else " were right. One kind is too rare to report the two apart."
    own = validation.rule.thresholds
    never = [side.replace("_", "-") for side, at in zip(SIDES, own, strict=True) if at >= NEVER]
    if not never:
        return text
    differs = any(rule.thresholds[side] < NEVER <= at for rule in validation.fold_rules for side, at in enumerate(own))
    return f"This model gives no {listed(never, 'or')} verdict{', though some of its folds did' * differs}. {text}"


def _refusals(validation: Validation, study: Study) -> str:
    everyone, sentences = validation.everyone, []
    for status, count in validation.statuses.items():
        if status.startswith("ambiguous") and count.patients:
            text = f"{count.patients / everyone.patients:.0%} were {status}, and {count.events / count.patients:.0%}"
            sentences.append(f"{text} of these {study.event}. A refusal does not mean safe.")
    if withheld := (everyone - validation.overall.assessed).patients:
        sentences.append(
            f"{percentage(withheld / everyone.patients)} got no risk either (too little known, or unfamiliar)."
        )
    return " ".join(sentences)


def _risk(validation: Validation) -> str:
    figures = validation.performance
    rate = figures.count.events / figures.count.patients
    text = f"It averaged {percentage(figures.mean_risk)}, against {percentage(rate)} observed"
    text += f" (calibration slope {hundredths(figures.slope.value)}; 1 is ideal)." if figures.slope else "."
    if figures.auroc:
        text += f" AUROC {in_line(figures.auroc, thousandths)}"
        text += ": it is not shown to rank patients better than chance." if figures.auroc.low <= 0.5 else "."
    return text


def standing(scores: Sequence[Scores], measure: Measure, better: str, worse: str) -> str:
    """Such as "better than A, and worse than B and C", by whether the paired interval excludes no difference."""
    names: dict[str, list[str]] = {f"{better} than": [], "not clearly different from": [], f"{worse} than": []}
    for rival in scores:
        if lead := rival.consensus_minus.get(measure):
            names[list(names)[0 if lead.low > 0 else 2 if lead.high < 0 else 1]].append(in_sentence(rival.name))
    return ", and ".join(f"{words} {listed(rivals)}" for words, rivals in names.items() if rivals)


def _simpler_models(validation: Validation, study: Study) -> str:
    views = validation.comparisons
    if not (ranking := standing(views["all_patients"], "auroc", "better", "worse")):
        return "Not compared: the cohort is too small to fit them."
    text = f"Its ranking of patients is {ranking}."
    if accuracy := standing(views.get("equal_coverage", ()), "accuracy", "higher", "lower"):
        text += f" If they may refuse as many patients, its accuracy is {accuracy}."
        recalls = [rival.consensus_minus.get("recall") for rival in views["equal_coverage"] if rival.kind == "baseline"]
        if all(lead and lead.low > 0 for lead in recalls):
            text += f" Their verdicts are then more often wrong for those who {study.event}."
    return text


def shortfalls(groups: Sequence[Performance]) -> str:
    """Which subgroups miss which target by more than chance."""
    where = defaultdict(list)
    for group in groups:
        for check in group_checks(group):
            if check.finding == SHORT:
                where[check.what, check.target].append(f"{group.name} ({check.figure})")
    sentences = [
        f"{what}: off target ({target}) in {listed(names, most=4)}." for (what, target), names in where.items()
    ]
    return " ".join(sentences) or "No subgroup misses a target by more than chance could explain."


def _subgroups(validation: Validation, study: Study) -> str:
    cardiac, sentences = [group for group in validation.subgroups if group.cardiac], []
    if cardiac and (record := _record(cardiac[0], study)):
        sentences.append(f"{cardiac[0].name} ({cardiac[0].count.patients:,} patients): {record}.")
    if validation.subgroups:
        sentences.append(shortfalls(validation.subgroups))
    if near := [in_sentence(group.name) for group in cardiac if finding_of(group) == NEAR]:
        sentences.append(f"Cardiac groups that miss a target, though within chance: {listed(near)}.")
    return " ".join(sentences)


def _targets(validation: Validation, robustness: Robustness | None) -> str:
    checks = [check for check in all_checks(validation, robustness) if check.finding != UNKNOWN]
    text = f"{sum(check.finding == MET for check in checks)} of {len(checks)} met."
    for finding, words in (SHORT, "Falls short"), (NEAR, "Missed, within chance"):
        if missed := [
            f"{check.what} ({check.figure}; target {check.target})" for check in checks if check.finding == finding
        ]:
            text += (
                f" {words}: {listed([text if text[1].isupper() else in_sentence(text) for text in missed], most=3)}."
            )
    return text


def summary(validation: Validation, study: Study, robustness: Robustness | None = None) -> list[Text]:
    sentences = {
        "Tested on:": _tested(validation, study),
        "Verdicts:": _verdicts(validation, study),
        "No verdict:": _refusals(validation, study),
        "The risk:": _risk(validation),
        "Simpler models:": _simpler_models(validation, study),
        "Subgroups:": _subgroups(validation, study),
        "Targets:": _targets(validation, robustness),
    }
    return [Text(text, lead) for lead, text in sentences.items() if text]


def as_lines(texts: Sequence[Text]) -> str:
    return "\n".join(f"{text.lead} {text.text}".strip() for text in texts)
