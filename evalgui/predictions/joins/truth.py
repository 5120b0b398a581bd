"""Labels from a second file, joined on an ID."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from evalgui.core.arrays import Booleans, Integers
from evalgui.messages import InputError, Message, listed, quoted
from evalgui.predictions.columns import Columns
from evalgui.predictions.identifiers import repeats
from evalgui.predictions.joins.scored_table import Part
from evalgui.predictions.known_exports import layout_of
from evalgui.predictions.predictions import Question, Roles, Truth
from evalgui.predictions.reading import Reading
from evalgui.predictions.roles import conventions
from evalgui.predictions.roles.label_fit import OUTCOME, could_be_label, name_rank
from evalgui.progress import Progress, stage, unwatched
from evalgui.tables import buffers
from evalgui.tables.class_columns import Classes
from evalgui.tables.column_use import Use
from evalgui.tables.id_values import to_ids
from evalgui.tables.name_hints import Hint
from evalgui.tables.opening import open_table
from evalgui.tables.table import Table


class JoinedTable(Table):
    """A table with the label columns of a second file after its own, and then that file's other columns."""

    def __init__(
        self, main: Table, added: Mapping[str, pa.Array], titles: Mapping[str, str], others: Part
    ) -> None:
        self.main = main
        self.others = others  # such as an amount or a site; read only when asked for
        self.added = added
        self.titles = titles  # each added column's name in its own file
        self.name, self.path, self.sheets, self.sheet = main.name, main.path, main.sheets, main.sheet
        self.has_header, self.remarks = main.has_header, main.remarks
        self.head = main.head
        for name, cells in added.items():
            self.head = self.head.append_column(name, cells.slice(0, main.head.num_rows))
        self.head = self._with_others(self.head, np.arange(main.head.num_rows))

    def _with_others(self, cells: pa.Table, rows: Integers) -> pa.Table:
        for name, column in (self.others.take(rows) if self.others.titles else {}).items():
            cells = cells.append_column(name, column)
        return cells

    def batches(self, names: Sequence[str], progress: Progress = unwatched) -> Iterator[pa.Table]:
        joined = {**self.added, **self.others.read(names, ())}
        own = [name for name in names if name not in joined]
        if not own:
            yield pa.Table.from_arrays([joined[n] for n in names], list(names))
            return
        start = 0
        for batch in self.main.batches(own, progress):
            size = batch.num_rows
            cells = [joined[n].slice(start, size) if n in joined else batch[n] for n in names]
            yield pa.Table.from_arrays(cells, names=list(names))
            start += size

    def read(
        self, names: Sequence[str], numeric: Collection[str] = (), progress: Progress = unwatched
    ) -> pa.Table:
        joined = {**self.added, **self.others.read(names, numeric)}
        own = [name for name in names if name not in joined]
        cells = self.main.read(own, [name for name in own if name in numeric], progress) if own else {}
        return pa.Table.from_arrays([joined[n] if n in joined else cells[n] for n in names], list(names))

    def take(self, rows: Integers, progress: Progress = unwatched) -> pa.Table:
        cells = self.main.take(rows, progress)
        for name, added in self.added.items():
            cells = cells.append_column(name, added.take(buffers.index_array(rows)))
        return self._with_others(cells, rows)

    def place(self, row: int) -> Message:
        return self.main.place(row)


def join(table: Table, roles: Roles, truth: Truth, progress: Progress) -> Reading:
    """Start a reading of `table` with the second file's labels added."""
    main = Columns(table, stage(progress, 0.0, 0.2))
    second = Columns(open_table(truth.source), stage(progress, 0.2, 0.3))
    try:
        on, second_on = id_columns(main, second, truth.on)
        truth = replace(truth, on=on)
        roles = replace(roles, truth=truth)
        found, unused = match_rows(main, on, second, second_on, roles)
        unmatched = found < 0
        titles = _label_columns(main, second, second_on, roles, bool(unmatched.any()))
        added, positive = _joined_cells(second, titles, found, roles, truth)
    except Question as question:
        question.guess = roles
        raise
    labels = tuple(added) if roles.labels or not titles else ()
    roles = replace(roles, labels=labels, positive=roles.positive or positive)
    known = [*table.names, *added]
    taken = {name.strip().casefold() for name in (*known, second_on, *titles.values())}
    others = {name: name for name in second.names if name.strip().casefold() not in taken}
    joined = JoinedTable(table, added, titles, Part(second.table, others, found))
    columns = Columns(joined, stage(progress, 0.3, 1.0))
    columns.names, columns.layout = known, layout_of(known)  # the other columns take a role only when named
    reading = Reading(columns, roles)
    _note_unmatched(reading, second.table.name, truth, unmatched, unused)
    return reading


