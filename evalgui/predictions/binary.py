"""Two classes, or one against the rest: which is positive, and each model's score for it."""

from collections.abc import Sequence

from evalgui.core.arrays import Booleans, Floats
from evalgui.messages import InputError, Message, listed, quoted
from evalgui.predictions import confidence
from evalgui.predictions.predictions import Predictions, Question
from evalgui.predictions.reading import Reading
from evalgui.predictions.roles import conventions
from evalgui.predictions.roles.matching import Matcher
from evalgui.predictions.roles.positive import choose_positive, split_others
from evalgui.predictions.roles.score_groups import ScoreGroup, known_classes
from evalgui.tables.class_columns import Classes
from evalgui.tables.column_use import Use


def read_binary(
    reading: Reading, label: Classes, groups: list[ScoreGroup], singles: list[str]
) -> Predictions:
    columns = reading.columns
    known = _with_absent_class(reading, label, groups)
    odd = conventions.strays(label, or_rare=True)
    # Once the user has named the positive class, a rare class is an ordinary one.
    unclear = odd if reading.roles.positive is None else conventions.strays(label, or_rare=False)
    matcher = Matcher([name for name in known if name not in odd])
    named = {column: name for column in singles if (name := matcher.class_named_by(column))}
    if "1" not in columns.names:
        named.pop("0", None)  # pandas calls a lone unnamed column 0, whichever class it scores
    positive = choose_positive(reading, known, odd, named)
    negatives = split_others(reading, label, known, unclear)
    sides = _HardPredictions(positive, negatives)

    models: dict[str, tuple[str, Floats]] = {}
    for group in groups:
        index = _position(reading, group, positive)
        models[group.columns[0]] = group.column(index), group.values(columns, index)
    for column in singles:
        source = confidence.confidence_source(reading, column, known, alone=len(groups) + len(singles) == 1)
        if source is None:
            models[column] = column, columns.numbers(column)
            if named.get(column, positive) != positive:
                _note_other_class(reading, column, named[column], positive)
            continue
        reading.settle(predicted=source, confidence_of_predicted=True)
        if sides.are_two(reading, source, known, odd):
            flagged = sides.flagged(reading, source)
            models[column] = column, confidence.recover(reading, column, source, flagged, positive)
        else:
            confidence.note_unrecoverable(reading, column, source, positive)

    predicted = sides.flagged(reading, reading.roles.predicted) if reading.roles.predicted else None
    actual = label.rows_of([label.names.index(positive)] if positive in label.names else [])
    usual = [name for name in negatives if name not in odd] or negatives
    negative = usual[0] if len(usual) == 1 else conventions.all_but(positive)
    scores = dict(models[column] for column in reading.roles.scores if column in models)
    return reading.finish("binary", (negative, positive), actual, scores, predicted)


class _HardPredictions:
    """Hard predictions as positive or negative."""

    def __init__(self, positive: str, negatives: Sequence[str]) -> None:
        self._classes = [positive, *negatives]

    def are_two(self, reading: Reading, column: str, known: list[str], odd: list[str]) -> bool:
        predicted = reading.columns.classes(column, Use.PREDICTED)
        usual = [name for name in predicted.names if not conventions.is_stray_name(name)]
        return len(usual) <= 2 and (len(known) - len(odd) <= 2 or reading.roles.other_classes == "skip")

    def flagged(self, reading: Reading, column: str) -> Booleans:
        predicted = reading.columns.classes(column, Use.PREDICTED)
        matches = conventions.counterparts(predicted.names, self._classes)
        unknown = [code for code, index in enumerate(matches) if index is None]
        undecided = [code for code in unknown if conventions.is_stray_name(predicted.names[code])]
        foreign = [predicted.names[code] for code in unknown if code not in undecided]
        if foreign and (len(unknown) == len(matches) or (len(matches) == 2 == len(self._classes))):
            raise mismatch(reading, column, foreign, self._classes)
        reading.leave_out_missing(predicted.missing, [column])
        if reading.roles.other_classes == "skip":
            undecided = unknown
        if undecided:
            names = listed(predicted.names[code] for code in undecided)
            why = Message("other_prediction", "the prediction {classes}", classes=names)
            reading.leave_out(predicted.rows_of(undecided), why)
        return predicted.rows_of([code for code, index in enumerate(matches) if index == 0])


def mismatch(reading: Reading, column: str, found: Sequence[str], known: Sequence[str]) -> InputError:
    question = Question(
        "other_predicted_classes",
        "Column {column} predicts {found}, but the true classes are {classes}; "
        "spell them alike or choose another column.",
        option="--predicted",
        column=quoted(column),
        found=listed(found),
        classes=listed(known),
    )
    return reading.ask(question, predicted=None)


def _with_absent_class(reading: Reading, label: Classes, groups: list[ScoreGroup]) -> list[str]:
    """The label's classes, and any that it lacks but the scores or predictions name."""
    known = known_classes(label)
    others: Sequence[str] = ()
    if groups:
        others = groups[0].classes
    elif len(known) == 1 and reading.roles.predicted:
        others = reading.columns.classes(reading.roles.predicted, Use.PREDICTED).names
    matches = conventions.counterparts(others, known)
    if all(index is None for index in matches):
        return known
    return known + [name for name, index in zip(others, matches, strict=True) if index is None]


def _position(reading: Reading, group: ScoreGroup, positive: str) -> int:
    if positive not in group.classes:
        question = Question(
            "class_without_score",
            "The class {classes} has no score in {columns}; add one, or choose other score columns.",
            option="--score",
            classes=quoted(positive),
            columns=listed(group.columns),
        )
        raise reading.ask(question)
    return group.classes.index(positive)


def _note_other_class(reading: Reading, column: str, named: str, positive: str) -> None:
    reading.note(
        Message(
            "score_names_other_class",
            "The name of {column} says that it scores {named}, but the positive class is {positive}, "
            "so the results may be reversed.",
            column=quoted(column),
            named=quoted(named),
            positive=quoted(positive),
        ),
        Message("use_positive", "Make {name} the positive class", name=quoted(named)),
        positive=named,
    )
