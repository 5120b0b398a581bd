"""The exact search for the threshold that best meets a goal.

The candidates are cut into blocks, and each metric is bounded on each block. Only the blocks that
could hold the answer are then visited one candidate at a time.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from evalgui.core.arrays import Booleans, Floats, Numbers
from evalgui.core.bounds import bounds
from evalgui.core.counts import Counts
from evalgui.core.metrics import METRICS, Parameters
from evalgui.core.ranking import Ranking
from evalgui.progress import Progress, unwatched

TOLERANCE = 1e-12
_BLOCKS_A_VISIT = 16


def _slack(value: float) -> float:
    # Relative for large values, where 1e-12 is finer than a float can tell.
    return max(TOLERANCE, abs(value) * 1e-14)


@dataclass(frozen=True)
class Requirement:
    metric: str
    at_least: bool
    value: float

    def accepts(self, value: Numbers) -> Numbers:
        """Tell whether a value of the metric meets the requirement. An undefined one never does."""
        slack = _slack(self.value)
        return value >= self.value - slack if self.at_least else value <= self.value + slack

    def is_met(self, counts: Counts, parameters: Parameters) -> Numbers:
        return self.accepts(METRICS[self.metric](counts, parameters))


@dataclass(frozen=True)
class Goal:
    metric: str
    maximize: bool = True
    requirements: tuple[Requirement, ...] = ()
    guaranteed: bool = False  # the requirements must hold for the long-run rates, not just these rows

    @property
    def is_guaranteed(self) -> bool:
        return self.guaranteed and bool(self.requirements)

    @property
    def metrics(self) -> tuple[str, ...]:
        return self.metric, *(requirement.metric for requirement in self.requirements)

    @property
    def needs_amounts(self) -> bool:
        return any(METRICS[key].setting == "amount" for key in self.metrics)

    @property
    def needs_labels(self) -> bool:
        return self.is_guaranteed or any(METRICS[key].needs_labels for key in self.metrics)

    def merit(self, counts: Counts, parameters: Parameters, allowed: Booleans | None = None) -> Floats:
        """Give the goal's metric, signed so that higher is better. It is -inf if undefined or not allowed.

        Unless `allowed` is given, the counts that meet the requirements are allowed.
        """
        if allowed is None:
            allowed = _meet(self.requirements, counts, parameters)
        value = METRICS[self.metric](counts, parameters)
        return np.where(allowed & ~np.isnan(value), value if self.maximize else -value, -np.inf)


def _meet(requirements: tuple[Requirement, ...], counts: Counts, parameters: Parameters) -> Booleans:
    met = np.ones(np.shape(counts.tp), bool)
    for requirement in requirements:
        met &= requirement.is_met(counts, parameters)
    return met


@dataclass(frozen=True)
class NearMiss:
    """The best `value` that a failing requirement's metric can reach, and the threshold that gives it."""

    requirement: Requirement
    value: float
    threshold: float
    others_met: bool


