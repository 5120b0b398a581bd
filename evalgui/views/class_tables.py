"""The tables of all classes or labels: their figures, their averages, and the most confused pairs."""

import math
from collections.abc import Mapping

from evalgui.analysis.number_text import UNDEFINED, decimal_text, share_text
from evalgui.analysis.overview import AVERAGES, COLUMNS, Overview
from evalgui.messages import _
from evalgui.views.grid import Entry, Grid, count_entry
from evalgui.views.threshold_tables import threshold_entry


def shows_thresholds(overview: Overview) -> bool:
    return overview.is_multilabel and bool(overview.analysis.predictions.scores)


def class_headers(overview: Overview) -> list[str]:
    first = _("Label") if overview.is_multilabel else _("Class")
    return [first, *[_("Threshold")][: shows_thresholds(overview)], _("Support"), *map(_, COLUMNS.values())]


def class_row(overview: Overview, index: int) -> list[Entry]:
    name = overview.names[index]
    row = [Entry(name)]
    if shows_thresholds(overview):
        if outcome := overview.analysis.outcome_of(name):
            row.append(threshold_entry(outcome.threshold, outcome))
        else:
            row.append(Entry(UNDEFINED, math.nan, str(overview.why_undefined(index, "recall"))))
    row.append(count_entry(overview.support[index]))
    for key in COLUMNS:
        value = float(overview.values[key][index])
        row.append(
            Entry(
                decimal_text(value),
                value,
                str(overview.why_undefined(index, key)) if math.isnan(value) else "",
            )
        )
    return row


def average_rows(overview: Overview, names: Mapping[str, str] = AVERAGES) -> list[list[Entry]]:
    blanks = [Entry("")] * (1 + shows_thresholds(overview))
    why = str(overview.why_no_summary())
    return [
        [
            Entry(_(names[kind])),
            *blanks,
            *(
                Entry(decimal_text(values[key]), values[key], why if math.isnan(values[key]) else "")
                for key in COLUMNS
            ),
        ]
        for kind, values in overview.averages.items()
    ]


def class_table(overview: Overview) -> Grid:
    rows = [class_row(overview, index) for index in range(len(overview.names))]
    return Grid(class_headers(overview), [*rows, *average_rows(overview)])


def confused_table(overview: Overview, limit: int | None = None) -> tuple[list[tuple[int, int]], Grid]:
    matrix, names = overview.classes.matrix, overview.names
    pairs = overview.classes.most_confused[:limit]
    rows = [
        [Entry(names[actual]), Entry(names[predicted]), count_entry(count), Entry(share_text(share), share)]
        for actual, predicted in pairs
        for count in [float(matrix[actual, predicted])]
        for share in [count / float(overview.support[actual])]
    ]
    return pairs, Grid([_("Actual"), _("Predicted"), _("Count"), _("Share of actual")], rows)
