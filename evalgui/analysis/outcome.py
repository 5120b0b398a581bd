"""What a decision comes to on one target. Once goals are solved, it takes a few binary searches."""

import math
from collections.abc import Mapping
from copy import copy
from dataclasses import dataclass, field, replace
from typing import Literal

from evalgui.analysis.choices import Decision, Rule
from evalgui.analysis.estimate import Estimate, metric_estimate
from evalgui.analysis.guarantee import Guarantee
from evalgui.analysis.segment_rule import Deciding, SegmentRule
from evalgui.analysis.target import DefaultReason, Solution, Target
from evalgui.core.arrays import Booleans, ratio
from evalgui.core.coarse import offered
from evalgui.core.counts import Cell, Counts
from evalgui.core.goals import Goal, Requirement
from evalgui.core.metrics import METRICS, Parameters
from evalgui.core.ranking import Cut
from evalgui.predictions.predictions import Predictions

Origin = DefaultReason | Literal["hand", "goal", "unreachable", "capacity"]
BandName = Literal["flag", "review", "pass"]
Fallback = Literal["small", "blank", "unreachable"]


@dataclass(frozen=True, eq=False)
class OwnThresholds:
    """The thresholds of segments, and how they came about. It may be that no segment has one."""

    rule: SegmentRule
    goal: Goal | None = None  # None where all are set by hand
    free: tuple[str, ...] = ()  # the segments that the goal was solved for
    fallbacks: Mapping[str, Fallback] = field(default_factory=dict)  # why the goal gave these none
    is_shared: bool = False
    gap: float = 0.0  # a shared budget could make the goal's metric better by at most this


@dataclass(frozen=True, eq=False)
class OperatingPoint:
    """One threshold and how it came about. Where a goal is out of reach, the nearest one stands in."""

    threshold: float
    counts: Counts
    origin: Origin
    rule: Rule
    solution: Solution | None
    unmet: tuple[Requirement, ...]
    own: OwnThresholds | None = None  # `threshold` is then the common one, and `counts` follow the whole rule

    @property
    def fixed_rule(self) -> Rule:
        """The rule with every threshold set by hand where it is now."""
        segments = self.own.rule.thresholds if self.own else ()
        return (
            self.rule
            if self.rule.threshold is not None
            else replace(self.rule, threshold=self.threshold, segments=segments)
        )

    @property
    def guarantee(self) -> Guarantee | None:
        return self.solution.guarantee if self.solution else None

    @property
    def is_about_profit(self) -> bool:
        """Whether the goal leads to a profit. That stays as it is while a hand moves the threshold."""
        return bool(self.solution and self.solution.is_profit)

    @property
    def is_reached(self) -> bool:
        return self.origin != "unreachable"

    @property
    def is_threshold(self) -> bool:
        """Whether it is a real threshold: not where the goal is out of reach, nor for hard predictions."""
        return self.is_reached and self.origin != "hard"

    @property
    def is_tuned(self) -> bool:
        """Whether a goal chose it. The default Youden's J is one too."""
        return self.origin in ("goal", "youden")

    @property
    def fails(self) -> bool:
        return not self.is_reached or bool(self.unmet)


@dataclass(frozen=True)
class Band:
    name: BandName
    positives: float
    negatives: float
    share: float
    per_day: float
    total: float
    money: float = math.nan


@dataclass(frozen=True)
class CostSummary:
    total: float
    per_case: float
    per_day: float
    saving_against_all: float
    saving_against_none: float


