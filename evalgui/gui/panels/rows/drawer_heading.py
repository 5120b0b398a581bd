"""The one line of the rows' drawer that is always in view."""

from functools import partial

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QIcon, QMouseEvent, QPainter, QPen, QPixmap
from PySide6.QtWidgets import QPushButton, QWidget

from evalgui.gui.view_state import Drawer, ViewState
from evalgui.gui.widgets.basics import FixedSpace, button, row, title
from evalgui.messages import N_, _

# What each button is called, and how much of its picture of a window is filled.
_STATES: dict[Drawer, tuple[str, float]] = {
    "shut": (N_("Hide the rows"), 0.12),
    "few": (N_("Show a few rows"), 0.45),
    "full": (N_("Show the rows at full height"), 1.0),
}


def _picture(filled: float) -> QIcon:
    picture = QPixmap(56, 56)
    picture.fill(Qt.GlobalColor.transparent)
    window = QRect(2, 6, 52, 44)
    with QPainter(picture) as painter:
        painter.setPen(QPen(Qt.GlobalColor.darkGray, 4))  # clear in either theme
        painter.drawRect(window)
        painter.fillRect(
            window.adjusted(0, round(window.height() * (1 - filled)), 0, 0), painter.pen().color()
        )
    return QIcon(picture)


class DrawerHeading(QWidget):
    def __init__(self, view: ViewState) -> None:
        super().__init__()
        self.setObjectName("rows_heading")
        self._view = view
        self.title = title(objectName="rows_title")
        self.spare = row()  # for other controls, where the line is long enough
        self._buttons: dict[Drawer, QPushButton] = {}
        for drawer, (name, filled) in _STATES.items():
            choose = partial(view.set_drawer, drawer)
            made = button("", choose, "flat", _(name), objectName=f"rows_{drawer}", checkable=True)
            made.setIcon(_picture(filled))
            made.setIconSize(QSize(14, 14))
            self._buttons[drawer] = made
        buttons = row(*self._buttons.values(), spacing=0)
        self.setLayout(row((FixedSpace(self.title), 1), self.spare, buttons))
        self.setFixedHeight(self.fontMetrics().height() + 10)

    def show_state(self, drawer: Drawer) -> None:
        for own, one in self._buttons.items():
            one.setChecked(own == drawer)
        self.setCursor(Qt.CursorShape.PointingHandCursor if drawer == "shut" else Qt.CursorShape.ArrowCursor)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and self._view.drawer == "shut":
            self._view.open_drawer()
