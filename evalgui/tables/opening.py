"""A file, a pasted text or a DataFrame becomes a table."""

import gzip
from importlib import import_module
from pathlib import Path
from typing import Any

from evalgui.messages import InputError
from evalgui.progress import Progress, unwatched
from evalgui.tables.access import Snapshot, empty, first_bytes, reading
from evalgui.tables.folders import PARQUET_SUFFIXES
from evalgui.tables.formats.text import Text, codec_name, is_gzipped
from evalgui.tables.nested_fields import with_fields
from evalgui.tables.table import Source, Table
from evalgui.tables.tally_table import as_tally

# A reader is a module of `formats` and its function. Each is imported when it is first needed.
_TEXT = ("delimited", "read")
_PARQUET = ("parquet", "read")
_WORKBOOK = ("workbook", "read")
_JSON = ("json_files", "read")
_ARFF = ("arff", "read")
_READERS = {
    **dict.fromkeys((".csv", ".tsv", ".tab", ".txt", ".psv", ".dat", ".gz"), _TEXT),
    **dict.fromkeys((".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"), _WORKBOOK),
    **dict.fromkeys(PARQUET_SUFFIXES, _PARQUET),
    **dict.fromkeys((".feather", ".arrow"), ("feather", "read")),
    **dict.fromkeys((".json", ".jsonl", ".ndjson"), _JSON),
    ".arff": _ARFF,
    ".npy": ("numpy_files", "read_npy"),
    ".npz": ("numpy_files", "read_npz"),
    **dict.fromkeys((".sav", ".zsav"), ("labelled", "read_spss")),
    ".dta": ("labelled", "read_stata"),
}
_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
# Known not to be text: asking for their encoding would mislead.
_UNSUPPORTED = {
    *(".pkl", ".pickle", ".joblib", ".pt", ".pth", ".rds", ".rdata", ".mat", ".h5", ".sas7bdat", ".orc"),
    *(".zip", ".7z", ".rar", ".tar", ".bz2", ".xz", ".zst", ".pdf", ".doc", ".docx", ".png", ".jpg"),
}

SUFFIXES: tuple[str, ...] = tuple(_READERS)
ENCODINGS: tuple[str, ...] = (
    *("utf-8", "gb18030", "utf-16", "cp950", "cp1252", "cp932", "cp949"),
    *("cp1250", "cp1251", "utf-16-le", "utf-16-be"),
)

_PREVIEW_BYTES = 8192
_PREVIEW_LINES = 20


def _reader_for(path: Path) -> tuple[str, str]:
    if path.is_dir():
        return _PARQUET
    signature = first_bytes(path, 4)
    if not signature:
        raise empty(path.name)
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix
    reader = _READERS.get(suffix, _TEXT)
    if suffix in _UNSUPPORTED or (is_gzipped(path) and reader not in (_TEXT, _JSON, _ARFF, _PARQUET)):
        raise InputError(
            "unsupported",
            "{file} is a type of file that cannot be opened; unpack it, or save it as CSV, Excel or Parquet.",
            file=path.name,
        )
    # People rename workbooks to .csv, and many systems export text as .xls.
    if reader == _TEXT and signature in _WORKBOOK_SIGNATURES:
        return _WORKBOOK
    if suffix == ".xls" and signature not in _WORKBOOK_SIGNATURES:
        return _TEXT
    return _PARQUET if signature == b"PAR1" and reader == _TEXT and suffix not in _READERS else reader


def open_table(source: Source, progress: Progress = unwatched) -> Table:
    """Large text and Parquet files are read only as far as their first rows."""
    if isinstance(source, Table):
        return source
    path = source.path
    with reading(path.name):
        snapshot = Snapshot(path.name, [path])
        module, function = _reader_for(path)
    read = getattr(import_module(f"evalgui.tables.formats.{module}"), function)
    with snapshot.reading():
        table = with_fields(read(source, progress))
    table.path, table.snapshot = path, snapshot
    table.is_text = (module, function) in (_TEXT, _JSON, _ARFF)
    return as_tally(table)


def table_from_text(text: str, name: str) -> Table:
    """Delimited text, such as cells copied from a spreadsheet."""
    from evalgui.tables.formats.delimited import DelimitedTable

    return DelimitedTable(Text(name, text.encode(errors="replace")))


def table_from_frame(frame: Any, name: str) -> Table:
    """A copy of a pandas DataFrame, a dictionary of columns or an Arrow table."""
    from evalgui.tables.formats import frames

    return with_fields(frames.read(frame, name))


def text_preview(path: Path, encoding: str) -> str:
    """The first lines as this encoding reads them, with a mark for whatever it cannot read."""
    codec = codec_name(encoding)
    with reading(path.name), gzip.open(path) if is_gzipped(path) else path.open("rb") as file:
        start = file.read(_PREVIEW_BYTES)
    lines = start.decode(codec, errors="replace").removeprefix("\ufeff").replace("\0", "\ufffd").splitlines()
    if len(start) == _PREVIEW_BYTES and len(lines) > 1:
        lines.pop()  # it may end in the middle of a character
    return "\n".join(lines[:_PREVIEW_LINES])
