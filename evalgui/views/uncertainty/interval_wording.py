"""Intervals, guarantees and optimism in plain words."""

import math
from functools import partial

from evalgui.analysis.estimate import Estimate
from evalgui.analysis.number_text import (
    amount_text,
    exact_text,
    percent_text,
    share_text,
    threshold_text,
    value_text,
)
from evalgui.analysis.outcome import OperatingPoint, Outcome
from evalgui.analysis.subsets.applied import AppliedOutcome, SegmentTarget
from evalgui.core.metrics import METRICS
from evalgui.core.ranking import Ranking
from evalgui.core.uncertainty.interval import NEEDS_BOOTSTRAP, NOT_YET, UNDEFINED
from evalgui.core.uncertainty.optimism import Optimism
from evalgui.core.uncertainty.partial import PartialRange
from evalgui.messages import _, paragraph
from evalgui.views.wording import of_chosen_rows


def interval_name(confidence: float) -> str:
    return _("{confidence} interval").format(confidence=percent_text(confidence))


def interval_sentence(estimate: Estimate, confidence: float) -> str:
    """What an estimate's interval says, or why it has none."""
    if estimate.interval in (None, NOT_YET, UNDEFINED) or math.isnan(estimate.value):
        return ""
    if estimate.interval == NEEDS_BOOTSTRAP:
        return _("For its interval, tick Bootstrap in the Uncertainty tab.")
    if not (estimate.interval and estimate.limits):
        return estimate.note
    (low, high), method = estimate.limit_texts, estimate.interval.method
    text = _("With {confidence} confidence, the true value is between {low} and {high} ({method}).")
    sentence = text.format(confidence=percent_text(confidence), low=low, high=high, method=method)
    return paragraph([sentence, estimate.note])


def meaning_text(confidence: float) -> str:
    return _(
        "An interval contains the true value with {confidence} confidence, if future rows are similar to "
        "these."
    ).format(confidence=percent_text(confidence))


def partial_name(span: PartialRange) -> str:
    metric, low, high = _(METRICS[span.metric].phrase), percent_text(span.low), percent_text(span.high)
    if span.high == 1:
        return _("Partial AUC, {metric} ≥ {low}").format(metric=metric, low=low)
    return _("Partial AUC, {metric} {low}–{high}").format(metric=metric, low=low, high=high)


def guarantee_text(point: OperatingPoint, outcome: Outcome) -> str:
    """What is guaranteed at a threshold, or why nothing is; empty where no guarantee was asked for."""
    guarantee = point.guarantee
    if guarantee is None:
        return ""
    if point.is_reached and isinstance(outcome.target, SegmentTarget):
        return _("A guarantee is for all rows together, and says nothing about one segment.")
    text = guarantee.verdict(point.threshold) if point.is_reached else guarantee.message
    return of_chosen_rows(text) if isinstance(outcome, AppliedOutcome) else str(text)


def brief_guarantee_text(confidence: float) -> str:
    return _("{confidence} sure, for independent rows like these.").format(
        confidence=percent_text(confidence)
    )


def expectation_text(found: Optimism, point: OperatingPoint) -> str:
    """What to expect of the goal's own metrics, beside what was seen."""
    goal = found.goal
    if math.isnan(found.expected[goal.metric]):
        return _("There are too few rows to tell what to expect on new data.")

    template, figures = _("{metric} {expected} (seen: {seen})"), []
    for key in dict.fromkeys([*(wanted.metric for wanted in goal.requirements), goal.metric]):
        write = share_text if METRICS[key].kind == "share" else partial(value_text, key)
        values = {"expected": write(found.expected[key]), "seen": write(found.seen[key])}
        phrase = _(METRICS[key].phrase)
        if key == "cost" and min(found.expected[key], found.seen[key]) < 0:
            phrase = _("profit")
            values = {"expected": amount_text(-found.expected[key]), "seen": amount_text(-found.seen[key])}
        figures.append(template.format(metric=phrase, **values))
    is_elsewhere = point.origin == "hand"
    text = (
        _("At the goal's threshold, expect {figures}.")
        if is_elsewhere
        else _("On new data, expect {figures}.")
    )
    warning = _("With so few errors, this is only a rough guess.") if found.is_rough else ""
    return paragraph([text.format(figures=_(", ").join(figures)), warning])


def brief_wander_text(found: Optimism, ranking: Ranking) -> str:
    if not found.reached:
        return ""
    low, high = found.wander
    if low == high:
        return _("The threshold stays at {value}.").format(value=threshold_text(low, ranking))
    start, end = _roughly(low, high - low), _roughly(high, high - low)
    if ranking.terms:
        start, end = threshold_text(low, ranking), threshold_text(high, ranking)
    return _("The threshold varies from about {low} to {high}.").format(low=start, high=end)


def _roughly(end: float, width: float) -> str:
    """One end of a range, in the few digits that its width makes worth reading."""
    rounded = (float(f"{end:.{digits}g}") for digits in range(2, 17))
    return exact_text(next((one for one in rounded if abs(one - end) <= width / 50 and one != 1), end))


def wander_text(found: Optimism, ranking: Ranking, confidence: float) -> str:
    if not found.reached:
        return ""
    low, high = (threshold_text(threshold, ranking) for threshold in found.wander)
    text = _(
        "Chosen again on resampled rows, the threshold fell between {low} and {high} in {confidence} of the"
        " samples."
    ).format(low=low, high=high, confidence=percent_text(confidence))
    if found.reached == found.samples:
        return text
    missed = _("That leaves out {missed:,} of the {samples:,} samples, in which no threshold met the goal.")
    return paragraph([text, missed.format(missed=found.samples - found.reached, samples=found.samples)])
