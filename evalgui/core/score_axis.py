"""Lays scores along a line from 0 to 1, for the histogram, the slider and the trade-off plots."""

import math
from bisect import bisect
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property, partial
from typing import Literal

import numpy as np

from evalgui.core.arrays import Floats, Numbers
from evalgui.core.ranking import Ranking

Scale = Literal["linear", "log", "log_odds", "rank"]

# Room at each end for infinite scores, and for the thresholds that flag all and nothing.
_MARGIN = 0.02
_RANK_KNOTS = 2000
# Scores nearer to 0 than a float can come to 1 would squeeze all the others.
_WIDEST_LOG_ODDS = 37.0
_WIDEST_LOG_RATIO = 1e12


def possible_scales(ranking: Ranking) -> list[Scale]:
    """Return the scales that can show these scores: a logarithm needs scores that are not negative."""
    if ranking.has_grades:
        return ["linear"]
    if ranking.holds_probabilities:
        return ["linear", "log", "log_odds", "rank"]
    return ["linear", "log", "rank"] if ranking.score_range[0] >= 0 else ["linear", "rank"]


def suitable_scale(ranking: Ranking) -> Scale:
    """Choose log-odds for probabilities that pile up at the ends, and log for a skewed marker."""
    if ranking.holds_probabilities:
        inner = abs(sum(ranking.cut_at(0.9)) - sum(ranking.cut_at(0.1)))
        return "log_odds" if inner < ranking.size / 2 and ranking.distinct_scores(50) == 50 else "linear"
    if "log" not in possible_scales(ranking) or ranking.distinct_scores(20) < 20:
        return "linear"
    linear, log = _rows_by_fifth(ranking, "linear"), _rows_by_fifth(ranking, "log")
    return "log" if linear[0] > 2 / 3 * ranking.size and log.max() < linear[0] else "linear"


def _rows_by_fifth(ranking: Ranking, scale: Scale) -> Floats:
    """Count the rows in each fifth of the axis, from low scores to high."""
    edges = ScoreAxis(ranking, scale).score(np.array([0.2, 0.4, 0.6, 0.8]))
    unflagged = np.sum(ranking.cut_at(edges), axis=0)
    below = ranking.size - unflagged if ranking.lower_is_positive else unflagged
    return np.diff(below, prepend=0, append=ranking.size)


