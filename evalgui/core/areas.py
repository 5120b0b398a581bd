"""ROC AUC, average precision, KS and Gini, computed exactly from all rows."""

import math
from dataclasses import dataclass

import numpy as np

from evalgui.core.arrays import CACHE_BLOCK, Floats, in_parallel, ratio
from evalgui.core.ranking import Ranking


@dataclass(frozen=True)
class Areas:
    """An area is NaN where it is undefined: AUC needs both classes, and average precision positives."""

    roc_auc: float = math.nan
    average_precision: float = math.nan
    ks: float = math.nan  # the largest gap between recall and the false positive rate, either way round
    ks_threshold: float = math.nan  # the strictest that gives this gap; NaN if there is no gap

    @property
    def gini(self) -> float:
        return 2 * self.roc_auc - 1


@dataclass(frozen=True)
class Placements:
    """How some positives rank among all rows. Each array has an unscaled weight for each positive."""

    tp: Floats  # positives at or above its score
    fp: Floats  # negatives at or above its score
    fp_above: Floats  # negatives strictly above its score


def placements(ranking: Ranking, start: int, stop: int) -> Placements:
    positives, negatives = ranking.classes
    scores = positives.scores[start:stop]
    index = np.arange(start, start + len(scores))
    fp_above, fp = negatives.outranking(scores)
    tp = positives.above(index)
    tie_start = positives.scores.searchsorted(scores[0])
    repeats = scores[1:] == scores[:-1]
    if tie_start < start or repeats.any():
        index[0] = tie_start
        index[1:][repeats] = 0
        tp = positives.above(np.maximum.accumulate(index))
    return Placements(tp, fp, fp_above)


def precision_at(ranking: Ranking, placed: Placements) -> Floats:
    """The precision at each positive's score. It is 0 for a row of no weight with nothing above it."""
    positive_scale, negative_scale = ranking.scale
    flagged = placed.tp + placed.fp * (negative_scale / positive_scale)
    return np.nan_to_num(ratio(placed.tp, flagged)) if ranking.positives.is_weighted else placed.tp / flagged


def _widest_gap(ranking: Ranking, start: int, placed: Placements) -> tuple[float, float]:
    """Find the widest gap at these positives, times both totals so that whole counts compare exactly.

    Recall leads most at a positive's score, and lags most just above one. The gap comes with its level.
    """
    positives, negatives = ranking.classes
    ahead = placed.tp * negatives.total - placed.fp * positives.total
    index = len(ahead) - 1 - int(ahead[::-1].argmax())
    found = float(ahead[index]), float(positives.scores[start + index])
    stop = start + len(ahead)
    if placed.fp_above[0] * positives.total - positives.above(stop) * negatives.total < found[0]:
        return found
    # Of tied positives only the last has the true gap, and the others have less.
    behind = placed.fp_above * positives.total - positives.above(np.arange(start, stop) + 1) * negatives.total
    index = len(behind) - 1 - int(behind[::-1].argmax())
    level = ranking.first_level_from(ranking.cut_above(positives.scores[start + index]))
    return max(found, (float(behind[index]), level))


def areas(ranking: Ranking) -> Areas:
    """AUC is the Mann–Whitney probability, ties counting half; AP is the step sum of precision."""
    positives, negatives = ranking.classes

    def sums(start: int) -> tuple[list[float], tuple[float, float]]:
        placed = placements(ranking, start, start + CACHE_BLOCK)
        outranked = placed.fp if placed.fp is placed.fp_above else (placed.fp + placed.fp_above) / 2
        terms = (negatives.total - outranked, outranked, precision_at(ranking, placed))
        if positives.is_weighted:
            weight = positives.weights_in(slice(start, start + len(outranked)))
            totals = [float((weight * term).sum()) for term in (*terms, 1.0)]
        else:
            totals = [*(float(term.sum()) for term in terms), len(outranked)]
        return totals, _widest_gap(ranking, start, placed)

    if not positives.total:
        return Areas()
    blocks, gaps = zip(*in_parallel(sums, range(0, positives.size, CACHE_BLOCK), ranking.size), strict=True)
    won, lost, precision, weight = (math.fsum(column) for column in zip(*blocks, strict=True))
    gap, level = max(gaps)
    ks = ratio(max(gap, 0.0), positives.total * negatives.total)
    # Dividing by these sums, not by the totals, keeps a perfect ranking at exactly 1 under weights.
    return Areas(ratio(won, won + lost), precision / weight, ks, ranking.turn(level) if ks > 0 else math.nan)
