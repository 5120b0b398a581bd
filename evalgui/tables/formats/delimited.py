"""Delimited text as a table that reads its columns and rows from the file when they are asked for."""

import errno
import threading
from collections import deque
from collections.abc import Collection, Generator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing, suppress
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from evalgui.core.arrays import Integers, blocks_of, reuse_scratch_memory
from evalgui.messages import InputError, Message
from evalgui.progress import Progress, unwatched
from evalgui.tables import buffers, limits
from evalgui.tables.access import Snapshot, no_rows
from evalgui.tables.column_marks import with_marks
from evalgui.tables.formats.block_parsing import CODED, LETTER, NUMBER, TEXT, BlockParser, Types, as_numbers
from evalgui.tables.formats.blocks import Block, RowIndex, blocks, line_at
from evalgui.tables.formats.spool import Spool, read_spans
from evalgui.tables.formats.text import Text
from evalgui.tables.formats.text_layout import find_layout
from evalgui.tables.table import HEAD_ROWS, FileSource, Table, has_few_values, take_rows

BLOCK_BYTES = 2 * limits.MEGABYTE
_BLOCK_BYTES_A_COLUMN = 8192  # in a wide file, so that a block still holds hundreds of rows
_BYTES_WORTH_NARROWING = 64  # in a row, for each column that is wanted
_MOST_THREADS = 8
_ROWS_AT_ONCE = 2000


def read(source: FileSource, progress: Progress) -> Table:
    return DelimitedTable(Text.of_file(source.path, source.encoding))


