"""Divides a picture between the data and the axes' texts, in the same way on screen and on paper."""

import math
from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRectF, QSize
from PySide6.QtGui import QFont, QFontMetrics

from evalgui.core.curves import Span, View
from evalgui.gui.plots.look import Look, elided, wrapped
from evalgui.gui.widgets.short_names import shortened
from evalgui.messages import _
from evalgui.views.heat import Heat
from evalgui.views.plot import Axis, Marker, Plot, Ticks

_TOP = 7
_TICK_GAP = 11
_MOST_NAME_LINES = 3
_PIN_NAME_WIDTH, _CLASS_NAME_WIDTH = 120, 96


@dataclass(frozen=True)
class AxisTexts:
    """What one axis shows, shortened to fit."""

    ticks: Ticks
    label: str
    label_start: float  # in pixels from the left, or from the bottom
    has_line: bool = True


@dataclass(frozen=True)
class Frame:
    size: QSize
    area: QRectF  # of the data
    font: QFont
    x: AxisTexts
    y: AxisTexts
    has_grid: bool = False
    is_matrix: bool = False  # x is at the top, and y runs downwards
    has_upright_names: bool = False


def _side(
    ticks: Ticks, label: str, middle: float, room: int, metrics: QFontMetrics, has_line: bool
) -> AxisTexts:
    label = elided(metrics, label, room)
    length = metrics.horizontalAdvance(label)
    return AxisTexts(ticks, label, min(max(middle - length / 2, 0), room - length), has_line)


def _shortened_ticks(metrics: QFontMetrics, ticks: Ticks, room: float) -> Ticks:
    texts = shortened(metrics, [text for _place, text in ticks], room)
    return [(place, text) for (place, _whole), text in zip(ticks, texts, strict=True)]


def _group_names(metrics: QFontMetrics, axis: Axis, width: float, look: Look) -> Ticks:
    """No group may lose its name. Paper has room to wrap them, and the window shortens them."""
    ticks = axis.ticks or ()
    room = width / len(ticks) - 4
    if not look.is_paper:
        return _shortened_ticks(metrics, [(place, text.replace("\n", " · ")) for place, text in ticks], room)
    return [(place, "\n".join(wrapped(metrics, text, room, _MOST_NAME_LINES))) for place, text in ticks]


def plot_frame(
    plot: Plot, view: View, size: QSize, look: Look, right_margin: int = 17, corner: int = 0
) -> Frame:
    """`corner` is the width at the bottom right that the label of the x axis must leave free."""

    def label_of(axis: Axis) -> str:
        if not look.is_paper:
            return axis.label
        return _("{axis}, log scale").format(axis=axis.title) if axis.log else axis.title

    font = look.font(0.95)
    metrics = QFontMetrics(font)
    line, x_label, y_label = metrics.height(), label_of(plot.x), label_of(plot.y)
    names = (
        _group_names(metrics, plot.x, size.width() - right_margin - 4 * line, look) if plot.x.groups else []
    )
    tick_lines = max((text.count("\n") + 1 for _place, text in names), default=1)
    height = max(size.height() - _TOP - tick_lines * line - 4 - (line + 1 if x_label else 0), 1)
    y_ticks: Ticks = []
    least_step = 1.15 * metrics.capHeight() * (view[1][1] - view[1][0]) / height
    for place, text in plot.y.ticks_in(view[1], height / (2 * line)):
        if not y_ticks or place - y_ticks[-1][0] > least_step:
            y_ticks.append((place, text))
    y_ticks = _shortened_ticks(metrics, y_ticks, max(size.width() / 3, 70))
    widest = max((metrics.horizontalAdvance(text) for _place, text in y_ticks), default=0)
    left = widest + 10 + (line + 2 if y_label else 0)
    area = QRectF(left, _TOP, max(size.width() - left - right_margin, 1), height)
    x_ticks: Ticks = []
    taken = -float(_TICK_GAP)
    for place, text in plot.x.ticks_in(view[0], area.width() / (4 * line)):
        middle = left + (place - view[0][0]) / (view[0][1] - view[0][0]) * area.width()
        half = metrics.horizontalAdvance(text) / 2
        if middle - half > taken + _TICK_GAP and middle + half <= size.width():
            x_ticks.append((place, elided(metrics, text, size.width())))
            taken = middle + half
    x = _side(
        names or x_ticks, x_label, area.center().x(), size.width() - corner, metrics, plot.x.ticks != ()
    )
    y = _side(y_ticks, y_label, size.height() - area.center().y(), size.height(), metrics, plot.y.ticks != ())
    return Frame(size, area, font, x, y, has_grid=y.has_line and not (plot.note or names))


def heat_frame(heat: Heat, view: View, size: QSize, look: Look, right_margin: int = 1) -> Frame:
    font = look.font(0.9)
    metrics = QFontMetrics(font)
    line = metrics.height()
    widest = max(_CLASS_NAME_WIDTH, size.width() // 5)
    name_width = min(max(map(metrics.horizontalAdvance, heat.names)), widest) + 8
    width = max(size.width() - line - name_width - right_margin, 1)
    cell_width = width / (view[0][1] - view[0][0])
    tallest = name_width if look.is_paper else min(name_width, max(64, size.height() // 4))
    is_upright = cell_width < tallest - 4
    top = line + (tallest if is_upright else line + 2)
    area = QRectF(line + name_width, top, width, max(size.height() - top - 1, 1))

    def names(cells: range, span: Span, length: float, room: float) -> Ticks:
        apart = line if look.is_paper else 1.15 * metrics.capHeight()
        shown = (n for n in cells[:: math.ceil(apart * len(cells) / length)] if span[0] < n + 0.5 < span[1])
        return _shortened_ticks(metrics, [(n + 0.5, heat.names[n]) for n in shown], room)

    columns, rows = heat.cells_in(view)
    x_ticks = names(columns, view[0], width, tallest - 4 if is_upright else cell_width)
    y_ticks = names(rows, view[1], area.height(), name_width - 4)
    x = _side(x_ticks, _("Predicted"), area.center().x(), size.width(), metrics, False)
    y = _side(y_ticks, _("Actual"), size.height() - area.center().y(), size.height(), metrics, False)
    return Frame(size, area, font, x, y, is_matrix=True, has_upright_names=is_upright)


def pin_name(pin: Marker, point: QPointF, area: QRectF, metrics: QFontMetrics) -> tuple[str, QPointF]:
    """Return the name of the pin drawn at `point`, and its top left corner, which keeps it inside `area`."""
    name = elided(metrics, pin.name, _PIN_NAME_WIDTH)
    width = metrics.horizontalAdvance(name)
    left = point.x() + 6 if point.x() + 6 + width < area.right() else point.x() - 6 - width
    top = area.top() if pin.y is None else point.y()
    return name, QPointF(left, min(top + 2, area.bottom() - 2 - metrics.ascent()))


def legend_lines(widths: list[int], room: int) -> list[list[int]]:
    """Share out the entries of these widths, by their indexes, among lines that are `room` wide."""
    lines: list[list[int]] = []
    for index, width in enumerate(widths):
        if not lines or sum(widths[other] for other in lines[-1]) + width > room:
            lines.append([])
        lines[-1].append(index)
    return lines
