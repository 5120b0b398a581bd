"""Tests of one model's AUC between groups of rows: each two groups, and all of them at once."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from evalgui.core.arrays import Floats, Integers
from evalgui.core.comparison.differences import TOO_LITTLE, Difference, wald, with_doubts
from evalgui.core.uncertainty.auc_interval import ENOUGH_MISRANKED, newcombe_variance
from evalgui.core.uncertainty.delong import standings
from evalgui.core.uncertainty.distributions import chi_square_tail, normal_quantile, student_quantile
from evalgui.core.uncertainty.sample import Sample

FEWEST_FOR_HOMOGENEITY = 10  # independent cases of each class
_MOST_SUMS = 1 << 20  # that are kept for all groups together
_FEWEST_BUCKETS = 64


class GroupAuc(NamedTuple):
    auc: float
    variance: float  # DeLong's; NaN where it cannot be measured
    cases: list[float]  # independent ones, in each class
    row_cases: list[float]  # the same, as if there were no clusters
    is_clustered: bool
    direction: Floats | None = None  # from `SharedUnits`; the product of two is their correlation

    @property
    def has_few_errors(self) -> bool:
        return min(self.row_cases) * min(self.auc, 1 - self.auc) < ENOUGH_MISRANKED


class SharedUnits:
    """Clusters or rows that lie in several groups, and so tie their AUCs together.

    Too many to keep are dealt into buckets with random signs, which keeps the correlations.
    """

    def __init__(self, units: int, groups: int) -> None:
        self._size = min(units, max(_MOST_SUMS // groups, _FEWEST_BUCKETS))
        random = np.random.default_rng(0)
        self._buckets = random.permutation(units) % self._size
        self._signs = random.choice(np.array([-1, 1], np.int8), units)

    def direction(self, sample: Sample, auc: float, units: Integers) -> Floats:
        """How each unit moves a group's AUC, scaled to length 1. `units` has one for each of its rows."""
        design, sums = sample.design, np.zeros(self._size)
        for side, own in enumerate(sample.ranking.classes):
            scale = math.sqrt(sample.cases[side] / (sample.cases[side] - 1)) / own.total
            influence = (standings(sample.ranking, side, slice(None)) - auc) * scale
            if design.weights is not None:
                influence *= (
                    design.weights[own.order] if sample.clusters else design.squares(own.order) ** 0.5
                )
            ids = units[own.order]
            sums += np.bincount(self._buckets[ids], influence * self._signs[ids], self._size)
        return sums / (np.linalg.norm(sums) or 1.0)


def _test(
    groups: tuple[GroupAuc, GroupAuc], variances: list[float], sizes: list[float], confidence: float
) -> Difference:
    """Welch's test, with `sizes` as the numbers of independent observations behind the variances."""
    (first, second), total = groups, sum(variances)
    parts = sum(variance**2 / (size - 1) for variance, size in zip(variances, sizes, strict=True))
    freedom = total**2 / parts if parts else min(sizes) - 1
    if first.direction is not None and second.direction is not None:
        total -= 2 * float(first.direction @ second.direction) * math.sqrt(math.prod(variances))
        freedom = min(freedom, max(sizes) - 1)
    return wald(first.auc - second.auc, math.sqrt(max(total, 0.0)), confidence, freedom)


def compare_groups(pairs: Sequence[tuple[GroupAuc, GroupAuc]], confidence: float) -> list[Difference]:
    """Test each pair by DeLong's unpaired test, and adjust by Holm."""
    tests, cautious = [], []
    for pair in pairs:
        if any(math.isnan(group.variance) for group in pair):
            untested = Difference(pair[0].auc - pair[1].auc, reason=TOO_LITTLE)
            tests.append(untested)
            cautious.append(untested)
            continue
        # A group that is lucky in its few cases shows little spread too, so it takes that of the common AUC.
        fewest = [min(group.cases) for group in pair]
        common = float(np.average([group.auc for group in pair], weights=fewest))
        floors = [newcombe_variance(common, group.row_cases) * group.has_few_errors for group in pair]
        own = [group.variance or floor for group, floor in zip(pair, floors, strict=True)]
        sizes = [min(group.cases) if group.is_clustered else sum(group.cases) for group in pair]
        tests.append(_test(pair, own, sizes, confidence))
        cautious.append(_test(pair, np.maximum(own, floors).tolist(), fewest, confidence))
    return with_doubts(tests, cautious, confidence)


def enters_homogeneity(group: GroupAuc) -> bool:
    return not math.isnan(group.variance) and min(group.cases) >= FEWEST_FOR_HOMOGENEITY - 1e-6


def homogeneity(groups: Sequence[GroupAuc]) -> float:
    """Give the p-value of Cochran's Q for one AUC in all the groups, on the logit scale."""
    if len(groups) < 2:
        return math.nan
    logits, variances = _logits(groups)
    weights = 1 / variances
    q = float(weights @ (logits - np.average(logits, weights=weights)) ** 2)
    freedom = len(groups) - 1
    directions = [group.direction for group in groups if group.direction is not None]
    if len(directions) == len(groups):
        # Rao and Scott's correction: Q is scaled to the mean and variance that the correlations give it.
        roots = np.sqrt(weights / weights.sum())
        spread = np.array(directions)
        alone = float(((1 - roots**2) * ~spread.any(axis=1)).sum())  # groups with no spread of their own
        spread -= np.outer(roots, roots @ spread)
        products = spread @ spread.T if len(spread) < spread.shape[1] else spread.T @ spread
        mean, squares = float(np.trace(products)) + alone, float((products**2).sum()) + alone
        if mean > 1e-9:
            freedom = min(max(round(mean**2 / squares), 1), freedom)
            q *= freedom / mean
    return chi_square_tail(q, freedom)


def _logits(groups: Sequence[GroupAuc]) -> tuple[Floats, Floats]:
    """Give each AUC's logit and its variance, made safe for groups with few cases or no errors."""
    aucs, variances = np.array([(group.auc, group.variance) for group in groups]).T
    cases = np.array([min(group.cases) for group in groups])
    common = float(np.average(aucs, weights=cases))
    # A perfect group stands in with half a case out of order, or with less where the others have less.
    edge = np.minimum(0.5 / cases, max(min(common, 1 - common), 1e-12))
    is_perfect = (aucs == 0) | (aucs == 1)
    aucs = np.where(is_perfect, np.abs(aucs - edge), aucs)
    variances = np.where(is_perfect, 1.0, variances / (aucs * (1 - aucs)) ** 2)
    at_chance = np.array([16 * newcombe_variance(0.5, group.cases) for group in groups])
    variances = np.where(variances > 1e-24, variances, at_chance)  # all of its scores are the same
    # A variance from few cases is itself uncertain, by as much as t exceeds z.
    widening = np.array([student_quantile(0.95, round(size) - 1) for size in cases]) / normal_quantile(0.95)
    return np.log(aucs / (1 - aucs)), variances * widening**2
