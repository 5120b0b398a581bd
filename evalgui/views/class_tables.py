"""The tables of all classes or labels: their figures, their averages, and the most confused pairs."""

import math
from collections.abc import Mapping

from evalgui.analysis.number_text import UNDEFINED
from evalgui.analysis.overview import AVERAGES, CLASS_FIGURES, Overview
from evalgui.analysis.quantities import short_name_of
from evalgui.core.counts import Cell
from evalgui.messages import N_, _
from evalgui.views.grid import Entry, Grid, count_entry, number_entry, value_entry
from evalgui.views.own_rows import size_entry, size_header
from evalgui.views.threshold_tables import threshold_entry
from evalgui.views.wording import TARGET_NAMES

ERROR_NAMES: dict[Cell, str] = {"fn": N_("Misses"), "fp": N_("False alarms")}  # the last columns


def shows_thresholds(overview: Overview) -> bool:
    return overview.is_multilabel and bool(overview.analysis.predictions.scores)


def class_headers(overview: Overview) -> list[str]:
    threshold = [_("Threshold")] if shows_thresholds(overview) else []
    kind = _(TARGET_NAMES[overview.analysis.predictions.task])
    return [
        kind,
        *threshold,
        *size_header(overview.analysis),
        _("Support"),
        *map(short_name_of, CLASS_FIGURES),
        *map(_, ERROR_NAMES.values()),
    ]


def class_row(overview: Overview, index: int) -> list[Entry]:
    name = overview.names[index]
    row = [Entry(name)]
    if shows_thresholds(overview):
        if outcome := overview.analysis.outcome_of(name):
            row.append(threshold_entry(outcome.threshold, outcome))
        else:
            row.append(Entry(UNDEFINED, math.nan, str(overview.why_undefined(index, "recall"))))
    row += [*size_entry(overview.analysis, name), count_entry(overview.support[index])]
    row += [value_entry(overview.estimate(index, key)) for key in CLASS_FIGURES]
    return row + [count_entry(overview.counts_of(index)[cell]) for cell in ERROR_NAMES]


def average_rows(overview: Overview, names: Mapping[str, str] = AVERAGES) -> list[list[Entry]]:
    blanks = [Entry("")] * (len(class_headers(overview)) - 1 - len(CLASS_FIGURES) - len(ERROR_NAMES))
    rows = []
    for kind, values in overview.averages.items():
        figures = (value_entry(overview.summary(key, values[key])) for key in CLASS_FIGURES)
        rows.append([Entry(_(names[kind])), *blanks, *figures, *[Entry("")] * len(ERROR_NAMES)])
    return rows


def class_table(overview: Overview) -> Grid:
    rows = [class_row(overview, index) for index in range(len(overview.names))]
    return Grid(class_headers(overview), [*rows, *average_rows(overview)])


def confused_table(overview: Overview, limit: int | None = None) -> tuple[list[tuple[int, int]], Grid]:
    matrix, names = overview.classes.matrix, overview.names
    pairs = overview.classes.most_confused[:limit]
    rows = []
    for actual, predicted in pairs:
        count = float(matrix[actual, predicted])
        share = number_entry("confused_share", count / float(overview.support[actual]))
        rows.append([Entry(names[actual]), Entry(names[predicted]), count_entry(count), share])
    return pairs, Grid([_("Actual"), _("Predicted"), _("Count"), short_name_of("confused_share")], rows)