class ScoreAxis:
    """Positions rise with the score, whichever direction is positive."""

    def __init__(self, ranking: Ranking, scale: Scale) -> None:
        self.ranking = ranking
        self._known_places: dict[float, float] = {}
        self.scale: Scale = scale if scale in possible_scales(ranking) else "linear"
        if ranking.terms and ranking.terms.grades:  # evenly spaced, with half a step to spare at each end
            knots = np.array(list(ranking.terms.grades))
            places = (np.arange(len(knots)) + 0.5) / len(knots)
        elif self.scale == "rank":
            knots, places = self._rank_knots()
        else:
            knots, places = self._straighten(self._inner_range()), np.array([0.0, 1.0])
        if len(knots) < 2 or knots[0] == knots[-1]:
            middle = float(knots[0]) if len(knots) else 0.0
            reach = max(abs(middle) / 2, 0.5)
            knots, places = np.nan_to_num([middle - reach, middle + reach]), np.array([0.0, 1.0])
        self._knots, self._places = knots, _MARGIN + (1 - 2 * _MARGIN) * places

    def _inner_range(self) -> Floats:
        """The lowest and highest score that the scale puts at a finite place."""
        ranking = self.ranking
        low, high = ranking.score_range
        if self.scale == "linear" and ranking.holds_probabilities and (high - low > 0.5 or high == low):
            return np.array([0.0, 1.0])
        ends = np.array({"log": [0.0, np.inf], "log_odds": [0.0, 1.0]}.get(self.scale, [-np.inf, np.inf]))
        below, above = np.sort(ranking.turn(ends))
        first, last = ranking.cut_above(below), ranking.cut(above)
        if sum(first) >= sum(last):
            return np.array([0.5, 0.5])
        levels = np.array([ranking.first_level_from(first), ranking.last_level_before(last)])
        scores = np.sort(ranking.turn(levels))
        return np.maximum(scores, scores[1] / _WIDEST_LOG_RATIO) if self.scale == "log" else scores

    def _rank_knots(self) -> tuple[Floats, Floats]:
        levels = self.ranking.spaced_levels(max(self.ranking.size // _RANK_KNOTS, 1))[:-1]
        scores = np.sort(self.ranking.turn(levels[np.isfinite(levels)]))
        if len(scores) < 2:
            return scores, scores
        levels = self.ranking.turn(scores)
        ranks = np.sum([*self.ranking.cut(levels), *self.ranking.cut_above(levels)], axis=0)
        return scores, (ranks - ranks[0]) / (ranks[-1] - ranks[0])

    def _straighten(self, scores: Numbers) -> Numbers:
        if self.scale in ("linear", "rank"):
            return scores
        with np.errstate(divide="ignore"):
            if self.scale == "log":
                return np.log(np.maximum(scores, 0))
            shares = np.minimum(np.maximum(scores, 0), 1)
            log_odds = np.log(shares) - np.log1p(-shares)
        return np.where(np.isinf(log_odds), log_odds, np.maximum(log_odds, -_WIDEST_LOG_ODDS))

    def position(self, score: Numbers) -> Numbers:
        """Give the positions of scores or thresholds on the axis. Flagging nothing lies at the strict end."""
        place = _interpolate(self._straighten(score), self._knots, self._places)
        if isinstance(place, float) and 0 <= place <= 1:
            return place
        place = np.minimum(np.maximum(place, 0), 1)
        return np.where(np.isnan(place), float(not self.ranking.lower_is_positive), place)

    def threshold_position(self, threshold: float) -> float:
        """Like `position`, but a threshold that flags nothing stands clear of the last score."""
        past_end = not self.ranking.turn(threshold) <= self.ranking.highest_level
        if past_end:
            return float(not self.ranking.lower_is_positive)
        # A drag asks for the same few thresholds several times a step.
        if threshold not in self._known_places:
            if len(self._known_places) > 100:
                self._known_places = {}
            self._known_places[threshold] = float(self.position(threshold))
        return self._known_places[threshold]

    def slider_place(self, threshold: float) -> tuple[float, bool]:
        """A threshold's position, and whether it may touch an end: only flagging all or nothing may."""
        unflagged = sum(self.ranking.cut_at(threshold))
        place = self.threshold_position(threshold)
        if unflagged == 0 and self.ranking.turn(threshold) == self.ranking.lowest_level:
            place = float(self.ranking.lower_is_positive)
        return place, unflagged in (0, self.ranking.size)

    @cached_property
    def score(self) -> Callable[[Numbers], Numbers]:
        """Gives the scores at positions. A plot may keep it, since it keeps no rows in memory."""
        return partial(_score_at, self.scale, self._places, self._knots)

    def threshold(self, position: float) -> float:
        """The candidate threshold nearest to a position. The two ends flag all and nothing."""
        ranking = self.ranking.decidable
        if not 0 < position < 1:
            flags_all = (position <= 0) != ranking.lower_is_positive
            return ranking.turn(ranking.lowest_level if flags_all else ranking.level_past_end)
        stricter = ranking.snap(float(self.score(position)))
        looser = ranking.step(stricter, up=ranking.lower_is_positive)
        return min(stricter, looser, key=lambda threshold: abs(self.threshold_position(threshold) - position))

    def leap(self, threshold: float, distance: float) -> float:
        """The candidate about `distance` further along the axis, and at least the next one."""
        reached = self.threshold(self.threshold_position(threshold) + distance)
        options = (reached, self.ranking.step(threshold, up=distance > 0))
        towards_strict = (distance > 0) != self.ranking.lower_is_positive
        furthest = max if towards_strict else min
        return furthest(options, key=lambda option: sum(self.ranking.cut_at(option)))

    def histogram(self, bins: int, ranking: Ranking | None = None) -> tuple[Floats, Floats, Floats]:
        """Equal bins' edges as positions, then the weight of positives and of negatives in each.

        The rows are the axis's own, or those of `ranking`. Rows with no label are given as negatives.
        """
        edges, ranking = np.linspace(0, 1, bins + 1), replace(ranking or self.ranking, has_labels=True)
        inner = ranking.counts(np.maximum.accumulate(self.score(edges[1:-1])))
        ends = (0.0, 1.0) if self.ranking.lower_is_positive else (1.0, 0.0)
        positives, negatives = (
            np.abs(np.diff(flagged, prepend=ends[0] * total[0], append=ends[1] * total[0]))
            for flagged, total in ((inner.tp, inner.positives), (inner.fp, inner.negatives))
        )
        return edges, positives, negatives

    def tick_scores(self) -> list[float]:
        """Round scores to label the axis with, spread well apart."""
        if self.ranking.terms and self.ranking.terms.grades:
            return [grade for grade in self.ranking.terms.grades if 0 < self.position(grade) < 1]
        low, high = (float(self.score(place)) for place in (self._places[0], self._places[-1]))
        if self.scale == "linear":
            return round_values(low, high, 6)
        wanted: list[float] = []
        ticks: list[float] = []
        if self.scale == "log_odds":
            tails = [10.0**-power for power in range(1, 17)]
            wanted = [0.5, *tails, *(round(1 - tail, 9) for tail in tails[:8]), 0.3, 0.7, 0.03, 0.97]
        elif self.scale == "log":
            wanted = round_log_values(max(low, 1e-300), min(high, 1e300), (1, 3))
            ticks = [0.0] if self.ranking.score_range[0] == 0 else []
        if len(wanted) < 4 or self.scale != "log":
            wanted += [self._round_near(place) for place in np.linspace(self._places[0], self._places[-1], 7)]
        for score in wanted:
            apart = all(abs(self.position(score) - self.position(tick)) > 0.09 for tick in ticks)
            if apart and 0 < self.position(score) < 1:
                ticks.append(score)
        return sorted(ticks)

    def _round_near(self, position: float) -> float:
        """The score with the fewest digits that lies about at `position`."""
        score = float(self.score(position))
        roundings = (float(f"{score:.{digits}g}") for digits in range(1, 17))
        return next((value for value in roundings if abs(self.position(value) - position) < 0.015), score)


def _score_at(scale: Scale, places: Floats, knots: Floats, position: Numbers) -> Numbers:
    straight = _interpolate(position, places, knots)
    if scale == "log":
        with np.errstate(over="ignore"):
            return np.exp(straight)
    return 1 / (1 + np.exp(-straight)) if scale == "log_odds" else straight


def round_values(low: float, high: float, at_most: float) -> list[float]:
    """Multiples of 1, 2 or 5 times a power of ten, cutting the range into `at_most` steps or fewer."""
    rough = high / at_most - low / at_most
    if rough < 1e-300 or abs(low / rough) > 1e9:
        return [low, high]
    power = 10.0 ** math.floor(math.log10(rough))
    step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough * (1 - 1e-9))
    multiples = range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)
    return [float(f"{multiple * step:.12g}") for multiple in multiples]


