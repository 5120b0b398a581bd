"""An empty Word document with a report's page and styles, and how it becomes the same bytes each time."""

import io
import re
import zipfile
from typing import Any, NamedTuple

import docx
from docx.document import Document
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Mm, Pt, RGBColor
from docx.text.paragraph import Paragraph

from evalgui.messages import language
from evalgui.report.paper import TEXT_HEIGHT, TEXT_WIDTH
from evalgui.report.parts import NO_DATE, printable

TABLE_STYLE = "Three-line Table"
_LATIN, _CHINESE, _CHINESE_HEADINGS = "Times New Roman", "SimSun", "SimHei"


class _Style(NamedTuple):
    """All in points. A line has a fixed height, so that a page holds as much in every font."""

    size: float
    line: float | None
    before: float = 0
    after: float = 0
    is_bold: bool = False
    stays_with_next: bool = False


_STYLES = {
    "Normal": _Style(10, 13, after=4),
    "Title": _Style(16, 20, after=6, is_bold=True),
    "Decision": _Style(13, 17, after=4, is_bold=True),
    "Heading 1": _Style(12, 15, 10, 4, is_bold=True, stays_with_next=True),
    "List Bullet": _Style(10, 13),
    "Caption": _Style(9, 12, 6, 4, is_bold=True),
    "Figure": _Style(10, None, before=4, stays_with_next=True),
    "Table Text": _Style(9, 11, 1, 1),
    "Small Table Text": _Style(8, 10, 1, 1),
    "Small Print": _Style(8, 10, 2, 2),
    "Footer": _Style(8, 10),
}
_DENSE_STYLES = _STYLES | {
    "Normal": _Style(9, 11, after=2),
    "Title": _Style(14, 17, after=2, is_bold=True),
    "Heading 1": _Style(10, 12, 6, 3, is_bold=True, stays_with_next=True),
    "List Bullet": _Style(9, 11),
    "Table Text": _Style(8, 10.5),
    "Small Table Text": _Style(7.5, 10.5),
    "Small Print": _Style(7, 9, 2, 1),
}


def element(tag: str, *children: Any, **attributes: object) -> Any:
    """Make an element of Word's XML, for what python-docx has no method."""
    made = OxmlElement(f"w:{tag}", {qn(f"w:{name}"): str(value) for name, value in attributes.items()})
    made.extend(children)
    return made


def add_text(line: Paragraph, text: str, is_bold: bool = False) -> None:
    """In Chinese, quotation marks get the Chinese font, which they would not beside a Latin name."""
    pieces = re.split("([“”])", printable(text)) if language() == "zh_CN" else [printable(text)]
    for index, piece in enumerate(pieces):
        run = line.add_run(piece)
        if index % 2:
            run.font.name = _CHINESE
        if is_bold:
            run.bold = True


def rule(side: str, is_thick: bool = False) -> Any:
    return element(side, val="single", sz=12 if is_thick else 6, space=0, color="000000")


def outer_rules() -> Any:
    return element("tblBorders", rule("top", is_thick=True), rule("bottom", is_thick=True))


def header_rule() -> Any:
    return element("tcBorders", rule("bottom"))


def new_document(title: str, is_dense: bool = False) -> Document:
    document = docx.Document()
    page = document.sections[0]
    page.page_width, page.page_height = Mm(210), Mm(297)
    page.left_margin = page.right_margin = Mm((210 - TEXT_WIDTH) / 2)
    page.top_margin, page.bottom_margin, page.footer_distance = Mm(16), Mm(297 - 16 - TEXT_HEIGHT), Mm(10)
    for name, style in (_DENSE_STYLES if is_dense else _STYLES).items():
        _define(document, name, style)
    document.styles["Figure"].paragraph_format.alignment = WD_ALIGN_PARAGRAPH.CENTER
    _define_table(document)
    for tag in document.styles.element.xpath("w:docDefaults//w:lang"):
        tag.set(qn("w:eastAsia"), "zh-CN")
    for mode in document.settings.element.xpath("//w:compatSetting[@w:name='compatibilityMode']"):
        mode.set(qn("w:val"), "15")  # or Word would call it a file of an old version
    facts = document.core_properties
    facts.title, facts.language = title[:255], language().replace("_", "-")
    facts.author = facts.comments = ""
    facts.created = facts.modified = NO_DATE
    links = document.part.package.rels
    for key in [key for key, link in links.items() if link.reltype == RELATIONSHIP_TYPE.THUMBNAIL]:
        del links[key]  # it is a picture of python-docx's template
    return document


def _define(document: Document, name: str, wanted: _Style) -> None:
    styles = document.styles
    if name not in styles:
        styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH).base_style = styles["Normal"]
    style = styles[name]
    for inherited in style.element.xpath("w:rPr | w:pPr/w:pBdr"):  # the template's fonts and colours
        inherited.getparent().remove(inherited)
    font, layout = style.font, style.paragraph_format
    font.name = _LATIN
    font.size = Pt(wanted.size)
    font.bold = wanted.is_bold
    font.color.rgb = RGBColor(0, 0, 0)
    style.element.rPr.rFonts.set(qn("w:eastAsia"), _CHINESE_HEADINGS if wanted.is_bold else _CHINESE)
    layout.space_before, layout.space_after = Pt(wanted.before), Pt(wanted.after)
    layout.line_spacing = Pt(wanted.line) if wanted.line else 1.0
    layout.keep_with_next, layout.widow_control = wanted.stays_with_next, True


def _define_table(document: Document) -> None:
    sides = (element(side, w=60, type="dxa") for side in ("left", "right"))
    style = document.styles.add_style(TABLE_STYLE, WD_STYLE_TYPE.TABLE).element
    style.append(element("tblPr", outer_rules(), element("tblCellMar", *sides)))
    style.append(element("tblStylePr", element("tcPr", header_rule()), type="firstRow"))


def as_bytes(document: Document) -> bytes:
    """python-docx stamps each part with the time of saving, so the parts are packed again."""
    stamped, content = io.BytesIO(), io.BytesIO()
    document.save(stamped)
    with zipfile.ZipFile(stamped) as source, zipfile.ZipFile(content, "w") as target:
        for name in source.namelist():
            entry = zipfile.ZipInfo(name, NO_DATE.timetuple()[:6])
            target.writestr(entry, source.read(name), zipfile.ZIP_DEFLATED)
    return content.getvalue()
