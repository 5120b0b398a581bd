"""ROC AUC and average precision, computed exactly from all rows."""

import math
from dataclasses import dataclass

import numpy as np

from evalgui.core.arrays import Floats, in_parallel, ratio
from evalgui.core.ranking import Ranking

_BLOCK = 1 << 15


@dataclass(frozen=True)
class Areas:
    """An area is NaN where it is undefined: AUC needs both classes, and average precision positives."""

    roc_auc: float = math.nan
    average_precision: float = math.nan


@dataclass(frozen=True)
class Placements:
    """How some positives rank among all rows. Each array has an unscaled weight for each positive."""

    weight: Floats
    tp: Floats  # positives at or above its score
    fp: Floats  # negatives at or above its score
    fp_above: Floats  # negatives strictly above its score


def placements(ranking: Ranking, start: int, stop: int) -> Placements:
    positives, negatives = ranking.classes
    scores = positives.scores[start:stop]
    index = np.arange(start, start + len(scores) + 1)
    from_here = positives.above(index)
    fp_above, fp = negatives.outranking(scores)
    tp = from_here[:-1]
    tie_start = positives.scores.searchsorted(scores[0])
    repeats = scores[1:] == scores[:-1]
    if tie_start < start or repeats.any():
        first = index[:-1].copy()
        first[0] = tie_start
        first[1:][repeats] = 0
        tp = positives.above(np.maximum.accumulate(first))
    return Placements(from_here[:-1] - from_here[1:], tp, fp, fp_above)


def precision_at(ranking: Ranking, placed: Placements) -> Floats:
    """The precision at each positive's score. It is 0 for a row of no weight with nothing above it."""
    positive_scale, negative_scale = ranking.scale
    flagged = placed.tp + placed.fp * (negative_scale / positive_scale)
    return np.nan_to_num(ratio(placed.tp, flagged)) if ranking.positives.is_weighted else placed.tp / flagged


def areas(ranking: Ranking) -> Areas:
    """AUC is the Mann–Whitney probability, ties counting half; AP is the step sum of precision."""
    positives, negatives = ranking.classes

    def sums(start: int) -> list[float]:
        placed = placements(ranking, start, start + _BLOCK)
        outranked = (placed.fp + placed.fp_above) / 2
        terms = (negatives.total - outranked, outranked, precision_at(ranking, placed), 1.0)
        return [float((placed.weight * term).sum()) for term in terms]

    if not positives.total:
        return Areas()
    blocks = in_parallel(sums, range(0, positives.size, _BLOCK), positives.size)
    won, lost, precision, weight = (math.fsum(column) for column in zip(*blocks, strict=True))
    # Dividing by these sums, not by the totals, keeps a perfect ranking at exactly 1 under weights.
    return Areas(ratio(won, won + lost), precision / weight)
