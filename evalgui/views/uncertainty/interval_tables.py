"""Figures beside their intervals, for the window and the reports."""

from collections.abc import Mapping
from typing import NamedTuple

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.estimate import Estimate, area_estimate, validated_estimates
from evalgui.analysis.outcome import Outcome
from evalgui.analysis.overview import AVERAGES, CLASS_FIGURES, Overview
from evalgui.analysis.quantities import AREAS, short_name_of
from evalgui.analysis.target import Target
from evalgui.analysis.uncertainty.class_intervals import ClassIntervals
from evalgui.analysis.uncertainty.intervals import partial_area
from evalgui.core.uncertainty.interval import NOT_YET
from evalgui.core.uncertainty.partial import PartialRange
from evalgui.messages import _
from evalgui.progress import Progress, unwatched
from evalgui.views.grid import (
    NO_NUMBER,
    Entry,
    Grid,
    interval_entry,
    limit_entries,
    limit_headers,
    number_entry,
    value_entry,
)
from evalgui.views.uncertainty.interval_wording import partial_name
from evalgui.views.wording import TARGET_NAMES


def metric_estimates(analysis: Analysis, outcome: Outcome) -> list[Estimate]:
    return [outcome.estimate(metric.key) for metric in analysis.choices.metrics]


def area_estimates(
    target: Target, span: PartialRange | None, progress: Progress = unwatched
) -> list[Estimate]:
    """The areas, and both forms of the partial AUC if `span` is given, which is slow."""
    found = [area_estimate(target, key) for key in AREAS]
    found[1:1] = validated_estimates(target)
    found.append(Estimate("equal_error_rate", target.equal_error_rate, target.why_undefined("roc_auc")))
    return found + _partial_estimates(target, span, progress) if span else found


def _partial_estimates(target: Target, span: PartialRange, progress: Progress = unwatched) -> list[Estimate]:
    area, reason = partial_area(target.subject, span, progress), target.why_undefined("roc_auc")
    return [
        Estimate("partial_auc", area, reason, own_name=partial_name(span)),
        Estimate("partial_auc_standardised", span.standardised(area), reason),
    ]


def report_table(estimates: list[Estimate], confidence: float) -> Grid:
    rows = []
    for estimate in (one.as_read for one in estimates):
        low, high = limit_entries(estimate)
        note = Entry(estimate.note if low.text else "")
        # The note says why a value is undefined, so a page need not repeat that under the table.
        numbers = (entry._replace(tip="") for entry in (value_entry(estimate), low, high))
        rows.append([Entry(estimate.name), *numbers, note])
    return Grid([_("Metric"), _("Value"), *limit_headers(confidence), _("Note")], rows)


def window_table(estimates: list[Estimate], confidence: float, expected: Mapping[str, float]) -> Grid:
    """List estimates with their methods and, where `expected` has it, what to expect on new data."""
    rows = []
    for signed in estimates:
        estimate, sign = signed.as_read, -1 if signed.is_profit else 1
        key, found = signed.key, estimate.interval
        method = estimate.reason or (found and found is not NOT_YET and (found.method or found.reason))
        row = [Entry(estimate.name), Entry(str(method or ""), None, estimate.note), value_entry(estimate)]
        row += limit_entries(estimate)
        if expected:
            row.append(number_entry(estimate.key, sign * expected[key]) if key in expected else NO_NUMBER)
        rows.append(row)
    headers = [_("Metric"), _("Interval method"), _("Value"), *limit_headers(confidence)]
    return Grid([*headers, _("On new data")] if expected else headers, rows)


def _with_value(estimate: Estimate) -> Entry:
    """An interval may need more places than the table of classes gives its value, so that is repeated."""
    entry = interval_entry(estimate)
    return entry._replace(text=estimate.text_with_interval) if estimate.limits or not entry.text else entry


def class_interval_table(overview: Overview, found: ClassIntervals) -> Grid:
    """Lay the intervals out as the table of classes. Without the bootstrap, its own columns are left out."""
    lines = [
        {key: overview.estimate(index, key).with_interval_from(own) for key in CLASS_FIGURES}
        for index, own in enumerate(found.per_class)
    ]
    keys = [key for key in CLASS_FIGURES if any(line[key].interval_text for line in lines)]
    for kind, values in overview.averages.items():
        own = found.averages[kind]
        lines.append({key: overview.summary(key, values[key]).with_interval_from(own) for key in keys})
    averages = (_(AVERAGES[kind]) for kind in overview.averages)
    grid = Grid([*map(short_name_of, keys)], [[_with_value(line[key]) for key in keys] for line in lines])
    return grid.with_names(_(TARGET_NAMES[overview.analysis.predictions.task]), [*overview.names, *averages])


def other_estimates(
    overview: Overview, found: ClassIntervals, progress: Progress = unwatched
) -> list[Estimate]:
    """What the table of classes has no column for: the overall figures, and each class's partial area."""
    analysis, overall = overview.analysis, overview.overall_estimates(progress)
    estimates = [estimate._replace(interval=found.overall[key]) for key, estimate in overall.items()]
    if span := analysis.choices.uncertainty.partial:
        for (name, target), own in zip(analysis.targets.items(), found.per_class, strict=True):
            for one in _partial_estimates(target, span):
                estimates.append(one.with_interval_from(own)._replace(own_name=f"{name}: {one.name}"))
    return estimates


class ClassTables(NamedTuple):
    classes: Grid
    others: Grid
