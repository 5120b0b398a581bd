"""Pictures of pages, one under the other, as wide as there is room for."""

from collections.abc import Sequence

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QImage, QPainter, QPaintEvent, QPalette, QResizeEvent
from PySide6.QtWidgets import QAbstractScrollArea

_MARGIN = 10


class PageView(QAbstractScrollArea):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.verticalScrollBar().setSingleStep(40)
        self.pages: Sequence[QImage] = ()

    @property
    def page_width(self) -> int:
        return max(self.viewport().width() - 2 * _MARGIN, 1)

    def show_pages(self, pages: Sequence[QImage]) -> None:
        """The place that has been scrolled to stays."""
        self.pages = pages
        self._set_range()
        self.viewport().update()

    def _place(self, index: int) -> QRect:
        height = self.page_width * self.pages[0].height() // self.pages[0].width()
        return QRect(_MARGIN, _MARGIN + index * (height + _MARGIN), self.page_width, height)

    def _set_range(self) -> None:
        end, room = self._place(len(self.pages)).top() if self.pages else 0, self.viewport().height()
        self.verticalScrollBar().setRange(0, max(end - room, 0))
        self.verticalScrollBar().setPageStep(room)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._set_range()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self.viewport()) as painter:
            painter.fillRect(event.rect(), self.palette().color(QPalette.ColorRole.Mid))
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            for index, page in enumerate(self.pages):
                painter.drawImage(self._place(index).translated(0, -self.verticalScrollBar().value()), page)
