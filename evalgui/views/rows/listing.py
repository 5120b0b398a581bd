"""Lists of the file's rows: searched, sorted and fetched a page at a time."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np
import pyarrow as pa

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.lazy import lazy
from evalgui.core.arrays import Booleans, Integers, blocks_of, picked
from evalgui.messages import N_
from evalgui.progress import Progress, stage, unwatched
from evalgui.tables import buffers, limits, memory
from evalgui.tables.buffers import python_values
from evalgui.tables.cell_text import as_text, cell_text
from evalgui.tables.table import Table
from evalgui.views.rows.columns import ColumnOrder, column_order, listed_columns, text_columns
from evalgui.views.rows.combined_column import with_combined_column
from evalgui.views.rows.corrected_columns import corrected_to, with_corrected_columns
from evalgui.views.rows.huge_order import HugeCell, HugeOrder
from evalgui.views.rows.search import Search
from evalgui.views.rows.selections import CellRows, Selection
from evalgui.views.rows.sorting import SortKeys, check_room_to_sort, order_of, sort_keys
from evalgui.views.rows.store import RowStore, rows_in

PAGE_ROWS = 1000
# Where any fetch reads through the file, many pages are fetched at once, and an export needs few fetches.
_AHEAD_BYTES = 4 * limits.MEGABYTE
_EXPORT_BYTES = 192 * limits.MEGABYTE
_WORDED_TOGETHER = 16  # rows of a column, which Arrow gives in hardly more time than one
_HUGE_ROWS = 4_000_000
_BYTES_TO_LIST = 24  # for each row of a selection that has to be ordered whole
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
    _texts: dict[tuple[int, int], list[str]] = field(default_factory=dict)

    def is_like(self, other: "RowPage") -> bool:
        return np.array_equal(self.numbers, other.numbers) and self.cells.equals(other.cells)

    def text(self, row: int, column: int) -> str:
        within = row % _WORDED_TOGETHER
        if (key := (row - within, column)) not in self._texts:
            cells = self.cells.column(column).slice(row - within, _WORDED_TOGETHER)
            self._texts[key] = list(map(cell_text, python_values(cells)))
        return self._texts[key][within]


@dataclass(frozen=True, eq=False)
class RowList:
    analysis: Analysis
    query: Query
    # The table's rows. None for all of a cell, unsorted, which is found a part at a time.
    numbers: Integers | HugeOrder | None
    before_search: int
    store: RowStore
    columns: ColumnOrder

    def __len__(self) -> int:
        return self.before_search if self.numbers is None else len(self.numbers)

    @lazy
    def names(self) -> list[str]:
        return listed_columns(self.analysis, self.query.selection)

    def is_of(self, analysis: Analysis) -> bool:
        """Whether it lists the same data and target, at whatever threshold."""
        own, other = (one.target and one.target.subject for one in (self.analysis, analysis))
        return self.analysis.predictions is analysis.predictions and own is other

    def differs_only_in_rows(self, other: "RowList") -> bool:
        is_alike = (self.query, self.columns, self.names) == (other.query, other.columns, other.names)
        return is_alike and self.is_of(other.analysis)

    def page(self, start: int, progress: Progress = unwatched, size: int = PAGE_ROWS) -> RowPage:
        table = self.analysis.predictions.table
        share = 0.5 if isinstance(self.numbers, HugeOrder) else 0.1
        finding, fetching = stage(progress, 0, share), stage(progress, share, 1)
        numbers = self.numbers_from(start, size, finding)
        if not self.store.has(numbers):
            if not table.takes_a_pass:
                return self._page_of(numbers, table.take(numbers, fetching))
            ahead = start, max(size, rows_in(table, _AHEAD_BYTES))
            first, count = (0, len(self)) if self.store.suits(len(self)) else ahead
            self.store.take(self.numbers_from(first, count, finding), fetching)
        return self._page_of(numbers, self.store.take(numbers, fetching))

    def _page_of(self, numbers: Integers, cells: pa.Table) -> RowPage:
        return RowPage(numbers, self.with_added_columns(numbers, cells))

    def with_added_columns(self, numbers: Integers, cells: pa.Table) -> pa.Table:
        analysis, selection = self.analysis, self.query.selection
        cells = with_corrected_columns(cells, analysis, numbers)
        cells = with_combined_column(cells, analysis.predictions, numbers)
        for added in zip(
            selection.added_names(analysis), selection.added_cells(analysis, numbers), strict=True
        ):
            cells = cells.append_column(*added)
        return cells

    def numbers_from(self, start: int, size: int, progress: Progress) -> Integers:
        selection, stop = self.query.selection, min(start + size, len(self))
        if isinstance(self.numbers, HugeOrder):
            return self.numbers.between(start, stop, progress)
        if self.numbers is not None:
            return self.numbers[start:stop]
        if self.query.is_reversed:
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
            numbers = self.numbers_from(block.start, block.stop - block.start, stage(during, 0, 0.05))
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


def _check_room(needed: int) -> None:
    template = N_(
        "Listing these rows needs {needed:,.1f} GB of memory, and {free:,.1f} GB is free; "
        "close other programs, or filter the rows first."
    )
    memory.require(needed, "too_many_to_list", template)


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
        if name is not None and name not in self.table.names:
            return self._by_added_column(analysis, query, progress)
        keys = self._keys if self._keys and self._keys.name == name else None
        keys = self._keys = None if name is None else keys or SortKeys(self.table, name)
        columns = column_order(analysis, selection, self._text_columns)
        if isinstance(selection, CellRows) and not text and keys is None:
            return RowList(analysis, query, None, selection.size(analysis), self._store, columns)
        middle = 0.6 if text and keys else 1.0 if text else 0.15
        finding, searching = stage(progress, 0, 0.15), stage(progress, 0.15, middle)
        # Ordering a huge cell takes far longer than the search or the sort that would then undo it.
        if isinstance(selection, CellRows) and (before_search := selection.size(analysis)) > _HUGE_ROWS:
            _check_room(self.table.estimated_rows * (2 if text else 1))  # marks, and verdicts
            cell = HugeCell(selection, analysis)
            wanted = cell.marks(finding)
            if text:
                corrected = corrected_to(analysis, text)
                corrected = corrected[corrected < len(wanted)]
                corrected = corrected[wanted[corrected]]
                search.narrow(wanted, searching)
                wanted[corrected] = True
            if keys is None:
                order = cell.nearest_first(wanted, query.is_reversed)
                return RowList(analysis, query, order, before_search, self._store, columns)
            # Ties keep the order of the cases, which a stacked model's own rows need not have in the table.
            if not (self._store.suits(int(np.count_nonzero(wanted))) or analysis.predictions.model_rows):
                order = HugeOrder(wanted, keys.read, query.descending)
                return RowList(analysis, query, order, before_search, self._store, columns)
            numbers = cell.in_input_order(wanted)
        else:
            _check_room((selection.size(analysis) or 0) * _BYTES_TO_LIST)
            numbers = selection.table_rows(analysis, _rows_of(selection, analysis, slice(None), finding))
            before_search = len(numbers)
            if text:
                is_corrected = np.isin(numbers, corrected_to(analysis, text))
                numbers = numbers[self._matches(search, numbers, searching) | is_corrected]
        if query.is_reversed:
            numbers = numbers[::-1]
        if keys and len(numbers):
            numbers = self._sorted(numbers, keys, query.descending, stage(progress, middle, 1))
        return RowList(analysis, query, numbers, before_search, self._store, columns)

    def _by_added_column(self, analysis: Analysis, query: Query, progress: Progress) -> RowList:
        found = self.find(analysis, replace(query, sort_by=None), progress)
        check_room_to_sort(len(found))
        numbers = found.numbers_from(0, len(found), unwatched)
        only_numbers = pa.table([buffers.index_array(numbers)], names=self.table.names[:1])
        cells = found.with_added_columns(numbers, only_numbers)[query.sort_by]
        order = order_of(sort_keys(cells), query.descending)
        return replace(found, query=query, numbers=picked(numbers, order))

    def _matches(self, search: Search, numbers: Integers, progress: Progress) -> Booleans:
        if self._store.suits(len(numbers)):
            return search.is_in(self._store.take(numbers, progress))
        return search.matches(numbers, progress)

    def _sorted(self, numbers: Integers, keys: SortKeys, descending: bool, progress: Progress) -> Integers:
        reading = stage(progress, 0, 0.6)
        if self._store.suits(len(numbers)):
            own = sort_keys(self._store.take(numbers, reading)[keys.name])
        else:
            own = keys.of(numbers, reading)
        return picked(numbers, order_of(own, descending, stage(progress, 0.6, 1)))
