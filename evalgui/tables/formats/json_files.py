"""JSON and JSON Lines."""

import io
import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.json

from evalgui.messages import InputError
from evalgui.progress import Progress, stage
from evalgui.tables import limits
from evalgui.tables.access import empty, no_rows
from evalgui.tables.buffers import Column, is_list, with_text_for
from evalgui.tables.formats.arrow_columns import column_of, passed_over, table_of, written_out
from evalgui.tables.formats.header import SAMPLE_ROWS, find_heading
from evalgui.tables.formats.text import Text
from evalgui.tables.table import FileSource, Table, choose_sheet


def read(source: FileSource, progress: Progress) -> Table:
    """Read one document, or one on each line. The content decides, as the two are often named alike."""
    name = source.path.name
    data = Text.of_file(source.path, source.encoding).whole(stage(progress, 0, 0.3))
    if not data or data.isspace():
        raise empty(name)
    if not _has_a_document_a_line(data):
        return _from_document(name, _parsed(name, data, 1), source.sheet)
    if (cells := _uniform_lines(data)) is not None:
        return table_of(name, cells.column_names, cells.columns)
    lines, records = io.BytesIO(data), []
    for number, line in enumerate(lines, 1):
        if number % 10_000 == 0:
            progress(0.3 + 0.7 * lines.tell() / len(data))
        if line.strip():
            records.append(_parsed(name, line.rstrip(), number))
    return _from_rows(name, records)


def _has_a_document_a_line(data: bytes) -> bool:
    lines = (line for line in io.BytesIO(data) if not line.isspace())
    first = next(lines)
    if next(lines, None) is None:
        return False
    try:
        json.loads(first)
    except ValueError:
        return False
    return True


def _parsed(file: str, data: bytes, first_line: int) -> Any:
    try:
        return json.loads(data.decode())
    except json.JSONDecodeError as error:
        raise InputError(
            "invalid_json",
            "{file}, line {line:,}, is not valid JSON; correct it, or export it again if it is incomplete.",
            file=file,
            line=first_line + error.lineno - 1,
        ) from error


def _uniform_lines(data: bytes) -> pa.Table | None:
    """The lines through pyarrow's fast reader, unless it refuses them or would alter a value."""
    try:
        cells = pyarrow.json.read_json(pa.BufferReader(data))
        fields = [field.with_type(with_text_for(field.type, pa.types.is_timestamp)) for field in cells.schema]
        if fields != list(cells.schema):
            as_written = pyarrow.json.ParseOptions(explicit_schema=pa.schema(fields))
            cells = pyarrow.json.read_json(pa.BufferReader(data), parse_options=as_written)
    except pa.ArrowException:
        return None
    return None if any(map(_has_long_ids, cells.itercolumns())) else cells


def _has_long_ids(cells: Column) -> bool:
    if pa.types.is_struct(cells.type):
        return any(map(_has_long_ids, cells.flatten()))
    if is_list(cells.type):
        return _has_long_ids(pc.list_flatten(cells))
    return pa.types.is_floating(cells.type) and (pc.max(pc.abs(cells)).as_py() or 0) >= 2**53


def _not_a_table(file: str) -> InputError:
    return InputError(
        "not_a_table", "{file} holds no table; save a list with one JSON object for each row.", file=file
    )


def _all_are(kind: type, values: Iterable[object]) -> bool:
    return all(isinstance(value, kind) for value in values)


def _from_columns(file: str, columns: Mapping[str, Iterable[object]]) -> Table:
    limits.check_columns(file, len(columns))
    return table_of(file, list(columns), list(map(column_of, columns.values())))


def _columns_of(file: str, records: Sequence[Mapping[str, object]]) -> dict[str, list[object]]:
    names = dict.fromkeys(key for record in records for key in record)
    limits.check_columns(file, len(names))
    limits.check_in_memory(file, 8 * len(names) * len(records))
    return {name: [record.get(name) for record in records] for name in names}


def _from_rows(file: str, rows: list[Any], names: Sequence[object] | None = None) -> Table:
    if not rows:
        raise no_rows(file)
    if _all_are(dict, rows):
        return _from_columns(file, _columns_of(file, rows))
    if not _all_are(list, rows) or len(set(map(len, rows))) > 1 or not rows[0]:
        raise _not_a_table(file)
    limits.check_columns(file, len(rows[0]))
    if names is None and _all_are(dict, rows[0]):  # a pipeline's {label, score} for each class
        return table_of(file, [""], [column_of(rows)])
    if names is None and _all_are(str, rows[0]):
        heading = find_heading([list(map(written_out, row)) for row in rows[:SAMPLE_ROWS]])
        if heading.has_header and not heading.titles:
            names, rows = rows[0], rows[1:]
    columns = [column_of(cells) for cells in zip(*rows, strict=True)]
    if names is not None and columns and len(names) != len(columns):
        raise _not_a_table(file)
    return table_of(file, list(map(written_out, names or [""] * len(columns))), columns)


def _from_nested(file: str, outer: dict[str, dict[str, Any]]) -> Table:
    """Read pandas' {column: {row: value}} or {row: {column: value}}."""
    inner = dict.fromkeys(key for cells in outer.values() for key in cells)
    numbered_outside, numbered_inside = (all(map(str.isdigit, keys)) for keys in (outer, inner))
    rows_outside = numbered_outside if numbered_outside != numbered_inside else len(outer) > len(inner)
    if rows_outside:
        index, columns = list(outer), _columns_of(file, list(outer.values()))
    else:
        limits.check_columns(file, len(outer))
        index, columns = list(inner), {name: list(map(cells.get, inner)) for name, cells in outer.items()}
    if index == [str(row) for row in range(len(index))]:
        return _from_columns(file, columns)
    return table_of(file, ["", *columns], [column_of(index), *map(column_of, columns.values())])


def _from_document(file: str, document: Any, sheet: str | None) -> Table:
    if isinstance(document, list):
        return _from_rows(file, document)
    if not isinstance(document, dict):
        raise _not_a_table(file)
    lists = {key: value for key, value in document.items() if isinstance(value, list)}
    if "columns" in lists and "data" in lists:  # pandas' "split"
        return _from_rows(file, lists["data"], lists["columns"])
    if not lists:
        if document and _all_are(dict, document.values()):
            first, *others = document.values()
            if not others and any(isinstance(value, list | dict) for value in first.values()):
                return _from_document(file, first, sheet)
            return _from_nested(file, document)
        return _from_rows(file, [document])
    longest = max(map(len, lists.values()))
    tables = [key for key, value in lists.items() if value and _all_are(dict, value)]
    # Class names may lie beside the columns; a list of nearly their length is a fault.
    used = [key for key, value in lists.items() if 2 * len(value) > longest]
    is_column = [key not in tables and len(lists[key]) == longest for key in used]
    if tables and not any(is_column):
        used = [choose_sheet(file, tables, sheet)]
        table = _from_rows(file, lists[used[0]])
        table.sheets, table.sheet = (tuple(tables), used[0]) if len(tables) > 1 else ((), None)
    elif len(used) == 1 and _all_are(list, lists[used[0]]):
        table = _from_rows(file, lists[used[0]])
    else:
        table = _from_columns(file, {key: lists[key] for key in used})
    table.remarks = passed_over([key for key in lists if key not in used]) or table.remarks
    return table
