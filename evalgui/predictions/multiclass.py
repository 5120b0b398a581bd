"""One true class a row out of many, with a score for each class or with hard predictions."""

from collections.abc import Sequence

import numpy as np

from evalgui.core.arrays import Integers
from evalgui.messages import InputError, Message, listed, quoted
from evalgui.predictions.binary import mismatch
from evalgui.predictions.predictions import Predictions, Question
from evalgui.predictions.reading import Reading
from evalgui.predictions.roles import conventions
from evalgui.predictions.roles.matching import Matcher
from evalgui.predictions.roles.predicted_column import only_one, predicted_candidates
from evalgui.predictions.roles.score_groups import ScoreGroup, known_classes
from evalgui.tables.class_columns import Classes
from evalgui.tables.column_use import Use


def is_multiclass(reading: Reading, label: Classes, groups: list[ScoreGroup], singles: list[str]) -> bool:
    roles = reading.roles
    if roles.task is not None or roles.positive is not None:
        return roles.task == "multiclass"
    odd = set(conventions.strays(label, or_rare=True))
    usual = [name for name in known_classes(label) if name not in odd]
    if groups:
        return len(groups[0].classes) > 2 or len(usual) > 2
    if singles and len(label.names) <= 2:
        return False
    source = _source(reading, label, singles)
    if source is None:
        return False
    # A class that the model predicts is no stray.
    predicted = reading.columns.classes(source, Use.PREDICTED).names
    matches = conventions.counterparts(predicted, known_classes(label))
    classes = {*usual, *(known_classes(label)[index] for index in matches if index is not None)}
    extra = [
        n for n, i in zip(predicted, matches, strict=True) if i is None and not conventions.is_stray_name(n)
    ]
    return len(classes) + (len(extra) if len(extra) < len(predicted) else 0) > 2


def read_multiclass(
    reading: Reading, label: Classes, groups: list[ScoreGroup], singles: list[str]
) -> Predictions:
    reading.settle(positive=None)
    if not groups:
        return _read_predictions(reading, label, singles)
    if len(groups) > 1 or singles:
        question = Question(
            "several_models",
            "Only one model at a time can be judged on more than two classes; choose the scores of one, "
            "such as {columns}.",
            option="--score",
            columns=listed(groups[0].columns),
        )
        raise reading.ask(question, scores=groups[0].columns)
    group = groups[0]
    index_of = {name: index for index, name in enumerate(group.classes)}
    unscored = [name for name in label.names if name not in index_of]
    if unscored and (reading.roles.other_classes != "skip" or len(unscored) == len(label.names)):
        raise class_without_score(reading, unscored)
    actual = label.recoded([index_of.get(name, -1) for name in label.names])
    if unscored:
        why = Message("other_class", "the class {classes}", classes=listed(unscored))
        reading.leave_out((actual < 0) & (label.codes >= 0), why)
    present = set(label.names)
    note_absent(reading, [name for name in group.classes if name not in present])
    predicted = None
    if reading.roles.predicted:
        classes, predicted = _predicted(reading, reading.roles.predicted, group.classes)
        if len(classes) > len(group.classes):
            raise class_without_score(reading, classes[len(group.classes) :])
    scores = {name: group.values(reading.columns, index) for index, name in enumerate(group.classes)}
    return reading.finish("multiclass", group.classes, actual, scores, predicted)


def class_without_score(reading: Reading, classes: Sequence[str]) -> InputError:
    question = Question(
        "class_without_score",
        "No score column is named after {classes}; name a column after each class, or choose other columns.",
        option="--other-classes skip" if all(map(conventions.is_stray_word, classes)) else "--score",
        classes=listed(classes),
    )
    return reading.ask(question)


def note_absent(reading: Reading, classes: Sequence[str]) -> None:
    if classes:
        reading.note(
            Message(
                "class_without_rows",
                "There are scores for {classes}, but no row truly belongs there.",
                classes=listed(classes),
            )
        )


def _source(reading: Reading, label: Classes, singles: list[str]) -> str | None:
    """The column of predictions. A column that lists the highest scores serves as one."""
    columns = reading.columns
    if len(singles) == 1 and columns.sketch(singles[0]).is_vector and columns.vectors(singles[0]).is_partial:
        return singles[0]
    candidates = predicted_candidates(reading, known_classes(label))
    return only_one(reading, candidates) if candidates else None


def _read_predictions(reading: Reading, label: Classes, singles: list[str]) -> Predictions:
    source = _source(reading, label, singles)
    named = Matcher(label.names).class_named_by(singles[0]) if singles else None
    if source is None or named or len(singles) > 1:
        raise class_without_score(reading, [name for name in label.names if name != named])
    reading.settle(predicted=source)
    ordered = sorted(label.names, key=_natural_order)
    classes, predicted = _predicted(reading, source, ordered)
    if len(classes) < 2:
        classes += (conventions.opposite(classes[0]),)
    index_of = {name: index for index, name in enumerate(classes)}
    actual = label.recoded([index_of[name] for name in label.names])
    confidence = None
    if singles and reading.roles.confidence_of_predicted is not False:
        confidence = reading.columns.numbers(singles[0])
        reading.settle(confidence_of_predicted=True)
        message = Message(
            "confidence_of_predicted",
            "{score} is read as the confidence of the class in {predicted}, since there is no score for "
            "each class.",
            score=quoted(singles[0]),
            predicted=quoted(source),
        )
        reading.note(message)
    return reading.finish("multiclass", classes, actual, {}, predicted, confidence)


def _predicted(reading: Reading, column: str, known: Sequence[str]) -> tuple[tuple[str, ...], Integers]:
    """The predictions as indexes in `known`, extended by the classes that are only ever predicted."""
    predicted = reading.columns.classes(column, Use.PREDICTED)
    matches = conventions.counterparts(predicted.names, known)
    if matches and all(index is None for index in matches):
        raise mismatch(reading, column, predicted.names, known)
    classes, indexes = list(known), []
    for name, index in zip(predicted.names, matches, strict=True):
        indexes.append(len(classes) if index is None else index)
        if index is None:
            classes.append(name)
    if len(classes) > len(known):
        message = Message(
            "class_only_predicted",
            "Column {column} predicts {classes}, but no row truly belongs there; check the spelling.",
            column=quoted(column),
            classes=listed(classes[len(known) :]),
        )
        reading.note(message, rows=np.flatnonzero(predicted.recoded(indexes) >= len(known)))
    reading.leave_out_missing(predicted.missing, [column])
    return tuple(classes), predicted.recoded(indexes)


def _natural_order(name: str) -> tuple[int, int, str]:
    key = conventions.plain_key(name)
    return (0, int(key), "") if key.removeprefix("-").isdecimal() else (1, 0, key)
