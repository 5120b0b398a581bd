"""Where the parts of a report go on a page: what stands side by side, and how a wide table is divided."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest
from typing import Literal, NamedTuple

import numpy as np

from evalgui.analysis.number_text import UNDEFINED
from evalgui.core.arrays import ratio
from evalgui.report.paper import COLUMN_WIDTH, Drawing, Paper, suitable_paper
from evalgui.report.parts import Highlights, Matrix, Part, Report, Section, SmallPrint, text_width
from evalgui.views.grid import Entry, Grid, doubt_note
from evalgui.views.heat import cell_colours

_LETTERS_ACROSS = 150  # of a printed page, in the smallest type
_LETTERS_IN_HALF, _COLUMNS_IN_HALF = 62, 5
_WIDEST_COLUMN = 30  # longer text wraps
_PADDING = 2
_FOLDED_FROM, _FOLDED_TO = 12, 60  # rows of a narrow table that is set in two halves
_MOST_REASONS = 4


@dataclass(frozen=True)
class PageTable:
    headers: Sequence[str]
    rows: Sequence[Sequence[Entry]]
    kinds: Sequence[str]  # of each column: number, short or long
    is_narrow: bool
    shades: Sequence[Sequence[str]] = ()  # of a matrix: each count's colour
    title: str = ""  # for its caption, in Word
    is_continued: bool = False  # it has further columns of the table before it
    stretch: float = 1  # the width of its page's text over that of an upright page

    @property
    def footnotes(self) -> list[str]:
        """Why some values are undefined, and what the mark of doubt means."""
        tips = dict.fromkeys(e.tip for row in self.rows for e in row if e.tip and e.text == UNDEFINED)
        reasons = [f"{UNDEFINED} {tip}" for tip in tips][:_MOST_REASONS]
        return [note for note in (*reasons, doubt_note(self.rows)) if note]


class PageBlock(NamedTuple):
    kind: Literal["head", "heading", "text", "small", "table", "matrix", "highlights", "figure"]
    part: Report | str | PageTable | Highlights | tuple[Drawing, Paper]
    is_half: bool = False  # of the page's width


PageRow = tuple[PageBlock, ...]  # one block, or two halves


def page_rows(report: Report) -> Iterator[PageRow]:
    yield (PageBlock("head", report),)
    for section in report.sections:
        yield (PageBlock("heading", section.title),)
        yield from section_rows(section, report.tallest_figure)


def section_rows(section: Section, tallest_figure: float) -> list[PageRow]:
    rows: list[PageRow] = []
    for part in section.parts:
        for row in _rows_of(part, _has_room_beside(rows), tallest_figure):
            if _has_room_beside(rows) and len(row) == 1 and row[0].is_half:
                rows[-1] += row
            else:
                rows.append(row)
    return rows


def _has_room_beside(rows: list[PageRow]) -> bool:
    """Whether the last row has a free half. Beside a table, another would read as its second half."""
    return bool(rows) and len(rows[-1]) == 1 and rows[-1][0].is_half and rows[-1][0].kind != "table"


def _rows_of(part: Part, has_room_beside: bool, tallest_figure: float) -> Iterator[PageRow]:
    if isinstance(part, str):
        if part.strip():
            yield (PageBlock("small" if isinstance(part, SmallPrint) else "text", part),)
    elif isinstance(part, Highlights):
        yield (PageBlock("highlights", part, is_half=True),)
    elif isinstance(part, Grid):
        for table in page_tables(part, _LETTERS_ACROSS):
            pieces = [table] if table.shades or has_room_beside else _folded(table)
            yield tuple(PageBlock("matrix" if one.shades else "table", one, one.is_narrow) for one in pieces)
    else:
        paper = suitable_paper(part)
        if paper.height > tallest_figure:
            paper = suitable_paper(part, height=tallest_figure)
        yield (PageBlock("figure", (part, paper), paper.width <= COLUMN_WIDTH),)


def _folded(table: PageTable) -> list[PageTable]:
    fewest = _FOLDED_FROM if table.headers else _FOLDED_FROM // 2
    if not (table.is_narrow and fewest <= len(table.rows) <= _FOLDED_TO):
        return [table]
    middle = math.ceil(len(table.rows) / 2)
    return [replace(table, rows=rows) for rows in (table.rows[:middle], table.rows[middle:])]


def page_tables(grid: Grid, letters_across: int) -> Iterator[PageTable]:
    """Drop a grid's empty columns, and divide it to fit the page. Each part repeats the first column."""
    if not grid.rows:
        return
    columns = list(zip_longest(*grid.rows, fillvalue=Entry("")))
    headers = [*grid.headers, *[""] * len(columns)]
    used = [index for index, column in enumerate(columns) if not index or any(e.text for e in column)]
    widths = {index: _least_width(headers[index], columns[index]) for index in used}
    shades = _shades(grid) if isinstance(grid, Matrix) else []
    for group in _groups(widths, headers, letters_across):
        kinds = [_kind(columns[index]) for index in group]
        is_pair = bool(shades) and len(columns) == 3  # its long names wrap
        fits_half = len(group) <= _COLUMNS_IN_HALF and sum(widths[i] for i in group) <= _LETTERS_IN_HALF
        yield PageTable(
            [headers[index] for index in group] if grid.headers else [],
            list(zip(*(columns[index] for index in group), strict=True)),
            kinds,
            is_pair or (fits_half and "long" not in kinds),
            [[row[index - 1] for index in group[1:]] for row in shades],
        )


def _groups(widths: dict[int, int], headers: Sequence[str], letters_across: int) -> list[list[int]]:
    """Divide the columns evenly. A header that recurs, such as "Interval", stays with the one before."""
    first, *others = widths
    units: list[list[int]] = []
    for index in others:
        if units and len(units[-1]) == 1 and headers[index] and headers.count(headers[index]) > 1:
            units[-1].append(index)
        else:
            units.append([index])
    room, total = letters_across - widths[first], sum(widths[index] for index in others)

    def divided(parts: int) -> list[list[int]]:
        groups, taken = [[first]], 0
        for unit in units:
            width = sum(widths[index] for index in unit)
            if taken and (taken >= total / parts or taken + width > room):
                groups.append([first])
                taken = 0
            groups[-1] += unit
            taken += width
        return groups

    # Where the fewest parts do not hold all columns, the rest would make a stub of a last part.
    return divided(len(divided(max(math.ceil(total / room), 1))))


def _shades(matrix: Matrix) -> list[list[str]]:
    counts = np.array([[entry.value or 0 for entry in row[1:]] for row in matrix.rows], float)
    colours = cell_colours(ratio(counts, counts.sum(axis=1, keepdims=True)), np.eye(len(counts), dtype=bool))
    return [[f"#{cell.tobytes().hex()}" for cell in row] for row in colours]


def _kind(column: Sequence[Entry]) -> str:
    if any(text_width(entry.text) > _WIDEST_COLUMN for entry in column):
        return "long"
    return "number" if any(entry.value is not None or entry.is_numeric for entry in column) else "short"


def _least_width(header: str, column: Sequence[Entry]) -> int:
    words = (*header.split(), *(entry.text for entry in column))
    return min(max(map(text_width, words)), _WIDEST_COLUMN) + _PADDING
