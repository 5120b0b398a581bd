"""What a decision comes to on rows with no label: how many it flags, and how their scores have shifted."""

import math

from evalgui.analysis.estimate import Estimate
from evalgui.analysis.outcome import OperatingPoint, Outcome
from evalgui.analysis.subsets.shift import Baseline
from evalgui.analysis.target import NO_SCORES, Target
from evalgui.core.metrics import NO_LABELS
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
        return float(self.ranking.counts(point.threshold).flagged) if point.is_reached else math.nan

    def share(self, count: float) -> float:
        return count / self.total if self.total else math.nan

    def per_day(self, count: float) -> float:
        """The workload, if a day's cases were like these rows."""
        return self.share(count) * (self.volume or math.nan)

    @property
    def shift(self) -> Estimate:
        """The population stability index, from the labelled rows of the reference to these."""
        reference = self._reference
        if not (reference.has_scores and reference.predictions.has_labels):
            return Estimate("psi", math.nan, NO_LABELS if reference.has_scores else NO_SCORES)
        baseline = reference.memo("baseline", lambda: Baseline(reference.ranking))
        return Estimate("psi", baseline.psi(self.ranking))

    @property
    def psi(self) -> float:
        return self.shift.value
