"""A table with the columns of further files after its own, row for row."""

from collections.abc import Callable, Collection, Generator, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa

from evalgui.core.arrays import Integers
from evalgui.messages import Message
from evalgui.progress import Progress, unwatched
from evalgui.tables import buffers
from evalgui.tables.buffers import Column
from evalgui.tables.column_marks import marked, marks_of
from evalgui.tables.table import Table, name_key


def joined_titles(own: Sequence[str], tables: Sequence[Table]) -> list[dict[str, str]]:
    """Map, for each further file, each column's name once joined to its title in the file itself.

    A name that is taken gets its file's name added, so adding a file never renames a column.
    """
    files = [table.name for table in tables]
    taken, found = set(map(name_key, own)), []
    for index, table in enumerate(tables):
        file = table.name
        if file in files[:index] and table.path:
            file = f"{table.path.parent.name}/{file}"
        titles = {}
        for title in table.names:
            name, number = f"{title} ({file})" if name_key(title) in taken else title, 1
            while name_key(name) in taken:
                number += 1
                name = f"{title} ({file} {number})"
            taken.add(name_key(name))
            titles[name] = title
        found.append(titles)
    return found


@dataclass(frozen=True, eq=False)
class JoinedFile:
    """The columns that one further file adds. How its rows were matched makes no difference here."""

    table: Table
    rows: Integers  # its row for each row of the main table, or -1
    titles: Mapping[str, str]  # by a column's joined name, its title in this file
    # Columns that are in the main table's order already, such as labels with the gaps filled.
    ready: Mapping[str, pa.Array] = field(default_factory=dict)

    @property
    def stored(self) -> list[str]:
        """The columns that are read from the file when they are asked for."""
        return [name for name in self.titles if name not in self.ready]

    def take(self, rows: Integers, progress: Progress) -> dict[str, Column]:
        """Return all of this file's columns for these rows of the main table."""
        taken = {name: cells.take(buffers.index_array(rows)) for name, cells in self.ready.items()}
        if not self.stored:
            return taken
        own = self.rows[rows]
        present = own >= 0
        cells = self.table.take(own[present], progress) if present.any() else self.table.head.slice(0, 0)
        places = buffers.index_array(np.where(present, np.cumsum(present) - 1, -1))
        return taken | {name: cells[self.titles[name]].take(places) for name in self.stored}

    def read(self, names: Sequence[str], numeric: Collection[str]) -> dict[str, Column]:
        """Read those of `names` that are in this file, for all rows of the main table."""
        found = {name: cells for name, cells in self.ready.items() if name in names}
        wanted = {name: self.titles[name] for name in self.stored if name in names}
        if not wanted:
            return found
        cells = self.table.read(list(wanted.values()), [wanted[name] for name in wanted if name in numeric])
        places = buffers.index_array(self.rows)
        return found | {name: cells[title].take(places) for name, title in wanted.items()}


class JoinedTable(Table):
    """The main table, then the file of labels, then the files of scores. A row that one lacks is empty."""

    def __init__(
        self, main: Table, label_file: JoinedFile | None, score_files: Sequence[JoinedFile] = ()
    ) -> None:
        self.main, self.label_file, self.score_files = main, label_file, score_files
        self.files = [label_file, *score_files] if label_file else score_files
        self.name, self.path, self.sheets, self.sheet = main.name, main.path, main.sheets, main.sheet
        self.has_header, self.remarks = main.has_header, main.remarks
        self.estimated_rows, self.cut_from = main.estimated_rows, main.cut_from
        self.head = self._widened(main.head, np.arange(main.head.num_rows), unwatched)

    def _widened(self, cells: pa.Table, rows: Integers, progress: Progress) -> pa.Table:
        for file in self.files:
            marks = marks_of(file.table.head)
            for name, column in file.take(rows, lambda _share: progress(1.0)).items():
                mark = None if name in file.ready else marks.get(file.titles[name])
                cells = cells.append_column(marked(pa.field(name, column.type), mark), column)
        return cells

    def _parts(
        self,
        names: Sequence[str],
        numeric: Collection[str],
        read_main: Callable[[list[str], list[str]], Iterable[pa.Table]],
    ) -> Generator[pa.Table]:
        """`read_main` is given the main table's share of `names` and of `numeric`, and yields its rows."""
        added = {name: column for file in self.files for name, column in file.read(names, numeric).items()}
        own, start = [name for name in names if name not in added], 0
        if not own:
            yield pa.Table.from_arrays([added[name] for name in names], list(names))
            return
        for part in read_main(own, [name for name in own if name in numeric]):
            cells = [added[n].slice(start, part.num_rows) if n in added else part[n] for n in names]
            yield pa.Table.from_arrays(cells, list(names))
            start += part.num_rows

    def batches(self, names: Sequence[str], progress: Progress = unwatched) -> Generator[pa.Table]:
        return self._parts(names, (), lambda own, _numeric: self.main.batches(own, progress))

    def typed_batches(
        self, names: Sequence[str], numeric: Collection[str] = (), progress: Progress = unwatched
    ) -> Generator[pa.Table]:
        return self._parts(names, numeric, lambda own, hinted: self.main.typed_batches(own, hinted, progress))

    def read(
        self, names: Sequence[str], numeric: Collection[str] = (), progress: Progress = unwatched
    ) -> pa.Table:
        (whole,) = self._parts(names, numeric, lambda own, hinted: [self.main.read(own, hinted, progress)])
        return whole

    @property
    def takes_a_pass(self) -> bool:
        return self.main.takes_a_pass or any(file.table.takes_a_pass for file in self.files if file.stored)

    def take(self, rows: Integers, progress: Progress = unwatched) -> pa.Table:
        return self._widened(self.main.take(rows, progress), rows, progress)

    def place(self, row: int) -> Message:
        return self.main.place(row)


def main_table(table: Table) -> Table:
    return table.main if isinstance(table, JoinedTable) else table


def label_file(table: Table) -> JoinedFile | None:
    return table.label_file if isinstance(table, JoinedTable) else None


def score_files(table: Table) -> Sequence[JoinedFile]:
    return table.score_files if isinstance(table, JoinedTable) else ()


def score_file_with(table: Table, name: str) -> JoinedFile | None:
    """The file of scores that this column comes from, if it comes from one."""
    return next((file for file in score_files(table) if name in file.titles), None)


def label_title(table: Table, name: str) -> str:
    """What a column is called in the file of labels. Any other column keeps its name."""
    file = label_file(table)
    return file.titles.get(name, name) if file else name
