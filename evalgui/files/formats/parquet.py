"""A Parquet file, or a folder of parts, as a table that reads only the columns in use."""

import threading
from collections.abc import Collection, Generator, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from evalgui.core.arrays import Integers
from evalgui.files import limits
from evalgui.files.formats.access import Snapshot, no_rows, protected
from evalgui.files.formats.cells import check_cells, plain_type
from evalgui.files.formats.header import unique_names
from evalgui.files.table import HEAD_ROWS, FileSource, Table, has_few_values, take_rows
from evalgui.messages import InputError, Message, quoted
from evalgui.progress import Progress, unwatched

_BATCH_ROWS = 2**19
_BATCH_BYTES = 32 * limits.MEGABYTE
_NO_PARTITION = "__HIVE_DEFAULT_PARTITION__"


def read(source: FileSource, progress: Progress) -> Table:
    return ParquetTable(source.path, progress)


def _part_paths(folder: Path) -> list[Path]:
    if (folder / "_temporary").exists():
        raise InputError(
            "unfinished", "{file} is still being written; open it when its job has ended.", file=folder.name
        )
    if (folder / "_delta_log").exists() or (folder / ".hoodie").exists():
        raise InputError(
            "versioned_table",
            "{file} keeps old versions of its rows beside the current ones; export it as plain Parquet.",
            file=folder.name,
        )
    paths = _parts_in(folder)
    if not paths:
        raise InputError(
            "folder", "{file} is a folder with no Parquet files in it; choose a file.", file=folder.name
        )
    return paths


def _parts_in(folder: Path) -> list[Path]:
    paths = []
    for path in sorted(folder.iterdir()):
        if path.name.startswith(("_", ".")) and "=" not in path.name:
            continue
        if path.is_dir():
            paths += _parts_in(path) if "=" in path.name else []
        elif path.suffix.lower() in (".parquet", ".parq", ".pq") or (not path.suffix and _is_parquet(path)):
            paths.append(path)
    return paths


