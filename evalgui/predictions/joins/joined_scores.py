"""Further models' scores from other files, joined on an ID."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from copy import copy
from dataclasses import replace
from functools import partial

import numpy as np

from evalgui.core.arrays import Booleans, Floats
from evalgui.messages import N_, InputError, Message, listed, quoted
from evalgui.predictions import confidence
from evalgui.predictions.column_roles import Joined, Roles
from evalgui.predictions.columns import Columns
from evalgui.predictions.joins import joined_table
from evalgui.predictions.joins.by_position import note_other_order
from evalgui.predictions.joins.joined_table import JoinedFile, JoinedTable, joined_titles, score_file_with
from evalgui.predictions.joins.matrices import class_matrix
from evalgui.predictions.joins.row_matching import match_rows, note_unused
from evalgui.predictions.questions import Question
from evalgui.predictions.reading import Reading
from evalgui.predictions.roles import conventions
from evalgui.predictions.roles.label_fit import LABEL, could_be_label, name_rank
from evalgui.predictions.roles.predicted_column import predicted_candidates
from evalgui.predictions.roles.score_choice import choose_scores
from evalgui.predictions.roles.spelling import predicted_classes
from evalgui.progress import Progress, stage, unwatched
from evalgui.tables.class_columns import Classes
from evalgui.tables.column_use import Use
from evalgui.tables.name_hints import Hint, hint_of
from evalgui.tables.opening import open_table
from evalgui.tables.table import name_key
from evalgui.tables.values import CellSource


class _JoinedColumns(Columns):
    """Roles are inferred among the main table's columns alone, and a fault is placed in its own file."""

    def __init__(self, table: JoinedTable, main: Reading, progress: Progress) -> None:
        super().__init__(table, progress)
        ids = {one.on for one in main.roles.joined}
        self.names = [name for name in main.columns.names if name not in ids]
        self.layout, self.matrices = main.columns.layout, main.columns.matrices

    def origin(self, name: str, use: Use | None) -> CellSource:
        if (file := score_file_with(self.table, name)) is None:
            return super().origin(name, use)

        def place(row: int) -> Message:
            own = file.table.place(int(file.rows[row]))
            return Message("place_in_file", "{place} of {file}", place=own, file=file.table.name)

        return CellSource(file.titles[name], place, use)


def join_scores(reading: Reading, progress: Progress) -> None:
    """Add the further files' columns to a reading that has just begun."""
    roles, table = reading.roles, reading.columns.table
    main = Columns(table, stage(progress, 0, 0.2))
    others = [open_table(one.source) for one in roles.joined]
    files, joined = [], list[Joined]()
    for one, other, titles in zip(roles.joined, others, joined_titles(table.names, others), strict=True):
        second = Columns(other, lambda _share: progress(0.2))
        match = match_rows(main, second, one, roles)
        if one.by_position:
            note_other_order(reading, main, second, (), partial(_joined_on, reading, len(joined)))
            reading.columns.matrices += [list(titles)] if class_matrix(second) else []
        joined.append(replace(one, on=match.on))
        without_id = {name: title for name, title in titles.items() if title != match.second_on}
        files.append(JoinedFile(other, match.rows, without_id))
        _note_missing(reading, files[-1])
        note_unused(reading, "unmatched_scores", other.name, match.unused)
    reading.settle(joined=tuple(joined))
    wider = JoinedTable(joined_table.main_table(table), joined_table.label_file(table), files)
    reading.columns = _JoinedColumns(wider, reading, stage(progress, 0.3, 1))


def _joined_on(reading: Reading, index: int, on: str) -> dict[str, tuple[Joined, ...]]:
    files = list(reading.roles.joined)
    files[index] = Joined(files[index].source, on)
    return {"joined": tuple(files)}


