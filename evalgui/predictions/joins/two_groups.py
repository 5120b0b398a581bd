"""Two columns of numbers and no true class may be two groups. Only the user can say which is which."""

from collections.abc import Iterator
from contextlib import contextmanager

from evalgui.messages import Message, quoted
from evalgui.predictions.column_roles import Negatives
from evalgui.predictions.columns import Columns
from evalgui.predictions.joins.two_sides import is_filled
from evalgui.predictions.questions import Question
from evalgui.predictions.reading import Reading
from evalgui.tables.name_hints import ANY_SCORE, NEVER_INFERRED, Hint


@contextmanager
def asking_about_groups(reading: Reading) -> Iterator[None]:
    """Ask at once if the two columns differ in length, and else where the true class is in question."""
    roles, columns = reading.roles, reading.columns
    is_open = not (roles.labels or roles.truth or roles.joined or roles.no_labels or roles.predicted)
    pair = _two_groups(columns) if is_open and not roles.names_a_side else []
    if pair and not roles.scores and _ends_early(columns, pair):
        raise _question(columns, pair)
    try:
        yield
    except Question as question:
        if pair and question.code in ("no_label", "which_label"):
            raise _question(columns, pair) from None
        raise


def _two_groups(columns: Columns) -> list[str]:
    names = [name for name in columns.names if not columns.hint(name) & NEVER_INFERRED]
    if len(names) == 3 and columns.sketch(names[0]).is_row_number:
        del names[0]
    if len(names) != 2 or any(columns.hint(n) & (Hint.LABEL | Hint.TRUTH | Hint.PREDICTED) for n in names):
        return []
    if sum(bool(columns.hint(name) & ANY_SCORE) for name in names) == 1:
        return []
    sketches = map(columns.sketch, names)
    are_scores = (one.is_numeric and (one.classes is None or len(one.class_names) > 2) for one in sketches)
    return names if all(are_scores) else []


def _ends_early(columns: Columns, pair: list[str]) -> bool:
    first, second = (is_filled(columns.table.head[name])[-2:] for name in pair)
    return bool((first != second).all())


def _question(columns: Columns, pair: list[str]) -> Question:
    question = Question(
        "no_label",
        "No column of {file} is clearly the true class; choose one or, if {first} and {second} are two "
        "groups' scores, say which has the negatives.",
        option="--label, --negatives",
        file=columns.table.name,
        first=quoted(pair[0]),
        second=quoted(pair[1]),
    )
    question.answers = tuple(
        (
            Message("negatives_in", "Negatives: {column}", column=quoted(name)),
            {"negative_scores": Negatives(column=name), "scores": (other,)},
        )
        for name, other in (pair, pair[::-1])
    )
    return question
