"""The table interface: named columns that are read only when they are needed."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Generator, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, count
from pathlib import Path
from types import MappingProxyType

import numpy as np
import pyarrow as pa

from evalgui.core.arrays import Integers
from evalgui.messages import N_, InputError, Message, UnknownName, listed, quoted
from evalgui.progress import Progress, unwatched
from evalgui.tables import limits
from evalgui.tables.access import Snapshot
from evalgui.tables.buffers import index_array
from evalgui.tables.column_use import Use

HEAD_ROWS = 2000


@dataclass(frozen=True)
class FileSource:
    """A file, or a folder of Parquet parts, and how to read it."""

    path: Path
    encoding: str | None = None
    sheet: str | None = None


class SheetQuestion(InputError):
    """Which of a file's `sheets` to read has to be asked."""

    sheets: tuple[str, ...] = ()


def name_key(name: str) -> str:
    """Names of columns or sheets mean the same if their keys do: letter case and outer spaces don't count."""
    return name.strip().casefold()


def choose_sheet(file: str, sheets: Sequence[str], wanted: str | None) -> str:
    """The sheet that `wanted` means, whatever its letter case, or else the only one."""
    if wanted in sheets:
        return str(wanted)
    matches = [name for name in sheets if wanted is None or name_key(name) == name_key(wanted)]
    if len(matches) == 1:
        return matches[0]
    template = N_("{file} has no sheet {name}; choose one of {sheets}.")
    if wanted is None:
        template = N_("{file} has several sheets with a table; choose one of {sheets}.")
    parameters = {"file": file, "name": quoted(wanted), "sheets": listed(sheets)}
    question = SheetQuestion("sheet", template, option="--sheet", **parameters)
    question.sheets = tuple(sheets)
    raise question


def numbered_row(row: int) -> Message:
    return Message("row", "row {number:,}", number=row + 1)


def has_few_values(cells: pa.ChunkedArray) -> bool:
    """Whether a column's first cells suggest that dictionary encoding pays."""
    return 4 * len(cells.unique()) <= len(cells)


def take_rows(parts: Iterable[pa.Table | pa.RecordBatch], rows: Integers) -> pa.Table:
    """Some rows of consecutive parts. Arrow's own `take` would first join the parts, copying them all."""
    order = np.argsort(rows)
    places = np.empty_like(order)
    places[order] = np.arange(len(order))
    ascending = np.asarray(rows, np.int64)[order]
    found: list[pa.RecordBatch] = []
    start = done = 0
    for part in parts:
        end = int(np.searchsorted(ascending, start + len(part)))
        if end > done:
            taken = part.take(index_array(ascending[done:end] - start))
            found += taken.to_batches() if isinstance(taken, pa.Table) else [taken]
        start, done = start + len(part), end
        if done == len(rows):
            return pa.Table.from_batches(found).take(index_array(places))
    raise IndexError("no such row")


