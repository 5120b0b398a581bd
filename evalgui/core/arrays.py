"""Array types, and the few array routines that speed rests on."""

import os
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from evalgui.progress import Progress, stage, unwatched

Floats = NDArray[np.float64]
Integers = NDArray[np.integer[Any]]
Booleans = NDArray[np.bool_]
# One number or an array of them: the same arithmetic serves a readout and a whole curve.
Numbers = Any

ROUNDING_PAST_AN_END = 1e-4  # of a probability; fastText writes 1.00001
CACHE_BLOCK = 1 << 16
WORTH_THREADS = 1 << 19
_WORKERS = min(os.cpu_count() or 1, 8)
_WORKER_NAME = "evalgui-numbers"

Item = TypeVar("Item")
Result = TypeVar("Result")


def are_probabilities(lowest: float, highest: float) -> bool:
    """Whether scores lie between 0 and 1, or only a rounding error outside."""
    return bool(lowest >= -ROUNDING_PAST_AN_END * highest and 0 <= highest <= 1 + ROUNDING_PAST_AN_END)


def in_parallel(work: Callable[[Item], Result], items: Iterable[Item], size: int) -> list[Result]:
    """Run `work` on each item, in threads if `size`, the total number of rows, is large enough."""
    if not can_spread(size):
        return [work(item) for item in items]
    reuse_scratch_memory()
    with ThreadPoolExecutor(_WORKERS, _WORKER_NAME) as pool:
        return list(pool.map(work, items))


@cache
def reuse_scratch_memory() -> None:
    """Once glibc has taken back this much at once, it reuses the memory of smaller arrays."""
    np.empty(1 << 24, np.uint8)


def can_spread(size: int) -> bool:
    """Tell whether `in_parallel` would use threads for this many rows."""
    nested = threading.current_thread().name.startswith(_WORKER_NAME)
    return size >= WORTH_THREADS and _WORKERS > 1 and not nested


def extremes(values: Floats) -> tuple[float, float]:
    """Give the lowest and the highest value, leaving out NaN. There must be at least one value."""

    def of_block(block: slice) -> tuple[float, float]:
        return np.fmin.reduce(values[block]), np.fmax.reduce(values[block])

    lows, highs = zip(*in_parallel(of_block, blocks_of(len(values), WORTH_THREADS), len(values)), strict=True)
    return float(np.fmin.reduce(lows)), float(np.fmax.reduce(highs))


def blocks_of(size: int, step: int = CACHE_BLOCK, *, progress: Progress = unwatched) -> Iterator[slice]:
    """Yield the slices that cut `size` rows into blocks, and report the share done before each."""
    for start in range(0, size, step):
        progress(start / size)
        yield slice(start, min(start + step, size))


def index_type(size: int) -> type[np.signedinteger[Any]]:
    return np.int32 if size < 2**31 else np.int64


def positions_of(mask: Booleans, wanted: bool = True) -> Integers:
    """The same as `flatnonzero(mask == wanted)`, in half the memory."""
    count = int(np.count_nonzero(mask))
    positions = np.empty(count if wanted else len(mask) - count, index_type(len(mask)))
    filled = 0
    for block in blocks_of(len(mask)):
        found = (mask[block] if wanted else ~mask[block]).nonzero()[0]
        positions[filled : filled + len(found)] = found + block.start
        filled += len(found)
    return positions


def picked(values: NDArray[Any], rows: Integers) -> NDArray[Any]:
    """The same as `values.take(rows, axis=-1)`, without its copy of all of `rows` to 64 bits."""
    result = np.empty((*values.shape[:-1], len(rows)), values.dtype)
    for block in blocks_of(len(rows)):
        result[..., block] = values.take(rows[block], axis=-1)
    return result


def picked_or_none(values: NDArray[Any] | None, rows: Integers) -> NDArray[Any] | None:
    return None if values is None else picked(values, rows)


def sort_in_place(values: NDArray[Any]) -> None:
    if not can_spread(len(values)):
        values.sort()
        return
    middle = len(values) // 2
    values.partition(middle)
    in_parallel(np.ndarray.sort, [values[:middle], values[middle:]], len(values))


def stable_order(values: Floats) -> Integers:
    """The same as `argsort(values, kind="stable")` for values without NaN, but several times faster."""
    return _order_by(len(values), values.__getitem__, unwatched)


def sorted_by(rows: Integers, key: Callable[[Integers], Floats], progress: Progress = unwatched) -> Integers:
    """Sort `rows` stably by their keys, with `np.nan` last. The keys are never all held at once."""
    order = _order_by(len(rows), lambda some: key(rows[some]), progress)
    result = order if order.dtype == rows.dtype else np.empty_like(rows)
    for block in blocks_of(len(rows)):
        result[block] = rows[order[block]]
    return result


def _order_by(size: int, values_at: Callable[[Any], Floats], progress: Progress) -> Integers:
    """Sort by packing each value's leading bits and its index into one integer, which the vectorised
    sort handles. That leaves only near ties out of place, and a merge sort mends those cheaply.
    """
    index_mask = (1 << max(size - 1, 1).bit_length()) - 1
    keys = np.empty(size, np.int64)
    for block in blocks_of(size, progress=stage(progress, 0, 0.2)):
        bits = np.add(values_at(block), 0.0, dtype=np.float64).view(np.int64)  # -0.0 becomes 0.0
        bits ^= (bits >> 63) & np.iinfo(np.int64).max  # negative floats sort backwards as integers
        bits &= ~index_mask
        keys[block] = bits | np.arange(block.start, block.stop)
    sort_in_place(keys)
    # The order overwrites the front of the keys, and the rest of their memory is given back.
    kind, start = index_type(size), 0
    while start < size:
        progress(0.5 + 0.5 * start / size)
        last = keys[min(start + CACHE_BLOCK, size) - 1] | index_mask
        stop = start + int(keys[start:].searchsorted(last, "right"))
        keys[start:stop] &= index_mask
        _mend(keys[start:stop], values_at)
        for block in blocks_of(stop - start):
            keys.view(kind)[start:][block] = keys[start:][block].astype(kind)
        start = stop
    keys.resize(-(-size * np.dtype(kind).itemsize // keys.itemsize), refcheck=False)
    return keys.view(kind)[:size]


def _mend(order: Integers, values_at: Callable[[Any], Floats]) -> None:
    # In blocks, since one value may fill most of a column.
    for block in blocks_of(len(order)):
        nearly = values_at(order[block.start : block.stop + 1])
        if (nearly[1:] < nearly[:-1]).any():
            order[:] = order[values_at(order).argsort(kind="stable")]
            return


def ratio(numerator: Numbers, denominator: Numbers) -> Numbers:
    """The quotient, or NaN where the denominator is zero."""
    if isinstance(denominator, float):
        return numerator / denominator if denominator else numerator * np.nan
    return numerator / np.where(denominator == 0, np.nan, denominator)


def weights_or_ones(weights: Floats | None, size: int) -> Floats:
    return np.ones(size) if weights is None else weights


def total_weight(weights: Floats | None, size: int) -> float:
    return float(size if weights is None else weights.sum())


def marked_weight(weights: Floats | None, marks: Booleans) -> float:
    return float(np.count_nonzero(marks) if weights is None else weights[marks].sum())
