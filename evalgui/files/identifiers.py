"""Finding the ID columns, and what to do where one repeats."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from evalgui.core.arrays import Booleans, Floats
from evalgui.files import buffers
from evalgui.files.id_values import to_ids
from evalgui.files.reading import Reading
from evalgui.files.roles.words import Hint
from evalgui.files.values import Origin, to_numbers
from evalgui.messages import Message, quoted

# Comparing text IDs takes longer than the rest of a load, so past this only the first rows can prompt it.
ALWAYS_CHECKED_ROWS = 1_000_000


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
    if reading.roles.first_of or reading.roles.count or reading.roles.truth:
        return None
    return next(iter(_id_columns(reading)), None)


def _id_columns(reading: Reading) -> list[str]:
    """Those with the most different values in the first rows come first."""
    columns = reading.columns
    named = [
        n for n in reading.free_columns() if columns.hint(n) & Hint.ID and not columns.sketch(n).is_nested
    ]
    distinct = {name: len(buffers.decoded(columns.table.head[name]).unique()) for name in named}
    # A `model_id` or a `site_id` names a group of rows.
    least = min(20, columns.table.head.num_rows // 4)
    return sorted((name for name in named if distinct[name] > least), key=lambda name: -distinct[name])


def suggest_cluster(reading: Reading, repeating: str | None) -> None:
    """Offer the ID known to be `repeating`, or else one that repeats within the first rows."""
    if reading.roles.cluster:
        return
    head = reading.columns.table.head
    others = (name for name in _id_columns(reading) if repeats(to_ids(head[name], name)).any())
    if name := repeating or next(others, None):
        message = Message(
            "possible_clusters",
            "Several rows share one {column}. If they belong together, as one patient's rows do, "
            "the intervals are too narrow until they are treated as a cluster.",
            column=quoted(name),
        )
        reading.note(message, Message("use_clusters", "Treat as clusters"), cluster=name)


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


def note_repeats(reading: Reading, name: str, row_count: int) -> bool:
    """Whether any ID was found to repeat."""
    columns = reading.columns
    if columns.sketch(name).numbers is not None:
        cells = columns.cells(name, numeric=True)
        if buffers.is_number(cells.type) and _are_distinct(to_numbers(cells, Origin())):
            return False
    elif row_count > ALWAYS_CHECKED_ROWS and not repeats(to_ids(columns.table.head[name], name)).any():
        return False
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
    return len(rows) > 0


def _are_distinct(numbers: Floats) -> bool:
    if (numbers[1:] > numbers[:-1]).all():
        return True
    ordered = np.sort(numbers)
    return not (ordered[1:] == ordered[:-1]).any()
