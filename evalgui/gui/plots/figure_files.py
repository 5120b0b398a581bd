"""A figure on white paper of a given size, as an image, SVG or PDF. No widget is involved."""

import re
from collections.abc import Callable

from PySide6.QtCore import QBuffer, QIODevice, QMarginsF, QPointF, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import QFontMetrics, QImage, QPageSize, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator

from evalgui.gui.plots.canvas import Canvas, elided, pen_of, whole_view
from evalgui.gui.plots.heat_canvas import HeatCanvas
from evalgui.gui.plots.look import PAPER, PAPER_FAMILIES, PAPER_TEXT_PIXELS, PIXELS_PER_INCH, PIXELS_PER_MM
from evalgui.gui.plots.pdf_mending import mended
from evalgui.messages import _
from evalgui.report.paper import Drawing, Paper
from evalgui.views.plot import Figure, HeatFigure, Series

_EDGE, _SWATCH, _GAP = 4, 22, 12
_ONE_LINE = Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextDontClip


def paint_figure(painter: QPainter, figure: Drawing, paper: Paper) -> None:
    """At the painter's origin, in pixels of 1/96 inch."""
    scale = paper.text_points * PIXELS_PER_INCH / 72 / PAPER_TEXT_PIXELS
    width, height = (side * PIXELS_PER_MM / scale for side in (paper.width, paper.height))
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.scale(scale, scale)
    painter.fillRect(QRectF(0, 0, width, height), Qt.GlobalColor.white)
    painter.translate(_EDGE, _EDGE)
    size = QSize(int(width) - 2 * _EDGE, int(height) - 2 * _EDGE)
    if paper.has_title:
        painter.setFont(PAPER.font(bold=True))
        painter.setPen(PAPER.colour("ink"))
        line = painter.fontMetrics().height() + 2
        title = elided(painter.fontMetrics(), figure.title, size.width())
        painter.drawText(QRectF(0, 0, size.width(), line), _ONE_LINE, title)
        painter.translate(0, line)
        size -= QSize(0, line)
    if isinstance(figure, HeatFigure):
        HeatCanvas(figure.heat, PAPER, size, figure.window).paint(painter, "guide")
    else:
        _paint_plot(painter, figure, size)
    painter.restore()


