"""Logistic regression by maximum likelihood, with no penalty."""

import math
from dataclasses import dataclass

import numpy as np

from evalgui.core.arrays import Booleans, Floats, blocks_of
from evalgui.progress import Progress, unwatched

_MOST_STEPS = 200
_ENOUGH_FOR_A_START = 50_000
_WORST_CONDITION = 1e12  # past it, rounding decides where a step goes


def probabilities(log_odds: Floats) -> Floats:
    tail = np.exp(-np.abs(log_odds))
    return np.where(log_odds < 0, tail, 1) / (1 + tail)


@dataclass(frozen=True, eq=False)
class Maximum:
    """Unless it `is_settled`, the likelihood has no maximum, and this is where the search for one ended."""

    coefficients: Floats
    loss: float  # minus the logarithm of the likelihood
    covariance: Floats  # if every unit of weight is an independent row and the model is true
    is_settled: bool


@dataclass(frozen=True, eq=False)
class Regression:
    """The n rows to which k coefficients are fitted."""

    terms: Floats  # (k, n), with a row of ones for an intercept
    actual: Booleans
    weights: Floats
    offset: Floats | None = None  # added to the log-odds

    def log_odds(self, coefficients: Floats, rows: slice = slice(None)) -> Floats:
        found = coefficients @ self.terms[:, rows]
        return found if self.offset is None else found + self.offset[rows]

    def residuals(self, coefficients: Floats) -> Floats:
        """Each row's class, as 1 or 0, minus its fitted probability."""
        signs = np.where(self.actual, 1.0, -1.0)
        return signs * probabilities(-signs * self.log_odds(coefficients))

    def _judged(self, coefficients: Floats) -> tuple[float, Floats, Floats]:
        """Give the loss, the slope of the likelihood and its curvature."""
        size = len(coefficients)
        loss, slope, information = 0.0, np.zeros(size), np.zeros((size, size))
        for rows in blocks_of(len(self.actual)):
            terms, weights = self.terms[:, rows], self.weights[rows]
            signs = np.where(self.actual[rows], 1.0, -1.0)
            margins = signs * self.log_odds(coefficients, rows)
            tail = np.exp(-np.abs(margins))
            loss += float(weights @ (np.log1p(tail) - np.minimum(margins, 0)))
            slope += terms @ (weights * signs * np.where(margins < 0, 1, tail) / (1 + tail))
            information += (terms * (weights * tail / (1 + tail) ** 2)) @ terms.T
        return loss, slope, information

    def rough_start(self) -> Floats:
        """Where to start solving: with many rows, at the solution for a few of them."""
        start, stride = np.zeros(len(self.terms)), len(self.actual) // _ENOUGH_FOR_A_START
        if stride < 4 or self.offset is not None:
            return start
        few = Regression(self.terms[:, ::stride].copy(), self.actual[::stride], self.weights[::stride])
        solution = few.solve(start)
        return solution.coefficients if solution.is_settled else start

    def solve(self, start: Floats, progress: Progress = unwatched, tolerance: float = 1e-7) -> Maximum:
        """Use Newton's method, halving each step that overshoots."""
        found, lightest = start, self.weights.min(initial=math.inf, where=self.weights > 0)
        loss, slope, information = self._judged(found)
        reach = 8.0  # in log-odds; far from the answer the loss is flat, and a full step has no bounds
        for count in range(_MOST_STEPS):
            progress(count / (count + 5))
            if (inverse := _inverse(information)) is None:
                break
            step = inverse @ slope
            moves = np.abs(step @ self.terms)
            if (moves < tolerance * np.maximum(np.abs(found @ self.terms), 1)).all():
                return Maximum(found + step, loss, inverse, True)
            if (size := float(moves.max())) > reach:
                step, reach = step * reach / size, 2 * reach
            while (tried := self._judged(found + step))[0] > loss * (1 + 1e-13):
                step = step / 2
            found, (loss, slope, information) = found + step, tried
            if self.offset is None and loss < lightest * math.log(2):  # no row is on the wrong side
                break
        return Maximum(found, loss, np.full_like(information, math.nan), False)


def _inverse(information: Floats) -> Floats | None:
    sizes = np.sqrt(np.diag(information))
    if not ((sizes > 1e-125) & np.isfinite(sizes)).all():
        return None
    scales = np.outer(sizes, sizes)
    scaled = information / scales
    eigenvalues = np.linalg.eigvalsh(scaled)
    return np.linalg.inv(scaled) / scales if eigenvalues[0] * _WORST_CONDITION > eigenvalues[-1] else None
