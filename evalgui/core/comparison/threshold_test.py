"""The paired bootstrap of rates at tuned thresholds, which are chosen afresh in every sample."""

from dataclasses import dataclass

import numpy as np

from evalgui.core.arrays import Floats, Integers
from evalgui.core.comparison.differences import TOO_LITTLE, Difference, wald
from evalgui.core.comparison.mcnemar import AMONG, Among
from evalgui.core.counts import Costs
from evalgui.core.goals import Goal
from evalgui.core.metrics import METRICS, Parameters
from evalgui.core.ranking import Ranking
from evalgui.core.uncertainty.optimism import candidates, choose_cuts
from evalgui.core.uncertainty.resampling import Resamples, cuts_at, resample_whole
from evalgui.core.uncertainty.sample import Sample
from evalgui.core.uncertainty.whole_draws import Plan
from evalgui.messages import Message
from evalgui.progress import Progress, unwatched

# What is compared, by the rows that it counts.
TESTED_RATES: dict[Among, str] = {"positives": "recall", "negatives": "specificity", "all": "accuracy"}
RARELY_REACHED = Message(
    "rarely_reached", "In most bootstrap samples one of the two models does not meet its goal."
)


@dataclass(frozen=True, eq=False)
class Thresholded:
    """One model's threshold, and how it is found. All models' samples must draw from the same rows."""

    chosen_on: Sample
    judged_on: Sample  # the same, or a part of it
    ranking: Ranking  # of `chosen_on`, with any costs and prevalence
    threshold: float
    goal: Goal | None  # None keeps the threshold where it is
    prevalence: float | None
    costs: Costs
    parameters: Parameters
    amounts: Floats | None = None

    def resampled(self, plan: Plan, progress: Progress = unwatched) -> dict[Among, Floats]:
        """Give each sample's rates in the file's own mix, and NaN where it cannot meet the goal."""
        counts = self.resampled_totals(plan, progress).counts(None, 1.0)
        return {among: np.asarray(METRICS[TESTED_RATES[among]](counts))[:, 0] for among in AMONG}

    def resampled_totals(self, plan: Plan, progress: Progress = unwatched) -> Resamples:
        """As `resampled`, but give the weights at two cuts: the sample's threshold, and flagging all."""
        if self.goal is None:
            levels = np.array([self.ranking.turn(self.threshold)])
        else:
            levels = candidates(self.ranking.decidable, self.threshold)
        is_part = self.judged_on is not self.chosen_on
        costs = self.costs if self.goal and "cost" in self.goal.metrics else {}
        by_row = costs if any(isinstance(cost, np.ndarray) for cost in costs.values()) else None
        amounts = self.amounts if self.goal and self.goal.needs_amounts else None
        cuts = cuts_at(self.ranking, levels)
        batches = resample_whole(self.chosen_on, cuts, plan, progress, by_row, amounts)
        of_part = resample_whole(self.judged_on, cuts_at(self.judged_on.ranking, levels), plan, unwatched)
        total, found = float(self.ranking.counts(self.threshold).total), []
        for (drawn,) in batches:
            chosen = np.ones(len(drawn.tp), int)
            if self.goal:
                counts = drawn.counts(self.prevalence, total, costs)
                chosen = choose_cuts(drawn, counts, self.goal, self.prevalence, self.parameters)
            found.append(_totals_at(next(of_part)[0] if is_part else drawn, chosen))
        return Resamples(*np.hstack(found))


def _totals_at(drawn: Resamples, cuts: Integers) -> Floats:
    samples = np.arange(len(cuts))
    tp, fp = (np.column_stack([totals[samples, cuts], totals[:, -1]]) for totals in (drawn.tp, drawn.fp))
    return np.where(cuts[:, None] >= 0, [tp, fp], np.nan)


def resampled_difference(value: float, resampled: Floats, cases: float, confidence: float) -> Difference:
    """Test a difference by its spread over the samples. `cases` are the independent ones that it rests on."""
    found = resampled[~np.isnan(resampled)]
    if cases < 2 - 1e-9:
        return Difference(value, reason=TOO_LITTLE)
    if len(found) < len(resampled) / 2:
        return Difference(value, reason=RARELY_REACHED)
    return wald(value, float(found.std(ddof=1)), confidence, cases - 1)
