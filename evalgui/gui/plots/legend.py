"""Names the series of a plot. It is a widget of its own, so that it never covers the data."""

import html
from collections.abc import Iterable

import pyqtgraph as pg
from PySide6.QtCore import QPointF, QSize, Qt
from PySide6.QtGui import QFontMetrics, QGuiApplication, QPainter, QPixmap, QResizeEvent
from PySide6.QtWidgets import QMenu, QSizePolicy, QWidgetAction

from evalgui.gui.plots.frame import legend_lines
from evalgui.gui.plots.look import SCREEN
from evalgui.gui.plots.scene_view import discard, plain_view
from evalgui.gui.theme import colour, font
from evalgui.gui.widgets.basics import button, tip
from evalgui.gui.widgets.short_names import shortened
from evalgui.messages import _
from evalgui.views.plot import Series

_AFTER_SWATCH, _GAP = 4, 9
_SHORTEST_NAME, _LONGEST_NAME, _LONGEST_WRAPPED = 110, 190, 320
_NARROWEST, _UNLIMITED = 100, 1 << 20
_WHOLE_WIDTH = 420  # of the legend that opens from "+3 more"


def swatch_picture(series: Series) -> QPixmap:
    """The sample of a series, for a list that serves as a legend."""
    ratio = max(screen.devicePixelRatio() for screen in QGuiApplication.screens())
    picture = QPixmap(QSize(SCREEN.swatch_length(series), 12) * ratio)
    picture.setDevicePixelRatio(ratio)
    picture.fill(Qt.GlobalColor.transparent)
    with QPainter(picture) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        SCREEN.paint_swatch(painter, series, QPointF(0, 6))
    return picture


def _beside_name(series: Series) -> int:
    return SCREEN.swatch_length(series) + _AFTER_SWATCH + _GAP


def _urgency(series: Series) -> int:
    """The curve in view comes first, and the thin curves of the other models last."""
    if series.pattern is None:
        return 1
    return 2 if series.style == "thin" else 0


class _Swatch(pg.ItemSample):
    def paint(self, painter: QPainter, *_unused: object) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        SCREEN.paint_swatch(painter, self.item, QPointF(0, self.height() / 2))


