"""A table's columns in the order in which to offer them for a role, going by the first rows."""

import numpy as np

from evalgui.predictions.column_roles import Roles
from evalgui.predictions.columns import Columns
from evalgui.predictions.reading import Reading
from evalgui.predictions.roles.label_column import label_candidates
from evalgui.predictions.roles.label_fit import OUTCOME, TRAIT, could_be_label, name_rank
from evalgui.predictions.roles.score_columns import could_be_score
from evalgui.tables.name_hints import MODEL_OUTPUT, Hint

_FEW_CLASSES = 10
_FEWEST_SERIALS = 20  # fewer numbers may rise by chance


def label_order(columns: Columns) -> list[str]:
    """All columns, with the likeliest true class first."""
    likeliest = set(label_candidates(Reading(columns, Roles()), columns.names))

    def fitness(name: str) -> tuple[bool, bool, bool, bool, int]:
        rank, count = name_rank(columns, name), len(columns.sketch(name).class_names)
        fits = could_be_label(columns, name)
        return name in likeliest, fits, rank >= OUTCOME, 1 < count <= _FEW_CLASSES, rank

    return sorted(columns.names, key=fitness, reverse=True)


def score_order(columns: Columns) -> list[str]:
    """All columns, with the likeliest score first."""

    def fitness(name: str) -> tuple[bool, bool, bool, bool, bool]:
        sketch, rank = columns.sketch(name), name_rank(columns, name)
        fits = could_be_score(columns, name) and not _is_serial(columns, name)
        is_output = fits and bool(columns.hint(name) & MODEL_OUTPUT)
        is_measurement = fits and TRAIT < rank < OUTCOME
        is_graded = sketch.is_fractional or len(sketch.class_names) > 2
        return fits, is_output, is_measurement, fits and is_graded, sketch.is_numeric

    return sorted(columns.names, key=fitness, reverse=True)


def holds_numbers(columns: Columns, name: str) -> bool:
    return columns.sketch(name).is_numeric and not columns.sketch(name).is_vector


def is_bookkeeping(columns: Columns, name: str) -> bool:
    """Whether a column of numbers looks like IDs, counts, weights, money or times, and so is no marker."""
    return not could_be_score(columns, name) or _is_serial(columns, name)


def _is_serial(columns: Columns, name: str) -> bool:
    """Whether whole numbers rise from row to row, as IDs with gaps do."""
    sketch = columns.sketch(name)
    if sketch.numbers is None or sketch.is_fractional or columns.hint(name) & (MODEL_OUTPUT | Hint.TRUTH):
        return False
    return len(sketch.numbers) >= _FEWEST_SERIALS and bool(np.all(sketch.numbers[1:] > sketch.numbers[:-1]))
