"""How the share of rows that have a label varies with the score, and the weights that make up for it."""

import math
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from evalgui.core.arrays import Floats, Integers, blocks_of

_FALSE_ALARMS = 0.01  # at most, where labels are missing at random
_QUANTILES = 100
_SAMPLED = 100_000  # scores that place the bins
_FEW_VALUES = 20  # up to this many different scores, each is weighted by itself
_LABELLED_A_GROUP = 25  # otherwise close scores are grouped, so that no weight rests on a few labels


class Rows(NamedTuple):
    scores: Floats
    weights: Floats | None = None


class ScoreRange(NamedTuple):
    """The scores from `start` up to but not including `stop`, which is NaN if it has no upper end."""

    start: float
    stop: float
    labelled: float
    total: float

    @property
    def share(self) -> float:
        return self.labelled / self.total


class Labelling:
    """Cuts the scores into `ranges` that differ, beyond chance, in their share of labelled rows.

    The weights of `labelled` and `unlabelled` must be numbers of cases, since they are the test's evidence.
    """

    def __init__(self, labelled: Rows, unlabelled: Rows) -> None:
        edges, distinct = _bin_edges(labelled.scores, unlabelled.scores)
        with_label, without = _totals(labelled, edges), _totals(unlabelled, edges)
        is_filled = with_label + without > 0
        self._edges = np.append(-np.inf, edges[is_filled][1:])
        self._labelled, self._total = with_label[is_filled], (with_label + without)[is_filled]
        self._has_few_values = distinct <= _FEW_VALUES
        self._places = distinct if distinct <= _QUANTILES else len(labelled.scores) + len(unlabelled.scores)
        self._cuts = [0, *self._cuts_within(0, len(self._edges)), len(self._edges)]
        ends = np.append(self._edges, np.nan)
        self.ranges = [
            ScoreRange(
                ends[start], ends[stop], self._labelled[start:stop].sum(), self._total[start:stop].sum()
            )
            for start, stop in pairwise(self._cuts)
        ]

    @property
    def evidence(self) -> float:
        """How much better the ranges explain which rows have a label than one share for all does."""
        apart = sum(_log_likelihood(one.labelled, one.total) for one in self.ranges)
        return float(apart - _log_likelihood(self._labelled.sum(), self._total.sum()))

    def _cuts_within(self, start: int, stop: int) -> list[int]:
        """Find the run of bins that differs most from the others, and go on within each part.

        A run counts if its likelihood ratio passes Chernoff's bound, for all runs that the scores allow.
        """
        size = stop - start
        if size < 2:
            return []
        labelled, total = (np.append(0, one[start:stop].cumsum()) for one in (self._labelled, self._total))
        first, last = np.triu_indices(size, 1)  # a run that reaches the end is the reverse of another
        inside = labelled[last] - labelled[first], total[last] - total[first]
        outside = labelled[-1] - inside[0], total[-1] - inside[1]
        gain = _log_likelihood(*inside) + _log_likelihood(*outside) - _log_likelihood(labelled[-1], total[-1])
        tries = np.where(first == 0, self._places - 1, self._places**2 / 2)
        margin = gain - np.log(2 * tries / _FALSE_ALARMS)
        if margin[best := margin.argmax()] <= 0:
            return []
        cuts = sorted({start, start + int(first[best]), start + int(last[best]), stop})
        deeper = (cut for part in pairwise(cuts) for cut in self._cuts_within(*part))
        return sorted([*cuts[1:-1], *deeper])

    def factors(self, labelled: Rows, unlabelled: Rows) -> Floats:
        """For each labelled row, the weight of all rows of similar score over that of the labelled ones."""
        edges = self._edges[[0, *self._group_starts()[1:]]]
        with_label, without = _totals(labelled, edges), _totals(unlabelled, edges)
        return (1 + without / with_label)[_bins_of(labelled.scores, edges)]

    def _group_starts(self) -> list[int]:
        """The first bin of each group. A range with no label joins its neighbour."""
        starts, least = [], 1 if self._has_few_values else _LABELLED_A_GROUP
        for start, stop in pairwise(self._cuts):
            left, gathered = self._labelled[start:stop].sum(), math.inf
            for index in range(start, stop):
                if gathered >= least and left >= (1 if index == start else least):
                    starts.append(index)
                    gathered = 0
                gathered, left = gathered + self._labelled[index], left - self._labelled[index]
        return starts


def _bin_edges(*parts: Floats) -> tuple[Floats, int]:
    """The lowest score of each bin, and how many different scores were seen. No bin spans a part's end."""
    samples = [np.sort(part[:: len(part) // _SAMPLED + 1]) for part in parts]
    values = np.unique(np.concatenate(samples))
    distinct = len(values)
    if distinct > _QUANTILES:
        values = np.concatenate([sample[:: len(sample) // _QUANTILES + 1] for sample in samples])
    highest = min(part.max() for part in parts)
    beyond = min(part.min(where=part > highest, initial=math.inf) for part in parts)
    return np.unique([*values, *(part.min() for part in parts), beyond]), distinct


def _bins_of(scores: Floats, edges: Floats) -> Integers:
    return edges.searchsorted(scores, "right") - 1


def _totals(rows: Rows, edges: Floats) -> Floats:
    totals = np.zeros(len(edges))
    for block in blocks_of(len(rows.scores)):
        if rows.weights is None:  # sorting a block is quicker than a search for each row
            totals += np.diff(np.sort(rows.scores[block]).searchsorted(edges), append=len(rows.scores[block]))
        else:
            totals += np.bincount(_bins_of(rows.scores[block], edges), rows.weights[block], len(edges))
    return totals


def _log_likelihood(labelled: Floats | float, total: Floats | float) -> Floats:
    def times_log(count: Floats | float) -> Floats:
        return count * np.log(np.maximum(count, 1))

    return times_log(labelled) + times_log(total - labelled) - times_log(total)