def _note_missing(reading: Reading, file: JoinedFile) -> None:
    missing, name = file.rows < 0, file.table.name

    def note(gone: Booleans) -> None:
        template = N_(
            "The rows that are not in {file} ({count:,}) are left out for every model, so that all are "
            "judged on the same rows."
        )
        if reading.roles.own_rows and not gone[missing].all():
            template = N_("The rows that are not in {file} ({count:,}) are left out for its models.")
        message = Message("unscored_rows", template, file=name, count=int(missing.sum()))
        reading.note(message, rows=np.flatnonzero(missing))

    if missing.any():
        with reading.only_for(file.titles):
            reading.leave_out(missing, Message("no_match", "no match in {second}", second=name))
        reading.note_last(note)


def choose_all_scores(reading: Reading, label: Classes) -> None:
    """Settle the main table's scores, and those of each further file that has no role yet."""
    roles, table = reading.roles, reading.columns.table
    try:
        choose_scores(reading, label)
    except Question as question:
        if question.code != "no_score":  # the main file may hold the labels alone
            raise
    own = [name for name in reading.roles.scores if not score_file_with(table, name)]
    if _has_only_predictions(reading, label, own):
        join_predictions(reading, roles.scores)
    for file in joined_table.score_files(table):
        if file in files_without_role(reading, roles.scores):
            matrix = list(file.titles) if list(file.titles) in reading.columns.matrices else []
            added = matrix or same_named(file, own) or _inferred_scores(reading, file, label)
            reading.settle(scores=(*reading.roles.scores, *added))
        _note_renamed(reading, file)
        _note_other_labels(reading, file, label)


def files_without_role(reading: Reading, scores: Sequence[str]) -> list[JoinedFile]:
    """The further files that give none of these `scores`, and no other column that is in use."""
    roles = reading.roles
    used = {*scores, roles.predicted, *roles.also_predicted, roles.count, roles.weight, roles.cluster}
    return [file for file in joined_table.score_files(reading.columns.table) if not used & set(file.titles)]


def _has_only_predictions(reading: Reading, label: Classes, scores: list[str]) -> bool:
    """Whether the main table predicts one of many classes, at most with its confidence."""
    roles = reading.roles
    if (
        roles.names_a_side
        or roles.task == "binary"
        or len(conventions.without_strays(label, or_rare=True)) < 3
    ):
        return False
    if len(scores) > 1 or any(reading.columns.sketch(name).is_vector for name in scores):
        return False
    if len(found := predicted_candidates(reading, label.names)) == 1:
        reading.settle(predicted=found[0])
    return len(found) == 1


def join_predictions(reading: Reading, scores: Sequence[str]) -> None:
    """Take the hard predictions of each further file that has no role yet as one more model."""
    for file in files_without_role(reading, scores):
        named = [name for name, title in file.titles.items() if hint_of(title) == Hint.PREDICTED]
        found = same_named(file, [str(reading.roles.predicted)]) or named or list(file.titles)
        if len(found) != 1:
            raise Question(
                "which_prediction",
                "Cannot tell which column of {file} is the prediction; choose from {columns}.",
                option="--also-predicted",
                file=file.table.name,
                columns=listed(found),
            )
        reading.settle(also_predicted=(*reading.roles.also_predicted, *found))


def which_joined_score(file: JoinedFile, columns: Iterable[str]) -> Question:
    return Question(
        "which_joined_score",
        "Cannot tell which column of {file} is the score; choose from {columns}.",
        option="--score",
        file=file.table.name,
        columns=listed(columns),
    )


def same_named(file: JoinedFile, names: Sequence[str]) -> list[str]:
    """The file's columns of these names, if it has them all."""
    joined = {name_key(title): name for name, title in file.titles.items()}
    found = [joined.get(name_key(name)) for name in names]
    return list(filter(None, found)) if all(found) else []