class GoalSearch:
    def __init__(
        self, ranking: Ranking, parameters: Parameters, progress: Progress = unwatched, stride: int = 1024
    ) -> None:
        ranking = ranking.decidable
        self._ranking, self._parameters, self._progress = ranking, parameters, progress
        # Block k holds the candidates from edge k up to the next. The last holds only "flag nothing".
        self._edges = ranking.spaced_levels(stride)
        self._cuts = ranking.cut(np.append(self._edges, self._edges[-1]))
        self._bounds: dict[str, tuple[Floats, Floats]] = {}

    def solve(self, goal: Goal) -> float | None:
        """The best threshold, or None if no candidate meets the requirements with a defined value.

        Among equally good thresholds it takes the one with the fewest false positives, then the one
        with the fewest false negatives, and then the one that flags the fewest rows.
        """
        least, greatest = self._bounds_of(goal.metric)
        hope = np.where(self._classify(goal.requirements)[0], greatest if goal.maximize else -least, -np.inf)
        best = goal.merit(self._ranking.counts_at(self._cuts), self._parameters).max()
        for _, counts in self._visit(hope > best):
            best = max(best, goal.merit(counts, self._parameters).max())
        if best == -np.inf:
            return None
        good_enough = best - _slack(best)
        choice = (math.inf, math.inf, math.nan)
        for levels, counts in self._visit(hope >= good_enough - _slack(best)):
            if counts.fp[-1] > choice[0]:
                break
            tied = np.flatnonzero(goal.merit(counts, self._parameters) >= good_enough)[::-1]
            if len(tied):
                first = tied[np.lexsort((counts.fn[tied], counts.fp[tied]))[0]]
                if (counts.fp[first], counts.fn[first]) < choice[:2]:
                    choice = (counts.fp[first], counts.fn[first], float(levels[first]))
        return self._ranking.turn(choice[2])

    def near_misses(self, requirements: tuple[Requirement, ...]) -> list[NearMiss]:
        """For requirements that cannot all be met, find how near each gets while the others hold.

        If the others cannot hold whichever one is dropped, find how near each gets on its own.
        """
        for others_met in (True, False):
            misses = []
            for requirement in requirements:
                others = tuple(other for other in requirements if others_met and other != requirement)
                threshold = self.solve(Goal(requirement.metric, requirement.at_least, others))
                if threshold is not None:
                    value = METRICS[requirement.metric](self._ranking.counts(threshold), self._parameters)
                    if not requirement.accepts(value):
                        misses.append(NearMiss(requirement, float(value), threshold, bool(others)))
            if misses:
                return misses
        return []

    def allowed(self, requirements: tuple[Requirement, ...]) -> Floats:
        """The ascending ranges of levels that meet the requirements: a row of (first, last) for each."""
        possible, certain = self._classify(requirements)
        undecided = possible & ~certain
        all_levels, all_met = [self._edges[~undecided]], [certain[~undecided]]
        for levels, counts in self._visit(undecided):
            met = _meet(requirements, counts, self._parameters)
            changes = np.append(True, met[1:] != met[:-1])
            all_levels.append(levels[changes])
            all_met.append(met[changes])
        levels = np.concatenate(all_levels)
        order = levels.argsort(kind="stable")
        levels, met = levels[order], np.concatenate(all_met)[order]
        turns = np.diff(met, prepend=False, append=False).nonzero()[0]
        last_before, cut = self._ranking.last_level_before, self._ranking.cut
        lasts = [last_before(cut(levels[i])) if i < len(levels) else self._edges[-1] for i in turns[1::2]]
        return np.column_stack([levels[turns[::2]], np.array(lasts, float)])

    def _bounds_of(self, key: str) -> tuple[Floats, Floats]:
        if key not in self._bounds:
            self._bounds[key] = bounds(self._ranking, METRICS[key], self._parameters, self._cuts)
        return self._bounds[key]

    def _classify(self, requirements: tuple[Requirement, ...]) -> tuple[Booleans, Booleans]:
        """The blocks in which some candidate may meet the requirements, and those in which all do."""
        possible, certain = np.ones((2, len(self._edges)), bool)
        for requirement in requirements:
            at_least, at_greatest = map(requirement.accepts, self._bounds_of(requirement.metric))
            possible &= at_least | at_greatest
            certain &= at_least & at_greatest
        return possible, certain

    def _visit(self, blocks: Booleans) -> Iterator[tuple[Floats, Counts]]:
        """The ascending candidates of the chosen blocks and their counts, the strictest blocks first."""
        if blocks[-1]:
            yield self._edges[-1:], self._ranking.counts_at(self._ranking.cut(self._edges[-1:]))
        turns = np.diff(blocks[:-1], prepend=False, append=False).nonzero()[0]
        for start, stop in turns.reshape(-1, 2)[::-1]:
            for top in range(stop, start, -_BLOCKS_A_VISIT):
                self._progress(1 - top / len(blocks))
                low = self._edges[max(start, top - _BLOCKS_A_VISIT)]
                levels = self._ranking.levels_between(low, self._edges[top])
                yield levels, self._ranking.counts_at(self._ranking.cut(levels))
