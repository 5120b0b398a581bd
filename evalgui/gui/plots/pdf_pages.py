"""A report on numbered pages, with its figures as vector drawings.

Each paragraph and table is a document of its own, laid out once: Qt loses text when a long
document is laid out again to move a page break.
"""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QBuffer, QHashSeed, QPointF, QRectF, QSizeF, Qt, QUuid
from PySide6.QtGui import (
    QAbstractTextDocumentLayout,
    QImage,
    QPageSize,
    QPainter,
    QPalette,
    QPdfWriter,
    QTextDocument,
    QTextOption,
)

from evalgui.gui.plots.figure_files import pdf_writer, written
from evalgui.gui.plots.look import PAPER, PAPER_TEXT_PIXELS, PIXELS_PER_MM, elided
from evalgui.gui.plots.paper_painter import paint_figure
from evalgui.gui.plots.pdf_mending import mended
from evalgui.messages import _
from evalgui.progress import Progress
from evalgui.report.paper import COLUMN_WIDTH, TEXT_HEIGHT, TEXT_WIDTH, Piece
from evalgui.report.parts import printable

_PAGE = QPageSize(QPageSize.PageSizeId.A4)
_BODY = QRectF(*(round(mm * PIXELS_PER_MM) for mm in ((210 - TEXT_WIDTH) / 2, 16, TEXT_WIDTH, TEXT_HEIGHT)))
_GAP, _ABOVE_A_HEADING = 6, 16
_KEPT_WHOLE, _LEAST_START = 280, 110  # a taller table may break, once this much of it is on the page
_NO_METADATA = b'<x:xmpmeta xmlns:x="adobe:ns:meta/"/>'
_SPACER = '<p style="margin: 0; line-height: {}px; -qt-line-height-type: fixed">&nbsp;</p>'
_TABLE_PIXELS = (11, 10, 9)
_SECOND_COLUMN = (TEXT_WIDTH - COLUMN_WIDTH) * PIXELS_PER_MM
Painting = Callable[[QPainter], None]
PdfPage = list[tuple[QPointF, Painting]]


def as_pages(title: str, pieces: Sequence[Piece], progress: Progress) -> bytes:
    def write(buffer: QBuffer) -> None:
        writer = pdf_writer(buffer, _PAGE, printable(title))
        texts = (block for piece in pieces for block in piece.blocks if isinstance(block, str))
        writer.setDocumentId(QUuid.createUuidV5(QUuid(), "".join(texts).encode()))
        writer.setDocumentXmpMetadata(_NO_METADATA)
        pages = _pages(writer, pieces, progress)
        with QPainter(writer) as painter:
            for number, page in enumerate(pages, 1):
                progress(0.5 + 0.5 * number / len(pages))
                _paint_page(painter, page, title, number, len(pages))
                if number < len(pages):
                    writer.newPage()

    # One report must give one file, but Qt writes its fonts in the order of a hash table.
    QHashSeed.setDeterministicGlobalSeed()
    try:
        content = written(write)
    finally:
        QHashSeed.resetRandomGlobalSeed()
    return mended(content)


def as_pictures(
    title: str, pieces: Sequence[Piece], width: int, most: int, progress: Progress
) -> tuple[list[QImage], int]:
    """Return pictures of the first pages, each `width` pixels wide, and the number of all pages."""
    buffer, pictures = QBuffer(), []
    writer = pdf_writer(buffer, _PAGE, "")  # it only measures, so that the pages break as in the file
    pages, size = _pages(writer, pieces, progress), _PAGE.size(QPageSize.Unit.Millimeter) * PIXELS_PER_MM
    for number, page in enumerate(pages[:most], 1):
        progress(0.5 + 0.5 * number / len(pages))
        picture = QImage(width, round(width * size.height() / size.width()), QImage.Format.Format_RGB32)
        picture.fill(Qt.GlobalColor.white)
        with QPainter(picture) as painter:
            painter.scale(width / size.width(), width / size.width())
            _paint_page(painter, page, title, number, len(pages))
        pictures.append(picture)
    return pictures, len(pages)


def _paint_page(painter: QPainter, page: PdfPage, title: str, number: int, count: int) -> None:
    for place, paint in page:
        painter.save()
        painter.translate(_BODY.topLeft() + place)
        paint(painter)
        painter.restore()
    _paint_footer(painter, title, _("Page {page} of {pages}").format(page=number, pages=count))


def _empty_document() -> QTextDocument:
    """Making its layout takes a Qt lock, which the window's thread may hold while it waits for the GIL.

    `documentLayout` would keep the GIL meanwhile, and both threads would stop for good. Printing also makes
    the layout, and PySide lets go of the GIL for that.
    """
    document = QTextDocument()
    document.setPageSize(_BODY.size())  # with no pages, Qt would print a copy
    written(lambda unused: document.print_(QPdfWriter(unused)))
    document.setPageSize(QSizeF())
    return document


