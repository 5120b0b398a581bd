"""How a delimited text is laid out, judged from its first lines."""

import codecs
import re
from collections import Counter
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import groupby

from evalgui.messages import InputError, Message, quoted
from evalgui.tables import limits
from evalgui.tables.access import damaged, empty, no_rows
from evalgui.tables.column_marks import Mark
from evalgui.tables.formats.header import (
    SAMPLE_ROWS,
    Row,
    declared_marks,
    find_heading,
    is_number,
    unique_names,
)
from evalgui.tables.formats.records import Dialect, last_line_end, line_ends
from evalgui.tables.formats.text import Text, check_decoded
from evalgui.tables.table import name_key

# Where two fit equally well the earlier wins: commas and spaces also occur inside cells.
_SEPARATORS = {
    "\t": Message("separator", "Columns are separated by tabs."),
    ";": Message("separator", "Columns are separated by semicolons."),
    "|": Message("separator", "Columns are separated by vertical bars."),
    ",": Message("separator", "Columns are separated by commas."),
    " ": Message("separator", "Columns are separated by spaces."),
}
_SEPARATOR_LINE = re.compile(rb'"?sep=([\t -~])"?[\t ,;]*(?:\r\n?|\n)', re.I)
_FEWEST_ROWS = 20
_FEWEST_MEASUREMENTS = 5  # different ones; fewer may be classes
_BLANKS = b", ;\t\r\n"
_INCH_MARK = re.compile(rb'(?<=[^,;|\t "])"(?=[^,;|\t\r\n"])')
_MARKUP = re.compile(rb"\s*<(?:!doctype|html|\?xml|table|meta)", re.I)


@dataclass(frozen=True)
class TextLayout:
    dialect: Dialect
    start: int  # the offset of the first row of data
    names: list[str]
    header: list[str]  # the names as they are written
    fields: int  # in a usual row; those past the names come from trailing separators
    has_header: bool
    remarks: tuple[Message, ...]
    marks: dict[str, Mark]
    fewest_cells: int  # in any row


def _first_lines(text: Text) -> bytes:
    """Whole lines that hold enough rows to judge by, be they huge or after much blank space."""
    data, lines, rows, marks = bytearray(), 0, 0, 0
    with closing(text.chunks(2**16)) as chunks:
        for chunk in chunks:
            data += chunk
            lines += len(line_ends(chunk))
            for piece in chunk.splitlines(keepends=True) if chunk.strip(_BLANKS) else ():
                # Only a rough count: the separator is not known yet.
                marks += piece.count(b'"') - len(_INCH_MARK.findall(piece)) if b'"' in piece else 0
                rows += marks % 2 == 0 and piece[-1] in b"\r\n" and bool(piece.strip(_BLANKS))
            enough = rows > (SAMPLE_ROWS if len(data) < limits.MEGABYTE else _FEWEST_ROWS)
            if enough or len(data) > limits.LARGEST_CELL + limits.MEGABYTE:
                sample = bytes(data)
                end = last_line_end(sample, len(sample))
                limits.check_cell(text.name, line(lines + 1), len(sample) - end)
                return sample[:end]
    return bytes(data)


def line(number: int) -> Message:
    return Message("line", "line {number:,}", number=number)


def _split(data: bytes, dialect: Dialect) -> tuple[list[int], list[list[str]]]:
    """The offsets and fields of the first rows."""
    quoting = dialect.quoting(data)
    starts, ends = (bounds[:SAMPLE_ROWS].tolist() for bounds in dialect.rows(data, quoting))
    # The sample may end inside a quoted cell, whose lines are not rows.
    last = len(data) if quoting.unclosed is None or dialect.separator == "\t" else quoting.unclosed
    spans = [(start, end) for start, end in zip(starts, ends, strict=True) if start <= last]
    rows = [dialect.split(data[start:end].decode(), quoting.standard) for start, end in spans]
    return [start for start, _ in spans], rows


def _dialect(data: bytes, separator: str) -> Dialect:
    if separator == "\t" and b'"' in data:
        # Many programs write tabs without quoting. If every line is a full row, none is part of a cell.
        tabs = {text.count(b"\t") for text in data.splitlines() if text}
        if len(tabs) == 1 and len(Dialect("\t").rows(data)[0]) < len(Dialect("\t", False).rows(data)[0]):
            return Dialect("\t", quotes=False)
    escaped_mark = rb'[^\\]\\"[^"\r\n' + re.escape(separator.encode()) + rb"]"
    return Dialect(separator, backslashes=b'\\"' in data and re.search(escaped_mark, data) is not None)


