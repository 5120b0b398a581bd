"""Asks how figures should look and how this one is to be saved, and shows the result as it is typed."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication, QPixmap
from PySide6.QtWidgets import QCheckBox, QLabel, QLineEdit, QSpinBox, QWidget

from evalgui.analysis.choice_parts.figure_style import LIMITS, CurveName
from evalgui.analysis.choice_parts.model_names import distinct_names
from evalgui.analysis.choices import DEFAULT_CHOICES, Choices
from evalgui.gui.exporting import export, file_word
from evalgui.gui.plots.figure_files import as_image, as_pdf, as_png, as_svg, as_tiff
from evalgui.gui.view_state import ViewState
from evalgui.gui.widgets.basics import STRETCH, Choice, Label, button, column, form, row, scrolling
from evalgui.gui.widgets.dialog import Dialog
from evalgui.gui.widgets.name_boxes import name_box, typed_names
from evalgui.gui.widgets.tab_bar import Tabs
from evalgui.messages import N_, InputError, _
from evalgui.progress import Progress
from evalgui.report.paper import saved_paper
from evalgui.report.saving import saving
from evalgui.views.manuscript.paper_figures import has_curve_band, nameable, styled, with_intervals
from evalgui.views.plot import Figure, HeatFigure

_PREVIEW = 440, 400
_WRITERS = {
    ".png": as_png,
    ".tiff": as_tiff,
    ".tif": as_tiff,
    ".svg": lambda figure, paper: as_svg(figure, paper).encode(),
    ".pdf": as_pdf,
}
_AUTOMATIC, _NONE = N_("Automatic"), N_("None")
# The label of each field of the style, page by page.
_PAGES = {
    N_("File"): {
        "file": N_("Kind of file"),
        "width": N_("Width (mm)"),
        "height": N_("Height (mm)"),
        "dpi": N_("Resolution (dpi)"),
        "font": N_("Font"),
        "text_size": N_("Text size (points)"),
        "title": N_("Show the title"),
    },
    N_("Look"): {
        "legend": N_("Legend"),
        "areas": N_("Areas in the legend"),
        "places": N_("Decimal places"),
        "lines": N_("Lines"),
        "marks": N_("Marks on the curves"),
        "axes": N_("Names of the axes"),
        "grid": N_("Show the grid"),
        "thresholds": N_("Mark thresholds on the curves"),
        "band": N_("Bands on the curves"),
    },
}
_OFFERS = {
    "file": {"png": "PNG", "tiff": "TIFF", "svg": "SVG", "pdf": "PDF"},
    "font": {"sans": "Arial", "serif": "Times New Roman"},
    "legend": {"auto": _AUTOMATIC, "inside": N_("Inside"), "below": N_("Below"), "none": _NONE},
    "areas": {"interval": N_("With their intervals"), "value": N_("Without intervals"), "none": _NONE},
    "lines": {
        "dashes": N_("Colour, with dashes"),
        "solid": N_("Colour, solid"),
        "grey": N_("Grey, with dashes"),
    },
    "marks": {"auto": N_("From the fifth curve"), "all": N_("On every curve"), "none": _NONE},
    "axes": {
        "auto": _AUTOMATIC,
        "sensitivity": N_("Sensitivity, 1 − Specificity"),
        "rates": N_("As in the window"),
    },
}


def _save(figure: Figure | HeatFigure, choices: Choices | None, path: Path, progress: Progress) -> None:
    content = _WRITERS[path.suffix.lower()](figure, saved_paper(figure))
    progress(1.0)
    with saving(path, choices) as file:
        file.write(content)


class FigureDialog(Dialog):
    """Leaving it in any way but Cancel keeps the style and the names, as one undo step."""

    def __init__(self, parent: QWidget, view: ViewState, figure: Figure | HeatFigure) -> None:
        super().__init__(parent, "figure_dialog", _("Save as a figure"), "reports#figures-and-tables")
        analysis = view.session.analysis
        self._view, self._figure, self._has_intervals = view, figure, False
        self._choices = view.session.choices if analysis else DEFAULT_CHOICES
        self._models = [*analysis.targets] if analysis else []
        self._fields: dict[str, QWidget] = {}
        self._curve_names: dict[str, QLineEdit] = {}
        self._model_names: dict[str, QLineEdit] = {}
        pages = Tabs()
        pages.setObjectName("figure_pages")
        for title, labels in _PAGES.items():
            fields = [self._field(key, _(label)) for key, label in labels.items()]
            switches = [field for field in fields if isinstance(field, QCheckBox)]
            layout = column(form(*fields[: -len(switches)]), *switches, STRETCH, margins=(8, 8))
            pages.addTab(scrolling(layout), _(title))
        self._fields["band"].setVisible(has_curve_band(figure))
        if boxes := self._name_boxes():
            pages.addTab(scrolling(column(form(*boxes), STRETCH, margins=(8, 8))), _("Names"))
        pages.setMinimumWidth(390)
        self._status = Label(role="muted", objectName="figure_status")
        self._preview = QLabel()
        self._preview.setObjectName("figure_preview")
        self._preview.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._preview.setFixedSize(*_PREVIEW)
        hint = _("Keep these choices for reports and other figures, without saving this one")
        self._buttons = [
            button(_("Apply"), self._finish, hint=hint),
            button(_("Copy"), self._copy),
            button(_("Save…"), self._ask_where, "primary", default=True),
        ]
        foot = row((self._status, 1), *self._buttons, button(_("Cancel"), self.reject))
        self.setLayout(column(row(pages, self._preview, spacing=16), foot, spacing=12, margins=(14, 12)))
        self._buttons[0].setVisible(analysis is not None)  # without data there is no project to keep them
        jobs, channel = view.session.jobs, object()
        jobs.run(channel, partial(with_intervals, figure, analysis), self._show_intervals)
        self.finished.connect(lambda: jobs.cancel(channel))
        self._show()

    def _field(self, key: str, label: str) -> QWidget:
        value = getattr(self._choices.figures, key)
        field: QWidget
        if key in _OFFERS:
            field = Choice(label, partial(self._change, key))
            field.offer([(_(text), offered) for offered, text in _OFFERS[key].items()], value)
        elif key in LIMITS:
            field, (least, most) = QSpinBox(), LIMITS[key]
            is_optional = key in ("width", "height")
            field.setRange(least - is_optional, most)
            field.setSpecialValueText(_(_AUTOMATIC) if is_optional else "")
            field.setSingleStep(50 if key == "dpi" else 1)
            field.setValue(value)
            field.valueChanged.connect(lambda number: self._change(key, number if number >= least else 0))
        else:
            field = QCheckBox(label)
            field.setChecked(value)
            field.toggled.connect(partial(self._change, key))
        field.setObjectName(f"figure_{key}")
        field.setAccessibleName(label)
        self._fields[key] = field
        return field

    def _name_boxes(self) -> list[QLineEdit]:
        models = {one.model: one.name for one in self._choices.model_names}
        boxes = []
        for index, entry in enumerate(nameable(self._figure)):
            given = self._choices.figures.name_of(entry.key, "") if entry.key else models.get(entry.name, "")
            boxes.append(box := name_box(entry.name, given, f"figure_name_{index}", entry.name))
            (self._curve_names if entry.key else self._model_names)[entry.key or entry.name] = box
            box.textChanged.connect(self._show)
        return boxes

    def _change(self, key: str, value: Any) -> None:
        self._choices = replace(self._choices, figures=replace(self._choices.figures, **{key: value}))
        self._show()

    def _named(self) -> Choices:
        """Add the typed names to the choices. Those of curves that this figure lacks stay."""
        choices, style = self._choices, self._choices.figures
        curves = {one.key: one.name for one in style.names if one.key not in self._curve_names}
        models = {one.model: one.name for one in choices.model_names if one.model not in self._model_names}
        names = tuple(CurveName(*pair) for pair in (curves | typed_names(self._curve_names)).items())
        model_names = distinct_names(models | typed_names(self._model_names), self._models)
        return replace(choices, figures=replace(style, names=names), model_names=model_names)

    @property
    def _styled(self) -> Figure | HeatFigure:
        return styled(self._figure, self._named())

    def _show_intervals(self, figure: Figure | HeatFigure) -> None:
        self._figure, self._has_intervals = figure, True
        self._show()

    def _show(self) -> None:
        try:
            figure = self._styled
        except InputError as error:
            self._say(str(error.message), can_finish=False)
            return
        paper = saved_paper(figure)
        ratio = self.devicePixelRatioF()
        is_image = figure.style.file in ("png", "tiff")
        self._fields["dpi"].setEnabled(is_image)
        pixels = _("{width:,} × {height:,} pixels").format(width=paper.pixels[0], height=paper.pixels[1])
        size = f"{paper.width:g} × {paper.height:g} mm · {pixels if is_image else _('Sharp at any size')}"
        is_ready = self._has_intervals or figure.style.areas != "interval"
        self._say(size if is_ready else _("Computing the intervals…"), can_finish=is_ready)
        fitting = min(_PREVIEW[0] / paper.width, _PREVIEW[1] / paper.height) * 25.4 * ratio
        picture = QPixmap.fromImage(as_image(figure, replace(paper, resolution=int(fitting))))
        picture.setDevicePixelRatio(ratio)
        self._preview.setPixmap(picture)

    def _say(self, text: str, can_finish: bool) -> None:
        self._status.setText(text)
        for one in self._buttons:
            one.setEnabled(can_finish)

    def _finish(self) -> None:
        session, named = self._view.session, self._named()
        if session.analysis:
            choices = replace(session.choices, figures=named.figures, model_names=named.model_names)
            if choices != session.choices:
                session.commit(choices, _("Change the figures"))
        self.accept()

    def _copy(self) -> None:
        QGuiApplication.clipboard().setImage(as_image(self._styled, saved_paper(self._styled)))
        self._finish()

    def _ask_where(self) -> None:
        writer = partial(_save, self._styled, self._choices if self._view.session.analysis else None)
        writers = dict.fromkeys([f".{self._choices.figures.file}", *_WRITERS], writer)
        if export(self, self._view, file_word(self._figure.title), writers):
            self._finish()
