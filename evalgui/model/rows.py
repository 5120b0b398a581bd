"""Lists of the file's rows: searched, sorted and fetched a page at a time."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from evalgui.core.arrays import Booleans, Floats, Integers, stable_order
from evalgui.files import buffers
from evalgui.files.table import Table
from evalgui.files.values import numbers_or_none
from evalgui.messages import _
from evalgui.model.analysis import Analysis
from evalgui.model.selections import Selection
from evalgui.progress import Progress, unwatched

PAGE_ROWS = 1000
_EXPORT_CELLS = 2_000_000


@dataclass(frozen=True)
class Query:
    selection: Selection
    search: str = ""
    sort_by: str | None = None
    descending: bool = False


def cell_text(value: object) -> str:
    return "" if value is None else str(value)


@dataclass(frozen=True, eq=False)
class Page:
    numbers: Integers  # the table's rows
    cells: pa.Table

    def text(self, row: int, column: int) -> str:
        return cell_text(self.cells.column(column)[row].as_py())


@dataclass(frozen=True, eq=False)
class RowList:
    analysis: Analysis
    selection: Selection
    rows: Integers
    before_search: int

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def names(self) -> list[str]:
        return self.analysis.predictions.table.names

    def is_of(self, analysis: Analysis) -> bool:
        """Whether it lists the same data and target, at whatever threshold."""
        own, other = self.analysis, analysis
        return own.predictions is other.predictions and (own.target and own.target.subject) is (
            other.target and other.target.subject
        )

    def summary(self, query: Query) -> str:
        order = _("sorted by {name}").format(name=query.sort_by) if query.sort_by else _(self.selection.order)
        return (
            _("{count:,} found, {order}").format(count=len(self), order=order)
            if query.search.strip()
            else order
        )

    def page(self, start: int, progress: Progress = unwatched, size: int = PAGE_ROWS) -> Page:
        numbers = self.selection.table_rows(self.analysis, self.rows[start : start + size])
        table = self.analysis.predictions.table
        return Page(numbers, table.take(numbers, progress) if len(numbers) else table.head.slice(0, 0))

    def texts(self, progress: Progress = unwatched) -> Iterator[tuple[str, ...]]:
        """Every row's cells, for export."""
        size = _EXPORT_CELLS // len(self.names)
        for start in range(0, len(self), size):
            share = start / len(self)
            page = self.page(start, lambda _part, share=share: progress(share), size)  # type: ignore[misc]
            progress(share)
            yield from zip(
                *(map(cell_text, column.to_pylist()) for column in page.cells.columns), strict=True
            )


class RowFinder:
    """Remembers its last search and sort of one table, so that the list can follow a drag."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self._matches: tuple[str, Booleans] | None = None
        self._keys: tuple[str, Floats] | None = None

    def find(self, analysis: Analysis, query: Query, progress: Progress = unwatched) -> RowList:
        selection = query.selection
        rows = selection.rows(analysis)
        before_search = len(rows)
        if query.search.strip():
            rows = rows[self._matching(query.search.strip(), progress)[selection.table_rows(analysis, rows)]]
        if query.sort_by is not None:
            keys = self._sort_keys(query.sort_by, progress)[selection.table_rows(analysis, rows)]
            keys = -keys if query.descending else keys
            missing = np.isnan(keys)
            rows = np.concatenate([rows[~missing][stable_order(keys[~missing])], rows[missing]])
        return RowList(analysis, selection, rows, before_search)

    def _matching(self, text: str, progress: Progress) -> Booleans:
        known = self._matches
        if known is None or known[0] != text:
            parts = [
                np.logical_or.reduce([_holds(column, text) for column in batch.columns])
                for batch in self.table.batches(self.table.names, progress)
            ]
            known = self._matches = (text, np.concatenate(parts))
        return known[1]

    def _sort_keys(self, name: str, progress: Progress) -> Floats:
        """A number for each of the table's rows that sorts as its cell does; NaN where it is empty."""
        known = self._keys
        if known is None or known[0] != name:
            column = self.table.read([name], [name], progress).column(0)
            keys = numbers_or_none(column)
            if keys is None:
                texts = pc.utf8_lower(_as_text(column)).fill_null("")
                ranks = buffers.integers(pc.rank(texts, tiebreaker="dense").cast(pa.int64()))
                keys = np.where(buffers.flags(pc.equal(texts, "")), np.nan, ranks)
            known = self._keys = (name, keys)
        return known[1]


def _as_text(column: pa.ChunkedArray) -> pa.ChunkedArray:
    column = buffers.decoded(column)
    if buffers.is_text(column.type) or pa.types.is_integer(column.type):
        return column.cast(pa.large_string())
    # Arrow would write floats, times and lists otherwise than the list shows them.
    return pa.chunked_array([pa.array(map(cell_text, column.to_pylist()), pa.large_string())])


def _holds(column: pa.ChunkedArray, text: str) -> Booleans:
    has_case = text.lower() != text.upper()
    if pa.types.is_floating(column.type) and text.lower().strip("0123456789.+-einfa"):
        return np.zeros(len(column), bool)
    return buffers.flags(pc.match_substring(_as_text(column), text, ignore_case=has_case).fill_null(False))
