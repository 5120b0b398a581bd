"""Which columns could hold scores, going by their names and first rows."""

from collections.abc import Sequence

from evalgui.predictions.columns import Columns
from evalgui.predictions.reading import Reading
from evalgui.predictions.roles import evidence
from evalgui.predictions.roles.matching import Family, Matcher
from evalgui.tables.name_hints import ANY_SCORE, MODEL_OUTPUT, NEVER_INFERRED, Hint, hint_of, subject_of

_SUMMARIES = frozenset({"max", "min", "top", "best", "mean", "sum", "total", "margin", "entropy", "std", ""})


def could_be_score(columns: Columns, name: str) -> bool:
    hint, sketch = columns.hint(name), columns.sketch(name)
    if hint & NEVER_INFERRED:
        return False
    if hint & ANY_SCORE:
        return sketch.is_numeric or sketch.is_vector or not sketch.sample
    if hint & Hint.MONEY_OR_TIME and not hint & Hint.PREDICTED and not sketch.is_unit:
        return False
    if sketch.is_vector:
        return bool(hint & Hint.PREDICTED) or not hint or sketch.names_classes
    if not sketch.is_numeric or sketch.is_row_number:
        return False
    # pandas and R save their row labels in a nameless first column.
    is_index = columns.table.has_header and name == columns.names[0] == "column 1"
    return sketch.is_fractional or not is_index


def possible_scores(reading: Reading, hint: Hint | None = None) -> list[str]:
    return [name for name in reading.free_columns(hint) if could_be_score(reading.columns, name)]


def named_scores(reading: Reading) -> list[str]:
    """Columns whose name and values both fit a score."""
    columns = reading.columns
    return [
        name
        for name in possible_scores(reading, MODEL_OUTPUT)
        if columns.sketch(name).classes is None
        or (columns.hint(name) & ANY_SCORE and not columns.hint(name) & Hint.LABEL)
    ]


def class_columns(reading: Reading, known: Sequence[str]) -> list[list[str]]:
    """Sets of columns that are named after these classes and look like a model's scores for them."""
    columns = reading.columns
    # A class may well be called `error` or `index`, so the names' hints are not asked here.
    numeric = [
        name
        for name in reading.free_columns()
        if (columns.sketch(name).is_numeric or not columns.sketch(name).sample)
        and columns.layout.hint_of(name) != Hint.BOOKKEEPING
    ]
    found = []
    for family in Matcher(known).families(numeric):
        if len(family.class_of) < min(len(known), 2):
            break
        names = _with_absent_classes(columns, family, numeric)
        sketches = [columns.sketch(name) for name in names]
        around = hint_of(f"{family.prefix} {family.suffix}")
        fractional = any(sketch.is_fractional for sketch in sketches)
        worded = not all(name.lstrip("-").isdigit() or len(name) == 1 for name in family.class_of.values())
        bare = not family.prefix and not family.suffix
        if len(names) > 1 and (
            around & ANY_SCORE
            or (fractional and (around & Hint.PREDICTED or bare or are_shares(columns, names)))
            or (fractional and worded and all(sketch.is_unit for sketch in sketches))
            or (bare and are_shares(columns, names))
        ):
            found.append(names)
    return found


def _with_absent_classes(columns: Columns, family: Family, numeric: list[str]) -> list[str]:
    """The family with its columns for classes that have no rows."""
    members = [name for name in numeric if name in family.class_of]
    bare = not family.prefix and not family.suffix

    def belongs(name: str) -> bool:
        rest = family.rest_of(name)
        if name in family.class_of or rest is None:
            return name in family.class_of
        if bare:
            return columns.sketch(name).is_unit and not columns.hint(name) & (MODEL_OUTPUT | NEVER_INFERRED)
        return subject_of(rest) not in _SUMMARIES

    wider = [name for name in numeric if belongs(name)]
    if wider == members:
        return members
    for names in (wider, [n for n in wider if n in family.class_of or columns.sketch(n).is_fractional]):
        if are_shares(columns, names):
            return names
    return members if bare or are_shares(columns, members) else wider


def are_shares(columns: Columns, names: Sequence[str]) -> bool:
    return evidence.sum_to_one(columns.sketch(name).numbers for name in names)
