"""One true class a row out of many, with a score for each class or with hard predictions."""

from collections.abc import Sequence
from copy import copy
from dataclasses import replace
from functools import partial

from evalgui.core.arrays import Floats, Integers
from evalgui.messages import N_, InputError, Message, listed, quoted
from evalgui.predictions.class_model import ClassModel
from evalgui.predictions.joins.joined_table import score_file_with
from evalgui.predictions.predictions import Predictions
from evalgui.predictions.questions import Question
from evalgui.predictions.reading import Reading
from evalgui.predictions.roles import conventions
from evalgui.predictions.roles.matching import Matcher
from evalgui.predictions.roles.positive import refuse_grouped_classes
from evalgui.predictions.roles.predicted_column import only_one
from evalgui.predictions.roles.score_groups import ScoreGroup, known_classes
from evalgui.predictions.roles.spelling import (
    mismatch,
    note_only_predicted,
    predicted_classes,
    prediction_columns,
    with_given_meanings,
)
from evalgui.tables.class_columns import Classes
from evalgui.tables.column_use import Use


def is_multiclass(reading: Reading, label: Classes, groups: list[ScoreGroup], singles: list[str]) -> bool:
    roles = reading.roles
    if roles.task is not None or roles.names_a_side:
        return roles.task == "multiclass"
    known = known_classes(label)
    usual = set(known) - set(conventions.strays(label, or_rare=True))
    if groups:
        return len(groups[0].classes) > 2 or len(usual) > 2
    if singles and len(label.names) <= 2:
        return False
    source = _source(reading, label, singles)
    if source is None:
        return False
    # A class that the model predicts is no stray.
    predicted = with_given_meanings(reading, source).names
    classes = usual | set(known).intersection(conventions.respelt(predicted, known))
    extra = [name for name in conventions.unmatched(predicted, known) if not conventions.is_stray_name(name)]
    is_misspelt = len(extra) == len(predicted) or len(predicted) == 2 == len(known)
    return len(classes) + (0 if is_misspelt else len(extra)) > 2


def read_multiclass(
    reading: Reading, label: Classes, groups: list[ScoreGroup], singles: list[str]
) -> Predictions:
    refuse_grouped_classes(reading)
    reading.settle(positives=())
    if not groups:
        return _read_predictions(reading, label, singles)
    groups = sorted(groups, key=lambda one: min(map(reading.roles.scores.index, one.columns)))
    file_of = partial(score_file_with, reading.columns.table)
    singles = singles or [
        n for one in groups for n in one.columns if file_of(n) is not file_of(one.columns[0])
    ]
    if singles:
        reading.settle(scores=tuple(name for name in groups[0].columns if name not in singles))
        raise Question(
            "several_models",
            "Each model needs a score for every class, and {columns} do not make up such a set; choose all "
            "of its columns, or none.",
            option="--score",
            columns=listed(singles),
        )
    group = groups[0]
    present, scored = set(label.names), set(group.classes)
    unscored = [name for name in label.names if name not in scored]
    if unscored and (reading.roles.other_classes != "skip" or len(unscored) == len(label.names)):
        raise class_without_score(unscored)
    actual = label.positions_in(group.classes)
    if unscored:
        why = Message("other_class", "the class {classes}", classes=listed(unscored))
        reading.leave_out(label.rows_of(unscored), why)
    note_absent(reading, [name for name in group.classes if name not in present])
    predicted = None
    if reading.roles.predicted:
        classes, predicted = _predicted(reading, reading.roles.predicted, group.classes)
        if len(classes) > len(group.classes):
            raise class_without_score(classes[len(group.classes) :])
    scores, *others = (_scores_of(reading, one, group.classes, len(groups) > 1) for one in groups)
    for other, theirs in zip(groups[1:], others, strict=True):
        reading.add_rival(other.columns, ClassModel(theirs))
    if extra := _add_predicting_rivals(reading, group.classes)[len(group.classes) :]:
        raise class_without_score(extra)
    return reading.finish("multiclass", group.classes, actual, scores, predicted)


def _scores_of(
    reading: Reading, group: ScoreGroup, classes: Sequence[str], has_rivals: bool
) -> dict[str, Floats]:
    """One model's scores, in the order of `classes`."""
    order = places_of_classes(group, classes)
    values = group.judged_values(reading, has_rivals)
    return {name: values[index] for name, index in zip(classes, order, strict=True)}


