"""Finding the ID columns, and what to do where one repeats."""

from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from evalgui.core.arrays import Booleans, positions_of
from evalgui.core.repeats import repeated_numbers
from evalgui.messages import N_, InputError, Message, quoted
from evalgui.predictions.clusters import numbered_in_order
from evalgui.predictions.columns import Columns
from evalgui.predictions.reading import Reading
from evalgui.tables import buffers
from evalgui.tables.buffers import Column
from evalgui.tables.column_use import Use
from evalgui.tables.name_hints import Hint
from evalgui.tables.table import Table, take_rows
from evalgui.tables.values import CellSource, to_ids, to_numbers

# Comparing text IDs takes longer than the rest of a load, so past this only the first rows can prompt it.
ALWAYS_CHECKED_ROWS = 1_000_000


def repeats(ids: pa.Array) -> Booleans:
    """The rows whose ID an earlier row has."""
    # Codes are given out in order of first appearance, so a first row is one that sets a new highest code.
    codes = numbered_in_order(ids)
    repeated = codes >= 0
    repeated[1:] &= codes[1:] <= np.maximum.accumulate(codes)[:-1]
    repeated[:1] = False
    return repeated


def id_column(reading: Reading) -> str | None:
    """The column most likely to identify a row."""
    if reading.roles.first_of or reading.roles.count or reading.roles.truth or reading.roles.models_in:
        return None
    return next(iter(_id_columns(reading)), None)


def _id_columns(reading: Reading) -> list[str]:
    """The columns named like an ID, those with the most different values in the first rows first."""
    columns = reading.columns
    named = [name for name in reading.free_columns(Hint.ID) if not columns.sketch(name).is_nested]
    distinct = {name: len(buffers.decoded(columns.table.head[name]).unique()) for name in named}
    # A `model_id` or a `site_id` names a group of rows.
    least = min(20, columns.table.head.num_rows // 4)
    return sorted((name for name in named if distinct[name] > least), key=lambda name: -distinct[name])


def check_repeats(reading: Reading, ids: str | None, row_count: int) -> bool:
    """Leave out repeated rows if that was asked for; else tell, and return, whether `ids` repeat."""
    if reading.roles.first_of:
        keep_first(reading, reading.roles.first_of)
        return False
    is_repeating = ids is not None and note_repeats(reading, ids, row_count)
    suggest_cluster(reading, ids if is_repeating else None)
    return is_repeating


def suggest_cluster(reading: Reading, repeating: str | None) -> None:
    """Offer the ID known to be `repeating`, or else one that repeats within the first rows."""
    if reading.roles.cluster:
        return
    head = reading.columns.table.head
    if stacking := reading.roles.models_in:  # every ID is in each model's block
        models = to_ids(head[stacking.column], stacking.column, Use.MODELS)
        head = head.filter(pc.equal(models, models[0]))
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
    columns = reading.columns
    cells = columns.cells(name)
    if pa.types.is_integer(cells.type) and not cells.null_count:
        repeated = repeated_numbers(buffers.view(buffers.whole(cells)), columns.allow_cancel)
    else:
        repeated = repeats(to_ids(cells, name, Use.FIRST_OF))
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
    repair: dict[str, Any] = {} if reading.roles.truth else {"first_of": None}
    reading.note(message, button, rows=positions_of(repeated), **repair)


def note_repeats(reading: Reading, name: str, row_count: int) -> bool:
    """Add a notice if an ID repeats, and return whether one does."""
    columns, table = reading.columns, reading.columns.table
    repeated = None
    if columns.sketch(name).numbers is not None:
        repeated, is_exact = _repeated_numbers(columns, name)
        if repeated is not None and not repeated.any():
            return False
        # As text, `01` is not `1`, and long IDs keep every digit.
        if not (table.is_long and is_exact):
            repeated = None
    elif row_count > ALWAYS_CHECKED_ROWS and not repeats(to_ids(table.head[name], name)).any():
        return False
    if repeated is None:
        repeated = repeats(to_ids(_first_cells(table, name) if table.is_long else columns.cells(name), name))
    if not repeated.any():
        return False
    reading.note_last(partial(_note_repeats_in_use, reading, name, repeated))
    return True


def _note_repeats_in_use(reading: Reading, name: str, repeated: Booleans, left_out: Booleans) -> None:
    columns, table = reading.columns, reading.columns.table
    if table.is_long or not left_out.any():  # a long file's IDs are not read a second time
        rows = positions_of(repeated & ~left_out[: len(repeated)])
    else:
        used = positions_of(left_out, False)
        rows = used[repeats(to_ids(columns.cells(name), name).take(buffers.index_array(used)))]
    if not len(rows):
        return
    first = int(rows[0])
    if table.is_long:
        cell = take_rows(table.batches([name]), rows[:1]).column(0)
    else:
        cell = columns.cells(name).slice(first, 1)
    some = N_(
        "Some rows ({count:,}) repeat an earlier row's {column} (the first is {value} in {place}), so a case "
        "may be counted more than once."
    )
    at_least = N_(
        "Some rows (at least {count:,}) repeat an earlier row's {column} (the first is {value} in {place}), "
        "so a case may be counted more than once."
    )
    message = Message(
        "repeated_ids",
        some if len(repeated) == len(left_out) else at_least,
        count=len(rows),
        column=quoted(name),
        value=quoted(to_ids(cell, name)[0].as_py()),
        place=table.place(first),
    )
    reading.note(message, Message("keep_first", "Keep the first of each"), rows=rows, first_of=name)


def _repeated_numbers(columns: Columns, name: str) -> tuple[Booleans | None, bool]:
    """The rows whose ID as a number an earlier row has, and whether equal numbers are surely equal IDs."""
    try:
        cells = columns.numeric_cells(name)
    except InputError:
        return None, False
    if not buffers.is_number(cells.type):
        return None, False
    is_whole = pa.types.is_integer(cells.type) and not cells.null_count
    numbers = buffers.view(buffers.whole(cells)) if is_whole else to_numbers(cells, CellSource())
    columns.release(name)
    head = columns.table.head[name]
    is_padded = buffers.is_text(head.type) and buffers.flags(pc.match_substring_regex(head, r"^\s*0\d")).any()
    repeated = repeated_numbers(numbers, columns.allow_cancel)
    return repeated, is_whole or bool(repeated.any() and not is_padded and np.fmax.reduce(numbers) < 2**53)


def _first_cells(table: Table, name: str) -> Column:
    """Read the start of a column. Comparing all text IDs of a long file would take too much memory."""
    batches, count = [], 0
    for batch in table.batches([name]):
        batches.append(batch)
        count += len(batch)
        if count >= ALWAYS_CHECKED_ROWS:
            break
    return pa.concat_tables(batches).column(0)
