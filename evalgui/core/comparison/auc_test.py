"""DeLong's test of the AUCs of several models on the same rows."""

import math
from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from evalgui.core.arrays import CACHE_BLOCK, Booleans, Floats, in_parallel
from evalgui.core.comparison.differences import TOO_LITTLE, Difference, wald, with_doubts
from evalgui.core.comparison.places import Places
from evalgui.core.ranking import Ranking
from evalgui.core.uncertainty.sample import Sample
from evalgui.progress import Progress, stage, unwatched

_FEW_MISRANKED = 5  # in whole cases of the smaller class
_UNSEEN_LOSS = 0.5  # a case that the model knows nothing about is out of order with half of the other class


class ScoredModel(NamedTuple):
    """One model's scores, ranking and AUC, not rescaled to any prevalence."""

    scores: Floats  # in the order of the input rows
    ranking: Ranking
    auc: float


def compare_aucs(
    actual: Booleans,
    models: Sequence[ScoredModel],
    sample: Sample,
    confidence: float,
    progress: Progress = unwatched,
) -> list[Difference]:
    """Test each pair of models, in the order of `combinations`. `sample` can be that of any model."""
    values = [first.auc - second.auc for first, second in combinations(models, 2)]
    if min(sample.cases) < 2 - 1e-9:
        return [Difference(value, reason=TOO_LITTLE) for value in values]
    of_clusters = np.zeros((len(models), sample.cluster_count))
    share = sample.ranking.positives.size / sample.ranking.size
    of_positives = _add_class(0, actual, models, sample, of_clusters, stage(progress, 0, share))
    of_negatives = _add_class(1, actual, models, sample, of_clusters, stage(progress, share, 1))
    variances = of_positives + of_negatives + _squared_differences(of_clusters)
    freedom = sample.fewest_cases - 1 if sample.cluster_count else None
    tests, cautious = [], []
    for (first, second), variance in zip(combinations(models, 2), variances, strict=True):
        value, cases = first.auc - second.auc, min(sample.row_cases)
        tests.append(wald(value, math.sqrt(variance), confidence, freedom))
        # A model whose errors are rare but gross may show none, and then its spread is not seen either.
        unseen = 1 / cases if cases * (1 - max(first.auc, second.auc)) < _FEW_MISRANKED else 0.0
        lead = max(abs(value) - _UNSEEN_LOSS * unseen, 0.0)
        cautious.append(wald(lead, math.sqrt(variance + _UNSEEN_LOSS * unseen**2), confidence, freedom))
    return with_doubts(tests, cautious, confidence)


def _add_class(
    side: int,
    actual: Booleans,
    models: Sequence[ScoredModel],
    sample: Sample,
    of_clusters: Floats,
    progress: Progress,
) -> Floats:
    """Return one class's part of each pair's variance. With clusters, add to `of_clusters` instead."""
    design, own = sample.design, sample.ranking.classes[side]
    scale = math.sqrt(sample.cases[side] / (sample.cases[side] - 1)) / own.total
    places = in_parallel(lambda model: Places(model.ranking.classes[1 - side], own.size), models, len(actual))
    step = CACHE_BLOCK * len(actual) // own.size

    def add_block(start: int) -> Floats:
        progress(start / len(actual))
        rows = (actual[start : start + step] != bool(side)).nonzero()[0] + start
        influences = np.empty((len(models), len(rows)))
        for influence, model, place in zip(influences, models, places, strict=True):
            outranked = place.outranked(model.ranking.turn(model.scores.take(rows)))
            if side:
                np.subtract(outranked, model.auc, out=influence)
            else:
                np.subtract(1 - model.auc, outranked, out=influence)
        if design.clusters is None:
            if design.weights is not None:
                influences *= np.sqrt(design.squares(rows))
            return _squared_differences(influences) * scale**2
        influences *= scale if design.weights is None else scale * design.weights[rows]
        clusters = design.clusters[rows]
        for sums, influence in zip(of_clusters, influences, strict=True):
            np.add.at(sums, clusters, influence)
        return np.zeros(math.comb(len(models), 2))

    starts = range(0, len(actual), step)
    # Blocks add to the same clusters, so those are summed on one thread.
    return np.sum(in_parallel(add_block, starts, 0 if sample.cluster_count else len(actual)), axis=0)


def _squared_differences(values: Floats) -> Floats:
    """Sum the squared differences of each two models. A covariance matrix would lose digits here."""
    differences = (first - second for first, second in combinations(values, 2))
    return np.array([np.einsum("i,i->", difference, difference) for difference in differences])
