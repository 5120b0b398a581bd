"""A layout that wraps like words in a sentence. Qt has none of its own."""

from PySide6.QtCore import QPoint, QRect, QSize, Qt
from PySide6.QtWidgets import QLayout, QLayoutItem, QWidget

_GAP = 5


class FlowLayout(QLayout):
    def __init__(self, *widgets: QWidget, is_centred: bool = False) -> None:
        super().__init__()
        self._is_centred = is_centred
        self._items: list[QLayoutItem] = []
        self.setContentsMargins(0, 0, 0, 0)
        for widget in widgets:
            self.addWidget(widget)

    def addItem(self, item: QLayoutItem) -> None:
        self._items.append(item)

    def count(self) -> int:
        return len(self._items)

    def itemAt(self, index: int) -> QLayoutItem | None:
        return self._items[index] if 0 <= index < len(self._items) else None

    def takeAt(self, index: int) -> QLayoutItem | None:
        return self._items.pop(index) if 0 <= index < len(self._items) else None

    def expandingDirections(self) -> Qt.Orientation:
        return Qt.Orientation.Horizontal

    def hasHeightForWidth(self) -> bool:
        return True

    def heightForWidth(self, width: int) -> int:
        return max((place.bottom() + 1 for _item, place in self._places(width)), default=0)

    def sizeHint(self) -> QSize:
        return QSize(120, self._line_height())

    def setGeometry(self, rect: QRect) -> None:
        super().setGeometry(rect)
        places = self._places(rect.width())
        spare = {place.top(): rect.width() - place.right() - 1 for _item, place in places}  # of each line
        for item, place in places:
            indent = spare[place.top()] // 2 if self._is_centred else 0
            item.setGeometry(place.translated(rect.left() + indent, rect.top()))

    def _line_height(self) -> int:
        return max((item.sizeHint().height() for item in self._items if not item.isEmpty()), default=0)

    def _places(self, width: int) -> list[tuple[QLayoutItem, QRect]]:
        places, corner, height = [], QPoint(0, 0), self._line_height()
        for item in self._items:
            if not item.isEmpty():
                size = QSize(min(item.sizeHint().width(), width), height)
                if corner.x() and corner.x() + size.width() > width:
                    corner = QPoint(0, corner.y() + height + _GAP)
                places.append((item, QRect(corner, size)))
                corner = corner + QPoint(size.width() + _GAP, 0)
        return places
