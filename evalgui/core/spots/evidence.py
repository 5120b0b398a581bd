"""Whether some rows have more errors than the others. Evidence is minus the logarithm of a p-value."""

import math
from dataclasses import dataclass
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from evalgui.core.arrays import (
    Booleans,
    Floats,
    Integers,
    Numbers,
    marked_weight,
    picked,
    picked_or_none,
    total_weight,
    weights_or_ones,
)
from evalgui.core.uncertainty.sample import Design

_MOST_SUMMED = 2000  # terms of a tail; a geometric series bounds the rest
_SMALL_SHARE = 0.1  # the rate outside so small a spot adds little noise, and its variance will do
_HALVINGS = 12


class _Units(NamedTuple):
    """Independent units, which are clusters or rows."""

    weights: Floats
    errors: Floats
    copies: Floats


@dataclass(frozen=True, eq=False)
class Cases:
    """The positives, among which misses are sought, or the negatives, for false alarms."""

    errors: Booleans
    design: Design
    # With two models `errors` are those that only one makes, and these are those that only the other makes.
    rival_errors: Booleans | None = None

    def at(self, rows: Integers) -> "Cases":
        part = partial(picked_or_none, rows=rows)
        old = self.design
        design = Design(part(old.weights), part(old.counts), part(old.clusters), old.is_weighted)
        return Cases(picked(self.errors, rows), design, part(self.rival_errors))

    def weight_of(self, marks: Booleans, amounts: Floats | None = None) -> float:
        weights = self.design.weights
        if amounts is not None:
            weights = amounts if weights is None else amounts * weights
        return marked_weight(weights, marks)

    @cached_property
    def total(self) -> float:
        return total_weight(self.design.weights, len(self.errors))

    @cached_property
    def wrong(self) -> float:
        return self.weight_of(self.errors)

    @property
    def is_plain(self) -> bool:
        return not self.design.is_weighted and self.design.clusters is None

    @cached_property
    def evidence_per_weight(self) -> float:
        """Kish's effective size, as a share of the total weight."""
        return self.total / float(self.design.squares(slice(None)).sum()) if self.design.is_weighted else 1.0

    def typical_weight(self, of_errors: bool) -> float:
        """The weight of the row that a random bit of the errors' weight, or of the others', belongs to."""
        return self._typical_weights[of_errors]

    @cached_property
    def _typical_weights(self) -> list[float]:
        if not self.design.is_weighted:
            return [1.0, 1.0]
        squares = self.design.squares(slice(None))
        return [float(squares[one].sum()) / (self.weight_of(one) or 1) for one in (~self.errors, self.errors)]

    def units(self) -> _Units:
        design = self.design
        weights = weights_or_ones(design.weights, len(self.errors))
        if design.clusters is not None:
            each = (weights, weights * self.errors)
            totals, errors = (np.bincount(design.clusters, one).astype(float, copy=False) for one in each)
            return _Units(totals[totals > 0], errors[totals > 0], np.ones(np.count_nonzero(totals)))
        copies = np.ones(len(weights)) if design.counts is None else np.maximum(design.counts, 1)
        return _Units(weights / copies, weights / copies * self.errors, copies)

    @cached_property
    def spread(self) -> float:
        """The standard error of the errors' weight, less what the overall rate expects."""
        weights, errors, copies = self.units()
        return math.sqrt(float(copies @ (errors - self.wrong / self.total * weights) ** 2))


def deviance(errors: Numbers, size: Numbers, all_errors: float, total: float) -> Numbers:
    """The log-likelihood ratio of one rate inside and one outside, against the same rate in both."""

    def fit(wrong: Numbers, among: Numbers) -> Numbers:
        wrong, right, among = (np.maximum(one, 1e-300) for one in (wrong, among - wrong, among))
        return wrong * np.log(wrong) + right * np.log(right) - among * np.log(among)

    return fit(errors, size) + fit(all_errors - errors, total - size) - fit(all_errors, total)


