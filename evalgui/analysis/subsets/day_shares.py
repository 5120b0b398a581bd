"""How much of a day's cases each segment makes up."""

import numpy as np

from evalgui.analysis.subsets.partition import Partition
from evalgui.analysis.target import Target
from evalgui.core.arrays import Floats, Integers, ratio
from evalgui.predictions.predictions import Predictions
from evalgui.predictions.segments.grouping import Segments, count_codes


def day_shares(partition: Partition, whole: Target) -> Floats:
    """Give the shares among a target's rows, as its prevalence rescales them."""
    rows = whole.subject.predictions
    weights = rows.weights
    if whole.is_rescaled:
        weights = np.where(whole.subject.actual, *whole.ranking.scale) * (1 if weights is None else weights)
    return _shares(partition.segments, partition.members(rows).codes, weights)


def unlabelled_day_shares(partition: Partition, rows: Predictions) -> Floats:
    return _shares(partition.segments, partition.segments.of(rows), rows.weights, has_shared=False)


def _shares(segments: Segments, codes: Integers, weights: Floats | None, has_shared: bool = True) -> Floats:
    """Categories divide a day among them. A period has whole days, so only a crossed column divides it."""
    size = len(segments.names)
    totals = count_codes(codes, size + 1, weights)
    periods = _periods(segments)
    if periods is None:
        return np.asarray(ratio(totals[:size] + has_shared * totals[size], totals.sum()))
    return np.asarray(ratio(totals[:size], np.bincount(periods, totals[:size])[periods]))


def _periods(segments: Segments) -> Integers | None:
    """Number each segment's period, if there are dates."""
    crossing = segments.crossing
    if crossing is None:
        return np.arange(len(segments.names)) if segments.times else None
    pairs = np.array([crossing.pairs[name] for name in segments.names])
    sides = [side for side, one in enumerate((crossing.first, crossing.second)) if one.times]
    return pairs[:, sides[0]] if sides else None
