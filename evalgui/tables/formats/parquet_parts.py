"""The files that make up a Parquet table, and their batches of rows."""

from collections.abc import Generator
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from evalgui.messages import InputError
from evalgui.tables import limits
from evalgui.tables.access import protected
from evalgui.tables.formats.arrow_columns import plain_type
from evalgui.tables.formats.header import unique_names

_NO_PARTITION = "__HIVE_DEFAULT_PARTITION__"


def part_paths(folder: Path) -> list[Path]:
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
class ParquetPart:
    path: Path
    metadata: pq.FileMetaData
    stored: dict[str, str]  # each column's name in the file
    schema: pa.Schema  # with the partition's columns
    partition: dict[str, str]  # from folder names such as month=3
    size: int  # of the cells, unpacked

    @classmethod
    def of(cls, path: Path, root: Path) -> "ParquetPart":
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

    def batches(self, schema: pa.Schema, rows: int, group: int | None = None) -> Generator[pa.Table]:
        wanted = [name for name in schema.names if name in self.stored]
        stored = [self.stored[name] for name in wanted]
        coded = [self.stored[name] for name in wanted if pa.types.is_dictionary(schema.field(name).type)]
        repeats_names = len(set(self.stored.values())) < len(self.stored)
        groups = None if group is None else [group]
        with pa.OSFile(str(self.path)) as file:
            parquet = pq.ParquetFile(
                file,
                metadata=self.metadata,
                read_dictionary=None if repeats_names else coded,
                buffer_size=2**16,
                pre_buffer=False,
                page_checksum_verification=True,
            )
            for batch in parquet.iter_batches(
                rows, groups, None if repeats_names else stored, use_threads=group is None
            ):
                batch.validate(full=True)  # the reader does not check that text is UTF-8
                found = batch.columns if repeats_names else batch.select(stored).columns
                cells = dict(zip(self.stored if repeats_names else wanted, found, strict=True))
                columns = [
                    cells[name] if name in cells else _repeated(self.partition[name], len(batch))
                    for name in schema.names
                ]
                yield pa.Table.from_arrays(list(map(cast, columns, schema.types)), schema=schema)


def cast(cells: pa.Array, kind: pa.DataType) -> pa.Array:
    return cells if cells.type == kind else cells.cast(kind)
