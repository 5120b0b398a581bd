"""Intervals, guarantees and optimism in plain words."""

import math
from collections.abc import Iterable
from itertools import chain

from evalgui.analysis.number_text import (
    UNDEFINED,
    decimal_text,
    exact_text,
    metric_text,
    percent_text,
    share_text,
    threshold_text,
)
from evalgui.analysis.outcome import OperatingPoint, Outcome
from evalgui.core.metrics import METRICS
from evalgui.core.ranking import Ranking
from evalgui.core.uncertainty.interval import NEEDS_BOOTSTRAP, OF_THIS_FILE, Interval
from evalgui.core.uncertainty.interval import UNDEFINED as UNDEFINED_VALUE
from evalgui.core.uncertainty.optimism import Optimism
from evalgui.core.uncertainty.partial import PartialRange
from evalgui.messages import _
from evalgui.views.grid import Entry, Grid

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
    texts = value_text(key, low), value_text(key, high)
    # Limits that rounded alike would claim an interval of no width.
    finer = ((decimal_text(low, places), decimal_text(high, places)) for places in range(5, 12))
    return next((pair for pair in chain([texts], finer) if pair[0] != pair[1]), texts)


def interval_text(interval: Interval, key: str = "") -> str:
    """With a mark where it may be too narrow."""
    if not interval.exists:
        return UNDEFINED
    low, high = limit_texts(interval, key)
    template = _("{low} to {high}") if interval.low < 0 else "{low} – {high}"
    return template.format(low=low, high=high) + (DOUBT if interval.caveat else "")


def readout_text(interval: Interval | None, key: str) -> str:
    """Beside a value, where an interval that nobody has asked for leaves a blank. None is yet to come."""
    if interval is None:
        return PENDING
    return (
        "" if interval in (NEEDS_BOOTSTRAP, UNDEFINED_VALUE, OF_THIS_FILE) else interval_text(interval, key)
    )


def interval_note(interval: Interval) -> str:
    """Why it is in doubt, or why there is none."""
    return str(interval.reason or interval.caveat or "")


def interval_entry(interval: Interval, key: str = "") -> Entry:
    return Entry(interval_text(interval, key), None, interval_note(interval), (interval.low, interval.high))


def brief_interval_entry(interval: Interval, key: str) -> Entry:
    """For a narrow column of shares. Its tooltip has the usual digits."""
    entry, low, high = (
        interval_entry(interval, key),
        decimal_text(interval.low, 3),
        decimal_text(interval.high, 3),
    )
    if not interval.exists or low == high:
        return entry
    return entry._replace(
        text=f"{low}–{high}{DOUBT * bool(interval.caveat)}", tip=f"{entry.text}\n{entry.tip}".strip()
    )


def interval_name(confidence: float) -> str:
    return _("{confidence} interval").format(confidence=percent_text(confidence))


def interval_explanation(interval: Interval | None, key: str, confidence: float) -> str:
    if interval is None or interval == UNDEFINED_VALUE:
        return ""
    if interval == NEEDS_BOOTSTRAP:
        return _("For its interval, tick Bootstrap in the Uncertainty tab.")
    if not interval.exists:
        return interval_note(interval)
    low, high = limit_texts(interval, key)
    text = _("With {confidence} confidence, the long-run value lies between {low} and {high} ({method}).")
    sentence = text.format(confidence=percent_text(confidence), low=low, high=high, method=interval.method)
    return f"{sentence} {interval_note(interval)}".strip()


def doubt_legend() -> str:
    return _("{mark} Too few errors or cases to trust this interval.").format(mark=DOUBT)


def brief_doubt_legend(intervals: Iterable[Interval | None]) -> str:
    """Empty where none of them is in doubt."""
    codes = {one.caveat.code for one in intervals if one and one.caveat}
    template = _("{mark} too few errors") if "few_errors" in codes else _("{mark} too few cases")
    return template.format(mark=DOUBT) if codes else ""


def has_doubts(grid: Grid) -> bool:
    return any(entry.text.endswith(DOUBT) for row in grid.rows for entry in row[1:])


def meaning_text(confidence: float) -> str:
    return _(
        "An interval holds the long-run value with {confidence} confidence, if the rows to come are drawn"
        " like these."
    ).format(confidence=percent_text(confidence))


def table_note(grid: Grid, confidence: float) -> str:
    return doubt_legend() if has_doubts(grid) else meaning_text(confidence)


def partial_name(span: PartialRange) -> str:
    template = (
        _("Partial AUC, {metric} ≥ {low}") if span.high == 1 else _("Partial AUC, {metric} {low}–{high}")
    )
    return template.format(
        metric=_(METRICS[span.metric].phrase), low=percent_text(span.low), high=percent_text(span.high)
    )


def guarantee_text(point: OperatingPoint, outcome: Outcome) -> str:
    """What is guaranteed at a threshold, or why nothing is; empty where no guarantee was asked for."""
    guarantee = point.guarantee
    if guarantee is None:
        return ""
    if not point.is_reached:
        return str(guarantee.message)
    if not guarantee.is_about(outcome.target.ranking):
        return _("A guarantee is for all rows together, and says nothing of one segment.")
    return str(guarantee.verdict(point.threshold))


def one_sided_text() -> str:
    return _("A guarantee guards one side only, so a two-sided interval may reach a little past its limit.")


def brief_guarantee_text(confidence: float) -> str:
    return _("{confidence} sure, for independent rows like these.").format(
        confidence=percent_text(confidence)
    )


def expectation_text(found: Optimism, point: OperatingPoint) -> str:
    """What to expect of the goal's own metrics, beside what was seen."""
    goal = point.rule.goal
    assert goal is not None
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
    template = (
        _("On new data, expect {figures}.")
        if point.origin == "goal"
        else _("At the goal's threshold, expect {figures}.")
    )
    return template.format(figures=_(", ").join(figures))


def brief_wander_text(found: Optimism, ranking: Ranking) -> str:
    if not found.reached:
        return ""
    low, high = found.wander
    if low == high:
        return _("The threshold stays at {value}.").format(value=threshold_text(low, ranking))
    return _("The threshold wanders from about {low} to {high}.").format(
        low=_roughly(low, high - low), high=_roughly(high, high - low)
    )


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
    return f"{text} {missed.format(missed=found.samples - found.reached, samples=found.samples)}"