def _document(writer: QPdfWriter, text: str, width: float, page_height: float = -1) -> QTextDocument:
    """A table is set in smaller type until it fits. Only where none does are words broken."""
    usual = _TABLE_PIXELS if 'class="plain"' in text or 'class="matrix"' in text else (PAPER_TEXT_PIXELS,)
    modes = QTextOption.WrapMode
    tries = [*((size, modes.WordWrap) for size in usual), (usual[-1], modes.WrapAtWordBoundaryOrAnywhere)]
    for size, mode in tries:
        document, font, option = _empty_document(), PAPER.font(), QTextOption()
        document.documentLayout().setPaintDevice(writer)
        font.setPixelSize(size)
        document.setDefaultFont(font)
        document.setDocumentMargin(0)
        option.setWrapMode(mode)
        option.setUseDesignMetrics(True)
        document.setDefaultTextOption(option)
        document.setHtml(text)
        document.setPageSize(QSizeF(width, page_height))
        if document.size().width() <= width + 1:
            break
    return document


def _set(writer: QPdfWriter, piece: Piece) -> list[tuple[float, Painting]]:
    """The height of each block, and how to paint it at the origin."""
    width = COLUMN_WIDTH * PIXELS_PER_MM if piece.is_in_columns else _BODY.width()
    found: list[tuple[float, Painting]] = []
    for block in piece.blocks:
        if isinstance(block, str):
            document = _document(writer, block, width)
            height = document.size().height()
            found.append((height, partial(_paint_text, document, QRectF(-2, -4, width + 4, height + 8))))
        else:
            figure, paper = block
            found.append((paper.height * PIXELS_PER_MM, partial(paint_figure, figure=figure, paper=paper)))
    return found


def _pages(writer: QPdfWriter, pieces: Sequence[Piece], progress: Progress) -> list[PdfPage]:
    blocks, room = [], _BODY.height()
    for index, piece in enumerate(pieces):
        progress(0.5 * index / len(pieces))
        blocks.append(_set(writer, piece))
    heights = [max(height for height, _paint in row) for row in blocks]

    def may_break(index: int) -> bool:
        first, *others = pieces[index].blocks
        return isinstance(first, str) and not others and heights[index] > _KEPT_WHOLE

    def needed(index: int) -> float:
        if may_break(index):
            return _LEAST_START
        return heights[index] + (_GAP + needed(index + 1) if pieces[index].introduces else 0)

    pages: list[PdfPage] = [[]]
    top = 0.0
    for index, (piece, height) in enumerate(zip(pieces, heights, strict=True)):
        top += _ABOVE_A_HEADING if piece.is_heading else 0
        if top and top + needed(index) > room:
            pages.append([])
            top = 0
        if top + height <= room or not may_break(index):
            places = (QPointF(left, top) for left in (0, _SECOND_COLUMN))
            pages[-1] += zip(places, (paint for _height, paint in blocks[index]), strict=False)
            top += height + _GAP
        else:
            top = _flow(writer, piece, top, pages) + _GAP
    return pages


def _flow(writer: QPdfWriter, piece: Piece, top: float, pages: list[PdfPage]) -> float:
    """Run a long text or table on over further pages. Returns where it ends on the last."""
    text = str(piece.blocks[0]).replace("<body>", f"<body>{_SPACER.format(int(top) + 1)}")
    width, room = COLUMN_WIDTH * PIXELS_PER_MM if piece.is_in_columns else _BODY.width(), _BODY.height()
    document = _document(writer, text, width, room)
    for part in range(document.pageCount()):
        if part:
            pages.append([])
        shown = QRectF(0, part * room, width, room)
        pages[-1].append((QPointF(0, -shown.top()), partial(_paint_text, document, shown)))
    return document.documentLayout().blockBoundingRect(document.lastBlock()).bottom() - shown.top()


def _paint_text(document: QTextDocument, part: QRectF, painter: QPainter) -> None:
    context, palette = QAbstractTextDocumentLayout.PaintContext(), QPalette()
    palette.setColor(QPalette.ColorRole.Text, PAPER.colour("ink"))  # whatever the system's theme
    context.palette, context.clip = palette, part
    painter.setClipRect(part)
    document.documentLayout().draw(painter, context)


def _paint_footer(painter: QPainter, title: str, number: str) -> None:
    font = PAPER.font()
    font.setPixelSize(10)
    painter.setFont(font)
    painter.setPen(PAPER.colour("ink", 0.7))
    metrics, baseline = painter.fontMetrics(), _BODY.bottom() + 30
    painter.drawText(QPointF(_BODY.left(), baseline), elided(metrics, title, 0.75 * _BODY.width()))
    painter.drawText(QPointF(_BODY.right() - metrics.horizontalAdvance(number), baseline), number)
