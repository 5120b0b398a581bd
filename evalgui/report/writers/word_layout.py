"""Where a section's parts go in Word: each table stands alone under its caption, and figures in pairs."""

from collections.abc import Iterator
from dataclasses import replace

from evalgui.messages import _
from evalgui.report.parts import Highlights, Section, text_width
from evalgui.report.writers.page_layout import PageBlock, PageRow, PageTable, page_tables, section_rows
from evalgui.views.grid import Entry, Grid

_LETTERS_ACROSS, _IN_USUAL_TYPE = 120, 104
_WIDEST_WORD, _PADDING = 30, 2.5  # letters
_MOST_BLOCKS = 2


def needs_wide_page(section: Section) -> bool:
    """Whether it has only words and tables, of which an upright page would cut one into many blocks."""
    grids = [part for part in section.parts if isinstance(part, Grid)]
    return all(isinstance(part, str | Grid) for part in section.parts) and any(
        len([*page_tables(grid, _LETTERS_ACROSS)]) > _MOST_BLOCKS for grid in grids
    )


def word_rows(section: Section, tallest_figure: float, stretch: float = 1) -> Iterator[PageRow]:
    waiting = replace(section, parts=[])  # the text and figures since the last table
    for part in section.parts:
        grid = _as_grid(part) if isinstance(part, Highlights) else part
        if not isinstance(grid, Grid):
            waiting.parts.append(grid)
            continue
        own, last = grid.title, waiting.parts[-1] if waiting.parts else None
        if isinstance(last, str) and last.endswith((":", "：")):  # a line that leads to it is its caption
            own = last[:-1]
            waiting.parts.pop()
        yield from section_rows(waiting, tallest_figure)
        waiting.parts.clear()
        title = _("{name}: {text}").format(name=section.title, text=own) if own else section.title
        for index, table in enumerate(page_tables(grid, int(stretch * _LETTERS_ACROSS))):
            yield (PageBlock("table", replace(table, title=title, is_continued=index > 0, stretch=stretch)),)
    yield from section_rows(waiting, tallest_figure)


def _as_grid(highlights: Highlights) -> Grid:
    rows = [[Entry(one.value) for one in highlights.items], [Entry(one.detail) for one in highlights.items]]
    filled = [row for row in rows if any(entry.text for entry in row)]
    return Grid([one.name for one in highlights.items], filled, _("Main figures"))


def _letters(table: PageTable) -> list[tuple[float, float]]:
    """For each column, the width that it needs, and the width at which nothing in it would wrap."""
    found = []
    for index, kind in enumerate(table.kinds):
        header, texts = "".join(table.headers[index : index + 1]), [row[index].text for row in table.rows]
        unbroken = [*header.split(), *(" ".join(texts).split() if kind == "long" else texts), ""]
        least = min(max(map(text_width, unbroken)), _WIDEST_WORD)
        found.append((least + _PADDING, max(map(text_width, (header, *texts))) + _PADDING))
    return found


def is_crowded(table: PageTable) -> bool:
    """Whether it needs smaller type."""
    return sum(least for least, _most in _letters(table)) > table.stretch * _IN_USUAL_TYPE


def column_widths(table: PageTable) -> list[float]:
    """Share out the page's width. Room that is left goes first to the columns that would wrap."""
    letters = _letters(table)
    spare = max(table.stretch * _IN_USUAL_TYPE - sum(least for least, _most in letters), 0)
    wishes = [min(most - least, spare) for least, most in letters]
    granted = min(spare / sum(wishes), 1) if any(wishes) else 0
    widths = [least + granted * wish for (least, _most), wish in zip(letters, wishes, strict=True)]
    return [width / sum(widths) for width in widths]


def table_lines(table: PageTable) -> list[int]:
    """About how many lines the header and each row take."""
    across = _LETTERS_ACROSS if is_crowded(table) else _IN_USUAL_TYPE
    rooms = [max(across * width - 1.5, 1) for width in column_widths(table)]

    def lines(text: str, room: float) -> int:
        return 1 if text_width(text) <= room else int(1.2 * text_width(text) / room) + 1

    rows = [table.headers, *([entry.text for entry in row] for row in table.rows)]
    return [max(map(lines, texts, rooms), default=1) for texts in rows]
