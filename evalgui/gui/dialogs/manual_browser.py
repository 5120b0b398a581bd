"""One page of the manual, in the theme's colours. Qt reads the Markdown, and applies no style sheet to it."""

from pathlib import Path

from PySide6.QtCore import QEvent, Qt, QUrl, Signal
from PySide6.QtGui import (
    QFont,
    QFontDatabase,
    QImage,
    QResizeEvent,
    QTextBlock,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
    QTextFormat,
    QTextFrameFormat,
    QTextTable,
)
from PySide6.QtWidgets import QTextBrowser

from evalgui.gui.dialogs.manual_pages import blocks, heading, linked_file, read_into
from evalgui.gui.theme import colour, font
from evalgui.messages import _

_MARGIN = 16


class ManualBrowser(QTextBrowser):
    restyled = Signal()

    def __init__(self, file: Path) -> None:
        super().__init__(openLinks=False)
        self.setObjectName("manual_text")
        self.setAccessibleName(_("Manual"))
        self.file = file
        self._pictures: dict[str, QImage] = {}
        self.setFont(font(1.1))
        # The bar is always there, so that pictures keep their width when it would come and go.
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        # Everything wraps, but rounding can push a table one pixel into the margin.
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setStyleSheet(_style_sheet())

    def show_file(self, file: Path) -> None:
        self.file = file
        self._pictures = {}
        document = self.document()
        read_into(document, file)
        document.setDocumentMargin(_MARGIN)
        editor = QTextCursor(document)
        editor.beginEditBlock()  # one layout for all the changes
        for block in blocks(document):
            _style_block(block)
            for span in reversed(block.textFormats()):
                cursor = QTextCursor(block)
                cursor.setPosition(block.position() + span.start)
                cursor.setPosition(cursor.position() + span.length, QTextCursor.MoveMode.KeepAnchor)
                self._style_span(cursor, span.format)
        for frame in document.rootFrame().childFrames():
            if isinstance(frame, QTextTable):
                _style_table(frame)
        editor.endEditBlock()
        self._fit_pictures()
        self.moveCursor(QTextCursor.MoveOperation.Start)
        self.scroll_to(0)

    def show_heading(self, anchor: str) -> None:
        if block := heading(self.document(), self.file.stem, anchor):
            self.setTextCursor(QTextCursor(block))
            top = self.document().documentLayout().blockBoundingRect(block).top()
            self.scroll_to(round(top) - _MARGIN // 2)

    def scroll_to(self, height: int) -> None:
        self.document().size()  # finishes the layout, without which the scroll bar is too short
        self.verticalScrollBar().setValue(height)

    def _style_span(self, cursor: QTextCursor, style: QTextCharFormat) -> None:
        if style.isImageFormat():
            name = style.toImageFormat().name()
            self._pictures[name] = QImage(str(self.file.parent / name))
            return
        if style.fontFixedPitch():
            style.setFontFamilies([QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont).family()])
            style.setFontPointSize(self.font().pointSizeF() * 0.95)
            style.setBackground(colour("window"))
        link = style.anchorHref()
        if link and linked_file(self.file, link):
            style.setForeground(colour("accent"))
            style.setFontUnderline(True)
        elif link:
            # The program never uses the network, so a web address is only there to be copied.
            text = cursor.selectedText()
            is_web_address = bool(QUrl(link).scheme()) and text not in link
            cursor.insertText(f"{text} ({link})" if is_web_address else text, QTextCharFormat())
            return
        cursor.setCharFormat(style)

    def _fit_pictures(self) -> None:
        """Qt would scale a picture without smoothing, which makes the text in it unreadable."""
        document, ratio = self.document(), self.devicePixelRatioF()
        room = self.viewport().width() - 2 * _MARGIN
        for name, picture in self._pictures.items():
            if not picture.isNull():
                width = round(min(room, picture.width()) * ratio)
                fitted = picture.scaledToWidth(width, Qt.TransformationMode.SmoothTransformation)
                fitted.setDevicePixelRatio(ratio)
                document.addResource(QTextDocument.ResourceType.ImageResource, QUrl(name), fitted)
        document.markContentsDirty(0, document.characterCount())

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self._pictures:
            self._fit_pictures()
        super().resizeEvent(event)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.StyleChange and self.styleSheet() != _style_sheet():
            self.setStyleSheet(_style_sheet())
            height = self.verticalScrollBar().value()
            self.show_file(self.file)
            self.scroll_to(height)
            self.restyled.emit()


def _style_sheet() -> str:
    card, line, accent = (colour(name).name() for name in ("card", "line", "accent"))
    return (
        f"QTextBrowser {{ background: {card}; border: 1px solid {line}; "
        f"selection-background-color: {accent}; selection-color: {card}; }}"
    )


def _style_block(block: QTextBlock) -> None:
    style = block.blockFormat()
    if style.headingLevel():
        style.setTopMargin(20)
        style.setBottomMargin(8)
    elif style.hasProperty(QTextFormat.Property.BlockCodeLanguage):
        style.setBackground(colour("window"))
        style.setNonBreakableLines(False)
    QTextCursor(block).setBlockFormat(style)


def _style_table(table: QTextTable) -> None:
    style = table.format()
    style.setBorderCollapse(True)
    style.setBorder(1)
    style.setBorderStyle(QTextFrameFormat.BorderStyle.BorderStyle_Solid)
    style.setBorderBrush(colour("edge"))
    style.setCellPadding(5)
    style.setTopMargin(6)
    style.setBottomMargin(10)
    table.setFormat(style)
    for column in range(table.columns()):
        cell = table.cellAt(0, column)
        header = cell.format()
        header.setBackground(colour("window"))
        cell.setFormat(header)
    # In a table that follows code, Qt starts the first cell with an empty line and does not make it bold.
    corner = table.cellAt(0, 0)
    cursor = corner.firstCursorPosition()
    if cursor.block() != corner.lastCursorPosition().block():
        cursor.deleteChar()
        cursor.movePosition(QTextCursor.MoveOperation.EndOfBlock, QTextCursor.MoveMode.KeepAnchor)
        bold = QTextCharFormat()
        bold.setFontWeight(QFont.Weight.Bold)
        cursor.mergeCharFormat(bold)
