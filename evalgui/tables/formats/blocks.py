"""A delimited text cut into blocks of whole records, which can be parsed apart, and an index of them."""

from collections.abc import Generator, Iterable
from contextlib import closing
from dataclasses import dataclass, replace

import numpy as np

from evalgui.core.arrays import Integers
from evalgui.messages import InputError, Message
from evalgui.progress import Progress, unwatched
from evalgui.tables import limits
from evalgui.tables.formats.records import Dialect, Quoting, last_line_end, line_ends
from evalgui.tables.formats.text import Text
from evalgui.tables.formats.text_layout import TextLayout, line

_SEGMENT_BYTES = 1024
_MOST_SEGMENTS = 1 << 20  # about: a huge text gets longer segments


@dataclass(frozen=True)
class Block:
    offset: int
    data: bytes
    quoting: Quoting


def line_at(text: Text, offset: int) -> Message:
    """The line that holds the byte at `offset`."""
    number, after_return = 1, False
    with closing(text.chunks(limits.MEGABYTE)) as chunks:
        for chunk in chunks:
            before = chunk[:offset]
            number += len(line_ends(before)) - (after_return and before.startswith(b"\n"))
            after_return = before.endswith(b"\r")
            offset -= len(chunk)
            if offset <= 0:
                break
    return line(number)


def blocks(text: Text, layout: TextLayout, size: int, progress: Progress = unwatched) -> Generator[Block]:
    """The rows of data, in blocks of about `size` bytes."""
    dialect, offset, to_skip = layout.dialect, layout.start, layout.start
    data, tail, retry_at = b"", b"", 0
    with closing(text.chunks(size, progress)) as chunks:
        for chunk in chunks:
            chunk, to_skip = chunk[to_skip:], max(to_skip - len(chunk), 0)
            # The last, unfinished line waits, so that a block is usually all of `data` and copied only once.
            lines = last_line_end(chunk, len(chunk)) or len(chunk)
            data, tail = b"".join([data, tail, memoryview(chunk)[:lines]]), chunk[lines:]
            if len(data) < retry_at:
                continue
            end, quoting = dialect.whole_records(data)
            if end:
                yield Block(offset, data[:end], quoting)
                offset, data = offset + end, data[end:]
            if len(data) > limits.LARGEST_CELL:
                limits.check_cell(text.name, line_at(text, offset), len(data))
            # Doubling keeps the search for the end of a huge row linear.
            retry_at = min(2 * len(data), limits.LARGEST_CELL)
    data += tail
    quoting = dialect.quoting(data)
    if quoting.unclosed is not None:
        # Between tabs, text is often written unquoted; elsewhere this is a file that was cut short.
        if dialect.separator != "\t":
            raise InputError(
                "unclosed_quote",
                "{file}, {place}, opens a quotation mark that is never closed; close it, or export the file "
                "again if it is incomplete.",
                file=text.name,
                place=line_at(text, offset + quoting.unclosed),
            )
        quoting = replace(quoting, standard=False)
    if data:
        yield Block(offset, data, quoting)


@dataclass(frozen=True)
class RowIndex:
    """The text as short segments that each start at a row. Arrays end with an entry past the last."""

    offsets: Integers
    first_rows: Integers

    @classmethod
    def of(cls, parts: Iterable[Block], dialect: Dialect, size: int) -> "RowIndex":
        step = max(_SEGMENT_BYTES, size // _MOST_SEGMENTS)
        offsets, first_rows, count, end = [], [], 0, 0
        for block in parts:
            starts, _ = dialect.rows(block.data, block.quoting)
            chosen = np.unique(np.searchsorted(starts, np.arange(0, len(block.data), step)))
            chosen = chosen[chosen < len(starts)]
            offsets.append(block.offset + starts[chosen])
            first_rows.append(count + chosen)
            count, end = count + len(starts), block.offset + len(block.data)
        return cls(np.concatenate([*offsets, [end]]), np.concatenate([*first_rows, [count]]))

    def locate(self, rows: Integers) -> tuple[list[tuple[int, int]], Integers, int]:
        """The spans that hold `rows`, the position of each among the spans' rows, and how many those are."""
        if rows.min() < 0 or rows.max() >= self.first_rows[-1]:
            raise IndexError("no such row")
        segment_of_row = np.searchsorted(self.first_rows, rows, side="right") - 1
        segments, rank = np.unique(segment_of_row, return_inverse=True)
        before = np.append(0, np.cumsum(self.first_rows[segments + 1] - self.first_rows[segments]))
        spans = zip(self.offsets[segments].tolist(), self.offsets[segments + 1].tolist(), strict=True)
        return list(spans), before[rank] + rows - self.first_rows[segment_of_row], int(before[-1])
