"""A small card that opens beneath a control, and closes on Esc or a click elsewhere."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QDialog, QWidget

from evalgui.gui.widgets.basics import LayoutPart, column, holder


class Popup(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, Qt.WindowType.Popup)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)

    def fill(self, *parts: LayoutPart) -> None:
        self.setLayout(column(holder(column(*parts, margins=(10, 10)), "card")))

    def open_below(self, anchor: QWidget) -> None:
        """Open as near to the anchor as the window's right edge and the screen allow."""
        self.adjustSize()
        corner = anchor.mapToGlobal(QPoint(0, anchor.height() + 2))
        room = anchor.screen().availableGeometry()
        right = min(room.right(), anchor.window().geometry().right())
        left = max(min(corner.x(), right - self.width()), room.left())
        self.move(left, max(min(corner.y(), room.bottom() - self.height()), room.top()))
        self.show()
