"""The mean AUC over the folds of a cross-validation, with LeDell's interval from each row's influence."""

import math
from dataclasses import dataclass

import numpy as np

from evalgui.core.arrays import Floats, Integers
from evalgui.core.ranking import Ranking
from evalgui.core.uncertainty import interval
from evalgui.core.uncertainty.delong import logit_limits, standings
from evalgui.core.uncertainty.distributions import student_quantile
from evalgui.core.uncertainty.interval import Interval
from evalgui.core.uncertainty.sample import FEW_CASES, Design
from evalgui.messages import Message

LEDELL = Message("ledell_logit", "LeDell, logit scale")
_FEW_MISRANKED = 5
_NEAR_CHANCE = Message(
    "near_chance", "So near to chance, the folds' errors depend on each other, and it may be too narrow."
)


@dataclass(frozen=True, eq=False)
class Fold:
    """One target's rows in a fold that has both classes."""

    ranking: Ranking
    positions: Integers  # among the rows of all folds
    auc: float


def add_influence(influence: Floats, fold: Fold, mean: float, share: float) -> None:
    """Add how far each row of a fold, at a weight of 1, moves a mean in which the fold has this `share`.

    It is measured from the `mean` of all folds. From the fold's own AUC, a lone positive would have none.
    """
    for side, own in enumerate(fold.ranking.classes):
        found = standings(fold.ranking, side, slice(None))
        influence[fold.positions[own.order]] += share * (found - mean) / own.total


def variance_of(influence: Floats, design: Design, repeats: Integers | None) -> float:
    """`repeats` numbers each row's repeat, and is needed only where no cluster ties a case's rows."""
    weights = 1.0 if design.weights is None else design.weights
    if design.clusters is not None:
        of_clusters = np.bincount(design.clusters, influence * weights)
        return float(of_clusters @ of_clusters)
    squares = influence**2 * (design.squares(slice(None)) if design.is_weighted else weights)
    if repeats is None:
        return float(squares.sum())
    # The repeats are taken to err alike, which gives the widest interval that is possible.
    return float(np.sqrt(np.bincount(repeats, squares)).sum() ** 2)


def mean_interval(mean: float, variance: float, cases: float, confidence: float) -> Interval:
    """`cases` is the number of independent cases in the smallest class."""
    if math.isnan(mean):
        return interval.UNDEFINED
    if cases < 2:
        return interval.TOO_LITTLE
    if variance < 1e-28 or not 0 < mean < 1:
        return interval.NO_SPREAD
    reach = student_quantile(confidence, cases - 1) * math.sqrt(variance * cases / (cases - 1))
    caveat = interval.FEW_ROWS if cases < FEW_CASES - 1e-6 else None
    if abs(mean - 0.5) < 2 * reach:
        caveat = _NEAR_CHANCE
    if cases * min(mean, 1 - mean) < _FEW_MISRANKED:
        caveat = interval.FEW_ERRORS
    return Interval(*logit_limits(mean, reach), LEDELL, caveat)
