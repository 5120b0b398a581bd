"""The colours, fonts and pens that a picture is drawn with: the window's, or those for paper."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter, QPainterPath, QPen, qGray

from evalgui.analysis.choice_parts.figure_style import PLAIN, FigureStyle
from evalgui.gui import theme
from evalgui.gui.plots.patterns import marks_at, pattern_of
from evalgui.report.parts import printable
from evalgui.views.plot import Colour, Marker, Region, Series

PIXELS_PER_INCH = 96  # a picture's own unit, whatever it is drawn on
PIXELS_PER_MM = PIXELS_PER_INCH / 25.4
# The Latin faces share their widths, so text stays in place when an SVG is opened on another system.
PAPER_FAMILIES = {
    "sans": (
        *("Arial", "Helvetica", "Liberation Sans", "DejaVu Sans"),
        *("Microsoft YaHei", "PingFang SC", "Noto Sans CJK SC", "Source Han Sans SC"),
    ),
    "serif": (
        *("Times New Roman", "Times", "Liberation Serif", "DejaVu Serif"),
        *("SimSun", "Songti SC", "Noto Serif CJK SC", "Source Han Serif SC"),
    ),
}
PAPER_TEXT_PIXELS = 12
CENTRED = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip
FROM_LEFT = Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextDontClip
_WIDTHS = {"line": 2.0, "dashed": 1.0, "filled": 1.0, "thin": 1.2, "faint": 1.5, "halo": 9.0, "dots": 7.0}
_OPACITIES = {"faint": 0.35, "halo": 0.3}
_WORD = re.compile(r"[（“]*(?:[\u3400-\u9fff]|[^\s\u3400-\u9fff]+)[，）”]*\s*")
_FILL_OPACITIES = {"filled": 0.35, "band": 0.18}
_MARKER_COLOURS = {"threshold": "ink", "level": "ink", "review": "review", "pin": "muted"}


@dataclass(frozen=True)
class Look:
    colour: Callable[..., QColor]  # of a name, and perhaps an opacity
    font: Callable[..., QFont]  # at a scale, and perhaps bold
    is_paper: bool = False
    is_grey: bool = False

    def pen(self, series: Series) -> QPen:
        """Return the pen of a line. For dots, it gives their colour and their diameter."""
        if series.style == "band":
            return QPen(Qt.PenStyle.NoPen)
        pen = QPen(
            self.colour(series.colour, _OPACITIES.get(series.style, 1.0)),
            series.width or _WIDTHS[series.style],
        )
        pen.setCapStyle(Qt.PenCapStyle.RoundCap if series.style == "halo" else Qt.PenCapStyle.FlatCap)
        if series.style == "dashed":
            pen.setDashPattern([5, 4])
        elif dashes := pattern_of(series.pattern).dashes:
            pen.setDashPattern([length / pen.widthF() for length in dashes])
        return pen

    def mark_style(self, series: Series) -> tuple[QPen, QColor]:
        """Return the outline and the filling of the marks on a curve."""
        ink = self.colour(series.colour)
        pen = QPen(ink, 1.2)
        pen.setJoinStyle(Qt.PenJoinStyle.MiterJoin)
        return pen, self.colour("card") if pattern_of(series.pattern).is_hollow else ink

    def paint_marks(self, painter: QPainter, series: Series, marks: QPainterPath) -> None:
        if not marks.isEmpty():
            pen, filling = self.mark_style(series)
            painter.setPen(pen)
            painter.setBrush(filling)
            painter.drawPath(marks)

    def fill(self, series: Series) -> QColor | None:
        opacity = _FILL_OPACITIES.get(series.style)
        return self.colour(series.colour, opacity) if opacity else None

    def shade(self, region: Region) -> QColor:
        return self.colour(region.colour, 0.1 if region.colour == "allowed" else 0.3)

    def marker_pen(self, marker: Marker) -> QPen:
        """Return the pen of a line. For a dot, it gives its colour and its diameter."""
        ink, is_pin = self.colour(_MARKER_COLOURS[marker.kind]), marker.kind == "pin"
        if marker.y is None or marker.kind == "level":
            is_dashed = is_pin or marker.kind == "level"
            return QPen(ink, 1, Qt.PenStyle.DashLine) if is_dashed else QPen(ink, 2)
        return QPen(ink, 9 if is_pin else 11 if self.is_paper else 13)

    def paint_swatch(self, painter: QPainter, series: Series, left: QPointF) -> None:
        """Paint the sample of a series that stands before its name in a legend, starting at `left`."""
        pen, length = self.pen(series), self.swatch_length(series)
        half = QPointF(length / 2, 0)
        middle = left + half
        if fill := self.fill(series):
            fill.setAlphaF(2 * fill.alphaF() if series.style == "filled" else fill.alphaF())
            painter.fillRect(QRectF(middle.x() - length / 2, middle.y() - 5, length, 10), fill)
        elif series.style == "dots":
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(pen.color())
            painter.drawEllipse(middle, pen.widthF() / 2, pen.widthF() / 2)
        else:
            # A short sample needs a broad line to show its colour.
            if not self.is_paper and series.style == "dashed":
                pen.setWidthF(2)
                pen.setDashPattern([2.25, 1.5])
            elif not self.is_paper and series.pattern is None:
                pen.setWidthF(3)
            painter.setPen(pen)
            painter.drawLine(middle - half, middle + half)
            self.paint_marks(painter, series, marks_at(series.pattern, [middle]))

    def swatch_length(self, series: Series) -> int:
        """A pattern needs a longer sample than a colour does."""
        if series.pattern is not None:
            return 33
        return 17 if self.is_paper else 12


def elided(metrics: QFontMetrics, text: str, room: float) -> str:
    text = printable(text)
    fits = metrics.horizontalAdvance(text) <= room
    return text if fits else metrics.elidedText(text, Qt.TextElideMode.ElideRight, int(room))


def wrapped(metrics: QFontMetrics, text: str, room: float, most_lines: int) -> list[str]:
    """Break each line of `text` between words or Chinese characters. What needs too many lines is cut."""
    result = []
    for paragraph in text.split("\n"):
        lines = [""]
        for word in _WORD.findall(printable(paragraph)):
            is_full = metrics.horizontalAdvance(lines[-1] + word.rstrip()) > room
            if is_full and lines[-1] and len(lines) < most_lines:
                lines.append("")
            lines[-1] += word
        result += [elided(metrics, line.strip(), room) for line in lines]
    return result


def _paper_font(kind: str, scale: float = 1.0, bold: bool = False) -> QFont:
    """One size for all text: a journal sets a least size, and the whole picture is scaled to it."""
    result = QFont(list(PAPER_FAMILIES[kind]))
    result.setStyleHint(QFont.StyleHint.Serif if kind == "serif" else QFont.StyleHint.SansSerif)
    result.setPixelSize(PAPER_TEXT_PIXELS)
    result.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    result.setStyleStrategy(QFont.StyleStrategy.NoSubpixelAntialias)
    result.setBold(bold)
    return result


_IN_COLOUR = replace(theme.LIGHT, muted=theme.LIGHT.ink)
# Three greys and four dashes tell twelve curves apart.
_FOR_GREY = replace(
    _IN_COLOUR, ink="#000", muted="#000", positive="#222", negative="#999", series=("#000", "#555", "#888")
)


def _grey(name: Colour | str, opacity: float = 1.0) -> QColor:
    level = qGray(theme.colour(name, theme=_FOR_GREY).rgb())
    return QColor(level, level, level, round(255 * opacity))


def paper_look(style: FigureStyle) -> Look:
    is_grey = style.lines == "grey"
    colour = _grey if is_grey else partial(theme.colour, theme=_IN_COLOUR)
    return Look(colour, partial(_paper_font, style.font), is_paper=True, is_grey=is_grey)


SCREEN = Look(theme.colour, theme.font)
PAPER = paper_look(PLAIN)
