"""Which columns hold the scores."""

from collections.abc import Sequence

import numpy as np

from evalgui.messages import listed
from evalgui.predictions.columns import Columns
from evalgui.predictions.predictions import Question
from evalgui.predictions.reading import Reading
from evalgui.predictions.roles import conventions, evidence
from evalgui.predictions.roles.graded_columns import graded_columns, ordered_by_user
from evalgui.predictions.roles.logits import are_logit_pair
from evalgui.predictions.roles.matching import Family, Matcher
from evalgui.predictions.roles.positive import which_cases
from evalgui.predictions.roles.predicted_column import only_one, predicted_candidates, share_classes
from evalgui.predictions.roles.score_groups import are_class_scores, known_classes, spread_columns
from evalgui.predictions.roles.spelling import prediction_columns
from evalgui.tables.class_columns import Classes
from evalgui.tables.column_use import Use
from evalgui.tables.name_hints import ANY_SCORE, MODEL_OUTPUT, NEVER_INFERRED, Hint, hint_of, subject_of
from evalgui.tables.values import numbers_or_none

_MOST_GUESSED = 3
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
            or (fractional and (around & Hint.PREDICTED or bare or _sum_to_one(columns, names)))
            or (fractional and worded and all(sketch.is_unit for sketch in sketches))
            or (bare and _sum_to_one(columns, names))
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
        if _sum_to_one(columns, names):
            return names
    return members if bare or _sum_to_one(columns, members) else wider


def _sum_to_one(columns: Columns, names: Sequence[str]) -> bool:
    return evidence.sum_to_one(columns.sketch(name).numbers for name in names)


def likely_scores(reading: Reading, known: Sequence[str]) -> list[str]:
    """The columns worth reading along with the label, whose first rows hold the classes `known`."""
    columns = reading.columns
    if found := spread_columns(columns) or next(iter(class_columns(reading, known)), []):
        return found
    if named := named_scores(reading):
        return _most_likely(columns, named)[:_MOST_GUESSED]
    fractional = [name for name in possible_scores(reading) if columns.sketch(name).is_fractional]
    return fractional if len(fractional) <= _MOST_GUESSED else []


def choose_scores(reading: Reading, label: Classes) -> None:
    """Settle the scores; or, where there are none, the hard predictions."""
    if not reading.roles.scores:
        reading.settle(scores=ordered_by_user(reading))
    if reading.roles.scores:
        return
    known = known_classes(label)
    two_classes = len(known) - len(conventions.strays(label, or_rare=True)) <= 2
    predicted = predicted_candidates(reading, known)
    options = _class_scores(reading, known, two_classes)
    options = options or [[name] for name in _single_scores(reading, known, predicted)]
    if not (options or predicted or predicted_candidates(reading, known, named=False)):
        options = [[name] for name in graded_columns(reading, known)]
    if len(options) > 1 and all(len(names) == 1 for names in options):
        confidences = [names for names in options if reading.columns.hint(names[0]) & Hint.CONFIDENCE]
        if reading.roles.predicted and len(confidences) != 1:
            options = []
        elif predicted and not two_classes and len(confidences) == 1:
            options = confidences
        elif not two_classes and not reading.roles.names_a_side:
            options = _class_scores_or_markers(reading, known, options)
    if len(options) > 1:
        raise Question(
            "which_score",
            "More than one column could be the score: {columns}; choose one, or several to compare.",
            option="--score",
            columns=listed(name for names in options for name in names),
        )
    if options:
        reading.settle(scores=tuple(options[0]))
    else:
        _choose_predicted(
            reading, prediction_columns(reading, known) or predicted_candidates(reading, known, named=False)
        )


def _class_scores_or_markers(reading: Reading, known: list[str], options: list[list[str]]) -> list[list[str]]:
    """Take single columns together if they are one model's scores. For markers, ask which are the cases."""
    names, task = [option[0] for option in options], reading.roles.task
    if len(names) >= len(known) and (task == "multiclass" or are_class_scores(reading.columns, names, known)):
        return [names]
    if task is None and not any(reading.columns.sketch(name).is_vector for name in names):
        raise which_cases(reading.roles.labels[0], known)
    return options


