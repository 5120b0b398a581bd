"""The picture that a row names. It is read in the background, and only from this computer."""

import re
from collections.abc import Iterable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QBuffer, QByteArray, QRect, QSize, Qt
from PySide6.QtGui import QImage, QImageReader, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from evalgui.gui.jobs import Jobs
from evalgui.gui.theme import colour
from evalgui.messages import N_, _
from evalgui.progress import Progress
from evalgui.tables.local_paths import is_address, local_file

_NAMES_A_PICTURE = re.compile(r"[^\n\x00]{1,1000}\.(?:png|jpe?g|gif|bmp|webp|tiff?)", re.IGNORECASE)
_FORMATS = (b"png", b"jpeg", b"gif", b"bmp", b"webp", b"tiff", b"tif")  # SVG could name further files
_MOST_BYTES, _MOST_PIXELS = 64_000_000, 64_000_000
_LARGEST = QSize(1600, 1600)
_TOO_LARGE, _BROKEN = N_("The picture is too large to show."), N_("The picture cannot be read.")
_KEEP_SHAPE = Qt.AspectRatioMode.KeepAspectRatio


def picture_among(cells: Iterable[str]) -> str | None:
    """The first cell that names a picture. A local one goes before an address."""
    named = [text for text in map(str.strip, cells) if _NAMES_A_PICTURE.fullmatch(text)]
    return min(named, key=is_address, default=None)


def read_picture(text: str, folder: Path | None, progress: Progress) -> QImage | str:
    """Give the picture, or the reason that there is none."""
    if is_address(text):
        return _("The picture is at an address, and evalgui fetches nothing.")
    if (path := local_file(text, folder)) is None:
        return _("The picture is not on this computer.")
    try:
        if path.stat().st_size > _MOST_BYTES:
            return _(_TOO_LARGE)
        content = QBuffer()
        content.setData(QByteArray(path.read_bytes()))
    except OSError:
        return _(_BROKEN)
    progress(0.5)
    return _decoded(content)


def _decoded(content: QBuffer) -> QImage | str:
    """The reader must end before its buffer does, or Qt crashes as it closes a TIFF file."""
    reader = QImageReader(content)
    reader.setAutoTransform(True)
    if reader.format().data() not in _FORMATS:
        return _(_BROKEN)
    size = reader.size()
    if size.width() * size.height() > _MOST_PIXELS:
        return _(_TOO_LARGE)
    if size.boundedTo(_LARGEST) != size:
        reader.setScaledSize(size.scaled(_LARGEST, _KEEP_SHAPE).expandedTo(QSize(1, 1)))
    image = reader.read()
    return _(_BROKEN) if image.isNull() else image


class Picture(QWidget):
    def __init__(self, jobs: Jobs) -> None:
        super().__init__()
        self.setObjectName("reading_picture")
        self.setAccessibleName(_("The row's picture"))
        self._jobs = jobs
        self.shown: QImage | str = ""
        self.setMinimumHeight(40)

    def show_file(self, text: str | None, folder: Path | None = None) -> None:
        self._arrive("")  # the last row's picture must never stand beside this row's label
        if text:
            self._jobs.run(self, partial(read_picture, text, folder), self._arrive)
        else:
            self._jobs.cancel(self)

    def _arrive(self, found: QImage | str) -> None:
        self.shown = found
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            if isinstance(self.shown, str):
                painter.setPen(colour("muted"))
                flags = Qt.AlignmentFlag.AlignCenter.value | Qt.TextFlag.TextWordWrap.value
                painter.drawText(self.rect(), flags, self.shown)
                return
            place = QRect(self.rect().topLeft(), self.shown.size().scaled(self.size(), _KEEP_SHAPE))
            place.moveCenter(self.rect().center())
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.drawImage(place, self.shown)
