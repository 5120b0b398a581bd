"""The columns of a long file, gathered batch by batch in the least memory that holds them."""

from collections.abc import Collection, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from evalgui.core.arrays import Floats
from evalgui.messages import InputError, Message
from evalgui.progress import Progress
from evalgui.tables import buffers
from evalgui.tables.buffers import Column
from evalgui.tables.table import Table, has_few_values
from evalgui.tables.values import CellSource, to_numbers

_SPARE = 1.25  # memory that is reserved but never written costs nothing
_WHOLE_TYPES = (np.int8, np.int16, np.int32, np.int64)


def bytes_a_row(head: Column) -> int:
    """Estimate the bytes that a cell takes once it is gathered as written."""
    if pa.types.is_floating(head.type):
        return 8
    if pa.types.is_nested(head.type) or not has_few_values(head):
        return 4 if pa.types.is_integer(head.type) else head.nbytes // len(head)
    return 1


def gather(
    table: Table, names: Sequence[str], numeric: Collection[str], progress: Progress
) -> dict[str, Column | InputError]:
    """As `Table.read`, but whole numbers and dictionary codes come in their narrowest type.

    A `numeric` column always comes as numbers, with NaN where one is missing, or else as the reason why not.
    """
    room = int(table.estimated_rows * _SPARE)
    columns = {
        name: _GatheredNumbers(table, name, room) if name in numeric else _GatheredChunks()
        for name in dict.fromkeys(names)
    }
    faults: dict[str, Column | InputError] = {}
    for batch in table.typed_batches(list(columns), numeric, progress):
        for name, column in list(columns.items()):
            try:
                column.add(batch[name])
            except InputError as fault:
                faults[name] = fault.with_traceback(None)
                del columns[name]
        if not columns:
            break
    gathered = {name: column.whole() for name, column in columns.items()}
    release_unused()
    return gathered | faults


def release_unused() -> None:
    """Arrow keeps freed memory for itself, where numpy cannot use it. The C library keeps some too."""
    pa.default_memory_pool().release_unused()
    pa.system_memory_pool().release_unused()


def _narrowest(low: int, high: int) -> np.dtype[Any] | None:
    fitting = (kind for kind in _WHOLE_TYPES if np.iinfo(kind).min <= low and high <= np.iinfo(kind).max)
    return next(map(np.dtype, fitting), None)


class _GatheredChunks:
    def __init__(self) -> None:
        self._chunks: list[pa.Array] = []

    def add(self, cells: Column) -> None:
        self._chunks += map(_narrowed, buffers.chunks_of(cells))

    def whole(self) -> Column:
        kinds = {chunk.type for chunk in self._chunks}
        # Only numbers beyond the signed types stay unsigned, and then none is negative.
        widest = max(kinds, key=_width) if len(kinds) > 1 else kinds.pop()
        return pa.chunked_array([buffers.cast(chunk, widest) for chunk in self._chunks])


def _width(kind: pa.DataType) -> tuple[int, bool]:
    return kind.bit_width, pa.types.is_unsigned_integer(kind)


def _narrowed(chunk: pa.Array) -> pa.Array:
    if pa.types.is_dictionary(chunk.type):
        codes = chunk.indices.cast(pa.from_numpy_dtype(_narrowest(0, len(chunk.dictionary))), safe=False)
        return pa.DictionaryArray.from_arrays(codes, chunk.dictionary, safe=False)
    if pa.types.is_integer(chunk.type):
        values = buffers.view(chunk.drop_null()) if chunk.null_count < len(chunk) else np.zeros(1, int)
        if kind := _narrowest(int(values.min()), int(values.max())):
            if not chunk.null_count:
                return buffers.number_array(values.astype(kind))
            return chunk.cast(pa.from_numpy_dtype(kind), safe=False)
    return chunk


class NumberReader:
    """Turns a column's parts, in order, into numbers. Whole ones stay whole, so IDs keep every digit."""

    def __init__(self, table: Table, name: str) -> None:
        self._table, self._name, self._size = table, name, 0

    def next_numbers(self, chunk: pa.Array) -> NDArray[Any]:
        numbers = self._numbers_in(chunk)
        self._size += len(chunk)
        return numbers

    def _numbers_in(self, chunk: pa.Array) -> NDArray[Any]:
        if pa.types.is_integer(chunk.type) and not chunk.null_count:
            return buffers.view(_narrowed(chunk))
        if buffers.is_text(chunk.type) or pa.types.is_dictionary(chunk.type):
            return self._typed_numbers(chunk)
        return to_numbers(chunk, self._origin(0))

    def _typed_numbers(self, chunk: pa.Array) -> Floats:
        """Read after the first rows, which settle what a comma means and show up a change of style."""
        head = self._table.head[self._name]
        texts = [part.cast(pa.large_string()) for part in (*buffers.chunks_of(head), chunk)]
        return to_numbers(pa.concat_arrays(texts), self._origin(len(head)))[len(head) :]

    def _origin(self, lead: int) -> CellSource:
        def place(row: int) -> Message:
            return self._table.place(row if row < lead else self._size + row - lead)

        return CellSource(self._name, place)


class _GatheredNumbers:
    """One array that is filled in place."""

    def __init__(self, table: Table, name: str, room: int) -> None:
        self._reader, self._room = NumberReader(table, name), room
        self._values: NDArray[Any] = np.empty(0, np.int8)
        self._size = 0

    def add(self, cells: Column) -> None:
        for chunk in buffers.chunks_of(cells):
            values = self._reader.next_numbers(chunk)
            end, kind = self._size + len(values), np.promote_types(self._values.dtype, values.dtype)
            if end > len(self._values) or kind != self._values.dtype:
                self._room = self._room if end <= self._room else 2 * end
                larger = np.empty(self._room, kind)
                larger[: self._size] = self._values[: self._size]
                self._values = larger
            self._values[self._size : end] = values
            self._size = end

    def whole(self) -> Column:
        self._values.resize(self._size, refcheck=False)
        return pa.chunked_array([buffers.number_array(self._values)])
