"""What using a model is worth: net benefit, cumulative gains and lift."""

from typing import NamedTuple

import numpy as np

from evalgui.core.arrays import Floats, Numbers, ratio
from evalgui.core.calibration.reliability import level_of_fraction
from evalgui.core.counts import Counts
from evalgui.core.curves import Curve, Polyline, trace
from evalgui.core.metrics import METRICS
from evalgui.core.ranking import Cut, Ranking

TOP_SHARES = (0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1.0)
_LIFT_POINTS = 400


def net_benefit(counts: Counts, risk: Numbers) -> Numbers:
    """True positives a case, less false positives at the odds of `risk`. Undefined at a risk of 1."""
    balance = counts.tp - counts.fp * ratio(risk, 1 - risk)
    # The odds of 0.9 are not quite 9 in floating point, and an even balance must not read as a loss.
    return (balance * (abs(balance) > 1e-13 * counts.tp) + 0.0) / counts.total


class DecisionCurve(NamedTuple):
    """The net benefit at each risk of the model and of treating all. That of treating nobody is 0."""

    risks: Floats
    model: Floats
    treat_all: Floats
    levels: Floats  # from which each risk treats


def decision_curve(ranking: Ranking, steps: int = 100) -> DecisionCurve:
    """Compute the net benefit of treating from each multiple of 1/`steps` between 0 and 1 upwards."""
    multiples = np.arange(1, steps)
    risks, levels = multiples / steps, level_of_fraction(ranking, multiples, steps)
    treated, everyone = ranking.counts_at(ranking.cut(levels)), ranking.counts_at(Cut(0, 0))
    return DecisionCurve(risks, net_benefit(treated, risks), net_benefit(everyone, risks), levels)


class Gain(NamedTuple):
    flagged_share: float
    gain: float  # the share of the positives that are caught
    lift: float  # how many times more that is than flagging at random catches


def gain_of(counts: Counts) -> Gain:
    share, gain = (float(METRICS[key](counts)) for key in ("flagged_share", "recall"))
    return Gain(share, gain, ratio(gain, share))


def top_thresholds(ranking: Ranking) -> list[float]:
    """Find, for each of the usual top shares, the threshold that flags most without passing it.

    Tied scores move together, so shares that come to the same rows, or to none, are given once or not at all.
    """
    total = ranking.total * (1 + 1e-12)
    thresholds = dict.fromkeys(ranking.loosest_within(share * total) for share in TOP_SHARES)
    return [threshold for threshold in thresholds if ranking.counts(threshold).flagged > 0]


def gains_curve(ranking: Ranking) -> Curve:
    return trace(ranking, METRICS["flagged_share"], METRICS["recall"])


def lift_line(gains: Curve) -> Polyline:
    """Trace the lift. It needs more points than the gains, as it bends across ties where they do not."""
    shares = np.union1d(gains.x, np.linspace(0, 1, _LIFT_POINTS))[1:]
    return shares, np.interp(shares, gains.x, gains.y) / shares
