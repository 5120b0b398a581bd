"""SAS writes the class that a probability is of in a column, `_LEVEL_`. By default it is the lower one."""

from collections.abc import Sequence

from evalgui.messages import Message, listed, quoted
from evalgui.predictions.conditions import Condition
from evalgui.predictions.reading import Reading
from evalgui.predictions.roles import conventions
from evalgui.predictions.roles.positive import offer_positive
from evalgui.tables.name_hints import Hint


def follow_level(reading: Reading, scores: Sequence[str], known: Sequence[str]) -> None:
    """Make the class that the `scores` are of the positive one, or warn if the user has chosen another."""
    columns, roles = reading.columns, reading.roles
    column = next((name for name in columns.names if name.strip().upper() == "_LEVEL_"), None)
    if column is None or reading.lacks_all_labels:
        return
    written_after = columns.names[columns.names.index(column) :]
    outputs = [
        name
        for name in scores
        if columns.sketch(name).is_unit
        and (name in written_after or columns.hint(name) & (Hint.PROBABILITY | Hint.PREDICTED))
    ]
    levels = columns.classes(column).names if outputs else ()
    if len(levels) > 1:
        _note_several(reading, column, outputs, levels)
    if len(levels) != 1 or conventions.unmatched(levels, known):
        return
    (level,) = conventions.respelt(levels, known)
    about = {"column": quoted(column), "scores": listed(outputs), "name": quoted(level)}
    if not roles.names_a_side:
        reading.settle(positives=(level,))
        if not conventions.polarity(level):
            message = Message(
                "positive_from_name",
                "The positive class is {name}, because {column} says that {scores} is its probability.",
                **about,
            )
            reading.note(message)
    elif level not in conventions.respelt(roles.positives, known) and (
        roles.positives or level in conventions.respelt(roles.negatives, known)
    ):
        message = Message(
            "score_names_other_class",
            "Column {column} says that {scores} is the probability of {name}, which is not the positive "
            "class, so the results may be reversed.",
            **about,
        )
        offer_positive(reading, message, level)


def _note_several(reading: Reading, column: str, scores: Sequence[str], levels: Sequence[str]) -> None:
    message = Message(
        "several_levels",
        "Column {column} says that {scores} is the probability of different classes in different rows "
        "({classes}), so these results mix them.",
        column=quoted(column),
        scores=listed(scores),
        classes=listed(levels),
    )
    level = next((name for name in reading.roles.positives if name in levels), levels[0])
    button = Message("keep_level", "Keep the rows for {name}", name=quoted(level))
    reading.note(message, button, where=(*reading.roles.where, Condition(column, "=", (level,))))
