"""Columns of grades or of a test's answers, as scores."""

from collections.abc import Sequence

from evalgui.core.arrays import Floats
from evalgui.predictions.cell_rules import cell_rules
from evalgui.predictions.grade_order import GradeOrder
from evalgui.predictions.reading import Reading
from evalgui.predictions.roles import conventions
from evalgui.predictions.roles.predicted_column import predicted_candidates
from evalgui.tables.name_hints import NEVER_INFERRED, Hint
from evalgui.tables.score_cells import BadCells
from evalgui.tables.values import class_key

_YES_OR_NO = frozenset({"yes", "no", "y", "n", "true", "false", "是", "否", "有", "无", "無"})


def ordered_by_user(reading: Reading) -> tuple[str, ...]:
    """To give a column's order is to say that it is a score."""
    return tuple(name for name in reading.free_columns() if cell_rules(reading.roles, name).order)


def graded_columns(reading: Reading, known: Sequence[str], hint: Hint | None = None) -> list[str]:
    """The columns of grades or limits. One that holds the label's classes is a prediction instead."""
    columns = reading.columns
    return [
        name
        for name in reading.free_columns(hint)
        if not columns.hint(name) & (NEVER_INFERRED | Hint.TRUTH | Hint.TRAIT)
        and (columns.rules_of(name).order or columns.sketch(name).has_terms)
        and conventions.unmatched(columns.sketch(name).class_names or [""], known)
    ]


def grades_beside_marker(reading: Reading, known: Sequence[str]) -> list[str]:
    """The grades and tests that a marker might be compared with. Yes and no are more often a feature."""
    columns = reading.columns
    names = dict.fromkeys(
        [*graded_columns(reading, known), *predicted_candidates(reading, known, named=False)]
    )
    return [
        name
        for name in names
        if columns.sketch(name).has_terms
        and _YES_OR_NO.isdisjoint(map(class_key, columns.sketch(name).class_names))
    ]


def graded_scores(
    reading: Reading, name: str, negatives: Sequence[str], positives: Sequence[str]
) -> Floats | None:
    """Read a column if it holds grades. Answers in the label's own two words need no order from the user."""
    columns = reading.columns
    if columns.sketch(name).is_vector:
        return None
    try:
        numbers = columns.numbers(name)
    except BadCells as error:
        classes = (*negatives, *positives)
        if len(classes) != 2 or set(map(class_key, error.words)) != set(map(class_key, classes)):
            raise
        reading.settle(orders=(*reading.roles.orders, GradeOrder(name, classes)))
        numbers = columns.numbers(name)
    terms = columns.score_cells[name].terms
    return numbers if terms and terms.grades else None
