"""Copying and saving for a panel that shows a table in a form of its own, such as the matrix."""

from collections.abc import Callable

from PySide6.QtWidgets import QMenu, QWidget

from evalgui.gui.saving import export_grid, file_word, view_of
from evalgui.gui.widgets.grid_view import copy_rows
from evalgui.gui.widgets.save_button import SaveButton
from evalgui.messages import _
from evalgui.views.grid import Grid


class GridButton(SaveButton):
    def __init__(self, owner: QWidget, name: str, grid: Callable[[], Grid]) -> None:
        super().__init__(owner)
        self._name, self._grid = name, grid

    def fill(self, menu: QMenu) -> None:
        grid, view = self._grid(), view_of(self)
        menu.addAction(_("Copy the table"), lambda: copy_rows([grid.headers, *grid.exported()]))
        menu.addAction(_("Save the table…"), lambda: export_grid(self, view, file_word(self._name), grid))
