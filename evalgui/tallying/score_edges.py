"""Where coarsened scores are cut into groups: finest in the tails, and at round binary numbers.

Grids of different days share their round edges, so adding up their tallies loses little.
"""

import numpy as np

from evalgui.core.arrays import Floats, Integers

_SIGN = np.int64(np.iinfo(np.int64).min)
_LOOKUP_BITS = 20
_UNSURE = -1


def levels(groups: int) -> Floats:
    """The quantiles between which the edges go. As in a t-digest, they crowd towards both ends."""
    return np.sin(np.linspace(0, np.pi / 2, groups)) ** 2


def _mirrored(bits: Integers) -> Integers:
    """A float's bits as an integer that sorts as the float does, or back."""
    return np.where(bits < 0, _SIGN - bits, bits)


def _roundest(below: Floats, above: Floats) -> Floats:
    """The number with the most trailing zero bits that is over `below` and not over `above`."""
    low, high = ((_mirrored(ends.view(np.int64)) ^ _SIGN).view(np.uint64) for ends in (below, above))
    differing = low ^ high
    for shift in (1, 2, 4, 8, 16, 32):
        differing |= differing >> np.uint64(shift)
    return _mirrored((high & ~(differing >> np.uint64(1))).view(np.int64) ^ _SIGN).view(np.float64)


class ScoreGrid:
    """Group i holds the scores from edge i - 1 up to but not including edge i."""

    def __init__(self, edges: Floats) -> None:
        """`edges` must be finite and ascending."""
        self.edges = edges
        # A binary search for every row would take longer than all the rest, so most are looked up.
        keys = _mirrored(edges.view(np.int64))
        first, last = int(keys[len(keys) // 50]), int(keys[-1 - len(keys) // 50])
        self._shift = max((last - first).bit_length() - _LOOKUP_BITS, 1)
        self._offset = (first >> self._shift) - 1
        starts = np.arange(self._offset + 1, (last >> self._shift) + 1, dtype=np.int64) << self._shift
        at_start, at_end = (keys.searchsorted(at, "right") for at in (starts, starts + (2**self._shift - 1)))
        known = np.where(at_start == at_end, at_start, _UNSURE)
        self._lookup = np.concatenate([[_UNSURE], known, [_UNSURE]]).astype(np.int32)

    @classmethod
    def around(cls, quantiles: Floats) -> "ScoreGrid":
        """Put an edge between each two quantiles. A score that fills several levels gets its own group."""
        marks, repeats = np.unique(quantiles + 0.0, return_counts=True)
        common = marks[repeats > 1]
        with np.errstate(over="ignore"):
            edges = [np.zeros(1), _roundest(marks[:-1], marks[1:]), common, np.nextafter(common, np.inf)]
        found = np.unique(np.concatenate(edges) + 0.0)
        return cls(found[np.isfinite(found)])

    def cells(self, scores: Floats) -> Integers:
        """Return the number of each score's group. The number for NaN means nothing."""
        places = (_mirrored(scores.view(np.int64)) >> self._shift) - self._offset
        cells = self._lookup.take(places, mode="clip")
        unsure = np.flatnonzero(cells == _UNSURE)
        cells[unsure] = self.edges.searchsorted(scores[unsure], "right")
        return cells
