"""The interval of the ROC AUC that is shown, and the test of the AUC against chance."""

import math
from typing import NamedTuple

from evalgui.core.uncertainty import interval
from evalgui.core.uncertainty.delong import auc_intervals
from evalgui.core.uncertainty.distributions import normal_quantile, two_sided
from evalgui.core.uncertainty.interval import Interval
from evalgui.core.uncertainty.sample import Sample
from evalgui.core.uncertainty.unseen import unseen_of_classes, widened
from evalgui.messages import Message

# DeLong's interval held in simulation once the smaller class has this many cases' worth of misranking.
ENOUGH_MISRANKED = 25
_INTERVAL_DISAGREES = Message(
    "few_rows", "With so few cases this p may be too small. The interval includes 0.5, and is more reliable."
)


class AucIntervals(NamedTuple):
    recommended: Interval
    delong: Interval
    logit: Interval


class ChanceTest(NamedTuple):
    """DeLong's standard error of an AUC, and the two-sided p of its test against 0.5."""

    standard_error: float = math.nan
    p: float = math.nan
    reason: Message | None = None  # why there is no p
    caveat: Message | None = None  # why the p may be too small


def newcombe_variance(auc: float, cases: list[float]) -> float:
    """The variance that an AUC of this size usually has, with so many cases of each class."""
    others = sum(cases) / 2 - 1
    return auc * (1 - auc) * (1 + others * ((1 - auc) / (2 - auc) + auc / (1 + auc))) / math.prod(cases)


def newcombe_limits(auc: float, cases: list[float], z: float) -> tuple[float, float]:
    """Give the score interval of Newcombe (2006, method 5), whose variance is that of each possible AUC."""

    def limit(outside: float) -> float:
        inside = auc
        for _ in range(50):
            area = (inside + outside) / 2
            is_inside = (area - auc) ** 2 <= z * z * newcombe_variance(area, cases)
            inside, outside = (area, outside) if is_inside else (inside, area)
        return inside

    return limit(0.0), limit(1.0)


def all_auc_intervals(sample: Sample, auc: float, variance: float, confidence: float) -> AucIntervals:
    """Recommend DeLong's interval where it holds, and else the outer limits of the logit and Newcombe's."""
    usual, logit = auc_intervals(sample, auc, variance, confidence)
    misranked = sample.fewest_cases * min(auc, 1 - auc)
    holds = auc in (0, 1) or not usual.exists or (misranked >= ENOUGH_MISRANKED and not usual.caveat)
    found = usual if holds else _outer_limits(sample, auc, logit, confidence)
    # An unseen row that scores like the other class is in order with half of that class.
    lacking = zip(unseen_of_classes(sample, confidence), sample.ranking.classes, strict=True)
    moved = (auc + (0.5 - auc) * weight / (rows.total + weight) for weight, rows in lacking)
    return AucIntervals(widened(found, auc, moved), usual, logit)


def _outer_limits(sample: Sample, auc: float, logit: Interval, confidence: float) -> Interval:
    low, high = newcombe_limits(auc, sample.cases, normal_quantile(confidence))
    caveat = interval.FEW_ERRORS if sample.fewest_cases * min(auc, 1 - auc) < 1 else sample.grave_caveat
    return Interval(min(low, logit.low), max(high, logit.high), interval.LOGIT_NEWCOMBE, caveat)


def against_chance(
    sample: Sample, auc: float, variance: float, shown: Interval, confidence: float
) -> ChanceTest:
    """Test an AUC against 0.5. With clusters it takes Student's t, as DeLong's interval does.

    The p is in doubt where it rules out chance and the interval that is `shown` does not.
    """
    if variance < 1e-28:
        return ChanceTest(0.0, reason=interval.NO_SPREAD.reason)
    error = math.sqrt(variance)
    p = two_sided(abs(auc - 0.5) / error, sample.fewest_cases - 1 if sample.clusters else None)
    disagrees = p < 1 - confidence and shown.low < 0.5 < shown.high
    return ChanceTest(error, p, caveat=_INTERVAL_DISAGREES if disagrees else None)