def places_of_classes(group: ScoreGroup, classes: Sequence[str]) -> list[int]:
    """Where each of the first model's `classes` is among another model's."""
    own = conventions.respelt(group.classes, classes)
    if odd := set(own) ^ set(classes):
        raise Question(
            "models_differ_in_classes",
            "Only some of the models have a score for {classes}; give every model the same classes.",
            option="--score",
            classes=listed(sorted(odd)),
        )
    places = {name: index for index, name in enumerate(own)}
    return [places[name] for name in classes]


def _add_predicting_rivals(reading: Reading, classes: tuple[str, ...]) -> tuple[str, ...]:
    """Add the models that have only hard predictions. Return the classes, with any that only they predict."""
    for column in reading.roles.also_predicted:
        own = copy(reading)
        # What a prediction means was said of the first model, and holds for one that spells them alike.
        if not conventions.unmatched(reading.columns.classes(column, Use.PREDICTED).names, classes):
            own.settle(predicted_as=())
        classes, predicted = _predicted(own, column, classes)
        reading.add_rival([column], ClassModel(predicted=predicted))
    return classes


def class_without_score(classes: Sequence[str]) -> InputError:
    return Question(
        "class_without_score",
        "No score column is named after {classes}; name a column after each class, or choose other columns.",
        option="--other-classes skip" if all(map(conventions.is_stray_word, classes)) else "--score",
        classes=listed(classes),
    )


def note_absent(reading: Reading, classes: Sequence[str]) -> None:
    if classes:
        template = N_("There are scores for {classes}, but no row has such a true class.")
        reading.note(Message("class_without_rows", template, classes=listed(classes)))


def _source(reading: Reading, label: Classes, singles: list[str]) -> str | None:
    """The column of predictions. A column that lists the highest scores serves as one."""
    columns = reading.columns
    if len(singles) == 1 and columns.sketch(singles[0]).is_vector and columns.vectors(singles[0]).is_partial:
        return singles[0]
    candidates = prediction_columns(reading, known_classes(label))
    return only_one(candidates) if candidates else None


def _read_predictions(reading: Reading, label: Classes, singles: list[str]) -> Predictions:
    source = _source(reading, label, singles)
    named = Matcher(label.names).class_named_by(singles[0]) if singles else None
    if source is None or named or len(singles) > 1:
        raise class_without_score([name for name in label.names if name != named])
    reading.settle(predicted=source)
    ordered = sorted(label.names, key=_natural_order)
    classes, predicted = _predicted(reading, source, ordered)
    classes = _add_predicting_rivals(reading, classes)
    if len(classes) < 2:
        classes += (conventions.opposite(classes[0]),)
    confidence = None
    if singles and reading.roles.confidence_of_predicted is not False:
        confidence = reading.columns.numbers(singles[0])
        reading.settle(score_is="confidence")
        message = Message(
            "confidence_of_predicted",
            "{score} is read as the confidence of the class in {predicted}, since there is no score for "
            "each class.",
            score=quoted(singles[0]),
            predicted=quoted(source),
        )
        reading.note(message)
    return reading.finish("multiclass", classes, label.positions_in(classes), {}, predicted, confidence)


def _predicted(reading: Reading, column: str, known: Sequence[str]) -> tuple[tuple[str, ...], Integers]:
    """The predictions as indexes in `known`, extended by the classes that are only ever predicted."""
    predicted = predicted_classes(reading, column, known)
    extra = conventions.unmatched(predicted.names, known)
    if extra and len(extra) == len(predicted.names):
        raise mismatch(reading, column, extra, known)
    if extra:
        note_only_predicted(reading, column, predicted, extra)
    reading.leave_out_missing(predicted.missing, [column])
    classes = (*known, *extra)
    respelt = replace(predicted, names=tuple(conventions.respelt(predicted.names, known)))
    return classes, respelt.positions_in(classes)


def _natural_order(name: str) -> tuple[int, int, str]:
    key = conventions.plain_key(name)
    return (0, int(key), "") if key.removeprefix("-").isdecimal() else (1, 0, key)
