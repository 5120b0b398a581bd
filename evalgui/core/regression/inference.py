"""The intervals and tests of a logistic regression, allowing for weights and clusters."""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from evalgui.core.arrays import Floats
from evalgui.core.regression.logistic import Regression, Solution
from evalgui.core.uncertainty.distributions import chi_square_tail, f_tail
from evalgui.core.uncertainty.sample import Design
from evalgui.progress import Progress, unwatched


class NestedTest(NamedTuple):
    """Whether some coefficients could all be zero."""

    statistic: float
    freedom: int
    p: float


def is_robust(design: Design) -> bool:
    """Under weights or clusters the likelihood is not that of the rows, so only a sandwich is valid."""
    return design.is_weighted or design.clusters is not None


class Inference:
    def __init__(self, regression: Regression, solution: Solution, design: Design) -> None:
        self._regression, self._solution, self.is_robust = regression, solution, is_robust(design)
        self.covariance = solution.covariance
        self.freedom: int | None = None  # for Student's t, where there are clusters
        if not self.is_robust:
            return
        moves = solution.covariance @ regression.terms * regression.residuals(solution.coefficients)
        if design.clusters is None:
            self.covariance = (moves * design.squares(slice(None))) @ moves.T
            return
        sums = np.stack([np.bincount(design.clusters, move * regression.weights) for move in moves])
        count = int(np.count_nonzero(np.bincount(design.clusters, regression.weights)))
        self.freedom = count - 1
        self.covariance = sums @ sums.T * (count / (count - 1) if count > len(moves) else math.nan)

    def against(self, kept: list[int], progress: Progress = unwatched) -> NestedTest:
        """Test the model against the one with only the intercept, which is term 0, and the `kept` terms."""
        kept = [0, *kept]
        dropped = [index for index in range(len(self.covariance)) if index not in kept]
        if self.is_robust:
            return self._wald(dropped)
        smaller = replace(self._regression, terms=self._regression.terms[kept])
        loss = smaller.solve(np.zeros(len(kept)), progress, tolerance=1e-5).loss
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
