"""The files that make up a Parquet table, and their batches of rows."""

from collections.abc import Generator
from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from evalgui.messages import InputError
from evalgui.tables import limits
from evalgui.tables.access import first_bytes, protected
from evalgui.tables.buffers import cast, repeated
from evalgui.tables.folders import PARQUET_SUFFIXES, files_in, partition_of
from evalgui.tables.formats.arrow_columns import is_ordered, ordered_words, plain_type
from evalgui.tables.formats.header import unique_names


def part_paths(folder: Path) -> list[Path]:
    if (folder / "_temporary").exists():
        raise InputError(
            "unfinished",
            "{file} is still being written; open it when the writing has finished.",
            file=folder.name,
        )
    if (folder / "_delta_log").exists() or (folder / ".hoodie").exists():
        raise InputError(
            "versioned_table",
            "{file} keeps old versions of its rows together with the current ones; export it as plain "
            "Parquet.",
            file=folder.name,
        )
    paths = list(filter(_is_parquet, files_in(folder)))
    if not paths:
        raise InputError(
            "folder", "{file} is a folder with no Parquet files in it; choose a file.", file=folder.name
        )
    return paths


def _is_parquet(path: Path) -> bool:
    return path.suffix.lower() in PARQUET_SUFFIXES if path.suffix else first_bytes(path, 4) == b"PAR1"


@dataclass(frozen=True)
class ParquetPart:
    path: Path
    metadata: pq.FileMetaData
    stored: dict[str, str]  # each column's name in the file
    schema: pa.Schema  # with the partition's columns
    partition: dict[str, str | None]  # from folder names such as month=3
    size: int  # of the cells, unpacked

    @classmethod
    def of(cls, path: Path, root: Path) -> "ParquetPart":
        if first_bytes(path, 4) == b"PARE":
            raise protected(path.name)
        with pa.OSFile(str(path)) as file:
            parquet = pq.ParquetFile(file)
            metadata, written = parquet.metadata, parquet.schema_arrow
        limits.check_columns(root.name, len(written))
        size = sum(metadata.row_group(at).total_byte_size for at in range(metadata.num_row_groups))
        limits.check_unpacked(path.name, path.stat().st_size, size)
        stored = dict(zip(unique_names(written.names), written.names, strict=True))
        partition = partition_of(path.relative_to(root).parts[:-1], stored)
        fields = [(name, plain_type(kind)) for name, kind in zip(stored, written.types, strict=True)]
        schema = pa.schema(fields + [(key, pa.string()) for key in partition])
        return cls(path, metadata, stored, schema, partition, size)

    def ordered_categories(self) -> dict[str, tuple[str, ...]]:
        """The words of each ordered column. Its first row comes with all of them."""
        with pa.OSFile(str(self.path)) as file:
            parquet = pq.ParquetFile(file, buffer_size=2**16, pre_buffer=False)
            kinds = zip(self.stored, parquet.schema_arrow.types, strict=True)
            ordered = [name for name, kind in kinds if is_ordered(kind)]
            firsts = {name: next(parquet.iter_batches(1, columns=[self.stored[name]])) for name in ordered}
        return {name: ordered_words(first.column(0)) for name, first in firsts.items()}

    def batches(self, schema: pa.Schema, rows: int, group: int | None = None) -> Generator[pa.Table]:
        wanted = [name for name in schema.names if name in self.stored]
        added = [name for name in schema.names if name not in self.stored]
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
                cells |= {key: repeated(self.partition[key], len(batch)) for key in added}
                columns = map(cells.get, schema.names)
                yield pa.Table.from_arrays(list(map(cast, columns, schema.types)), schema=schema)
