"""Makes a report fit on one page, with the same content in PDF and in Word.

Word lays its pages out only when it opens a file, so heights are estimated, in millimetres. Each estimate
is Word's, which needs more room than a PDF, with a little to spare.
"""

import math
import unicodedata
from dataclasses import replace
from typing import NamedTuple

from evalgui.messages import _, listed, paragraph
from evalgui.report.paper import COLUMN_WIDTH, TEXT_HEIGHT, suitable_paper
from evalgui.report.parts import Part, Report, Section, SmallPrint, text_width
from evalgui.report.writers.page_layout import PageTable
from evalgui.report.writers.word_layout import table_lines, word_rows
from evalgui.views.plot import Figure, HeatFigure


class _Sizes(NamedTuple):
    """Those of type are in points, and those of a table in millimetres."""

    text: float
    small: float
    heading: float
    around_heading: float
    table_line: float
    cell_padding: float


_USUAL, _DENSE = _Sizes(10, 8, 12, 3, 3.9, 0.8), _Sizes(8.8, 7.1, 11, 1, 3.7, 0.1)
_GAP, _SHADED_PADDING = 1.5, 3.2
_LOWEST_FIGURE = 0.62  # of its usual height
_LINE_OF_A_POINT = 0.46
_POINTS_ACROSS = 475  # of a line, less what is lost where it breaks
_LETTER_WIDTHS = {"Ll": 0.44, "Zs": 0.27, "Po": 0.3, "Pd": 0.4, "Nd": 0.52}  # in ems, by Unicode category


def on_one_page(report: Report) -> Report:
    """Keep the sections that fit, and one row of figures. Smaller type is used if it lets more of them in."""
    usual, dense = _cut(report), _cut(replace(report, is_dense=True))
    return dense if len(dense.sections) > len(usual.sections) else usual


def _cut(report: Report) -> Report:
    """The record names the sections that do not fit."""
    *sections, record = report.sections
    sizes = _sizes_of(report)
    room = TEXT_HEIGHT - _head_height(report) - _height(record, sizes)
    fitted, left_out = _fitted(report, sections, room)
    if left_out:  # the line that names them needs room too
        fitted, left_out = _fitted(report, sections, room - _text(_absence(sections), sizes.small))
        record = replace(record, parts=[*record.parts, _absence(left_out)])
    return replace(fitted, sections=[*fitted.sections, record])


def _sizes_of(report: Report) -> _Sizes:
    return _DENSE if report.is_dense else _USUAL


def _absence(sections: list[Section]) -> SmallPrint:
    titles = listed(one.title for one in sections)
    return SmallPrint(_("Left out to fit one page: {sections}.").format(sections=titles))


def _fitted(report: Report, sections: list[Section], room: float) -> tuple[Report, list[Section]]:
    kept: dict[int, Section] = {}
    tallest, sizes = report.tallest_figure, _sizes_of(report)
    for index in sorted(range(len(sections)), key=lambda index: sections[index].rank):
        section = sections[index]
        if isinstance(first := section.parts[0], Figure | HeatFigure):
            section = replace(section, parts=_first_figures(section.parts))
            tallest = math.floor(room - _height(section, sizes, tallest_figure=1)) + 1
            if tallest < _LOWEST_FIGURE * suitable_paper(first).height:
                continue
        else:
            parts = [part for part in section.parts if not isinstance(part, Figure | HeatFigure)]
            section = replace(section, parts=[part for part in parts if not _is_in_head(part, report)])
        if (height := _height(section, sizes, tallest)) <= room:
            kept[index], room = section, room - height
    shown = [kept[index] for index in sorted(kept) if kept[index].parts]
    left_out = [one for index, one in enumerate(sections) if index not in kept]
    return replace(report, sections=shown, tallest_figure=tallest), left_out


def _is_in_head(part: Part, report: Report) -> bool:
    return isinstance(part, str) and any(part in line for line in (*report.lead, *report.doubts))


def _first_figures(parts: list[Part]) -> list[Part]:
    """One row of figures, and all the words."""
    figures = [part for part in parts if isinstance(part, Figure | HeatFigure)]
    is_pair = all(suitable_paper(figure).width <= COLUMN_WIDTH for figure in figures[:2])
    return [*figures[: 2 if is_pair else 1], *(part for part in parts if isinstance(part, str))]


def _letter_width(letter: str) -> float:
    if not letter.isascii():
        return 1 if text_width(letter) > 1 else 0.7
    return _LETTER_WIDTHS.get(unicodedata.category(letter), 0.7)


def _text(text: str, points: float = 10) -> float:
    lines = math.ceil(sum(map(_letter_width, text)) * points / _POINTS_ACROSS)
    return lines * points * _LINE_OF_A_POINT + _GAP


def _head_height(report: Report) -> float:
    decision, *others = report.lead
    sizes = _sizes_of(report)
    large = _text(report.title, sizes.text + 6.5) + _text(decision, 14)
    lines = sum(_text(line, sizes.text + 0.3) - _GAP for line in (paragraph(others), *report.doubts))
    return large + lines + _text(report.about, sizes.small + 0.5) + 2 * _GAP


def _height(section: Section, sizes: _Sizes, tallest_figure: float = math.inf) -> float:
    height = _text(section.title, sizes.heading) + sizes.around_heading
    for row in word_rows(section, tallest_figure):
        part = row[0].part
        if isinstance(part, str):
            height += _text(part, sizes.small if isinstance(part, SmallPrint) else sizes.text)
        elif isinstance(part, PageTable):
            padding = _SHADED_PADDING if len(part.shades) > 2 else sizes.cell_padding
            height += sum(lines * sizes.table_line + padding for lines in table_lines(part))
            height += _GAP + sum(_text(note, sizes.small) for note in part.footnotes)
            height += _text(part.title, 10) if sizes is _USUAL else 0
        else:
            figures = [block.part for block in row if isinstance(block.part, tuple)]
            caption = _text("x" * 24 + "".join(figure.title for figure, _paper in figures), 9.5)
            height += max(paper.height for _figure, paper in figures) + caption + 2 * _GAP
    return height
