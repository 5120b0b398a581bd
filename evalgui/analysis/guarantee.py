"""Goals whose requirements must hold for the long-run rates, and what to say about them."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np

from evalgui.analysis.number_text import limit_text, percent_text
from evalgui.analysis.subject import Subject
from evalgui.core.arrays import Floats
from evalgui.core.goals import Goal, Requirement
from evalgui.core.metrics import METRICS, Parameters
from evalgui.core.ranking import Ranking
from evalgui.core.uncertainty.certify import Certificate, can_certify, is_monotone
from evalgui.core.uncertainty.guarantees import best_within, certify_all, lies_within, order_statistic_or
from evalgui.messages import N_, Message, quoted
from evalgui.progress import Progress, stage, unwatched

_KINDS = {
    "positives": Message("positives", "positives"),
    "negatives": Message("negatives", "negatives"),
    "rows": Message("rows", "rows"),
}
_ORDER_RULE = Message("order_statistic", "exact order-statistic rule")
_LEARN_THEN_TEST = Message("learn_then_test", "Learn-then-Test")


@dataclass(frozen=True, eq=False)
class Guarantee:
    ranking: Ranking
    threshold: float | None
    allowed: Floats  # (n, 2) first and last level of each run, ascending
    message: Message  # the method and its assumption, or why there is no threshold
    confidence: float
    method: Message | None = None
    each: dict[Requirement, Floats] = field(default_factory=dict)  # the runs of each requirement

    def is_about(self, ranking: Ranking) -> bool:
        """Tell whether `ranking` has the rows that were guaranteed, and not a part such as a segment."""
        return ranking.positives is self.ranking.positives

    def unmet(self, threshold: float) -> tuple[Requirement, ...]:
        """The requirements that are not guaranteed at a threshold set by hand.

        It was set with the results in view, so it gets the same test as every other candidate.
        """
        return tuple(
            wanted for wanted, runs in self.each.items() if not lies_within(runs, self.ranking, threshold)
        )

    def verdict(self, threshold: float) -> Message:
        """Whether the guarantee covers a threshold, in words."""
        unmet = self.unmet(threshold)
        if not unmet:
            return _promise(self.each, self.method, self.confidence)
        if not all(len(self.each[wanted]) for wanted in unmet):
            return self.message
        return Message(
            "not_guaranteed",
            "At this threshold the data cannot guarantee {requirements} with {confidence} confidence.",
            requirements=Message.joined([_worded(wanted) for wanted in unmet], ", "),
            confidence=percent_text(self.confidence),
        )


def solve_guaranteed(
    subject: Subject,
    ranking: Ranking,
    prevalence: float | None,
    goal: Goal,
    parameters: Parameters,
    progress: Progress = unwatched,
) -> Guarantee:
    """Solve a goal that has requirements. `ranking` is the subject's, under costs and `prevalence`."""
    confidence = parameters.confidence
    wanted, nowhere = goal.requirements, np.empty((0, 2))
    if obstacle := _obstacle(subject, wanted, prevalence, parameters):
        return Guarantee(ranking, None, nowhere, obstacle, confidence, None, dict.fromkeys(wanted, nowhere))
    found = certify_all(ranking, wanted, prevalence, parameters, stage(progress, 0, 0.7))
    threshold = best_within(found.allowed, ranking, goal, parameters, stage(progress, 0.7, 1))
    method = _ORDER_RULE if len(found.each) == 1 and is_monotone(wanted[0]) else _LEARN_THEN_TEST
    if threshold is None:
        message = _why_not(found.certificates, bool(len(found.allowed)), goal, confidence)
    else:
        threshold = order_statistic_or(threshold, found.allowed, ranking, goal, parameters)
        message = _promise(found.each, method, confidence)
    return Guarantee(ranking, threshold, found.allowed, message, confidence, method, found.each)


