"""The intervals and tests of a logistic regression, allowing for weights and clusters."""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from evalgui.core.arrays import Floats, Integers
from evalgui.core.regression.logistic import Maximum, Regression
from evalgui.core.uncertainty.distributions import chi_square_tail, f_tail
from evalgui.core.uncertainty.sample import Design
from evalgui.progress import Progress, unwatched

_MANY_CLUSTERS = 5000


class NestedTest(NamedTuple):
    """Whether some coefficients could all be zero."""

    statistic: float
    freedom: int
    p: float


def is_robust(design: Design) -> bool:
    """Under weights or clusters the likelihood is not that of the rows, so only a sandwich is valid."""
    return design.is_weighted or design.clusters is not None


def _curvature(residuals: Floats) -> Floats:
    """Give p(1 − p) of each row."""
    return np.abs(residuals) * (1 - np.abs(residuals))


class Inference:
    def __init__(self, regression: Regression, solution: Maximum, design: Design) -> None:
        self._regression, self._solution, self.is_robust = regression, solution, is_robust(design)
        self.covariance = solution.covariance
        self.freedom: int | None = None  # for Student's t, where there are clusters
        if design.clusters is not None:
            sums = np.bincount(design.clusters, regression.weights)
            self.freedom = int(np.count_nonzero(sums)) - 1
            has_enough = self.freedom >= len(solution.coefficients)
            self.covariance = self._between(design.clusters) if has_enough else self.covariance * math.nan
        elif self.is_robust:
            self.covariance = self._between_rows(design)

    def _between_rows(self, design: Design) -> Floats:
        """The sandwich. Residuals are enlarged by their leverage (HC3), or it is too small in small files."""
        regression, residuals = self._regression, self._regression.residuals(self._solution.coefficients)
        moves = self._solution.covariance @ regression.terms
        weights = regression.weights / (1 if design.counts is None else np.maximum(design.counts, 1))
        leverage = weights * _curvature(residuals) * (moves * regression.terms).sum(axis=0)
        moves *= residuals / (1 - leverage)
        return (moves * design.squares(slice(None))) @ moves.T

    def _between(self, clusters: Integers) -> Floats:
        """The same between clusters (Mancl and DeRouen). Among many, no cluster has any leverage."""
        terms, weights = self._regression.terms, self._regression.weights
        residuals = self._regression.residuals(self._solution.coefficients)
        inverse = self._solution.covariance
        moves = inverse @ np.stack([np.bincount(clusters, term * weights * residuals) for term in terms])
        if moves.shape[1] <= _MANY_CLUSTERS:
            curvature = weights * _curvature(residuals)
            own = np.array([[np.bincount(clusters, a * b * curvature) for a in terms] for b in terms]).T
            moves = (np.linalg.pinv(np.eye(len(terms)) - inverse @ own) @ moves.T[:, :, None])[:, :, 0].T
        return moves @ moves.T

    def against(self, kept: list[int], progress: Progress = unwatched) -> NestedTest:
        """Test the model against the one with only the intercept, which is term 0, and the `kept` terms."""
        kept = [0, *kept]
        dropped = [index for index in range(len(self.covariance)) if index not in kept]
        if self.is_robust:
            return self._wald(dropped)
        smaller = replace(self._regression, terms=self._regression.terms[kept])
        loss = smaller.solve(smaller.rough_start(), progress, tolerance=1e-5).loss
        statistic = max(2 * (loss - self._solution.loss), 0.0)
        return NestedTest(statistic, len(dropped), chi_square_tail(statistic, len(dropped)))

    def _wald(self, dropped: list[int]) -> NestedTest:
        values, size = self._solution.coefficients[dropped], len(dropped)
        covariance = self.covariance[np.ix_(dropped, dropped)]
        if not np.isfinite(covariance).all():
            return NestedTest(math.nan, size, math.nan)
        statistic = float(values @ np.linalg.pinv(covariance) @ values)
        if self.freedom is None:
            return NestedTest(statistic, size, chi_square_tail(statistic, size))
        rest = self.freedom - size + 1  # Korn and Graubard's adjustment for few clusters
        return NestedTest(statistic, size, f_tail(statistic * rest / (self.freedom * size), size, rest))


def unexplained_shares(markers: Floats, weights: Floats) -> Floats:
    """For each of (k, n) markers that vary, the share of its variance that the others leave: 1 / VIF."""
    covariance = np.atleast_2d(np.cov(markers, aweights=weights, ddof=0))
    sizes = np.sqrt(np.diag(covariance))
    values, vectors = np.linalg.eigh(covariance / np.outer(sizes, sizes))
    return 1 / (vectors**2 / np.maximum(values, 1e-16)).sum(axis=1)
