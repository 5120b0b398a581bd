"""A target and its outcome on rows where thresholds are only applied: another set, or one segment."""

from dataclasses import replace

from evalgui.analysis.lazy import lazy
from evalgui.analysis.outcome import OperatingPoint, Outcome
from evalgui.analysis.subject import Subject
from evalgui.analysis.subsets.day_shares import day_shares
from evalgui.analysis.subsets.partition import Partition
from evalgui.analysis.target import DefaultReason, Solution, Target
from evalgui.core.arrays import Floats
from evalgui.core.coarse import offered
from evalgui.core.counts import Costs
from evalgui.core.goals import Goal
from evalgui.core.metrics import Parameters
from evalgui.core.ranking import Ranking
from evalgui.progress import Progress, unwatched


class AppliedTarget(Target):
    """A target that takes its thresholds from `chosen`, the same target on other rows."""

    def __init__(
        self,
        subject: Subject,
        costs: Costs,
        prevalence: float | None,
        chosen: Target,
        amounts: Floats | None = None,
    ) -> None:
        super().__init__(subject, costs, prevalence, amounts=amounts)
        self.chosen = chosen

    @lazy
    def default(self) -> tuple[float, DefaultReason]:
        return self.chosen.default

    def solve(self, goal: Goal, parameters: Parameters, progress: Progress = unwatched) -> Solution:
        return self.chosen.solve(goal, parameters, progress)

    def for_reviews(self, review_cost: float) -> Target:
        return self.chosen.for_reviews(review_cost)


class SegmentTarget(AppliedTarget):
    """A target on one segment. A prevalence rescales by the whole file, so the segments add up to it."""

    def __init__(
        self,
        subject: Subject,
        costs: Costs,
        whole: Target,
        partition: Partition,
        segment: int,
        amounts: Floats | None = None,
    ) -> None:
        super().__init__(subject, costs, None, whole, amounts)
        self._whole, self._partition, self._segment = whole, partition, segment
        if whole.is_rescaled and subject.ranking.has_both_classes:
            self.asked_prevalence = self.ranking.prevalence

    @lazy
    def ranking(self) -> Ranking:
        whole = self._whole
        return replace(self._costed, scale=whole.ranking.scale) if whole.is_rescaled else self._costed

    @lazy
    def _day_share(self) -> float:
        return float(day_shares(self._partition, self._whole)[self._segment])

    def own(self, parameters: Parameters) -> Parameters:
        return parameters.for_part_of_a_day(self._day_share) if parameters.volume else parameters


class AppliedOutcome(Outcome):
    """The thresholds of `chosen` on other rows, where its requirements are checked again."""

    def __init__(self, target: Target, chosen: Outcome) -> None:
        self.target, self.decision, self.parameters = target, chosen.decision, target.own(chosen.parameters)
        self.chosen = chosen
        self.main = self._applied(chosen.main)
        self.review = chosen.review and self._applied(chosen.review)
        self._recount()

    def _applied(self, point: OperatingPoint) -> OperatingPoint:
        threshold = offered(self.target.ranking, point.threshold)
        counts = self.target.ranking.counts(threshold)
        unproven = point.unmet if point.guarantee else ()
        unmet = unproven or self._unmet(point.rule, counts)
        return replace(point, threshold=threshold, counts=counts, unmet=unmet)
