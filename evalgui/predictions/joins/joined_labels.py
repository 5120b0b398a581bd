"""Labels from a second file, joined on an ID."""

from dataclasses import replace

import numpy as np
import pyarrow as pa

from evalgui.core.arrays import Booleans, Integers
from evalgui.messages import N_, InputError, Message, quoted
from evalgui.predictions.column_roles import Roles, Truth
from evalgui.predictions.columns import Columns
from evalgui.predictions.joins.by_position import leave_out_headers, note_other_order, repeated_columns
from evalgui.predictions.joins.joined_table import JoinedFile, JoinedTable
from evalgui.predictions.joins.matrices import class_matrix, label_matrix
from evalgui.predictions.joins.row_matching import match_rows, note_unused
from evalgui.predictions.known_exports import layout_of
from evalgui.predictions.questions import Question
from evalgui.predictions.reading import Reading
from evalgui.predictions.roles import conventions
from evalgui.predictions.roles.label_fit import OUTCOME, could_be_label, name_rank
from evalgui.predictions.roles.positive import COUNT_AS_NEGATIVE, LEAVE_OUT, side_name, which_positive
from evalgui.progress import Progress, stage
from evalgui.tables import buffers
from evalgui.tables.class_columns import Classes
from evalgui.tables.column_use import Use
from evalgui.tables.opening import open_table
from evalgui.tables.table import Table, name_key


def join_labels(table: Table, roles: Roles, truth: Truth, progress: Progress) -> Reading:
    """Start a reading of `table` with the second file's labels added."""
    main = Columns(table, stage(progress, 0.0, 0.2))
    second = Columns(open_table(truth.source), stage(progress, 0.2, 0.3))
    try:
        match = match_rows(main, second, truth, roles)
        truth = replace(truth, on=match.on)
        roles = replace(roles, truth=truth)
        unmatched = match.rows < 0
        titles = _label_columns(main, second, match.second_on, roles, bool(unmatched.any()))
        added, positive = _joined_cells(second, titles, match.rows, roles, truth)
    except Question as question:
        question.guess = roles
        raise
    is_plain = truth.by_position and len(second.names) == 1 and could_be_label(second, second.names[0])
    labels = tuple(added) if roles.labels or is_plain or not titles else ()
    roles = replace(roles, labels=labels)
    if positive and not roles.positives:
        roles = replace(roles, positives=(positive,))
    known = [*table.names, *added]
    taken = set(map(name_key, (*known, match.second_on or "", *titles.values())))
    others = {name: name for name in second.names if name_key(name) not in taken}
    joined = JoinedTable(table, JoinedFile(second.table, match.rows, titles | others, added))
    columns = Columns(joined, stage(progress, 0.3, 1.0))
    columns.names, columns.layout = known, layout_of(known)  # the other columns take a role only when named
    reading = Reading(columns, roles)
    if truth.by_position:
        class_count = max((len(second.sketch(title).class_names) for title in titles.values()), default=0)
        columns.matrices = list(filter(None, [class_matrix(main, class_count)]))
        columns.score_of = label_matrix(main, second)
        leave_out_headers(reading, main, second, match.rows)
        by_id = replace(truth, by_position=False)
        note_other_order(reading, main, second, titles.values(), lambda on: {"truth": replace(by_id, on=on)})
    _note_unmatched(reading, second.table.name, truth, unmatched)
    note_unused(reading, "unmatched_labels", second.table.name, match.unused)
    return reading


def _label_columns(
    main: Columns, second: Columns, on: str | None, roles: Roles, partial: bool
) -> dict[str, str]:
    """The second file's label columns, by their names in the joined table. A list of IDs has none."""
    taken = {name_key(name) for name in main.names}
    joined = {
        f"{name} ({second.table.name})" if name_key(name) in taken else name: name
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
    if on is None:  # what describes the cases is in both files, and the truth is in one
        repeated = repeated_columns(main, second)
        fitting = {name: title for name, title in fitting.items() if title not in repeated} or fitting
        return fitting or joined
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
        _ask_about_unmatched(second, truth)
        codes = np.where(unmatched, 0 if truth.unmatched == "negative" else -1, 1)
        return {second.table.name: buffers.text_array(["no", "yes"]).take(buffers.index_array(codes))}, None
    second.fetch(titles.values())
    added, positive = {}, None
    for name, title in titles.items():
        cells = buffers.whole(buffers.decoded(second.cells(title)))
        rows = found
        if unmatched.any() and second.sketch(title).classes is not None:
            classes = second.classes(title)
            is_lone = len(titles) == 1 and len(classes.names) == 1
            if is_lone and conventions.polarity(classes.names[0]) is not False:
                _ask_about_unmatched(second, truth)
                positive = classes.names[0]
            if truth.unmatched == "negative" and classes.names:
                cells = buffers.text_array([*classes.names, _negative_class(classes, title, roles)])
                rows = np.where(unmatched, len(classes.names), classes.codes.astype(np.intp)[found])
        elif unmatched.any() and truth.unmatched == "negative":
            raise InputError(
                "no_negative_class",
                "Column {column} has no single negative class for the unmatched rows; leave them out "
                "instead.",
                option="--unmatched skip",
                column=quoted(title),
            )
        added[name] = cells.take(buffers.index_array(rows))
    return added, positive


def _ask_about_unmatched(second: Columns, truth: Truth) -> None:
    if truth.unmatched is None:
        raise Question(
            "only_positives",
            "{second} looks like a list of positives only; say whether the rows that are not in it are "
            "negatives, or choose its label column.",
            option="--unmatched negative",
            second=second.table.name,
        )


def _negative_class(classes: Classes, title: str, roles: Roles) -> str:
    if roles.negatives:
        return conventions.respelt(roles.negatives[:1], classes.names)[0]
    usual = conventions.without_strays(classes, or_rare=False)
    negatives = [name for name in usual if conventions.polarity(name) is False]
    if len(negatives) == 1 and len(usual) <= 2:
        return negatives[0]
    if len(usual) == 1:
        return conventions.opposite(usual[0])
    positives = conventions.respelt(roles.positives, usual)
    rest = [name for name in usual if name not in positives]
    if rest == usual:
        raise which_positive(title, usual)
    return rest[0] if len(rest) == 1 else conventions.all_but(side_name(positives))


def _note_unmatched(reading: Reading, second: str, truth: Truth, unmatched: Booleans) -> None:
    rows = np.flatnonzero(unmatched)
    if not len(rows):
        return
    if truth.unmatched == "negative":
        template = N_("The rows that are not in {second} ({count:,}) count as negatives.")
        button, repair = LEAVE_OUT, replace(truth, unmatched="skip")
    else:
        reading.leave_out_unlabelled(unmatched, Message("no_match", "no match in {second}", second=second))
        template = N_("The rows that are not in {second} ({count:,}) are left out.")
        button, repair = COUNT_AS_NEGATIVE, replace(truth, unmatched="negative")
    message = Message("unmatched_rows", template, second=second, count=len(rows))
    reading.note(message, button, rows, counts_rows_used=truth.unmatched == "negative", truth=repair)