def _paint_plot(painter: QPainter, figure: Figure, size: QSize) -> None:
    metrics = QFontMetrics(PAPER.font())
    line = metrics.height() + 1
    lines = _legend_lines(figure, metrics, size.width(), max(size.height() // (2 * line), 1))
    canvas = Canvas(PAPER)
    canvas.plot = figure.plot
    canvas.lay_out(
        size - QSize(0, len(lines) * line + 3 * bool(lines)), figure.view or whole_view(figure.plot)
    )
    canvas.paint(painter)
    for marker in figure.markers:
        canvas.paint_marker(painter, marker)
    painter.setFont(PAPER.font())
    for index, entries in enumerate(lines):
        top = size.height() - (len(lines) - index) * line
        length = sum(_SWATCH + metrics.horizontalAdvance(name) + _GAP for name, _series in entries) - _GAP
        left = (size.width() - length) / 2
        for name, series in entries:
            if series:
                _paint_swatch(painter, series, QPointF(left, top + line / 2))
            painter.setPen(PAPER.colour("ink"))
            painter.drawText(QRectF(left + _SWATCH, top, size.width(), line), _ONE_LINE, name)
            left += _SWATCH + metrics.horizontalAdvance(name) + _GAP


def _legend_lines(
    figure: Figure, metrics: QFontMetrics, width: int, most: int
) -> list[list[tuple[str, Series | None]]]:
    lines: list[list[tuple[str, Series | None]]] = []
    used = width
    for series in (one for one in figure.plot.series if one.name):
        name = elided(metrics, series.name, width - _SWATCH)
        length = _SWATCH + metrics.horizontalAdvance(name)
        if used + length > width:
            lines.append([])
            used = 0
        lines[-1].append((name, series))
        used += length + _GAP
    if len(lines) > most:
        rest = _("and {count} more").format(count=sum(map(len, lines[most - 1 :])))
        lines[most - 1 :] = [[(rest, None)]]
    return lines


def _paint_swatch(painter: QPainter, series: Series, left: QPointF) -> None:
    pen, length = pen_of(series, PAPER), _SWATCH - 5
    if series.style in ("filled", "band", "halo"):
        shade = PAPER.colour(series.colour, 0.6) if series.style == "filled" else pen.color()
        painter.fillRect(QRectF(left.x(), left.y() - 4.5, length, 9), shade)
    elif series.style == "dots":
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(pen.color())
        painter.drawEllipse(left + QPointF(length / 2, 0), 3.5, 3.5)
    else:
        painter.setPen(pen)
        painter.drawLine(left, left + QPointF(length, 0))


def written(write: Callable[[QBuffer], object]) -> bytes:
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    write(buffer)
    return bytes(buffer.data().data())


def as_image(figure: Drawing, paper: Paper) -> QImage:
    image = QImage(*paper.pixels, QImage.Format.Format_RGB32)
    if image.isNull():
        raise MemoryError
    image.fill(Qt.GlobalColor.white)
    with QPainter(image) as painter:
        painter.scale(*[paper.resolution / PIXELS_PER_INCH] * 2)
        paint_figure(painter, figure, paper)
    image.setDotsPerMeterX(round(paper.resolution / 0.0254))
    image.setDotsPerMeterY(image.dotsPerMeterX())
    return image


def as_png(figure: Drawing, paper: Paper) -> bytes:
    return written(lambda buffer: as_image(figure, paper).save(buffer, "PNG"))  # type: ignore[call-overload]


def as_svg(figure: Drawing, paper: Paper) -> str:
    """One <svg> element, which is a file as it stands."""

    def write(buffer: QBuffer) -> None:
        generator = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
        generator.setOutputDevice(buffer)
        generator.setResolution(PIXELS_PER_INCH)
        generator.setViewBox(QRectF(0, 0, paper.width * PIXELS_PER_MM, paper.height * PIXELS_PER_MM))
        with QPainter(generator) as painter:
            paint_figure(painter, figure, paper)

    text = written(write).decode()
    text = text[text.index("<svg") :].replace(
        "<svg", f'<svg width="{paper.width:g}mm" height="{paper.height:g}mm"', 1
    )
    # Qt writes a group for every change of pen, its own name as the title, and only the first font.
    text = re.sub(r"<g [^>]*>\s*</g>\s*|<(title|desc)>[^<]*</\1>\s*", "", text)
    families = ", ".join(f"'{family}'" for family in PAPER_FAMILIES)
    text = re.sub(r'\s+font-family="[^"]*"', "", text)
    return text.replace("<svg", f'<svg font-family="{families}, sans-serif"', 1)


def pdf_writer(buffer: QBuffer, page: QPageSize, title: str) -> QPdfWriter:
    """Its unit is the pixel of 1/96 inch, from the corner of the page."""
    writer = QPdfWriter(buffer)
    writer.setResolution(PIXELS_PER_INCH)
    writer.setPageSize(page)
    writer.setPageMargins(QMarginsF())
    writer.setTitle(title)
    writer.setCreator("evalgui")
    return writer


def as_pdf(figure: Drawing, paper: Paper) -> bytes:
    def write(buffer: QBuffer) -> None:
        size = QSizeF(paper.width, paper.height)
        page = QPageSize(size, QPageSize.Unit.Millimeter, "", QPageSize.SizeMatchPolicy.ExactMatch)
        writer = pdf_writer(buffer, page, figure.title)
        with QPainter(writer) as painter:
            paint_figure(painter, figure, paper)

    return mended(written(write))
