"""Intervals, guarantees and optimism in plain words."""

import math

from evalgui.core.goals import Goal
from evalgui.core.metrics import METRICS
from evalgui.core.ranking import Ranking
from evalgui.core.uncertainty.interval import Interval
from evalgui.core.uncertainty.optimism import Optimism
from evalgui.core.uncertainty.partial import PartialRange
from evalgui.messages import _
from evalgui.model.numbers import (
    UNDEFINED,
    decimal_text,
    metric_text,
    percent_text,
    share_text,
    threshold_text,
)
from evalgui.model.outcome import Outcome, Point
from evalgui.model.tables import Entry

PENDING = "…"
DOUBT = "*"
# Past this width, an amount's decimals would only claim a precision that the interval denies.
_WIDE = 50


def value_text(key: str, value: float) -> str:
    return metric_text(METRICS[key], value) if key in METRICS else decimal_text(value)


def limit_texts(interval: Interval, key: str = "") -> tuple[str, str]:
    low, high = interval.low, interval.high
    if not interval.exists:
        return UNDEFINED, UNDEFINED
    if key in METRICS and METRICS[key].kind == "amount" and high - low >= _WIDE:
        low, high = math.floor(low), math.ceil(high)
    elif key in METRICS and METRICS[key].kind == "ratio" and high >= 10:
        return decimal_text(low, 2), decimal_text(high, 2)
    return value_text(key, low), value_text(key, high)


def interval_text(interval: Interval, key: str = "") -> str:
    """With a mark where it may be too narrow."""
    if not interval.exists:
        return UNDEFINED
    low, high = limit_texts(interval, key)
    template = _("{low} to {high}") if interval.low < 0 else "{low} – {high}"
    return template.format(low=low, high=high) + (DOUBT if interval.caveat else "")


def interval_note(interval: Interval) -> str:
    """Why it is in doubt, or why there is none."""
    return str(interval.reason or interval.caveat or "")


def interval_entry(interval: Interval, key: str = "") -> Entry:
    return Entry(interval_text(interval, key), None, interval_note(interval))


def interval_name(confidence: float) -> str:
    return _("{confidence} interval").format(confidence=percent_text(confidence))


def interval_explanation(interval: Interval, key: str, confidence: float) -> str:
    if not interval.exists:
        return interval_note(interval)
    low, high = limit_texts(interval, key)
    text = _("With {confidence} confidence, the long-run value lies between {low} and {high} ({method}).")
    sentence = text.format(confidence=percent_text(confidence), low=low, high=high, method=interval.method)
    return f"{sentence} {interval_note(interval)}".strip()


def doubt_legend() -> str:
    return _("{mark} Too few errors or cases to rely on this interval.").format(mark=DOUBT)


def partial_name(span: PartialRange) -> str:
    return _("Partial AUC, {metric} {low} to {high}").format(
        metric=_(METRICS[span.metric].phrase), low=percent_text(span.low), high=percent_text(span.high)
    )


def guarantee_text(point: Point, outcome: Outcome) -> str:
    """What is guaranteed at a threshold, or why nothing is; empty where no guarantee was asked for."""
    guarantee = point.guarantee
    if guarantee is None:
        return ""
    if point.origin == "unreachable":
        return str(guarantee.message)
    if not guarantee.is_about(outcome.target.ranking):
        return _("A guarantee is for all rows together, and says nothing of one segment.")
    return str(guarantee.verdict(point.threshold))


def expectation_text(found: Optimism, goal: Goal) -> str:
    """What to expect of the goal's own metrics, beside what was seen."""
    if math.isnan(found.expected[goal.metric]):
        return _("There are too few rows to tell what to expect on new data.")

    def brief(key: str, value: float) -> str:
        return share_text(value) if METRICS[key].kind == "share" else value_text(key, value)

    figures = (
        _("{metric} {expected} (seen: {seen})").format(
            metric=_(METRICS[key].phrase),
            expected=brief(key, found.expected[key]),
            seen=brief(key, found.seen[key]),
        )
        for key in dict.fromkeys([*(wanted.metric for wanted in goal.requirements), goal.metric])
    )
    return _("On new data, expect {figures}.").format(figures=_(", ").join(figures))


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
    return f"{text} {missed.format(missed=found.samples - found.reached, samples=found.samples)}"