def id_columns(main: Columns, second: Columns, on: str | None) -> tuple[str, str]:
    bare_list = len(second.names) == 1 and not second.table.has_header
    if on is not None:
        return main.table.find(on, Use.JOIN_ID), second.names[0] if bare_list else second.table.find(
            on, Use.JOIN_ID
        )
    theirs = {name.strip().casefold(): name for name in second.names}
    shared = {n: theirs[key] for n in main.names if (key := n.strip().casefold()) in theirs}
    if bare_list:
        shared = dict.fromkeys(main.names, second.names[0])
    named = [name for name in shared if main.hint(name) & Hint.ID]
    plain = named or [
        n for n in shared if not main.hint(n) and not main.sketch(n).is_fractional and not bare_list
    ]
    if len(plain) != 1 or not main.table.has_header:
        raise Question(
            "which_id",
            "It is not plain which column is the ID in both {file} and {second}; choose from {columns}.",
            option="--on",
            file=main.table.name,
            second=second.table.name,
            columns=listed(plain or shared or main.names),
        )
    return plain[0], shared[plain[0]]


def match_rows(
    main: Columns, on: str, second: Columns, second_on: str, roles: Roles
) -> tuple[Integers, pa.Array]:
    """The second file's row for each row, or -1; and the second file's IDs that match none."""
    ids, theirs = (
        to_ids(main.cells(on), on, Use.JOIN_ID),
        to_ids(second.cells(second_on), second_on, Use.JOIN_ID),
    )
    _refuse_repeats(second.table, second_on, theirs, None)
    if roles.first_of is None or main.table.find(roles.first_of, Use.FIRST_OF) != on:
        _refuse_repeats(main.table, on, ids, Use.FIRST_OF)
    found = buffers.integers(pc.index_in(ids, value_set=theirs, skip_nulls=True))
    if (found < 0).all():
        raise InputError(
            "no_shared_ids",
            "No {column} of {file} (such as {ours}) is in {second} (such as {theirs}); "
            "write the IDs alike in both, or choose another column.",
            option="--on",
            column=quoted(on),
            file=main.table.name,
            ours=listed(ids.drop_null()[:2].to_pylist()),
            second=second.table.name,
            theirs=listed(theirs.drop_null()[:2].to_pylist()),
        )
    unused = np.ones(len(theirs), np.bool_)
    unused[found[found >= 0]] = False
    return found, theirs.take(buffers.index_array(np.flatnonzero(unused)))


def _refuse_repeats(table: Table, column: str, ids: pa.Array, option: str | None) -> None:
    repeated = repeats(ids)
    if repeated.any():
        row = int(repeated.argmax())
        raise InputError(
            "repeated_id",
            "The ID {value} is repeated in column {column} of {file}, {place}; keep one row for each ID.",
            option=option,
            value=quoted(ids[row].as_py()),
            column=quoted(column),
            file=table.name,
            place=table.place(row),
        )


def _label_columns(main: Columns, second: Columns, on: str, roles: Roles, partial: bool) -> dict[str, str]:
    """The second file's label columns, by their names in the joined table. A list of IDs has none."""
    taken = {name.strip().casefold() for name in main.names}
    joined = {
        f"{name} ({second.table.name})" if name.strip().casefold() in taken else name: name
        for name in second.names
        if name != on
    }
    if roles.labels == (second.table.name,):
        return {}
    if roles.labels:
        name_of = {title: name for name, title in joined.items()}
        titles = [joined.get(name) or second.table.find(name, Use.LABEL) for name in roles.labels]
        return {name_of.get(title, second.table.name): title for title in titles}
    fitting = {name: title for name, title in joined.items() if could_be_label(second, title)}
    if not partial:
        return fitting
    # A list of chargebacks has a reason and a date, and neither is the label.
    return {
        name: title
        for name, title in fitting.items()
        if name_rank(second, title) >= OUTCOME
        or conventions.are_conventional(second.sketch(title).class_names)
    }


