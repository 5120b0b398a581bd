"""Which thresholds meet one requirement in the long run, wrongly with a chance of at most `risk`.

The rows must be independent and of equal weight; a count stands for that many rows.
"""

import bisect
import math
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal

from evalgui.core.goals import Requirement
from evalgui.core.metrics import Parameters
from evalgui.core.ranking import Cut, Ranking
from evalgui.core.uncertainty.distributions import binomial_cdf, fewest_trials, highest_rate, most_failures
from evalgui.progress import Progress

Run = tuple[int, int]  # the start and stop of a run of candidates
RowKind = Literal["positives", "negatives", "rows"]
RiskTest = Callable[[float, float, float], bool]  # of hits, misses and the risk allowed
RowsAt = Callable[[int], tuple[float, float]]  # gives the hits and misses at a step of a walk

# Whose rows a rate is taken over, and whether it counts those that are flagged.
_MONOTONE: dict[str, tuple[RowKind, bool]] = {
    "recall": ("positives", True),
    "fnr": ("positives", False),
    "specificity": ("negatives", False),
    "fpr": ("negatives", True),
    "flagged_share": ("rows", True),
    "flagged_per_day": ("rows", True),
    "approval_rate": ("rows", False),
}
# Whether a metric is about the flagged rows, and whether it can be required from below.
_WALKED = {
    "precision": (True, True),
    "lr_positive": (True, True),
    "npv": (False, True),
    "false_omission_rate": (False, False),
    "lr_negative": (False, False),
}
_START_SPACING = 3


@dataclass(frozen=True)
class Certificate:
    runs: list[Run] = field(default_factory=list)
    # The fewest rows of this kind with which even a flawless model could pass, and how many there are.
    kind: RowKind = "rows"
    needed: float = 0
    present: float = 0


def is_monotone(requirement: Requirement) -> bool:
    return requirement.metric in _MONOTONE


def can_certify(requirement: Requirement, prevalence: float | None) -> bool:
    if is_monotone(requirement):
        return not (prevalence and _MONOTONE[requirement.metric][0] == "rows")
    return requirement.metric in _WALKED and _WALKED[requirement.metric][1] == requirement.at_least


