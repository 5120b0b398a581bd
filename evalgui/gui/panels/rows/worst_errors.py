"""The misses and the false alarms that the model was surest of."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QBoxLayout

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.overview import Overview
from evalgui.core.counts import Cell
from evalgui.gui.panels.panel import Panel
from evalgui.gui.panels.rows.list_panel import ListPanel
from evalgui.gui.panels.rows.rows_table import RowsTable
from evalgui.gui.view_state import ViewState
from evalgui.gui.widgets.basics import FixedSpace, Label, ShortLabel, column, row, title
from evalgui.messages import N_, _
from evalgui.views.rows.bookmark import Bookmark
from evalgui.views.rows.class_selections import AnyLabelErrors
from evalgui.views.rows.selections import WORST_FIRST, CellRows, Selection, WrongAnswers, counted_title


def _has_errors_to_list(analysis: Analysis) -> bool:
    is_multilabel = analysis.predictions.task == "multilabel"
    has_list = analysis.target is not None or is_multilabel or WrongAnswers().applies(analysis)
    return has_list and analysis.predictions.has_rows


class _Errors(Panel):
    applies = staticmethod(_has_errors_to_list)

    def __init__(self, view: ViewState, cell: Cell, name: str, if_none: str) -> None:
        super().__init__(view, is_card=False)
        self._cell, self._name, self._if_none = cell, name, if_none
        self._bookmark = Bookmark(WORST_FIRST)
        self._title = title(objectName=f"worst_{cell}_title")
        self._status = ShortLabel(role="muted", scale=0.95, objectName=f"worst_{cell}_status")
        self._table = RowsTable(name, f"worst_{cell}_table")
        self._table.horizontalHeader().setSectionsClickable(False)
        self._table.verticalHeader().hide()  # two tables leave little room for the text
        self._list = ListPanel(view, self._table, self._selection_in_view, self._bookmark)
        self._none = Label("", "muted", wrap=True, objectName=f"worst_{cell}_none", visible=False)
        self._none.setAlignment(Qt.AlignmentFlag.AlignCenter)
        heading = FixedSpace(self._title), FixedSpace(self._status)
        self.setLayout(column(*heading, (self._list, 1), (self._none, 1), spacing=2))
        self._table.reading_asked.connect(self._read)
        self._list.status_changed.connect(self.refresh)
        self.session.data_replaced.connect(self._follow_data)

    def _selection_in_view(self) -> Selection | None:
        """In an overview of classes every miss is a false alarm too, so there is one list."""
        kinds = CellRows(self._cell), AnyLabelErrors(self._cell), WrongAnswers()
        return next((one for one in kinds if one.applies(self.analysis)), None)

    def follow(self, analysis: Analysis) -> None:
        selection = self._selection_in_view()
        count = selection.size(analysis) if selection else None
        count = self._list.count if selection and count is None else count
        name = selection.title(analysis) if selection and analysis.target is None else self._name
        self._title.setText(name if count is None else counted_title(name, count, analysis))
        is_empty = selection is None or count == 0
        hint = _("{order}; double-click a row to check its label")
        status = selection and (self._list.status or hint.format(order=_(selection.orders(analysis)[-1])))
        self._status.setText(status if status and not is_empty else "")
        self._none.setText(self._if_none if selection else str(Overview(analysis).shortfall()))
        self._none.setVisible(is_empty)
        # A hidden list does no work, so one that counts its own rows stays in view.
        self._list.setVisible(not is_empty or (selection is not None and analysis.target is None))

    def _follow_data(self, before: Analysis | None) -> None:
        if before is None:
            self._bookmark.clear(WORST_FIRST)

    def _read(self) -> None:
        if selection := self._selection_in_view():
            self.view.read_row(selection, WORST_FIRST, self._table.place)


class WorstErrorsPanel(Panel):
    tab_name = N_("Worst errors")
    applies = staticmethod(_has_errors_to_list)

    def __init__(self, view: ViewState) -> None:
        super().__init__(view)
        self._misses = _Errors(view, "fn", _("Misses"), _("There are no misses at this threshold."))
        alarms = _Errors(view, "fp", _("False alarms"), _("There are no false alarms at this threshold."))
        self._lists = row((self._misses, 1), (alarms, 1), spacing=12, margins=(12, 8))
        self.setLayout(self._lists)

    def draw(self, analysis: Analysis) -> None:
        is_overview, ways = analysis.target is None, QBoxLayout.Direction
        self._misses.setVisible(not (is_overview and analysis.predictions.task == "multiclass"))
        self._lists.setDirection(ways.TopToBottom if is_overview else ways.LeftToRight)  # it is narrow