def _joined_cells(
    second: Columns, titles: dict[str, str], found: Integers, roles: Roles, truth: Truth
) -> tuple[dict[str, pa.Array], str | None]:
    """The added columns, and the positive class where the second file lists nothing else."""
    unmatched = found < 0
    if not titles:
        _require_rule(second, truth)
        codes = np.where(unmatched, 0 if truth.unmatched == "negative" else -1, 1)
        return {second.table.name: buffers.text_array(["no", "yes"]).take(buffers.index_array(codes))}, None
    second.fetch(titles.values())
    added, positive = {}, None
    for name, title in titles.items():
        cells = buffers.whole(buffers.decoded(second.cells(title)))
        rows = found
        if unmatched.any() and second.sketch(title).classes is not None:
            classes = second.classes(title)
            if (
                len(titles) == 1
                and len(classes.names) == 1
                and conventions.polarity(classes.names[0]) is not False
            ):
                _require_rule(second, truth)
                positive = classes.names[0]
            if truth.unmatched == "negative" and classes.names:
                cells = buffers.text_array([*classes.names, _negative_class(classes, title, roles)])
                rows = np.where(unmatched, len(classes.names), classes.codes.astype(np.intp)[found])
        elif unmatched.any() and truth.unmatched == "negative":
            raise _no_negative_class(title, ())
        added[name] = cells.take(buffers.index_array(rows))
    return added, positive


def _require_rule(second: Columns, truth: Truth) -> None:
    if truth.unmatched is None:
        raise Question(
            "only_positives",
            "{second} looks like a list of positives only; say whether the rows that it lacks are negatives, "
            "or choose its label column.",
            option="--unmatched negative",
            second=second.table.name,
        )


def _negative_class(classes: Classes, title: str, roles: Roles) -> str:
    odd = conventions.strays(classes, or_rare=False)
    usual = [name for name in classes.names if name not in odd]
    negatives = [name for name in usual if conventions.polarity(name) is False]
    if len(negatives) == 1 and len(usual) <= 2:
        return negatives[0]
    if len(usual) == 1:
        return conventions.opposite(usual[0])
    (index,) = conventions.counterparts([roles.positive or ""], usual)
    if index is None:
        raise _no_negative_class(title, usual)
    return usual[1 - index] if len(usual) == 2 else conventions.all_but(usual[index])


def _no_negative_class(title: str, classes: Sequence[str]) -> InputError:
    if not classes:
        return InputError(
            "no_negative_class",
            "Column {column} has no one negative class to give the unmatched rows; leave them out instead.",
            option="--unmatched skip",
            column=quoted(title),
        )
    return Question(
        "which_positive",
        "It is not plain which class of {column} is the positive one; choose from {classes}.",
        option="--positive",
        column=quoted(title),
        classes=listed(classes),
    )


def _note_unmatched(
    reading: Reading, second: str, truth: Truth, unmatched: Booleans, unused: pa.Array
) -> None:
    rows = np.flatnonzero(unmatched)
    if len(rows) and truth.unmatched == "negative":
        message = Message(
            "unmatched_rows",
            "The rows that {second} lacks ({count:,}) count as negatives.",
            second=second,
            count=len(rows),
        )
        button = Message("leave_out", "Leave them out")
        reading.note(message, button, rows=rows, truth=replace(truth, unmatched="skip"))
    elif len(rows):
        reading.leave_out(unmatched, Message("no_match", "no match in {second}", second=second))
        message = Message(
            "unmatched_rows",
            "The rows that {second} lacks ({count:,}) are left out.",
            second=second,
            count=len(rows),
        )
        button = Message("count_as_negative", "Count them as negatives")
        reading.note(message, button, rows=rows, truth=replace(truth, unmatched="negative"))
    note_unused(reading, "unmatched_labels", second, unused)


def note_unused(reading: Reading, code: str, second: str, unused: pa.Array) -> None:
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
