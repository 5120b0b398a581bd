"""Python and numpy values become Arrow columns, and columns a table in memory."""

import datetime
import json
import math
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from evalgui.messages import InputError, Message, listed, quoted
from evalgui.tables import limits
from evalgui.tables.access import no_rows
from evalgui.tables.buffers import Column, cast, chunks_of, flag_array, is_text, number_array, plain_array
from evalgui.tables.formats.header import unique_names
from evalgui.tables.table import MemoryTable
from evalgui.tables.values import numbers_or_none

_LARGEST_EXACT = 2**53


def plain_type(kind: pa.DataType) -> pa.DataType:
    """The type without the storage tricks that only some of Arrow's functions accept."""
    if pa.types.is_dictionary(kind) or pa.types.is_run_end_encoded(kind):
        return plain_type(kind.value_type)
    if isinstance(kind, pa.BaseExtensionType):
        return plain_type(kind.storage_type)
    if pa.types.is_string_view(kind):
        return pa.large_string()
    if pa.types.is_binary_view(kind):
        return pa.large_binary()
    if pa.types.is_float16(kind):
        return pa.float32()
    if pa.types.is_list(kind) or pa.types.is_large_list(kind):
        inner = plain_type(kind.value_type)
        return kind if inner == kind.value_type else pa.large_list(inner)
    if pa.types.is_struct(kind):
        return pa.struct([field.with_type(plain_type(field.type)) for field in kind])
    return kind


def written_out(value: object) -> str:
    """A cell as a person would type it, with every digit of a number."""
    match value:
        case None:
            return ""
        case bool():
            return "true" if value else "false"
        case float() if value.is_integer() and abs(value) < _LARGEST_EXACT:
            return str(int(value))
        case bytes():
            return value.decode(errors="backslashreplace")
        case list() | tuple() | dict():
            return json.dumps(value, ensure_ascii=False, default=str, skipkeys=True)
    return str(value)


def _plain_value(value: object) -> object:
    if isinstance(value, np.generic | np.ndarray):
        value = value.tolist()
    return None if isinstance(value, float) and math.isnan(value) else value


def column_of(values: Iterable[object]) -> Column:
    """Values of one kind keep their type. Mixed ones become text, so that none is lost or altered."""
    cells = list(values)
    kinds = set(map(type, cells)) - {type(None)}
    if len(kinds) > 1 or any(issubclass(kind, np.ndarray) for kind in kinds):
        cells = list(map(_plain_value, cells))
        kinds = set(map(type, cells)) - {type(None)}
    if kinds == {datetime.date, datetime.datetime}:  # a spreadsheet gives midnight as a date
        midnight = datetime.time()
        cells = [datetime.datetime.combine(c, midnight) if type(c) is datetime.date else c for c in cells]
        kinds = {datetime.datetime}
    if len(kinds) == 1 or kinds in ({int, float}, {list, tuple}):
        with suppress(pa.ArrowException, OverflowError, TypeError, ValueError):
            return plain_array(cells, *kinds) if kinds in ({str}, {float}, {int}) else pa.array(cells)
        with suppress(RecursionError):
            if (nested := _with_mixed_parts(cells, kinds)) is not None:
                return nested
    texts = [None if cell is None else written_out(cell) for cell in cells]
    # JSON can spell half of a surrogate pair, which UTF-8 cannot.
    return plain_array([text and text.encode(errors="replace").decode() for text in texts], str)


def _with_mixed_parts(cells: list[Any], kinds: set[type]) -> Column | None:
    """Records or lists keep their shape where only some field or item has values of mixed kinds."""
    absent = flag_array(np.array([cell is None for cell in cells]))
    if kinds == {list}:
        offsets = number_array(np.cumsum([0, *(len(cell or ()) for cell in cells)], dtype=np.int64))
        items = column_of(item for cell in cells for item in cell or ())
        return pa.LargeListArray.from_arrays(offsets, items, mask=absent)
    keys = list(dict.fromkeys(key for cell in cells if cell for key in cell)) if kinds == {dict} else []
    if not 0 < len(keys) <= limits.MOST_FIELDS or not all(isinstance(key, str) for key in keys):
        return None
    fields = [column_of(cell.get(key) if cell else None for cell in cells) for key in keys]
    return pa.StructArray.from_arrays(
        fields, [key.encode(errors="replace").decode() for key in keys], mask=absent
    )


def column_of_array(array: NDArray[Any]) -> Column:
    """A copy of an (n,) array, or of an (n, K) one as a list in each row."""
    if array.ndim > 1:
        width = math.prod(array.shape[1:])
        values = column_of_array(array.reshape(-1))
        offsets = np.arange(len(array) + 1) * width
        return values if width == 1 else pa.LargeListArray.from_arrays(offsets, values)
    if isinstance(array, np.ma.MaskedArray) or array.dtype.kind not in "biufM":
        return column_of(written_out(cell) if isinstance(cell, bytes) else cell for cell in array.tolist())
    too_precise = array.dtype.itemsize > np.dtype(np.float64).itemsize
    return pa.array(array.astype(np.float64 if too_precise else array.dtype.newbyteorder("=")))


def check_cells(file: str, cells: pa.Table) -> None:
    for name, column in zip(cells.column_names, cells.itercolumns(), strict=True):
        is_text = column.type in (pa.string(), pa.large_string(), pa.binary(), pa.large_binary())
        if is_text and column.nbytes > limits.LARGEST_CELL:
            place = Message("column", "column {name}", name=quoted(name))
            limits.check_cell(file, place, pc.max(pc.binary_length(column)).as_py() or 0)


def passed_over(names: Sequence[str]) -> tuple[Message, ...]:
    """A table's remark on the parts of its file that are not columns, if there are any."""
    message = Message("left_out", "These are not columns and were skipped: {names}.", names=listed(names))
    return (message,) if names else ()


def checked_cells(file: str, names: Sequence[str], columns: Sequence[Column]) -> pa.Table:
    """Put columns together under unique names. Raises InputError unless they make a table with rows."""
    limits.check_columns(file, len(columns))
    if not any(map(len, columns)):
        raise no_rows(file)
    names = unique_names(names)
    for name, column in zip(names, columns, strict=True):
        if len(column) != len(columns[0]):
            raise InputError(
                "lengths_differ",
                "In {file}, {first} has {expected:,} values and {name} has {found:,}; "
                "give every column one value for each row.",
                file=file,
                first=quoted(names[0]),
                expected=len(columns[0]),
                name=quoted(name),
                found=len(column),
            )
    table = pa.Table.from_arrays([cast(cells, plain_type(cells.type)) for cells in columns], names)
    check_cells(file, table)
    return table


def table_of(file: str, names: Sequence[str], columns: Sequence[Column]) -> MemoryTable:
    table = MemoryTable(file, checked_cells(file, names, columns))
    table.has_header = any(names)
    table.written_names = dict(zip(table.names, names, strict=True))
    pairs = zip(table.names, columns, strict=True)
    table.ordered_categories = {name: words for name, cells in pairs if (words := ordered_words(cells))}
    return table


def is_ordered(kind: pa.DataType) -> bool:
    return pa.types.is_dictionary(kind) and kind.ordered and is_text(kind.value_type)


def ordered_words(cells: Column) -> tuple[str, ...]:
    """The categories of an ordered column, from lowest to highest. Numbers keep their own values."""
    if not (is_ordered(cells.type) and len(cells)):
        return ()
    words = chunks_of(cells)[0].dictionary.drop_null()
    return tuple(words.to_pylist()) if len(words) > 1 and numbers_or_none(words) is None else ()
