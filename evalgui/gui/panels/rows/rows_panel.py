"""The drawer with the rows behind the selected number: shut, a few rows, or full with a reading pane."""

from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt, QTimer
from PySide6.QtGui import QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QApplication, QLineEdit, QSplitter

from evalgui.analysis.analysis import Analysis
from evalgui.gui.panels.panel import Panel
from evalgui.gui.panels.rows.drawer_heading import DrawerHeading
from evalgui.gui.panels.rows.list_panel import ListPanel
from evalgui.gui.panels.rows.reading_pane import ReadingPane
from evalgui.gui.panels.rows.rows_table import RowsTable, step_of
from evalgui.gui.view_state import ViewState
from evalgui.gui.widgets.basics import RIGHT, Choice, FixedSpace, ShortLabel, button, column, holder, row
from evalgui.messages import _
from evalgui.tables.tally_table import NO_ROWS
from evalgui.views.computation import Computation
from evalgui.views.rows.blind_rows import BlindRows
from evalgui.views.rows.selections import Selection, counted_title

_MARGINS = (12, 4)
_NARROWEST, _NARROWEST_PANE = 450, 250


class RowsPanel(Panel):
    def __init__(self, view: ViewState) -> None:
        super().__init__(view)
        self._bookmark = view.bookmark
        self._offered: object = None  # what the choice of order was last filled from
        self._heading = DrawerHeading(view)
        self._table = RowsTable(_("Rows"), "rows_table")
        self._list = ListPanel(view, self._table, lambda: view.selection, view.bookmark)
        self._pane = ReadingPane(view, self._table)
        self._body = QSplitter(childrenCollapsible=False, handleWidth=10)
        self._body.addWidget(self._list)
        self._body.addWidget(self._pane)
        self._body.setSizes([6000, 4000])
        self._status = ShortLabel(role="muted", scale=0.95, objectName="rows_status", alignment=RIGHT)
        self._order = Choice(_("Order of the rows"), self._choose_order, objectName="rows_order")
        self._search = QLineEdit(placeholderText=_("Search"), clearButtonEnabled=True)
        self._search.setObjectName("rows_search")
        self._search.setAccessibleName(_("Search the rows"))
        self._search.setMaximumWidth(110)
        export = button(_("Export…"), self._list.export_rows, objectName="rows_export")
        self._tools = holder(row(FixedSpace(self._status), self._order, self._search, export, spacing=6))
        self._second_line = row(self._tools)
        self._reason = ShortLabel(str(NO_ROWS), "muted", objectName="rows_reason")
        self._reason.setAlignment(Qt.AlignmentFlag.AlignCenter)
        parts = self._heading, self._second_line, (self._body, 1), (self._reason, 1)
        layout = column(*parts, spacing=4, margins=_MARGINS)
        layout.addStretch(0)  # keeps a shut heading at the top
        self.setLayout(layout)
        self.setMinimumWidth(_NARROWEST)
        self._pane.setMinimumWidth(_NARROWEST_PANE)
        self.setFocusProxy(self._search)

        self._search.textChanged.connect(self._search_for)
        self._table.sort_asked.connect(self._sort)
        self._table.reading_asked.connect(partial(view.set_drawer, "full"))
        self._list.status_changed.connect(self._follow_list)
        view.selection_changed.connect(self._ask_again)
        view.drawer_changed.connect(self._follow_drawer)
        self.session.opened.connect(self._hand_keys_to_reader)
        self._follow_drawer()

    @staticmethod
    def applies(analysis: Analysis) -> bool:
        return True

    def draw(self, analysis: Analysis) -> None:
        if self._search.text() != self._bookmark.search:
            with QSignalBlocker(self._search):
                self._search.setText(self._bookmark.search)
        self._arrange()

    def follow_drag(self, analysis: Analysis) -> None:
        selection = self.view.selection if analysis.predictions.has_rows else None
        if selection and (count := selection.size(analysis)) is not None:
            self._heading.title.setText(counted_title(selection.title(analysis), count, analysis))
        else:
            self.refresh()

    def follow(self, analysis: Analysis) -> None:
        has_rows = analysis.predictions.has_rows
        selection = self.view.selection if has_rows else None
        self._tools.setEnabled(selection is not None and not isinstance(selection, BlindRows))
        if selection is None:
            self._heading.title.setText(_("Click a cell to list its rows") if has_rows else _("Rows"))
            return
        name, count = selection.title(analysis), selection.size(analysis)
        if count is None:
            count = self.result(self._counted) if self.view.drawer == "shut" else self._list.count
        self._heading.title.setText(name if count is None else counted_title(name, count, analysis))
        if self.view.drawer != "shut":
            self._offer_orders(selection, analysis)

    def _counted(self, analysis: Analysis) -> Computation[int] | None:
        if (selection := self.view.selection) is None:
            return None
        return Computation(
            lambda _progress: len(selection.rows(analysis)),
            depends_on=(selection, analysis.predictions),
            moving=(selection.state(analysis),),
            follows_drag=True,
        )

    def _offer_orders(self, selection: Selection, analysis: Analysis) -> None:
        orders, query = selection.orders(analysis), self._bookmark.turn_to(selection, analysis)
        if self._offered == (orders, query):
            return
        self._offered = orders, query
        items = [(_(order), order) for order in orders]
        if query.sort_by:
            self._order.offer([*items, (_("sorted by {name}").format(name=query.sort_by), None)])
        else:
            self._order.offer(items, orders[-1] if query.is_reversed else orders[0])
        self._place_tools()

    def _place_tools(self) -> None:
        """Put the tools into the heading if they fit beside any count, so that a drag never moves them."""
        selection = self.view.selection
        title = selection.title(self.analysis) if selection else ""
        most = self.analysis.predictions.size
        longest = counted_title(title, most, self.analysis) if title else self._heading.title.text()
        room_for_status = self._status.fontMetrics().horizontalAdvance(_("The work was stopped."))
        width = self._tools.sizeHint().width() + room_for_status
        if not self._heading.take_in(self._tools, width, longest) and not self._second_line.count():
            self._second_line.addWidget(self._tools)
        self._arrange()

    def _choose_order(self, order: str | None) -> None:
        if order:
            self._bookmark.order = order
            self._sort(None, False)

    def _sort(self, name: str | None, descending: bool) -> None:
        if isinstance(self.view.selection, BlindRows):  # only its own order is a random sample
            return
        self._bookmark.sort_by, self._bookmark.descending = name, descending
        self._ask_again()

    def _search_for(self, text: str) -> None:
        self._bookmark.search = text
        self._ask_again()

    def _ask_again(self) -> None:
        self.redraw()
        self._list.refresh()

    def _follow_list(self) -> None:
        self._status.setText(self._list.status)
        self.refresh()

    def _follow_drawer(self) -> None:
        focus = QApplication.focusWidget()
        had_focus = focus is not None and self._body.isAncestorOf(focus)
        self._heading.show_state(self.view.drawer)
        self._arrange()
        self.refresh()
        self._hand_keys_to_reader()
        if had_focus and self.view.drawer == "few":
            self._table.setFocus()

    def _hand_keys_to_reader(self) -> None:
        if self.view.drawer == "full":
            QTimer.singleShot(0, self, self._focus_table)  # once the window has placed its focus

    def _focus_table(self) -> None:
        if not self._search.hasFocus():
            self._table.setFocus()

    def _arrange(self) -> None:
        analysis, is_open = self.session.analysis, self.view.drawer != "shut"
        has_rows = analysis is None or analysis.predictions.has_rows
        self._table.set_read(self.view.drawer == "full")
        self._pane.setVisible(self.view.drawer == "full")
        self._body.refresh()  # so that a pane that has gone asks for no height
        self._reason.setVisible(is_open and not has_rows)
        self._tools.setVisible(is_open and has_rows)
        self._body.setVisible(is_open and has_rows)
        self._second_line.invalidate()  # likewise for the tools

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self.session.analysis:
            self._place_tools()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and self.view.drawer == "full":
            self.view.leave_full_drawer()
        elif self._search.hasFocus() and (rows := step_of(event)):
            self._table.setFocus()
            self._table.step(rows)
        else:
            event.ignore()