def fisher_evidence(errors: float, size: float, all_errors: float, total: float) -> float:
    """Fisher's exact test, on one side, for more errors than are expected."""

    def ways(among: float, taken: float) -> float:
        return math.lgamma(among + 1) - math.lgamma(taken + 1) - math.lgamma(among - taken + 1)

    first = ways(all_errors, errors) + ways(total - all_errors, size - errors) - ways(total, size)
    more = errors + np.arange(min(min(size, all_errors) - errors, _MOST_SUMMED))
    steps = (all_errors - more) * (size - more) / ((more + 1) * (total - all_errors - size + more + 1))
    terms = np.cumprod(steps)
    rest = terms[-1] * steps[-1] / (1 - steps[-1]) if len(steps) == _MOST_SUMMED else 0.0
    return max(-first - math.log1p(float(terms.sum() + rest)), 0.0)


def _likelihood_evidence(units: _Units, rate: float, unseen: float) -> float:
    """The empirical log-likelihood ratio for a higher rate than `rate`. It assumes nothing within a unit.

    It allows for a unit with no error that happened not to be drawn, of the usual weight or of `unseen`.
    """
    weights, errors, copies = units
    excess = errors - rate * weights
    if copies @ excess <= 0:
        return 0.0
    usual = float(copies @ weights**2 / (copies @ weights))
    low, high = 0.0, 1 / max(rate * usual, rate * unseen, -float(excess.min()))
    for _ in range(_HALVINGS):
        middle = (low + high) / 2
        low, high = (middle, high) if copies @ (excess / (1 + middle * excess)) > 0 else (low, middle)
    return float(copies @ np.log1p(low * excess))


def _one_side(part: Cases, whole: Cases, rate: float, of_errors: bool) -> float:
    """The evidence that a part has more errors than the rate, or else more rows that are right."""
    units = part.units()
    if not of_errors:
        units, rate = units._replace(errors=units.weights - units.errors), 1 - rate
    # Weights may go with the outcome, so the unseen rows are as heavy as their kind, in a part this light.
    lightness = min(part.typical_weight(of_errors) / whole.typical_weight(of_errors), 1.0)
    return _likelihood_evidence(units, rate, lightness * whole.typical_weight(not of_errors))


def _design_evidence(inside: Cases, cases: Cases, rows: Integers) -> float:
    """Combine the two sides as the standard errors that their evidence implies. The tail is Chernoff's."""
    rate, rest = cases.wrong / cases.total, cases.total - inside.total
    above, below = inside.wrong / inside.total - rate, rate - (cases.wrong - inside.wrong) / rest
    if not (own := _one_side(inside, cases, rate, True)):
        return 0.0
    if inside.total < _SMALL_SHARE * cases.total:
        variance = (cases.spread / rest) ** 2
    elif other := _one_side(cases.at(others_than(rows, len(cases.errors))), cases, rate, False):
        variance = below**2 / (2 * other)
    else:
        return 0.0
    return (above + below) ** 2 / (above**2 / own + 2 * variance)


def others_than(rows: Integers, size: int) -> Integers:
    is_other = np.ones(size, np.bool_)
    is_other[rows] = False
    return np.flatnonzero(is_other).astype(rows.dtype)


def evidence_of(cases: Cases, rows: Integers) -> float:
    """The evidence that these rows have a higher rate of errors than the others, and than any rival's."""
    inside = cases.at(rows)
    if len(rows) == len(cases.errors) or inside.wrong * cases.total <= cases.wrong * inside.total:
        return 0.0
    if cases.is_plain:
        found = fisher_evidence(inside.wrong, inside.total, cases.wrong, cases.total)
    else:
        found = _design_evidence(inside, cases, rows)
    if inside.rival_errors is None:
        return found
    differing = inside.at(np.flatnonzero(inside.errors | inside.rival_errors))
    return min(found, _likelihood_evidence(differing.units(), 0.5, 0.0))
