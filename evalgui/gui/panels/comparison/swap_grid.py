"""The table of swap sets, of models or of pins. A click on a number lists its rows."""

from PySide6.QtWidgets import QAbstractItemView

from evalgui.gui.view_state import ViewState
from evalgui.gui.widgets.grid_view import GridView
from evalgui.messages import _
from evalgui.views.comparison.swap_table import SwapTable


class SwapGrid(GridView):
    def __init__(self, view: ViewState) -> None:
        super().__init__(_("Swap sets"))
        self._view = view
        self._table = SwapTable(None, [])
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectItems)
        self.cell_picked.connect(self._list_rows)

    def show_table(self, table: SwapTable) -> None:
        self._table = table
        self.show_grid(table.grid)

    def _list_rows(self, row: int, column: int) -> None:
        self._view.select(self._table.rows_at(row, column))
