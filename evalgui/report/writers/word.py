"""A report as a Word file, with headings, three-line tables and numbered captions that Word knows as such."""

import io
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import zip_longest

from docx.enum.section import WD_ORIENTATION
from docx.enum.table import WD_CELL_VERTICAL_ALIGNMENT
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.shared import Mm
from docx.table import _Row
from docx.text.paragraph import Paragraph

from evalgui.messages import _, paragraph
from evalgui.progress import Progress
from evalgui.report.paper import TEXT_WIDTH, Drawing, Paper
from evalgui.report.parts import Report, SmallPrint, printable
from evalgui.report.writers import word_styles
from evalgui.report.writers.page_layout import PageRow, PageTable
from evalgui.report.writers.word_layout import column_widths, is_crowded, needs_wide_page, word_rows
from evalgui.report.writers.word_styles import add_text, element

_KEPT_WHOLE = 16  # rows; a longer table may break, with its header on each page
_NUMBER = "\0"  # stands for a caption's number in its translated text
AsPng = Callable[[Drawing, Paper], bytes]


def word_file(report: Report, as_png: AsPng, progress: Progress) -> bytes:
    writer = _WordWriter(report, as_png)
    for index, section in enumerate(report.sections):
        stretch = writer.turn_page(is_wide=not report.is_one_page and needs_wide_page(section))
        writer.heading(section.title)
        rows = list(word_rows(section, report.tallest_figure, stretch))
        for row, after in zip_longest(rows, rows[1:]):
            progress(index / len(report.sections))
            writer.add(row, introduces=bool(after) and after[0].kind in ("table", "figure"))
    return word_styles.as_bytes(writer.document)


def _add_field(line: Paragraph, instruction: str, shown: str) -> None:
    """Add something that Word keeps up to date itself, such as a caption's number."""
    code = element("instrText")
    code.text = instruction
    for part in (element("fldChar", fldCharType="begin"), code, element("fldChar", fldCharType="separate")):
        line.add_run().element.append(part)
    line.add_run(shown)
    line.add_run().element.append(element("fldChar", fldCharType="end"))


