"""The small button in the corner of each plot and table, with its menu for copying and saving."""

from PySide6.QtCore import QLineF, QPoint, QPointF, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QAbstractButton, QMenu, QWidget

from evalgui.gui.theme import colour
from evalgui.gui.widgets.basics import tip
from evalgui.messages import _

SIDE = 20


class SaveButton(QAbstractButton):
    def __init__(self, owner: QWidget) -> None:
        super().__init__(owner)
        self.setObjectName("save_button")
        self.setAccessibleName(_("Copy or save"))
        self.setToolTip(tip(_("Copy or save")))
        self.setFixedSize(SIDE, SIDE)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.ArrowCursor)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.clicked.connect(self._drop_down)

    def fill(self, menu: QMenu) -> None:
        """Add what can be done with the owner."""

    def place(self, right: int | None = None) -> None:
        if owner := self.parentWidget():
            self.move((owner.width() - 1 if right is None else right) - SIDE, 1)

    def _drop_down(self) -> None:
        self.show_menu_at(self.mapToGlobal(self.rect().bottomLeft()))

    def show_menu_at(self, point: QPoint) -> None:
        menu = QMenu(self)
        menu.setObjectName("save_menu")
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.fill(menu)
        menu.popup(point)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(colour("accent") if self.hasFocus() else colour("card"))
            painter.setBrush(colour("selected" if self.underMouse() else "card"))
            painter.drawRoundedRect(self.rect().adjusted(1, 1, -1, -1), 4, 4)
            ink = colour("accent" if self.isEnabled() else "faint")
            painter.setPen(QPen(ink, 1.3, c=Qt.PenCapStyle.RoundCap))
            painter.drawLine(QLineF(10, 4.5, 10, 11.5))
            painter.drawPolyline([QPointF(7, 9), QPointF(10, 12), QPointF(13, 9)])
            painter.drawPolyline([QPointF(5, 12.5), QPointF(5, 15), QPointF(15, 15), QPointF(15, 12.5)])
