"""How far scores have shifted from a baseline: the population stability index."""

import math

import numpy as np

from evalgui.core.arrays import Floats
from evalgui.core.ranking import Ranking

MODERATE, _LARGE = 0.1, 0.25  # the usual rules of thumb
ENOUGH_ROWS = 200  # with fewer, chance alone leaves a bin empty
_BINS = 10
_LEAST_SHARE = 1e-4  # an empty bin would make the index infinite
_RARE_CHI_SQUARE = 34  # with nine degrees of freedom, chance passes it once in 10,000


def is_large(psi: float, first_cases: float, second_cases: float) -> bool:
    """Few cases give a high index by chance: times their harmonic size, it is a chi-square."""
    if min(first_cases, second_cases) < ENOUGH_ROWS:
        return False
    return psi > _LARGE and psi / (1 / first_cases + 1 / second_cases) > _RARE_CHI_SQUARE


class Baseline:
    """Bins at the deciles of a ranking's scores, in the file's own mix. Ties stay in one bin."""

    def __init__(self, ranking: Ranking) -> None:
        deciles = (ranking.loosest_within(ranking.total * n / _BINS * (1 + 1e-12)) for n in range(1, _BINS))
        self._levels = np.unique(np.fmin([ranking.turn(decile) for decile in deciles], ranking.highest_level))
        self._shares = self._shares_in(ranking)

    def _shares_in(self, ranking: Ranking) -> Floats:
        above = ranking.counts_at(ranking.cut(self._levels)).flagged
        return np.maximum(-np.diff([ranking.total, *above, 0.0]) / (ranking.total or math.nan), _LEAST_SHARE)

    def psi(self, ranking: Ranking) -> float:
        shares = self._shares_in(ranking)
        return float(((shares - self._shares) * np.log(shares / self._shares)).sum())
