"""The order of a huge list, found only as far as it is read. Sorting it all would take gigabytes."""

import threading
from collections.abc import Callable, Iterable, Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from evalgui.analysis.analysis import Analysis
from evalgui.core.arrays import Booleans, Integers, blocks_of, index_type
from evalgui.progress import Progress, unwatched
from evalgui.tables import buffers
from evalgui.views.rows.selections import CellRows
from evalgui.views.rows.sorting import KeyedRows, order_of, ranks_of_keys

_STEP = 1 << 17  # the fewest rows that a pass finds


class HugeOrder:
    """The table's rows that are `wanted`, by their keys. It takes `wanted` over, to mark those still to come.

    `keyed` makes a pass over the marked rows, and hands them to a reader in the order that ties are to keep.
    """

    def __init__(
        self,
        wanted: Booleans,
        keyed: Callable[[Booleans, Callable[[KeyedRows], Integers], Progress], Integers],
        descending: bool,
    ) -> None:
        self._left, self._keyed, self._descending = wanted, keyed, descending
        self._size = int(np.count_nonzero(wanted))
        self._found: Integers = np.empty(0, index_type(len(wanted)))
        self._lock = threading.Lock()

    def __len__(self) -> int:
        return self._size

    def between(self, start: int, stop: int, progress: Progress) -> Integers:
        with self._lock:
            if stop > len(self._found):
                count = max(stop - len(self._found), _STEP)
                more = self._keyed(self._left, lambda parts: self._first(count, parts), progress)
                self._left[more] = False
                self._found = np.append(self._found, more.astype(self._found.dtype))
            return self._found[start:stop]

    def _first(self, count: int, parts: KeyedRows) -> Integers:
        """Keep the best `count` rows so far, and pass over any row that does not beat the last of them."""
        held: list[tuple[pa.Array, Integers]] = []
        size, last = 0, None
        for keys, numbers in parts:
            if last is not None:
                better = np.flatnonzero(self._precedes(keys, last))
                keys, numbers = keys.take(buffers.index_array(better)), numbers[better]
            held.append((keys, numbers))
            size += len(numbers)
            if size > count + max(count, 4 * _STEP):
                held, size = [self._best(count, held)], count
                last = held[0][0][-1:]
        return self._best(count, held)[1]

    def _precedes(self, keys: pa.Array, last: pa.Array) -> Booleans:
        if last.is_null(nan_is_null=True)[0].as_py():
            return ~buffers.flags(keys.is_null(nan_is_null=True))
        return buffers.flags((pc.greater if self._descending else pc.less)(keys, last[0]))

    def _best(self, count: int, held: Iterable[tuple[pa.Array, Integers]]) -> tuple[pa.Array, Integers]:
        keys, numbers = zip(*held, strict=True)
        joined = pa.concat_arrays(keys)
        best = order_of(ranks_of_keys(joined), self._descending)[:count]
        return joined.take(buffers.index_array(best)), np.concatenate(numbers)[best]


class HugeCell:
    """A cell of the matrix as marks on the table's rows, which take one byte a row."""

    def __init__(self, selection: CellRows, analysis: Analysis) -> None:
        target, threshold = analysis.outcome.deciding
        self._selection, self._analysis, self._size = selection, analysis, len(target.subject.actual)
        self._class, self._start, self._stop = target.ranking.span(selection.cell, threshold)

    def _blocks(self, progress: Progress, backwards: bool = False) -> Iterator[tuple[slice, Integers]]:
        """Each block of the input, with its rows' numbers in the table."""
        blocks = list(blocks_of(self._size))
        for done, block in enumerate(blocks[::-1] if backwards else blocks):
            progress(done / len(blocks))
            yield block, self._selection.table_rows(self._analysis, np.arange(block.start, block.stop))

    def marks(self, progress: Progress) -> Booleans:
        marks = np.zeros(1 + max(int(numbers.max()) for _block, numbers in self._blocks(unwatched)), bool)
        for block, numbers in self._blocks(progress):
            marks[numbers] = self._class.is_between(self._start, self._stop, block)
        return marks

    def in_input_order(self, wanted: Booleans) -> Integers:
        return np.concatenate([numbers[wanted[numbers]] for _block, numbers in self._blocks(unwatched)])

    def nearest_first(self, wanted: Booleans, is_reversed: bool) -> HugeOrder:
        """The `wanted` ones of its rows, in the order of `Ranking.rows` or from its other end."""
        descending = (self._selection.cell in ("fn", "tn")) != is_reversed

        def keyed(left: Booleans, progress: Progress) -> KeyedRows:
            for block, numbers in self._blocks(progress, backwards=descending):
                own = np.flatnonzero(left[numbers])[:: -1 if descending else 1]
                yield buffers.number_array(self._class.levels_of(block)[own]), numbers[own]

        return HugeOrder(wanted, lambda left, reader, progress: reader(keyed(left, progress)), descending)
