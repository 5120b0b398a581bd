"""Intervals at a threshold that need no resampling."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import combinations
from typing import NamedTuple

import numpy as np

from evalgui.core.arrays import Numbers, ratio
from evalgui.core.counts import Cell, Counts
from evalgui.core.metrics import METRICS, Parameters
from evalgui.core.uncertainty import interval
from evalgui.core.uncertainty.cell_sums import FN, FP, TN, TP, CellSums
from evalgui.core.uncertainty.distributions import exact_lower_limit, normal_quantile, student_quantile
from evalgui.core.uncertainty.interval import Interval
from evalgui.core.uncertainty.sample import FEW_CASES, effective_size
from evalgui.core.uncertainty.unseen import unseen_weights, widened
from evalgui.messages import Message

FEW_IN_A_CELL = 5

# The cells that a share counts, and the rest of its denominator.
SHARES = {
    "precision": ((TP,), (FP,)),
    "recall": ((TP,), (FN,)),
    "specificity": ((TN,), (FP,)),
    "fpr": ((FP,), (TN,)),
    "fnr": ((FN,), (TP,)),
    "npv": ((TN,), (FN,)),
    "false_omission_rate": ((FN,), (TN,)),
    "accuracy": ((TP, TN), (FP, FN)),
    "flagged_share": ((TP, FP), (FN, TN)),
}
_WITHIN_A_CLASS = ("recall", "specificity", "fpr", "fnr")
_RATIOS = {
    "lr_positive": ("recall", "fpr"),
    "lr_negative": ("fnr", "specificity"),
    "diagnostic_odds_ratio": ("recall", "fpr"),  # of their odds
}
CLOSED_FORMS = (*SHARES, *_RATIOS, "flagged_per_day", "balanced_accuracy", "youden", "larger_error_rate")


def wilson(share: Numbers, size: Numbers, z: float) -> tuple[Numbers, Numbers]:
    """The score interval. Written as products, it ends at exactly 0 or 1 where the share does."""
    pull = z * z / (2 * size)
    reach = (pull * (pull + 2 * share * (1 - share))) ** 0.5
    return share**2 / (share + pull + reach), 1 - (1 - share) ** 2 / (1 - share + pull + reach)


def clopper_pearson(share: float, size: float, confidence: float) -> tuple[float, float]:
    """The exact binomial interval. At an effective size it is that of Korn and Graubard (1998)."""
    low, rest = (exact_lower_limit(part * size, size, (1 - confidence) / 2) for part in (share, 1 - share))
    return low, 1 - rest


def passed_interval(
    counts: Counts, flagged: Interval | None, is_plain: bool, settings: Parameters
) -> Interval:
    """The interval of the share passed. Only where all rows have a label is it that of `flagged`, turned."""
    if flagged is not None and not counts.unlabelled[1]:
        return flagged._replace(low=1 - flagged.high, high=1 - flagged.low)
    if not is_plain:
        return interval.NO_METHOD
    passed, total = counts.unflagged + counts.unlabelled[0], counts.total + counts.unlabelled[1]
    cells = [float(passed), 0.0, float(total - passed), 0.0]
    return RateIntervals(CellSums(cells, cells), None, settings).of("recall")._replace(caveat=None)


def _priced(shares: Counts, prices: Mapping[Cell, float] | None) -> Counts:
    return (
        replace(shares, cost=sum(price * shares[cell] for cell, price in prices.items()))
        if prices
        else shares
    )


class _Share(NamedTuple):
    value: float
    size: float  # of a plain sample that is as precise
    influence: dict[int, float]  # how a row in each cell moves it
    limits: Interval


class RateIntervals:
    """The intervals that need no bootstrap. A `prevalence` is taken as known, and adds no evidence."""

    def __init__(self, cells: CellSums, prevalence: float | None, parameters: Parameters) -> None:
        self._cells, self._prevalence, self._parameters = cells, prevalence, parameters
        self._z = normal_quantile(parameters.confidence)
        self._is_plain = cells.products is None and not cells.is_weighted
        self._thin = [cell for cell in (FP, FN, TP, TN) if cells.cases(cell) < FEW_IN_A_CELL - 1e-6]
        self._shares: dict[str, _Share] = {}
        self._has_both = cells.totals[TP] + cells.totals[FN] > 0 and cells.totals[FP] + cells.totals[TN] > 0
        self._unseen = unseen_weights(cells, parameters.confidence)
        self._moved: tuple[Counts, list[list[float]]] | None = None

    def all(self) -> dict[str, Interval]:
        keys = (key for key in CLOSED_FORMS if key != "flagged_per_day" or self._parameters.volume)
        return {key: self.of(key) for key in keys}

    def of(self, key: str) -> Interval:
        if key == "flagged_per_day":
            share, volume = self.of("flagged_share"), self._parameters.volume or math.nan
            return share._replace(low=share.low * volume, high=share.high * volume)
        return self.with_unseen_rows(key, self._from_seen_rows(key))

    def with_unseen_rows(
        self, key: str, found: Interval, prices: Mapping[Cell, float] | None = None
    ) -> Interval:
        """Widen the interval of any metric of the counts, where a cell may lack heavy rows."""
        if not self._unseen:
            return found
        totals = np.array([self._cells.totals] * (1 + len(self._unseen)), float)
        totals[1:][range(len(self._unseen)), [*self._unseen]] += [*self._unseen.values()]
        counts = Counts(*totals.T)
        share = self._prevalence or counts.positives / counts.total
        up, down = ratio(share, counts.positives), ratio(1 - share, counts.negatives)
        if not self._has_both:
            up = down = 1 / counts.total
        shares = Counts(counts.tp * up, counts.fp * down, counts.fn * up, counts.tn * down)
        value, *moved = METRICS[key](_priced(shares, prices), self._parameters).tolist()
        return widened(found, value, moved, METRICS[key].limits)

    def _from_seen_rows(self, key: str) -> Interval:
        if key in _WITHIN_A_CLASS:
            return self._rate(key).limits
        if key == "larger_error_rate":
            return self._larger(self._rate("fnr").limits, self._rate("fpr").limits)
        # Across classes of unequal weight, a share with an empty cell would look far surer than it is.
        is_even = not self._prevalence and (self._is_plain or self._cells.is_even)
        if key in SHARES and (is_even or not self._has_both):
            return self._rate(key).limits
        return self._ratio(key) if key in _RATIOS else self.combined(key)

    @staticmethod
    def _larger(first: Interval, second: Interval) -> Interval:
        """The larger of two rates lies between the larger lower limit and the larger upper one."""
        if not (first.exists and second.exists):
            return second if first.exists else first
        return max(first, second, key=lambda one: one.high)._replace(low=max(first.low, second.low))

    def _rate(self, key: str) -> _Share:
        if key not in self._shares:
            self._shares[key] = self._share(*SHARES[key])
        return self._shares[key]

    def _share(self, counted: tuple[int, ...], others: tuple[int, ...], is_mix: bool = False) -> _Share:
        cells, whole = self._cells, counted + others
        total = sum(cells.totals[cell] for cell in whole)
        if not total > 0:
            return _Share(math.nan, math.nan, {}, interval.UNDEFINED)
        value = sum(cells.totals[cell] for cell in counted) / total
        influence = {cell: ((cell in counted) - value) / total for cell in whole}
        size = total if self._is_plain else self._effective_size(value, total, influence, is_mix)
        if not size:
            return _Share(value, math.nan, influence, interval.TOO_LITTLE)
        sides = (side for side in (counted, others) if all(cell in self._thin for cell in side))
        thin = [cell for side in sides for cell in side] if self._thin else []
        if self._parameters.is_exact:
            limits = clopper_pearson(value, size, self._parameters.confidence)
            method = interval.EXACT if self._is_plain else interval.EXACT_EFFECTIVE
        else:
            limits = wilson(value, size, self._z)
            method = interval.WILSON if self._is_plain else interval.WILSON_EFFECTIVE
        return _Share(value, size, influence, Interval(*limits, method, self._caveat(thin, whole)))

    def _effective_size(self, value: float, total: float, influence: dict[int, float], is_mix: bool) -> float:
        cells = self._cells
        size = effective_size(total, sum(cells.squares[cell] for cell in influence))
        cases, variance = cells.cases(*influence), cells.covariance(influence, influence)
        if not 0 < value < 1:
            size = min(size, cases)  # nothing shows how alike a cluster's rows are, so assume the worst
        elif variance > 0:
            # Weights that differ by class say nothing against the mix of the classes, so Kish's cap is off.
            size = min(math.inf if is_mix else size, value * (1 - value) / variance)
        if cells.products is None:
            return size
        if cases < 1 + 1e-9:
            return 0.0
        return size * (self._z / student_quantile(self._parameters.confidence, cases - 1)) ** 2

    def _caveat(self, thin: Iterable[int], whole: tuple[int, ...] = ()) -> Message | None:
        if found := set(thin):
            return interval.FEW_ERRORS if found & {FP, FN} else interval.FEW_ROWS
        if self._cells.products is None:
            return None
        groups = [whole] if whole else [(TP, FN), (FP, TN)]
        return interval.FEW_CLUSTERS if min(self._cells.cases(*g) for g in groups) < FEW_CASES else None

    def _correlation(self, first: _Share, second: _Share) -> float:
        if self._is_plain:
            return 0.0
        a, b, covariance = first.influence, second.influence, self._cells.covariance
        spread = covariance(a, a) * covariance(b, b)
        return covariance(a, b) / math.sqrt(spread) if spread > 0 else 0.0

    def _ratio(self, key: str) -> Interval:
        top, bottom = map(self._rate, _RATIOS[key])
        is_odds = key == "diagnostic_odds_ratio"
        over, under = (1 - share.value if is_odds else 1.0 for share in (top, bottom))
        if not (
            top.value * over > 0 and bottom.value * under > 0 and top.limits.exists and bottom.limits.exists
        ):
            return self.combined(key)  # zero has no logarithm
        a, b = (math.sqrt((1 - share.value) / (share.value * share.size)) for share in (top, bottom))
        a, b = a / over, b / under
        variance = a * a + b * b - 2 * self._correlation(top, bottom) * a * b
        if not variance > 0:
            return interval.NO_SPREAD
        value = (top.value / over) / (bottom.value / under)
        factor = math.exp(min(self._z * math.sqrt(variance), 300))
        return Interval(value / factor, value * factor, interval.LOG_METHOD, self._caveat(self._thin))

    def combined(self, key: str, prices: Mapping[Cell, float] | None = None) -> Interval:
        """Any metric of the counts, from how far the limits of recall, FPR and prevalence each move it.

        `prices` hold what all rows would cost in each cell.
        """
        if not self._has_both:
            return interval.UNDEFINED
        if not (self._rate("recall").limits.exists and self._rate("fpr").limits.exists):
            return interval.TOO_LITTLE
        counts, correlations = self._moved = self._moved or self._move_each()
        metric = METRICS[key]
        value, *moved = metric(_priced(counts, prices), self._parameters).tolist()
        if math.isnan(value):
            return interval.UNDEFINED
        moved = [value if math.isnan(one) else one for one in moved]  # an exact limit can round to 0
        shifts = [(low - value, high - value) for low, high in zip(moved[::2], moved[1::2], strict=True)]
        reaches = []
        for side in (-1, 1):
            # Signed by the direction in which the rate has to move, which the correlations refer to.
            moves = ((side * down, side * up) for down, up in shifts)
            steps = [max(up, 0) if up > down else -max(down, 0) for down, up in moves]
            variance = sum(
                a * b * correlations[i][j] for i, a in enumerate(steps) for j, b in enumerate(steps)
            )
            reaches.append(math.sqrt(max(variance, 0)))
        if not any(reaches):
            return interval.NO_SPREAD
        least, greatest = metric.limits
        thin = (cell for cell in self._thin if key not in SHARES or cell in sum(SHARES[key], ()))
        low, high = max(value - reaches[0], least), min(value + reaches[1], greatest)
        method = interval.EXACT_COMBINED if self._parameters.is_exact else interval.COMBINED
        return Interval(float(low), float(high), method, self._caveat(thin))

    def _move_each(self) -> tuple[Counts, list[list[float]]]:
        """Give the counts as seen and with each rate at either limit, and the correlations of the rates."""
        rates = [self._rate("recall"), self._rate("fpr")]
        if not self._prevalence:
            rates.append(self._share((TP, FN), (FP, TN), is_mix=True))
        seen = [rates[0].value, rates[1].value, self._prevalence or rates[2].value]
        points = np.array([seen] * (1 + 2 * len(rates)))
        for index, rate in enumerate(rates):
            points[2 * index + 1 : 2 * index + 3, index] = rate.limits.low, rate.limits.high
        recall, fpr, share = points.T
        counts = Counts(recall * share, fpr * (1 - share), (1 - recall) * share, (1 - fpr) * (1 - share))
        correlations = np.eye(len(rates)).tolist()
        for j, i in combinations(range(len(rates)), 2):
            correlations[i][j] = correlations[j][i] = self._correlation(rates[i], rates[j])
        return counts, correlations
