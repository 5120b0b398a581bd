"""ID columns: text with the spaces trimmed, in which `01` is not `1`."""

import contextlib

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from evalgui.core.arrays import Booleans, Floats
from evalgui.files import buffers
from evalgui.files.buffers import Column
from evalgui.files.reading import Reading
from evalgui.files.roles.words import Hint
from evalgui.files.values import Origin, to_numbers
from evalgui.messages import InputError, Message, quoted

# Comparing text IDs takes longer than the rest of a load, so past this only the first rows can prompt it.
ALWAYS_CHECKED_ROWS = 1_000_000


def to_ids(column: Column, name: str, option: str | None = None) -> pa.Array:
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
            option=option,
            column=quoted(name),
        ) from None
    empty = buffers.integers(pc.binary_length(text)) == 0
    return text.take(buffers.index_array(np.where(empty, -1, np.arange(len(text))))) if empty.any() else text


def repeats(ids: pa.Array) -> Booleans:
    """The rows whose ID an earlier row has."""
    # Codes are given out in order of first appearance, so a first row is one that sets a new highest code.
    codes = buffers.integers(pc.dictionary_encode(ids).indices)
    repeated = codes >= 0
    repeated[1:] &= codes[1:] <= np.maximum.accumulate(codes)[:-1]
    repeated[:1] = False
    return repeated


def id_column(reading: Reading) -> str | None:
    """The column most likely to identify a row."""
    columns = reading.columns
    if reading.roles.first_of or reading.roles.count or reading.roles.truth:
        return None
    named = [
        n for n in reading.free_columns() if columns.hint(n) & Hint.ID and not columns.sketch(n).is_nested
    ]
    distinct = {name: len(buffers.decoded(columns.table.head[name]).unique()) for name in named}
    best = max(named, key=distinct.__getitem__, default=None)
    # A `model_id` or a `site_id` names a group of rows.
    return best if best and distinct[best] > min(20, columns.table.head.num_rows // 4) else None


def keep_first(reading: Reading, name: str) -> None:
    repeated = repeats(to_ids(reading.columns.cells(name), name, "--first-of"))
    if not repeated.any():
        return
    reading.leave_out(repeated, Message("repeated_id", "a repeated {column}", column=quoted(name)))
    message = Message(
        "repeated_ids",
        "Only the first row of each {column} is used; the repeats ({count:,}) are left out.",
        column=quoted(name),
        count=int(repeated.sum()),
    )
    button = None if reading.roles.truth else Message("keep_all", "Keep every row")
    repair = {} if reading.roles.truth else {"first_of": None}
    reading.note(message, button, rows=np.flatnonzero(repeated), **repair)


def note_repeats(reading: Reading, name: str, row_count: int) -> None:
    columns = reading.columns
    if columns.sketch(name).numbers is not None:
        cells = columns.cells(name, numeric=True)
        if buffers.is_number(cells.type) and _are_distinct(to_numbers(cells, Origin())):
            return
    elif row_count > ALWAYS_CHECKED_ROWS and not repeats(to_ids(columns.table.head[name], name)).any():
        return
    ids = to_ids(columns.cells(name), name)
    rows = np.flatnonzero(repeats(ids))
    if len(rows):
        message = Message(
            "repeated_ids",
            "Some rows ({count:,}) repeat an earlier row's {column}, first {value} in {place}, "
            "so a case may be counted more than once.",
            count=len(rows),
            column=quoted(name),
            value=quoted(ids[int(rows[0])].as_py()),
            place=columns.table.place(int(rows[0])),
        )
        reading.note(message, Message("keep_first", "Keep the first of each"), rows=rows, first_of=name)


def _are_distinct(numbers: Floats) -> bool:
    if (numbers[1:] > numbers[:-1]).all():
        return True
    ordered = np.sort(numbers)
    return not (ordered[1:] == ordered[:-1]).any()
