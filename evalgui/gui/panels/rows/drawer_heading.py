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
_BUTTON_WIDTH, _GAP = 24, 4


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
        self._buttons: dict[Drawer, QPushButton] = {}
        for drawer, (name, filled) in _STATES.items():
            choose = partial(view.set_drawer, drawer)
            made = button("", choose, "flat", _(name), objectName=f"rows_{drawer}", checkable=True)
            made.setIcon(_picture(filled))
            made.setIconSize(QSize(14, 14))
            made.setFixedWidth(_BUTTON_WIDTH)
            self._buttons[drawer] = made
        buttons = row(*self._buttons.values(), spacing=0)
        self._line = row((FixedSpace(self.title), 1), buttons, spacing=_GAP)
        self.setLayout(self._line)
        self.setFixedHeight(self.fontMetrics().height() + 10)

    def take_in(self, tools: QWidget, width: int, longest_title: str) -> bool:
        """Put `tools` beside the title if they can have this width there, and return whether they can."""
        title_width = self.title.fontMetrics().horizontalAdvance(longest_title)
        if title_width + width + len(_STATES) * _BUTTON_WIDTH + 2 * _GAP > self.width():
            return False
        if tools.parentWidget() is not self:
            self._line.insertWidget(1, tools)
        self._line.setStretch(0, title_width)
        self._line.setStretch(1, width)
        return True

    def show_state(self, drawer: Drawer) -> None:
        for own, one in self._buttons.items():
            one.setChecked(own == drawer)
        self._buttons["shut"].setVisible(drawer != "shut")
        self.setCursor(Qt.CursorShape.PointingHandCursor if drawer == "shut" else Qt.CursorShape.ArrowCursor)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and self._view.drawer == "shut":
            self._view.open_drawer()