class DelimitedTable(Table):
    def __init__(self, text: Text) -> None:
        self.name = text.name
        self.path = text.origin if isinstance(text.origin, Path) else None
        self._text = text
        self._snapshot = Snapshot(self.name, [self.path] if self.path else [])
        self._index_lock = threading.Lock()
        self._indexed: RowIndex | None = None
        self._spool: Spool | None = None
        with self._snapshot.reading():
            self._layout = find_layout(text)
            self._parser = BlockParser(text, self._layout)
            self._all_text = dict.fromkeys(self._layout.names, TEXT)
            wide = min(_BLOCK_BYTES_A_COLUMN * self._layout.fields, 8 * BLOCK_BYTES)
            self._block_size = max(BLOCK_BYTES, wide)
            self._size = text.estimated_size()
            self.head, self.estimated_rows = self._read_head()
        self.head = with_marks(self.head, self._layout.marks)
        self._is_indexable = text.seekable or Spool.has_room(self._size)
        self.has_header = self._layout.has_header
        self.written_names = dict(zip(self._layout.names, self._layout.header, strict=False))
        self.remarks = self._layout.remarks

    def _read_head(self) -> tuple[pa.Table, int]:
        """The first rows, and how many there are in all if the rest are as long."""
        parts: list[pa.Table] = []
        with closing(blocks(self._text, self._layout, self._block_size // 8 + 1)) as first:
            for block in first:
                parts.append(self._parser.parse(block, self._all_text))
                count = sum(map(len, parts))
                if count >= HEAD_ROWS or (count and block.offset + len(block.data) > limits.LARGEST_HEAD):
                    break
        if not any(map(len, parts)):
            raise no_rows(self.name)
        start = self._layout.start
        estimate = count * (self._size - start) // (block.offset + len(block.data) - start)
        return pa.concat_tables(parts).slice(0, HEAD_ROWS).combine_chunks(), max(estimate, count)

    def _parts(self, types: Types, progress: Progress) -> Generator[pa.Table]:
        """Blocks are cut on this thread and parsed on all cores, a few ahead of their use."""
        threads = min(pa.cpu_count(), _MOST_THREADS)
        has_long_rows = self._size > self.estimated_rows * len(types) * _BYTES_WORTH_NARROWING
        narrows = has_long_rows and len(types) < self._layout.fields
        size = max(self._block_size, 2 * BLOCK_BYTES)
        reuse_scratch_memory()
        ahead: deque[Future[pa.Table]] = deque()
        with (
            self._snapshot.reading(),
            ThreadPoolExecutor(threads) as pool,
            closing(blocks(self._text, self._layout, size, progress)) as cut,
        ):
            for block in cut:
                ahead.append(pool.submit(self._parser.parse, block, types, narrows))
                if len(ahead) > 2 * threads:
                    yield ahead.popleft().result()
            while ahead:
                yield ahead.popleft().result()

    def batches(self, names: Sequence[str], progress: Progress = unwatched) -> Generator[pa.Table]:
        types = {name: self._all_text[name] for name in names or self.names[:1]}
        with closing(self._parts(types, progress)) as parts:
            yield from (part.select(names) for part in parts if len(part))

    def read(
        self, names: Sequence[str], numeric: Collection[str] = (), progress: Progress = unwatched
    ) -> pa.Table:
        types = self._types(names, numeric)
        parts = list(self._parts(types, progress))
        # A word far down a column of numbers: its earlier cells are needed as they were written.
        numbers = (name for name in types if types[name] == NUMBER)
        worded = {name: TEXT for name in numbers if any(part[name].type != NUMBER for part in parts)}
        if worded:
            parts.clear()
            parts = list(self._parts(types | worded, progress))
        return pa.concat_tables(parts).select(names)

    def typed_batches(
        self, names: Sequence[str], numeric: Collection[str] = (), progress: Progress = unwatched
    ) -> Generator[pa.Table]:
        with closing(self._parts(self._types(names, numeric), progress)) as parts:
            yield from (part.select(names) for part in parts if len(part))

    def _types(self, names: Sequence[str], numeric: Collection[str]) -> dict[str, pa.DataType]:
        numeric = set(numeric)
        return {name: self._type_of(name, name in numeric) for name in names or self.names[:1]}

    def _type_of(self, name: str, numeric: bool) -> pa.DataType:
        if numeric and as_numbers(self.head[name]).type == NUMBER:
            return NUMBER
        if not has_few_values(self.head[name]):
            return TEXT
        return LETTER if (buffers.integers(pc.binary_length(self.head[name])) == 1).all() else CODED

    def _index(self, progress: Progress) -> RowIndex | None:
        """Index the rows. Returns None for a text that needs a plain copy and finds no room for it."""
        with self._index_lock, self._snapshot.reading():
            if self._indexed is None and self._is_indexable:
                spool = None if self._text.seekable else Spool()
                try:
                    with closing(blocks(self._text, self._layout, BLOCK_BYTES, progress)) as cut:
                        copied = spool.copying(cut) if spool else cut
                        index = RowIndex.of(copied, self._layout.dialect, self._size)
                except OSError as error:
                    if error.errno not in (errno.ENOSPC, errno.EDQUOT):
                        raise
                    self._is_indexable = False
                else:
                    self._snapshot.check()
                    self._indexed, self._spool = index, spool
            return self._indexed

    def _spans(self, spans: list[tuple[int, int]]) -> list[bytes]:
        if self._spool:
            return self._spool.spans(spans)
        with self._snapshot.reading(), self._text.stored() as file:
            return read_spans(file, spans)

    def _records(self, segments: list[tuple[int, bytes]]) -> list[tuple[int, bytes]]:
        return [
            (offset + start, data[start:end])
            for offset, data in segments
            for start, end in zip(*(at.tolist() for at in self._layout.dialect.rows(data)), strict=True)
        ]

    def take(self, rows: Integers, progress: Progress = unwatched) -> pa.Table:
        if not len(rows):
            return self.head.slice(0, 0)
        rows = np.asarray(rows, np.int64)
        # Picking out a row costs about as much as parsing a hundred.
        is_sparse = len(rows) <= max(_ROWS_AT_ONCE, self.estimated_rows // 100)
        if not is_sparse or (index := self._index(progress)) is None:
            with closing(self._parts(self._all_text, progress)) as parts:
                cells = take_rows(parts, rows)
            self._snapshot.check()
            return cells
        found = []
        for block in blocks_of(len(rows), _ROWS_AT_ONCE):
            progress(block.start / len(rows))
            found.append(self._pick(index, rows[block]))
        return pa.concat_tables(found)

    @property
    def takes_a_pass(self) -> bool:
        return not self._is_indexable

    def _pick(self, index: RowIndex, rows: Integers) -> pa.Table:
        spans, positions, count = index.locate(rows)
        segments = [(start, data) for (start, _), data in zip(spans, self._spans(spans), strict=True)]
        joined = b"".join(data for _, data in segments)
        dialect = self._layout.dialect
        quoting = dialect.quoting(joined)
        with self._snapshot.reading():
            # Stray quotation marks from different segments must not be taken for a pair.
            if quoting.standard and not any(data.count(b'"') % 2 for _, data in segments):
                # An error here would name the wrong line; the path below names the right one.
                with suppress(InputError):
                    cells = self._parser.parse(Block(0, joined, quoting), self._all_text)
                    if len(cells) == count:
                        return take_rows([cells], positions)
            records = self._records(segments)
            return self._parser.parse_records((records[at] for at in positions.tolist()), self._all_text)

    def place(self, row: int) -> Message:
        with self._snapshot.reading(), closing(blocks(self._text, self._layout, BLOCK_BYTES)) as cut:
            for block in cut:
                starts, _ = self._layout.dialect.rows(block.data, block.quoting)
                if row < len(starts):
                    return line_at(self._text, block.offset + int(starts[row]))
                row -= len(starts)
        raise IndexError("no such row")
