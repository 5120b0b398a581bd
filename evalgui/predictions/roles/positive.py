"""Which class is positive, and what becomes of classes beyond the two."""

from collections.abc import Iterable

import numpy as np

from evalgui.messages import N_, Message, listed, quoted
from evalgui.predictions.predictions import Question
from evalgui.predictions.reading import Reading
from evalgui.predictions.roles import conventions
from evalgui.predictions.roles.matching import Matcher
from evalgui.tables.class_columns import Classes
from evalgui.tables.name_hints import subject_of

_ARE_LEFT_OUT = N_(
    "Besides {positive} and {negative}, column {column} holds {classes}; those rows ({count:,}) are left out."
)
_ARE_NEGATIVES = N_(
    "Besides {positive} and {negative}, column {column} holds {classes}; "
    "those rows ({count:,}) count as negatives."
)
COUNT_AS_NEGATIVE = Message("count_as_negative", "Count them as negatives")
LEAVE_OUT = Message("leave_out", "Leave them out")


class TwoClasses:
    """Settles which of the `known` classes is positive and which are negative, for a file or a tally."""

    def __init__(self, reading: Reading, label: Classes, known: list[str], scores: Iterable[str]) -> None:
        odd = conventions.strays(label, or_rare=True)
        # Once the user has named the positive class, a rare class is an ordinary one.
        unclear = odd if reading.roles.positive is None else conventions.strays(label, or_rare=False)
        self.usual = [name for name in known if name not in odd]
        matcher = Matcher(self.usual)
        self.named = {column: name for column in scores if (name := matcher.class_named_by(column))}
        self.positive = _choose_positive(reading, known, self.usual, self.named)
        self.negatives = _split_others(reading, label, known, unclear)
        plain = [name for name in self.negatives if name not in odd] or self.negatives
        self.names = (plain[0] if len(plain) == 1 else conventions.all_but(self.positive), self.positive)


def offer_positive(reading: Reading, message: Message, name: str) -> None:
    button = Message("use_positive", "Make {name} the positive class", name=quoted(name))
    reading.note(message, button, positive=name)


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
        "Cannot tell which class of {column} is the positive one; choose from {classes}.",
        option="--positive",
        column=quoted(column),
        classes=listed(classes),
    )


def _choose_positive(reading: Reading, known: list[str], usual: list[str], named: dict[str, str]) -> str:
    """Settle the positive class. `usual` has no stray classes; `named` has the class that a score names."""
    column = reading.roles.labels[0]
    if (given := reading.roles.positive) is not None:
        (index,) = conventions.counterparts([given], known)
        if index is None and len(known) == 1:
            return given  # a day without fraud has one class, and no row is positive
        reading.settle(positive=None if index is None else known[index])
        if index is None:
            raise unknown_class(column, given, known)
        return known[index]

    positive = None
    if conventions.are_conventional(usual):
        positive = next(filter(conventions.polarity, usual), None)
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
    if positive is not None:
        reading.settle(positive=positive)
        return positive
    reading.settle(task="binary", positive=conventions.likely_positive(usual))
    if len(usual) <= 2:
        raise which_positive(column, usual)
    raise Question(
        "which_positive",
        "Column {column} has {count:,} classes ({classes}); choose the positive one, to be judged "
        "against the rest, or a score column for each class.",
        option="--positive",
        column=quoted(column),
        count=len(known),
        classes=listed(known),
    )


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
    offer_positive(reading, message, other)
    return alarm


def _split_others(reading: Reading, label: Classes, known: list[str], odd: list[str]) -> list[str]:
    """Return the classes that count as negative, and leave out the rows of the remaining ones."""
    positive, rule = reading.roles.positive or "", reading.roles.other_classes
    rest = [name for name in known if name != positive]
    if len(rest) <= 1:
        return rest or [conventions.opposite(positive)]
    counts = dict(zip(label.names, label.counts, strict=True))
    unclear = {name for name in rest if name in odd or (not odd and conventions.is_stray_word(name))}

    def fitness(name: str) -> tuple[bool, bool, int]:
        return name not in unclear, conventions.are_conventional([name, positive]), counts.get(name, 0)

    negative = max(rest, key=fitness)
    others = [name for name in rest if name != negative and name in counts]
    skipped = [name for name in others if rule == "skip" or (rule is None and name in unclear)]
    counted = [name for name in others if name not in skipped]
    if rule is None and bool(skipped) != bool(counted):
        reading.settle(other_classes="skip" if skipped else "negative")

    def note(names: list[str], template: str, button: Message, other_rule: str) -> None:
        message = Message(
            "stray_class",
            template,
            positive=quoted(positive),
            negative=quoted(negative),
            column=quoted(reading.roles.labels[0]),
            classes=listed(names),
            count=sum(counts[name] for name in names),
        )
        reading.note(message, button, rows=np.flatnonzero(label.rows_of(names)), other_classes=other_rule)

    if skipped:
        why = Message("other_class", "the class {classes}", classes=listed(skipped))
        reading.leave_out(label.rows_of(skipped), why)
        note(skipped, _ARE_LEFT_OUT, COUNT_AS_NEGATIVE, "negative")
    if counted:
        note(counted, _ARE_NEGATIVES, LEAVE_OUT, "skip")
    left_out = set(skipped)
    return [name for name in rest if name not in left_out]