class Outcome:
    def __init__(self, target: Target, decision: Decision, parameters: Parameters) -> None:
        self.target, self.decision, self.parameters = target, decision, parameters
        self.main = self._settle(decision.rule)
        review = decision.review if target.has_scores else None
        self.review = self._settle(review, self.main) if review else None

    @property
    def threshold(self) -> float:
        return self.main.threshold

    @property
    def counts(self) -> Counts:
        return self.main.counts

    @property
    def segment_rule(self) -> SegmentRule | None:
        """The segments' own thresholds, if any has one."""
        own = self.main.own
        return own.rule if own and own.rule.thresholds else None

    @property
    def deciding(self) -> Deciding:
        """Use this to find, count or resample the rows behind `counts`, since segments may differ."""
        rule = self.segment_rule
        return rule.deciding(self.target, self.threshold) if rule else Deciding(self.target, self.threshold)

    @property
    def common_counts(self) -> Counts:
        """The counts if every segment took the common threshold."""
        return self.target.ranking.counts(self.threshold) if self.segment_rule else self.counts

    def flags_of(self, rows: Predictions) -> Booleans:
        """Mark those of any rows with this target's scores that the main rule flags."""
        (target, threshold), rule = self.deciding, self.segment_rule
        scores = rule.stand_in_scores(self.target, rows) if rule else target.subject.on(rows).scores
        return target.ranking.flags(scores, threshold)

    def with_own(self, own: OwnThresholds) -> "Outcome":
        outcome = copy(self)
        outcome.main = replace(self.main, own=own)
        outcome._recount()
        return outcome

    def _recount(self) -> None:
        if self.segment_rule:
            counts = self.deciding.counts
            self.main = replace(self.main, counts=counts, unmet=self._unmet(self.main.rule, counts))

    @property
    def points(self) -> list[OperatingPoint]:
        return [self.main, self.review] if self.review else [self.main]

    def meets_requirements(self, point: OperatingPoint) -> bool | None:
        """Whether the goal's requirements hold, or None where that takes labels that the rows lack."""
        if point.fails:
            return False
        needs_labels = any(METRICS[one.metric].needs_labels for one in point.rule.requirements)
        return None if needs_labels and not self.target.ranking.has_labels else True

    def value(self, metric: str) -> float:
        return float(METRICS[metric](self.counts, self.parameters))

    def estimate(self, metric: str) -> Estimate:
        return metric_estimate(METRICS[metric], self.counts, self.parameters)

    def share_of_class(self, cell: Cell) -> float:
        return float(self.counts.rate(cell))

    def _settle(self, rule: Rule, upper: OperatingPoint | None = None) -> OperatingPoint:
        target, ranking = self.target, self.target.ranking
        goal = rule.goal
        is_solved = goal and (target.has_scores or goal.is_guaranteed)
        solution = None
        if goal and is_solved:
            solution = self._solve_review(goal, upper) if upper else target.solve(goal, self.parameters)
        origin: Origin
        if not target.has_scores:
            threshold, origin = target.default
        elif rule.threshold is not None:
            threshold, origin = rule.threshold, "hand"
        elif solution and solution.threshold is not None:
            threshold, origin = solution.threshold, "goal"
        elif solution:
            threshold = target.default[0] if solution.stand_in is None else solution.stand_in
            origin = "unreachable"
        elif upper and rule.capacity and self.parameters.volume:
            room = rule.capacity * upper.counts.total / self.parameters.volume
            threshold = ranking.loosest_within((upper.counts.flagged + room) * (1 + 1e-14))
            origin = "capacity"
        elif upper and rule.capacity:
            threshold, origin = upper.threshold, "unreachable"
        elif upper:
            # A band to start from: a tenth of the rows that would otherwise pass, and one score at least.
            tenth = ranking.loosest_within(upper.counts.flagged + upper.counts.unflagged / 10)
            step = ranking.step(upper.threshold, up=ranking.lower_is_positive)
            threshold = tenth if ranking.turn(tenth) < ranking.turn(step) else step
            origin = "hand"
        else:
            threshold, origin = target.default
        if upper and self._flags_no_more(threshold, upper.threshold):
            threshold = upper.threshold
        threshold = offered(ranking, threshold)
        counts = ranking.counts(threshold)
        guarantee = solution.guarantee if solution else None
        unmet = guarantee.unmet(threshold) if guarantee else self._unmet(rule, counts)
        return OperatingPoint(threshold, counts, origin, rule, solution, unmet)

    def weighs_reviews(self, goal: Goal) -> bool:
        """Whether this goal, as that of the review threshold, is the least cost with the reviews in it."""
        is_least_cost = (goal.metric, goal.maximize) == ("cost", False) and "cost" not in goal.metrics[1:]
        return is_least_cost and self.parameters.review_cost is not None and bool(self.target.costs)

    def _solve_review(self, goal: Goal, upper: OperatingPoint) -> Solution:
        if not self.weighs_reviews(goal):
            return self.target.solve(goal, self.parameters)
        reviewing = self.target.for_reviews(self.parameters.review_cost or 0.0)
        best = reviewing.solve(goal, self.parameters)
        flagged, counts = float(reviewing.ranking.counts(upper.threshold).flagged), reviewing.ranking.counts
        if best.threshold is None or goal.is_guaranteed or counts(best.threshold).flagged >= flagged:
            return best
        # The best of all thresholds is stricter than the main one, but a looser one may still be worth it.
        looser = replace(goal, requirements=(*goal.requirements, Requirement("flagged", True, flagged)))
        found = reviewing.solve(looser, self.parameters)
        return best if found.threshold is None else found

    def _flags_no_more(self, threshold: float, other: float) -> bool:
        subject, rankings = self.target.subject, [self.target.ranking]
        if unlabelled := subject.predictions.unlabelled:
            rankings.append(subject.ranking_of_unlabelled(unlabelled))
        return all(sum(ranking.cut_at(threshold)) >= sum(ranking.cut_at(other)) for ranking in rankings)

    def _unmet(self, rule: Rule, counts: Counts) -> tuple[Requirement, ...]:
        """The requirements that fail. On rows with no label, only those about the workload can."""
        has_labels = self.target.ranking.has_labels
        known = (one for one in rule.requirements if has_labels or not METRICS[one.metric].needs_labels)
        return tuple(wanted for wanted in known if not wanted.is_met(counts, self.parameters))

    def per_day(self, count: float) -> float:
        return float(ratio(count * (self.parameters.volume or math.nan), self.counts.total))

    @property
    def bands(self) -> list[Band]:
        if self.review is None:
            return []
        upper, lower = self.counts, self.review.counts
        contents: dict[BandName, tuple[float, float, float]] = {
            "flag": (upper.tp, upper.fp, upper.flagged),
            "review": (lower.tp - upper.tp, lower.fp - upper.fp, lower.flagged - upper.flagged),
            "pass": (lower.fn, lower.tn, lower.unflagged),
        }
        bands, held = [], dict.fromkeys(contents, math.nan)
        if (above := upper.amounts) and (below := lower.amounts):
            held = {"flag": above.flagged, "review": below.flagged - above.flagged, "pass": below.unflagged}
        for name, content in contents.items():
            positives, negatives, total = map(float, content)
            share = float(ratio(total, upper.total))
            bands.append(
                Band(name, positives, negatives, share, self.per_day(total), total, float(held[name]))
            )
        return bands

    @property
    def review_costs(self) -> dict[str, float]:
        """What the reviews cost, and the total if each decides rightly. Empty unless a review has a cost."""
        ranking, review, each = self.target.ranking, self.review, self.parameters.review_cost
        if review is None or each is None or not review.is_reached:
            return {}
        reviews = each * float(review.counts.flagged - self.counts.flagged)
        # The band's positives end up flagged, and its negatives passed.
        decided = Cut(ranking.cut_at(review.threshold).positives, ranking.cut_at(self.threshold).negatives)
        return {"review_cost": reviews, "cost_with_reviews": float(ranking.counts_at(decided).cost) + reviews}

    @property
    def cost(self) -> CostSummary | None:
        ranking = self.target.ranking
        if not ranking.costs:
            return None
        total = float(self.counts.cost)
        flag_all = float(ranking.counts_at(Cut(0, 0)).cost)
        flag_none = float(ranking.counts_at(Cut(ranking.positives.size, ranking.negatives.size)).cost)
        per_case = float(ratio(total, self.counts.total))
        return CostSummary(total, per_case, self.per_day(total), flag_all - total, flag_none - total)
