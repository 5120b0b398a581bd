"""The signs that a column is a score. The tables near the end give their order, strongest first."""

from collections.abc import Iterable

import numpy as np

from evalgui.predictions.columns import Columns
from evalgui.predictions.reading import Reading
from evalgui.predictions.roles import evidence
from evalgui.predictions.roles.graded_columns import graded_columns
from evalgui.predictions.roles.logits import are_logit_pair
from evalgui.predictions.roles.matching import Matcher
from evalgui.predictions.roles.predicted_column import predicted_candidates, share_classes
from evalgui.predictions.roles.score_columns import (
    are_shares,
    class_columns,
    named_scores,
    possible_scores,
)
from evalgui.predictions.roles.score_groups import spread_columns
from evalgui.predictions.roles.unnamed_classes import classes_by_prediction, runs_of_shares
from evalgui.predictions.roles.weighing import likeliest
from evalgui.tables.column_use import Use
from evalgui.tables.name_hints import ANY_SCORE, MODEL_OUTPUT, Hint, has_only_glued_p, subject_of
from evalgui.tables.values import numbers_or_none

_Options = list[list[str]] | None  # the columns of each possible model; None leaves it to the next source


class ScoreSearch:
    """The places to look for the scores. `SOURCES` gives their order."""

    def __init__(
        self, reading: Reading, known: list[str], two_classes: bool, predicted: list[str], unfit: list[str]
    ) -> None:
        self.reading, self.columns = reading, reading.columns
        self.known, self.two_classes, self.predicted, self.unfit = known, two_classes, predicted, unfit
        self.numeric = [name for name in possible_scores(reading) if name not in unfit]
        self._named = [name for name in named_scores(reading) if name not in unfit]
        if all(_has_chance_p(self.columns, name) for name in self._named):
            self._named = []
        self._fractional = [name for name in self.numeric if self.columns.sketch(name).is_fractional]

    def class_columns(self) -> _Options:
        if spread := spread_columns(self.columns):
            return [spread]
        families = class_columns(self.reading, self.known)
        if shares := [names for names in families if are_shares(self.columns, names)]:
            return shares
        if not any(self.columns.sketch(name).is_unit for name in self._named):
            logits = [names for names in families if are_logit_pair(self.reading, names, self.known)]
            if logits:
                return logits
        if families and (not self.two_classes or self.reading.roles.task == "multiclass"):
            return [names for names in families if len(names) == max(map(len, families))]
        return None

    def vectors(self) -> _Options:
        vectors = [name for name in self.numeric if self.columns.sketch(name).is_vector]
        for hint in (Hint.PROBABILITY, MODEL_OUTPUT):
            if named := [name for name in vectors if self.columns.hint(name) & hint]:
                return _each(named)
        return None if self._named else _each(vectors)

    def shares_behind_predictions(self) -> _Options:
        """Columns of any name that add up to one, the highest of which gives the prediction."""
        runs = runs_of_shares(self.reading, self._named or self._fractional, len(self.known))
        found = [run for run in runs if classes_by_prediction(self.reading, run, self.known)]
        return found if found and set(self._named) <= set(found[0]) else None

    def named_as_scores(self) -> _Options:
        return _each(likeliest_named(self.reading, self._named))

    def grades_named_as_scores(self) -> _Options:
        return _each(graded_columns(self.reading, self.known, ANY_SCORE))

    def named_as_predictions(self) -> _Options:
        """`y_pred` is a score if it holds fractions, or more grades than there are classes."""
        columns = self.columns
        outputs = [name for name in self.numeric if columns.hint(name) & Hint.PREDICTED]
        scored = [name for name in outputs if name not in self.predicted or _has_fractions(columns, name)]
        if not scored:
            return None
        count = len(self.known)
        return [[n] for n in scored if _has_fractions(columns, n) or len(columns.classes(n).names) > count]

    def named_after_a_class(self) -> _Options:
        return _each(filter(Matcher(self.known).class_named_by, self._fractional))

    def behind_predictions(self) -> _Options:
        """Beside hard predictions, a number with an ordinary name is a feature unless they follow from it."""
        if not self.predicted:
            return None
        return [[name] for name in self._fractional if _explains(self.columns, name, self.predicted[0])]

    def any_numbers(self) -> _Options:
        columns = self.columns
        numeric = [name for name in self.numeric if not _holds_classes(columns, name, self.known)]
        if not columns.table.has_header:
            numeric = [name for name in self._fractional if columns.sketch(name).is_unit] or numeric
        return None if all(columns.hint(name) & Hint.TRAIT for name in numeric) else _each(numeric)

    def any_grades(self) -> _Options:
        if predicted_candidates(self.reading, self.known, named=False):
            return None
        return _each(graded_columns(self.reading, self.known))


class _NamedSigns:
    """The signs that tell apart several columns that are named as scores. `_AMONG_NAMED` orders them."""

    def __init__(self, reading: Reading, named: list[str]) -> None:
        self._columns = columns = reading.columns
        self._units = [name for name in named if columns.sketch(name).is_unit]
        self._has_probability = any(map(self._is_plain, self._units))
        self._models = [name for name in named if self.has_values(name) and self.is_no_feature(name)]

    def has_values(self, name: str) -> bool:
        return bool(self._columns.sketch(name).sample)

    def is_no_feature(self, name: str) -> bool:
        """Beside a probability, `credit_score` is a feature."""
        return not self._has_probability or self._is_plain(name) or self._columns.sketch(name).is_unit

    def is_probability_of_the_rest(self, name: str) -> bool:
        """A logit and its probability are the same model."""
        own = self._columns.sketch(name).numbers
        others = (self._columns.sketch(other).numbers for other in self._models if other != name)
        return self._units == [name] and all(evidence.rank_alike(other, own) for other in others)

    def _is_plain(self, name: str) -> bool:
        if _has_chance_p(self._columns, name) and not self._columns.sketch(name).is_fractional:
            return False
        return not subject_of(name) or bool(self._columns.hint(name) & Hint.PROBABILITY)


SOURCES = (
    ScoreSearch.class_columns,
    ScoreSearch.vectors,
    ScoreSearch.shares_behind_predictions,
    ScoreSearch.named_as_scores,
    ScoreSearch.grades_named_as_scores,
    ScoreSearch.named_as_predictions,
    ScoreSearch.named_after_a_class,
    ScoreSearch.behind_predictions,
    ScoreSearch.any_numbers,
    ScoreSearch.any_grades,
)
_AMONG_NAMED = (_NamedSigns.has_values, _NamedSigns.is_no_feature, _NamedSigns.is_probability_of_the_rest)


def likeliest_named(reading: Reading, named: list[str]) -> list[str]:
    return likeliest(named, _NamedSigns(reading, named), _AMONG_NAMED)


def _each(names: Iterable[str]) -> _Options:
    return [[name] for name in names] or None


def _has_chance_p(columns: Columns, name: str) -> bool:
    """Whether the name seems to say "probability", as `p53` does, and the values deny it."""
    sketch = columns.sketch(name)
    return has_only_glued_p(name) and sketch.numbers is not None and not sketch.is_unit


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
