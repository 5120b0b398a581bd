"""A report on numbered pages, with its figures as vector drawings.

Each paragraph and table is a document of its own, laid out once: Qt loses text when a long
document is laid out again to move a page break.
"""

import re
from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QBuffer, QHashSeed, QRectF, QSizeF, Qt, QUuid
from PySide6.QtGui import (
    QAbstractTextDocumentLayout,
    QPageSize,
    QPainter,
    QPalette,
    QPdfWriter,
    QTextDocument,
    QTextOption,
)

from evalgui.gui.plots.canvas import elided
from evalgui.gui.plots.look import PAPER, PIXELS_PER_MM
from evalgui.gui.plots.paper import paint_figure, pdf_writer, written
from evalgui.messages import _
from evalgui.progress import Progress
from evalgui.report.parts import printable
from evalgui.report.sheets import TEXT_WIDTH, Piece

_PAGE = QPageSize(QPageSize.PageSizeId.A4)
_BODY = QRectF(*(round(mm * PIXELS_PER_MM) for mm in ((210 - TEXT_WIDTH) / 2, 16, TEXT_WIDTH, 261)))
_GAP, _ABOVE_A_HEADING = 6, 16
_KEPT_WHOLE, _LEAST_START = 280, 110  # a taller table may break, once this much of it is on the page
_NO_METADATA = b'<x:xmpmeta xmlns:x="adobe:ns:meta/"/>'
_SPACER = '<p style="margin: 0; line-height: {}px; -qt-line-height-type: fixed">&nbsp;</p>'
Page = list[Callable[[QPainter], None]]


def as_pages(title: str, pieces: Sequence[Piece], progress: Progress) -> bytes:
    def write(buffer: QBuffer) -> None:
        writer = pdf_writer(buffer, _PAGE, printable(title))
        writer.setDocumentId(QUuid.createUuidV5(QUuid(), "".join(piece.text for piece in pieces).encode()))
        writer.setDocumentXmpMetadata(_NO_METADATA)
        pages = _pages(writer, pieces, progress)
        with QPainter(writer) as painter:
            for number, page in enumerate(pages, 1):
                progress(0.5 + 0.5 * number / len(pages))
                for paint in page:
                    painter.save()
                    painter.translate(_BODY.topLeft())
                    paint(painter)
                    painter.restore()
                _paint_footer(
                    painter, title, _("Page {page} of {pages}").format(page=number, pages=len(pages))
                )
                if number < len(pages):
                    writer.newPage()

    # One report must give one file, but Qt writes the time, and its fonts in the order of a hash table.
    QHashSeed.setDeterministicGlobalSeed()
    try:
        content = written(write)
    finally:
        QHashSeed.resetRandomGlobalSeed()
    # Blanks of the same length keep the file's table of offsets true.
    return re.sub(rb"/(Creation|Mod)Date \(D:[^)]*\)", lambda found: b" " * len(found[0]), content)


def _document(writer: QPdfWriter, text: str, page_height: float = -1) -> QTextDocument:
    document = QTextDocument()
    document.documentLayout().setPaintDevice(writer)
    document.setDefaultFont(PAPER.font())
    document.setDocumentMargin(0)
    option = QTextOption()
    option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
    option.setUseDesignMetrics(True)
    document.setDefaultTextOption(option)
    document.setHtml(text)
    document.setPageSize(QSizeF(_BODY.width(), page_height))
    return document


def _pages(writer: QPdfWriter, pieces: Sequence[Piece], progress: Progress) -> list[Page]:
    documents, heights, room = [], [], _BODY.height()
    for index, piece in enumerate(pieces):
        progress(0.5 * index / len(pieces))
        documents.append(_document(writer, piece.text))
        tallest = max((sheet.height for _figure, sheet in piece.figures), default=0) * PIXELS_PER_MM
        heights.append(tallest or documents[-1].size().height())

    def needed(index: int) -> float:
        if pieces[index].introduces:
            return heights[index] + _GAP + needed(index + 1)
        return heights[index] if pieces[index].figures or heights[index] <= _KEPT_WHOLE else _LEAST_START

    pages: list[Page] = [[]]
    top = 0.0
    for index, (piece, document, height) in enumerate(zip(pieces, documents, heights, strict=True)):
        top += _ABOVE_A_HEADING * piece.is_heading
        if top + needed(index) > room:
            pages.append([])
            top = 0
        if piece.figures:
            pages[-1].append(partial(_paint_figures, piece, top))
        elif top + height <= room:
            pages[-1].append(
                partial(_paint_text, document, top, QRectF(-2, -2, _BODY.width() + 4, height + 4))
            )
        else:
            flowing = _document(
                writer, piece.text.replace("<body>", f"<body>{_SPACER.format(int(top) + 1)}"), room
            )
            for part in range(flowing.pageCount()):
                pages += [[]] * (part > 0)
                shown = QRectF(0, part * room, _BODY.width(), room)
                pages[-1].append(partial(_paint_text, flowing, -shown.top(), shown))
            top, height = (
                -shown.top(),
                flowing.documentLayout().blockBoundingRect(flowing.lastBlock()).bottom(),
            )
        top += height + _GAP
    return pages


def _paint_figures(piece: Piece, top: float, painter: QPainter) -> None:
    painter.translate(0, top)
    for figure, sheet in piece.figures:
        paint_figure(painter, figure, sheet)
        painter.translate((TEXT_WIDTH - sheet.width) * PIXELS_PER_MM, 0)


def _paint_text(document: QTextDocument, top: float, part: QRectF, painter: QPainter) -> None:
    context, palette = QAbstractTextDocumentLayout.PaintContext(), QPalette()
    palette.setColor(QPalette.ColorRole.Text, PAPER.colour("ink"))  # whatever the system's theme
    context.palette, context.clip = palette, part
    painter.translate(0, top)
    painter.setClipRect(part)
    document.documentLayout().draw(painter, context)


def _paint_footer(painter: QPainter, title: str, number: str) -> None:
    font = PAPER.font()
    font.setPixelSize(10)
    painter.setFont(font)
    painter.setPen(PAPER.colour("ink", 0.7))
    place = QRectF(_BODY.left(), _BODY.bottom() + 20, _BODY.width(), 20)
    painter.drawText(
        place, Qt.AlignmentFlag.AlignLeft, elided(painter.fontMetrics(), title, 0.75 * place.width())
    )
    painter.drawText(place, Qt.AlignmentFlag.AlignRight, number)