def _is_parquet(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(4) == b"PAR1"


def _repeated(value: str, count: int) -> pa.Array:
    if value == _NO_PARTITION:
        return pa.nulls(count, pa.string())
    data = value.encode()
    offsets = np.arange(count + 1, dtype=np.int32) * len(data)
    return pa.Array.from_buffers(
        pa.string(), count, [None, pa.py_buffer(offsets), pa.py_buffer(data * count)]
    )


@dataclass(frozen=True)
class _Part:
    path: Path
    metadata: pq.FileMetaData
    stored: dict[str, str]  # each column's name in the file
    schema: pa.Schema  # with the partition's columns
    partition: dict[str, str]  # from folder names such as month=3
    size: int  # of the cells, unpacked

    @classmethod
    def of(cls, path: Path, root: Path) -> "_Part":
        with path.open("rb") as file:
            if file.read(4) == b"PARE":
                raise protected(path.name)
        with pa.OSFile(str(path)) as file:
            parquet = pq.ParquetFile(file)
            metadata, written = parquet.metadata, parquet.schema_arrow
        limits.check_columns(root.name, len(written))
        size = sum(metadata.row_group(at).total_byte_size for at in range(metadata.num_row_groups))
        limits.check_unpacked(path.name, path.stat().st_size, size)
        stored = dict(zip(unique_names(written.names), written.names, strict=True))
        folders = (unquote(name).partition("=") for name in path.relative_to(root).parts[:-1])
        partition = {key: value for key, _, value in folders if key and key not in stored}
        fields = [(name, plain_type(kind)) for name, kind in zip(stored, written.types, strict=True)]
        schema = pa.schema(fields + [(key, pa.string()) for key in partition])
        return cls(path, metadata, stored, schema, partition, size)

    def batches(self, schema: pa.Schema, rows: int) -> Generator[pa.Table]:
        wanted = [name for name in schema.names if name in self.stored]
        stored = [self.stored[name] for name in wanted]
        coded = [self.stored[name] for name in wanted if pa.types.is_dictionary(schema.field(name).type)]
        repeats_names = len(set(self.stored.values())) < len(self.stored)
        with pa.OSFile(str(self.path)) as file:
            parquet = pq.ParquetFile(
                file,
                metadata=self.metadata,
                read_dictionary=None if repeats_names else coded,
                buffer_size=2**16,
                pre_buffer=False,
                page_checksum_verification=True,
            )
            for batch in parquet.iter_batches(rows, columns=None if repeats_names else stored):
                batch.validate(full=True)  # the reader does not check that text is UTF-8
                found = batch.columns if repeats_names else batch.select(stored).columns
                cells = dict(zip(self.stored if repeats_names else wanted, found, strict=True))
                columns = [
                    cells[name] if name in cells else _repeated(self.partition[name], len(batch))
                    for name in schema.names
                ]
                yield pa.Table.from_arrays(list(map(_cast, columns, schema.types)), schema=schema)


def _cast(cells: pa.Array, kind: pa.DataType) -> pa.Array:
    return cells if cells.type == kind else cells.cast(kind)


class ParquetTable(Table):
    def __init__(self, path: Path, progress: Progress) -> None:
        self.name = path.name
        self.path = path
        paths = _part_paths(path) if path.is_dir() else [path]
        self._snapshot = Snapshot(self.name, paths)
        self._cache_lock = threading.Lock()
        self._cache: list[pa.Table] | None = None
        with self._snapshot.reading():
            parts = []
            for done, part_path in enumerate(paths):
                progress(done / len(paths))
                parts.append(_Part.of(part_path, path))
            self._parts = [part for part in parts if part.metadata.num_rows]
            self._count = sum(part.metadata.num_rows for part in parts)
            if not self._parts:
                raise no_rows(self.name)
            limits.check_rows(self.name, self._count)
            self._schema = self._common_schema()
            self._row_size = max(sum(part.size for part in parts) // self._count, 4 * len(self._schema), 1)
            self.head = self._read_head()
        self._too_large_to_cache = self._row_size * self._count > limits.LARGEST_CACHE
        if len(paths) > 1:
            self.remarks = (
                Message("parts", "{count:,} Parquet files are read as one table.", count=len(paths)),
            )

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
                    "In {file}, {part} has other columns than {first}; open one file, or remove the odd one.",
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

    def _batches(self, schema: pa.Schema, progress: Progress, rows: int = 0) -> Generator[pa.Table]:
        if not rows:
            row_size = self.head.select(schema.names).nbytes // len(self.head) + 1
            rows = max(min(_BATCH_ROWS, _BATCH_BYTES // row_size), 1)
        done = 0
        with self._snapshot.reading():
            for part in self._parts:
                with closing(part.batches(schema, rows)) as batches:
                    for batch in batches:
                        done += len(batch)
                        progress(done / self._count)
                        yield batch

    def batches(self, names: Sequence[str], progress: Progress = unwatched) -> Iterator[pa.Table]:
        schema = pa.schema(map(self._schema.field, dict.fromkeys(names or self.names[:1])))
        with closing(self._batches(schema, progress)) as batches:
            yield from (batch.select(names) for batch in batches)

    def read(
        self, names: Sequence[str], numeric: Collection[str] = (), progress: Progress = unwatched
    ) -> pa.Table:
        schema = pa.schema((name, self._type_of(name)) for name in dict.fromkeys(names or self.names[:1]))
        return pa.concat_tables(self._batches(schema, progress)).select(names)

    def _type_of(self, name: str) -> pa.DataType:
        cells = self.head[name]
        is_text = cells.type in (pa.string(), pa.large_string())
        return pa.dictionary(pa.int32(), pa.string()) if is_text and has_few_values(cells) else cells.type

    def _cached(self, progress: Progress) -> list[pa.Table] | None:
        """All cells, where they are of modest size. Parquet has no quick way to single rows."""
        with self._cache_lock:
            if self._cache is None and not self._too_large_to_cache:
                cache, size = [], 0
                schema = pa.schema((name, self._type_of(name)) for name in self.names)
                with closing(self._batches(schema, progress)) as batches:
                    for batch in batches:
                        cache.append(batch)
                        size += batch.nbytes
                        # Judged by the rows so far, so that a huge file is given up early.
                        if size / sum(map(len, cache)) * self._count > limits.LARGEST_CACHE:
                            self._too_large_to_cache = True
                            return None
                self._cache = cache
            return self._cache

    def take(self, rows: Integers, progress: Progress = unwatched) -> pa.Table:
        if not len(rows):
            return self.head.slice(0, 0)
        self._snapshot.check()
        if cache := self._cached(progress):
            cells = take_rows(cache, rows)
        else:
            with closing(self._batches(self._schema, progress)) as batches:
                cells = take_rows(batches, rows)
            self._snapshot.check()
        return pa.Table.from_arrays(list(map(_cast, cells.columns, self._schema.types)), schema=self._schema)
