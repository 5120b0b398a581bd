"""A Parquet file, or a folder of parts, as a table that reads only the columns in use."""

import threading
from collections.abc import Collection, Generator, Iterable, Sequence
from contextlib import closing
from pathlib import Path

import numpy as np
import pyarrow as pa

from evalgui.core.arrays import Integers, in_parallel
from evalgui.messages import N_, InputError, Message, quoted
from evalgui.progress import Progress, unwatched
from evalgui.tables import limits
from evalgui.tables.access import Snapshot, no_rows
from evalgui.tables.buffers import cast
from evalgui.tables.formats.arrow_columns import check_cells
from evalgui.tables.formats.parquet_parts import ParquetPart, part_paths
from evalgui.tables.table import HEAD_ROWS, FileSource, Table, has_few_values, take_rows

_BATCH_ROWS = 2**17
_CLOSE_PARTS = 8
_BATCH_BYTES = 32 * limits.MEGABYTE


def read(source: FileSource, progress: Progress) -> Table:
    return ParquetTable(source.path, progress)


class ParquetTable(Table):
    def __init__(self, path: Path, progress: Progress) -> None:
        self.name = path.name
        self.path = path
        paths = part_paths(path) if path.is_dir() else [path]
        self._snapshot = Snapshot(self.name, paths)
        self._cache_lock = threading.Lock()
        self._cache: list[pa.Table] | None = None
        with self._snapshot.reading():
            parts = []
            for done, part_path in enumerate(paths):
                progress(done / len(paths))
                parts.append(ParquetPart.of(part_path, path))
            self._parts = [part for part in parts if part.metadata.num_rows]
            self.estimated_rows = self._count = sum(part.metadata.num_rows for part in parts)
            if not self._parts:
                raise no_rows(self.name)
            self._schema = self._common_schema()
            self._row_size = max(sum(part.size for part in parts) // self._count, 4 * len(self._schema), 1)
            self.head = self._read_head()
            self.written_names = self._parts[0].stored
            self.ordered_categories = self._parts[0].ordered_categories()
        # The more rows, the more memory their scores have taken already.
        self._room = limits.LARGEST_CACHE - 8 * self._count
        self._too_large_to_cache = self._row_size * self._count > self._room
        if len(paths) > 1:
            template = N_("{count:,} Parquet files are read as one table.")
            self.remarks = (Message("parts", template, count=len(paths)),)

    def _common_schema(self) -> pa.Schema:
        schema = self._parts[0].schema
        for part in self._parts[1:]:
            try:
                common = pa.unify_schemas([schema, part.schema], promote_options="permissive")
            except pa.ArrowException:
                common = None
            if common is None or not len(common) == len(schema) == len(part.schema):
                raise InputError(
                    "parts_differ",
                    "In {file}, {part} has different columns from {first}; open one file, or remove the one "
                    "that differs.",
                    file=self.name,
                    part=quoted(part.path.name),
                    first=quoted(self._parts[0].path.name),
                )
            schema = common
        return schema

    def _read_head(self) -> pa.Table:
        count = max(min(HEAD_ROWS, limits.LARGEST_HEAD // self._row_size), 1)
        first: list[pa.Table] = []
        # Small steps, since repeated long text takes far more room than the metadata says.
        with closing(self._batches(self._schema, unwatched, rows=min(count, 250))) as batches:
            for batch in batches:
                first.append(batch)
                if sum(map(len, first)) >= count or sum(part.nbytes for part in first) > limits.LARGEST_HEAD:
                    break
        head = pa.concat_tables(first).slice(0, count).combine_chunks()
        check_cells(self.name, head)
        return head

    def _batch_rows(self, schema: pa.Schema) -> int:
        row_size = self.head.select(schema.names).nbytes // len(self.head) + 1
        return max(min(_BATCH_ROWS, _BATCH_BYTES // row_size), 1)

    def _batches(self, schema: pa.Schema, progress: Progress, rows: int = 0) -> Generator[pa.Table]:
        rows, done = rows or self._batch_rows(schema), 0
        with self._snapshot.reading():
            for part in self._parts:
                with closing(part.batches(schema, rows)) as batches:
                    yield from self._watched(batches, done, progress)
                done += part.metadata.num_rows

    def batches(self, names: Sequence[str], progress: Progress = unwatched) -> Generator[pa.Table]:
        schema = pa.schema(map(self._schema.field, dict.fromkeys(names or self.names[:1])))
        with closing(self._batches(schema, progress)) as batches:
            yield from (batch.select(names) for batch in batches)

    def typed_batches(
        self, names: Sequence[str], numeric: Collection[str] = (), progress: Progress = unwatched
    ) -> Generator[pa.Table]:
        with closing(self._batches(self._coded_schema(names or self.names[:1]), progress)) as batches:
            yield from (batch.select(names) for batch in batches)

    def _coded_schema(self, names: Sequence[str]) -> pa.Schema:
        return pa.schema((name, self._type_of(name)) for name in dict.fromkeys(names))

    def _type_of(self, name: str) -> pa.DataType:
        cells = self.head[name]
        is_text = cells.type in (pa.string(), pa.large_string())
        return pa.dictionary(pa.int32(), pa.string()) if is_text and has_few_values(cells) else cells.type

    def _cached(self, progress: Progress) -> list[pa.Table] | None:
        """All cells, kept if they are of modest size, since Parquet has no quick way to single rows."""
        with self._cache_lock:
            if self._cache is None and not self._too_large_to_cache:
                cache, size = [], 0
                with closing(self._batches(self._coded_schema(self.names), progress)) as batches:
                    for batch in batches:
                        cache.append(batch)
                        size += batch.nbytes
                        # Judged by the rows so far, so that a huge file is given up early.
                        if size / sum(map(len, cache)) * self._count > self._room:
                            self._too_large_to_cache = True
                            return None
                self._cache = cache
            return self._cache

    @property
    def takes_a_pass(self) -> bool:
        return self._too_large_to_cache

    def take(self, rows: Integers, progress: Progress = unwatched) -> pa.Table:
        if not len(rows):
            return self.head.slice(0, 0)
        self._snapshot.check()
        # Rows that lie close together, such as the first that a filter keeps, are not worth reading all for.
        are_close = self.is_long and rows.max() - rows.min() < self._count // _CLOSE_PARTS
        cache = self._cache if are_close else self._cached(progress)
        cells = take_rows(cache, rows) if cache else self._from_groups(rows, progress)
        return pa.Table.from_arrays(list(map(cast, cells.columns, self._schema.types)), schema=self._schema)

    def _from_groups(self, rows: Integers, progress: Progress) -> pa.Table:
        """Read the rows from just the row groups that hold them, each as far as the last of them."""
        wanted, places = np.unique(np.asarray(rows, np.int64), return_inverse=True)
        schema = self._coded_schema(self.names)
        size = self._batch_rows(schema)
        groups = [(part, at) for part in self._parts for at in range(part.metadata.num_row_groups)]
        starts = np.cumsum([0, *(part.metadata.row_group(at).num_rows for part, at in groups)])
        firsts = wanted.searchsorted(starts)

        def from_group(index: int) -> pa.Table:
            (part, at), start = groups[index], int(starts[index])
            with closing(part.batches(schema, size, at)) as batches:
                watched = self._watched(batches, start, progress)
                return take_rows(watched, wanted[firsts[index] : firsts[index + 1]] - start)

        with self._snapshot.reading():
            found = in_parallel(from_group, np.flatnonzero(np.diff(firsts)).tolist(), self._count)
        return take_rows(found, places)

    def _watched(self, batches: Iterable[pa.Table], done: int, progress: Progress) -> Generator[pa.Table]:
        for batch in batches:
            done += len(batch)
            progress(done / self._count)
            yield batch
