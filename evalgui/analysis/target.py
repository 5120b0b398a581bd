"""One two-class question: a model, or one class or label against the rest."""

import math
from copy import copy
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from evalgui.analysis.guarantee import Guarantee, solve_guaranteed
from evalgui.analysis.lazy import Memo, forget_lazy, lazy
from evalgui.analysis.subject import CurveKind, Subject, trace_curve
from evalgui.core.areas import Areas, areas
from evalgui.core.arrays import Floats
from evalgui.core.counts import Costs
from evalgui.core.curves import WHOLE, Curve, View
from evalgui.core.equal_error import equal_error_rate
from evalgui.core.goals import Goal, GoalSearch, NearMiss
from evalgui.core.metrics import METRICS, Parameters
from evalgui.core.ranking import Ranking
from evalgui.messages import Message, quoted
from evalgui.progress import Progress, unwatched

DefaultReason = Literal["half", "youden", "middle", "hard"]
DEFAULT_GOAL = Goal("youden")  # for scores that are not probabilities
NO_SCORES = Message("no_scores", "There are only predicted classes, and no scores to draw a curve from.")
GOAL_NEEDS_LABELS = Message(
    "goal_needs_labels",
    "The goal needs labels, and these rows have none; set the threshold by hand, or take a project's rule.",
)


def no_rows_of(name: str) -> Message:
    """For a subset that has rows, but none that count for this model or label."""
    return Message(
        "model_without_rows",
        "{name} has no usable rows here, so its figures are undefined.",
        name=quoted(name),
    )


@dataclass(frozen=True, eq=False)
class Solution:
    threshold: float | None  # None when the goal is out of reach
    misses: tuple[NearMiss, ...] = ()
    guarantee: Guarantee | None = None
    stand_in: float | None = None  # the nearest threshold, when the goal is out of reach
    is_profit: bool = False  # the total cost is negative there


