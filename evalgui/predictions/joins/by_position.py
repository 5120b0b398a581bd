"""Two files with no ID, matched row by row. It is never done unasked, since nothing can prove the order."""

from collections.abc import Callable, Collection
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from evalgui.core.arrays import Integers, positions_of
from evalgui.messages import N_, InputError, Message, quoted
from evalgui.predictions.column_roles import Joined, Roles, Truth
from evalgui.predictions.columns import Columns
from evalgui.predictions.identifiers import repeats
from evalgui.predictions.joins.joined_table import main_table
from evalgui.predictions.questions import Question
from evalgui.predictions.reading import Reading
from evalgui.tables import buffers
from evalgui.tables.filtered_table import FilteredTable
from evalgui.tables.name_hints import MODEL_OUTPUT, Hint
from evalgui.tables.table import Table, name_key
from evalgui.tables.values import to_ids

_MOST_COMPARED = 3  # columns


def _whole(columns: Columns) -> Table:
    """A row keeps its position in the file, whatever a filter removes."""
    table = main_table(columns.table)
    return table.cut_from or table


def _length(columns: Columns) -> int:
    table = _whole(columns)
    return sum(map(len, table.batches(table.names[:1], columns.allow_cancel)))


def rows_by_position(main: Columns, second: Columns) -> Integers:
    """The further file's row for each row of the main one. Raises InputError unless they are equally long."""
    count, second_count = _length(main), _length(second)
    skipped = _header_rows(main, second, second_count - count)
    if count != second_count - skipped:
        raise InputError(
            "lengths_differ",
            "{file} has {count:,} rows and {second} has {second_count:,}, so they cannot be matched by "
            "position; check both for a header and for empty lines, or join them on an ID.",
            option="--match-by-position",
            file=main.table.name,
            count=count,
            second=second.table.name,
            second_count=second_count,
        )
    table = main_table(main.table)
    return (table.rows if isinstance(table, FilteredTable) else np.arange(count)) + skipped


def _starts_with_zero(table: Table) -> bool:
    """pandas heads an unnamed column with a 0, which looks like data."""
    return (
        table.is_text and not table.has_header and table.head.slice(0, 1).to_pylist() == [{"column 1": "0"}]
    )


def _header_rows(main: Columns, second: Columns, surplus: int) -> int:
    """It is 1 where pandas' numbered header was recognised in the main file only."""
    names = _whole(main).names
    is_numbered = names == list(map(str, range(len(names))))
    return int(surplus == 1 and is_numbered and _starts_with_zero(second.table))


def leave_out_headers(reading: Reading, main: Columns, second: Columns, rows: Integers) -> None:
    """Leave out a first row that is 0 in both files, if no other score is written without a fraction."""
    whole = _whole(main)
    if not (_starts_with_zero(whole) and _starts_with_zero(second.table)):
        return
    others = whole.head.column(0).to_pylist()[1:]
    if main.sketch("column 1").is_fractional and not any(cell and cell.isdecimal() for cell in others):
        reading.leave_out(rows == 0, Message("numbered_header", "only the 0 that pandas writes as a header"))


def with_offer_of_position(
    error: InputError, main: Columns, second: Columns, file: Truth | Joined, roles: Roles
) -> InputError:
    """Add the other way to an error about IDs, if the files are equally long."""
    count, second_count = _length(main), _length(second)
    if count != second_count - _header_rows(main, second, second_count - count):
        return error
    template = N_(
        "{problem} Both files have {count:,} rows; if those are in the same order, match them by position."
    )
    question = Question(
        error.code,
        template,
        option=f"{error.option or '--on'}, --match-by-position",
        problem=error.message,
        count=count,
    )
    matched = replace(file, by_position=True)
    joined = tuple(matched if one == file else one for one in roles.joined)
    changes = {"truth": matched} if isinstance(file, Truth) else {"joined": joined}
    question.answers = ((Message("match_by_position", "Match by position"), changes),)
    return question


def shared_columns(main: Columns, second: Columns) -> dict[str, str]:
    """The columns that both files have, each as the main file and as the further one names it."""
    if not (main.table.has_header and second.table.has_header):
        return {}
    theirs = {name_key(name): name for name in second.names}
    names = (name for name in _whole(main).names if name_key(name) in theirs)
    return {name: theirs[name_key(name)] for name in names if not main.sketch(name).is_nested}


def repeated_columns(main: Columns, second: Columns) -> set[str]:
    """The further file's columns that only repeat the main file's, going by the first rows."""
    head = _whole(main).head
    size = min(len(head), len(second.table.head))
    return {
        title
        for name, title in shared_columns(main, second).items()
        if to_ids(head[name][:size], name).equals(to_ids(second.table.head[title][:size], title))
    }


def note_other_order(
    reading: Reading,
    main: Columns,
    second: Columns,
    labels: Collection[str],
    joined_on: Callable[[str], dict[str, Any]],
) -> None:
    """Tell the user if a shared column contradicts the order. `joined_on` gives the repair for an ID."""
    shared = shared_columns(main, second)
    # A truth and a prediction may share a name, and differ with good reason.
    answers = MODEL_OUTPUT | Hint.LABEL | Hint.TRUTH
    names = [
        name
        for name, title in shared.items()
        if main.hint(name) & Hint.ID or not (title in labels or main.hint(name) & answers)
    ]
    for name in sorted(names, key=lambda name: not main.hint(name) & Hint.ID)[:_MOST_COMPARED]:
        ours = to_ids(main.unfiltered(name).cells(name), name)
        theirs = to_ids(second.cells(shared[name]), name)
        if not len(rows := positions_of(buffers.flags(pc.not_equal(ours, theirs)))):
            continue
        is_reordered = _in_order(ours).equals(_in_order(theirs))
        if not is_reordered and not main.hint(name) & Hint.ID:
            continue
        first = int(rows[0])
        message = Message(
            "order_differs",
            "The rows are matched by position, but column {column} differs in {count:,} of them: {place} has "
            "{ours} in {file} and {theirs} in {second}. The files may be in different orders.",
            column=quoted(name),
            count=len(rows),
            place=_whole(main).place(first),
            ours=quoted(ours[first].as_py()),
            file=main.table.name,
            theirs=quoted(theirs[first].as_py()),
            second=second.table.name,
        )
        if is_reordered and not repeats(ours).any():
            button = Message("join_on", "Join on {column}", column=quoted(name))
            reading.note(message, button, **joined_on(name))
        else:
            reading.note(message)
        return


def _in_order(ids: pa.Array) -> pa.Array:
    return ids.take(pc.sort_indices(ids))
