"""Figures beside their intervals, for the window and the reports."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import asdict
from typing import NamedTuple

from evalgui.core.uncertainty import interval
from evalgui.core.uncertainty.interval import Interval
from evalgui.messages import N_, Message, _
from evalgui.model.analysis import Analysis
from evalgui.model.numbers import area_text, percent_text
from evalgui.model.outcome import Outcome
from evalgui.model.overview import AVERAGES, COLUMNS, OVERALL, Overview
from evalgui.model.tables import Entry, Grid
from evalgui.model.target import Target
from evalgui.model.uncertainty import wording
from evalgui.model.uncertainty.classes import ClassIntervals
from evalgui.model.uncertainty.intervals import Intervals, partial_area
from evalgui.model.uncertainty.settings import Settings
from evalgui.model.wording import metric_name
from evalgui.progress import Progress, unwatched

_AREAS = {"roc_auc": N_("ROC AUC"), "average_precision": N_("Average precision")}
_OF_THIS_FILE = Interval(reason=Message("of_this_file", "It is a count in this file, not an estimate."))


class Estimate(NamedTuple):
    key: str
    name: str
    value: float
    why_undefined: Message | None = None

    @property
    def entry(self) -> Entry:
        text = area_text(self.value) if self.key in _AREAS else wording.value_text(self.key, self.value)
        return Entry(text, self.value, str(self.why_undefined or ""))

    def interval_in(self, intervals: Intervals) -> Interval | None:
        """None while it is still being computed."""
        if math.isnan(self.value):
            return Interval(reason=self.why_undefined) if self.why_undefined else interval.UNDEFINED
        return _OF_THIS_FILE if self.key == "flagged" else intervals.get(self.key)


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


def area_estimates(target: Target, settings: Settings, progress: Progress = unwatched) -> list[Estimate]:
    """Slow where a partial AUC is asked for."""
    found = [
        Estimate(key, _(_AREAS[key]), value, target.why_undefined(key))
        for key, value in asdict(target.areas).items()
    ]
    why = found[0].why_undefined
    if not why:
        found.insert(1, found[0]._replace(key="roc_auc_logit", name=_("ROC AUC, cautious interval")))
    if settings.partial:
        area = partial_area(target.subject, settings.partial, progress)
        found += [
            Estimate("partial_auc", wording.partial_name(area.span), area.raw, why),
            Estimate("partial_auc_standardised", _("Partial AUC, standardised"), area.standardised, why),
        ]
    return found


def report_table(estimates: list[Estimate], intervals: Intervals, confidence: float) -> Grid:
    """Each limit is a number of its own, for a spreadsheet."""
    rows = []
    for estimate in estimates:
        found = estimate.interval_in(intervals) or interval.UNDEFINED
        limits = [*map(Entry, wording.limit_texts(found, estimate.key), (found.low, found.high))]
        if found in (interval.NEEDS_BOOTSTRAP, _OF_THIS_FILE):
            rows.append([Entry(estimate.name), estimate.entry, *[Entry("")] * 3])
        else:
            rows.append([Entry(estimate.name), estimate.entry, *limits, Entry(wording.interval_note(found))])
    level = percent_text(confidence)
    limit_names = (text.format(confidence=level) for text in (_("{confidence} from"), _("{confidence} to")))
    return Grid([_("Metric"), _("Value"), *limit_names, _("Note")], rows)


def window_table(
    estimates: list[Estimate], intervals: Intervals, confidence: float, expected: Mapping[str, float]
) -> Grid:
    """`expected` is what to expect on new data, where that is known."""
    rows = []
    for estimate in estimates:
        key, found = estimate.key, estimate.interval_in(intervals)
        row = [Entry(estimate.name), estimate.entry]
        if expected:
            row.append(
                Entry(wording.value_text(key, expected[key]), expected[key]) if key in expected else Entry("")
            )
        if found is None:
            rows.append([*row, Entry(wording.PENDING), Entry("")])
        else:
            method = Entry(str(found.method or found.reason), None, wording.interval_note(found))
            rows.append([*row, wording.interval_entry(found, key), method])
    new_data = [_("On new data")] if expected else []
    return Grid([_("Metric"), _("Value"), *new_data, wording.interval_name(confidence), _("Method")], rows)


def class_interval_table(overview: Overview, found: ClassIntervals) -> Grid:
    """Laid out as the table of classes. A column that only the bootstrap fills is left out without it."""
    lines = [
        *zip(overview.names, found.per_class, strict=True),
        *((_(AVERAGES[kind]), intervals) for kind, intervals in found.averages.items()),
    ]
    lacking = (interval.NEEDS_BOOTSTRAP, interval.UNDEFINED)
    keys = [key for key in COLUMNS if any(own.get(key, lacking[1]) not in lacking for own in found.per_class)]
    rows = [
        [Entry(name), *(wording.interval_entry(own.get(key, interval.UNDEFINED), key) for key in keys)]
        for name, own in lines
    ]
    return Grid(
        [_("Label") if overview.is_multilabel else _("Class"), *(_(COLUMNS[key]) for key in keys)], rows
    )


def overall_estimates(overview: Overview, progress: Progress = unwatched) -> Iterator[Estimate]:
    names = OVERALL[overview.analysis.predictions.task]
    for key, value in overview.overall(progress).items():
        yield Estimate(key, _(names[key]), value, overview.why_no_summary() if math.isnan(value) else None)
