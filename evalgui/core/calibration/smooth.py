"""The smooth calibration curve: a restricted cubic spline of the predicted log-odds, with its band."""

from typing import NamedTuple

import numpy as np

from evalgui.core.arrays import Floats
from evalgui.core.calibration.calibration_intervals import interval_around, robust_covariance
from evalgui.core.calibration.fit import Runs
from evalgui.core.quantiles import Quantiles
from evalgui.core.regression.logistic import Regression, probabilities
from evalgui.core.uncertainty.sample import Sample
from evalgui.messages import Message

# Harrell's quantiles for the knots, from this many independent cases of the rarer class. Two make a line.
_KNOTS = (
    (500, (0.05, 0.275, 0.5, 0.725, 0.95)),
    (100, (0.05, 0.35, 0.65, 0.95)),
    (0, (0.1, 0.5, 0.9)),
)
FEWEST_CASES = 10  # of each class
_BEYOND_AN_END = 10  # cases; past them the curve would only be extended, not fitted
_POINTS = 41  # evenly spaced in probability, and as many in log-odds


class SmoothCurve(NamedTuple):
    predicted: Floats
    observed: Floats
    low: Floats  # pointwise, and NaN where there is no interval
    high: Floats
    knots: Floats  # as probabilities
    caveat: Message | None  # why the band may be too narrow


def _terms(odds: Floats, knots: Floats) -> Floats:
    """A basis that is cubic between the knots and straight beyond them, with a row for each knot."""
    place, ends = ((values - knots[0]) / (knots[-1] - knots[0]) for values in (odds, knots))
    cubes = np.maximum(place - ends[:, None], 0) ** 3
    bends = (cubes[:-1] - cubes[-1]) / (1 - ends[:-1, None])
    return np.vstack([np.ones(len(odds)), place, bends[:-1] - bends[-1]])


def _quantiles(runs: list[Runs], scale: tuple[float, float], shares: list[float]) -> Floats:
    """Log-odds at these shares of the rows, in the file's own mix. Rounding reunites ties."""
    odds = np.concatenate([one.log_odds for one in runs])
    weights = np.concatenate([one.weights / factor for one, factor in zip(runs, scale, strict=True)])
    return Quantiles(odds, weights).at(np.array(shares) * (1 - 1e-9)).round(9)


def smooth_curve(
    runs: list[Runs], sample: Sample, scale: tuple[float, float], confidence: float
) -> SmoothCurve | None:
    """Fit as many knots as the cases can bear, or fewer if the fit does not settle. It needs a slope."""
    if sample.fewest_cases < FEWEST_CASES - 1e-6:
        return None
    odds = np.concatenate([one.log_odds for one in runs])
    weights = np.concatenate([one.weights for one in runs])
    positives = len(runs[0].weights)
    tail = min(_BEYOND_AN_END / sum(sample.cases), 0.05)
    ends = _quantiles(runs, scale, [tail, 1 - tail])
    if ends[0] == ends[1]:
        return None
    offered = [list(shares) for least, shares in _KNOTS if sample.fewest_cases >= least - 1e-6]
    for knots in [*(np.unique(_quantiles(runs, scale, shares)) for shares in offered), ends]:
        if len(knots) < 3 and knots is not ends:
            continue
        regression = Regression(_terms(odds, knots), np.arange(len(odds)) < positives, weights)
        solution = regression.solve(np.zeros(len(knots)))
        if solution.is_settled:  # its covariance is from before the last step, so take one more
            solution = regression.solve(solution.coefficients)
        if not solution.is_settled:
            continue
        found = solution.coefficients
        influence = solution.covariance @ regression.terms * regression.residuals(found)
        covariance = robust_covariance(np.split(influence, [positives], axis=1), runs, sample, scale)
        places = _places(ends)
        at = _terms(places, knots)
        centres, errors = found @ at, np.sqrt(np.maximum((covariance @ at * at).sum(axis=0), 0))
        points = zip(centres, errors, strict=True)
        limits = [interval_around(centre, error, sample, confidence) for centre, error in points]
        low, high = probabilities(np.array([one[:2] for one in limits]).T)
        predicted, observed = probabilities(places), probabilities(centres)
        return SmoothCurve(predicted, observed, low, high, probabilities(knots), sample.caveat)
    return None


def _places(ends: Floats) -> Floats:
    (first, last), (lowest, highest) = ends, probabilities(ends)
    evenly = np.linspace(lowest, highest, _POINTS)[1:-1].clip(1e-300, 1 - 1e-16)
    return np.sort([*np.linspace(first, last, _POINTS), *np.log(evenly / (1 - evenly))])
