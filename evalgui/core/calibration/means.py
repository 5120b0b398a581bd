"""The Brier score's interval, and observed over expected. Both count probabilities of exactly 0 or 1."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from evalgui.core.arrays import Floats, ratio
from evalgui.core.calibration.calibration_intervals import interval_around
from evalgui.core.calibration.reliability import ScoreBatch, batches, class_progress
from evalgui.core.ranking import Ranking
from evalgui.core.regression.logistic import probabilities
from evalgui.core.uncertainty import interval
from evalgui.core.uncertainty.interval import Interval
from evalgui.core.uncertainty.sample import Sample
from evalgui.messages import Message
from evalgui.progress import Progress, stage, unwatched

_LOGIT_SCALE = Message("sandwich_logit", "Robust variance, logit scale")
_LOG_SCALE = Message("sandwich_log", "Robust variance, log scale")


class Means(NamedTuple):
    observed_expected: float  # NaN where every probability is 0
    intervals: dict[str, Interval]  # of `brier` and `observed_expected`


def _values(ranking: Ranking, side: int, progress: Progress) -> Iterator[tuple[ScoreBatch, Floats]]:
    """Yield a class's rows, with the squared error and the probability of each."""
    rows = ranking.classes[side]
    for batch in batches(rows, 0, rows.size, class_progress(ranking, side, progress)):
        chance = np.clip(1 - batch.scores if ranking.lower_is_positive else batch.scores, 0, 1)
        yield batch, np.stack([(chance if side else 1 - chance) ** 2, chance])


def means(ranking: Ranking, sample: Sample, confidence: float, progress: Progress = unwatched) -> Means:
    sums = np.zeros((2, 2))  # for each class, of squared errors and of probabilities
    for side in (0, 1):
        for batch, values in _values(ranking, side, stage(progress, 0, 0.4)):
            sums[side] += [batch.total(one) for one in values]
    squared_error, expected = map(float, ranking.scale @ sums)
    total, observed = ranking.total, ranking.scale[0] * ranking.positives.total
    brier, found = squared_error / total, float(ratio(observed, expected))

    # What a row of each class would hold if it left the two figures as they are.
    neutral = np.array([[brier, expected / (observed or math.nan)], [brier, 0.0]])
    if ranking.scale != (1.0, 1.0):  # each class's total is then fixed, so only the spread within it counts
        neutral = sums / [[rows.total or 1.0] for rows in ranking.classes]
    errors = np.sqrt(_variances(ranking, sample, neutral, stage(progress, 0.4, 1))).tolist()

    of_brier, of_ratio = interval.NO_SPREAD, interval.NO_SPREAD if expected else interval.UNDEFINED
    if 0 < brier < 1:
        error = errors[0] / total / (brier * (1 - brier))
        of_brier = interval_around(math.log(brier / (1 - brier)), error, sample, confidence, _LOGIT_SCALE)
        low, high = probabilities(np.array(of_brier[:2])).tolist()
        of_brier = of_brier._replace(low=low, high=high)
    if found > 0:
        of_ratio = interval_around(math.log(found), errors[1] / expected, sample, confidence, _LOG_SCALE)
        low, high = np.exp(np.minimum(of_ratio[:2], 700)).tolist()
        of_ratio = of_ratio._replace(low=low, high=high)
    return Means(found, {"brier": of_brier, "observed_expected": of_ratio})


def _variances(ranking: Ranking, sample: Sample, neutral: Floats, progress: Progress) -> Floats:
    """The variances of the two sums of each row's distance from `neutral`."""
    variances, by_cluster = np.zeros(2), np.zeros((2, sample.cluster_count))
    for side, (rows, scale) in enumerate(zip(ranking.classes, ranking.scale, strict=True)):
        for batch, values in _values(ranking, side, progress):
            moves = scale * (values - neutral[side][:, None])
            span = slice(batch.start, batch.start + len(batch.scores))
            if sample.clusters:
                for totals, one in zip(by_cluster, moves, strict=True):
                    sample.add_by_cluster(totals, side, span, one)
            elif sample.design.is_weighted:
                variances += moves**2 @ sample.design.squares(rows.order[span])
            else:
                variances += [batch.total(one * one) for one in moves]
    count = sample.cluster_count
    return (by_cluster**2).sum(axis=1) * count / max(count - 1, 1) if sample.clusters else variances
