"""Intervals for a bin's observed share, for fitted coefficients and for net benefit."""

import math
from collections.abc import Iterator

import numpy as np

from evalgui.core.arrays import Floats
from evalgui.core.calibration.fit import Coefficient, Runs
from evalgui.core.calibration.reliability import Bin
from evalgui.core.metrics import Parameters
from evalgui.core.ranking import Cut
from evalgui.core.uncertainty import interval
from evalgui.core.uncertainty.cell_sums import CellSums, cells_between
from evalgui.core.uncertainty.distributions import two_sided_quantile
from evalgui.core.uncertainty.interval import Interval
from evalgui.core.uncertainty.rates import RateIntervals
from evalgui.core.uncertainty.sample import Sample
from evalgui.messages import Message
from evalgui.progress import Progress, unwatched

SANDWICH = Message("sandwich", "Wald, robust (sandwich) variance")
_RUNS_AT_ONCE = 2048


def bin_intervals(
    sample: Sample,
    bins: list[Bin],
    prevalence: float | None,
    confidence: float,
    progress: Progress = unwatched,
) -> Iterator[Interval]:
    """A bin's observed share is the precision of a rule that flags that bin alone."""
    parameters = Parameters(confidence=confidence)
    for cells in cells_between(sample, [(one.start, one.stop) for one in bins], progress):
        yield RateIntervals(cells, prevalence, parameters).of("precision")


def estimate_interval(
    estimate: Coefficient, runs: list[Runs], sample: Sample, scale: tuple[float, float], confidence: float
) -> Interval:
    """Give the interval of the slope or the intercept. `scale` rescales the classes, and adds no evidence."""
    if estimate.reason:
        return interval.UNDEFINED
    # The variance that the model implies holds only where the probabilities are right, which is the question.
    variance = robust_covariance([values[None] for values in estimate.influence], runs, sample, scale).item()
    error = math.sqrt(variance) if variance > 1e-12 * estimate.variance else 0.0
    return interval_around(estimate.value, error, sample, confidence)


def interval_around(
    value: float, error: float, sample: Sample, confidence: float, method: Message = SANDWICH
) -> Interval:
    """Give the symmetric interval of a robust standard error."""
    if sample.fewest_cases < 1 + 1e-9:
        return interval.TOO_LITTLE
    if not error > 1e-12:
        return interval.NO_SPREAD
    quantile = two_sided_quantile(confidence, sample.cluster_count - 1 if sample.clusters else None)
    return Interval(value - quantile * error, value + quantile * error, method, sample.caveat)


def robust_covariance(
    influence: list[Floats], runs: list[Runs], sample: Sample, scale: tuple[float, float]
) -> Floats:
    """The sandwich. Each class's `influence` has a row for each coefficient and a column for each run."""
    is_rescaled = scale != (1.0, 1.0)
    # Rescaling fixes each class's total, so only the spread within a class counts.
    influence = [
        factor * (values - is_rescaled * np.average(values, axis=1, weights=one.weights)[:, None])
        for factor, values, one in zip(scale, influence, runs, strict=True)
    ]
    if not sample.clusters:
        above = sample.squares_above(Cut(*(one.edges for one in runs)))
        each = [values * -np.diff(sums) @ values.T for sums, values in zip(above, influence, strict=True)]
        return each[0] + each[1]
    count = sample.cluster_count
    totals = np.zeros((len(influence[0]), count))
    for side, (values, one) in enumerate(zip(influence, runs, strict=True)):
        for first in range(0, len(one.weights), _RUNS_AT_ONCE):
            edges = one.edges[first : first + _RUNS_AT_ONCE + 1]
            by_row = values[:, first : first + _RUNS_AT_ONCE].repeat(np.diff(edges), axis=1)
            for own, moves in zip(totals, by_row, strict=True):
                sample.add_by_cluster(own, side, slice(edges[0], edges[-1]), moves)
    return totals @ totals.T * count / max(count - 1, 1)


def benefit_interval(cells: CellSums, risk: float, prevalence: float | None, confidence: float) -> Interval:
    """Net benefit is a cost with these prices, and gets the same interval."""
    if not 0 <= risk < 1:
        return interval.UNDEFINED
    rates = RateIntervals(cells, prevalence, Parameters(confidence=confidence))
    return rates.combined("cost", {"tp": 1.0, "fp": -risk / (1 - risk)})
