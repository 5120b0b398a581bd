"""Both classes' sorted scores, which give the counts at any threshold."""

import bisect
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from evalgui.core.arrays import (
    Booleans,
    Floats,
    Integers,
    Numbers,
    are_probabilities,
    in_parallel,
    ratio,
)
from evalgui.core.class_scores import ClassCosts, ClassScores
from evalgui.core.class_sorting import LabelsAndScores
from evalgui.core.counts import Cell, Costs, Counts, UnlabelledCounts
from evalgui.core.terms import Terms
from evalgui.progress import Progress, unwatched

# Even a threshold of infinity flags an infinite score. NaN flags nothing, as no comparison with it holds.
FLAG_NOTHING = math.nan


class Cut(NamedTuple):
    """The index of each class's first flagged row."""

    positives: Numbers
    negatives: Numbers


@dataclass(frozen=True, eq=False)
class Ranking:
    """A row is flagged when `score >= threshold`, or `<=` where lower is positive.

    Thresholds are in the file's units. A *level* is a threshold turned so that higher is always
    stricter; `turn` converts either way. Prevalence, costs and amounts are views of the same scores.
    """

    positives: ClassScores
    negatives: ClassScores
    lower_is_positive: bool = False
    scale: tuple[float, float] = (1.0, 1.0)
    costs: tuple[ClassCosts, ClassCosts] | None = None
    has_labels: bool = True  # without them all rows are in `negatives`, and no cell has a count
    terms: Terms | None = None
    amounts: tuple[Floats, Floats] | None = None  # each class's money from each cut on
    has_negative_amounts: bool = False
    beside: "Ranking | None" = None  # the rows with no label, which only the approval rate counts

    @classmethod
    def unlabelled(cls, scores: Floats, weights: Floats | None, lower_is_positive: bool) -> "Ranking":
        ranking = cls.build(np.zeros(len(scores), np.bool_), scores, weights, lower_is_positive)
        return replace(ranking, has_labels=False)

    @classmethod
    def build(
        cls, actual: Booleans, scores: Floats, weights: Floats | None = None, lower_is_positive: bool = False
    ) -> "Ranking":
        """Rank the rows. The arrays must have the same length, and `scores` no NaN."""
        return cls.pooled([(actual, scores)], weights, lower_is_positive)

    @classmethod
    def pooled(
        cls, parts: Sequence[LabelsAndScores], weights: Floats | None = None, lower_is_positive: bool = False
    ) -> "Ranking":
        size = sum(len(actual) for actual, _ in parts)
        share = sum(np.count_nonzero(actual) for actual, _ in parts) / max(size, 1)
        # With one large class, the cores do better sharing its sort than taking a class each.
        positives, negatives = in_parallel(
            lambda wanted: ClassScores(parts, wanted, weights, lower_is_positive),
            (True, False),
            size if 0.3 < share < 0.7 else 0,
        )
        return cls(positives, negatives, lower_is_positive)

    def with_prevalence(self, prevalence: float) -> "Ranking":
        """Rescale the classes to this share of positives, keeping the total. Needs both classes."""
        total = self.positives.total + self.negatives.total
        scale = (prevalence * total / self.positives.total, (1 - prevalence) * total / self.negatives.total)
        return replace(self, scale=scale)

    def with_costs(self, costs: Costs) -> "Ranking":
        """Add the cost of a row in each cell: one number, or an array over all input rows."""
        positives = self.positives.costs(costs.get("tp", 0.0), costs.get("fn", 0.0))
        negatives = self.negatives.costs(costs.get("fp", 0.0), costs.get("tn", 0.0))
        return replace(self, costs=(positives, negatives))

    def with_amounts(self, amounts: Floats) -> "Ranking":
        """Add each input row's amount, so that all counts have `amounts` beside them."""
        sums = self.positives.amounts_above(amounts), self.negatives.amounts_above(amounts)
        return replace(self, amounts=sums, has_negative_amounts=bool(amounts.min(initial=0) < 0))

    @property
    def decidable(self) -> "Ranking":
        """The view that thresholds are chosen on. No candidate of it lies inside a range such as `<0.6`."""
        return self._with_ranges_tied if self.terms and self.terms.has_ranges else self

    @cached_property
    def _with_ranges_tied(self) -> "Ranking":
        assert self.terms is not None
        positives, negatives = (rows.with_ends_tied(*self.range_levels) for rows in self.classes)
        terms = replace(self.terms, below=-math.inf, above=math.inf)
        return replace(self, positives=positives, negatives=negatives, terms=terms)

    @property
    def range_levels(self) -> tuple[float, float]:
        """A level parts no range such as `<0.6` if it is above the first and not above the second."""
        ends = (self.terms.below, self.terms.above) if self.terms else (-math.inf, math.inf)
        low, high = sorted(map(self.turn, ends))
        return low, high

    @property
    def has_grades(self) -> bool:
        return bool(self.terms and self.terms.grades)

    @property
    def classes(self) -> tuple[ClassScores, ClassScores]:
        return self.positives, self.negatives

    @property
    def size(self) -> int:
        return self.positives.size + self.negatives.size

    @property
    def has_both_classes(self) -> bool:
        return self.positives.total > 0 and self.negatives.total > 0

    @property
    def total(self) -> float:
        """The weight of all rows, after any rescaling."""
        return float(self.counts_at(Cut(0, 0)).total)

    @property
    def prevalence(self) -> float:
        counts = self.counts_at(Cut(0, 0))
        return float(ratio(counts.positives, counts.total))

    def turn(self, value: Numbers) -> Numbers:
        """Convert a threshold to its level, or a level to its threshold. It never returns -0.0."""
        return 0.0 - value if self.lower_is_positive else value + 0.0

    def flags(self, scores: Floats, threshold: float) -> Booleans:
        """Mark those of the scores that the threshold flags."""
        return scores <= threshold if self.lower_is_positive else scores >= threshold

    def cut(self, level: Numbers) -> Cut:
        return Cut(self.positives.scores.searchsorted(level), self.negatives.scores.searchsorted(level))

    def cut_at(self, threshold: Numbers) -> Cut:
        return self.cut(self.turn(threshold))

    def cut_above(self, level: Numbers) -> Cut:
        """The cut that leaves the rows at `level` unflagged."""
        return Cut(*(rows.scores.searchsorted(level, "right") for rows in self.classes))

    def counts_at(self, cut: Cut) -> Counts:
        counts = self._cells_at(cut)
        return self._with_unlabelled(counts, self._levels_making(cut)) if self.beside else counts

    def _with_unlabelled(self, counts: Counts, level: Numbers) -> Counts:
        if self.beside is None:
            return counts
        rows = self.beside.negatives
        passed = rows.total - rows.above(rows.scores.searchsorted(level))
        return replace(counts, unlabelled=(passed, rows.total))

    def _levels_making(self, cut: Cut) -> Numbers:
        """Do what `first_level_from` does, for many cuts at once."""
        level: Numbers = self.level_past_end
        for rows, index in zip(self.classes, cut, strict=True):
            if rows.size:
                first = rows.scores.take(index, mode="clip")
                level = np.fmin(level, np.where(index < rows.size, first, math.nan))
        return level

    def _cells_at(self, cut: Cut) -> Counts:
        tp, fp = self.positives.above(cut.positives), self.negatives.above(cut.negatives)
        if not self.has_labels:
            return UnlabelledCounts.of(fp, self.negatives.total - fp)
        positive_scale, negative_scale = self.scale
        cost: Numbers = tp * math.nan
        if self.costs:
            cost = positive_scale * self.costs[0].at(cut.positives)
            cost = cost + negative_scale * self.costs[1].at(cut.negatives)
        fn, tn = (self.positives.total - tp) * positive_scale, (self.negatives.total - fp) * negative_scale
        return Counts(tp * positive_scale, fp * negative_scale, fn, tn, cost, self._amounts_at(cut))

    def _amounts_at(self, cut: Cut) -> Counts | None:
        if self.amounts is None:
            return None
        (positives, negatives), (up, down) = self.amounts, self.scale
        tp, fp = positives[cut.positives], negatives[cut.negatives]
        return Counts(tp * up, fp * down, (positives[0] - tp) * up, (negatives[0] - fp) * down)

    def counts(self, threshold: Numbers) -> Counts:
        return self._with_unlabelled(self._cells_at(self.cut_at(threshold)), self.turn(threshold))

    def span(self, cell: Cell, threshold: float) -> tuple[ClassScores, int, int]:
        """The class that a cell belongs to, and where the cell starts and stops in its sorted rows."""
        rows = self.positives if cell in ("tp", "fn") else self.negatives
        index = int(rows.scores.searchsorted(self.turn(threshold)))
        return (rows, index, rows.size) if cell in ("tp", "fp") else (rows, 0, index)

    def rows(
        self, cell: Cell, threshold: float, part: slice = slice(None), progress: Progress = unwatched
    ) -> Integers:
        """The input positions of a cell's rows, nearest the threshold first, or a `part` of that list."""
        rows, start, stop = self.span(cell, threshold)
        first, last, _ = part.indices(stop - start)
        if cell in ("tp", "fp"):
            return rows.order_between(start + first, start + last, progress)
        return rows.order_between(stop - last, stop - first, progress)[::-1]

    @property
    def lowest_level(self) -> float:
        """The candidate that flags every row. With no rows at all, both ends are 0."""
        return min((float(rows.scores[0]) for rows in self.classes if rows.size), default=0.0)

    @property
    def highest_level(self) -> float:
        return max((float(rows.scores[-1]) for rows in self.classes if rows.size), default=0.0)

    @property
    def level_past_end(self) -> float:
        """The candidate that flags nothing."""
        highest = self.highest_level
        return FLAG_NOTHING if highest == math.inf or self.terms else math.nextafter(highest, math.inf)

    @property
    def score_range(self) -> tuple[float, float]:
        low, high = sorted((self.turn(self.lowest_level), self.turn(self.highest_level)))
        return low, high

    @property
    def holds_probabilities(self) -> bool:
        return are_probabilities(*self.score_range) and not self.has_grades

    def first_level_from(self, cut: Cut) -> float:
        """The candidate that makes this cut: the lowest score that it flags."""
        firsts = [float(rows.scores[i]) for rows, i in zip(self.classes, cut, strict=True) if i < rows.size]
        return min(firsts) if firsts else self.level_past_end

    def last_level_before(self, cut: Cut) -> float | None:
        """The highest score that this cut leaves unflagged."""
        lasts = [float(rows.scores[i - 1]) for rows, i in zip(self.classes, cut, strict=True) if i > 0]
        return max(lasts, default=None)

    def snap(self, threshold: float) -> float:
        """The candidate threshold that gives the same counts."""
        return self.turn(self.first_level_from(self.cut_at(threshold)))

    def step(self, threshold: float, up: bool) -> float:
        """The next candidate towards higher or lower scores that changes the counts, if there is one."""
        if self.decidable is not self:
            return self.decidable.step(threshold, up)
        cut = self.cut_at(threshold)
        if up != self.lower_is_positive:
            return self.turn(self.first_level_from(self.cut_above(self.first_level_from(cut))))
        below = self.last_level_before(cut)
        return self.turn(self.lowest_level if below is None else below)

    def loosest_within(self, flagged: float) -> float:
        """The candidate threshold that flags as much as it can without flagging more than `flagged`."""

        def fits(level: float) -> bool:
            return bool(self._cells_at(self.cut(level)).flagged <= flagged)

        if self.decidable is not self:
            return self.decidable.loosest_within(flagged)
        cut = Cut(*(bisect.bisect_left(rows.scores, True, key=fits) for rows in self.classes))
        return self.turn(self.first_level_from(cut))

    def quantiles(self, parts: int) -> list[float]:
        """The thresholds that part the rows evenly, strictest first. Ties stay together, so some repeat."""
        total = self.total * (1 + 1e-12)
        return [self.loosest_within(total * part / parts) for part in range(1, parts)]

    def levels_between(self, low: float, high: float) -> Floats:
        """The candidates from the candidate `low` up to but not including `high`, ascending."""
        spans = zip(self.classes, self.cut_above(low), self.cut(high), strict=True)
        inner = [rows.scores[start:stop] for rows, start, stop in spans]
        return np.unique(np.concatenate([[low], *inner]))

    def spaced_levels(self, stride: int) -> Floats:
        """Ascending candidates from end to end, with under `stride` rows of a class between neighbours."""
        picks = [rows.scores[::stride] for rows in self.classes]
        # Without the counts, numpy would import its masked arrays, which delays the first picture.
        levels, _counts = np.unique(np.concatenate([*picks, [self.highest_level]]), return_counts=True)
        return np.append(levels, self.level_past_end)

    def distinct_scores(self, at_most: int) -> int:
        """How many different scores there are, counting no further than `at_most`."""
        cut, found = Cut(0, 0), 0
        while found < at_most and sum(cut) < self.size:
            cut, found = self.cut_above(self.first_level_from(cut)), found + 1
        return found
