"""The decisions that an analysis makes about a row: one for each column that an export adds."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.class_set import ClassSet
from evalgui.analysis.outcome import Outcome
from evalgui.core.arrays import Booleans, Floats, Integers
from evalgui.messages import InputError
from evalgui.predictions.predictions import Predictions
from evalgui.tables.table import unused_name
from evalgui.views import wording

# Programs read these, so they are never translated.
PASS, REVIEW, FLAG, ABSTAIN = "pass", "review", "flag", "abstain"
_COLUMN = "decision"


@dataclass(frozen=True)
class Thresholds:
    """Flag, review or pass. A goal out of reach decides nothing."""

    column: str
    outcome: Outcome
    other_rows: Predictions | None = None  # those to decide, if not the outcome's own
    words = (PASS, REVIEW, FLAG)

    @property
    def steps(self) -> list[tuple[str, float]]:
        """List each decision's word and its threshold, strictest first."""
        if not self.outcome.main.is_reached:
            return []
        points = zip((FLAG, REVIEW), self.outcome.points, strict=False)
        return [(word, point.threshold) for word, point in points if point.is_reached]

    @property
    def predictions(self) -> Predictions:
        return self.other_rows or self.outcome.target.subject.predictions

    @cached_property
    def _scores(self) -> Floats:
        subject = self.outcome.target.subject
        return (subject.on(self.other_rows) if self.other_rows else subject).scores

    @cached_property
    def _flags(self) -> Booleans:
        return self.outcome.flags_of(self.predictions)

    def on(self, rows: Predictions) -> "Thresholds":
        return replace(self, other_rows=rows)

    def codes(self, rows: slice) -> Integers:
        """The decision about each of these rows, as an index in `words`, or -1 where there is none."""
        if self.outcome.segment_rule:
            return np.where(self._flags[rows], self.words.index(FLAG), 0).astype(np.int32)
        scores = self._scores[rows]
        codes = np.full(len(scores), 0 if self.steps else -1, np.int32)
        for word, threshold in reversed(self.steps):
            codes[self.outcome.target.ranking.flags(scores, threshold)] = self.words.index(word)
        return codes


@dataclass(frozen=True)
class Winner:
    """The class whose score wins, unless the model is less sure than `least`."""

    column: str
    classes: ClassSet
    least: float | None

    @property
    def predictions(self) -> Predictions:
        return self.classes.predictions

    @property
    def words(self) -> tuple[str, ...]:
        return *self.classes.names, unused_name(ABSTAIN, self.classes.names)

    def on(self, rows: Predictions) -> "Winner":
        return replace(self, classes=ClassSet(rows, [one.on(rows) for one in self.classes.subjects]))

    def codes(self, rows: slice) -> Integers:
        answers, confidence = self.classes.answers
        if self.least is None or confidence is None:
            return answers[rows]
        is_sure = self.classes.sureness.flags(confidence[rows], self.least)
        return np.where(is_sure, answers[rows], len(self.classes.names))


def decisions_of(analysis: Analysis) -> list[Thresholds | Winner]:
    taken = list(analysis.predictions.table.names)

    def column(target: str | None) -> str:
        taken.append(unused_name(_COLUMN if target is None else f"{_COLUMN}_{target}", taken))
        return taken[-1]

    found: list[Thresholds | Winner] = []
    if analysis.basis.classes and analysis.predictions.task == "multiclass":
        found.append(Winner(column(None), analysis.basis.classes, analysis.choices.min_confidence))
    is_alone = len(analysis.targets) == 1 or bool(
        analysis.predictions.model_rows and not analysis.predictions.model
    )
    decided = set(analysis.decided)
    for name, target in analysis.targets.items():
        if name in decided or (name == analysis.choices.target and target.has_scores):
            is_plain = is_alone and not analysis.predictions.is_combined(name)
            found.append(Thresholds(column(None if is_plain else name), analysis.nearest_outcome(name)))
    if isinstance(first := found[0], Thresholds) and not any(isinstance(d, Winner) or d.steps for d in found):
        raise InputError(
            "no_decision",
            "There is no decision to export. {reason}",
            reason=wording.shortfall_text(first.outcome.main, first.outcome),
        )
    return found
