"""Lists of the file's rows: searched, sorted and fetched a page at a time."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pyarrow as pa

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.lazy import lazy
from evalgui.core.arrays import Booleans, Floats, Integers, blocks_of, sorted_by
from evalgui.progress import Progress, stage, unwatched
from evalgui.tables import limits
from evalgui.tables.buffers import python_values
from evalgui.tables.cell_text import as_text, cell_text
from evalgui.tables.table import Table
from evalgui.views.rows.columns import ColumnOrder, column_order, listed_columns, text_columns
from evalgui.views.rows.combined_column import combined_at, combined_column, with_combined_column
from evalgui.views.rows.corrected_columns import with_corrected_columns
from evalgui.views.rows.search import Search
from evalgui.views.rows.selections import CellRows, Selection
from evalgui.views.rows.sorting import SortKeys, sort_keys
from evalgui.views.rows.store import RowStore, rows_in

PAGE_ROWS = 1000
# Where any fetch reads through the file, many pages are fetched at once, and an export needs few fetches.
_AHEAD_BYTES = 4 * limits.MEGABYTE
_EXPORT_BYTES = 192 * limits.MEGABYTE
_HUGE_ROWS = 4_000_000
_CELLS_AT_ONCE = 20_000  # as Python's strings, whose making holds up the window


@dataclass(frozen=True)
class Query:
    selection: Selection
    search: str = ""
    sort_by: str | None = None
    descending: bool = False
    is_reversed: bool = False  # the selection's own order, from its other end


@dataclass(frozen=True, eq=False)
class RowPage:
    numbers: Integers  # the table's rows
    cells: pa.Table

    def text(self, row: int, column: int) -> str:
        return cell_text(python_values(self.cells.column(column).slice(row, 1))[0])


@dataclass(frozen=True, eq=False)
class RowList:
    analysis: Analysis
    query: Query
    rows: Integers | None  # None for all of a cell, unsorted, which is found a part at a time
    before_search: int
    store: RowStore
    columns: ColumnOrder

    def __len__(self) -> int:
        return self.before_search if self.rows is None else len(self.rows)

    @property
    def names(self) -> list[str]:
        return listed_columns(self.analysis, self.query.selection)

    def is_of(self, analysis: Analysis) -> bool:
        """Whether it lists the same data and target, at whatever threshold."""
        own, other = (one.target and one.target.subject for one in (self.analysis, analysis))
        return self.analysis.predictions is analysis.predictions and own is other

    def page(self, start: int, progress: Progress = unwatched, size: int = PAGE_ROWS) -> RowPage:
        table = self.analysis.predictions.table
        finding, fetching = stage(progress, 0, 0.1), stage(progress, 0.1, 1)
        numbers = self._numbers(start, size, finding)
        if not self.store.has(numbers):
            if not table.takes_a_pass:
                return self._page_of(numbers, table.take(numbers, fetching))
            ahead = start, max(size, rows_in(table, _AHEAD_BYTES))
            first, count = (0, len(self)) if self.store.suits(len(self)) else ahead
            self.store.take(self._numbers(first, count, finding), fetching)
        return self._page_of(numbers, self.store.take(numbers, fetching))

    def _page_of(self, numbers: Integers, cells: pa.Table) -> RowPage:
        analysis, selection = self.analysis, self.query.selection
        cells = with_corrected_columns(cells, analysis, numbers)
        cells = with_combined_column(cells, analysis.predictions, numbers)
        for added in zip(
            selection.added_names(analysis), selection.added_cells(analysis, numbers), strict=True
        ):
            cells = cells.append_column(*added)
        return RowPage(numbers, cells)

    def _numbers(self, start: int, size: int, progress: Progress) -> Integers:
        selection, stop = self.query.selection, min(start + size, len(self))
        if self.rows is not None:
            rows = self.rows[start:stop]
        elif self.query.is_reversed:
            mirrored = slice(len(self) - stop, len(self) - start)
            rows = _rows_of(selection, self.analysis, mirrored, progress)[::-1]
        else:
            rows = _rows_of(selection, self.analysis, slice(start, stop), progress)
        return selection.table_rows(self.analysis, rows)

    def texts(self, progress: Progress = unwatched) -> Iterator[tuple[str, ...]]:
        """Every row's cells, for export."""
        table = self.analysis.predictions.table
        for block in blocks_of(len(self), rows_in(table, _EXPORT_BYTES)):
            during = stage(progress, block.start / len(self), block.stop / len(self))
            numbers = self._numbers(block.start, block.stop - block.start, stage(during, 0, 0.05))
            cells = (self.store if self.store.has(numbers) else table).take(numbers, stage(during, 0.05, 0.3))
            cells = self._page_of(numbers, cells).cells
            for few in blocks_of(len(cells), _CELLS_AT_ONCE // len(self.names) + 1):
                during(0.3 + 0.7 * few.start / len(cells))
                texts = (as_text(column).to_pylist() for column in cells[few].columns)
                yield from zip(*([text or "" for text in column] for column in texts), strict=True)


def _rows_of(selection: Selection, analysis: Analysis, part: slice, progress: Progress) -> Integers:
    if isinstance(selection, CellRows):
        target, threshold = analysis.outcome.deciding
        return target.ranking.rows(selection.cell, threshold, part, progress)
    return selection.rows(analysis)[part]


class RowFinder:
    """Remembers its last search and sort of one table, so that the list can follow a drag."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self._store = RowStore(table)
        self._search: Search | None = None
        self._keys: SortKeys | None = None

    @lazy
    def _text_columns(self) -> list[str]:
        return text_columns(self.table)

    def find(self, analysis: Analysis, query: Query, progress: Progress = unwatched) -> RowList:
        selection, text, name = query.selection, query.search.strip(), query.sort_by
        search = self._search = (
            self._search if self._search and self._search.text == text else Search(self.table, text)
        )
        if name in combined_column(analysis.predictions):
            return self._by_combined_score(analysis, query, progress)
        keys = self._keys if self._keys and self._keys.name == name else None
        keys = self._keys = None if name is None else keys or SortKeys(self.table, name)
        columns = column_order(analysis, selection, self._text_columns)
        if isinstance(selection, CellRows) and not text and keys is None:
            return RowList(analysis, query, None, selection.size(analysis), self._store, columns)
        # Ordering a huge cell takes far longer than the search or the sort that would then undo it.
        is_huge = isinstance(selection, CellRows) and selection.size(analysis) > _HUGE_ROWS
        cell = selection.cell if isinstance(selection, CellRows) and is_huge else None
        if cell:
            target, threshold = analysis.outcome.deciding
            rows = target.ranking.members(cell, threshold, stage(progress, 0, 0.15))
        else:
            rows = _rows_of(selection, analysis, slice(None), stage(progress, 0, 0.15))
        before_search, middle = len(rows), 0.6 if text and keys else 1.0 if text else 0.15
        numbers_of = partial(selection.table_rows, analysis)
        if text:
            rows = rows[self._matches(search, numbers_of(rows), stage(progress, 0.15, middle))]
        if cell and keys is None:
            rows = analysis.outcome.deciding.target.ranking.nearest_first(cell, rows, stage(progress, 1, 1))
        if query.is_reversed:
            rows = rows[::-1]
        if keys and len(rows):
            rows = self._sorted(rows, numbers_of, keys, query.descending, stage(progress, middle, 1))
        return RowList(analysis, query, rows, before_search, self._store, columns)

    def _by_combined_score(self, analysis: Analysis, query: Query, progress: Progress) -> RowList:
        found = self.find(analysis, replace(query, sort_by=None), progress)
        rows = (
            _rows_of(query.selection, analysis, slice(None), unwatched) if found.rows is None else found.rows
        )
        scores = combined_at(analysis.predictions, query.selection.table_rows(analysis, rows))
        order = np.argsort(-scores if query.descending else scores, kind="stable")
        return replace(found, query=query, rows=rows[order])

    def _matches(self, search: Search, numbers: Integers, progress: Progress) -> Booleans:
        if self._store.suits(len(numbers)):
            return search.is_in(self._store.take(numbers, progress))
        return search.matches(numbers, progress)

    def _sorted(
        self,
        rows: Integers,
        numbers_of: Callable[[Integers], Integers],
        keys: SortKeys,
        descending: bool,
        progress: Progress,
    ) -> Integers:
        reading, sorting = stage(progress, 0, 0.6), stage(progress, 0.6, 1)

        def turned(values: Floats) -> Floats:
            values = values * np.float64(-1 if descending else 1)
            return np.where(np.isnan(values), np.nan, values)  # a NaN with a sign would come first

        if self._store.suits(len(rows)):
            own = sort_keys(self._store.take(numbers_of(rows), reading)[keys.name])
            return rows[sorted_by(np.arange(len(rows)), lambda some: turned(own[some]), sorting)]
        by_row = keys.covering(numbers_of(rows), reading)
        return sorted_by(rows, lambda some: turned(by_row[numbers_of(some)]), sorting)
