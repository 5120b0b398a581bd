"""Fits the combined model to some rows, or says in plain words why that cannot be done."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from evalgui.analysis.subject import design_of
from evalgui.core.arrays import Floats, weights_or_ones
from evalgui.core.regression.cross_validation import CrossValidation, cross_validate
from evalgui.core.regression.inference import Inference, NestedTest, unexplained_shares
from evalgui.core.regression.logistic import Regression
from evalgui.core.uncertainty.distributions import (
    two_sided,
    two_sided_quantile,
)
from evalgui.messages import N_, InputError, listed, quoted
from evalgui.predictions.equation import Equation, Term
from evalgui.predictions.predictions import Predictions
from evalgui.progress import Progress, in_stages, stage

_EXACTLY_EXPLAINED = 1e-10  # the share of a marker's variance that only rounding leaves
_ENOUGH_FOR_A_MEDIAN = 10_000


class OddsTest(NamedTuple):
    error: float
    p: float
    odds_ratios: tuple[float, ...]  # the estimate and its two limits


@dataclass(frozen=True, eq=False)
class MarkerFit:
    equation: Equation
    errors: tuple[float, ...]  # the standard errors of the equation's numbers
    freedom: int | None  # for Student's t, where there are clusters
    is_robust: bool  # the errors are a sandwich's, and the tests are Wald's and not the likelihood ratio
    against_chance: NestedTest
    against_marker: dict[str, NestedTest]  # whether the other markers add to this one
    inflation: dict[str, float]  # each marker's variance inflation factor
    cases: tuple[int, int]  # positives and negatives, without their weights
    validation: CrossValidation
    set_name: str | None = None  # where a column splits the file into sets

    def coefficient(self, index: int, confidence: float) -> OddsTest:
        """Give Wald's interval and test of one of the equation's numbers."""
        value, error = self.equation.numbers[index], self.errors[index]
        quantile = two_sided_quantile(confidence, self.freedom or None)
        with np.errstate(over="ignore"):
            ratios = np.exp([value, value - quantile * error, value + quantile * error])
        p = two_sided(value / error, self.freedom) if error > 0 else math.nan
        return OddsTest(error, p, tuple(map(float, ratios)))


def fit_markers(rows: Predictions, terms: Sequence[Term], seed: int, progress: Progress) -> MarkerFit:
    """Raises InputError where the likelihood has no single maximum."""
    design, actual = design_of(rows), np.asarray(rows.actual, bool)
    weights = weights_or_ones(rows.weights, rows.size)
    counts = (weights > 0) * (1 if rows.counts is None else rows.counts)
    cases = round(counts[actual].sum()), round(counts[~actual].sum())
    _check_cases(cases, len(terms))
    # The terms are centred and scaled, so that markers in any units are solved equally well.
    values, to_units = np.ones((len(terms) + 1, rows.size)), np.eye(len(terms) + 1)
    for index, term in enumerate(terms, 1):
        own = term.values(rows.scores[term.marker])
        spread = _checked_spread(term, own[actual & (weights > 0)], own[~actual & (weights > 0)])
        middle = np.median(own[:: rows.size // _ENOUGH_FOR_A_MEDIAN + 1])
        values[index] = (own - middle) / spread
        to_units[[0, index], index] = -middle / spread, 1 / spread
    names = [term.marker for term in terms]
    unexplained = dict(zip(names, map(float, unexplained_shares(values[1:], weights)), strict=True))
    if repeating := [name for name, share in unexplained.items() if share < _EXACTLY_EXPLAINED]:
        template = N_(
            "{names} repeat each other: one can be worked out from the rest. Leave one of them out."
        )
        raise InputError("markers_repeat", template, option="--marker", names=listed(repeating))

    regression = Regression(values, actual, weights)
    solution = regression.solve(regression.rough_start(), stage(progress, 0, 0.25))
    if not solution.is_settled:
        raise InputError(
            "markers_separate",
            "Together, {names} separate the two classes with no overlap, so no finite equation fits them; "
            "use fewer markers or more cases.",
            option="--marker",
            names=listed(names),
        )
    inference, against_marker = Inference(regression, solution, design), {}
    for name, step in in_stages(names if len(names) > 1 else [], stage(progress, 0.25, 0.6)):
        against_marker[name] = inference.against([names.index(name) + 1], step)
    return MarkerFit(
        Equation(tuple(terms), tuple(map(float, to_units @ solution.coefficients))),
        tuple(map(float, np.sqrt(np.diag(to_units @ inference.covariance @ to_units.T)))),
        inference.freedom,
        inference.is_robust,
        inference.against([]),
        against_marker,
        {name: 1 / share for name, share in unexplained.items()},
        cases,
        cross_validate(regression, design, solution.coefficients, seed, stage(progress, 0.6, 1)),
    )


def _check_cases(cases: tuple[int, int], markers: int) -> None:
    if min(cases) <= markers:
        raise InputError(
            "too_few_to_combine",
            "There are too few cases to fit an equation: each class needs more cases than there are markers "
            "({markers}), and the smaller class has {count}.",
            option="--marker",
            markers=markers,
            count=min(cases),
        )


def _checked_spread(term: Term, positives: Floats, negatives: Floats) -> float:
    """Give the range of a marker's values, which must vary and must overlap between the classes."""
    spread = float(max(positives.max(), negatives.max()) - min(positives.min(), negatives.min()))
    if not spread:
        template = N_("{name} is the same in every row of the fit, so it adds nothing; leave it out.")
        raise InputError("marker_constant", template, option="--marker", name=quoted(term.marker))
    if positives.min() >= negatives.max() or negatives.min() >= positives.max():
        raise InputError(
            "markers_separate",
            "{name} separates the two classes with no overlap, so no finite equation fits it; leave it "
            "out, or use it alone with a threshold.",
            option="--marker",
            name=quoted(term.marker),
        )
    return spread
