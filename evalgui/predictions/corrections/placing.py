"""Corrections find their rows, and change the true classes there. One that is in any doubt is held back."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from evalgui.core.arrays import Integers
from evalgui.messages import N_
from evalgui.predictions.corrections.correction import NO_LABEL, Correction
from evalgui.predictions.corrections.row_identity import case_rows, data_hash, positions_among, rows_with_ids
from evalgui.predictions.predictions import Predictions
from evalgui.predictions.roles import conventions
from evalgui.progress import Progress
from evalgui.tables.table import name_key
from evalgui.tables.values import class_key

FLAGS = ("0", "1")  # the classes of one label among several
UNLABELLED, NOT_IN_USE = -1, -2
_OTHER_DATA = N_("the data has changed, and no ID finds the row")
_NO_ROWS = N_("a tally has no rows")
_NO_SUCH_ID = N_("no row has that ID")
_SEVERAL_ROWS = N_("several rows have that ID")
_OTHER_COLUMN = N_("they are about another column of labels")
_OTHER_CLASS = N_("the data has no such class")
_OTHER_LABEL = N_("the row's label in the file is no longer the one that was read")


class LabelCell(NamedTuple):
    """One label of the data."""

    row: int  # of the table, counted from 0
    label: str | None = None  # which one, where a row has several


@dataclass(frozen=True, eq=False)
class Placed:
    as_read: Predictions
    marks: Mapping[LabelCell, Correction]  # those on rows in use, each with `was` filled in
    changes: Mapping[LabelCell, int]  # the new class, as its position among the classes
    held: Mapping[str, int]  # how many are held back for each reason

    def changed_rows(self, among: Predictions) -> Integers:
        rows = np.unique(np.array([spot.row for spot in self.changes], np.int64))
        return rows[positions_among(among, rows) >= 0]


def class_names(predictions: Predictions) -> tuple[str, ...]:
    """The classes that a correction can give."""
    return FLAGS if predictions.task == "multilabel" else predictions.classes


def class_index(predictions: Predictions, name: str) -> int | None:
    """The position of a class among `class_names`. Of two sides, any class on one stands for that side."""
    keys, key = [*map(class_key, class_names(predictions))], class_key(name)
    if key in keys:
        return keys.index(key)
    if predictions.task == "multilabel":
        return None if (is_set := conventions.polarity(name)) is None else int(is_set)
    if predictions.task == "binary":
        if key in map(class_key, predictions.roles.positives):
            return 1
        is_negative = key in map(class_key, predictions.negative_classes)
        return 0 if is_negative or conventions.is_all_but(name, predictions.classes[1]) else None
    return None


def classes_at(predictions: Predictions, rows: Integers, label: str | None) -> Integers:
    """The true class of each of the table's `rows`, or else UNLABELLED or NOT_IN_USE."""
    own = predictions.of(label) if label else predictions
    actual = own.actual[own.classes.index(label)] if label and own.actual.ndim > 1 else own.actual
    found, places = np.full(len(rows), NOT_IN_USE), positions_among(own, rows)
    for one in (own, *own.by_model.values()):
        found[positions_among(one.unlabelled, rows) >= 0] = UNLABELLED
    found[places >= 0] = actual[places[places >= 0]]
    return found


