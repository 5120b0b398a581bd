"""SPSS and Stata files, with their value labels."""

import warnings
from collections.abc import Callable, Mapping
from typing import Any

import pyreadstat

from evalgui.files import limits
from evalgui.files.formats.access import protected
from evalgui.files.formats.cells import as_text, column_of, table_of, whole_if_possible
from evalgui.files.formats.text import codec_name
from evalgui.files.table import FileSource, Table
from evalgui.messages import Message, listed
from evalgui.progress import Progress


def read_spss(source: FileSource, progress: Progress) -> Table:
    with source.path.open("rb") as file:
        if b"ENCRYPTED" in file.read(20):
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
    names, columns, labelled = [], [], []
    for done, (variable, stored) in enumerate(variables.items()):
        progress(done / len(variables))
        values = [None if value != value else value for value in stored]  # NaN is missing
        labels: Mapping[object, str] = about.variable_value_labels.get(variable, {})
        present = set(values) - {None}
        fully_labelled = bool(present) and present <= labels.keys()
        # Two classes are shown by name. More may be a rating scale, whose numbers are the score.
        if fully_labelled and len({labels[value] for value in present}) == len(present) <= 2:
            values = list(map(labels.get, values))
            labelled.append(variable)
        names.append(variable)
        columns.append(whole_if_possible(column_of(values)))
        if fully_labelled and variable not in labelled:
            names.append(f"{variable} (label)")
            columns.append(column_of(None if value is None else as_text(labels[value]) for value in values))
    table = table_of(name, names, columns)
    if labelled:
        table.remarks = (
            Message("value_labels", "Value labels stand for the codes in {names}.", names=listed(labelled)),
        )
    return table
