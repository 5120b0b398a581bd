"""The values of an ID column: text with the spaces trimmed, in which `01` is not `1`."""

import contextlib

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from evalgui.messages import InputError, quoted
from evalgui.tables import buffers
from evalgui.tables.buffers import Column
from evalgui.tables.column_use import Use


def to_ids(column: Column, name: str, use: Use | None = None) -> pa.Array:
    """The IDs as text, with null for an empty cell."""
    cells = buffers.whole(buffers.decoded(column))
    if pa.types.is_floating(cells.type):
        # A spreadsheet keeps whole numbers as floats, which would be written as 1e+15.
        with contextlib.suppress(pa.ArrowInvalid):
            cells = cells.cast(pa.int64())
    try:
        text = pc.utf8_trim_whitespace(cells.cast(pa.large_string()))
    except (pa.ArrowInvalid, pa.ArrowNotImplementedError):
        raise InputError(
            "not_ids",
            "Column {column} holds neither text nor numbers, so it cannot be an ID; choose another column.",
            option=use.flag if use else None,
            column=quoted(name),
        ) from None
    empty = buffers.integers(pc.binary_length(text)) == 0
    return text.take(buffers.index_array(np.where(empty, -1, np.arange(len(text))))) if empty.any() else text
