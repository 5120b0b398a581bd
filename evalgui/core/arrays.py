"""Array types, and the few array routines that speed rests on."""

import os
import threading
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.integer[Any]]
Booleans = NDArray[np.bool_]
# One number or an array of them: the same arithmetic serves a readout and a whole curve.
Numbers = Any

CACHE_BLOCK = 1 << 16
WORTH_THREADS = 1 << 19
_WORKERS = min(os.cpu_count() or 1, 8)
_WORKER_NAME = "evalgui-numbers"

Item = TypeVar("Item")
Result = TypeVar("Result")


def in_parallel(work: Callable[[Item], Result], items: Iterable[Item], size: int) -> list[Result]:
    """`work` on each item, on all cores where the total `size` in rows repays the threads."""
    if not _can_spread(size):
        return [work(item) for item in items]
    with ThreadPoolExecutor(_WORKERS, _WORKER_NAME) as pool:
        return list(pool.map(work, items))


def _can_spread(size: int) -> bool:
    nested = threading.current_thread().name.startswith(_WORKER_NAME)
    return size >= WORTH_THREADS and _WORKERS > 1 and not nested


def select_into(out: Floats, values: Floats, mask: Booleans, wanted: bool) -> None:
    """Fill `out` with `values[mask == wanted]`; in blocks, which is faster and needs no large index."""
    filled = 0
    for start in range(0, len(values), CACHE_BLOCK):
        block = slice(start, start + CACHE_BLOCK)
        found = (mask[block] if wanted else ~mask[block]).nonzero()[0]
        values[block].take(found, out=out[filled : filled + len(found)], mode="clip")
        filled += len(found)


def sort_in_place(values: Floats) -> None:
    if not _can_spread(len(values)):
        values.sort()
        return
    middle = len(values) // 2
    values.partition(middle)
    in_parallel(np.ndarray.sort, [values[:middle], values[middle:]], len(values))


def stable_order(values: Floats) -> Integers:
    """`argsort(values, kind="stable")` for values without NaN, several times faster.

    Each value's leading bits and its index are packed into one integer, which the vectorised
    sort handles. That leaves only near ties out of place, and a merge sort mends those cheaply.
    """
    index_bits = max(len(values) - 1, 1).bit_length()
    index_mask = (1 << index_bits) - 1
    keys = (values + 0.0).view(np.int64)  # adding zero turns -0.0 into 0.0
    for start in range(0, len(keys), CACHE_BLOCK):
        block = keys[start : start + CACHE_BLOCK]
        block ^= (block >> 63) & np.iinfo(np.int64).max  # negative floats sort backwards as integers
        block &= ~index_mask
        block |= np.arange(start, start + len(block))
    keys.sort()
    keys &= index_mask
    nearly = values[keys]
    if (nearly[1:] < nearly[:-1]).any():
        keys = keys[nearly.argsort(kind="stable")]
    return keys.astype(np.int32) if len(keys) < 2**31 else keys


def ratio(numerator: Numbers, denominator: Numbers) -> Numbers:
    """The quotient, or NaN where the denominator is zero."""
    if isinstance(denominator, float):
        return numerator / denominator if denominator else numerator * np.nan
    return numerator / np.where(denominator == 0, np.nan, denominator)
