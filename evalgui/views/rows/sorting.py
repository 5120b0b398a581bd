"""Keys that sort as a table's cells do. An empty cell comes last in either direction."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import chain

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from evalgui.core.arrays import (
    Booleans,
    Floats,
    Integers,
    Result,
    blocks_of,
    index_type,
    picked,
    sorted_by,
)
from evalgui.messages import N_, InputError
from evalgui.predictions.filtering import column_parts
from evalgui.progress import Progress, stage, unwatched
from evalgui.tables import buffers, cell_cache, limits, memory
from evalgui.tables.buffers import Column
from evalgui.tables.cell_text import as_text
from evalgui.tables.gathering import NumberReader, bytes_a_row, release_unused
from evalgui.tables.sketch import Sketch
from evalgui.tables.table import Table, has_few_values
from evalgui.tables.values import CellSource, numbers_or_none, to_numbers

# Parts of a pass: keys, which are floats or lower-case texts, and the table's rows that have them.
KeyedRows = Iterator[tuple[pa.Array, Integers]]
_RowsIn = Callable[[int, int], Integers]  # the wanted ones among the table's rows from a start to a stop
_BYTES_TO_SORT = 32  # for each listed row, beside any text


class SortKeys:
    """A column's keys. Those of all rows are kept where that is cheap, so that the list can follow a drag."""

    def __init__(self, table: Table, name: str) -> None:
        self._table, self.name, self._head = table, name, table.head[name]
        self._by_row: Floats | None = None
        self._has_numbers = Sketch(self._head).numbers is not None

    def of(self, numbers: Integers, progress: Progress) -> Floats:
        """A number for each of these rows of the table, which sorts as its cell does."""
        check_room_to_sort(len(numbers), 0 if self._has_numbers else 2 * bytes_a_row(self._head))
        if self._by_row is None and self._suits_all_rows(len(numbers)):
            self._by_row = self._of_all_rows(progress)
        if self._by_row is not None:
            return picked(self._by_row, numbers)
        order = order_of(numbers, False, stage(progress, 0, 0.2))
        ascending = picked(numbers, order)

        def rows_in(start: int, stop: int) -> Integers:
            return ascending[slice(*ascending.searchsorted(np.array([start, stop], ascending.dtype)))]

        keys = np.empty(len(numbers))
        keys[order] = self._pass(rows_in, len(numbers), _ranks_of_rows, stage(progress, 0.2, 1))
        release_unused()
        return keys

    def read(self, wanted: Booleans, reader: Callable[[KeyedRows], Result], progress: Progress) -> Result:
        """Hand the keys of the `wanted` rows to `reader`, in the table's order. It must hold only a few."""
        return self._pass(lambda start, stop: start + np.flatnonzero(wanted[start:stop]), 0, reader, progress)

    def _suits_all_rows(self, listed: int) -> bool:
        rows, head = self._table.estimated_rows, self._head
        is_small = self._has_numbers or (buffers.is_text(head.type) and has_few_values(head))
        is_worth_it = 8 * rows <= limits.LARGEST_CELL_CACHE or rows < 2 * listed
        return not self._table.is_long or (is_small and is_worth_it)

    def _of_all_rows(self, progress: Progress) -> Floats | None:
        """Give None where a later cell of a long column is no number, since all its texts may not fit."""
        table, name = self._table, self.name
        if not table.is_long:
            return sort_keys(table.read([name], [name], progress).column(0))
        if not self._has_numbers:
            return _ranks_of_texts(column_parts(table, name, progress))
        cells = cell_cache.gather_once(table, [name], [name], progress)[name]
        if isinstance(cells, InputError):
            self._has_numbers = False
            return None
        return buffers.view(cells.chunk(0))

    def _pass(
        self, rows_in: _RowsIn, held: int, reader: Callable[[KeyedRows], Result], progress: Progress
    ) -> Result:
        if self._has_numbers:
            with suppress(InputError):  # a later cell may be no number, and then all sort as text
                return reader(self._keyed(rows_in, True, progress))
        check_room_to_sort(held, 2 * bytes_a_row(self._head))
        found = reader(self._keyed(rows_in, False, progress))
        self._has_numbers = False
        return found

    def _keyed(self, rows_in: _RowsIn, numeric: bool, progress: Progress) -> KeyedRows:
        start, reached = 0, 0.0

        def note(share: float) -> None:
            nonlocal reached
            progress(reached := share)

        for cells in self._parts(numeric, note):
            for block in blocks_of(len(cells)):
                progress(reached)  # kept cells take no reading, which would have allowed a cancel
                rows = rows_in(start + block.start, start + block.stop)
                if len(rows):
                    own = cells.take(buffers.index_array(rows - start))
                    yield own if numeric or not self._table.is_long else _keys_of(own), rows
            start += len(cells)

    def _parts(self, numeric: bool, progress: Progress) -> Iterator[pa.Array]:
        if not self._table.is_long:
            if self._by_row is None:
                self._by_row = self._of_all_rows(progress)
            assert self._by_row is not None
            return iter([buffers.number_array(self._by_row)])
        parts = column_parts(self._table, self.name, progress, numeric)
        if not numeric:
            return parts
        numbers = map(NumberReader(self._table, self.name).next_numbers, parts)
        return (buffers.number_array(some.astype(np.float64, copy=False)) for some in numbers)


