"""Asks for a figure's size, resolution and kind of file, and shows how it will look."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication, QPixmap
from PySide6.QtWidgets import QCheckBox, QFormLayout, QLabel, QSpinBox, QWidget

from evalgui.analysis.choices import Choices
from evalgui.gui import preferences
from evalgui.gui.exporting import export, file_word
from evalgui.gui.plots.figure_files import as_image, as_pdf, as_png, as_svg
from evalgui.gui.view_state import ViewState
from evalgui.gui.widgets.basics import STRETCH, Choice, Label, button, column, row
from evalgui.gui.widgets.dialog import Dialog
from evalgui.messages import _
from evalgui.progress import Progress
from evalgui.report.paper import Drawing, Paper, suitable_paper
from evalgui.report.saving import saving

_PREVIEW = 440, 340
_KINDS = {".png": as_png, ".svg": lambda figure, paper: as_svg(figure, paper).encode(), ".pdf": as_pdf}


def usual_paper(figure: Drawing) -> Paper:
    """A size that suits the figure, at the resolution and text size that were last chosen."""
    paper = suitable_paper(figure)
    remembered = {key: str(preferences.read(f"figure/{key}", "")) for key in ("resolution", "text_points")}
    numbers = {key: int(text) for key, text in remembered.items() if text.isdecimal() and int(text)}
    return replace(paper, has_title=False, **numbers)


def _save(figure: Drawing, paper: Paper, choices: Choices | None, path: Path, progress: Progress) -> None:
    content = _KINDS[path.suffix.lower()](figure, paper)
    progress(1.0)
    with saving(path, choices) as file:
        file.write(content)


class FigureDialog(Dialog):
    def __init__(self, parent: QWidget, view: ViewState, figure: Drawing) -> None:
        super().__init__(parent, "figure_dialog", _("Save as a figure"), "reports#figures-and-tables")
        self._view, self._figure, paper = view, figure, usual_paper(figure)
        self._kind = Choice(_("Kind of file"), lambda _ending: self._show())
        self._kind.setObjectName("figure_kind")
        self._kind.offer([(ending[1:].upper(), ending) for ending in _KINDS], ".png")
        self._form = QFormLayout()
        self._form.addRow(_("Kind of file"), self._kind)
        self._width = self._number("width", _("Width (mm)"), paper.width, 40, 300)
        self._height = self._number("height", _("Height (mm)"), paper.height, 30, 300)
        self._text = self._number("text", _("Text size (points)"), paper.text_points, 5, 18)
        self._resolution = self._number("resolution", _("Resolution (dpi)"), paper.resolution, 72, 1200)
        self._resolution.setSingleStep(50)
        self._title = QCheckBox(_("Show the title"))
        self._title.toggled.connect(self._show)
        self._pixels = Label(role="muted")
        self._form.addRow(self._title)
        self._form.addRow(self._pixels)
        self._preview = QLabel()
        self._preview.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._preview.setFixedSize(*_PREVIEW)
        save = button(_("Save…"), self._ask_where, "primary")
        save.setDefault(True)
        buttons = row(STRETCH, button(_("Copy"), self._copy), save, button(_("Cancel"), self.reject))
        self.setLayout(
            column(row(self._form, self._preview, spacing=16), buttons, spacing=12, margins=(14, 12))
        )
        self._show()

    def _number(self, name: str, label: str, value: float, least: int, most: int) -> QSpinBox:
        box = QSpinBox()
        box.setObjectName(f"figure_{name}")
        box.setRange(least, most)
        box.setValue(round(value))
        box.valueChanged.connect(self._show)
        self._form.addRow(label, box)
        return box

    @property
    def _paper(self) -> Paper:
        size = self._width.value(), self._height.value()
        return Paper(*size, self._text.value(), self._resolution.value(), self._title.isChecked())

    def _show(self) -> None:
        paper, ratio, is_image = self._paper, self.devicePixelRatioF(), self._kind.value == ".png"
        self._resolution.setEnabled(is_image)
        pixels = _("{width:,} × {height:,} pixels").format(width=paper.pixels[0], height=paper.pixels[1])
        self._pixels.setText(pixels if is_image else _("Sharp at any size"))
        fitting = min(_PREVIEW[0] / paper.width, _PREVIEW[1] / paper.height) * 25.4 * ratio
        picture = QPixmap.fromImage(as_image(self._figure, replace(paper, resolution=int(fitting))))
        picture.setDevicePixelRatio(ratio)
        self._preview.setPixmap(picture)

    def _finish(self) -> None:
        preferences.write("figure/resolution", self._paper.resolution)
        preferences.write("figure/text_points", self._paper.text_points)
        self.accept()

    def _copy(self) -> None:
        QGuiApplication.clipboard().setImage(as_image(self._figure, self._paper))
        self._finish()

    def _ask_where(self) -> None:
        session = self._view.session
        writer = partial(_save, self._figure, self._paper, session.choices if session.analysis else None)
        writers = dict.fromkeys([self._kind.value, *_KINDS], writer)
        if export(self, self._view, file_word(self._figure.title), writers):
            self._finish()
