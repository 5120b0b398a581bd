"""What a decision comes to on rows with no label: how many it flags, and how their scores have shifted."""

import math
from dataclasses import replace

from evalgui.analysis.outcome import BandName, OperatingPoint, Outcome
from evalgui.analysis.subsets.shift import Baseline, Shift
from evalgui.analysis.target import Target
from evalgui.core.arrays import Floats
from evalgui.predictions.predictions import Predictions


def unlabelled_money(target: Target, amounts: Floats, threshold: float) -> tuple[float, float]:
    """The money in a target's rows with no label that a threshold flags, and in those that it passes."""
    rows = target.subject.predictions.unlabelled
    assert rows is not None
    # Sums need cells, so these rows stand in as negatives.
    ranking = target.memo(
        "unlabelled_money",
        lambda: replace(target.subject.ranking_of_unlabelled(rows), has_labels=True).with_amounts(amounts),
    )
    money = ranking.counts(threshold).amounts
    assert money is not None
    return float(money.fp), float(money.tn)


class UnlabelledOutcome:
    """The thresholds of `outcome` on `rows`. `reference` is the target that they were chosen on.

    The rows are sorted once, so a later threshold takes a binary search. Totals are weighted, and NaN
    where the goal is out of reach.
    """

    def __init__(
        self,
        rows: Predictions,
        reference: Target,
        outcome: Outcome,
        volume: float | None,
        amounts: Floats | None,
    ) -> None:
        self.rows, self.outcome, self.volume = rows, outcome, volume
        self._reference = reference.subject
        self.ranking = outcome.target.subject.ranking_of_unlabelled(rows)
        self.total = self.ranking.total
        self.flagged = self._flagged_at(outcome.main)
        self.in_review = self._flagged_at(outcome.review) - self.flagged if outcome.review else None
        self.money = None if amounts is None else self._money(amounts)

    def _money(self, amounts: Floats) -> dict[BandName, float]:
        """The amount in the rows of each decision."""
        outcome, review = self.outcome, self.outcome.review
        if not outcome.main.is_reached:
            return {"flag": math.nan, "pass": math.nan}
        target, threshold = outcome.deciding
        flagged, passed = unlabelled_money(target, amounts, threshold)
        if review is None or not review.is_reached:
            return {"flag": flagged, "pass": passed}
        held, passed = unlabelled_money(target, amounts, review.threshold)
        return {"flag": flagged, "review": held - flagged, "pass": passed}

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