class Legend(pg.GraphicsView):
    """Keeps to one line, where a button opens the entries that do not fit.

    With `wraps` it shows them all, and shortens long names before it takes more than `usual_lines`.
    """

    def __init__(self, wraps: bool = False, usual_lines: int = 4) -> None:
        super().__init__(useOpenGL=False, background=None)
        plain_view(self)
        self.setInteractive(False)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        policy = QSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)
        if not wraps:
            policy.setVerticalPolicy(QSizePolicy.Policy.Fixed)
            policy.setHorizontalStretch(255)  # it then takes the spare room, and squeezes no neighbour
        policy.setHeightForWidth(wraps)
        self.setSizePolicy(policy)
        self._wraps, self._metrics = wraps, QFontMetrics(font(0.95))
        self._usual_lines = usual_lines
        self._line_height = self._metrics.height() + 1
        self._series: list[Series] = []
        self._natural_widths: list[tuple[int, int]] = []  # of each name, and of what stands beside it
        self._shown: object = None  # what the items were made for
        self._lines: list[pg.LegendItem] = []
        self._more = button("", self._open_whole, "flat", objectName="legend_more", parent=self)
        self._more.setStyleSheet("padding: 0;")
        self._more.setFont(font(0.95))
        self._more.hide()

    def show_series(self, series: Iterable[Series]) -> None:
        self._series = [one for one in series if one.name]
        if not self._wraps:
            self._series.sort(key=_urgency)
        self._natural_widths = [
            (self._metrics.horizontalAdvance(one.name) + 1, _beside_name(one)) for one in self._series
        ]
        self.setAccessibleName(", ".join(one.name for one in self._series))
        self.setBackground(colour("card"))
        self.updateGeometry()
        self._fill()

    def _widths(self, longest: int) -> list[int]:
        """The width of each entry, if no name may be longer than `longest`."""
        return [min(name, longest) + beside for name, beside in self._natural_widths]

    def _more_width(self) -> int:
        return self._metrics.horizontalAdvance(_("+{count} more").format(count=len(self._series))) + 8

    def _fit(self, room: int) -> tuple[int, int]:
        """Return how many entries are shown in this width, and how long a name may then be."""
        count = len(self._series)
        beside = max(map(_beside_name, self._series), default=0)
        if self._wraps:
            longest = min(room - beside, _LONGEST_WRAPPED)
            while (
                longest > _SHORTEST_NAME
                and len(legend_lines(self._widths(longest), room)) > self._usual_lines
            ):
                longest -= 10
            return count, longest
        widths = self._widths(_SHORTEST_NAME)
        if count > 1 and sum(widths) > room:
            room -= self._more_width()
            count = len(legend_lines(widths, room)[0])
        lengths = range(_LONGEST_NAME, 0, -5)
        return count, next((length for length in lengths if sum(self._widths(length)[:count]) <= room), 1)

    def heightForWidth(self, width: int) -> int:
        if not self._wraps:
            return self._line_height
        return len(legend_lines(self._widths(self._fit(width)[1]), width)) * self._line_height

    def sizeHint(self) -> QSize:
        width = sum(self._widths(_LONGEST_WRAPPED if self._wraps else _LONGEST_NAME))
        return QSize(width, self.heightForWidth(_UNLIMITED))

    def minimumSizeHint(self) -> QSize:
        least = _NARROWEST if self._wraps else _NARROWEST + self._more_width()
        return self.sizeHint().boundedTo(QSize(least, _UNLIMITED))

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        if event:  # pyqtgraph also calls this while the view is being built
            self._fill()

    def _fill(self) -> None:
        count, longest = self._fit(self.width())
        widths = self._widths(longest)[:count]
        lines = legend_lines(widths, self.width())
        shown = (
            widths,
            lines,
            [(one.name, one.style, one.pattern, colour(one.colour)) for one in self._series],
        )
        if shown == self._shown or not self.isVisible():
            return
        self._shown = shown
        discard(self._lines)
        names = shortened(self._metrics, [one.name for one in self._series], longest)
        for index, entries in enumerate(lines):
            size = f"{font(0.95).pointSizeF()}pt"
            line = pg.LegendItem(
                horSpacing=0,
                frame=False,
                colCount=len(entries),
                sampleType=_Swatch,
                labelTextColor=colour("ink"),
                labelTextSize=size,
            )
            line.layout.setContentsMargins(3, 0, 0, 0)
            for entry in entries:
                self._add(line, self._series[entry], names[entry], widths[entry])
            self.addItem(line)
            line.setGeometry(0, index * self._line_height, 0, self._line_height)
            self._lines.append(line)
        self._more.setText(_("+{count} more").format(count=len(names) - count))
        self._more.setGeometry(sum(widths), 0, self._more_width(), self._line_height)
        self._more.setVisible(count < len(names))

    def _add(self, line: pg.LegendItem, series: Series, name: str, width: int) -> None:
        line.addItem(series, "")
        swatch, label = line.items[-1]
        before_name = SCREEN.swatch_length(series) + _AFTER_SWATCH
        swatch.setFixedWidth(before_name)
        swatch.setFixedHeight(self._line_height)
        label.item.document().setDocumentMargin(0)
        label.setText(html.escape(name))
        line.layout.setColumnFixedWidth(2 * len(line.items) - 1, width - before_name)
        label.setToolTip(tip(series.name))

    def _open_whole(self) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.setContentsMargins(6, 6, 6, 6)
        whole = Legend(wraps=True, usual_lines=len(self._series))
        whole.show_series(self._series)
        whole.setFixedSize(_WHOLE_WIDTH, whole.heightForWidth(_WHOLE_WIDTH))
        action = QWidgetAction(menu)
        action.setDefaultWidget(whole)
        menu.addAction(action)
        menu.popup(self.mapToGlobal(self.rect().bottomLeft()))

    def showEvent(self, event: object) -> None:
        self._fill()
