"""A table's first rows, for the user to recognise its columns by."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from evalgui.messages import _, listed
from evalgui.predictions.columns import Columns
from evalgui.predictions.roles import candidates
from evalgui.progress import Progress
from evalgui.tables.buffers import python_values
from evalgui.tables.cell_text import cell_text
from evalgui.tables.column_use import Use
from evalgui.tables.sketch import Sketch
from evalgui.tables.table import Table
from evalgui.tables.tally_table import TallyTable
from evalgui.views.grid import Entry, Grid

_ROWS, _COLUMNS, _CHARACTERS = 20, 200, 200
_GLIMPSED_VALUES, _GLIMPSED_CHARACTERS = 6, 40


@dataclass(frozen=True)
class ColumnOffer:
    """A table's columns as the user picks from them, with the likeliest first for each role."""

    labels: tuple[str, ...] = ()
    scores: tuple[str, ...] = ()
    glimpses: Mapping[str, str] = field(default_factory=dict)
    numeric: frozenset[str] = frozenset()
    bookkeeping: frozenset[str] = frozenset()  # the numeric ones that look like IDs, counts and the like

    def ordered(self, names: Iterable[str]) -> dict[str, str]:
        """Return the glimpses of these columns, in this order."""
        return {name: self.glimpses.get(name, "") for name in names}

    def with_scores(self, glimpses: Mapping[str, str]) -> "ColumnOffer":
        """Offer these further columns first among the scores."""
        return replace(self, scores=(*glimpses, *self.scores), glimpses={**self.glimpses, **glimpses})


def column_offer(table: Table, progress: Progress) -> ColumnOffer:
    if isinstance(table, TallyTable):
        scores = tuple(table.columns_for(Use.SCORE))
        return ColumnOffer((table.description.label,), scores, numeric=frozenset(scores))
    columns, glimpses = Columns(table, progress), {}
    for name in table.names:
        columns.allow_cancel()
        glimpses[name] = _glimpse(columns.sketch(name))
    numeric = frozenset(name for name in table.names if candidates.holds_numbers(columns, name))
    return ColumnOffer(
        tuple(candidates.label_order(columns)),
        tuple(candidates.score_order(columns)),
        glimpses,
        numeric,
        frozenset(name for name in numeric if candidates.is_bookkeeping(columns, name)),
    )


def _glimpse(sketch: Sketch) -> str:
    """A column's few classes, or the range of its numbers, or its first values."""
    if not sketch.sample:
        return _("(blank)")
    has_few_classes = 0 < len(sketch.class_names) <= _GLIMPSED_VALUES
    if sketch.numbers is not None and not has_few_classes:
        ends = np.fmin.reduce(sketch.numbers), np.fmax.reduce(sketch.numbers)
        return " … ".join(f"{end:.0f}" if 1e3 <= abs(end) < 1e15 else f"{end:.3g}" for end in ends)
    values = sorted(sketch.class_names) if has_few_classes else sketch.class_names or sketch.sample
    texts = [" ".join(cell_text(value)[:_GLIMPSED_CHARACTERS].split()) for value in values[:_GLIMPSED_VALUES]]
    return listed(texts if len(values) <= _GLIMPSED_VALUES else [*texts, "…"], str)


def preview_grid(table: Table) -> Grid:
    cells = table.preview
    head = cells.slice(0, _ROWS).select(cells.column_names[:_COLUMNS])
    columns = (
        [Entry(cell_text(value)[:_CHARACTERS]) for value in python_values(column)] for column in head.columns
    )
    return Grid(head.column_names, list(zip(*columns, strict=True)))