def _promise(wanted: Iterable[Requirement], method: Message | None, confidence: float) -> Message:
    return Message(
        "guaranteed",
        "With {confidence} confidence, the true values meet {requirements} ({method}). This assumes "
        "independent rows that are similar to future ones.",
        confidence=percent_text(confidence),
        requirements=Message.joined([_worded(requirement) for requirement in wanted], ", "),
        method=method,
    )


def _worded(requirement: Requirement) -> Message:
    metric = METRICS[requirement.metric]
    return Message(
        "requirement",
        "{metric} {sign} {value}",
        metric=Message(metric.key, metric.phrase),
        sign="≥" if requirement.at_least else "≤",
        value=limit_text(metric, requirement.value),
    )


def _obstacle(
    subject: Subject, wanted: tuple[Requirement, ...], prevalence: float | None, parameters: Parameters
) -> Message | None:
    design = subject.design
    if design.is_weighted:
        return Message(
            "no_guarantee_with_weights",
            "No exact guarantee exists for weighted rows. If the weights only restore the mix"
            " of the classes, set a prevalence instead.",
        )
    if design.clusters is not None and np.bincount(design.clusters, design.counts).max() > 1:
        return Message(
            "no_guarantee_with_clusters",
            "A guarantee needs independent rows, and rows with the same {column} are not independent. Keep "
            "one row of each, or use the intervals instead.",
            column=quoted(subject.predictions.roles.cluster),
        )
    for requirement in wanted:
        if requirement.metric == "flagged_per_day" and not parameters.volume:
            return Message("needs_volume", "The goal needs the number of cases a day.")
        if requirement.metric == "approval_rate" and subject.unlabelled_beside:
            template = N_("A guarantee rests on labelled rows alone; require the share flagged instead.")
            return Message("no_guarantee_for_metric", template)
        if not can_certify(requirement, prevalence):
            template = (
                N_("There is no valid way to guarantee {requirement} under a changed prevalence.")
                if can_certify(requirement, None)
                else N_(
                    "There is no valid way to guarantee {requirement}. Guarantees cover recall, specificity,"
                    " their error rates, the share flagged, and a good precision, NPV or likelihood ratio."
                )
            )
            return Message("no_guarantee_for_metric", template, requirement=_worded(requirement))
    return None


def _why_not(
    certificates: dict[Requirement, Certificate], some_allowed: bool, goal: Goal, confidence: float
) -> Message:
    level = percent_text(confidence)
    if some_allowed:
        return Message(
            "guaranteed_undefined",
            "At every threshold that can be guaranteed, {metric} is undefined.",
            metric=Message(goal.metric, METRICS[goal.metric].phrase),
        )
    reasons = [_shortfall(wanted, found, level) for wanted, found in certificates.items() if not found.runs]
    if reasons:
        return Message("not_guaranteed", "{reasons}", reasons=Message.joined(reasons, " "))
    return Message(
        "not_guaranteed",
        "Each requirement can be guaranteed with {confidence} confidence, but not all at one threshold. "
        "Make one less strict, or add rows.",
        confidence=level,
    )


def _shortfall(requirement: Requirement, found: Certificate, level: str) -> Message:
    if math.isinf(found.needed) and (requirement.value in (0, 1) or is_monotone(requirement)):
        template = N_("No number of rows can guarantee {requirement}; ask for a little less.")
    elif math.isinf(found.needed):
        template = N_(
            "Even a perfect model would need more rows to guarantee {requirement} with {confidence} "
            "confidence."
        )
    elif found.needed > found.present:
        template = N_(
            "At least {needed:,.0f} {kind} are needed to guarantee {requirement} with {confidence} "
            "confidence, and there are {present:,.0f}."
        )
    else:
        template = N_(
            "No threshold meets {requirement} by enough to guarantee it with {confidence} confidence; that "
            "needs at least {needed:,.0f} {kind} if they have no errors, and more if they have some."
        )
    return Message(
        "too_few_rows",
        template,
        requirement=_worded(requirement),
        confidence=level,
        needed=found.needed,
        kind=_KINDS[found.kind],
        present=found.present,
    )
