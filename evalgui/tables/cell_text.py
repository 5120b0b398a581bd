"""Cells as the list of rows writes them."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from evalgui.tables import buffers
from evalgui.tables.buffers import Column


def cell_text(value: object) -> str:
    return "" if value is None else str(value)


def as_text(column: Column) -> Column:
    """Write each cell as `cell_text` does, but leave an empty one null."""
    column = buffers.decoded(column)
    if buffers.is_text(column.type) or pa.types.is_integer(column.type) or pa.types.is_date32(column.type):
        return column.cast(pa.large_string())
    if pa.types.is_floating(column.type):
        return _floats_as_text(buffers.whole(column).cast(pa.float64()))
    if pa.types.is_nested(column.type) or pa.types.is_null(column.type):
        return _written_singly(column)
    coded = pc.dictionary_encode(buffers.whole(column))
    return _written_singly(coded.dictionary).take(coded.indices)


def _written_singly(column: Column) -> pa.Array:
    # Arrow would write times and lists otherwise than the list shows them.
    return buffers.text_array(list(map(cell_text, buffers.python_values(column))))


def _floats_as_text(numbers: pa.Array) -> pa.Array:
    """Arrow is many times quicker than Python, and writes the same digits for numbers of ordinary size."""
    texts = pc.replace_substring_regex(numbers.cast(pa.large_string()), r"^(-?\d+)$", r"\1.0")
    sizes = np.abs(buffers.view(numbers))
    odd = np.flatnonzero(((sizes < 1e-4) & (sizes > 0)) | (sizes >= 1e9))
    if not len(odd):
        return texts
    sources = np.arange(len(texts))
    sources[odd] = len(texts) + np.arange(len(odd))
    written = _written_singly(numbers.take(buffers.index_array(odd)))
    return pa.concat_arrays([texts, written]).take(buffers.index_array(sources))
