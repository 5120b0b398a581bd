"""A table in which no row has a label: it has two classes, and its rows are only decided."""

from dataclasses import replace

import numpy as np

from evalgui.messages import InputError, Message
from evalgui.predictions import identifiers
from evalgui.predictions.binary import read_binary
from evalgui.predictions.column_roles import Roles
from evalgui.predictions.columns import Columns
from evalgui.predictions.predictions import Predictions
from evalgui.predictions.reading import Reading
from evalgui.predictions.roles.label_column import empty_label
from evalgui.predictions.roles.label_fit import OUTCOME, could_be_label, name_rank
from evalgui.predictions.roles.score_choice import choose_scores
from evalgui.predictions.roles.score_columns import named_scores
from evalgui.predictions.roles.score_groups import group_scores
from evalgui.progress import unwatched
from evalgui.tables.class_columns import Classes
from evalgui.tables.name_hints import Hint
from evalgui.tables.table import Table, name_key


def plainly_lacks_labels(reading: Reading) -> bool:
    """Whether the score is clear, and no other column could be the true class by its name or its values."""
    columns, roles = reading.columns, reading.roles
    scores = roles.scores or named_scores(reading)
    if not (roles.scores or len(scores) == 1) or any(columns.sketch(name).is_vector for name in scores):
        return False
    if not _can_do_without(roles):
        return False
    return not any(_may_be_label(columns, name) for name in reading.free_columns() if name not in scores)


def _may_be_label(columns: Columns, name: str) -> bool:
    """A column that starts blank may have classes further down, and a "prediction" may be misnamed."""
    is_named_so = name_rank(columns, name) >= OUTCOME or bool(columns.hint(name) & Hint.PREDICTED)
    return is_named_so or could_be_label(columns, name) or not columns.sketch(name).sample


def _can_do_without(roles: Roles) -> bool:
    return not (roles.truth or roles.joined) and roles.task in (None, "binary")


def has_lost_labels(roles: Roles, table: Table) -> bool:
    """Whether other data for these two-class roles has a blank label column, or nothing named like one."""
    if roles.task != "binary" or len(roles.labels) != 1 or not table.has_rows:
        return False
    columns = Columns(table, unwatched)
    for name in columns.names:
        if name_key(name) == name_key(roles.labels[0]):
            return not columns.sketch(name).sample and not columns.classes(name).names
    return all(name_rank(columns, name) < OUTCOME for name in Reading(columns, roles).free_columns())


def without_labels(roles: Roles) -> Roles:
    return replace(roles, labels=(), truth=None, negative_scores=None, no_labels=True)


def read_without_labels(reading: Reading) -> Predictions:
    """Read a table that has no label column, or one that is blank throughout."""
    columns, roles = reading.columns, reading.roles
    if not _can_do_without(roles):
        if roles.labels:
            raise empty_label(roles.labels[0])
        raise InputError(
            "labels_needed",
            "Only one file of two-class scores can be read without labels; choose the true class.",
            option="--label",
        )
    reading.lacks_all_labels = True
    reading.settle(task="binary", positives=roles.positives or (() if roles.negatives else ("1",)))
    names = (*reading.roles.positives, *roles.negatives)
    label = Classes(names, (0,) * len(names), np.empty(0, np.int8))
    choose_scores(reading, label)
    output = reading.roles.scores[0] if reading.roles.scores else str(reading.roles.predicted)
    size = len(columns.cells(output, numeric=bool(reading.roles.scores)))
    label = Classes(label.names, label.counts, np.full(size, -1, np.int8))
    if not roles.labels:
        reading.settle(no_labels=True)
        reading.leave_out_unlabelled(label.missing, Message("no_label_column", "no label"))
        identifiers.check_repeats(reading, identifiers.id_column(reading), size)
    groups, singles = group_scores(reading, label)
    return read_binary(reading, label, groups, singles)
