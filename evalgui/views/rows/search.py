"""Which of a table's rows hold a text."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from evalgui.core.arrays import Booleans, Integers, blocks_of, picked
from evalgui.progress import Progress
from evalgui.tables import buffers
from evalgui.tables.buffers import Column
from evalgui.tables.cell_text import as_text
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
        wanted = np.zeros(int(numbers.max(initial=-1)) + 1, bool)
        wanted[numbers] = True
        self.narrow(wanted, progress)
        return picked(wanted, numbers)

    def narrow(self, wanted: Booleans, progress: Progress) -> None:
        """Clear the marks of those of the table's rows that lack the text."""
        if not self._names:
            wanted[:] = False
            return
        verdicts, size = self._verdicts, len(wanted)
        if size > len(verdicts) and self._table.is_long:
            verdicts = np.pad(verdicts, (0, size - len(verdicts)))
        elif size > len(verdicts):
            batches = self._table.batches(self._names, progress)
            verdicts = np.concatenate(list(map(self._judge, batches)))
        self._verdicts = verdicts

        def unseen(start: int, stop: int) -> Integers:
            return start + np.flatnonzero(wanted[start:stop] & (verdicts[:size][start:stop] == _UNSEEN))

        blocks = list(blocks_of(size))
        count = sum(len(unseen(block.start, block.stop)) for block in blocks)
        if count > _FETCHED_SINGLY:
            start = 0
            for batch in self._table.typed_batches(self._names, (), progress):
                if len(rows := unseen(start, start + len(batch))):
                    verdicts[rows] = self._judge(batch.take(buffers.index_array(rows - start)))
                if (start := start + len(batch)) >= size:
                    break
        elif count:
            rows = np.concatenate([unseen(block.start, block.stop) for block in blocks])
            verdicts[rows] = self._judge(self._table.take(rows, progress))
        for block in blocks:
            wanted[block] &= verdicts[block] == _HOLDS

    def _judge(self, cells: pa.Table) -> Integers:
        return np.where(self.is_in(cells), _HOLDS, _LACKS).astype(np.int8)

    def is_in(self, cells: pa.Table) -> Booleans:
        found = np.zeros(len(cells), bool)
        for name in self._names:
            found |= np.concatenate([found[:0], *map(self._is_in_part, buffers.chunks_of(cells[name]))])
        return found

    def _is_in_part(self, cells: pa.Array) -> Booleans:
        if pa.types.is_dictionary(cells.type) and len(cells.dictionary) < len(cells):
            return np.append(self._is_in(as_text(cells.dictionary)), False)[buffers.integers(cells.indices)]
        return self._is_in(as_text(cells))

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
