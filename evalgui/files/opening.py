"""A file becomes a table."""

import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet

from evalgui.files.table import MemoryTable, Source, Table
from evalgui.messages import InputError
from evalgui.progress import Progress, unwatched

SUFFIXES = (".csv", ".tsv", ".parquet")
ENCODINGS = ("utf-8", "gb18030", "utf-16")


def open_table(source: Source, progress: Progress = unwatched) -> Table:
    if isinstance(source, Table):
        return source
    path = source.path
    try:
        if path.suffix == ".parquet":
            cells = pyarrow.parquet.ParquetFile(path).read()
        else:
            parsing = pyarrow.csv.ParseOptions("\t" if path.suffix != ".csv" else ",", newlines_in_values=True)
            reading = pyarrow.csv.ReadOptions(encoding=source.encoding or "utf8")
            names = pyarrow.csv.open_csv(path, reading, parsing).schema.names
            as_text = pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()))
            cells = pyarrow.csv.read_csv(path, reading, parsing, as_text)
    except (OSError, pa.ArrowException) as error:
        raise InputError("unreadable", "{file} cannot be read; save it again.", file=path.name) from error
    table = MemoryTable(path.name, cells)
    table.path = path
    return table