def place(corrections: Sequence[Correction], predictions: Predictions, progress: Progress) -> Placed:
    if not predictions.has_rows:
        return Placed(predictions, {}, {}, {_NO_ROWS: len(corrections)})
    marks: dict[LabelCell, Correction] = {}
    changes: dict[LabelCell, int] = {}
    reasons: list[str] = []
    by_label: dict[str | None, list[tuple[int, Correction]]] = {}
    labels = {column: _label_of(column, predictions) for column in {one.column for one in corrections}}
    for one, row in zip(corrections, _rows_of(corrections, predictions, progress), strict=True):
        if labels[one.column] is _OTHER_COLUMN:
            reasons.append(_OTHER_COLUMN)
        elif isinstance(row, str):
            reasons.append(row)
        else:
            by_label.setdefault(labels[one.column], []).append((row, one))
    written = {name for one in corrections for name in (one.was, one.label) if name}
    index_of = {name: class_index(predictions, name) for name in written} | {NO_LABEL: UNLABELLED}
    for label, found in by_label.items():
        in_file = classes_at(predictions, np.array([row for row, _one in found]), label).tolist()
        for (row, one), now in zip(found, in_file, strict=True):
            if now == NOT_IN_USE:
                continue
            new = index_of[one.label] if one.label else now
            if new is None:
                reasons.append(_OTHER_CLASS)
            elif one.was is not None and index_of[one.was] != now and not (one.label and new == now):
                reasons.append(_OTHER_LABEL)
            else:
                spot = LabelCell(row, label)
                was = NO_LABEL if now == UNLABELLED else class_names(predictions)[now]
                marks[spot] = replace(one, was=was)
                if one.label and new == now:  # the file has it so already
                    marks[spot] = replace(one, was=was, verdict="right", label=None, is_blind=False)
                changes.pop(spot, None)
                if now not in (new, UNLABELLED):
                    changes[spot] = new
    return Placed(predictions, marks, changes, {why: reasons.count(why) for why in dict.fromkeys(reasons)})


def _label_of(column: str, predictions: Predictions) -> str | None:
    """Which of several labels a column is, or _OTHER_COLUMN. A column that has gone may have been renamed."""
    if predictions.task == "multilabel":
        return next(
            (one for one in predictions.classes if class_key(one) == class_key(column)), _OTHER_COLUMN
        )
    others = set(predictions.table.names) - set(predictions.roles.labels)
    return _OTHER_COLUMN if name_key(column) in map(name_key, others) else None


def _rows_of(
    corrections: Sequence[Correction], predictions: Predictions, progress: Progress
) -> list[int | str]:
    """Give each correction's row, or the reason that it has none."""
    table, own_hash = predictions.table, data_hash(predictions.table, progress)
    names = {name_key(name): name for name in table.names}
    by_id = {}
    for column in {one.id_column for one in corrections if one.id_column}:
        if name := names.get(name_key(column)):
            ids = list({one.id for one in corrections if one.id and one.id_column == column})
            by_id[column] = rows_with_ids(table, name, ids, progress)

    def candidates(one: Correction) -> list[int]:
        own = [one.row - 1] if one.row and one.data == own_hash else []
        if not (one.id and one.id_column in by_id):
            return own
        rows = by_id[one.id_column].get(one.id, [])
        if own and own[0] in rows:
            return own
        return rows[:1] if one.id_column == predictions.roles.first_of else rows

    found = list(map(candidates, corrections))
    numbers = np.array([row for rows in found for row in rows], np.int64)
    case_of = dict(zip(numbers.tolist(), case_rows(predictions, numbers).tolist(), strict=True))

    def only_row(one: Correction, rows: list[int]) -> int | str:
        if len(cases := {case_of[row] for row in rows}) == 1:
            return cases.pop()
        return _SEVERAL_ROWS if cases else _NO_SUCH_ID if one.id and one.id_column in by_id else _OTHER_DATA

    return list(map(only_row, corrections, found))


def with_changes(predictions: Predictions, changes: Mapping[LabelCell, int]) -> Predictions:
    """Give these rows their new true classes. Scores and weights are shared, not copied."""

    def changed(own: Predictions, only: str | None = None) -> Predictions:
        spots = [spot for spot in changes if only is None or spot.label in (None, only)]
        places = positions_among(own, np.array([spot.row for spot in spots], np.int64)).tolist()
        actual = own.actual.copy()
        for spot, position in zip(spots, places, strict=True):
            if position >= 0:
                line = actual[own.classes.index(spot.label)] if spot.label and actual.ndim > 1 else actual
                line[position] = changes[spot]
        by_model = {name: changed(one, name) for name, one in own.by_model.items()}
        return replace(own, actual=actual, by_model=by_model)

    return changed(predictions) if changes else predictions
