"""The K × K heat map and the most confused pairs. Both click through to rows."""

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.overview import Overview
from evalgui.gui.panels.panel import Panel
from evalgui.gui.plots.controls import zoom_buttons
from evalgui.gui.plots.heat_map import HeatMap
from evalgui.gui.view_state import ViewState
from evalgui.gui.widgets.basics import STRETCH, Choice, ShortLabel, column, row
from evalgui.gui.widgets.grid_view import GridView
from evalgui.messages import N_, _
from evalgui.views.class_tables import confused_table
from evalgui.views.heat import Heat
from evalgui.views.rows.selections import ConfusionRows, first_selection


def is_multiclass_overview(analysis: Analysis) -> bool:
    return analysis.target is None and analysis.predictions.task == "multiclass"


class ConfusionPanel(Panel):
    tab_name = N_("Confusion matrix")
    applies = staticmethod(is_multiclass_overview)

    def __init__(self, view: ViewState) -> None:
        super().__init__(view)
        self._shares = Choice(_("Cells show"), lambda _mode: self.redraw(), objectName="heat_choice")
        shares = [(_("Share of the row"), "row"), (_("Share of the column"), "column")]
        self._shares.offer([(_("Counts"), "counts"), *shares], "counts")
        self._rule = ShortLabel(role="muted", scale=0.95)
        self._map = HeatMap(_("Confusion matrix"))
        self._map.setObjectName("heat_map")
        self._map.picked.connect(self._open)
        heading = row(self._shares, self._rule, STRETCH, zoom_buttons(self._map))
        self.setLayout(column(heading, self._map, spacing=2, margins=(10, 7)))
        view.selection_changed.connect(self.refresh)

    def forget(self) -> None:
        self._map.clear()

    def draw(self, analysis: Analysis) -> None:
        overview = Overview(analysis)
        heat = Heat(overview.names, overview.classes.matrix, self._shares.value)
        self._rule.setText(str(overview.rule))
        self._map.show_heat(heat)

    def follow(self, analysis: Analysis) -> None:
        cell = self.view.selection
        if isinstance(cell, ConfusionRows) and self._map.current != (cell.actual, cell.predicted):
            self._map.go_to(cell.actual, cell.predicted, zoom=cell != first_selection(analysis))

    def _open(self, actual: int, predicted: int) -> None:
        self.view.select(ConfusionRows(actual, predicted))


class ConfusedPairsPanel(Panel):
    tab_name = N_("Most confused")
    applies = staticmethod(is_multiclass_overview)

    def __init__(self, view: ViewState) -> None:
        super().__init__(view)
        self._pairs: list[tuple[int, int]] = []
        self._rule = ShortLabel(role="muted", scale=0.95)
        self._table = GridView(_("Most confused"), sortable=True, objectName="confused_table")
        self._table.picked.connect(lambda index: view.select(ConfusionRows(*self._pairs[index])))
        self.setLayout(column(self._rule, self._table, margins=(10, 8)))

    def draw(self, analysis: Analysis) -> None:
        overview = Overview(analysis)
        self._pairs, grid = confused_table(overview)
        self._rule.setText(str(overview.rule))
        self._table.show_grid(grid)
