"""Which classes are positive and which negative, and what becomes of the others."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

import numpy as np

from evalgui.messages import N_, InputError, Message, listed, quoted
from evalgui.predictions.predictions import Predictions
from evalgui.predictions.questions import Question
from evalgui.predictions.reading import Reading
from evalgui.predictions.roles import conventions, evidence
from evalgui.predictions.roles.matching import Matcher
from evalgui.predictions.roles.predicted_column import predicted_candidates
from evalgui.tables.class_columns import Classes
from evalgui.tables.column_use import Use
from evalgui.tables.name_hints import subject_of

_ARE_LEFT_OUT = N_(
    "Besides {positive} and {negative}, column {column} holds {classes}; those rows ({count:,}) are left out."
)
_ARE_NEGATIVES = N_(
    "Besides {positive} and {negative}, column {column} holds {classes}; "
    "those rows ({count:,}) count as negatives."
)
BY_MEANING = "positive_from_meaning"  # the code of a notice
MOST_NAMED = 4  # classes in the name of a side
COUNT_AS_NEGATIVE = Message("count_as_negative", "Count them as negatives")
LEAVE_OUT = Message("leave_out", "Leave them out")


class TwoClasses:
    """Settles which of the `known` classes are positive and which are negative, for a file or a tally."""

    def __init__(self, reading: Reading, label: Classes, known: list[str], scores: Iterable[str]) -> None:
        odd = conventions.strays(label, or_rare=True)
        # Once the user has named a side, a rare class is an ordinary one.
        unclear = conventions.strays(label, or_rare=False) if reading.roles.names_a_side else odd
        self.usual = [name for name in known if name not in odd]
        matcher = Matcher(self.usual)
        self.named = {column: name for column in scores if (name := matcher.class_named_by(column))}
        if reading.roles.names_a_side:
            _settle_named_sides(reading, known, unclear)
        else:
            reading.settle(positives=(_infer_positive(reading, known, self.usual, self.named),))
        self.positives = reading.roles.positives
        if reading.roles.negatives:
            self.negatives = _beside_named_negatives(reading, label)
        elif len(self.positives) > 1:
            self.negatives = _beside_several_positives(reading, label, unclear)
        else:
            self.negatives = _split_others(reading, label, known, unclear)
        if reading.roles.groups_classes:
            self.names = (side_name(self.negatives), side_name(self.positives))
        else:
            (positive,) = self.positives
            plain = [name for name in self.negatives if name not in odd] or self.negatives
            self.names = (plain[0] if len(plain) == 1 else conventions.all_but(positive), positive)


def side_name(classes: Sequence[str]) -> str:
    shown = classes if len(classes) <= MOST_NAMED else [*classes[: MOST_NAMED - 1], "…"]
    return " + ".join(shown)


def other_side(classes: Iterable[str], side: Collection[str]) -> list[str]:
    """The classes that are not on `side`, without those such as `unknown` unless there are no others."""
    rest = [name for name in classes if name not in side]
    return [name for name in rest if not conventions.is_stray_word(name)] or rest


def offer_positive(reading: Reading, message: Message, name: str) -> None:
    button = Message("use_positive", "Make {name} the positive class", name=quoted(name))
    reading.note(message, button, positives=(name,), negatives=())


def unknown_class(column: str, name: str, classes: Iterable[str], option: str = "--positive") -> Question:
    return Question(
        "unknown_class",
        "Column {column} has no class {name}; choose one of {classes}.",
        option=option,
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


def refuse_positive_of_high_scores(predictions: Predictions) -> None:
    """Ask after all, where the user says that low scores are positive and the high ones chose the class."""
    if any(found.message.code == "positive_from_predictions" for found in predictions.findings):
        question = which_positive(predictions.roles.labels[0], predictions.classes)
        question.guess = replace(predictions.roles, positives=predictions.classes[:1])
        raise question


def which_cases(column: str, classes: Sequence[str]) -> Question:
    return Question(
        "which_positive",
        "Column {column} has {count:,} groups ({classes}); choose which are the cases (positive) and which "
        "the controls (negative), or choose a score column for each group.",
        option="--positive, --negative",
        column=quoted(column),
        count=len(classes),
        classes=listed(classes),
    )


def one_positive_only(columns: Iterable[str]) -> Question:
    return Question(
        "one_positive_only",
        "The scores in {columns} are each for one class; choose one positive class, or one score column.",
        option="--positive",
        columns=listed(columns),
    )


def refuse_grouped_classes(reading: Reading) -> None:
    """Raise where each class or label is judged by itself, so that there are no two sides to fill."""
    if reading.roles.groups_classes:
        raise InputError(
            "no_two_sides",
            "Classes can be grouped into positive and negative only where there is one label column "
            "and the task is two classes.",
            option="--task",
        )


def _settle_named_sides(reading: Reading, known: list[str], unclear: list[str]) -> None:
    """Spell the named classes as the file does. If only negatives are named, the rest are positive."""
    roles = reading.roles

    def spelt(names: tuple[str, ...], option: str) -> tuple[str, ...]:
        absent = [name for name in names if conventions.unmatched([name], known)]
        # A day without fraud has one class, and no row is positive.
        if absent and len(known) > 1:
            reading.settle(positives=(), negatives=())
            raise unknown_class(roles.labels[0], absent[0], known, option)
        return tuple(dict.fromkeys(conventions.respelt([name], known)[0] for name in names))

    positives, negatives = spelt(roles.positives, "--positive"), spelt(roles.negatives, "--negative")
    if both := [name for name in positives if name in negatives]:
        raise Question(
            "class_on_both_sides",
            "{classes} cannot be both positive and negative; choose one side.",
            option="--negative",
            classes=listed(both),
        )
    if not positives:
        rest = other_side(known, negatives)
        positives = tuple([name for name in rest if name not in unclear] or rest)
    if not positives and len(known) == 1:
        positives = (conventions.opposite(known[0]),)
    if not positives or (len(known) > 1 and set(known) <= set(positives)):
        raise Question(
            "one_side_only",
            "All classes of {column} are on the same side; choose some as positive and some as negative.",
            option="--positive, --negative",
            column=quoted(roles.labels[0]),
        )
    reading.settle(positives=positives, negatives=negatives)


def _infer_positive(reading: Reading, known: list[str], usual: list[str], named: dict[str, str]) -> str:
    """`usual` has no stray classes, and `named` has the class that each score's name speaks of."""
    column = reading.roles.labels[0]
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
        positive = _by_meaning(reading, usual) or _by_predictions(reading, usual)
    if positive is not None:
        return positive
    reading.settle(task="binary")
    if len(usual) > 2:
        raise which_cases(column, known)
    if likely := conventions.likely_positive(usual):
        reading.settle(positives=(likely,))
    raise which_positive(column, usual)


