"""Arrow to numpy and back by way of raw buffers: Arrow's own converters import pandas, which costs 0.3 s."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from evalgui.core.arrays import Booleans, Integers

Column = Any  # pa.Array or pa.ChunkedArray


def chunks_of(column: Column) -> list[pa.Array]:
    chunks = column.chunks if isinstance(column, pa.ChunkedArray) else [column]
    return [chunk for chunk in chunks if len(chunk)]


def whole(column: Column) -> pa.Array:
    if not isinstance(column, pa.ChunkedArray):
        return column
    if column.num_chunks == 1:
        return column.chunk(0)
    return pa.concat_arrays(column.chunks) if column.num_chunks else pa.nulls(0, column.type)


def is_text(kind: pa.DataType) -> bool:
    return pa.types.is_string(kind) or pa.types.is_large_string(kind) or pa.types.is_string_view(kind)


def is_number(kind: pa.DataType) -> bool:
    return pa.types.is_integer(kind) or pa.types.is_floating(kind)


def is_list(kind: pa.DataType) -> bool:
    return pa.types.is_list(kind) or pa.types.is_large_list(kind) or pa.types.is_fixed_size_list(kind)


def with_text_for(kind: pa.DataType, is_replaced: Callable[[pa.DataType], bool]) -> pa.DataType:
    """The type with text in place of some types, however deep in records and lists they are."""
    if is_replaced(kind):
        return pa.string()
    if pa.types.is_struct(kind):
        return pa.struct([field.with_type(with_text_for(field.type, is_replaced)) for field in kind])
    if is_list(kind) and (inner := with_text_for(kind.value_type, is_replaced)) != kind.value_type:
        return pa.list_(inner)
    return kind


def python_values(column: Column) -> list[Any]:
    """As `to_pylist`, but a time that Python cannot hold, such as one past the year 9999, becomes text."""
    try:
        return list(column.to_pylist())
    except (OverflowError, ValueError):
        if len(column) > 1:
            return [python_values(column.slice(row, 1))[0] for row in range(len(column))]
        column = decoded(column)
        return list(column.cast(with_text_for(column.type, pa.types.is_temporal)).to_pylist())


def decoded(column: Column) -> Column:
    """The column with its dictionary, if it has one, written out."""
    return column.cast(column.type.value_type) if pa.types.is_dictionary(column.type) else column


def cast(column: Column, kind: pa.DataType) -> Column:
    return column if column.type == kind else column.cast(kind)


def whole_if_possible(column: Column) -> Column:
    """Turn floats into integers if all are whole: in a spreadsheet, 7.0 is the ID or class 7."""
    with suppress(pa.ArrowInvalid):
        return column.cast(pa.int64()) if pa.types.is_floating(column.type) else column
    return column


def view(chunk: pa.Array) -> NDArray[Any]:
    """The numbers or Booleans of a chunk, read-only. Null cells hold anything."""
    if pa.types.is_boolean(chunk.type):
        return _bits(chunk.buffers()[1], chunk)
    letter = (
        "f" if pa.types.is_floating(chunk.type) else "i" if pa.types.is_signed_integer(chunk.type) else "u"
    )
    kind = np.dtype(f"{letter}{chunk.type.bit_width // 8}")
    values = np.frombuffer(chunk.buffers()[1], kind, len(chunk), chunk.offset * kind.itemsize)
    values.flags.writeable = False
    return values


def copy_into(target: NDArray[Any], column: Column, null: float) -> None:
    start = 0
    for chunk in chunks_of(column):
        part = target[start : start + len(chunk)]
        part[:] = view(chunk)
        if chunk.null_count:
            part[~_bits(chunk.buffers()[0], chunk)] = null
        start += len(chunk)


def flags(column: Column) -> Booleans:
    """Copy a Boolean column to numpy, with False for null."""
    result = np.empty(len(column), np.bool_)
    copy_into(result, column, False)
    return result


def integers(column: Column) -> Integers:
    """Copy an integer column to numpy, with -1 for null."""
    result = np.empty(len(column), np.int64)
    copy_into(result, column, -1)
    return result


def index_array(rows: Integers) -> pa.Array:
    """Turn row numbers into indices for Arrow's `take`, with null for -1."""
    valid = np.packbits(rows >= 0, bitorder="little")
    data = np.maximum(rows, 0, dtype=np.int64)
    return pa.Array.from_buffers(pa.int64(), len(rows), [pa.py_buffer(valid), pa.py_buffer(data)])


def with_nulls(cells: pa.Array, marks: Booleans) -> pa.Array:
    """Make the marked cells null."""
    return cells.take(index_array(np.where(marks, -1, np.arange(len(cells))))) if marks.any() else cells


def flag_array(marks: Booleans) -> pa.Array:
    return pa.Array.from_buffers(
        pa.bool_(), len(marks), [None, pa.py_buffer(np.packbits(marks, bitorder="little"))]
    )


def number_array(values: NDArray[Any]) -> pa.Array:
    """Wrap contiguous numbers as an Arrow array, without copying them."""
    return pa.Array.from_buffers(pa.from_numpy_dtype(values.dtype), len(values), [None, pa.py_buffer(values)])


def text_array(texts: Sequence[str]) -> pa.Array:
    parts = [text.encode() for text in texts]
    offsets = np.cumsum([0, *map(len, parts)], dtype=np.int64)
    buffers = [None, pa.py_buffer(offsets), pa.py_buffer(b"".join(parts))]
    return pa.Array.from_buffers(pa.large_string(), len(parts), buffers)


def plain_array(cells: Sequence[Any], kind: type) -> pa.Array:
    """Build an array from texts, floats or whole numbers, with None for null."""
    if kind is str:
        filled = text_array([cell or "" for cell in cells])
        filled = filled.cast(pa.string()) if filled.nbytes < 2**31 else filled
    else:
        filled = number_array(np.array([0 if cell is None else cell for cell in cells], kind))
    valid = np.packbits([cell is not None for cell in cells], bitorder="little")
    return pa.Array.from_buffers(filled.type, len(cells), [pa.py_buffer(valid), *filled.buffers()[1:]])


def repeated(text: str | None, count: int) -> pa.Array:
    return pa.repeat(plain_array([text], str)[0], count)


def text_bytes(chunk: pa.Array) -> pa.Buffer:
    """The cells of a chunk of large strings, end to end."""
    _valid, offsets, data = chunk.buffers()
    start, stop = np.frombuffer(offsets, np.int64)[[chunk.offset, chunk.offset + len(chunk)]]
    return data[start:stop] if data else pa.py_buffer(b"")


def _bits(buffer: pa.Buffer, chunk: pa.Array) -> Booleans:
    first, lead = divmod(chunk.offset, 8)
    packed = np.frombuffer(buffer, np.uint8)[first:]
    return np.unpackbits(packed, count=lead + len(chunk), bitorder="little")[lead:].view(np.bool_)
