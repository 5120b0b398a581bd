"""A report as an Excel workbook. Numbers are numbers, and text is never a formula."""

import io
import math
import re
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from typing import Any

import xlsxwriter

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.number_text import DOUBT, amount_text, profit_text
from evalgui.messages import _
from evalgui.progress import Progress
from evalgui.report.parts import NO_DATE, Part, Report, Section, text_width
from evalgui.report.saving import STARTS_A_FORMULA
from evalgui.views.grid import Entry, Grid, doubt_note, with_limits_apart
from evalgui.views.threshold_tables import threshold_table

_MOST_THRESHOLD_TABLES = 30
_NARROWEST, _WIDEST, _TEXT_COLUMNS = 12, 44, 8
_LONGEST_PARAGRAPH = 1200  # letters, since a row is at most 27 lines high
_ACCENT, _HEADER = "#3439b0", "#f2f4f8"
_DECIMAL = re.compile(r"[+-]?[\d,]+(?:\.(?P<places>\d+))?(?P<percent>%?)")


class Exact(float):
    """XlsxWriter writes 16 digits, and a threshold can need 17."""

    def __format__(self, _style: str) -> str:
        return repr(float(self)).removesuffix(".0")


def write_text(sheet: Any, row: int, column: int, text: str, style: Any) -> None:
    if text.startswith("<r>") and text.endswith("</r>"):  # XlsxWriter would take it for its own markup
        sheet.write_rich_string(row, column, text[:1], style, text[1:], style)
    elif text:
        sheet.write_string(row, column, text, style)


def report_workbook(report: Report, analysis: Analysis, progress: Progress) -> bytes:
    decision, *others = report.lead
    opening: list[Part] = [*filter(None, (*others, report.title, report.about, *report.doubts))]
    sheets = {_("Summary"): [Section(decision, opening)]}
    if analysis.predictions.scores:
        sheets[_("Thresholds")] = [Section("", [*_thresholds(analysis, progress)])]
    for section in report.sections:
        sheets.setdefault(section.sheet or _("Summary"), []).append(section)
    return _workbook(sheets)


def table_workbook(grid: Grid) -> bytes:
    return _workbook({_("Table"): [Section("", [grid])]})


def _workbook(sheets: dict[str, list[Section]]) -> bytes:
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True}) as book:
        book.set_properties({"created": NO_DATE})
        for name, sections in sheets.items():
            _SheetWriter(book, name).fill([_for_a_sheet(section) for section in sections])
    return content.getvalue()


def _for_a_sheet(section: Section) -> Section:
    parts = section.in_full() if section.in_full else section.parts
    return replace(section, parts=[with_limits_apart(one) if isinstance(one, Grid) else one for one in parts])


def _thresholds(analysis: Analysis, progress: Progress) -> Iterator[Part]:
    """One table, which names the model or class of each line where there are several."""
    in_view_first = sorted(analysis.targets, key=lambda name: name != analysis.choices.target)
    names, grids = in_view_first[:_MOST_THRESHOLD_TABLES], {}
    for index, name in enumerate(names):
        progress(index / len(names))
        own = analysis.with_thresholds(replace(analysis.choices, target=name))
        grids[name] = threshold_table(own, analysis.choices.metrics)[1]
    first = grids[names[0]]
    rows = [[Entry(analysis.title_of(name)), *row] for name, grid in grids.items() for row in grid.rows]
    kind = _("Class") if analysis.basis.classes else _("Model")
    yield Grid([kind, *first.headers], rows) if len(names) > 1 else first
    if len(names) < len(analysis.targets):
        yield _("The first {count} are listed; open another in the window for its table.").format(
            count=len(names)
        )