class Table(ABC):
    """Data rows, numbered from 0, under unique and non-empty column names.

    Cells of a text file are text as written; other formats keep their own types, lists and
    structs included. Every method may be called from several threads at once. A read that goes
    back to the file raises InputError if it has changed, and the file is not held open between reads.
    """

    name: str
    head: pa.Table  # every column of the first rows: HEAD_ROWS of them, or fewer where rows are huge
    path: Path | None = None
    snapshot: Snapshot | None = None  # of the file, as it was read
    sheets: tuple[str, ...] = ()
    sheet: str | None = None
    has_header: bool = True
    written_names: Mapping[str, str] = MappingProxyType({})  # as in the file, before they were tidied
    ordered_categories: Mapping[str, tuple[str, ...]] = MappingProxyType({})  # each from lowest to highest
    has_rows: bool = True  # False where it holds counts of the user's rows, and not the rows
    is_text: bool = False  # whether an encoding applies
    remarks: tuple[Message, ...] = ()  # how the file was read, such as its separator or a skipped title
    doubts: tuple[Message, ...] = ()  # what may be wrong with it, to be shown as notices
    estimated_rows: int = 0  # of a file that is read on demand; 0 where the cells are in memory already
    cut_from: "Table | None" = None  # the file's own table, where a filter has kept only some of its rows

    @property
    def names(self) -> list[str]:
        return self.head.column_names

    @abstractmethod
    def batches(self, names: Sequence[str], progress: Progress = unwatched) -> Generator[pa.Table]:
        """All rows of the named columns, in order, a part at a time."""

    def read(
        self, names: Sequence[str], numeric: Collection[str] = (), progress: Progress = unwatched
    ) -> pa.Table:
        """All rows of the named columns.

        `numeric` is a hint: a text file returns those columns as float64 if every cell is a plain
        number or missing, and as text otherwise; SPSS and Stata return the codes behind value labels.
        Text may come dictionary-encoded.
        """
        return pa.concat_tables(self.typed_batches(names, numeric, progress))

    def typed_batches(
        self, names: Sequence[str], numeric: Collection[str] = (), progress: Progress = unwatched
    ) -> Generator[pa.Table]:
        """Yield what `read` returns, in parts. A `numeric` column is text only in the parts that need it."""
        return self.batches(names, progress)

    def value_labels(self, name: str) -> Mapping[float, str]:
        """The words that stand for a column's codes."""
        return {}

    @property
    def is_long(self) -> bool:
        """Whether it has so many rows that a needless copy of a column matters."""
        return self.estimated_rows > limits.MANY_ROWS

    @property
    def takes_a_pass(self) -> bool:
        """Whether `take` reads through the file, so that many rows cost little more than a few."""
        return False

    @abstractmethod
    def take(self, rows: Integers, progress: Progress = unwatched) -> pa.Table:
        """Every column of the given rows, in the given order."""

    def place(self, row: int) -> Message:
        """Say where a user finds this row."""
        return numbered_row(row)

    def first_cell(self, name: str) -> tuple[int, int]:
        """The row and the column, counted from 1, at which a spreadsheet shows a column's first value."""
        return 1 + self.has_header, 1 + self.names.index(name)

    @property
    def preview(self) -> pa.Table:
        """The first rows as the file stores them, for the user to recognise it by."""
        return self.head

    def columns_for(self, use: Use) -> list[str]:
        """The columns that can be named for this use, whatever their cells hold."""
        return self.names

    def known_class_sizes(self) -> list[tuple[str, int]] | None:
        """The true classes with their numbers of rows, commonest first. None if a column must be read."""
        return None

    def find(self, name: str, use: Use | None = None) -> str:
        """The column that `name` means, whatever its letter case and surrounding spaces."""
        if name in self.names:
            return name
        matches = [column for column in self.names if name_key(column) == name_key(name)]
        if len(matches) != 1:
            raise UnknownName(
                "unknown_column",
                "{file} has no column {name}; choose one of {columns}.",
                option=use.flag if use else None,
                file=self.name,
                name=quoted(name),
                columns=listed(matches or self.names),
            ).about(name, matches or self.names)
        return matches[0]


class MemoryTable(Table):
    """A table whose cells are all in memory."""

    def __init__(self, name: str, cells: pa.Table) -> None:
        self.name = name
        self.head = cells.slice(0, HEAD_ROWS)
        self._cells = cells

    def batches(self, names: Sequence[str], progress: Progress = unwatched) -> Generator[pa.Table]:
        size = 100 * HEAD_ROWS
        for start in range(0, self._cells.num_rows, size):
            progress(start / self._cells.num_rows)
            yield self._cells.select(names).slice(start, size)

    def read(
        self, names: Sequence[str], numeric: Collection[str] = (), progress: Progress = unwatched
    ) -> pa.Table:
        return self._cells.select(names)

    def take(self, rows: Integers, progress: Progress = unwatched) -> pa.Table:
        return take_rows(self._cells.to_batches(), rows) if len(rows) else self.head.slice(0, 0)


Source = FileSource | Table


def unused_name(name: str, taken: Collection[str]) -> str:
    """`name`, with a number if it is taken. Letter case is ignored, as databases ignore it."""
    folded = {other.casefold() for other in taken}
    candidates = chain([name], (f"{name}_{number}" for number in count(2)))
    return next(one for one in candidates if one.casefold() not in folded)
