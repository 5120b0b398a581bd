"""Pointwise bands around the ROC and precision–recall curves."""

from typing import NamedTuple

import numpy as np

from evalgui.core.arrays import Booleans, Floats, Numbers
from evalgui.core.uncertainty.bootstrap import precisions_of, tail_share
from evalgui.core.uncertainty.distributions import normal_quantile
from evalgui.core.uncertainty.rates import wilson
from evalgui.core.uncertainty.resampling import Resamples, as_one_sample, curve_cuts, resample
from evalgui.core.uncertainty.sample import Sample, effective_size
from evalgui.core.uncertainty.whole_draws import Plan
from evalgui.progress import Progress, unwatched

_POINTS = 200
# Finer near zero, where a rare class's curve does all its rising.
_FPR = np.concatenate([np.geomspace(1e-4, 4e-3, 12), np.linspace(0, 1, _POINTS + 1)[1:]])
_RECALL = np.linspace(0, 1, _POINTS + 1)[1:-1]


class CurveBand(NamedTuple):
    """At each x on its own, the curve's true height lies from `low` to `high` with the given confidence."""

    x: Floats
    low: Floats
    high: Floats


def _heights(drawn: Resamples, prevalence: float | None, is_mixed: Booleans) -> tuple[Floats, Floats]:
    """Recall at each false positive rate and precision at each recall, in the samples with both classes.

    Precision is a step over tied positives, and a line over a bin that `is_mixed` from several scores.
    """
    recalls, fprs = drawn.rates()
    has_both = ~np.isnan(recalls[:, 0] + fprs[:, 0])
    recalls, fprs, precisions = recalls[has_both], fprs[has_both], precisions_of(drawn, prevalence)[has_both]
    roc = np.array([np.interp(_FPR, *curve) for curve in zip(fprs, recalls, strict=True)])
    ends = np.array([one.searchsorted(_RECALL - 1e-12) for one in recalls], int).reshape(-1, len(_RECALL))
    start, end = (np.take_along_axis(recalls, at, axis=1) for at in (ends - 1, ends))
    first, last = (np.take_along_axis(precisions, at, axis=1) for at in (ends - 1, ends))
    pr = last + is_mixed[ends - 1] * (first - last) * (end - _RECALL) / (end - start)
    return roc.reshape(-1, len(_FPR)), pr


def curve_bands(
    sample: Sample, prevalence: float | None, plan: Plan, progress: Progress = unwatched
) -> dict[str, CurveBand]:
    """Give the bands of the curves `roc` and `pr`. This needs two or more cases of each class."""
    ranking, z = sample.ranking, normal_quantile(plan.confidence)
    cuts, scores = curve_cuts(ranking), ranking.positives.scores
    is_mixed = scores.take(cuts[0][:-1] - 1, mode="clip") > scores.take(cuts[0][1:], mode="clip")
    batches = [_heights(drawn, prevalence, is_mixed) for (drawn,) in resample(sample, cuts, plan, progress)]
    tail = tail_share(plan.confidence, sample.fewest_cases)
    roc, pr = (
        np.quantile(np.concatenate(heights), [tail, 1 - tail], axis=0, method="weibull")
        for heights in zip(*batches, strict=True)
    )
    (recall,), (precision,) = _heights(as_one_sample(ranking, cuts), prevalence, is_mixed)

    # Where a curve runs along an edge, every sample agrees. Wilson limits keep the band open there.
    share = prevalence or ranking.prevalence
    caught = _RECALL * share
    fpr = np.clip(caught * (1 / precision - 1) / (1 - share), 0, 1)
    positives, negatives = map(effective_size, (rows.total for rows in ranking.classes), sample.squares)
    fewest, most = wilson(fpr, negatives, z)
    precisions = caught / (caught + most * (1 - share)), caught / (caught + fewest * (1 - share))
    # A rate finer than one negative row is beyond what the file can show.
    shown = 1 / negatives <= _FPR
    roc_band = CurveBand(*(values[shown] for values in _widened(_FPR, roc, wilson(recall, positives, z))))
    return {"roc": roc_band, "pr": _widened(_RECALL, pr, precisions)}


def _widened(x: Floats, limits: Floats, least: tuple[Numbers, Numbers]) -> CurveBand:
    return CurveBand(x, np.minimum(limits[0], least[0]), np.maximum(limits[1], least[1]))
