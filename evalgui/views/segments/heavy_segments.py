"""Segments that have far more than their share of the errors, or of the rows that are left out.

Each is held against all the other rows together, so it needs only one class, and may be small.
"""

from collections.abc import Sequence

import numpy as np

from evalgui.analysis.segments.judged_subset import JudgedSubset
from evalgui.analysis.segments.results import Group
from evalgui.core.arrays import Floats, ratio
from evalgui.core.counts import Cell
from evalgui.core.uncertainty.distributions import bonferroni, normal_quantile
from evalgui.core.uncertainty.rates import wilson

_LEAST_EXTRA_LOSS = 0.1  # of a segment's rows, beyond what the others lose
_LEAST_FACTOR, _LEAST_SHARE_OF_ERRORS = 3, 0.1
_MOST_SHARE_OF_CLASS = 2 / 3  # a larger segment is the rule, and not the exception
_FEWEST_EVENTS = 5  # with fewer, the score interval is too narrow


def _limits(events: Floats, totals: Floats, cases: Floats, confidence: float) -> tuple[Floats, Floats]:
    """The least that each segment's rate may be, and the most that the rate of all the others may be."""
    z = normal_quantile(bonferroni(confidence, len(events)))
    with np.errstate(all="ignore"):
        own = ratio(events, totals)
        others = np.clip(ratio(events.sum() - events, totals.sum() - totals), 0, 1)
        lowest = np.where(own * cases >= _FEWEST_EVENTS, wilson(own, cases, z)[0], 0)
        return lowest, np.asarray(wilson(others, cases.sum() - cases, z)[1])


def losing_rows(groups: Sequence[JudgedSubset], confidence: float) -> list[JudgedSubset]:
    if len(groups) < 2:
        return []
    lost, kept = np.array([(group.own_left_out, group.own_rows) for group in groups], float).T
    own, others = _limits(lost, lost + kept, lost + kept, confidence)
    return [groups[index] for index in np.flatnonzero(own > others + _LEAST_EXTRA_LOSS).tolist()]


def making_errors(groups: Sequence[Group], cell: Cell, confidence: float) -> list[Group]:
    """`cell` is "fp" or "fn"."""
    side, of_class = (1, "negatives") if cell == "fp" else (0, "positives")
    found = [(one.counts[cell], getattr(one.counts, of_class), one.standing.cases[side]) for one in groups]
    errors, totals, cases = np.array(found, float).T
    own, others = _limits(errors, totals, cases, confidence)
    is_heavy = (own > _LEAST_FACTOR * others) & (totals < _MOST_SHARE_OF_CLASS * totals.sum())
    if errors[is_heavy].sum() < _LEAST_SHARE_OF_ERRORS * errors.sum():
        return []
    return [groups[index] for index in np.flatnonzero(is_heavy).tolist()]
