"""Which of a table's rows hold a text."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from evalgui.core.arrays import Booleans, Integers, picked
from evalgui.progress import Progress
from evalgui.tables import buffers
from evalgui.tables.buffers import Column
from evalgui.tables.cell_text import as_text, wanted_cells
from evalgui.tables.table import Table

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
        self._names = [field.name for field in table.head.schema if _could_hold(field.type, text)]

    def matches(self, numbers: Integers, progress: Progress) -> Booleans:
        if not self._names:
            return np.zeros(len(numbers), bool)
        verdicts, size = self._verdicts, int(numbers.max(initial=-1)) + 1
        if size > len(verdicts) and self._table.is_long:
            verdicts = np.pad(verdicts, (0, size - len(verdicts)))
        elif size > len(verdicts):
            batches = self._table.batches(self._names, progress)
            verdicts = np.concatenate(list(map(self._judge, batches)))
        self._verdicts = verdicts
        unseen = picked(verdicts, numbers) == _UNSEEN
        if np.count_nonzero(unseen) > _FETCHED_SINGLY:
            wanted = np.zeros(size, bool)
            wanted[numbers] = unseen
            for rows, cells in wanted_cells(self._table, self._names, wanted, progress):
                verdicts[rows] = self._judge(cells)
        elif unseen.any():
            verdicts[numbers[unseen]] = self._judge(self._table.take(numbers[unseen], progress))
        return picked(verdicts, numbers) == _HOLDS

    def _judge(self, cells: pa.Table) -> Integers:
        return np.where(self.is_in(cells), _HOLDS, _LACKS).astype(np.int8)

    def is_in(self, cells: pa.Table) -> Booleans:
        found = np.zeros(len(cells), bool)
        for name in self._names:
            found |= self._is_in(as_text(cells[name]))
        return found

    def _is_in(self, texts: Column) -> Booleans:
        text = self.text.lower()
        if text != text.upper():
            # Matching regardless of case is slow, and needless in plain ASCII.
            if not (data := b"".join(map(buffers.text_bytes, buffers.chunks_of(texts)))).isascii():
                return buffers.flags(pc.match_substring(texts, self.text, ignore_case=True))
            if text.encode() not in data.lower():
                return np.zeros(len(texts), bool)
            texts = pc.ascii_lower(texts)
        return buffers.flags(pc.match_substring(texts, text))


def _could_hold(kind: pa.DataType, text: str) -> bool:
    return not any(is_kind(kind) and text.lower().strip(letters) for is_kind, letters in _SPELLINGS)
