"""Some of a table's rows, as if the file had been cut down to them."""

from collections.abc import Collection, Generator, Iterable, Sequence
from contextlib import closing

import numpy as np
import pyarrow as pa

from evalgui.core.arrays import Booleans, Integers, positions_of
from evalgui.messages import InputError, Message
from evalgui.progress import Progress, unwatched
from evalgui.tables import buffers
from evalgui.tables.buffers import Column
from evalgui.tables.cell_cache import can_keep, gather_once
from evalgui.tables.column_marks import marks_of, with_marks
from evalgui.tables.gathering import gather
from evalgui.tables.table import Table

_ENOUGH_FOR_A_HEAD, _FETCHED_FOR_A_HEAD = 50, 500  # rows, in a long file


def rows_of(cells: pa.Table, kept: Booleans) -> pa.Table:
    """Keep some rows. Dictionaries are written out, since they would still hold the values that are gone."""
    columns = cells.filter(buffers.flag_array(kept)).columns
    return pa.Table.from_arrays(list(map(buffers.decoded, columns)), cells.column_names)


class FilteredTable(Table):
    """The `kept` rows of `whole`, numbered from 0. A place is still that in the file."""

    def __init__(self, whole: Table, kept: Booleans, progress: Progress = unwatched) -> None:
        self.whole, self.kept, self.rows = whole, kept, positions_of(kept)
        self.cut_from = whole
        self.name, self.path, self.sheets, self.sheet = whole.name, whole.path, whole.sheets, whole.sheet
        self.has_header, self.remarks = whole.has_header, whole.remarks
        self.estimated_rows = len(self.rows) if whole.estimated_rows else 0
        first = self.rows[: len(whole.head)]
        at_hand = first[first < len(whole.head)]
        # Fetching other rows of a long file takes a pass through it.
        if len(at_hand) == len(first) or (whole.is_long and len(at_hand) >= _ENOUGH_FOR_A_HEAD):
            self.head = whole.head.take(buffers.index_array(at_hand))
        else:
            fetched = whole.take(first[:_FETCHED_FOR_A_HEAD] if whole.is_long else first, progress)
            self.head = with_marks(fetched, marks_of(whole.head))

    @property
    def is_long(self) -> bool:
        return self.whole.is_long

    @property
    def takes_a_pass(self) -> bool:
        return self.whole.takes_a_pass

    def kept_of(self, parts: Iterable[pa.Table]) -> Generator[pa.Table]:
        """Cut down consecutive parts of the whole table."""
        start = 0
        for part in parts:
            if (kept := self.kept[start : start + len(part)]).any():
                yield part.filter(buffers.flag_array(kept))
            start += len(part)

    def batches(self, names: Sequence[str], progress: Progress = unwatched) -> Generator[pa.Table]:
        with closing(self.whole.batches(names, progress)) as parts:
            yield from self.kept_of(parts)

    def typed_batches(
        self, names: Sequence[str], numeric: Collection[str] = (), progress: Progress = unwatched
    ) -> Generator[pa.Table]:
        with closing(self.whole.typed_batches(names, numeric, progress)) as parts:
            yield from self.kept_of(parts)

    def read(
        self, names: Sequence[str], numeric: Collection[str] = (), progress: Progress = unwatched
    ) -> pa.Table:
        return rows_of(self.whole.read(names, numeric, progress), self.kept)

    def take(self, rows: Integers, progress: Progress = unwatched) -> pa.Table:
        return self.whole.take(self.rows[rows], progress)

    def place(self, row: int) -> Message:
        return self.whole.place(int(self.rows[row]))

    def widened(self, values: Integers, filler: int) -> Integers:
        """Turn one value for each kept row into one for each row of the whole table."""
        result = np.full(len(self.kept), filler, values.dtype)
        result[self.kept] = values
        return result


def gather_kept(
    table: Table, names: Sequence[str], numeric: Collection[str], progress: Progress
) -> dict[str, Column | InputError]:
    """As `gather_once`. A filtered table is served from the columns that are kept of the whole one."""
    if not isinstance(table, FilteredTable):
        return gather_once(table, names, numeric, progress)
    found = {}
    if can_keep(table.whole, names, numeric):
        kept = buffers.flag_array(table.kept)
        for name, cells in gather_once(table.whole, names, numeric, progress).items():
            if not isinstance(cells, InputError):  # the faulty cell may be in a row that is gone
                found[name] = cells.filter(kept)
    unread = [name for name in names if name not in found]
    return found | gather(table, unread, numeric, progress) if unread else found
