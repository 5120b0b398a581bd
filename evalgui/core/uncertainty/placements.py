"""Where each row of one class stands among the other class."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from evalgui.core.arrays import CACHE_BLOCK, Floats
from evalgui.core.class_scores import ClassScores
from evalgui.progress import Progress


class Placements(NamedTuple):
    span: slice  # of the class's sorted rows
    weights: Floats
    above: Floats  # the share of the other class with a higher score
    at_or_above: Floats


def placements(own: ClassScores, others: ClassScores, progress: Progress) -> Iterator[Placements]:
    """Place one class's rows among the other's, in blocks, so that memory does not grow with the rows."""
    for start in range(0, own.size, CACHE_BLOCK):
        progress(start / own.size)
        scores = own.scores[start : start + CACHE_BLOCK]
        running = own.above(np.arange(start, start + len(scores) + 1))
        offset = others.scores.searchsorted(scores[0])
        nearby = others.scores[offset : others.scores.searchsorted(scores[-1], "right")]
        below = nearby.searchsorted(scores)
        above = at_or_above = others.above(offset + below) / others.total
        if len(nearby) and (nearby.take(below, mode="clip") == scores).any():
            above = others.above(offset + nearby.searchsorted(scores, "right")) / others.total
        yield Placements(slice(start, start + len(scores)), running[:-1] - running[1:], above, at_or_above)
