"""Two classes, or one against the rest: which is positive, and each model's score for it."""

from collections.abc import Sequence
from dataclasses import replace

from evalgui.core.arrays import Booleans, Floats
from evalgui.messages import Message, listed, quoted
from evalgui.predictions import confidence
from evalgui.predictions.columns import Columns
from evalgui.predictions.joins.joined_scores import read_joined_score
from evalgui.predictions.joins.joined_table import label_file, score_file_with
from evalgui.predictions.predictions import Predictions
from evalgui.predictions.questions import Question
from evalgui.predictions.reading import Reading
from evalgui.predictions.roles import conventions
from evalgui.predictions.roles.graded_columns import graded_scores
from evalgui.predictions.roles.positive import TwoClasses, offer_positive, one_positive_only
from evalgui.predictions.roles.score_groups import ScoreGroup, known_classes
from evalgui.predictions.roles.scored_level import follow_level
from evalgui.predictions.roles.spelling import (
    mismatch,
    note_only_predicted,
    predicted_classes,
    with_given_meanings,
)
from evalgui.tables.class_columns import Classes


def read_binary(
    reading: Reading, label: Classes, groups: list[ScoreGroup], singles: list[str]
) -> Predictions:
    columns = reading.columns
    known = _with_filtered_classes(reading, _with_absent_class(reading, label, groups))
    joined = [name for name in singles if score_file_with(columns.table, name)]
    singles = [name for name in singles if name not in joined]
    # pandas calls a lone unnamed column 0, whichever class it scores.
    telling = [name for name in singles if name != "0" or "1" in columns.names]
    follow_level(reading, singles, known)
    sides = TwoClasses(reading, label, known, telling)
    positive = sides.names[1]

    models: dict[str, tuple[str, Floats]] = {}
    for group in groups:
        if len(sides.positives) > 1:
            raise one_positive_only(group.columns)
        if positive not in group.classes:
            raise Question(
                "class_without_score",
                "The class {classes} has no score in {columns}; add one, or choose other score columns.",
                option="--score",
                classes=quoted(positive),
                columns=listed(group.columns),
            )
        index = group.classes.index(positive)
        models[group.columns[0]] = group.column(index), group.judged_values(reading)[index]
    for column in singles:
        if (grades := graded_scores(reading, column, sides.negatives, sides.positives)) is not None:
            models[column] = column, grades
            continue
        source = confidence.confidence_source(reading, column, known, alone=len(groups) + len(singles) == 1)
        if source is None:
            models[column] = column, columns.numbers(column)
            if column in sides.named and sides.named[column] not in sides.positives:
                _note_other_class(reading, column, sides.named[column], positive)
            continue
        reading.settle(
            predicted=source, score_is="logits" if reading.roles.score_is == "logits" else "confidence"
        )
        if _predicts_two_classes(reading, source, sides):
            flagged = _flagged(reading, source, sides, label)
            models[column] = column, confidence.recover(reading, column, source, flagged, positive)
        else:
            confidence.note_unrecoverable(reading, column, source, positive)

    predicted = _flagged(reading, reading.roles.predicted, sides, label) if reading.roles.predicted else None
    scores = dict(models[column] for column in reading.roles.scores if column in models)
    if reading.roles.joined:
        scores |= {name: read_joined_score(reading, name, sides.names) for name in joined}
        scores = {name: scores[name] for name in reading.roles.scores if name in scores}
    predictions = reading.finish("binary", sides.names, label.rows_of(sides.positives), scores, predicted)
    score_columns = {name: group.columns for group in groups for name in group.columns}
    return replace(predictions, negative_classes=tuple(sides.negatives), score_columns=score_columns)


def _predicts_two_classes(reading: Reading, column: str, sides: TwoClasses) -> bool:
    predicted = with_given_meanings(reading, column)
    usual = [name for name in predicted.names if not conventions.is_stray_name(name)]
    return len(usual) <= 2 and (len(sides.usual) <= 2 or reading.roles.other_classes == "skip")


def _flagged(reading: Reading, column: str, sides: TwoClasses, label: Classes) -> Booleans:
    """Mark the rows that a column of hard predictions calls positive."""
    classes = [*sides.positives, *sides.negatives]
    if reading.roles.negatives:  # the model may predict a class that is on neither side
        classes = list(dict.fromkeys([*classes, *conventions.without_strays(label, or_rare=False)]))
    predicted = predicted_classes(reading, column, classes)
    unknown = conventions.unmatched(predicted.names, classes)
    # A code such as -1 means "no answer" only beside both answers.
    is_undecided = conventions.is_stray_name if len(predicted.names) > 2 else conventions.is_stray_word
    foreign = [name for name in unknown if not is_undecided(name)]
    if foreign and (len(unknown) == len(predicted.names) or len(predicted.names) == 2 == len(classes)):
        raise mismatch(reading, column, foreign, classes)
    reading.leave_out_missing(predicted.missing, [column])
    skips_all = reading.roles.other_classes == "skip"
    if foreign and not skips_all:
        note_only_predicted(reading, column, predicted, foreign)
    if undecided := [name for name in unknown if skips_all or name not in foreign]:
        why = Message("other_prediction", "the prediction {classes}", classes=listed(undecided))
        reading.leave_out(predicted.rows_of(undecided), why)
    return conventions.rows_meaning(predicted, classes, range(len(sides.positives)))


def _with_absent_class(reading: Reading, label: Classes, groups: list[ScoreGroup]) -> list[str]:
    """The label's classes, and any that it lacks but the scores or predictions name."""
    known = known_classes(label)
    others: Sequence[str] = ()
    if groups:
        others = groups[0].classes
    elif len(known) == 1 and reading.roles.predicted:
        others = with_given_meanings(reading, reading.roles.predicted).names
    absent = conventions.unmatched(others, known)
    return known + absent if len(absent) < len(others) else known


def _with_filtered_classes(reading: Reading, known: list[str]) -> list[str]:
    """Add the classes of the whole file, where a filter has removed a named class or a whole side."""
    roles = reading.roles
    if not (roles.where and roles.names_a_side and roles.labels):
        return known
    name = roles.labels[0]
    lacking = conventions.unmatched([*roles.positives, *roles.negatives], known)
    if not lacking and conventions.unmatched(known, roles.positives or roles.negatives):
        return known
    columns, file = reading.columns.unfiltered(name), label_file(reading.columns.table)
    if file and name in file.titles:
        columns, name = Columns(file.table, columns.allow_cancel), file.titles[name]
    return known + conventions.unmatched(columns.classes(name).names, known)


def _note_other_class(reading: Reading, column: str, named: str, positive: str) -> None:
    message = Message(
        "score_names_other_class",
        "The name of {column} says that it scores {named}, but the positive class is {positive}, "
        "so the results may be reversed.",
        column=quoted(column),
        named=quoted(named),
        positive=quoted(positive),
    )
    offer_positive(reading, message, named)
