"""A table with the columns of further files after its own, row for row."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from evalgui.core.arrays import Integers
from evalgui.messages import Message
from evalgui.progress import Progress, unwatched
from evalgui.tables import buffers
from evalgui.tables.table import Table


def _key(name: str) -> str:
    return name.strip().casefold()


def joined_titles(own: Sequence[str], tables: Sequence[Table]) -> list[dict[str, str]]:
    """Each further file's columns by their joined names. A name that is taken gets its file's.

    So adding a file never renames a column.
    """
    files = [table.name for table in tables]
    taken, found = set(map(_key, own)), []
    for index, table in enumerate(tables):
        file = table.name
        if file in files[:index] and table.path:
            file = f"{table.path.parent.name}/{file}"
        titles = {}
        for title in table.names:
            name, number = f"{title} ({file})" if _key(title) in taken else title, 1
            while _key(name) in taken:
                number += 1
                name = f"{title} ({file} {number})"
            taken.add(_key(name))
            titles[name] = title
        found.append(titles)
    return found


@dataclass(frozen=True, eq=False)
class Part:
    table: Table
    titles: dict[str, str]  # each joined column's name in its own file
    found: Integers  # its row for each of the main table's, or -1

    def take(self, rows: Integers, progress: Progress = unwatched) -> dict[str, buffers.Column]:
        own = self.found[rows]
        present = own >= 0
        cells = self.table.take(own[present], progress) if present.any() else self.table.head.slice(0, 0)
        places = buffers.index_array(np.where(present, np.cumsum(present) - 1, -1))
        return {name: cells[title].take(places) for name, title in self.titles.items()}

    def read(self, names: Sequence[str], numeric: Collection[str]) -> dict[str, buffers.Column]:
        wanted = {name: self.titles[name] for name in names if name in self.titles}
        if not wanted:
            return {}
        cells = self.table.read(list(wanted.values()), [wanted[name] for name in wanted if name in numeric])
        places = buffers.index_array(self.found)
        return {name: cells[title].take(places) for name, title in wanted.items()}


class ScoredTable(Table):
    """Where a further file lacks a row, its cells are empty."""

    def __init__(self, main: Table, parts: Sequence[Part]) -> None:
        self.main, self.parts = main, parts
        self.name, self.path, self.sheets, self.sheet = main.name, main.path, main.sheets, main.sheet
        self.has_header, self.remarks = main.has_header, main.remarks
        self.estimated_rows = main.estimated_rows
        self.head = self._widened(main.head, np.arange(main.head.num_rows), unwatched)

    def part_of(self, name: str) -> Part | None:
        return next((part for part in self.parts if name in part.titles), None)

    def renamed_among(self, kept: Sequence[bool]) -> dict[str, str]:
        """What the joined columns are called once only the `kept` files are left."""
        parts = [part for part, is_kept in zip(self.parts, kept, strict=True) if is_kept]
        after = joined_titles(self.main.names, [part.table for part in parts])
        return {
            old: new
            for part, titles in zip(parts, after, strict=True)
            for new, title in titles.items()
            for old in part.titles
            if part.titles[old] == title
        }

    def _widened(self, cells: pa.Table, rows: Integers, progress: Progress) -> pa.Table:
        for part in self.parts:
            for name, column in part.take(rows, lambda _share: progress(1.0)).items():
                cells = cells.append_column(name, column)
        return cells

    def _added(self, names: Sequence[str], numeric: Collection[str]) -> dict[str, buffers.Column]:
        return {name: column for part in self.parts for name, column in part.read(names, numeric).items()}

    def batches(self, names: Sequence[str], progress: Progress = unwatched) -> Iterator[pa.Table]:
        return self.typed_batches(names, (), progress)

    def typed_batches(
        self, names: Sequence[str], numeric: Collection[str] = (), progress: Progress = unwatched
    ) -> Iterator[pa.Table]:
        added, start = self._added(names, numeric), 0
        if not (own := [name for name in names if name not in added]):
            yield pa.Table.from_arrays([added[name] for name in names], list(names))
            return
        for batch in self.main.typed_batches(own, [name for name in own if name in numeric], progress):
            cells = [added[n].slice(start, batch.num_rows) if n in added else batch[n] for n in names]
            yield pa.Table.from_arrays(cells, list(names))
            start += batch.num_rows

    def read(
        self, names: Sequence[str], numeric: Collection[str] = (), progress: Progress = unwatched
    ) -> pa.Table:
        added = self._added(names, numeric)
        own = [name for name in names if name not in added]
        cells = self.main.read(own, [name for name in own if name in numeric], progress) if own else {}
        return pa.Table.from_arrays([added[n] if n in added else cells[n] for n in names], list(names))

    @property
    def takes_a_pass(self) -> bool:
        return any(table.takes_a_pass for table in (self.main, *(part.table for part in self.parts)))

    def take(self, rows: Integers, progress: Progress = unwatched) -> pa.Table:
        return self._widened(self.main.take(rows, progress), rows, progress)

    def place(self, row: int) -> Message:
        return self.main.place(row)
