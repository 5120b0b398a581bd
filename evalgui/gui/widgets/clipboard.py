"""Puts tables on the clipboard as HTML, which Word and Excel paste as a table, and as tab-separated text."""

import io
import math
import re
from collections.abc import Iterable, Sequence
from html import escape

from PySide6.QtCore import QMimeData, QStringListModel
from PySide6.QtGui import QGuiApplication

from evalgui.report.parts import printable
from evalgui.report.saving import as_spreadsheet_text, write_rows
from evalgui.views.grid import Entry, Grid, doubt_note

_NUMBER = re.compile(r"-?(0|[1-9]\d{0,14})(\.\d+)?(e[-+]\d+)?")  # an ID such as 007 is none
_AS_TEXT = 'mso-number-format:"\\@";'  # or Excel would make a date of 1-2
_NO_FORMULA = "\u200b"  # it has no width, whereas Word would show an apostrophe


def copy_rows(rows: Iterable[Sequence[str]]) -> None:
    """The first row holds the headers. A single cell is copied as text alone."""
    lines = list(rows)
    cells = [[Entry(text, float(text) if _NUMBER.fullmatch(text) else None) for text in row] for row in lines]
    _copy(lines, _html(cells, []) if sum(map(len, lines)) > 1 else "")


def copy_grid(grid: Grid, notes: Sequence[str] = ()) -> None:
    """Word gets the numbers as they are shown, and a spreadsheet gets all their digits."""
    lines = [grid.exported_headers, *grid.exported()]
    lines += [[note] for note in notes if note != doubt_note(grid.rows)]
    cells = [[Entry(header) for header in grid.headers], *grid.rows]
    _copy(lines, _html(cells, [*dict.fromkeys(filter(None, [*notes, doubt_note(grid.rows)]))]))


def _copy(lines: Sequence[Sequence[str]], html: str) -> None:
    text, clipboard = io.StringIO(), QGuiApplication.clipboard()
    write_rows(text, lines, "excel-tab")
    data = _empty_mime_data()
    data.setText(text.getvalue().replace("\r\n", "\n"))
    if html:
        data.setHtml(html)
    clipboard.setMimeData(data)


def _empty_mime_data() -> QMimeData:
    """Let Qt make it. The clipboard may outlive Python, and then one made in Python crashes the exit."""
    model = QStringListModel([""])
    data = model.mimeData([model.index(0)])
    data.clear()
    return data


def _text(text: str) -> str:
    return _NO_FORMULA * (as_spreadsheet_text(text) != text) + escape(printable(text))


def _cell(entry: Entry, style: str) -> str:
    if entry.value is not None and math.isfinite(entry.value) and not entry.is_doubtful:
        number = f'x:num="{entry.exported}" sdval="{entry.exported}" sdnum="1033;"'
        return f"<td {number} style='{style}text-align:right'>{escape(printable(entry.text))}</td>"
    if entry.is_heading:
        style += "font-weight:bold;"
    return f"<td sdnum=\"1033;0;@\" style='{style}{_AS_TEXT}'>{_text(entry.text)}</td>"


def _html(rows: Sequence[Sequence[Entry]], notes: Sequence[str]) -> str:
    """Write a three-line table."""
    rules = {len(rows) - 1: "border-bottom:1.5pt solid black;"}
    rules[0] = "border-top:1.5pt solid black;border-bottom:0.75pt solid black;font-weight:bold;"
    body = "".join(
        f"<tr>{''.join(_cell(entry, rules.get(index, '')) for entry in row)}</tr>"
        for index, row in enumerate(rows)
    )
    return (
        '<html xmlns:x="urn:schemas-microsoft-com:office:excel"><head><meta charset="utf-8"></head><body>'
        f'<table style="border-collapse:collapse">{body}</table>'
        f"{''.join(f'<p>{_text(note)}</p>' for note in notes)}</body></html>"
    )
