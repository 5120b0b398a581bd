"""Figures beside their intervals, for the window and the reports."""

import math
from collections.abc import Mapping
from dataclasses import asdict
from typing import NamedTuple

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.number_text import area_text, percent_text
from evalgui.analysis.outcome import Outcome
from evalgui.analysis.overview import AVERAGES, BRIEF_AVERAGES, COLUMNS, OVERALL, Overview
from evalgui.analysis.target import Target
from evalgui.analysis.uncertainty.class_intervals import ClassIntervals
from evalgui.analysis.uncertainty.intervals import Intervals, partial_area
from evalgui.analysis.uncertainty_settings import PartialRange
from evalgui.core.uncertainty import interval
from evalgui.core.uncertainty.interval import Interval
from evalgui.messages import N_, Message, _
from evalgui.progress import Progress, unwatched
from evalgui.views.grid import Entry, Grid
from evalgui.views.uncertainty import interval_wording
from evalgui.views.wording import metric_name

_AREAS = {"roc_auc": N_("ROC AUC"), "average_precision": N_("Average precision")}
_BLANK = Entry("", math.nan)


class Estimate(NamedTuple):
    key: str
    name: str
    value: float
    why_undefined: Message | None = None

    @property
    def entry(self) -> Entry:
        text = (
            area_text(self.value) if self.key in _AREAS else interval_wording.value_text(self.key, self.value)
        )
        return Entry(text, self.value, str(self.why_undefined or ""))

    def interval_in(self, intervals: Intervals) -> Interval | None:
        """None while it is still being computed."""
        if math.isnan(self.value):
            return Interval(reason=self.why_undefined) if self.why_undefined else interval.UNDEFINED
        return interval_of(self.key, intervals)


def interval_of(key: str, intervals: Intervals) -> Interval | None:
    return interval.OF_THIS_FILE if key == "flagged" else intervals.get(key)


def metric_estimates(analysis: Analysis, outcome: Outcome) -> list[Estimate]:
    return [
        Estimate(
            metric.key,
            metric_name(metric, outcome.parameters),
            value,
            metric.why_undefined(outcome.counts) if math.isnan(value) else None,
        )
        for metric in analysis.choices.metrics
        for value in [outcome.value(metric.key)]
    ]


def area_estimates(
    target: Target, span: PartialRange | None, progress: Progress = unwatched
) -> list[Estimate]:
    """Slow where a partial AUC is asked for."""
    found = [
        Estimate(key, _(_AREAS[key]), value, target.why_undefined(key))
        for key, value in asdict(target.areas).items()
    ]
    why = found[0].why_undefined
    if not why:
        found.insert(1, found[0]._replace(key="roc_auc_logit", name=_("ROC AUC, cautious interval")))
    if span:
        area = partial_area(target.subject, span, progress)
        found += [
            Estimate("partial_auc", interval_wording.partial_name(area.span), area.raw, why),
            Estimate("partial_auc_standardised", _("Partial AUC, standardised"), area.standardised, why),
        ]
    return found


def _limit_entries(found: Interval, key: str) -> list[Entry]:
    """Each limit is a number of its own, for a spreadsheet."""
    if found in (interval.NEEDS_BOOTSTRAP, interval.OF_THIS_FILE):
        return [_BLANK, _BLANK]
    return [*map(Entry, interval_wording.limit_texts(found, key), (found.low, found.high))]


def _limit_names(confidence: float) -> list[str]:
    level = percent_text(confidence)
    return [text.format(confidence=level) for text in (_("{confidence} from"), _("{confidence} to"))]


def report_table(estimates: list[Estimate], intervals: Intervals, confidence: float) -> Grid:
    rows = []
    for estimate in estimates:
        found = estimate.interval_in(intervals) or interval.UNDEFINED
        low, high = _limit_entries(found, estimate.key)
        note = Entry(interval_wording.interval_note(found) if low.text else "")
        rows.append([Entry(estimate.name), estimate.entry, low, high, note])
    return Grid([_("Metric"), _("Value"), *_limit_names(confidence), _("Note")], rows)


def window_table(
    estimates: list[Estimate], intervals: Intervals, confidence: float, expected: Mapping[str, float]
) -> Grid:
    """`expected` is what to expect on new data, where that is known."""
    rows = []
    for estimate in estimates:
        key, found = estimate.key, estimate.interval_in(intervals)
        limits, method = [_BLANK._replace(text=interval_wording.PENDING)] * 2, Entry("")
        if found is not None:
            limits = _limit_entries(found, key)
            name = str(found.method or found.reason) + (interval_wording.DOUBT if found.caveat else "")
            method = Entry(name, None, interval_wording.interval_note(found))
        row = [Entry(estimate.name), method, estimate.entry, *limits]
        if key in expected:
            row.append(Entry(interval_wording.value_text(key, expected[key]), expected[key]))
        elif expected:
            row.append(_BLANK)
        rows.append(row)
    headers = [_("Metric"), _("Interval method"), _("Value"), *_limit_names(confidence)]
    return Grid([*headers, _("On new data")] if expected else headers, rows)


def class_interval_table(overview: Overview, found: ClassIntervals, is_brief: bool = False) -> Grid:
    """Laid out as the table of classes. A column that only the bootstrap fills is left out without it."""
    names = BRIEF_AVERAGES if is_brief else AVERAGES
    entry = interval_wording.brief_interval_entry if is_brief else interval_wording.interval_entry
    lines = [
        *zip(overview.names, found.per_class, strict=True),
        *((_(names[kind]), intervals) for kind, intervals in found.averages.items()),
    ]
    lacking = (interval.NEEDS_BOOTSTRAP, interval.UNDEFINED)
    keys = [key for key in COLUMNS if any(own.get(key, lacking[1]) not in lacking for own in found.per_class)]
    rows = [
        [Entry(name), *(entry(own.get(key, interval.UNDEFINED), key) for key in keys)] for name, own in lines
    ]
    return Grid(
        [_("Label") if overview.is_multilabel else _("Class"), *(_(COLUMNS[key]) for key in keys)], rows
    )


def overall_estimates(overview: Overview, progress: Progress = unwatched) -> list[Estimate]:
    names = OVERALL[overview.analysis.predictions.task]
    return [
        Estimate(key, _(names[key]), value, overview.why_no_summary() if math.isnan(value) else None)
        for key, value in overview.overall(progress).items()
    ]


def other_estimates(
    overview: Overview, found: ClassIntervals, progress: Progress = unwatched
) -> tuple[list[Estimate], Intervals]:
    """What the table of classes has no column for: the overall figures, and each class's partial area."""
    analysis, estimates = overview.analysis, overall_estimates(overview, progress)
    intervals = dict(found.overall)
    if span := analysis.choices.uncertainty.partial:
        for (name, target), own in zip(analysis.targets.items(), found.per_class, strict=True):
            for estimate in area_estimates(target, span)[-2:]:
                key = f"{estimate.key} {name}"
                estimates.append(estimate._replace(key=key, name=f"{name}: {estimate.name}"))
                intervals[key] = own[estimate.key]
    return estimates, intervals


class ClassTables(NamedTuple):
    classes: Grid
    others: Grid


def class_tables(overview: Overview, found: ClassIntervals, progress: Progress = unwatched) -> ClassTables:
    confidence = overview.analysis.choices.uncertainty.confidence
    others = window_table(*other_estimates(overview, found, progress), confidence, {})
    return ClassTables(class_interval_table(overview, found, is_brief=True), others)
