"""Predictions that spell the classes differently from the truth, such as words against digits."""

from collections.abc import Sequence
from itertools import permutations

import numpy as np

from evalgui.messages import InputError, Message, listed, quoted
from evalgui.predictions.column_roles import PredictedAs
from evalgui.predictions.questions import Question
from evalgui.predictions.reading import Reading
from evalgui.predictions.roles import conventions
from evalgui.predictions.roles.predicted_column import predicted_candidates
from evalgui.tables.class_columns import Classes
from evalgui.tables.column_use import Use
from evalgui.tables.name_hints import ANY_SCORE, NEVER_INFERRED, Hint, words_of
from evalgui.tables.values import class_key


class SpellingQuestion(Question):
    """Asks which of the true `classes` each of the `predictions` means."""

    predictions: tuple[str, ...]
    classes: tuple[str, ...]


def mismatch(reading: Reading, column: str, found: Sequence[str], known: Sequence[str]) -> SpellingQuestion:
    reading.settle(predicted=column)
    question = SpellingQuestion(
        "other_predicted_classes",
        "Column {column} predicts {found}, but the true classes are {classes}; say which class each "
        "prediction means, or choose another column.",
        option="--predicted-as, --predicted",
        column=quoted(column),
        found=listed(found),
        classes=listed(known),
    )
    written = reading.columns.classes(column, Use.PREDICTED).names
    question.predictions = tuple(sorted(written, key=lambda name: (name not in found, name)))
    question.classes = tuple(known)
    return question


def note_only_predicted(reading: Reading, column: str, predicted: Classes, names: Sequence[str]) -> None:
    message = Message(
        "class_only_predicted",
        "Column {column} predicts {classes}, but no row has such a true class; check the spelling.",
        column=quoted(column),
        classes=listed(names),
    )
    reading.note(message, rows=np.flatnonzero(predicted.rows_of(names)))


def prediction_columns(reading: Reading, known: Sequence[str]) -> list[str]:
    """The columns that predict these classes, or else those that are named so and spell them otherwise."""
    columns = reading.columns

    def fits(name: str) -> bool:
        is_plain = not columns.hint(name) & (ANY_SCORE | NEVER_INFERRED | Hint.TRUTH | Hint.TRAIT)
        head = columns.sketch(name).classes
        if not is_plain or head is None:
            return False
        if words_of(name)[-1:] == ("model",) and not conventions.are_conventional(head.names):
            return False  # `response_model` says which model answered
        # A few odd cells must not hide the column.
        sizes = (size for one, size in head.commonest_first() if not conventions.is_stray_word(one))
        usual, odd = np.split(np.fromiter(sizes, int), [max(len(known), 2)])
        return len(usual) > 0 and bool(odd.sum() <= conventions.RARE_SHARE * sum(head.counts))

    return predicted_candidates(reading, known) or list(filter(fits, reading.free_columns(Hint.PREDICTED)))


def predicted_classes(reading: Reading, column: str, known: Sequence[str]) -> Classes:
    """A column of predictions in the truth's spelling, as far as the user or the names tell it."""
    predicted = reading.columns.classes(column, Use.PREDICTED)
    meanings = _given(reading, column, predicted.names, known)
    if len(known) > 2 and _are_shifted(predicted.names, known):
        is_denied = any(name == meaning for name, meaning in meanings.items())
        if not is_denied and (unsaid := [name for name in predicted.names if name not in meanings]):
            raise mismatch(reading, column, unsaid, known)
    if meanings:
        meanings |= _by_elimination(reading, column, meanings, predicted.names, known)
    else:
        meanings = _by_names(reading, column, predicted.names, known)
    # Those for predictions that these rows lack are kept, for other rows.
    present = set(map(conventions.plain_key, predicted.names))
    kept = (one for one in reading.roles.predicted_as if conventions.plain_key(one.prediction) not in present)
    reading.apply(predicted_as=(*(PredictedAs(*pair) for pair in meanings.items()), *kept))
    return predicted.renamed(meanings)


def with_given_meanings(reading: Reading, column: str) -> Classes:
    """A column of predictions, renamed only as the user has said."""
    predicted = reading.columns.classes(column, Use.PREDICTED)
    given = {conventions.plain_key(one.prediction): one.meaning for one in reading.roles.predicted_as}
    keys = {name: conventions.plain_key(name) for name in predicted.names}
    return predicted.renamed({name: given[key] for name, key in keys.items() if key in given})


def _given(reading: Reading, column: str, names: Sequence[str], known: Sequence[str]) -> dict[str, str]:
    spelt = {conventions.plain_key(name): name for name in names}
    given = {conventions.plain_key(one.prediction): one for one in reading.roles.predicted_as}
    if given and names and not given.keys() & spelt.keys():
        raise InputError(
            "unknown_prediction",
            "Column {column} never predicts {name}; it holds {classes}.",
            option="--predicted-as",
            column=quoted(column),
            name=listed(one.prediction for one in given.values()),
            classes=listed(names),
        )
    meanings = {key: conventions.respelt([one.meaning], known)[0] for key, one in given.items()}
    return {spelt[key]: meaning for key, meaning in meanings.items() if key in spelt}


def _by_elimination(
    reading: Reading, column: str, meanings: dict[str, str], names: Sequence[str], known: Sequence[str]
) -> dict[str, str]:
    """Of two predictions and two classes, one pair settles the other."""
    rest = [name for name in names if name not in meanings and not conventions.is_stray_word(name)]
    free = [name for name in known if name not in meanings.values()]
    if not (len(known) == 2 and len(meanings) == len(rest) == len(free) == 1):
        return {}
    if class_key(rest[0]) in map(class_key, meanings.values()):
        raise mismatch(reading, column, rest, known)  # after -1=1, a 1 may mean either class
    return {rest[0]: free[0]}


def _by_names(reading: Reading, column: str, names: Sequence[str], known: Sequence[str]) -> dict[str, str]:
    """Pair two predictions with two classes, where the names on both sides say which is the positive one."""
    usual = [name for name in names if not conventions.is_stray_word(name)]
    if not conventions.unmatched(usual, known):
        return {}
    predictions, classes = _negative_then_positive(usual), _negative_then_positive(known)
    if not (predictions and classes):
        return {}
    message = Message(
        "predicted_as",
        "Column {column} spells the classes differently: {first} is read as {positive}, and {second} as "
        "{negative}.",
        column=quoted(column),
        first=quoted(predictions[1]),
        positive=quoted(classes[1]),
        second=quoted(predictions[0]),
        negative=quoted(classes[0]),
    )
    swapped = tuple(map(PredictedAs, predictions, reversed(classes)))
    reading.note(message, Message("swap_meanings", "Read them the other way"), predicted_as=swapped)
    return dict(zip(predictions, classes, strict=True))


def _negative_then_positive(names: Sequence[str]) -> tuple[str, str] | None:
    if len(names) != 2:
        return None
    for negative, positive in permutations(names):
        is_conventional = conventions.are_conventional(names) and conventions.polarity(positive)
        if is_conventional or conventions.is_all_but(negative, positive):
            return negative, positive
        if conventions.alarm_among(names) == positive:
            return negative, positive
    return None


def _are_shifted(names: Sequence[str], known: Sequence[str]) -> bool:
    """Whether one side counts the classes from 0, and the other from 1."""
    keys = [list(map(conventions.plain_key, side)) for side in (names, known)]
    if not all(key.isdecimal() for side in keys for key in side):
        return False
    predicted, true = (set(map(int, side)) for side in keys)
    shift = (0 in predicted) - (0 in true)
    return not predicted <= true and {number + shift for number in predicted} <= true