def _inferred_scores(reading: Reading, file: JoinedFile, label: Classes) -> list[str]:
    columns, name_of = Columns(file.table, unwatched), {title: name for name, title in file.titles.items()}
    copies = same_named(file, list(reading.roles.labels)) if file.table.has_header else []
    labels = {file.titles[name] for name in copies}
    columns.names = [title for title in name_of if title not in labels]
    own = Reading(columns, Roles(positives=reading.roles.positives, negatives=reading.roles.negatives))
    with suppress(Question):
        choose_scores(own, label)
    if not own.roles.scores:
        raise which_joined_score(file, (name_of[title] for title in columns.names))
    return [name_of[title] for title in own.roles.scores]


def _note_renamed(reading: Reading, file: JoinedFile) -> None:
    renamed = [name for name in reading.roles.scores if file.titles.get(name, name) != name]
    if renamed and file.table.has_header:
        message = Message(
            "renamed_scores",
            "More than one file has a column {column}, so the one in {file} is called {name}.",
            column=quoted(file.titles[renamed[0]]),
            file=file.table.name,
            name=quoted(renamed[0]),
        )
        reading.note(message)


def _own_label(reading: Reading, file: JoinedFile) -> str | None:
    """The file's column of true classes: one named like the label in use, or else one whose name says so."""
    name = reading.roles.labels[0]
    if not file.table.has_header:
        return None
    title = joined_table.label_title(reading.columns.table, name)
    columns = Columns(file.table, unwatched)
    telling = (own for own, title in file.titles.items() if name_rank(columns, title) > LABEL)
    plain = (own for own in telling if could_be_label(columns, file.titles[own]))
    found = next(iter(same_named(file, [title])), None) or next(plain, None)
    return found if found and found != name and reading.columns.sketch(found).classes else None


def _note_other_labels(reading: Reading, file: JoinedFile, label: Classes) -> None:
    if (name := _own_label(reading, file)) is None:
        return
    theirs = reading.columns.classes(name)
    matches = conventions.counterparts(theirs.names, label.names)
    codes = theirs.recoded([len(label.names) if index is None else index for index in matches])
    differs = (codes != label.codes) & (codes >= 0) & (label.codes >= 0)

    def note(left_out: Booleans) -> None:
        if not len(rows := np.flatnonzero(differs & ~left_out)):
            return
        message = Message(
            "labels_differ",
            "Column {column} of {file} gives some rows ({count:,}) another true class (the first is "
            "{place}); it is not used, so check that both files are about the same cases.",
            column=quoted(file.titles[name]),
            file=file.table.name,
            count=len(rows),
            place=file.table.place(int(file.rows[rows[0]])),
        )
        reading.note(message, rows=rows)

    reading.note_last(note)


def read_joined_score(reading: Reading, name: str, classes: tuple[str, str]) -> Floats:
    """Read a further file's score. If it is a confidence, it goes with that file's own predictions."""
    file = score_file_with(reading.columns.table, name)
    assert file is not None
    said = reading.roles.score_is if reading.roles.confidence_of_predicted is False else None
    roles = replace(reading.roles, predicted=None, predicted_as=(), score_is=said)
    own = Reading(copy(reading.columns), roles)
    own.columns.names = list(file.titles)
    source = confidence.confidence_source(own, name, list(classes), alone=False)
    scores = reading.columns.numbers(name)
    if source is not None:
        predicted = predicted_classes(own, source, classes)
        if conventions.unmatched(predicted.names, classes):
            raise needs_two_classes()
        with reading.only_for([name]):
            reading.leave_out_missing(predicted.missing, [source])
        flagged = conventions.rows_meaning(predicted, classes, [1])
        scores = confidence.recover(own, name, source, flagged, classes[1])
    for finding in own.findings():
        reading.note(finding.message, rows=finding.rows)  # with no repair: the roles describe the main file
    return scores


def needs_two_classes() -> InputError:
    return InputError(
        "joined_classes",
        "A joined file predicts other classes than the two that are judged; remove that file, or choose "
        "other classes.",
        option="--join",
    )
