"""SPSS and Stata files, with their value labels."""

import warnings
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyreadstat

from evalgui.messages import N_, Message, listed
from evalgui.progress import Progress, unwatched
from evalgui.tables import limits
from evalgui.tables.access import first_bytes, protected
from evalgui.tables.buffers import Column, is_number, whole_if_possible
from evalgui.tables.formats.arrow_columns import checked_cells, column_of
from evalgui.tables.formats.text import codec_name
from evalgui.tables.table import FileSource, MemoryTable, Table


class LabelledTable(MemoryTable):
    """Labels stand in for their codes, except where numbers are asked for: a rating scale is a score."""

    def __init__(self, name: str, cells: pa.Table, codes: Mapping[str, Column]) -> None:
        super().__init__(name, cells)
        self._codes = codes
        if codes:
            template = N_("Value labels replace the codes in {names}.")
            self.remarks = (Message("value_labels", template, names=listed(codes)),)

    def value_labels(self, name: str) -> Mapping[float, str]:
        if name not in self._codes or not is_number(self._codes[name].type):
            return {}
        pairs = zip(
            pc.unique(self._codes[name]).to_pylist(), pc.unique(self._cells[name]).to_pylist(), strict=True
        )
        return {float(code): label for code, label in pairs if code is not None}

    def read(
        self, names: Sequence[str], numeric: Collection[str] = (), progress: Progress = unwatched
    ) -> pa.Table:
        coded = self._codes.keys() & numeric
        columns = [self._codes[name] if name in coded else self._cells[name] for name in names]
        return pa.Table.from_arrays(columns, names)


def read_spss(source: FileSource, progress: Progress) -> Table:
    if b"ENCRYPTED" in first_bytes(source.path, 20):
        raise protected(source.path.name)
    return _read(pyreadstat.read_sav, source, progress)


def read_stata(source: FileSource, progress: Progress) -> Table:
    return _read(pyreadstat.read_dta, source, progress)


def _load(reader: Callable[..., Any], source: FileSource, **options: object) -> Any:
    encoding = codec_name(source.encoding).upper() if source.encoding else None
    # A file object, since the library cannot open every Chinese path on Windows.
    with source.path.open("rb") as file, warnings.catch_warnings(action="ignore"):
        try:
            return reader(file, output_format="dict", encoding=encoding, **options)
        except pyreadstat.ReadstatError as error:
            if "encoding" in str(error) or "character set" in str(error):
                raise UnicodeError(str(error)) from error
            raise


def _read(reader: Callable[..., Any], source: FileSource, progress: Progress) -> Table:
    name = source.path.name
    _, about = _load(reader, source, metadataonly=True)
    limits.check_columns(name, about.number_columns)
    limits.check_in_memory(name, 8 * about.number_columns * (about.number_rows or 0))
    variables, about = _load(reader, source)
    columns, codes = [], {}
    for done, (variable, stored) in enumerate(variables.items()):
        progress(done / len(variables))
        values = [None if value != value else value for value in stored]  # NaN is missing
        labels: Mapping[object, str] = about.variable_value_labels.get(variable, {})
        cells = whole_if_possible(column_of(values))
        present = set(values) - {None}
        # Where only some values have a label, or two share one, the numbers are the data.
        if present and present <= labels.keys() and len(set(map(labels.get, present))) == len(present):
            codes[variable], cells = cells, column_of(map(labels.get, values))
        columns.append(cells)
    return LabelledTable(name, checked_cells(name, list(variables), columns), codes)
