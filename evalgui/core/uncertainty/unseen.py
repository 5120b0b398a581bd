"""Limits that allow for heavy rows which the file happens not to hold.

Where all flagged rows were checked and only 1 in 50 of the rest, a miss weighs 50. If none was drawn, the
weights of the positives show nothing of that; those of the negatives on the same side of the threshold do.
"""

import math
from collections.abc import Iterable

from evalgui.core.curves import Span
from evalgui.core.uncertainty import interval
from evalgui.core.uncertainty.cell_sums import FN, FP, TN, TP, CellSums
from evalgui.core.uncertainty.distributions import normal_quantile
from evalgui.core.uncertainty.interval import Interval
from evalgui.core.uncertainty.sample import Sample

_MUCH_HEAVIER = 1.9  # under a sample of 1 in 2, and over what uneven weights give by chance
_BESIDE = {TP: FP, FP: TP, FN: TN, TN: FN}  # the other class, on the same side of the threshold


def unseen_weights(cells: CellSums, confidence: float) -> dict[int, float]:
    """Give the weight that each cell may lack, beyond what the usual limits allow for.

    Wilson's limit of an empty cell is z² rows. These rows get the weight that they would have had.
    """

    def row_weight(*among: int) -> float:
        total = sum(cells.totals[cell] for cell in among)
        return sum(cells.squares[cell] for cell in among) / total if total > 0 else 0.0

    found = {}
    for cell, other in _BESIDE.items() if any(cells.weight_ratios) else ():
        side = cell % 2
        unseen = cells.weight_ratios[side] * row_weight(other)
        seen = max(row_weight(cell), row_weight(side, side + 2)) or row_weight(other)
        if unseen > _MUCH_HEAVIER * seen:
            found[cell] = normal_quantile(confidence) ** 2 * math.sqrt(unseen**2 - seen**2)
    return found


def unseen_of_classes(sample: Sample, confidence: float) -> tuple[float, float]:
    """Give the weight that the positives and the negatives may lack, whatever the threshold."""
    totals = [0.0, 0.0, *(rows.total for rows in sample.ranking.classes)]
    cells = CellSums(totals, [0.0, 0.0, *map(float, sample.squares)], weight_ratios=sample.weight_ratios)
    found = unseen_weights(cells, confidence)
    return found.get(FN, 0.0), found.get(TN, 0.0)


def widened(found: Interval, value: float, moved: Iterable[float], limits: Span = (0, 1)) -> Interval:
    """Widen an interval by how far unseen rows have `moved` its value, as independent errors add up."""
    moved = [one for one in moved if abs(one - value) > 1e-9 * abs(value)]
    if not (found.exists and moved):
        return found
    if limits == (0, math.inf) and min(found.low, *moved) > 0:  # a ratio errs by factors
        logs = found._replace(low=math.log(found.low), high=math.log(found.high))
        logs = widened(logs, math.log(value), map(math.log, moved), (-math.inf, 700))
        return logs._replace(low=math.exp(logs.low), high=math.exp(logs.high))
    low = value - math.hypot(value - found.low, *(value - one for one in moved if one < value))
    high = value + math.hypot(found.high - value, *(one - value for one in moved if one > value))
    return Interval(max(low, limits[0]), min(high, limits[1]), interval.UNSEEN_ROWS, found.caveat)
