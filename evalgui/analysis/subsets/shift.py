"""How far scores have shifted from a baseline: the population stability index, and what chance gives."""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from evalgui.analysis.subject import Subject, design_of
from evalgui.core.arrays import Floats, blocks_of
from evalgui.core.ranking import Ranking
from evalgui.core.uncertainty.sample import effective_size
from evalgui.predictions.predictions import Predictions

MODERATE, _LARGE = 0.1, 0.25  # the usual rules of thumb
ENOUGH_ROWS = 200  # with fewer, chance alone leaves a bin empty
_BINS = 10
_LEAST_SHARE = 1e-4  # an empty bin would make the index infinite
_FLOOR_RISK, _FINDING_RISK = 0.05, 0.01
_FEWEST_DRAWS, _MOST_DRAWS = 2000, 50_000


@dataclass(frozen=True)
class Shift:
    psi: float
    shares: tuple[float, ...] = ()  # of the baseline, in each bin that it or the other rows occupy
    baseline_cases: float = math.inf  # infinite where the baseline includes the other rows
    cases: float = 0.0

    @property
    def floor(self) -> float:
        """The index that chance alone passes one time in twenty. The baseline itself has none."""
        return self._passed_by_chance(_FLOOR_RISK)

    def is_large(self, among: int = 1) -> bool:
        """Whether it is large, and beyond what chance gives to any of `among` such groups."""
        return self.psi > max(_LARGE, self.floor) and self.psi > self._passed_by_chance(_FINDING_RISK / among)

    def _passed_by_chance(self, risk: float) -> float:
        if math.isnan(self.psi) or not self.cases:
            return math.nan
        # Two digits of a size are enough, and let thousands of segments share a few simulations.
        cases = max(int(float(f"{self.cases:.2g}")), 1)
        return _simulated(self.shares, float(f"{self.baseline_cases:.2g}"), cases, risk)


@lru_cache(maxsize=1024)
def _simulated(shares: tuple[float, ...], baseline_cases: float, cases: int, risk: float) -> float:
    """Draw groups that have not shifted. A chi-square would miss how much one empty bin adds."""
    random, seen = np.random.default_rng(0), np.array(shares)
    draws = int(min(max(10 / risk, _FEWEST_DRAWS), _MOST_DRAWS))
    true = np.broadcast_to(seen, (draws, len(seen)))
    if math.isfinite(baseline_cases):
        # The true shares between a sample's quantiles follow a Dirichlet law. An empty bin may hide a case.
        true = random.dirichlet(np.where(seen > 0, seen * baseline_cases, 1.0), draws)
    indices = _index(random.multinomial(cases, true) / cases, seen)
    # The margin keeps an index that equals the floor from passing it by a rounding.
    return float(np.quantile(indices, 1 - risk, method="higher")) * (1 + 1e-9)


def _index(shares: Floats, baseline: Floats) -> Floats:
    shares, baseline = np.maximum(shares, _LEAST_SHARE), np.maximum(baseline, _LEAST_SHARE)
    return ((shares - baseline) * np.log(shares / baseline)).sum(axis=-1)


def _independent_cases(rows: Predictions, by_cluster: bool = True) -> float:
    """Kish's size of the rows. A cluster counts as one case, since its scores may all move together."""
    design = design_of(rows)
    if by_cluster and design.clusters is not None:
        totals = np.bincount(design.clusters, design.weights).astype(float)
        return effective_size(float(totals.sum()), float(totals @ totals))
    total = rows.size if design.weights is None else float(design.weights.sum())
    if not design.is_weighted:
        return total
    return effective_size(total, sum(float(design.squares(block).sum()) for block in blocks_of(rows.size)))


def _edges(ranking: Ranking, cases: float) -> Floats:
    """Bins start at the deciles, and on both sides of each score that a tenth of the rows share."""
    total = ranking.total
    levels = np.fmin([ranking.turn(decile) for decile in ranking.quantiles(_BINS)], ranking.highest_level)
    before = (ranking.last_level_before(ranking.cut(level)) for level in levels)
    near = np.array([*levels, *(level for level in before if level is not None)])
    tied = ranking.counts_at(ranking.cut(near)).flagged - ranking.counts_at(ranking.cut_above(near)).flagged
    is_tie = (tied * _BINS >= total * (1 - 1e-9)) & (tied * cases > 1.5 * total)
    return np.unique([*levels, *near[is_tie], *np.nextafter(near[is_tie], math.inf)])


class Baseline:
    """Bins of a subject's scores, in the file's own mix. It `holds_the_rest` if it is of all rows."""

    def __init__(self, subject: Subject, holds_the_rest: bool = False) -> None:
        self._rows, self._holds_the_rest = _ranked_rows(subject), holds_the_rest
        self._cases = _independent_cases(self._rows)
        self._rows_alone = _independent_cases(self._rows, by_cluster=False)
        self._levels = _edges(subject.ranking, self._rows_alone)
        self._shares = self._shares_in(subject.ranking)

    def _shares_in(self, ranking: Ranking) -> Floats:
        above = ranking.counts_at(ranking.cut(self._levels)).flagged
        return np.maximum(-np.diff([ranking.total, *above, 0.0]) / (ranking.total or math.nan), 0.0)

    def shift_of(self, subject: Subject) -> Shift:
        return self.shift_to(subject.ranking, _ranked_rows(subject))

    def shift_to(self, ranking: Ranking, rows: Predictions) -> Shift:
        shares = self._shares_in(ranking)
        psi = float(_index(shares, self._shares))
        if rows is self._rows or math.isnan(psi):
            return Shift(psi)
        cases = _independent_cases(rows)
        if rows.clusters is None:  # those of rows with no label are not read, so take them to be as large
            cases *= self._cases / self._rows_alone
        occupied = self._shares[(self._shares > 1e-12) | (shares > 1e-12)]
        seen = np.where(occupied > 1e-12, occupied, 0.0)
        baseline_cases = math.inf if self._holds_the_rest else self._cases
        return Shift(psi, tuple((seen / seen.sum()).tolist()), baseline_cases, cases)


def _ranked_rows(subject: Subject) -> Predictions:
    rows = subject.predictions
    return rows if rows.has_labels or rows.unlabelled is None else rows.unlabelled