def _by_meaning(reading: Reading, usual: list[str]) -> str | None:
    """Take a class such as `fraud` as positive, with a notice: the score may still be that of `ok`."""
    alarm, scores = conventions.alarm_among(usual), reading.roles.scores
    if len(usual) == 2 and any(len(family.class_of) == 2 for family in Matcher(usual).families(scores)):
        # With a score for each class no choice reverses the results, so a weaker hint will do.
        alarm = alarm or conventions.likely_positive(usual)
    if alarm is None:
        return None
    if len(scores) == 1 and any(subject_of(name) in subject_of(scores[0]) for name in usual):
        return None  # such as `p_not_spam`
    (other,) = (name for name in usual if name != alarm)
    message = Message(
        BY_MEANING,
        "{name} is used as the positive class, and {other} as the negative one.",
        name=quoted(alarm),
        other=quoted(other),
    )
    offer_positive(reading, message, other)
    return alarm


def _by_predictions(reading: Reading, usual: list[str]) -> str | None:
    """Take the class that is predicted wherever the one score is high."""
    columns, scores = reading.columns, reading.roles.scores
    if len(usual) != 2 or len(scores) != 1 or not columns.table.has_rows:
        return None
    if reading.roles.confidence_of_predicted or columns.sketch(scores[0]).is_vector:
        return None
    sources = predicted_candidates(reading, usual)
    if len(sources) != 1:
        return None
    predicted, values = columns.classes(sources[0], Use.PREDICTED), columns.numbers(scores[0])
    names = conventions.respelt(predicted.names, usual)
    sides = [(predicted.codes == code) & ~np.isnan(values) for code in range(2)]
    if set(names) != set(usual) or not evidence.is_beyond_chance([int(rows.sum()) for rows in sides]):
        return None
    if not evidence.is_cut(values, *sides) or evidence.fits_top_score(values, 2):
        return None
    other, positive = names if values[sides[0]].min() < values[sides[1]].min() else names[::-1]
    message = Message(
        "positive_from_predictions",
        "{name} is used as the positive class, because {predicted} gives it to the rows where {score} is "
        "high.",
        name=quoted(positive),
        predicted=quoted(sources[0]),
        score=quoted(scores[0]),
    )
    offer_positive(reading, message, other)
    return positive


