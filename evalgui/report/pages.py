"""A report as one self-contained HTML page, and as the rich text that a PDF is set from."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from importlib.resources import files
from itertools import count, pairwise, zip_longest
from typing import Any

from jinja2 import Environment, FunctionLoader, StrictUndefined, Template
from markupsafe import Markup

from evalgui.messages import language
from evalgui.model.numbers import UNDEFINED
from evalgui.model.tables import Entry, Grid
from evalgui.report.parts import Report, printable
from evalgui.report.sheets import TEXT_WIDTH, Drawing, Piece, Sheet, suitable_sheet
from evalgui.report.text_report import text_width

_LETTERS_ACROSS = 118  # of a printed page
_WIDEST_COLUMN = 30  # longer text wraps
_PADDING = 3
_MOST_REASONS = 4


@dataclass(frozen=True)
class _Table:
    headers: Sequence[str]
    rows: Sequence[Sequence[Entry]]
    kinds: Sequence[str]  # of each column: number, short or long
    reasons: Sequence[str]  # why some values are undefined


def html_page(report: Report, as_svg: Callable[[Drawing, Sheet], str]) -> str:
    numbers = count()

    def draw(figure: Drawing, sheet: Sheet) -> Markup:
        # The figures share one page, and so one set of IDs. A quote in a user's text is escaped.
        return Markup(re.sub(r'( id="|="url\(#)', rf"\1figure{next(numbers)}-", as_svg(figure, sheet)))

    tag = language().replace("_", "-")
    return _template("report.html").render(
        title=report.title, blocks=_blocks(report), draw=draw, language=tag
    )


def pdf_pieces(report: Report) -> list[Piece]:
    template, blocks = _template("report_pdf.html"), list(_blocks(report))
    pieces = []
    for (kind, part), (following, _part) in pairwise([*blocks, ("", ())]):
        introduces = bool(following) if kind == "heading" else (kind, following) == ("text", "table")
        pieces.append(
            Piece(figures=part)
            if kind == "figures"
            else Piece(template.render(kind=kind, part=part), (), kind == "heading", introduces)
        )
    return pieces


def _template(name: str) -> Template:
    environment = Environment(
        loader=FunctionLoader(lambda wanted: (files("evalgui.resources") / wanted).read_text("utf-8")),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: value if isinstance(value, Markup) else printable(str(value)),
    )
    return environment.get_template(name)


def _blocks(report: Report) -> Iterator[tuple[str, Any]]:
    yield from (("title", report.title), ("decision", report.lead[0]))
    yield from (("text", line) for line in report.lead[1:])
    for section in report.sections:
        yield "heading", section.title
        beside: list[tuple[Drawing, Sheet]] = []
        for part, following in zip_longest(section.parts, section.parts[1:]):
            if isinstance(part, str):
                yield "text", part
            elif isinstance(part, Grid):
                yield from (("table", table) for table in _tables(part))
            else:
                beside.append((part, suitable_sheet(part)))
                room = TEXT_WIDTH - sum(sheet.width for _figure, sheet in beside)
                if not isinstance(following, Drawing) or suitable_sheet(following).width > room:
                    yield "figures", tuple(beside)
                    beside = []


def _tables(grid: Grid) -> Iterator[_Table]:
    """A table too wide for a page becomes several, each with the first column."""
    if not grid.rows:
        return
    size = max(len(grid.headers), *map(len, grid.rows))
    rows = [[*row, *[Entry("")] * (size - len(row))] for row in grid.rows]
    headers = [*grid.headers, *[""] * (size - len(grid.headers))]
    used = [index for index in range(size) if headers[index] or any(row[index].text for row in rows)]
    widths = {index: _least_width(headers[index], [row[index] for row in rows]) for index in used}
    groups = [used[:1]]
    for index in used[1:]:
        if len(groups[-1]) > 1 and sum(widths[i] for i in (*groups[-1], index)) > _LETTERS_ACROSS:
            groups.append(used[:1])
        groups[-1].append(index)
    for group in groups:
        entries = [[row[index] for index in group] for row in rows]
        reasons = dict.fromkeys(e.tip for row in entries for e in row if e.tip and e.text == UNDEFINED)
        yield _Table(
            [headers[index] for index in group] if grid.headers else [],
            entries,
            [_kind(column) for column in zip(*entries, strict=True)],
            [f"{UNDEFINED} {reason}" for reason in reasons][:_MOST_REASONS],
        )


def _kind(column: Sequence[Entry]) -> str:
    if any(text_width(entry.text) > _WIDEST_COLUMN for entry in column):
        return "long"
    return "number" if any(entry.value is not None for entry in column) else "short"


def _least_width(header: str, column: Sequence[Entry]) -> int:
    words = (*header.split(), *(entry.text for entry in column))
    return min(max(map(text_width, words)), _WIDEST_COLUMN) + _PADDING
