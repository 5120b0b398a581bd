"""Files, folders and patterns on this computer, read one after another as a single table."""

import glob
from collections.abc import Collection, Generator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

import pyarrow as pa

from evalgui.core.arrays import Booleans, Integers, positions_of
from evalgui.messages import InputError, Message
from evalgui.progress import Progress, stage
from evalgui.tables.access import no_rows, reading
from evalgui.tables.buffers import repeated
from evalgui.tables.filtered_table import rows_of
from evalgui.tables.folders import PARQUET_SUFFIXES, files_in, is_bookkeeping, partition_of
from evalgui.tables.opening import SUFFIXES, open_table
from evalgui.tables.places import exists
from evalgui.tables.table import FileSource, MemoryTable, Table
from evalgui.tables.tally_format import description_of
from evalgui.tallying.request import Request


def find_paths(sources: Sequence[str]) -> list[Path]:
    """Patterns are filled in here, as Windows' shells leave that to the program. Each path comes once."""
    found: dict[Path, Path] = {}
    for source in sources:
        path = Path(source).expanduser()
        with reading(path.name or source):
            start, pattern = split_pattern(path)
            whole = str(Path(glob.escape(str(start)), pattern))
            matches = sorted(glob.glob(whole, recursive=True)) if glob.has_magic(pattern) else []  # noqa: PTH207
            paths = [match for match in map(Path, matches) if not is_bookkeeping(match)] or [path]
            # A folder that a pattern finds may hold other files that it finds.
            files = set(paths)
            for one in (one for one in paths if files.isdisjoint(one.parents)):
                for part in _parts_of(one):
                    found.setdefault(part.resolve(strict=True), part.absolute())
    return [path for real, path in found.items() if found.keys().isdisjoint(real.parents)]


def split_pattern(path: Path) -> tuple[Path, str]:
    """The start of a path that exists, such as run[1], and the rest, which alone can be a pattern."""
    start = next(filter(exists, (path, *path.parents)), Path(path.anchor))
    return start, "/".join(path.parts[len(start.parts) :])


def _parts_of(path: Path) -> list[Path]:
    """The tables at a path. A folder of Parquet parts is one table; in others each file is one."""
    if not path.is_dir():
        return [path]
    files = list(filter(Path.is_file, files_in(path)))
    parquet = [file for file in files if file.suffix.lower() in (*PARQUET_SUFFIXES, "")]
    if parquet:
        return parquet if description_of(parquet[0]) else [path]
    return [file for file in files if file.suffix.lower() in SUFFIXES] or [path]


@dataclass(frozen=True)
class Batch:
    cells: pa.Table
    table: Table
    start: int
    is_one_of_many: bool
    rows: Integers | None = None  # where a filter has cut the batch down, the rows that it kept

    def first_cells(self, name: str) -> pa.ChunkedArray:
        return self.table.head[name] if name in self.table.names else self.cells[name].slice(0, 0)

    def place_in_file(self, row: int) -> Message:
        place = self.table.place(row)
        if not self.is_one_of_many:
            return place
        return Message("place_in_file", "{place} of {file}", place=place, file=self.table.name)

    def place(self, row: int) -> Message:
        return self.place_in_file(self.start + (row if self.rows is None else int(self.rows[row])))

    def only(self, kept: Booleans) -> "Batch":
        return replace(self, cells=rows_of(self.cells, kept), rows=positions_of(kept))


class _FirstRows(MemoryTable):
    """The first rows of the first file, from which the columns' roles are inferred."""

    def __init__(self, table: Table, cells: pa.Table) -> None:
        super().__init__(table.name, cells)
        self._table, self.has_header = table, table.has_header
        self.sheets, self.sheet, self.is_text = table.sheets, table.sheet, table.is_text

    def place(self, row: int) -> Message:
        return self._table.place(row)


class Files:
    def __init__(self, paths: Sequence[Path], request: Request) -> None:
        self._sources = [FileSource(path, request.encoding, request.sheet) for path in paths]
        first = next(((source, table) for source in self._sources if (table := self._open(source))), None)
        if first is None:
            raise no_rows(paths[0].name)
        self._first_source, self._first = first
        partition = _partition(self._first_source.path, self._first)
        self.head: Table = _FirstRows(self._first, _with_partition(self._first.head, partition))

    def _open(self, source: FileSource) -> Table | None:
        """Open a source. Returns None for an empty one among several, as a job may write such parts."""
        try:
            table = open_table(source)
        except InputError as error:
            if error.code in ("no_rows", "empty") and len(self._sources) > 1:
                return None
            raise
        if not table.has_rows:
            raise InputError(
                "tally_among_data",
                "{file} is a tally and other sources are not; tally those first, then combine the tallies.",
                file=table.name,
            )
        return table

    def batches(self, names: Sequence[str], numeric: Collection[str], progress: Progress) -> Generator[Batch]:
        count = len(self._sources)
        for index, source in enumerate(self._sources):
            table = self._first if source is self._first_source else self._open(source)
            if table is None:
                continue
            partition = {key: value for key, value in _partition(source.path, table).items() if key in names}
            stored = {name: table.find(name) for name in names if name not in partition}
            hinted = {stored[name] for name in numeric if name in stored}
            own = stage(progress, index / count, (index + 1) / count)
            batch = Batch(table.head.slice(0, 0), table, 0, count > 1)
            with closing(table.typed_batches(list(stored.values()), hinted, own)) as parts:
                for part in parts:
                    cells = _with_partition(part.rename_columns(list(stored)), partition)
                    batch = replace(batch, cells=cells, start=batch.start + len(batch.cells))
                    yield batch


def _partition(path: Path, table: Table) -> dict[str, str | None]:
    """The columns that folder names such as month=3 add."""
    return partition_of((path if path.is_dir() else path.parent).parts, table.names)


def _with_partition(cells: pa.Table, partition: dict[str, str | None]) -> pa.Table:
    rows = len(cells)
    for key, value in partition.items():
        cells = cells.append_column(key, repeated(value, rows))
    return cells