class _SheetWriter:
    def __init__(self, book: Any, name: str) -> None:
        self._sheet = book.add_worksheet(name)
        self._style = cache(lambda **properties: book.add_format({"valign": "top", **properties}))
        self._widths: list[int] = []
        self._row = 0

    def fill(self, sections: Sequence[Section]) -> None:
        self._fit([part for section in sections for part in section.parts if isinstance(part, Grid)])
        if sections[0].title:
            self._sheet.hide_gridlines(2)
        else:  # one long table
            self._sheet.freeze_panes(1, 1)
            self._sheet.repeat_rows(0)
        for section in sections:
            if section.title:
                self._text(0, section.title, bold=True, font_size=14, font_color=_ACCENT)
                self._sheet.set_row(self._row, 24)
                self._row += 1
            for part in section.parts:
                if isinstance(part, str):
                    for piece in textwrap.wrap(part, _LONGEST_PARAGRAPH, replace_whitespace=False):
                        self._paragraph(piece)
                elif isinstance(part, Grid):
                    self._grid(part)
            self._row += 1

    def _fit(self, grids: Sequence[Grid]) -> None:
        widths = dict.fromkeys(range(_TEXT_COLUMNS), _NARROWEST)
        for grid in grids:
            # Words at the end of a line may run on into the empty cells beside them.
            lines = (row if grid.headers or row[-1].value is not None else row[:-1] for row in grid.rows)
            for texts in (grid.headers, *([entry.text for entry in line] for line in lines)):
                for index, text in enumerate(texts):
                    widths[index] = min(max(widths.get(index, _NARROWEST), text_width(text) + 3), _WIDEST)
        self._widths = list(widths.values())
        for index, width in widths.items():
            self._sheet.set_column(index, index, width)
        self._sheet.set_landscape()
        self._sheet.fit_to_pages(1, 0)

    def _text(self, column: int, text: str, **properties: object) -> None:
        style = self._style(quote_prefix=bool(STARTS_A_FORMULA.match(text)), **properties)
        write_text(self._sheet, self._row, column, text, style)

    def _paragraph(self, text: str) -> None:
        self._sheet.merge_range(self._row, 0, self._row, _TEXT_COLUMNS - 1, "", self._style())
        self._text(0, text, text_wrap=True)
        lines = max(math.ceil(text_width(text) / sum(self._widths[:_TEXT_COLUMNS])), 1)
        self._sheet.set_row(self._row, 15 * lines + 3)
        self._row += 1

    def _grid(self, grid: Grid) -> None:
        for column, header in enumerate(grid.headers):
            is_number = any(row[column].value is not None for row in grid.rows[:20] if column < len(row))
            side = "right" if is_number else "left"
            self._text(column, header, bold=True, bottom=1, bg_color=_HEADER, **_placed(column, side))
        self._row += bool(grid.headers)
        is_list = not grid.headers and any(row[1].value is None for row in grid.rows)  # words among numbers
        for row in grid.rows:
            for column, entry in enumerate(row):
                self._entry(column, entry, "left" if is_list else "right")
            self._row += 1
        if note := doubt_note(grid.rows):
            self._paragraph(note)
        self._row += 1

    def _entry(self, column: int, entry: Entry, side: str) -> None:
        if entry.value is None or not math.isfinite(entry.value):
            self._text(column, entry.text, **_placed(column, "left" if entry.value is None else side))
        else:
            value, pattern = _as_shown(entry, float(entry.value))
            style = self._style(num_format=pattern, **_placed(column, side))
            self._sheet.write_number(self._row, column, Exact(value), style)


def _placed(column: int, side: str) -> dict[str, object]:
    return {"align": side, "indent": min(column, 1)}


def _as_shown(entry: Entry, value: float) -> tuple[float, str]:
    """The number, and the format in which it reads as in the other reports."""
    text, mark = entry.text.removesuffix(DOUBT).replace("−", "-"), f'"{DOUBT}"' if entry.is_doubtful else ""
    if value < 0 and text == profit_text(amount_text(-value)):  # it keeps its sign, so that costs add up
        return value, '#,##0.00;"' + profit_text('"#,##0.00"') + '"'
    if not (parts := _DECIMAL.fullmatch(text)):
        return value, "General" + mark
    places = len(parts["places"] or "")
    pattern = ("#,##0" if "," in text else "0") + ("." + "0" * places if places else "") + parts["percent"]
    if parts["percent"] or mark or "," in text:
        return value, pattern + mark
    # A threshold is shortened in whichever direction keeps its counts; Excel would round to the nearest.
    return float(text) if places > 2 and float(f"{value:.{places}f}") != float(text) else value, pattern
