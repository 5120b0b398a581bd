"""The misses and the false alarms that the model was surest of, side by side."""

from PySide6.QtCore import Qt

from evalgui.analysis.analysis import Analysis
from evalgui.core.counts import Cell
from evalgui.gui.panels.panel import Panel
from evalgui.gui.panels.rows.list_panel import ListPanel
from evalgui.gui.panels.rows.rows_table import RowsTable
from evalgui.gui.view_state import ViewState
from evalgui.gui.widgets.basics import FixedSpace, Label, ShortLabel, column, row, title
from evalgui.messages import N_, _
from evalgui.views.rows.bookmark import Bookmark
from evalgui.views.rows.selections import WORST_FIRST, CellRows, counted_title


def _has_errors_to_list(analysis: Analysis) -> bool:
    return analysis.target is not None and analysis.predictions.has_rows


class _Errors(Panel):
    applies = staticmethod(_has_errors_to_list)

    def __init__(self, view: ViewState, cell: Cell, name: str, if_none: str) -> None:
        super().__init__(view, is_card=False)
        self._selection, self._name = CellRows(cell), name
        self._bookmark = Bookmark(WORST_FIRST)
        self._title = title(objectName=f"worst_{cell}_title")
        self._status = ShortLabel(role="muted", scale=0.95, objectName=f"worst_{cell}_status")
        self._table = RowsTable(name, f"worst_{cell}_table")
        self._table.horizontalHeader().setSectionsClickable(False)
        self._table.verticalHeader().hide()  # two tables leave little room for the text
        self._list = ListPanel(view, self._table, self._selection_in_view, self._bookmark)
        self._none = Label(if_none, "muted", wrap=True, objectName=f"worst_{cell}_none", visible=False)
        self._none.setAlignment(Qt.AlignmentFlag.AlignCenter)
        heading = FixedSpace(self._title), FixedSpace(self._status)
        self.setLayout(column(*heading, (self._list, 1), (self._none, 1), spacing=2))
        self._table.clicked.connect(self._read)
        self._table.reading_asked.connect(self._read)
        self._list.status_changed.connect(self.refresh)
        self.session.data_replaced.connect(self._follow_data)

    def _selection_in_view(self) -> CellRows | None:
        return self._selection if self.analysis.target else None

    def follow(self, analysis: Analysis) -> None:
        count = self._selection.size(analysis)
        self._title.setText(counted_title(self._name, count, analysis))
        status = self._list.status or _(self._selection.orders(analysis)[-1])
        self._status.setText(status if count else "")
        self._none.setVisible(not count)
        self._list.setVisible(bool(count))

    def _follow_data(self, before: Analysis | None) -> None:
        if before is None:
            self._bookmark.clear(WORST_FIRST)

    def _read(self) -> None:
        self.view.read_row(self._selection, WORST_FIRST, self._table.place)


class WorstErrorsPanel(Panel):
    tab_name = N_("Worst errors")
    applies = staticmethod(_has_errors_to_list)

    def __init__(self, view: ViewState) -> None:
        super().__init__(view)
        misses = _Errors(view, "fn", _("Misses"), _("There are no misses at this threshold."))
        alarms = _Errors(view, "fp", _("False alarms"), _("There are no false alarms at this threshold."))
        self.setLayout(row((misses, 1), (alarms, 1), spacing=12, margins=(12, 8)))
