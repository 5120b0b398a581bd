"""The cells of rows that have been fetched, kept so that a long file is not read again for them."""

import numpy as np
import pyarrow as pa

from evalgui.core.arrays import Booleans, Integers
from evalgui.progress import Progress
from evalgui.tables import buffers, limits
from evalgui.tables.gathering import release_unused
from evalgui.tables.table import Table

_STORED_BYTES = 64 * limits.MEGABYTE


def rows_in(table: Table, size: int) -> int:
    """How many rows take `size` bytes, with the few numbers that find each."""
    return size // (table.head.nbytes // len(table.head) + 32) + 1


class RowStore:
    def __init__(self, table: Table) -> None:
        self._table = table
        # Ascending row numbers and their cells, replaced as one since several jobs may ask at once.
        self._stored: tuple[Integers, pa.Table] = np.empty(0, np.int64), table.head.slice(0, 0)

    def suits(self, count: int) -> bool:
        """Whether so many rows are better fetched whole than searched and sorted in the file."""
        table = self._table
        return (table.is_long or table.takes_a_pass) and count <= rows_in(table, _STORED_BYTES)

    def has(self, numbers: Integers) -> bool:
        return bool(_among(numbers, self._stored[0]).all())

    def take(self, numbers: Integers, progress: Progress) -> pa.Table:
        known, cells = self._stored
        is_known = _among(numbers, known)
        if not is_known.all():
            missing = np.sort(numbers[~is_known])
            if not self.suits(len(known) + len(missing)):
                cells, known = _at(cells, known.searchsorted(numbers[is_known])), numbers[is_known]
            fetched = self._table.take(missing, progress)
            cells = pa.concat_tables([cells, fetched]) if len(known) else fetched
            known = np.concatenate([known, missing])
            order = known.argsort(kind="stable")
            known, cells = self._stored = known[order], _at(cells, order)
            release_unused()
        return _at(cells, known.searchsorted(numbers))


def _among(numbers: Integers, ascending: Integers) -> Booleans:
    if not len(ascending):
        return np.zeros(len(numbers), bool)
    return ascending.take(ascending.searchsorted(numbers), mode="clip") == numbers


def _at(cells: pa.Table, places: Integers) -> pa.Table:
    return cells.take(buffers.index_array(places))
