"""The equal error rate: where the ROC curve has as high a false positive rate as a false negative rate."""

import bisect
import math

import numpy as np

from evalgui.core.arrays import Floats, ratio
from evalgui.core.ranking import Cut, Ranking


def equal_error_rate(ranking: Ranking) -> float:
    """The curve is a straight line between two thresholds, so no threshold need give this very rate."""
    if not (ranking.has_labels and ranking.has_both_classes):
        return math.nan

    def misses_more(level: float) -> bool:
        counts = ranking.counts_at(ranking.cut(level))
        return bool(counts.rate("fn") >= counts.rate("fp"))

    strict = Cut(*(bisect.bisect_left(rows.scores, True, key=misses_more) for rows in ranking.classes))
    loose = ranking.cut(ranking.last_level_before(strict))
    counts = ranking.counts_at(Cut(*map(np.array, zip(strict, loose, strict=True))))
    return float(crossings(counts.rate("tp")[None], counts.rate("fp")[None])[0])


def crossings(recall: Floats, fpr: Floats) -> Floats:
    """The equal error rate of each curve, given as a row of rising rates that starts before the crossing."""
    gap = recall + fpr - 1
    after = (gap > 0).argmax(axis=1)[:, None]
    (start, stop), (low, high) = (np.take_along_axis(one, after - [1, 0], axis=1).T for one in (gap, fpr))
    return low + (high - low) * ratio(-start, stop - start)
