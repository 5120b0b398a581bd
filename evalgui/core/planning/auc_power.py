"""The power of a test of one AUC, or of two on the same rows, by the normal approximation."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from evalgui.core.arrays import CACHE_BLOCK, Booleans, Floats, blocks_of
from evalgui.core.comparison.auc_test import ScoredModel
from evalgui.core.comparison.places import Places
from evalgui.core.uncertainty.distributions import student_quantile
from evalgui.progress import Progress, stage, unwatched

_NORMAL = NormalDist()
# An AUC's variance is the first part over the number of positives, plus the second over that of negatives.
Parts = tuple[float, float]
UNSCALED: Parts = (1.0, 1.0)


def obuchowski_parts(auc: float, scale: Parts = UNSCALED) -> Parts:
    """Give the binormal variance of Obuchowski (1994), with that paper's rounded constants."""
    squared = (1.414 * _NORMAL.inv_cdf(auc)) ** 2
    front = 0.0099 * math.exp(-squared / 2)
    return scale[0] * front * (5 * squared + 8), scale[1] * front * (squared + 8)


@dataclass(frozen=True)
class AucTest:
    gap: float  # between the truth and the null hypothesis
    null: Parts
    true: Parts
    risk: float  # of a false finding on the side of the truth

    def power(self, positives: float, negatives: float) -> float:
        null, true = (math.sqrt(a / positives + b / negatives) for a, b in (self.null, self.true))
        return _NORMAL.cdf((self.gap + _NORMAL.inv_cdf(self.risk) * null) / true)


@dataclass(frozen=True)
class LogitTest:
    """Whether the interval on the logit scale, which is the one shown in a small study, excludes the null."""

    auc: float
    null: float
    true: Parts
    risk: float

    def power(self, positives: float, negatives: float) -> float:
        gap = math.log(self.auc / (1 - self.auc) * (1 - self.null) / self.null)
        error = math.sqrt(self.true[0] / positives + self.true[1] / negatives) / (self.auc * (1 - self.auc))
        return _NORMAL.cdf(gap / error - student_quantile(1 - 2 * self.risk, min(positives, negatives) - 1))


def against_null(auc: float, null: float, risk: float, scale: Parts = UNSCALED) -> AucTest:
    """`scale` is a pilot's variance over the formula's. It is no evidence of less variance under the null."""
    at_null = obuchowski_parts(null, (max(scale[0], 1), max(scale[1], 1)))
    return AucTest(auc - null, at_null, obuchowski_parts(auc, scale), risk)


def paired(aucs: Sequence[float], correlation: float, risk: float, scales: Sequence[Parts]) -> AucTest:
    """DeLong's test estimates its variance from the rows, so the true one serves under the null too."""
    both = zip(*map(obuchowski_parts, aucs, scales), strict=True)
    of_positives, of_negatives = (a + b - 2 * correlation * math.sqrt(a * b) for a, b in both)
    parts = of_positives, of_negatives
    return AucTest(abs(aucs[0] - aucs[1]), parts, parts, risk)


def standing_covariances(
    actual: Booleans, models: Sequence[ScoredModel], weights: Floats | None, progress: Progress = unwatched
) -> Floats:
    """Give DeLong's parts of the covariances of the models' AUCs, as (2 classes, models, models).

    They are those of one row drawn from the population that the weights describe.
    """
    found = np.zeros((2, len(models), len(models)))
    for side, own in enumerate(models[0].ranking.classes):
        places = [Places(model.ranking.classes[1 - side], own.size) for model in models]
        for block in blocks_of(len(actual), CACHE_BLOCK, progress=stage(progress, side / 2, (side + 1) / 2)):
            rows = (actual[block] != bool(side)).nonzero()[0] + block.start
            offsets = np.empty((len(models), len(rows)))
            for offset, model, place in zip(offsets, models, places, strict=True):
                outranked = place.outranked(model.ranking.turn(model.scores.take(rows)))
                offset[:] = (outranked if side else 1 - outranked) - model.auc
            found[side] += (offsets if weights is None else offsets * weights[rows]) @ offsets.T / own.total
    return found
