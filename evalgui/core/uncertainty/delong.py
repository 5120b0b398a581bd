"""The interval of the ROC AUC, from each row's standing among the other class."""

import math

import numpy as np

from evalgui.core.arrays import CACHE_BLOCK, Floats, Numbers, blocks_of
from evalgui.core.ranking import Ranking
from evalgui.core.uncertainty import interval
from evalgui.core.uncertainty.distributions import normal_quantile, student_quantile
from evalgui.core.uncertainty.interval import Interval
from evalgui.core.uncertainty.sample import Sample
from evalgui.messages import Message
from evalgui.progress import Progress, stage, unwatched

# The plain interval is symmetric, and falls short when the smaller class holds less misranking than this.
FEW_MISRANKED = 15
_VERY_FEW_MISRANKED = 5
_LOPSIDED = Message("auc_interval_narrow", "With so few cases or errors it may be too narrow.")
_SEPARATED = Message(
    "few_errors",
    "No pair of rows is ranked wrongly, so DeLong's interval would have zero width; this is a cautious "
    "bound.",
)


def standings(ranking: Ranking, side: int, block: slice) -> Floats:
    """For a block of one class's sorted rows, the share of the other class that each is in order with."""
    own, others = ranking.classes[side], ranking.classes[1 - side]
    above, at_or_above = others.outranking(own.scores[block])
    outranked = (above / others.total + at_or_above / others.total) / 2
    return outranked if side else 1 - outranked


def auc_variance(sample: Sample, auc: float, progress: Progress = unwatched) -> float:
    """Give DeLong's variance of the AUC. It needs more than one case of each class."""
    classes, design = sample.ranking.classes, sample.design
    variance, of_clusters = 0.0, np.zeros(sample.cluster_count)
    for side, (own, others) in enumerate((classes, classes[::-1])):
        correction = sample.cases[side] / (sample.cases[side] - 1)
        part = stage(progress, side / 2, (side + 1) / 2)
        if not sample.clusters and own.size > 4 * others.size:
            variance += correction * _term_of_larger_class(sample, side, auc, part)
            continue
        for block in blocks_of(own.size, CACHE_BLOCK, progress=part):
            influence = (standings(sample.ranking, side, block) - auc) / own.total
            if sample.clusters:
                sample.add_by_cluster(of_clusters, side, block, math.sqrt(correction) * influence)
            else:
                squares = design.squares(own.order[block]) if design.is_weighted else own.weights_in(block)
                variance += correction * float((squares * influence**2).sum())
    return variance + float(of_clusters @ of_clusters)


def _term_of_larger_class(sample: Sample, side: int, auc: float, progress: Progress) -> float:
    """Give the larger class's part of the variance, visiting only the other class's scores.

    That is enough, as all its rows between two of those scores stand alike.
    """
    own, others = sample.ranking.classes[side], sample.ranking.classes[1 - side]

    def term(squares: Numbers, outranked_by: Numbers) -> float:
        share = outranked_by / others.total
        return float(np.sum(squares * ((share if side else 1 - share) - auc) ** 2))

    total, rest, start = 0.0, sample.squares[side], 0
    while start < others.size:
        progress(start / others.size)
        scores = others.scores[start : start + CACHE_BLOCK]
        firsts = np.flatnonzero(np.append(True, scores[1:] != scores[:-1]))
        stop = int(others.scores.searchsorted(scores[-1], "right"))
        above = others.above(np.append(start + firsts, stop))
        at_or_over = sample.squares_from(side, own.scores.searchsorted(scores[firsts]))
        over = sample.squares_from(side, own.scores.searchsorted(scores[firsts], "right"))
        total += term(np.append(rest, over[:-1]) - at_or_over, above[:-1])
        total += term(at_or_over - over, (above[:-1] + above[1:]) / 2)
        rest, start = over[-1], stop
    return (total + term(rest, 0.0)) / own.total**2


def logit_limits(value: float, reach: float) -> tuple[float, float]:
    """`value` ± `reach` taken on the logit scale, for a value strictly between 0 and 1."""
    factor = math.exp(min(reach / (value * (1 - value)), 300))
    return value / (value + (1 - value) * factor), value / (value + (1 - value) / factor)


def auc_intervals(
    sample: Sample, auc: float, variance: float, confidence: float
) -> tuple[Interval, Interval]:
    """Give DeLong's usual interval of the AUC, and the one on the logit scale."""
    cases = sample.fewest_cases
    if auc in (0, 1):
        # Each of `cases` pairs that share no row is in order with a chance of at most the true AUC.
        bound = ((1 - confidence) / 2) ** (1 / cases)
        low, high = (bound, 1.0) if auc else (0.0, 1 - bound)
        return (Interval(low, high, interval.SEPARATION_BOUND, _SEPARATED),) * 2
    if variance < 1e-28:
        return interval.NO_SPREAD, interval.NO_SPREAD
    error, careful = math.sqrt(variance), student_quantile(confidence, cases - 1)
    method = interval.DELONG_WEIGHTED if sample.design.is_weighted else interval.DELONG
    reach = normal_quantile(confidence) * error
    if sample.clusters:
        method, reach = interval.DELONG_CLUSTERED, careful * error
    misranked = cases * min(auc, 1 - auc)
    caveat = _LOPSIDED if sample.caveat or misranked < FEW_MISRANKED else None
    if misranked < _VERY_FEW_MISRANKED:
        caveat = interval.FEW_ERRORS
    careful_caveat = interval.FEW_ERRORS if misranked < 1 else sample.caveat
    return (
        Interval(max(auc - reach, 0.0), min(auc + reach, 1.0), method, caveat),
        Interval(*logit_limits(auc, careful * error), interval.DELONG_LOGIT, careful_caveat),
    )
