"""One option from each of several lists, for the most gain within one budget: a multiple-choice knapsack.

A price on the budget lets each list choose alone, and gives a bound on the best possible. Whatever falls
further short at that price than a known answer does from the bound can be passed over. The rest is searched
in full, unless there is too much of it.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from evalgui.core.arrays import Floats, Integers

_MOST_PAIRS = 8_000_000  # of a partial answer and an option, over all lists
_ROUNDING = 1e-12


class Alternatives(NamedTuple):
    spends: Floats
    gains: Floats


class Allocation(NamedTuple):
    picks: list[int]  # an index in each list
    gap: float  # the best possible gains at most this much more; 0 where this is the best


def allocate(
    lists: Sequence[Alternatives], budget: float, most_pairs: int = _MOST_PAIRS
) -> Allocation | None:
    """Among equal gains it spends least. It is None where even the cheapest options pass the budget."""
    worthwhile = [_undominated(*one) for one in lists]
    lists = [
        Alternatives(one.spends[kept], one.gains[kept]) for one, kept in zip(lists, worthwhile, strict=True)
    ]
    cheapest = np.array([one.spends[0] for one in lists])
    if cheapest.sum() > budget:
        return None
    price = _price(lists, budget)
    picks = _picks_at(lists, price)
    net = [one.gains - price * one.spends for one in lists]
    bound = sum(float(one.max()) for one in net) + price * budget
    picks = _topped_up(lists, picks, budget)
    known = _totals(lists, picks)[1]
    rounding = _ROUNDING * sum(np.abs(one.gains).max() + price * np.abs(one.spends).max() for one in lists)
    room, width = bound - known + rounding, max(8, int((most_pairs / len(lists)) ** 0.5))

    spends, gains, losses = np.zeros((3, 1))
    steps, passed_over = [], [math.inf]  # the least loss of what each cut leaves unsearched
    for index, (one, own) in enumerate(zip(lists, net, strict=True)):
        own_losses = own.max() - own
        options: Integers = np.flatnonzero(own_losses <= room)
        options, loss = _least(options, own_losses, width)
        passed_over.append(loss)
        spends, gains, losses = (
            np.add.outer(so_far, added[options]).ravel()
            for so_far, added in ((spends, one.spends), (gains, one.gains), (losses, own_losses))
        )
        kept: Integers = np.flatnonzero((losses <= room) & (spends + cheapest[index + 1 :].sum() <= budget))
        kept = kept[_undominated(spends[kept], gains[kept])]
        if index < len(lists) - 1:
            kept, loss = _least(kept, losses, width)
            passed_over.append(loss)
        spends, gains, losses = spends[kept], gains[kept], losses[kept]
        steps.append((kept // len(options), options[kept % len(options)]))
    if len(gains) and gains.max() >= known - rounding:
        state = int(np.argmax(gains >= gains.max() - rounding))
        known = float(gains[state])
        for index, (earlier, options) in reversed(list(enumerate(steps))):
            picks[index], state = int(options[state]), int(earlier[state])
    gap = bound - min(passed_over) - known
    return Allocation(
        [int(kept[pick]) for kept, pick in zip(worthwhile, picks, strict=True)],
        gap if gap > rounding else 0.0,
    )


def _undominated(spends: Floats, gains: Floats) -> Integers:
    """The options that gain more than every cheaper one, the cheapest first. Of twins, the first stays."""
    order = np.lexsort((-gains, spends))
    best_before = np.maximum.accumulate(np.append(-np.inf, gains[order]))[:-1]
    return order[gains[order] > best_before]


def _least(indexes: Integers, losses: Floats, most: int) -> tuple[Integers, float]:
    """Keep those that lose least, and give the least loss of the others."""
    if len(indexes) <= most:
        return indexes, math.inf
    indexes = indexes[losses[indexes].argpartition(most)]
    return np.sort(indexes[:most]), float(losses[indexes[most]])


def _picks_at(lists: Sequence[Alternatives], price: float) -> list[int]:
    return [int(np.argmax(one.gains - price * one.spends)) for one in lists]


def _totals(lists: Sequence[Alternatives], picks: Sequence[int]) -> tuple[float, float]:
    spent, gained = np.sum([(one.spends[at], one.gains[at]) for one, at in zip(lists, picks, strict=True)], 0)
    return float(spent), float(gained)


def _price(lists: Sequence[Alternatives], budget: float) -> float:
    """The lowest price of a unit of the budget at which the lists' own choices stay within it."""
    over, within = _totals(lists, _picks_at(lists, 0.0)), _totals(lists, [0] * len(lists))
    if over[0] <= budget:
        return 0.0
    # Each step takes the slope between the best answers so far on the two sides of the budget.
    while True:
        price = (over[1] - within[1]) / (over[0] - within[0])
        found = _totals(lists, _picks_at(lists, price))
        if not within[0] < found[0] < over[0]:
            return price
        over, within = (found, within) if found[0] > budget else (over, found)


def _topped_up(lists: Sequence[Alternatives], picks: list[int], budget: float) -> list[int]:
    """Let each list in turn take the most that the others leave of the budget, which also ends any excess."""
    left, picks = budget - _totals(lists, picks)[0], list(picks)
    for index in [*range(len(lists))] * 2:
        spends = lists[index].spends
        left += spends[picks[index]]
        picks[index] = max(int(spends.searchsorted(left, "right")) - 1, 0)
        left -= spends[picks[index]]
    return picks