def order_of(keys: Floats | Integers, descending: bool, progress: Progress = unwatched) -> Integers:
    """The stable order of the keys, with NaN last."""

    def turned(some: Integers) -> Floats:
        values = keys[some] * np.float64(-1 if descending else 1)
        return np.where(np.isnan(values), np.nan, values)  # a NaN with a sign would come first

    return sorted_by(np.arange(len(keys), dtype=index_type(len(keys))), turned, progress)


def sort_keys(column: Column) -> Floats:
    numbers = numbers_or_none(column)
    return ranks_of_keys(_keys_of(column)) if numbers is None else numbers


def check_room_to_sort(rows: int, text_bytes: int = 0) -> None:
    template = N_(
        "Sorting these rows needs {needed:,.1f} GB of memory, and {free:,.1f} GB is free; "
        "close other programs, or search first so that fewer rows are listed."
    )
    memory.require(rows * (_BYTES_TO_SORT + text_bytes), "too_many_to_sort", template)


def _keys_of(cells: Column) -> Column:
    """Give times as floats, and all else as lower-case text, which is null where it would be empty."""
    if pa.types.is_temporal(cells.type) and not pa.types.is_interval(cells.type):
        ticks = cells.cast(pa.int64() if cells.type.bit_width == 64 else pa.int32())
        return buffers.number_array(to_numbers(ticks, CellSource()))
    if isinstance(cells, pa.DictionaryArray) and len(cells.dictionary) < len(cells):
        return _keys_of(cells.dictionary).take(cells.indices)
    texts = pc.utf8_lower(as_text(cells))
    is_filled = buffers.flag_array(buffers.integers(pc.binary_length(texts)) > 0)
    return pc.if_else(is_filled, texts, pa.nulls(1, texts.type)[0])


def ranks_of_keys(keys: Column) -> Floats:
    if not buffers.is_text(keys.type):
        return to_numbers(keys, CellSource())
    ranks = to_numbers(pc.rank(keys, tiebreaker="dense"), CellSource())
    return np.where(buffers.flags(keys.is_valid()), ranks, np.nan)


def _ranks_of_rows(parts: KeyedRows) -> Floats:
    first, _rows = next(parts)
    keys = chain([first], (keys for keys, _rows in parts))
    return _ranks_of_texts(keys) if buffers.is_text(first.type) else ranks_of_keys(pa.chunked_array(keys))


def _ranks_of_texts(parts: Iterable[pa.Array]) -> Floats:
    """Each part's texts are held as codes, so that a text which many rows have is ranked only a few times."""
    held = [part if isinstance(part, pa.DictionaryArray) else pc.dictionary_encode(part) for part in parts]
    ranks = ranks_of_keys(_keys_of(pa.concat_arrays([part.dictionary for part in held])))
    keys = np.empty(sum(map(len, held)))
    row = first = 0
    for part in held:
        own = np.append(ranks[first : first + len(part.dictionary)], np.nan)
        keys[row : row + len(part)] = own[buffers.integers(part.indices)]
        row, first = row + len(part), first + len(part.dictionary)
    return keys
