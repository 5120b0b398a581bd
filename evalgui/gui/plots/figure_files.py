"""A figure on white paper of a given size, as an image, SVG or PDF. No widget is involved."""

import re
from collections.abc import Callable

from PySide6.QtCore import QBuffer, QIODevice, QMarginsF, QRectF, QSizeF, Qt
from PySide6.QtGui import QImage, QImageWriter, QPageSize, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator

from evalgui.gui.plots.look import PAPER_FAMILIES, PIXELS_PER_INCH, PIXELS_PER_MM
from evalgui.gui.plots.paper_painter import paint_figure
from evalgui.gui.plots.pdf_mending import mended
from evalgui.messages import InputError
from evalgui.report.paper import Drawing, Paper

_LZW = 1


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


def as_tiff(figure: Drawing, paper: Paper) -> bytes:
    """Write 8 bits a channel, with no transparency and LZW compression, as journals ask."""

    def write(buffer: QBuffer) -> None:
        image, writer = as_image(figure, paper), QImageWriter(buffer, b"tiff")
        writer.setCompression(_LZW)
        if figure.style.lines == "grey":
            image.convertTo(QImage.Format.Format_Grayscale8)
        if not writer.write(image):
            raise InputError("no_tiff", "This installation of Qt cannot write TIFF; save a PNG file instead.")

    return written(write)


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
    families = ", ".join(f"'{family}'" for family in PAPER_FAMILIES[figure.style.font])
    generic = "serif" if figure.style.font == "serif" else "sans-serif"
    text = re.sub(r'\s+font-family="[^"]*"', "", text)
    return text.replace("<svg", f'<svg font-family="{families}, {generic}"', 1)


def pdf_writer(buffer: QBuffer, page: QPageSize, title: str) -> QPdfWriter:
    """Make a writer whose unit is the pixel of 1/96 inch, counted from the corner of the page."""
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