def _beside_named_negatives(reading: Reading, label: Classes) -> list[str]:
    """Return the classes that count as negative. Those on neither side are left out, unless asked for."""
    roles = reading.roles
    on_a_side = {*roles.positives, *roles.negatives}
    others = [name for name in label.names if name not in on_a_side]
    if roles.other_classes == "negative":
        return [*roles.negatives, *others]
    _leave_out_classes(reading, label, others)
    return list(roles.negatives)


def _beside_several_positives(reading: Reading, label: Classes, unclear: list[str]) -> list[str]:
    """Return the rest of the classes, and leave out the rows of any such as `unknown`."""
    positives = reading.roles.positives
    rest = [name for name in label.names if name not in positives]
    if reading.roles.other_classes == "negative" and rest:
        return rest
    negatives = [name for name in other_side(label.names, positives) if name not in unclear] or rest
    kept = set(negatives)
    _leave_out_classes(reading, label, [name for name in rest if name not in kept])
    return negatives or [conventions.all_but(side_name(positives))]


def _leave_out_classes(reading: Reading, label: Classes, names: list[str]) -> None:
    if names:
        why = Message("other_class", "the class {classes}", classes=listed(names))
        reading.leave_out(label.rows_of(names), why)


def _split_others(reading: Reading, label: Classes, known: list[str], odd: list[str]) -> list[str]:
    """Return the classes that count as negative, and leave out the rows of the remaining ones."""
    positive, rule = reading.roles.positives[0], reading.roles.other_classes
    rest = [name for name in known if name != positive]
    if len(rest) <= 1:
        return rest or [conventions.opposite(positive)]
    counts = dict(zip(label.names, label.counts, strict=True))
    unclear = {name for name in rest if name in odd or (not odd and conventions.is_stray_word(name))}

    def fitness(name: str) -> tuple[bool, bool, int]:
        return name not in unclear, conventions.are_conventional([name, positive]), counts.get(name, 0)

    negative = max(rest, key=fitness)
    others = [name for name in rest if name != negative and counts.get(name)]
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
        rows = np.flatnonzero(label.rows_of(names))
        reading.note(message, button, rows, counts_rows_used=names is counted, other_classes=other_rule)

    if skipped:
        _leave_out_classes(reading, label, skipped)
        note(skipped, _ARE_LEFT_OUT, COUNT_AS_NEGATIVE, "negative")
    if counted:
        note(counted, _ARE_NEGATIVES, LEAVE_OUT, "skip")
    left_out = set(skipped)
    return [name for name in rest if name not in left_out]
