"""Which class is positive, and what becomes of classes beyond the two."""

from collections.abc import Iterable

import numpy as np

from evalgui.messages import Message, listed, quoted
from evalgui.predictions.predictions import Question
from evalgui.predictions.reading import Reading
from evalgui.predictions.roles import conventions
from evalgui.tables.class_columns import Classes
from evalgui.tables.name_hints import subject_of


def unknown_class(column: str, name: str, classes: Iterable[str]) -> Question:
    return Question(
        "unknown_class",
        "Column {column} has no class {name}; choose one of {classes}.",
        option="--positive",
        column=quoted(column),
        name=quoted(name),
        classes=listed(classes),
    )


def which_positive(column: str, classes: Iterable[str]) -> Question:
    return Question(
        "which_positive",
        "It is not plain which class of {column} is the positive one; choose from {classes}.",
        option="--positive",
        column=quoted(column),
        classes=listed(classes),
    )


def choose_positive(reading: Reading, known: list[str], odd: list[str], named: dict[str, str]) -> str:
    """Settle the positive class. `odd` are stray classes; `named` has the class in each score's name."""
    column = reading.roles.labels[0]
    if reading.roles.positive is not None:
        (index,) = conventions.counterparts([reading.roles.positive], known)
        if index is None and len(known) == 1:
            return reading.roles.positive  # a day without fraud has one class, and no row is positive
        if index is None:
            raise reading.ask(unknown_class(column, reading.roles.positive, known), positive=None)
        reading.settle(positive=known[index])
        return known[index]

    usual = [name for name in known if name not in odd]
    positive = (
        next(filter(conventions.polarity, usual), None) if conventions.are_conventional(usual) else None
    )
    if len(set(named.values())) == 1 and (len(usual) <= 2 or reading.roles.task == "binary"):
        score, name = next(iter(named.items()))
        if positive in (None, name):
            positive = name
        elif len(reading.roles.scores) == 1:
            positive = name
            message = Message(
                "positive_from_name",
                "The positive class is {name}, because the score column {column} is named after it.",
                name=quoted(name),
                column=quoted(score),
            )
            reading.note(message)
    if positive is None and not named:
        positive = _by_meaning(reading, usual)
    if positive is None:
        if len(usual) > 2:
            question = Question(
                "which_positive",
                "Column {column} has {count:,} classes ({classes}); choose the positive one, to be judged "
                "against the rest, or a score column for each class.",
                option="--positive",
                column=quoted(column),
                count=len(known),
                classes=listed(known),
            )
        else:
            question = which_positive(column, usual)
        raise reading.ask(question, task="binary", positive=conventions.likely_positive(usual))
    reading.settle(positive=positive)
    return positive


def _by_meaning(reading: Reading, usual: list[str]) -> str | None:
    """Take a class such as `fraud` as positive, with a notice: the score may still be that of `ok`."""
    alarm = conventions.alarm_among(usual)
    if alarm is None:
        return None
    scores = reading.roles.scores
    if len(scores) == 1 and any(subject_of(name) in subject_of(scores[0]) for name in usual):
        return None  # such as `p_not_spam`
    (other,) = (name for name in usual if name != alarm)
    message = Message(
        "positive_from_meaning",
        "{name} is taken for the positive class, and {other} for the negative one.",
        name=quoted(alarm),
        other=quoted(other),
    )
    reading.note(
        message, Message("use_positive", "Make {name} the positive class", name=quoted(other)), positive=other
    )
    return alarm


def split_others(reading: Reading, label: Classes, known: list[str], odd: list[str]) -> list[str]:
    """The classes that count as negative. Rows of the remaining ones are left out."""
    positive, rule = reading.roles.positive or "", reading.roles.other_classes
    rest = [name for name in known if name != positive]
    if len(rest) <= 1:
        return rest or [conventions.opposite(positive)]
    counts = dict(zip(label.names, label.counts, strict=True))
    unclear = {name for name in rest if name in odd or (not odd and conventions.is_stray_word(name))}
    negative = max(
        rest,
        key=lambda name: (
            name not in unclear,
            conventions.are_conventional([name, positive]),
            counts.get(name, 0),
        ),
    )
    others = [name for name in rest if name != negative and name in counts]
    skipped = [name for name in others if rule == "skip" or (rule is None and name in unclear)]
    counted = [name for name in others if name not in skipped]
    if rule is None and bool(skipped) != bool(counted):
        reading.settle(other_classes="skip" if skipped else "negative")
    code_of = {name: code for code, name in enumerate(label.names)}
    column = quoted(reading.roles.labels[0])
    if skipped:
        rows = label.rows_of([code_of[name] for name in skipped])
        reading.leave_out(rows, Message("other_class", "the class {classes}", classes=listed(skipped)))
        message = Message(
            "stray_class",
            "Besides {positive} and {negative}, column {column} holds {classes}; "
            "those rows ({count:,}) are left out.",
            positive=quoted(positive),
            negative=quoted(negative),
            column=column,
            classes=listed(skipped),
            count=sum(counts[name] for name in skipped),
        )
        button = Message("count_as_negative", "Count them as negatives")
        reading.note(message, button, rows=np.flatnonzero(rows), other_classes="negative")
    if counted:
        message = Message(
            "stray_class",
            "Besides {positive} and {negative}, column {column} holds {classes}; "
            "those rows ({count:,}) count as negatives.",
            positive=quoted(positive),
            negative=quoted(negative),
            column=column,
            classes=listed(counted),
            count=sum(counts[name] for name in counted),
        )
        rows = label.rows_of([code_of[name] for name in counted])
        button = Message("leave_out", "Leave them out")
        reading.note(message, button, rows=np.flatnonzero(rows), other_classes="skip")
    left_out = set(skipped)
    return [name for name in rest if name not in left_out]
