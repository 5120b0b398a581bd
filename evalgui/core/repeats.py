"""Finds the repeated numbers of a long array, in a fraction of the array's memory."""

from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evalgui.core.arrays import Booleans, blocks_of, positions_of
from evalgui.progress import Progress, unwatched

_BAND_ROWS = 1 << 23
_SAMPLE_A_BAND = 256


def repeated_numbers(values: NDArray[Any], progress: Progress = unwatched) -> Booleans:
    """True where an earlier value is equal. NaN equals nothing."""
    repeated = np.zeros(len(values), bool)
    if all((values[1:][block] > values[block]).all() for block in blocks_of(len(values) - 1)):
        return repeated
    # Equal values fall in one band of values, so the bands can be sorted one at a time.
    bands = len(values) // _BAND_ROWS + 1
    sample = np.sort(values[:: max(len(values) // (bands * _SAMPLE_A_BAND), 1)])
    edges = [None, *np.unique(sample[sample == sample][_SAMPLE_A_BAND::_SAMPLE_A_BAND]), None]
    inside = np.empty(len(values), bool)
    for done, (low, high) in enumerate(pairwise(edges)):
        progress(done / len(edges))
        for block in blocks_of(len(values)):
            inside[block] = True if low is None else values[block] >= low
            if high is not None:
                inside[block] &= values[block] < high
        rows = positions_of(inside)
        band = values[rows]
        ordered = np.sort(band)
        if (again := ordered[1:] == ordered[:-1]).any():
            # Any of a run of equals may come first in a quick sort; the earliest row is the original.
            rows = rows[band.argsort()]
            repeated[rows] = True
            repeated[np.minimum.reduceat(rows, np.flatnonzero(np.append(True, ~again)))] = False
    return repeated
