"""What can be done with any plot: copy it, save it as a figure, or save its points."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtGui import QGuiApplication, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QMenu

from evalgui.gui.exporting import export_grid, file_word, is_of_set_in_view, view_of
from evalgui.gui.widgets.clipboard import copy_rows
from evalgui.gui.widgets.save_button import SaveButton
from evalgui.messages import _
from evalgui.views.plot import Figure, HeatFigure
from evalgui.views.plot_points import points_table
from evalgui.views.sets.captions import captioned


class FigureButton(SaveButton):
    @property
    def _figure(self) -> Figure | HeatFigure | None:
        plot: Any = self.parentWidget()
        figure, analysis = plot.figure(), view_of(self).session.analysis
        if figure is None or analysis is None or not is_of_set_in_view(plot):
            return figure
        return replace(figure, title=captioned(figure.title, analysis))

    def fill(self, menu: QMenu) -> None:
        for text, action in (
            (_("Copy as a picture"), self._copy),
            (_("Save as a figure…"), self._save),
            (_("Copy the points"), self._copy_points),
            (_("Save the points…"), self._save_points),
        ):
            menu.addAction(text, action).setEnabled(self._figure is not None)

    def copies_on(self, event: QKeyEvent) -> bool:
        if is_copy := event.matches(QKeySequence.StandardKey.Copy):
            self._copy()
        return is_copy

    def _copy(self) -> None:
        from evalgui.gui.plots.figure_files import as_image
        from evalgui.report.paper import saved_paper
        from evalgui.views.manuscript.paper_figures import for_paper

        def copy(ready: Figure | HeatFigure) -> None:
            QGuiApplication.clipboard().setImage(as_image(ready, saved_paper(ready)))

        session = view_of(self).session
        if figure := self._figure:
            session.jobs.run("copy_figure", partial(for_paper, figure, session.analysis), copy)

    def _save(self) -> None:
        from evalgui.gui.plots.figure_dialog import FigureDialog

        if figure := self._figure:
            FigureDialog(self, view_of(self), figure).open()

    def _copy_points(self) -> None:
        if figure := self._figure:
            grid = points_table(figure)
            copy_rows([grid.exported_headers, *grid.exported()])

    def _save_points(self) -> None:
        if figure := self._figure:
            export_grid(self, view_of(self), file_word(figure.title), points_table(figure))