def _class_scores(reading: Reading, known: list[str], two_classes: bool) -> list[list[str]]:
    columns = reading.columns
    if spread := spread_columns(columns):
        return [spread]
    families = class_columns(reading, known)
    shares = [names for names in families if _sum_to_one(columns, names)]
    if not shares and not any(columns.sketch(name).is_unit for name in named_scores(reading)):
        shares = [names for names in families if are_logit_pair(reading, names, known)]
    if shares or (families and (not two_classes or reading.roles.task == "multiclass")):
        largest = max(map(len, shares or families))
        return [names for names in shares or families if len(names) == largest or shares]
    vectors = [name for name in reading.free_columns() if columns.sketch(name).is_vector]
    vectors = [name for name in vectors if could_be_score(columns, name)]
    for hint in (Hint.PROBABILITY, MODEL_OUTPUT):
        if named := [[name] for name in vectors if columns.hint(name) & hint]:
            return named
    return [] if named_scores(reading) else [[name] for name in vectors]


def _single_scores(reading: Reading, known: list[str], predicted: list[str]) -> list[str]:
    columns = reading.columns
    if named := named_scores(reading):
        return _most_likely(columns, named)
    if graded := [name for name in graded_columns(reading, known) if columns.hint(name) & ANY_SCORE]:
        return graded
    numeric = possible_scores(reading)
    outputs = [name for name in numeric if columns.hint(name) & Hint.PREDICTED]
    if scored := [name for name in outputs if name not in predicted or _has_fractions(columns, name)]:
        return [n for n in scored if _has_fractions(columns, n) or len(columns.classes(n).names) > len(known)]
    matcher = Matcher(known)
    fractional = [name for name in numeric if columns.sketch(name).is_fractional]
    if after_class := [name for name in fractional if matcher.class_named_by(name)]:
        return after_class
    if predicted:
        # Beside hard predictions, a number with an ordinary name is a feature unless they follow from it.
        return [name for name in fractional if _explains(columns, name, predicted[0])]
    numeric = [name for name in numeric if not _holds_classes(columns, name, known)]
    if not columns.table.has_header:
        numeric = [name for name in fractional if columns.sketch(name).is_unit] or numeric
    return [] if all(columns.hint(name) & Hint.TRAIT for name in numeric) else numeric


def _holds_classes(columns: Columns, name: str, known: list[str]) -> bool:
    head = columns.sketch(name).class_names
    if len(head) > len(known) or not share_classes(head, known):
        return False
    return not _has_fractions(columns, name) and len(columns.classes(name).names) <= len(known)


def _has_fractions(columns: Columns, name: str) -> bool:
    """Whether any row has a fraction. A file sorted by score may start with only 0 or 1."""
    numbers = numbers_or_none(columns.cells(name))
    return numbers is not None and bool((np.floor(numbers) < numbers).any())


def _explains(columns: Columns, name: str, predicted: str) -> bool:
    for whole in (False, True):
        scores = numbers_or_none(columns.cells(name, numeric=True)) if whole else columns.sketch(name).numbers
        classes = columns.classes(predicted, Use.PREDICTED) if whole else columns.sketch(predicted).classes
        if scores is None or classes is None or len(classes.names) > 2 or (whole and len(classes.names) < 2):
            return False
        if not evidence.is_cut(scores, classes.codes == 0, classes.codes == 1):
            return False
    return True


def _most_likely(columns: Columns, named: list[str]) -> list[str]:
    named = [name for name in named if columns.sketch(name).sample] or named
    plain = [name for name in named if not subject_of(name) or columns.hint(name) & Hint.PROBABILITY]
    if any(columns.sketch(name).is_unit for name in plain):
        # Beside a probability, `credit_score` is a feature.
        named = [name for name in named if name in plain or columns.sketch(name).is_unit]
    unit = [name for name in named if columns.sketch(name).is_unit]
    if len(unit) == 1:
        # A logit and its probability are the same model.
        first = columns.sketch(unit[0]).numbers
        if all(n in unit or evidence.rank_alike(columns.sketch(n).numbers, first) for n in named):
            return unit
    return named


def _choose_predicted(reading: Reading, candidates: list[str]) -> None:
    if not candidates:
        for name in reading.free_columns(ANY_SCORE):
            if not subject_of(name):
                reading.columns.numbers(name)  # raises the more telling error: which cell is no number
                if reading.roles.skips_bad_cells or reading.roles.missing:
                    reading.settle(scores=(name,))
                    return
        raise Question(
            "no_score",
            "No column of {file} is clearly a score or a prediction; choose one of {columns}.",
            option="--score",
            file=reading.columns.table.name,
            columns=listed(reading.free_columns() or reading.columns.names),
        )
    reading.settle(predicted=only_one(candidates))
