"""What a decision comes to on rows with no label: how many it flags, and how their scores have shifted."""

import math

from evalgui.analysis.outcome import OperatingPoint, Outcome
from evalgui.analysis.subsets.shift import Baseline, Shift
from evalgui.analysis.target import Target
from evalgui.predictions.predictions import Predictions


class UnlabelledOutcome:
    """The thresholds of `outcome` on `rows`. `reference` is the target that they were chosen on.

    The rows are sorted once, so a later threshold takes a binary search. Totals are weighted, and NaN
    where the goal is out of reach.
    """

    def __init__(self, rows: Predictions, reference: Target, outcome: Outcome, volume: float | None) -> None:
        self.rows, self.outcome, self.volume = rows, outcome, volume
        self._reference = reference.subject
        self.ranking = outcome.target.subject.ranking_of_unlabelled(rows)
        self.total = self.ranking.total
        self.flagged = self._flagged_at(outcome.main)
        self.in_review = self._flagged_at(outcome.review) - self.flagged if outcome.review else None

    def _flagged_at(self, point: OperatingPoint) -> float:
        ranking, threshold = self.ranking, point.threshold
        if self.outcome.segment_rule:
            target, threshold = self.outcome.deciding
            ranking = target.subject.ranking_of_unlabelled(target.subject.predictions.unlabelled or self.rows)
        return float(ranking.counts(threshold).flagged) if point.is_reached else math.nan

    def share(self, count: float) -> float:
        return count / self.total if self.total else math.nan

    def per_day(self, count: float) -> float:
        """The workload, if a day's cases were like these rows."""
        return self.share(count) * (self.volume or math.nan)

    @property
    def shift(self) -> Shift:
        """The shift from the labelled rows of the reference to these. It needs labels there, and scores."""
        reference = self._reference
        if not (reference.has_scores and reference.predictions.has_labels):
            return Shift(math.nan)
        baseline = reference.memo("baseline", lambda: Baseline(reference))
        own = self.outcome.target.subject
        return own.memo(("shift", baseline, self.rows), lambda: baseline.shift_to(self.ranking, self.rows))