class Certifier:
    """Candidates are numbered from the loosest, 0, to the one that flags nothing.

    Each row is one, tied or not, which spares a merged copy of the scores.
    """

    def __init__(
        self, ranking: Ranking, prevalence: float | None, parameters: Parameters, progress: Progress
    ) -> None:
        self._ranking, self._prevalence = ranking.decidable, prevalence
        self._volume, self._progress = parameters.volume, progress
        self.size = ranking.size + 1
        self._totals = ranking.positives.total, ranking.negatives.total

    def level(self, candidate: int) -> float:
        ours, theirs = (rows.scores for rows in self._ranking.classes)
        # How many of the `candidate` lowest scores are of positives.
        least, most = max(candidate - len(theirs), 0), min(candidate, len(ours))
        taken = bisect.bisect_left(
            range(most), True, least, key=lambda i: ours[i] >= theirs[candidate - i - 1]
        )
        return self._ranking.first_level_from(Cut(taken, candidate - taken))

    def _rows(self, candidate: int, flagged: bool) -> tuple[float, float]:
        """The real positives and negatives that are flagged, or that are not."""
        ranking = self._ranking
        cut = ranking.cut(self.level(candidate))
        tp, fp = float(ranking.positives.above(cut.positives)), float(ranking.negatives.above(cut.negatives))
        return (tp, fp) if flagged else (self._totals[0] - tp, self._totals[1] - fp)

    def certify(self, requirement: Requirement, risk: float) -> Certificate:
        method = self._by_order if is_monotone(requirement) else self._by_walk
        return method(requirement, risk)

    def _by_order(self, requirement: Requirement, risk: float) -> Certificate:
        """The rate moves one way with the threshold, so one order statistic settles every candidate."""
        kind, counts_flagged = _MONOTONE[requirement.metric]
        limit = requirement.value
        if requirement.metric == "flagged_per_day":
            limit /= self._volume or math.nan
        rate = 1 - limit if requirement.at_least else limit
        if rate >= 1:
            return Certificate([(0, self.size)])
        fails_if_flagged = counts_flagged != requirement.at_least

        def of_kind(rows: tuple[float, float]) -> float:
            return {"positives": rows[0], "negatives": rows[1], "rows": sum(rows)}[kind]

        present = of_kind(self._totals)
        most = most_failures(int(present), rate, risk) if rate > 0 else -1

        def is_past_edge(candidate: int) -> bool:
            return (of_kind(self._rows(candidate, fails_if_flagged)) <= most) == fails_if_flagged

        edge = bisect.bisect_left(range(self.size), True, key=is_past_edge)
        start, stop = (edge, self.size) if fails_if_flagged else (0, edge)
        return Certificate([(start, stop)] if start < stop else [], kind, fewest_trials(rate, risk), present)

    def _by_walk(self, requirement: Requirement, risk: float) -> Certificate:
        """Learn-then-Test: fixed sequences from several starts, which share the risk.

        The starts depend on how many rows a threshold takes in, never on their labels. A sequence that
        reaches the next start hands its share of the risk on.
        """
        flagged = _WALKED[requirement.metric][0]
        kind: RowKind = "positives" if flagged else "negatives"
        present, total = self._totals[not flagged], sum(self._totals)
        passes = self._test(requirement, flagged)

        def rows_at(step: int) -> tuple[float, float]:
            positives, negatives = self._rows(self.size - 1 - step if flagged else step, flagged)
            return (positives, negatives) if flagged else (negatives, positives)

        def fewest_hits(share: float) -> float:
            most = max(int(total), 10**9)
            found = bisect.bisect_left(range(most), True, key=lambda hits: passes(hits, 0, share))
            return found if found < most else math.inf

        least = fewest_hits(risk)
        count = 1 + int(math.log(total / least, _START_SPACING)) if least <= total else 1
        needed = fewest_hits(risk / count)
        starts = [
            bisect.bisect_left(range(self.size), needed * _START_SPACING**j, key=lambda s: sum(rows_at(s)))
            for j in range(count)
        ]
        runs, share = [], 0.0
        for start, stop in zip(starts, [*starts[1:], self.size], strict=True):
            share += risk / count
            reached = self._walk(rows_at, passes, share, start, stop)
            if reached > start:
                runs.append((self.size - reached, self.size - start) if flagged else (start, reached))
            if reached < stop:
                share = 0.0
        return Certificate(sorted(runs), kind, needed, present)

    def _walk(self, rows_at: RowsAt, passes: RiskTest, risk: float, step: int, stop: int) -> int:
        """The first step that fails. A stretch passes whole if its fewest hits do with its most misses."""
        stride = 1
        while step < stop and stride:
            self._progress(step / self.size)
            stride = min(stride, stop - step)
            if passes(rows_at(step)[0], rows_at(step + stride - 1)[1], risk):
                step, stride = step + stride, 2 * stride
            else:
                stride //= 2
        return step

    def _test(self, requirement: Requirement, flagged: bool) -> RiskTest:
        # A threshold is some row's own score, so that row is flagged by construction and is no evidence.
        own_row, limit = int(flagged), requirement.value
        if requirement.metric == "false_omission_rate":
            return self._test(Requirement("npv", True, 1 - limit), flagged)
        if requirement.metric in ("precision", "npv"):
            if not self._prevalence:
                return lambda hits, misses, risk: (
                    hits > own_row and binomial_cdf(misses, hits - own_row + misses, 1 - limit) <= risk
                )
            share = self._prevalence if flagged else 1 - self._prevalence
            times = limit * (1 - share) / ((1 - limit) * share) if limit < 1 else math.inf
        else:
            times = limit if flagged else 1 / limit if limit else math.inf
        own, others = self._totals if flagged else self._totals[::-1]

        def passes(hits: float, misses: float, risk: float) -> bool:
            """Whether the one class's rate is `times` the other's, by an exact limit on each."""
            if not (own and others and hits > own_row):
                return False
            each = 1 - math.sqrt(1 - risk)
            least = times * highest_rate(misses, others, each)
            return least < 1 and binomial_cdf(own - min(hits, own) + own_row, own, 1 - least) <= each

        return passes
