"""Totals and shares of a known set of rows, from a random sample of each of its strata."""

import math
from collections.abc import Iterable
from typing import NamedTuple

from evalgui.core.arrays import Booleans, Floats
from evalgui.core.uncertainty.distributions import normal_quantile
from evalgui.core.uncertainty.rates import clopper_pearson, wilson

_FEW = 3  # with so few rows of a kind, Wilson's limit on their side is too near


class Bounded(NamedTuple):
    value: float
    low: float
    high: float


def stratum_total(total: float, size: int, weights: Floats, is_yes: Booleans, confidence: float) -> Bounded:
    """Estimate the weight of the "yes" rows in a stratum of `size` rows that weigh `total` together.

    `weights` and `is_yes` are of the sample. Only the rows outside it are uncertain.
    """
    read, seen = float(weights.sum()), float(weights[is_yes].sum())
    rest = max(total - read, 0.0)
    if len(weights) >= size or not rest:
        return Bounded(seen, seen, seen)
    if not read:
        return Bounded(math.nan, 0.0, total)
    share = min(seen / read, 1.0)
    effective = read**2 / float((weights**2).sum()) * (size - len(weights)) / size
    low, high = wilson(share, effective, normal_quantile(confidence))
    yes = int(is_yes.sum())
    if 0 < yes <= _FEW:
        low = min(low, clopper_pearson(share, effective, confidence)[0])
    if 0 < len(weights) - yes <= _FEW:
        high = max(high, clopper_pearson(share, effective, confidence)[1])
    return Bounded(*(seen + rest * float(one) for one in (share, low, high)))


def summed(parts: Iterable[Bounded]) -> Bounded:
    """Add independent estimates. Their distances to each limit add as errors do (MOVER)."""
    parts = list(parts)
    value = sum(one.value for one in parts)
    below = math.hypot(*(one.value - one.low for one in parts))
    return Bounded(
        value, max(value - below, 0.0), value + math.hypot(*(one.high - one.value for one in parts))
    )


def share_of(part: Bounded, rest: Bounded) -> Bounded:
    """Estimate part / (part + rest) from two independent totals. It is NaN where both are zero."""
    if not part.value + rest.value > 0:
        return Bounded(math.nan, math.nan, math.nan)
    return Bounded(part.value / (part.value + rest.value), _lowest(part, rest), 1 - _lowest(rest, part))


def _lowest(part: Bounded, rest: Bounded) -> float:
    """The share s at which the lower limit of (1 − s)·part − s·rest is zero (Donner and Zou, 2012)."""
    if part.low <= 0:
        return 0.0
    near = part.low * (2 * part.value - part.low)
    far = rest.high * (2 * rest.value - rest.high)
    product = part.value * rest.value
    return near / (near + product + math.sqrt(max(product**2 - near * far, 0.0)))
