"""Labels, buttons and layouts in the window's style. Whatever text they are given stays text.

Further keywords set Qt properties, as they do in Qt's own constructors: `Label(objectName="total")`.
"""

import html
from bisect import bisect
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from PySide6.QtCore import QSignalBlocker, QSize, Qt
from PySide6.QtGui import QKeyEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QFormLayout,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QStackedWidget,
    QStyle,
    QStyleOptionComboBox,
    QVBoxLayout,
    QWidget,
)

from evalgui.gui.theme import font

STRETCH = None
# A pair is a part and its share of the spare room.
LayoutPart = QWidget | QLayout | tuple[QWidget | QLayout, int] | None
Box = TypeVar("Box", bound=QBoxLayout)
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_WRAPPED = Qt.TextFlag.TextWordWrap.value


def tip(text: str) -> str:
    """A tooltip would guess whether its text is markup, so it is made markup that shows `text`."""
    return f"<qt>{html.escape(text).replace(chr(10), '<br>')}</qt>" if text else ""


def caption(text: str) -> str:
    """Escape text for a button or a menu, where a single & would mark a shortcut."""
    return text.replace("&", "&&")


class Label(QLabel):
    def __init__(
        self,
        text: str = "",
        role: str = "",
        scale: float = 1.0,
        bold: bool = False,
        wrap: bool = False,
        **properties: Any,
    ) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText, wordWrap=wrap, **properties)
        self.setProperty("role", role)
        self.setFont(font(scale, bold))
        self.setText(text)

    def say(self, text: str) -> None:
        """Show the text, or take no room if it is empty."""
        self.setText(text)
        self.setVisible(bool(text))

    def set_role(self, role: str) -> None:
        if role != self.property("role"):
            self.setProperty("role", role)
            self.style().polish(self)


class ShortLabel(Label):
    """The label shortens itself to fit, on one line unless it wraps. Its tooltip has the whole text."""

    def minimumSizeHint(self) -> QSize:
        return QSize(min(24, self.sizeHint().width()), super().minimumSizeHint().height())

    def setText(self, text: str) -> None:
        if text != self.text():
            super().setText(" ".join(text.splitlines()))
            self.setToolTip(tip(text))

    @property
    def text_in_view(self) -> str:
        text, metrics = self.text(), self.fontMetrics()
        if metrics.horizontalAdvance(text) <= self.width():
            return text
        if not self.wordWrap():
            return metrics.elidedText(text, Qt.TextElideMode.ElideRight, self.width())

        def overflows(part: str) -> bool:
            return metrics.boundingRect(self.rect(), _WRAPPED, part).height() > self.height()

        if not overflows(text):
            return text
        too_long = bisect(range(len(text)), False, key=lambda length: overflows(f"{text[:length]}…"))
        return f"{text[: max(too_long - 1, 0)]}…"

    def paintEvent(self, event: QPaintEvent) -> None:
        flags = self.alignment().value | (_WRAPPED if self.wordWrap() else 0)
        with QPainter(self) as painter:
            painter.drawText(self.rect(), flags, self.text_in_view)


def problem_label(**properties: Any) -> Label:
    """Return a label that is hidden until it is given something to `say`."""
    return Label(role="problem", scale=0.95, wrap=True, visible=False, **properties)


def title(text: str = "", **properties: Any) -> ShortLabel:
    return ShortLabel(text, scale=1.15, bold=True, **properties)


class FixedSpace(QWidget):
    """Gives a label a fixed size, so that new text during a drag does not lay the window out again."""

    def __init__(self, label: QLabel, lines: int = 1, width: int | None = None, grows: bool = False) -> None:
        super().__init__()
        self._label = label
        label.setParent(self)
        self.setMinimumHeight(label.fontMetrics().lineSpacing() * lines + 3)
        if not grows:
            self.setMaximumHeight(self.minimumHeight())
        policy = QSizePolicy.Policy
        self.setSizePolicy(policy.Expanding, policy.Preferred if grows else policy.Fixed)
        if width:
            self.setFixedWidth(width)
        if lines > 1:
            label.setAlignment(Qt.AlignmentFlag.AlignTop)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._label.setFixedSize(self.size())


class _Button(QPushButton):
    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Enter presses the button that has the focus, and not the dialog's default one."""
        if event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            super().keyPressEvent(event)
        elif not event.isAutoRepeat():
            self.click()


