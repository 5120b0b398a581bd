"""The sortable table of classes or labels, with their averages beneath."""

from typing import TypeVar

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QCheckBox, QLayout, QWidget

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.overview import AVERAGES, BRIEF_AVERAGES, CLASS_AREAS, WHICH_AVERAGE, Overview
from evalgui.gui.theme import font
from evalgui.gui.widgets.basics import STRETCH, Label, column
from evalgui.gui.widgets.grid_view import GridView
from evalgui.messages import _, paragraph
from evalgui.views.class_tables import ERROR_NAMES, average_rows, class_headers, class_row
from evalgui.views.grid import Grid
from evalgui.views.rows.class_selections import ClassErrors

Item = TypeVar("Item")


class ClassTable(QWidget):
    opened = Signal(str)
    listed = Signal(object)  # the selection of a class's misses or false alarms

    def __init__(self, name: str, *beneath: QLayout) -> None:
        super().__init__()
        self.overview: Overview | None = None
        self.classes = GridView(_("Classes"), sortable=True, objectName=f"{name}_table")
        self.classes.cell_picked.connect(self._open)
        self.areas = QCheckBox(_("AUC and AP"))
        self.areas.setObjectName(f"{name}_areas")
        self.areas.toggled.connect(self._show_other_columns)
        self._averages = GridView(_("Averages"), objectName=f"{name}_averages")
        self._averages.setFont(font(bold=True))
        self._averages.horizontalHeader().hide()
        self._averages.setFixedHeight(self._averages.height_of(len(AVERAGES)) + 2)
        self._averages.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._averages.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.classes.horizontalScrollBar().valueChanged.connect(self._averages.horizontalScrollBar().setValue)
        self._averages.line_up_under(self.classes)
        self._advice = Label(role="muted", scale=0.95, wrap=True)
        # The classes grow up to the height of their rows, so that the averages stand right beneath.
        tables = (self.classes, 1000), self._averages
        self.setLayout(column(*tables, self._advice, *beneath, STRETCH, spacing=3))
        self.setFocusProxy(self.classes)

    def show_analysis(self, analysis: Analysis) -> None:
        earlier = self.overview if self.overview and self.overview.analysis.basis is analysis.basis else None
        overview = self.overview = Overview(analysis, earlier)
        headers = self._cut(class_headers(overview))
        self._averages.show_grid(Grid(headers, [*map(self._cut, average_rows(overview, BRIEF_AVERAGES))]))
        if earlier is None:
            rows = [self._cut(class_row(overview, index)) for index in range(len(overview.names))]
            self.classes.setMaximumHeight(self.classes.height_of(len(rows) + 1) + 16)
            self.classes.show_grid(Grid(headers, rows))
        for index in overview.changed if earlier else ():
            self.classes.update_row(index, self._cut(class_row(overview, index)))
        advice = _(WHICH_AVERAGE), overview.whole_rows(), overview.left_out()
        self._advice.setText(paragraph(advice))

    def _cut(self, row: list[Item]) -> list[Item]:
        """There is room for the areas or for the counts of errors, which follow them."""
        start = -len(ERROR_NAMES)
        return row[:start] if self.areas.isChecked() else row[: start - len(CLASS_AREAS)] + row[start:]

    def _show_other_columns(self) -> None:
        if self.overview:
            analysis, self.overview = self.overview.analysis, None
            self.show_analysis(analysis)

    def _open(self, index: int, place: int) -> None:
        assert self.overview is not None
        name, from_end = self.overview.names[index], place - len(self.classes.headers)
        if not self.areas.isChecked() and -from_end <= len(ERROR_NAMES):
            self.listed.emit(ClassErrors(name, list(ERROR_NAMES)[from_end]))
        else:
            self.opened.emit(name)
