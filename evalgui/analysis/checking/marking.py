"""A reader's verdict on a row becomes a correction. It takes no time, since nothing is computed again yet."""

from dataclasses import replace

import numpy as np

from evalgui.analysis.analysing import analyse
from evalgui.analysis.analysis import Analysis
from evalgui.analysis.choices import Choices
from evalgui.predictions.corrections.correction import NO_LABEL, Correction, Verdict, merged
from evalgui.predictions.corrections.placing import (
    NOT_IN_USE,
    UNLABELLED,
    LabelCell,
    class_names,
    classes_at,
)
from evalgui.predictions.corrections.row_identity import data_hash, positions_among
from evalgui.predictions.predictions import Predictions
from evalgui.progress import Progress


def can_correct(analysis: Analysis) -> bool:
    """Corrections belong to the rows of the file that was opened, and never to a second one's."""
    return analysis.predictions.has_rows and analysis.file_in_view is analysis.first_file


def as_read(analysis: Analysis) -> Predictions:
    """All rows of the file, with the file's own labels."""
    file = analysis.first_file
    return file.corrections.as_read if file.corrections else file.predictions


def label_in_view(analysis: Analysis) -> str | None:
    return analysis.choices.target if analysis.predictions.task == "multilabel" else None


def class_in_file(analysis: Analysis, spot: LabelCell) -> int:
    return int(classes_at(as_read(analysis), np.array([spot.row]), spot.label)[0])


def marks_of(analysis: Analysis) -> dict[LabelCell, Correction]:
    """All that has been said of the file's rows, applied or not."""
    file, waiting = analysis.first_file, analysis.choices.new_corrections
    predictions, found = file.predictions, dict(file.corrections.marks if file.corrections else {})
    own_hash, is_multilabel = waiting and data_hash(predictions.table), predictions.task == "multilabel"
    columns = predictions.classes if is_multilabel else [_label_column(predictions)]
    known = (None, *class_names(predictions))
    for one in waiting:
        if one.row and one.data == own_hash and one.column in columns and one.label in known:
            found[LabelCell(one.row - 1, one.column if is_multilabel else None)] = one
    return found


def _label_column(predictions: Predictions) -> str:
    return ", ".join(predictions.roles.labels)


def correction_of(analysis: Analysis, spot: LabelCell, answer: int | Verdict) -> Correction | None:
    """`answer` is the true class, as its position among `class_names`, or else "right" or "unsure".

    It gives None where that cannot be said: of a row that is left out, or "right" of one with no label.
    """
    predictions, now = analysis.first_file.predictions, class_in_file(analysis, spot)
    if now == NOT_IN_USE or (now == UNLABELLED and answer == "right"):
        return None
    names = class_names(predictions)
    found = Correction(
        answer if isinstance(answer, str) else "right",
        was=NO_LABEL if now == UNLABELLED else names[now],
        column=spot.label or _label_column(predictions),
        row=spot.row + 1,
        data=data_hash(predictions.table),
        model_agreed=None if now == UNLABELLED else _model_agrees(analysis, spot, now),
    )
    if isinstance(answer, str) or answer == now:
        return found
    return replace(found, verdict="wrong", label=names[answer])


def _model_agrees(analysis: Analysis, spot: LabelCell, true_class: int) -> bool | None:
    name, classes = spot.label or analysis.choices.target, analysis.basis.classes
    rows = analysis.predictions.of(name) if name else analysis.predictions
    position = int(positions_among(rows, np.array([spot.row]))[0])
    if position < 0:
        return None
    if classes and rows.task == "multiclass":
        return int(classes.answers[0][position]) == true_class
    target, threshold = analysis.nearest_outcome(str(name)).deciding
    return bool(target.ranking.flags(target.subject.scores[position], threshold)) == bool(true_class)


def with_new(choices: Choices, corrections: list[Correction]) -> Choices:
    return replace(choices, new_corrections=merged(choices.new_corrections, corrections))


def with_all_applied(choices: Choices) -> Choices:
    return replace(choices, corrections=choices.all_corrections, new_corrections=())


def without_corrections(choices: Choices) -> Choices:
    return replace(choices, corrections=(), new_corrections=())


def has_changes(analysis: Analysis) -> bool:
    placed = analysis.first_file.corrections
    return bool(placed and placed.changes)


def before_corrections(analysis: Analysis, progress: Progress) -> Analysis:
    """The same choices on the file's own labels. Any goal is solved on those, and any model fitted."""
    return analyse(without_corrections(analysis.choices), analysis, progress).compute()