def _fit(rows: Sequence[Row]) -> tuple[int, int, int]:
    """How well a separator fits: the longest run of rows it splits, rows of one length, and numbers."""
    runs = [len(list(run)) for is_split, run in groupby(len(row) > 1 for row in rows) if is_split]
    lengths = Counter(len(row) for row in rows if len(row) > 1)
    if 2 * sum(len(row) > 1 for row in rows[len(rows) // 2 :]) < len(rows) - len(rows) // 2 or not runs:
        return (0, 0, 0)
    return max(runs), max(lengths.values()), sum(is_number(cell) for row in rows for cell in row[:20])


def _choose_dialect(data: bytes) -> Dialect:
    dialects = [_dialect(data, mark) for mark in _SEPARATORS if mark != " " and mark.encode() in data]
    fits = {dialect: _fit(_split(data, dialect)[1]) for dialect in dialects}
    best = max(fits, key=fits.__getitem__, default=Dialect(","))
    fit = fits.get(best, (0, 0, 0))
    for dialect in () if any(fit) else dialects:
        rows = _split(data, dialect)[1]
        if rows and _are_two_lists(rows[0], rows[1:]):
            return dialect
    if b" " not in data or (any(fit) and best.separator != ","):
        return best if any(fit) else Dialect(",")
    # Spaces part words too, so they count only between numbers or in rows that are all alike.
    spaces = _dialect(data, " ")
    rows = _split(data, spaces)[1]
    spaced = _fit(rows)
    if any(fit):
        cells = [cell for row in rows[len(rows) // 2 :] for cell in row]
        decimal_commas = all(re.fullmatch(r"-?\d+,\d+", cell) for cell in cells if "," in cell)
        return spaces if decimal_commas and spaced > fit else best
    return spaces if spaced[2] or spaced[1] == len(rows) else Dialect(",")


def _has_row_names(rows: Sequence[Row], dialect: Dialect, first_quoted: bool) -> bool:
    """Whether rows that are one field longer than the header start with R's row names."""
    if len({row[0] for row in rows}) < len(rows):
        return False
    # An unquoted decimal comma or a comma in text also adds a field, and must not shift the columns.
    counted = [row[0] for row in rows] == [str(number + 1) for number in range(len(rows))]
    has_points = any("." in cell and is_number(cell) for row in rows for cell in row)
    return dialect.separator != "," or first_quoted or (counted and has_points)


def _are_two_lists(header: Sequence[str], body: Sequence[Row]) -> bool:
    """Whether two columns hold measurements, as of controls and patients. The second may then end first."""
    if len(header) != 2:
        return False
    columns = [{row[at] for row in body if len(row) > at} - {""} for at in (0, 1)]
    return all(len(cells) >= _FEWEST_MEASUREMENTS and all(map(is_number, cells)) for cells in columns)


def find_layout(text: Text) -> TextLayout:
    data = _first_lines(text)
    check_decoded(data)
    if data.startswith(b"\0"):
        raise damaged(text.name)
    start = len(codecs.BOM_UTF8) if data.startswith(codecs.BOM_UTF8) else 0
    if _MARKUP.match(data, start):
        raise InputError(
            "markup",
            "{file} is a web page or XML, not a table; open it in a spreadsheet and save it as CSV.",
            file=text.name,
        )
    declared = _SEPARATOR_LINE.match(data, start)
    start = declared.end() if declared else start
    data = data[start:]
    if data.isspace():
        raise empty(text.name)
    dialect = _dialect(data, declared[1].decode()) if declared else _choose_dialect(data)
    offsets, rows = _split(data, dialect)
    if not rows:
        raise empty(text.name)
    limits.check_columns(text.name, max(map(len, rows)))
    heading = find_heading(rows)
    body = rows[heading.first_data :]
    if not body:
        raise no_rows(text.name)
    remarks = heading.remarks(rows)

    fields = Counter(map(len, body)).most_common(1)[0][0]
    used = max(_filled_length(row) for row in body if len(row) == fields)
    header = list(rows[heading.titles]) if heading.has_header else [""] * fields
    first_quoted = data.startswith(b'"', offsets[heading.first_data])
    if used > len(header) and name_key(header[-1]) == "distribution":  # Weka names only its first class
        header += [""] * (used - len(header))
    elif (
        used == len(header) + 1
        and all(len(row) == fields for row in body)
        and _has_row_names(body, dialect, first_quoted)
    ):
        header.insert(0, "")
        remarks.append(Message("row_names", "The first column has no name and is read as row names."))
    tidied = [header[0].strip().removeprefix("# "), *header[1:]]  # numpy starts its header so
    names = unique_names(tidied[: max(_filled_length(tidied), used)])
    if len(names) > 1:
        other = Message("separator", "Columns are separated by {mark}.", mark=quoted(dialect.separator))
        remarks.insert(0, _SEPARATORS.get(dialect.separator, other))
    return TextLayout(
        dialect,
        start + offsets[heading.first_data],
        names,
        header,
        fields if used <= len(names) <= fields else len(names),
        heading.has_header,
        tuple(remarks),
        declared_marks(rows, names),
        1 if heading.has_header and dialect.separator != " " and _are_two_lists(names, body) else len(names),
    )


def _filled_length(row: Row) -> int:
    return next((at for at in range(len(row), 0, -1) if row[at - 1].strip()), 0)
