"""A number for each of a table's rows that sorts as its cell does; NaN where the cell is empty."""

from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from evalgui.core.arrays import Floats, Integers
from evalgui.messages import InputError
from evalgui.progress import Progress
from evalgui.tables import buffers, memory
from evalgui.tables.buffers import Column
from evalgui.tables.cell_text import as_text, wanted_cells
from evalgui.tables.gathering import bytes_a_row, gather, release_unused
from evalgui.tables.sketch import Sketch
from evalgui.tables.table import Table, has_few_values
from evalgui.tables.values import CellSource, numbers_or_none, to_numbers


class SortKeys:
    """A column's keys for sorting. They are kept, so that the list can follow a drag."""

    def __init__(self, table: Table, name: str) -> None:
        self._table, self.name = table, name
        self._keys: NDArray[Any] | None = None

    def covering(self, numbers: Integers, progress: Progress) -> NDArray[Any]:
        """A key for each row of the table. Only those of the rows `numbers` are sure to be right."""
        if self._keys is None:
            _check_room(8 * self._table.estimated_rows + 12 * len(numbers))
            self._keys = self._of_long(progress) if self._table.is_long else self._of_short(progress)
        return self._of_some(numbers, progress) if self._keys is None else self._keys

    def _of_short(self, progress: Progress) -> Floats:
        return sort_keys(self._table.read([self.name], [self.name], progress).column(0))

    def _of_long(self, progress: Progress) -> NDArray[Any] | None:
        """The keys of a long table. None for text of many values, which would take too much memory."""
        table, name, head = self._table, self.name, self._table.head[self.name]
        if Sketch(head).numbers is not None:
            cells = gather(table, [name], [name], progress)[name]
            return None if isinstance(cells, InputError) else buffers.view(cells.chunk(0))
        if buffers.is_text(head.type) and has_few_values(head):
            return _ranks_of_codes(gather(table, [name], (), progress)[name])
        return None

    def _of_some(self, numbers: Integers, progress: Progress) -> Floats:
        size = int(numbers.max()) + 1
        _check_room(9 * size + len(numbers) * (2 * bytes_a_row(self._table.head[self.name]) + 32))
        wanted = np.zeros(size, bool)
        wanted[numbers] = True
        batches = wanted_cells(self._table, [self.name], wanted, progress)
        keys = np.zeros(size)
        keys[wanted] = _ranks(pa.concat_tables(cells for _, cells in batches).column(0))
        release_unused()
        return keys


def sort_keys(column: Column) -> Floats:
    numbers = numbers_or_none(column)
    return _ranks(column) if numbers is None else numbers


def _check_room(needed: int) -> None:
    if short := memory.shortage(needed):
        raise InputError(
            "too_many_to_sort",
            "Sorting these rows needs {needed:,.1f} GB of memory, and {free:,.1f} GB is free; "
            "close other programs, or search first so that fewer rows are listed.",
            needed=short["needed"],
            free=short["free"],
        )


def _ranks(column: Column) -> Floats:
    if pa.types.is_temporal(column.type) and not pa.types.is_interval(column.type):
        ticks = column.cast(pa.int64() if column.type.bit_width == 64 else pa.int32())
        return to_numbers(ticks, CellSource())
    texts = pc.utf8_lower(as_text(column))
    ranks = to_numbers(pc.rank(texts, tiebreaker="dense"), CellSource())
    return np.where(buffers.integers(pc.binary_length(texts)) > 0, ranks, np.nan)


def _ranks_of_codes(column: Column) -> NDArray[Any]:
    chunks = buffers.chunks_of(column)
    ranks = _ranks(pa.concat_arrays([chunk.dictionary for chunk in chunks]))
    keys = np.empty(len(column), np.float32 if len(ranks) < 2**24 else np.float64)
    row = first = 0
    for chunk in chunks:
        own = np.append(ranks[first : first + len(chunk.dictionary)], np.nan)
        keys[row : row + len(chunk)] = own[buffers.integers(chunk.indices)]
        row, first = row + len(chunk), first + len(chunk.dictionary)
    return keys
