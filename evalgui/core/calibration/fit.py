"""The calibration slope and intercept: logistic regressions of the outcome on the predicted log-odds."""

import math
from dataclasses import dataclass

import numpy as np

from evalgui.core.arrays import Floats, Integers
from evalgui.core.calibration.reliability import batches, class_progress, uncertain_span
from evalgui.core.ranking import Ranking
from evalgui.core.regression.logistic import Regression
from evalgui.messages import Message
from evalgui.progress import Progress, unwatched

# Neighbouring rows are pooled at their mean log-odds, so that the fit need not pass over them again.
# At these sizes a class of up to 10,000 rows stays whole, and a larger one's fit moves by about 1e-7.
_RUNS = 1 << 14
_WIDEST_RUN = 2.0**-10

ONE_CLASS = Message("fit_one_class", "It needs rows of both classes with a probability between 0 and 1.")
CONSTANT = Message("fit_constant", "It needs more than one probability between 0 and 1.")
SEPARATED = Message(
    "fit_separated", "The probabilities of the two classes do not overlap, so no finite slope fits them."
)
UNSETTLED = Message("fit_unsettled", "These probabilities are too extreme to fit a slope and an intercept.")


@dataclass(frozen=True, eq=False)
class Runs:
    """One class's rows between 0 and 1, in runs of nearly equal log-odds."""

    edges: Integers  # (n + 1,) among the class's sorted rows
    weights: Floats
    log_odds: Floats


def class_runs(ranking: Ranking, progress: Progress = unwatched) -> list[Runs]:
    return [_runs(ranking, side, class_progress(ranking, side, progress)) for side in (0, 1)]


def _runs(ranking: Ranking, side: int, progress: Progress) -> Runs:
    rows = ranking.classes[side]
    start, stop = uncertain_span(ranking, rows)
    # Shortest at the ends, where the classes of a sharp model overlap.
    angles = np.linspace(0, np.pi, min(_RUNS, 2 * (stop - start)))
    by_rank = start + ((stop - start) * (1 - np.cos(angles)) / 2).astype(np.int64)
    starts, sums = [], [np.empty(0)]
    for batch in batches(rows, start, stop, progress):
        odds = np.log(batch.scores / (1 - batch.scores))
        if ranking.lower_is_positive:
            np.negative(odds, out=odds)
        is_first = np.zeros(len(odds) + 1, bool)
        is_first[0] = True
        is_first[odds.searchsorted(np.arange(odds[0], odds[-1], _WIDEST_RUN))] = True
        inside = slice(*by_rank.searchsorted([batch.start, batch.start + len(odds)]))
        is_first[by_rank[inside] - batch.start] = True
        firsts = np.flatnonzero(is_first[:-1])
        starts.append(batch.start + firsts)
        sums.append(np.add.reduceat(odds if batch.weights is None else odds * batch.weights, firsts))
    edges = np.concatenate([*starts, [stop]])
    weights = -np.diff(rows.above(edges))
    means = np.divide(np.concatenate(sums), weights, out=np.zeros(len(weights)), where=weights > 0)
    return Runs(edges, weights * ranking.scale[side], means)


@dataclass(frozen=True, eq=False)
class Coefficient:
    value: float = math.nan
    reason: Message | None = None  # why there is none
    variance: float = math.nan  # if every unit of weight is an independent row
    influence: tuple[Floats, ...] = ()  # how a unit of weight in each run of each class moves it


@dataclass(frozen=True)
class Fit:
    slope: Coefficient
    intercept: Coefficient  # with the slope held at 1
    intercept_with_slope: float = math.nan


def fit(ranking: Ranking, runs: list[Runs]) -> Fit:
    """Fit the slope and the intercept. Probabilities of exactly 0 or 1 have no log-odds, and are left out."""
    totals = [float(one.weights.sum()) for one in runs]
    if not all(totals):
        return Fit(Coefficient(reason=ONE_CLASS), Coefficient(reason=ONE_CLASS))
    odds = np.concatenate([one.log_odds for one in runs])
    weights = np.concatenate([one.weights for one in runs])
    positives = len(runs[0].weights)
    base = math.log(totals[0] / totals[1])
    middle = float(np.average(odds, weights=weights))
    ones = np.ones(len(odds))
    intercept, _ = _regress(ones[None], odds, weights, positives, [base - middle])
    if reason := _why_no_slope(ranking, runs):
        return Fit(Coefficient(reason=reason), intercept)
    slope, found = _regress(np.stack([ones, odds - middle]), None, weights, positives, [base, 0.0])
    return Fit(slope, intercept, float(found[0] - slope.value * middle))


def _why_no_slope(ranking: Ranking, runs: list[Runs]) -> Message | None:
    """Say why no slope fits. It reads the scores, as the mean of tied log-odds can be off by a rounding."""
    ends = []
    for rows, one in zip(ranking.classes, runs, strict=True):
        held = np.flatnonzero(one.weights)
        ends.append((rows.scores[one.edges[held[0]]], rows.scores[one.edges[held[-1] + 1] - 1]))
    (positive_low, positive_high), (negative_low, negative_high) = ends
    if positive_low == positive_high == negative_low == negative_high:
        return CONSTANT
    return SEPARATED if positive_low >= negative_high or negative_low >= positive_high else None


def _regress(
    terms: Floats, offset: Floats | None, weights: Floats, positives: int, start: list[float]
) -> tuple[Coefficient, Floats]:
    """Give the last coefficient, and all of them."""
    regression = Regression(terms, np.arange(len(weights)) < positives, weights, offset)
    solution = regression.solve(np.array(start))
    found, last = solution.coefficients, solution.covariance[-1]
    if not solution.is_settled:
        return Coefficient(reason=UNSETTLED), found * math.nan
    influence = tuple(np.split(last @ terms * regression.residuals(found), [positives]))
    return Coefficient(float(found[-1]), None, float(last[-1]), influence), found