class Target:
    """A subject under costs, amounts and a prevalence. Everything is computed when first read, and kept."""

    def __init__(
        self,
        subject: Subject,
        costs: Costs,
        prevalence: float | None,
        same_costs: "Target | None" = None,
        amounts: Floats | None = None,
    ) -> None:
        self.subject, self.name, self.has_scores = subject, subject.name, subject.has_scores
        self.costs, self.memo = costs, Memo()
        self.amounts = amounts  # each row's money, before any weight
        self.asked_prevalence = prevalence  # which cannot apply to rows of one class
        if same_costs and "_costed" in vars(same_costs):
            vars(self)["_costed"] = same_costs._costed

    def with_subject(self, subject: Subject) -> "Target":
        """The same costs and prevalence, for the same rows with other scores."""
        twin = copy(self)
        forget_lazy(twin)
        twin.subject, twin.memo = subject, Memo()
        return twin

    @lazy
    def _costed(self) -> Ranking:
        ranking = self.subject.ranking
        if self.amounts is not None and ranking.has_labels:
            ranking = ranking.with_amounts(self.amounts)
        if beside := self.subject.unlabelled_beside:
            ranking = replace(ranking, beside=beside)
        return ranking.with_costs(self.costs) if self.costs and ranking.has_labels else ranking

    @property
    def is_rescaled(self) -> bool:
        return self.asked_prevalence is not None and self.subject.ranking.has_both_classes

    @property
    def prevalence(self) -> float | None:
        """The share of positives that the counts are rescaled to, if they are."""
        return self.asked_prevalence if self.is_rescaled else None

    @lazy
    def ranking(self) -> Ranking:
        return self._costed.with_prevalence(self.prevalence) if self.prevalence else self._costed

    @property
    def axis_ranking(self) -> Ranking:
        """The scores that a threshold can be dragged along."""
        return self.subject.all_scores or self.ranking

    @lazy
    def areas(self) -> Areas:
        if not (self.is_rescaled and self.has_scores):
            return self.subject.areas
        return replace(self.subject.areas, average_precision=areas(self.ranking).average_precision)

    @lazy
    def equal_error_rate(self) -> float:
        return equal_error_rate(self.subject.ranking) if self.has_scores else math.nan

    def curve(self, kind: CurveKind, view: View = WHOLE) -> Curve:
        if view != WHOLE:
            return trace_curve(self.ranking, kind, view)
        if kind == "pr" and self.is_rescaled:
            return self.memo(kind, lambda: trace_curve(self.ranking, kind))
        return self.subject.curve(kind)

    @lazy
    def default(self) -> tuple[float, DefaultReason]:
        """The threshold before the user has chosen one, and why."""
        ranking = self.subject.ranking
        if not self.has_scores:
            return 1.0, "hard"
        if ranking.holds_probabilities:
            return 0.5, "half"
        best = GoalSearch(ranking, Parameters()).solve(DEFAULT_GOAL) if ranking.has_both_classes else None
        if best is not None:
            return best, "youden"
        larger = max(ranking.classes, key=lambda rows: rows.size)
        return ranking.turn(float(larger.scores[larger.size // 2])), "middle"

    def own(self, parameters: Parameters) -> Parameters:
        """The parameters for these rows, which may be only a part of each day's cases."""
        return parameters

    def solve(self, goal: Goal, parameters: Parameters, progress: Progress = unwatched) -> Solution:
        """Solve the goal on the rows that thresholds are chosen on."""
        return self.solve_here(goal, parameters, progress)

    def solve_here(self, goal: Goal, parameters: Parameters, progress: Progress = unwatched) -> Solution:
        return self.memo(("solution", goal, parameters), lambda: self._solve(goal, parameters, progress))

    def _solve(self, goal: Goal, parameters: Parameters, progress: Progress) -> Solution:
        if goal.needs_labels and not self.ranking.has_labels:
            return Solution(None)
        if goal.is_guaranteed:
            guarantee = solve_guaranteed(
                self.subject, self.ranking, self.prevalence, goal, parameters, progress
            )
            if guarantee.threshold is not None:
                return self._reached(guarantee.threshold, guarantee)
            plain = self.solve_here(replace(goal, guaranteed=False), parameters, progress)
            stand_in = plain.stand_in if plain.threshold is None else plain.threshold
            return Solution(None, plain.misses, guarantee, stand_in)
        search = self._search(parameters, progress)
        if (threshold := search.solve(goal)) is not None:
            return self._reached(threshold)
        misses = search.near_misses(goal.requirements)
        return Solution(None, tuple(misses), stand_in=misses[0].threshold if misses else None)

    def _reached(self, threshold: float, guarantee: Guarantee | None = None) -> Solution:
        is_profit = bool(self.ranking.counts(threshold).cost < 0)
        return Solution(threshold, guarantee=guarantee, is_profit=is_profit)

    def for_reviews(self, review_cost: float) -> "Target":
        """The rows that thresholds are chosen on, where to flag a row is to review it and decide rightly."""
        tp, fn, tn = (self.costs.get(cell, 0.0) for cell in ("tp", "fn", "tn"))

        def reviewing() -> Target:
            costs: Costs = {"tp": tp + review_cost, "fp": tn + review_cost, "fn": fn, "tn": tn}
            return Target(self.subject, costs, self.asked_prevalence, amounts=self.amounts)

        return self.memo(("reviews", review_cost), reviewing)

    def _search(self, parameters: Parameters, progress: Progress) -> GoalSearch:
        # The search needs cells. For a goal about the workload alone, unlabelled rows can pass as negatives.
        ranking = self.ranking if self.ranking.has_labels else replace(self.ranking, has_labels=True)
        return GoalSearch(ranking, parameters, progress)

    def allowed(self, goal: Goal, parameters: Parameters, progress: Progress = unwatched) -> Floats:
        """(n, 2) thresholds that bound each run that meets the requirements: the loosest, the strictest."""
        if goal.needs_labels and not self.ranking.has_labels:
            return np.empty((0, 2))
        if goal.is_guaranteed and (guarantee := self.solve_here(goal, parameters, progress).guarantee):
            return self.ranking.turn(guarantee.allowed)
        levels = self.memo(
            ("allowed", goal, parameters),
            lambda: self._search(parameters, progress).allowed(goal.requirements),
        )
        return self.ranking.turn(levels)

    def why_undefined(self, area: str) -> Message | None:
        """The reason that `roc_auc` or `average_precision` has no value."""
        if not math.isnan(getattr(self.areas, area)):
            return None
        if not self.subject.predictions.size and self.ranking.has_labels:
            return no_rows_of(self.name)
        return METRICS["youden"].why_undefined(self.ranking.counts(0.0)) if self.has_scores else NO_SCORES
