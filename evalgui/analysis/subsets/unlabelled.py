"""What a decision comes to on rows with no label: how many it flags, and how their scores have shifted."""

import math
from weakref import WeakKeyDictionary

import numpy as np

from evalgui.analysis.outcome import OperatingPoint, Outcome
from evalgui.analysis.subject import Subject
from evalgui.analysis.subsets.shift import Baseline
from evalgui.analysis.target import Target
from evalgui.core.ranking import Ranking
from evalgui.predictions.predictions import Predictions


class UnlabelledOutcome:
    """The thresholds of `outcome` on `rows`. `reference` is the target that they were chosen on.

    The rows are sorted once, so a later threshold takes a binary search. Totals are weighted, and NaN
    where the goal is out of reach.
    """

    def __init__(self, rows: Predictions, reference: Target, outcome: Outcome, volume: float | None) -> None:
        self.rows, self.outcome, self.volume = rows, outcome, volume
        self.ranking, self.psi = _ranking_and_psi(rows, reference.subject)
        self.total = self.ranking.total
        self.flagged = self._flagged_at(outcome.main)
        self.in_review = self._flagged_at(outcome.review) - self.flagged if outcome.review else None

    def _flagged_at(self, point: OperatingPoint) -> float:
        return float(self.ranking.counts(point.threshold).flagged) if point.is_reached else math.nan

    def share(self, count: float) -> float:
        return count / (self.total or math.nan)

    def per_day(self, count: float) -> float:
        """The workload, if a day's cases were like these rows."""
        return self.share(count) * (self.volume or math.nan)


def _ranking_and_psi(rows: Predictions, reference: Subject) -> tuple[Ranking, float]:
    known = reference.memo("unlabelled", WeakKeyDictionary[Predictions, tuple[Ranking, float]])
    if rows not in known:
        scores = Subject(rows, reference.index, reference.name, reference.lower_is_positive).scores
        none_positive = np.zeros(rows.size, np.bool_)
        ranking = Ranking.build(none_positive, scores, rows.weights, reference.lower_is_positive)
        can_compare = reference.has_scores and reference.predictions.size > 0
        known[rows] = ranking, Baseline(reference.ranking).psi(ranking) if can_compare else math.nan
    return known[rows]