def round_log_values(low: float, high: float, digits: tuple[int, ...]) -> list[float]:
    """Return the first of `digits` times each power of ten, then the next, from `low` > 0 to `high`."""
    powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
    values = (float(f"{digit}e{power}") for digit in digits for power in powers)
    return [value for value in values if low * (1 - 1e-9) <= value <= high * (1 + 1e-9)]


def _interpolate(value: Numbers, known: Floats, results: Floats) -> Numbers:
    """Piecewise linear, carried on past the ends. `np.interp` overflows on huge and on subnormal gaps."""
    if isinstance(value, float):  # a drag asks for one value at a time, which is quicker without arrays
        index = bisect(known, value, 1, len(known) - 1)
        start, stop, first, last = (ends.item(at) for ends in (known, results) for at in (index - 1, index))
        if -1e300 < start <= value < stop < 1e300:
            quick = (last - first) / (stop - start) * (float(value) - start) + first
            if math.isfinite(quick):
                return quick
    right = known[1:-1].searchsorted(value) + 1
    low, high = known[right - 1], known[right]
    with np.errstate(over="ignore", invalid="ignore"):
        shrink = np.where(np.isinf(high - low), 0.5, 1.0)
        share = (value * shrink - low * shrink) / (high * shrink - low * shrink)
        mixed = results[right - 1] * (1 - share) + results[right] * share
    return np.where(np.isinf(share), share, mixed)
