"""Further models' scores from other files, joined on an ID."""

from dataclasses import replace

import numpy as np

from evalgui.messages import Message, listed, quoted
from evalgui.predictions.columns import Columns
from evalgui.predictions.joins.scored_reading import ScoredReading
from evalgui.predictions.joins.scored_table import Part, ScoredTable, joined_titles
from evalgui.predictions.joins.truth import JoinedTable, id_columns, match_rows, note_unused
from evalgui.predictions.predictions import Question, Roles
from evalgui.predictions.reading import Reading
from evalgui.predictions.roles import conventions
from evalgui.predictions.roles.label_fit import LABEL, could_be_label, name_rank
from evalgui.predictions.roles.score_columns import choose_scores
from evalgui.progress import Progress, stage, unwatched
from evalgui.tables.class_columns import Classes
from evalgui.tables.opening import open_table


def join_scores(begun: Reading, progress: Progress) -> ScoredReading:
    """Go on with a reading that has just begun, on a wider table."""
    reading = ScoredReading(begun)
    roles, table = reading.roles, reading.columns.table
    main = Columns(table, stage(progress, 0, 0.2))
    tables = [open_table(one.source) for one in roles.joined]
    parts, joined = [], []
    for one, other, titles in zip(roles.joined, tables, joined_titles(table.names, tables), strict=True):
        second = Columns(other, lambda _share: progress(0.2))
        try:
            on, second_on = id_columns(main, second, one.on)
        except Question as question:
            raise reading.ask(question) from None
        found, unused = match_rows(main, on, second, second_on, roles)
        joined.append(replace(one, on=on))
        parts.append(
            Part(other, {name: title for name, title in titles.items() if title != second_on}, found)
        )
        _note_missing(reading, parts[-1])
        note_unused(reading, "unmatched_scores", other.name, unused)
    reading.settle(joined=tuple(joined))
    ids = {one.on for one in joined}
    reading.widen(ScoredTable(table, parts), ids, stage(progress, 0.3, 1))
    return reading


def _note_missing(reading: Reading, part: Part) -> None:
    missing, file = part.found < 0, part.table.name
    if missing.any():
        reading.leave_out(missing, Message("no_match", "no match in {second}", second=file))
        message = Message(
            "unscored_rows",
            "The rows that {file} lacks ({count:,}) are left out for every model, "
            "so that all are judged on the same rows.",
            file=file,
            count=int(missing.sum()),
        )
        reading.note(message, rows=np.flatnonzero(missing))


def choose_all_scores(reading: ScoredReading, label: Classes) -> None:
    """Settle the main table's scores, and those of each further file that has no role yet."""
    roles, table = reading.roles, reading.table
    try:
        choose_scores(reading, label)
    except Question as question:
        if question.code != "no_score":  # the main file may hold the labels alone
            raise
    own = [name for name in reading.roles.scores if not table.part_of(name)]
    for part in table.parts:
        if not {*roles.scores, roles.count, roles.weight, roles.cluster} & set(part.titles):
            added = _namesakes(part, own) or _inferred(reading, part, label)
            reading.settle(scores=(*reading.roles.scores, *added))
        _note_renamed(reading, part)
        _note_other_labels(reading, table, part, label)


def _namesakes(part: Part, names: list[str]) -> list[str]:
    """The part's columns of these names, if it has them all."""
    joined = {title.strip().casefold(): name for name, title in part.titles.items()}
    found = [joined.get(name.strip().casefold()) for name in names]
    return list(filter(None, found)) if all(found) else []


def _inferred(reading: Reading, part: Part, label: Classes) -> list[str]:
    columns, name_of = Columns(part.table, unwatched), {title: name for name, title in part.titles.items()}
    labels = {part.titles[name] for name in _namesakes(part, list(reading.roles.labels))}
    columns.names = [title for title in name_of if title not in labels]
    own = Reading(columns, Roles(positive=reading.roles.positive))
    try:
        choose_scores(own, label)
    except Question:
        own.settle(scores=())
    if not own.roles.scores:
        question = Question(
            "which_joined_score",
            "It is not plain which column of {file} is the score; choose from {columns}.",
            option="--score",
            file=part.table.name,
            columns=listed(name_of[title] for title in columns.names),
        )
        raise reading.ask(question)
    return [name_of[title] for title in own.roles.scores]


def _note_renamed(reading: Reading, part: Part) -> None:
    renamed = [name for name in reading.roles.scores if part.titles.get(name, name) != name]
    if renamed:
        message = Message(
            "renamed_scores",
            "More than one file has a column {column}, so that of {file} is called {name}.",
            column=quoted(part.titles[renamed[0]]),
            file=part.table.name,
            name=quoted(renamed[0]),
        )
        reading.note(message)


def _own_label(reading: Reading, table: ScoredTable, part: Part) -> str | None:
    """The part's column of true classes: named like the one in use, or else plainly one."""
    name = reading.roles.labels[0]
    title = table.main.titles.get(name, name) if isinstance(table.main, JoinedTable) else name
    columns = Columns(part.table, unwatched)
    plain = (
        n
        for n, own in part.titles.items()
        if name_rank(columns, own) > LABEL and could_be_label(columns, own)
    )
    found = next(iter(_namesakes(part, [title])), None) or next(plain, None)
    return found if found and found != name and reading.columns.sketch(found).classes else None


def _note_other_labels(reading: Reading, table: ScoredTable, part: Part, label: Classes) -> None:
    if (name := _own_label(reading, table, part)) is None:
        return
    theirs = reading.columns.classes(name)
    matches = conventions.counterparts(theirs.names, label.names)
    codes = theirs.recoded([len(label.names) if index is None else index for index in matches])
    rows = np.flatnonzero((codes != label.codes) & (codes >= 0) & (label.codes >= 0))
    if len(rows):
        message = Message(
            "labels_differ",
            "Column {column} of {file} gives some rows ({count:,}) another true class, first {place}; "
            "it is not used, so check that both files are about the same cases.",
            column=quoted(part.titles[name]),
            file=part.table.name,
            count=len(rows),
            place=part.table.place(int(part.found[rows[0]])),
        )
        reading.note(message, rows=rows)