def button(
    text: str, clicked: Callable[[], object] | None = None, role: str = "", hint: str = "", **properties: Any
) -> QPushButton:
    result = _Button(caption(text), autoDefault=False, **properties)
    result.setProperty("role", role)
    result.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # a click leaves the arrow keys with the threshold
    result.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
    if hint:
        result.setToolTip(tip(hint))
        result.setAccessibleName(hint if len(text) < 3 else text)
    if clicked:
        result.clicked.connect(lambda: clicked())
    return result


class Choice(QComboBox):
    """Offers pairs of a text and a value. `chosen` is called for the user's choices only."""

    def __init__(
        self, name: str, chosen: Callable[[Any], object] | None = None, widest: int = 260, **properties: Any
    ) -> None:
        super().__init__(maxVisibleItems=20, **properties)
        self._values: list[Any] = []
        self.setAccessibleName(name)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.setMaximumWidth(widest)
        if chosen:
            self.activated.connect(lambda index: chosen(self._values[index]))

    def offer(self, items: Iterable[tuple[str, Any]], current: Any = None) -> None:
        pairs = list(items)
        self._values = [value for _text, value in pairs]
        with QSignalBlocker(self):
            self.clear()
            self.addItems([text for text, _value in pairs])
        self.set_value(current)

    def offer_names(self, names: Iterable[str], current: str | None = None, none: str = "") -> None:
        """Offer each name as its own value. If `none` is given, that text comes first and stands for None."""
        first = [(none, None)] if none else []
        self.offer([*first, *((name, name) for name in names)], current)

    @property
    def value(self) -> Any:
        return self._values[self.currentIndex()] if self.currentIndex() >= 0 else None

    def set_value(self, value: Any) -> None:
        self.setCurrentIndex(self._values.index(value) if value in self._values else -1)

    def text_when_closed(self) -> str:
        return self.currentText()

    def initStyleOption(self, option: QStyleOptionComboBox) -> None:
        """Qt would cut a long text with no sign, so that “model_10” could read as “model_1”."""
        super().initStyleOption(option)
        field = self.style().subControlRect(
            QStyle.ComplexControl.CC_ComboBox, option, QStyle.SubControl.SC_ComboBoxEditField, self
        )
        text, metrics = self.text_when_closed(), self.fontMetrics()
        if metrics.boundingRect(text).width() > field.width():  # as Qt measures it for the size hint
            text = metrics.elidedText(text, Qt.TextElideMode.ElideRight, field.width())
        option.currentText = text


def _filled(layout: Box, parts: Iterable[LayoutPart], spacing: int, margins: tuple[int, int]) -> Box:
    layout.setSpacing(spacing)
    layout.setContentsMargins(*margins, *margins)
    for part in parts:
        content, share = part if isinstance(part, tuple) else (part, 0)
        if content is None:
            layout.addStretch(1)
        elif isinstance(content, QLayout):
            layout.addLayout(content, share)
        else:
            layout.addWidget(content, share)
    return layout


def row(*parts: LayoutPart, spacing: int = 8, margins: tuple[int, int] = (0, 0)) -> QHBoxLayout:
    return _filled(QHBoxLayout(), parts, spacing, margins)


def column(*parts: LayoutPart, spacing: int = 6, margins: tuple[int, int] = (0, 0)) -> QVBoxLayout:
    return _filled(QVBoxLayout(), parts, spacing, margins)


def form(*fields: QWidget) -> QFormLayout:
    """Return a form in which each field is labelled with its accessible name."""
    layout = QFormLayout()
    for field in fields:
        label = Label(caption(field.accessibleName()))
        label.setBuddy(field)
        layout.addRow(label, field)
    return layout


def holder(layout: QLayout, role: str = "") -> QFrame:
    frame = QFrame()
    frame.setProperty("role", role)
    frame.setLayout(layout)
    return frame


def stacked(*pages: QWidget) -> QStackedWidget:
    """Return a widget that shows one of the pages at a time, starting with the first."""
    stack = QStackedWidget()
    for page in pages:
        stack.addWidget(page)
    return stack


def card(*parts: LayoutPart) -> QFrame:
    return holder(column(*parts, margins=(12, 9)), "card")


class _ScrollArea(QScrollArea):
    def keyPressEvent(self, event: QKeyEvent) -> None:
        event.ignore()  # the arrow keys go on to move the threshold; the wheel and Tab scroll


def scrolling(layout: QLayout) -> QScrollArea:
    area = _ScrollArea(widgetResizable=True)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setWidget(holder(layout))
    return area


def empty(layout: QLayout) -> None:
    while item := layout.takeAt(0):
        if widget := item.widget():
            widget.hide()
            widget.deleteLater()
