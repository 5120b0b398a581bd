"""Which row of a further file belongs to each row of the main one."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from evalgui.core.arrays import Integers
from evalgui.messages import InputError, Message, listed, quoted
from evalgui.predictions.column_roles import Joined, Roles, Truth
from evalgui.predictions.columns import Columns
from evalgui.predictions.identifiers import repeats
from evalgui.predictions.joins.by_position import rows_by_position, with_offer_of_position
from evalgui.predictions.questions import Question
from evalgui.predictions.reading import Reading
from evalgui.tables import buffers
from evalgui.tables.column_use import Use
from evalgui.tables.name_hints import Hint
from evalgui.tables.table import Table, name_key
from evalgui.tables.values import to_ids


@dataclass(frozen=True, eq=False)
class RowMatch:
    rows: Integers  # the further file's row for each row of the main one, or -1
    unused: pa.Array  # the IDs of its rows that match none
    on: str | None  # the ID column in the main file
    second_on: str | None  # and in the further one


def match_rows(main: Columns, second: Columns, file: Truth | Joined, roles: Roles) -> RowMatch:
    if file.by_position:
        return RowMatch(rows_by_position(main, second), buffers.text_array([]), None, None)
    try:
        match = _match_by_id(main, second, file.on, roles)
    except InputError as error:
        if file.on is None and error.code in ("which_id", "repeated_id", "no_shared_ids"):
            raise with_offer_of_position(error, main, second, file, roles) from None
        raise
    if file.on is None and _only_numbers_rows(main, second, match):
        doubt = _no_shared_id(main, second)
        if (question := with_offer_of_position(doubt, main, second, file, roles)) is not doubt:
            raise question
    return match


def _only_numbers_rows(main: Columns, second: Columns, match: RowMatch) -> bool:
    """pandas numbers fresh predictions from 0, while the labels keep the index of the data they came from."""
    if not len(match.unused) or not match.on == match.second_on == "column 1":
        return False
    return main.sketch("column 1").is_row_number != second.sketch("column 1").is_row_number


def _no_shared_id(main: Columns, second: Columns) -> Question:
    return Question(
        "which_id",
        "{file} and {second} have no ID column in common.",
        option="--on",
        file=main.table.name,
        second=second.table.name,
    )


def _match_by_id(main: Columns, second: Columns, on: str | None, roles: Roles) -> RowMatch:
    """Match the rows of two files. Without `on`, the ID is the one shared column that looks like an ID."""
    on, second_on = _id_columns(main, second, on)
    ids = to_ids(main.cells(on), on, Use.JOIN_ID)
    theirs = to_ids(second.cells(second_on), second_on, Use.JOIN_ID)
    _refuse_repeats(second.table, second_on, theirs, None)
    keeps_first = roles.first_of is not None and main.table.find(roles.first_of, Use.FIRST_OF) == on
    if not (keeps_first or roles.models_in):
        _refuse_repeats(main.table, on, ids, Use.FIRST_OF)
    found = buffers.integers(pc.index_in(ids, value_set=theirs, skip_nulls=True))
    # A row that a filter has removed still shows that the two files belong together.
    matched, whole = found, main.unfiltered(on)
    if whole is not main:
        matched = buffers.integers(
            pc.index_in(to_ids(whole.cells(on), on), value_set=theirs, skip_nulls=True)
        )
    if (matched < 0).all():
        raise InputError(
            "no_shared_ids",
            "No {column} of {file} (such as {ours}) is in {second} (such as {theirs}); write the IDs the "
            "same way in both, or choose another column.",
            option="--on",
            column=quoted(on),
            file=main.table.name,
            ours=listed(ids.drop_null()[:2].to_pylist()),
            second=second.table.name,
            theirs=listed(theirs.drop_null()[:2].to_pylist()),
        )
    unused = np.ones(len(theirs), np.bool_)
    unused[matched[matched >= 0]] = False
    return RowMatch(found, theirs.take(buffers.index_array(np.flatnonzero(unused))), on, second_on)


def _refuse_repeats(table: Table, column: str, ids: pa.Array, use: Use | None) -> None:
    repeated = repeats(ids)
    if repeated.any():
        row = int(repeated.argmax())
        raise InputError(
            "repeated_id",
            "The ID {value} is repeated in column {column} of {file}, {place}; keep one row for each ID.",
            option=use.flag if use else None,
            value=quoted(ids[row].as_py()),
            column=quoted(column),
            file=table.name,
            place=table.place(row),
        )


def _id_columns(main: Columns, second: Columns, on: str | None) -> tuple[str, str]:
    """The ID column as each of the two files names it."""
    bare_list = len(second.names) == 1 and not second.table.has_header
    if on is not None:
        own = main.table.find(on, Use.JOIN_ID)
        return own, second.names[0] if bare_list else second.table.find(on, Use.JOIN_ID)
    theirs = {name_key(name): name for name in second.names}
    shared = {n: theirs[name_key(n)] for n in main.names if name_key(n) in theirs}
    if bare_list:
        shared = dict.fromkeys(main.names, second.names[0])
    plain = [name for name in shared if main.hint(name) & Hint.ID]
    if not plain and not bare_list:
        plain = [name for name in shared if not main.hint(name) and not main.sketch(name).is_fractional]
    if not shared or (len(main.names) == 1 and not (plain and main.table.has_header)):
        raise _no_shared_id(main, second)
    if len(plain) != 1 or not main.table.has_header:
        raise Question(
            "which_id",
            "Cannot tell which column is the ID in both {file} and {second}; choose from {columns}.",
            option="--on",
            file=main.table.name,
            second=second.table.name,
            columns=listed(plain or shared or main.names),
        )
    return plain[0], shared[plain[0]]


def note_unused(reading: Reading, code: str, second: str, unused: pa.Array) -> None:
    """Tell the user of the rows of a further file that match none."""
    if len(unused):
        message = Message(
            code,
            "Some rows of {second} ({count:,}) match no row of {file}, such as {examples}.",
            second=second,
            count=len(unused),
            file=reading.columns.table.name,
            examples=listed(value or "" for value in unused[:3].to_pylist()),
        )
        reading.note(message)
