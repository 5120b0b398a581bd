"""Repeated, stratified cross-validation of a logistic regression. Clusters stay whole."""

from __future__ import annotations  # naming np.random at import would load it on every start

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from evalgui.core.areas import areas
from evalgui.core.arrays import Booleans, Floats, Integers, positions_of, ratio
from evalgui.core.ranking import Ranking
from evalgui.core.regression.logistic import Regression, probabilities
from evalgui.core.uncertainty.sample import Design
from evalgui.progress import Progress, stage, unwatched

_MOST_FOLDS, _MOST_REPEATS = 5, 50
_ENOUGH_ROWS = 20_000  # held out over all repeats; with more, the luck of the split no longer shows
_FOLDS_OF_MANY = 3  # for so many rows that leaving out a third changes nothing
_MANY_ROWS = 300_000


class HeldOut(NamedTuple):
    """Rows with their probabilities from a fit that left them out. A row with a count may come in parts."""

    positions: Integers
    scores: Floats
    shares: Floats  # of each row's count


@dataclass(frozen=True, eq=False)
class CrossValidation:
    roc_auc: float  # NaN where too few cases or clusters have one of the classes
    folds: int
    repeats: int
    held_out: HeldOut | None = None  # of the first repeat


def cross_validate(
    regression: Regression, design: Design, fitted: Floats, seed: int, progress: Progress = unwatched
) -> CrossValidation:
    """Average the AUC within the folds. Pooling the scores of different fits would bias it downwards."""
    size, generator = len(regression.actual), np.random.default_rng(seed)
    splitter = Splitter(regression.actual, regression.weights, design)
    folds = splitter.folds(_MOST_FOLDS)
    repeats = min(_MOST_REPEATS, math.ceil(_ENOUGH_ROWS / size))
    if folds < 2:
        return CrossValidation(math.nan, 0, 0)
    won, pairs, parts = 0.0, 0.0, []
    for repeat in range(repeats):
        for fold, shares in enumerate(splitter.shares(folds, generator)):
            done = repeat * folds + fold
            step = stage(progress, done / (repeats * folds), (done + 1) / (repeats * folds))
            rest = replace(regression, weights=regression.weights * (1 - shares))
            # Where the rest is separated, the direction in which the search ended still ranks the rows.
            found = rest.solve(fitted, step, tolerance=1e-3).coefficients
            held = positions_of(shares > 0)
            log_odds = found @ regression.terms[:, held]
            ranking = Ranking.build(regression.actual[held], log_odds, (regression.weights * shares)[held])
            if weight := ranking.positives.total * ranking.negatives.total:
                won, pairs = won + weight * areas(ranking).roc_auc, pairs + weight
            if not repeat:
                parts.append(HeldOut(held, probabilities(log_odds), shares[held]))
    held_out = HeldOut(*map(np.concatenate, zip(*parts, strict=True)))
    return CrossValidation(float(ratio(won, pairs)), folds, repeats, held_out)


class Splitter:
    """Deals units to the folds in turn, one stratum after another. A unit is a cluster, or else a case."""

    def __init__(self, actual: Booleans, weights: Floats, design: Design) -> None:
        self._clusters, self._counts = design.clusters, None
        has_weight = weights > 0
        positive, negative = actual & has_weight, ~actual & has_weight
        if design.clusters is not None:
            positive, negative = (np.bincount(design.clusters, side) > 0 for side in (positive, negative))
        elif design.counts is not None:
            self._counts = np.ceil(design.counts).astype(np.int64)
        self._strata = [
            positions_of(one) for one in (positive & ~negative, positive & negative, ~positive & negative)
        ]
        self._size, self._rows = len(positive), len(actual)
        sizes = 1 if self._counts is None else self._counts
        self.fewest = int(min((sizes * positive).sum(), (sizes * negative).sum()))

    def folds(self, usual: int) -> int:
        """Give the number of folds. It is under `usual` for very many rows, or for too few of a class."""
        return min(_FOLDS_OF_MANY if self._rows > _MANY_ROWS else usual, self.fewest)

    def shares(self, folds: int, generator: np.random.Generator) -> Iterator[Floats]:
        """Yield, for each fold, the share of each row that is in it."""
        if self._counts is not None:
            yield from self._shares_of_counts(self._counts, folds, generator)
            return
        order = np.concatenate([generator.permutation(stratum) for stratum in self._strata])
        fold_of = np.full(self._size, -1, np.int8)
        fold_of[order] = np.arange(len(order)) % folds
        of_rows = fold_of if self._clusters is None else fold_of[self._clusters]
        for fold in range(folds):
            yield (of_rows == fold).astype(float)

    def _shares_of_counts(
        self, counts: Integers, folds: int, generator: np.random.Generator
    ) -> Iterator[Floats]:
        """The cases that one row stands for are dealt one by one, as if each had a row."""
        left = counts.copy()
        for to_come in range(folds, 0, -1):
            held = np.zeros_like(left)
            for stratum in self._strata:
                if (total := int(left[stratum].sum())) < 10**9:  # numpy draws exactly from no more
                    held[stratum] = generator.multivariate_hypergeometric(left[stratum], total // to_come)
                else:
                    held[stratum] = generator.binomial(left[stratum], 1 / to_come)
            left -= held
            yield held / np.maximum(counts, 1)
