"""Individual rows, for a report that asks for them."""

import re
from collections.abc import Iterator

import numpy as np

from evalgui.analysis.analysis import Analysis
from evalgui.core.arrays import Integers
from evalgui.messages import _
from evalgui.predictions.predictions import Predictions
from evalgui.progress import Progress
from evalgui.report.parts import Part, Section
from evalgui.tables.buffers import python_values
from evalgui.tables.cell_text import cell_text
from evalgui.tables.column_marks import stored_names
from evalgui.tables.tally_table import NO_ROWS
from evalgui.views.grid import Entry, Grid
from evalgui.views.rows.combined_column import combined_column, with_combined_column
from evalgui.views.rows.corrected_columns import corrected_columns, with_corrected_columns
from evalgui.views.wording import CELL_NAMES

_LONGEST_CELL = 300
_NUMBER = re.compile(r"-?(0|[1-9]\d{0,11})(\.\d+)?", re.ASCII)  # no ID that a spreadsheet would round


def example_rows(analysis: Analysis, limit: int, progress: Progress) -> list[Section]:
    if limit <= 0 or not analysis.predictions.has_labels:
        return []
    parts = [*_lists(analysis, limit, progress)]
    return [Section(_("Example rows"), parts or [_("There are no errors to list.")], sheet=_("Rows"))]


def _lists(analysis: Analysis, limit: int, progress: Progress) -> Iterator[Part]:
    if not analysis.predictions.has_rows:
        yield str(NO_ROWS)
        return
    table = analysis.predictions.table
    kinds = [
        (title, len(rows), among.table_rows(rows[:limit], analysis.choices.target).copy())
        for title, among, rows in _errors(analysis)
        if len(rows)
    ]
    if not kinds:
        return
    numbers = np.concatenate([rows for _title, _size, rows in kinds])
    cells = with_combined_column(table.take(numbers, progress), analysis.predictions, numbers)
    cells = with_corrected_columns(cells, analysis, numbers)
    roles = analysis.predictions.roles
    shown = {*stored_names(table.head), *roles.labels, *roles.scores, roles.predicted}
    names = [name for name in table.names if name in shown]
    names += [*corrected_columns(analysis), *combined_column(analysis.predictions)]
    texts = zip(*(map(cell_text, python_values(cells[name])) for name in names), strict=True)
    for title, size, rows in kinds:
        yield _("{kind}: {shown:,} of {total:,}.").format(kind=title, shown=len(rows), total=size)
        lines = [[Entry(str(table.place(row))), *map(_entry, next(texts))] for row in rows.tolist()]
        yield Grid([_("Place"), *names], lines)


def _errors(analysis: Analysis) -> Iterator[tuple[str, Predictions, Integers]]:
    predictions = analysis.predictions
    classes, in_view = analysis.basis.classes, analysis.choices.target
    if classes and in_view is None and analysis.predictions.task == "multiclass":
        if classes.has_confidence:
            wrong = classes.sureness.rows("fp", classes.least_confidence(None))
            yield _("Wrong class, most confident first"), predictions, wrong[::-1]
        else:
            yield _("Wrong class"), predictions, np.flatnonzero(classes.answers[0] != predictions.actual)
        return
    for name in analysis.targets if in_view is None else [in_view]:
        if outcome := analysis.outcome_of(name):
            template = _("{errors} of {name}, nearest the threshold first")
            target, threshold = outcome.deciding
            for cell in ("fp", "fn"):
                title = template.format(errors=_(CELL_NAMES[cell]), name=analysis.title_of(name))
                yield title, predictions.of(name), target.ranking.rows(cell, threshold)


def _entry(text: str) -> Entry:
    if _NUMBER.fullmatch(text):
        return Entry(text, float(text))
    return Entry(text if len(text) <= _LONGEST_CELL else f"{text[:_LONGEST_CELL]}…")