class _WordWriter:
    def __init__(self, report: Report, as_png: AsPng) -> None:
        self.document = word_styles.new_document(printable(report.title), report.is_dense)
        self._as_png = as_png
        self._has_captions = not report.is_dense
        self._numbers: Counter[str] = Counter()
        self._is_under_table = False
        self._text(report.title, "Title")
        self._text(report.lead[0], "Decision")
        self._text(paragraph(report.lead[1:]))
        self._text(report.about, "Small Print")
        if report.doubts:
            self._text(report.doubts[0], is_bold=True)
        for doubt in report.doubts[1:]:
            self._text(doubt, "List Bullet")
        footer = self.document.sections[0].footer.paragraphs[0]
        footer.alignment = WD_ALIGN_PARAGRAPH.CENTER
        _add_field(footer, "PAGE", "1")

    def turn_page(self, is_wide: bool) -> float:
        """Go on with upright or wide pages. Return the width of their text over that of an upright one."""
        page = self.document.sections[-1]
        width, height = page.page_width, page.page_height
        assert width and height
        if is_wide != (width > height):
            page = self.document.add_section()
            page.orientation = WD_ORIENTATION.LANDSCAPE if is_wide else WD_ORIENTATION.PORTRAIT
            page.page_width, page.page_height = height, width
        return 1 + is_wide * abs(height.mm - width.mm) / TEXT_WIDTH

    def heading(self, title: str) -> None:
        self._text(title, "Heading 1")
        self._is_under_table = False

    def add(self, row: PageRow, introduces: bool) -> None:
        part = row[0].part
        if isinstance(part, str):
            line = self._text(part, "Small Print" if isinstance(part, SmallPrint) else "Normal")
            if self._is_under_table and self._has_captions:
                line.paragraph_format.space_before = Mm(2)
            if introduces:
                line.paragraph_format.keep_with_next = True
        elif isinstance(part, PageTable):
            self._table(part)
        else:
            self._figures([block.part for block in row if isinstance(block.part, tuple)])
        self._is_under_table = isinstance(part, PageTable)

    def _text(self, text: str, style: str = "Normal", is_bold: bool = False) -> Paragraph:
        line = self.document.add_paragraph(style=style)
        add_text(line, text, is_bold)
        return line

    def _caption(self, sequence: str, template: str, title: str) -> Paragraph:
        self._numbers[sequence] += 1
        before, after = template.format(number=_NUMBER, title=printable(title)).split(_NUMBER)
        line = self._text(before, "Caption")
        _add_field(line, f"SEQ {sequence} \\* ARABIC", str(self._numbers[sequence]))
        add_text(line, after)
        return line

    def _figures(self, figures: Sequence[tuple[Drawing, Paper]]) -> None:
        line, titles = self._text("", "Figure"), [printable(figure.title) for figure, _paper in figures]
        for (figure, paper), title in zip(figures, titles, strict=True):
            picture = io.BytesIO(self._as_png(figure, replace(paper, has_title=False)))
            inline = line.add_run().add_picture(picture, Mm(paper.width))._inline
            inline.docPr.set("descr", title)
            for side in "TBLR":  # without these LibreOffice leaves gaps, and two figures need two lines
                inline.set(f"dist{side}", "0")
        both = _("Left: {left}. Right: {right}.").format(left=titles[0], right=titles[-1])
        self._caption("Figure", _("Figure {number}. {title}"), both if titles[1:] else titles[0])

    def _table_caption(self, table: PageTable) -> None:
        if table.is_continued:
            caption = self._text(
                _("Table {number} (continued)").format(number=self._numbers["Table"]), "Caption"
            )
        else:
            caption = self._caption("Table", _("Table {number}. {title}"), table.title)
        caption.paragraph_format.keep_with_next = True

    def _table(self, table: PageTable) -> None:
        if self._has_captions:
            self._table_caption(table)
        elif self._is_under_table:  # Word would join the two
            gap = self._text("", "Small Print").paragraph_format
            gap.space_before, gap.space_after, gap.line_spacing = Mm(0), Mm(0), Mm(1.5)
        made = self.document.add_table(0, len(table.kinds), word_styles.TABLE_STYLE)
        made.autofit = False
        for column, width in zip(made.columns, column_widths(table), strict=True):
            column.width = Mm(TEXT_WIDTH * table.stretch * width)
        # The rules are also on the table itself, so that they stay when it is pasted into a manuscript.
        made._tbl.tblPr.insert_element_before(word_styles.outer_rules(), "w:tblLayout")
        style = self.document.styles["Small Table Text" if is_crowded(table) else "Table Text"].style_id
        lines = [table.headers or [_("Item"), _("Value")], *([one.text for one in row] for row in table.rows)]
        for index, texts in enumerate(lines):
            is_last = index == len(lines) - 1
            stays = bool(table.footnotes) if is_last else index < 2 or len(lines) <= _KEPT_WHOLE
            row, is_heading = made.add_row(), bool(index) and table.rows[index - 1][0].is_heading
            _fill(row, texts, table.kinds, style, is_header=not index, stays_with_next=stays or is_heading)
            for run in row.cells[0].paragraphs[0].runs if is_heading else ():
                run.bold = True
        for footnote in table.footnotes:
            self._text(footnote, "Small Print")


def _fill(
    row: _Row,
    texts: Sequence[str],
    kinds: Sequence[str],
    style: str,
    *,
    is_header: bool,
    stays_with_next: bool,
) -> None:
    properties = row._tr.get_or_add_trPr()
    properties.append(element("cantSplit"))
    if is_header:
        properties.append(element("tblHeader"))
    for cell, text, kind in zip(row.cells, texts, kinds, strict=False):
        line = cell.paragraphs[0]
        line._p.style = style  # by its ID, since finding a style by name for each cell is slow
        add_text(
            line, text.replace("% CI", "%\N{NO-BREAK SPACE}CI") if is_header else text, is_bold=is_header
        )
        if kind == "number":
            line.alignment = WD_ALIGN_PARAGRAPH.RIGHT
        if stays_with_next:
            line.paragraph_format.keep_with_next = True
        if is_header:
            cell._tc.get_or_add_tcPr().append(word_styles.header_rule())
            cell.vertical_alignment = WD_CELL_VERTICAL_ALIGNMENT.BOTTOM
