"""Which of a table's rows hold a text."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from evalgui.core.arrays import Booleans, Integers, picked
from evalgui.files import buffers
from evalgui.files.table import Table
from evalgui.model.row_cells import as_text, wanted_cells
from evalgui.progress import Progress

_UNSEEN, _LACKS, _HOLDS = range(3)
_FETCHED_SINGLY = 20_000
# All the characters that a cell of each kind can have.
_SPELLINGS = (
    (pa.types.is_floating, "0123456789.+-einfa"),
    (pa.types.is_integer, "0123456789-"),
    (pa.types.is_decimal, "0123456789.+-e"),
    (pa.types.is_temporal, "0123456789.+-:, days"),
)


class Search:
    """Remembers its verdicts, to follow a drag. Of a long table it judges only the listed rows."""

    def __init__(self, table: Table, text: str) -> None:
        self._table, self.text = table, text
        self._verdicts = np.zeros(0, np.int8)

    def matches(self, numbers: Integers, progress: Progress) -> Booleans:
        verdicts, size = self._verdicts, int(numbers.max(initial=-1)) + 1
        if size > len(verdicts) and self._table.is_long:
            verdicts = np.pad(verdicts, (0, size - len(verdicts)))
        elif size > len(verdicts):
            batches = self._table.batches(self._table.names, progress)
            verdicts = np.concatenate(list(map(self._judge, batches)))
        self._verdicts = verdicts
        unseen = picked(verdicts, numbers) == _UNSEEN
        if np.count_nonzero(unseen) > _FETCHED_SINGLY:
            wanted = np.zeros(size, bool)
            wanted[numbers] = unseen
            for rows, cells in wanted_cells(self._table, self._table.names, wanted, progress):
                verdicts[rows] = self._judge(cells)
        elif unseen.any():
            verdicts[numbers[unseen]] = self._judge(self._table.take(numbers[unseen], progress))
        return picked(verdicts, numbers) == _HOLDS

    def _judge(self, cells: pa.Table) -> Integers:
        found = np.logical_or.reduce([self._is_in(column) for column in cells.columns])
        return np.where(found, _HOLDS, _LACKS).astype(np.int8)

    def _is_in(self, column: pa.ChunkedArray) -> Booleans:
        text = self.text
        if any(is_kind(column.type) and text.lower().strip(letters) for is_kind, letters in _SPELLINGS):
            return np.zeros(len(column), bool)
        has_case = text.lower() != text.upper()
        return buffers.flags(pc.match_substring(as_text(column), text, ignore_case=has_case))
