"""Lays the panels out: two lines on top, the decision on the left, and the stack beside it."""

import weakref
from collections.abc import Callable

from PySide6.QtGui import QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from evalgui.analysis.approval import Approval
from evalgui.analysis.basis import Basis
from evalgui.gui.panels.bands.review import ReviewThresholdPanel
from evalgui.gui.panels.classes.overview_panel import OverviewPanel
from evalgui.gui.panels.comparison.models_tab import ModelsPanel
from evalgui.gui.panels.header_panel import HeaderPanel
from evalgui.gui.panels.matrix import MatrixPanel
from evalgui.gui.panels.notices_panel import NoticesPanel
from evalgui.gui.panels.readouts import ReadoutsPanel
from evalgui.gui.panels.rows_in_use import RowsInUsePanel
from evalgui.gui.panels.sets.set_switch import SetSwitch
from evalgui.gui.panels.threshold import ThresholdPanel
from evalgui.gui.panels.unlabelled import UnlabelledPanel
from evalgui.gui.view_state import ViewState
from evalgui.gui.widgets.basics import column, row, scrolling
from evalgui.gui.widgets.tab_order import step_focus
from evalgui.gui.window.stack import Stack
from evalgui.gui.window.tabs import Slot

_LOW_WINDOW = 620  # under this height, panels take their compact form


class Workbench(QWidget):
    def __init__(self, view: ViewState, *buttons: QWidget) -> None:
        super().__init__()
        self._view, self._session = view, view.session
        # Before the panels' own connections, so that only those on show will draw.
        self._session.changed.connect(self._follow)
        self._arranged_for: Callable[[], Basis | None] = lambda: None
        self._pages_for: tuple[Approval | None, bool] | None = None
        self._header = HeaderPanel(view, SetSwitch(view), *buttons)
        second_line = row(RowsInUsePanel(view), (NoticesPanel(view), 1))
        self._threshold, self._matrix = ThresholdPanel(view), MatrixPanel(view)
        self._review = Slot(ReviewThresholdPanel, view, "guide#a-review-band")
        self._unlabelled = UnlabelledPanel(view)
        self._unlabelled.setProperty("manual_page", "rows-in-use#rows-with-no-label")
        cards = column(
            self._threshold, self._review, self._matrix, self._unlabelled, (ReadoutsPanel(view), 1)
        )
        self._decision = scrolling(cards)
        self._decision.setFixedWidth(max(self.fontMetrics().horizontalAdvance("0") * 48, 350))
        self._overview = Slot(OverviewPanel, view, "guide#several-classes-or-labels")
        self._overview.setMaximumWidth(max(self.fontMetrics().horizontalAdvance("0") * 78, 540))
        self._overview.setMinimumWidth(450)
        self._stack = Stack(view)
        # The overview narrows only in a small window.
        body = row(self._decision, (self._overview, 1000), (self._stack, 1), spacing=6)
        self.setLayout(column(self._header, second_line, (body, 1), spacing=3, margins=(8, 0)))
        for slot in (self._overview, self._review):
            slot.hide()
        self._stack.tabs.page_changed.connect(self._point_help_at_page)
        self._stack.focus_freed.connect(self.setFocus)
        view.models_added.connect(self._show_models)

    def start(self) -> None:
        """Lay out work that has just been opened."""
        self._arrange()
        if analysis := self._session.analysis:
            self._stack.tabs.lead(analysis)

    def _follow(self) -> None:
        """Spare a drag the arranging, which depends on no threshold."""
        if (analysis := self._session.analysis) is None:
            return
        pages_for = analysis.choices.approval, analysis.choices.split is None  # quick, but each brings a page
        if analysis.basis is not self._arranged_for() or pages_for != self._pages_for:
            self._arranged_for, self._pages_for = weakref.ref(analysis.basis), pages_for
            self._arrange()
        self._review.setVisible(ReviewThresholdPanel.applies(analysis))

    def _arrange(self) -> None:
        analysis = self._session.analysis
        if analysis is None:
            return
        in_overview = analysis.target is None
        leaving = self._decision if in_overview else self._overview
        is_switching = leaving.isVisible() and not self._header.isAncestorOf(self.focusWidget())
        leaving.hide()
        (self._overview if in_overview else self._decision).show()
        self._review.setVisible(ReviewThresholdPanel.applies(analysis))
        self._matrix.setVisible(analysis.rows_in_view.has_labels)
        self._unlabelled.setVisible(UnlabelledPanel.applies(analysis))
        self._stack.arrange()
        if (first := self._overview if in_overview else self._stack.scores.slider) is not self.focusProxy():
            self.setFocusProxy(first)
        if is_switching:
            self.setFocus()

    def _show_models(self) -> None:
        self._view.tab_asked.emit(ModelsPanel.tab_name)

    def _point_help_at_page(self) -> None:
        self.setProperty("manual_page", self._stack.tabs.current_page.property("manual_page"))

    def resizeEvent(self, event: QResizeEvent) -> None:
        for part in (self._threshold, self._matrix, self._unlabelled, self._stack):
            part.set_compact(self.height() < _LOW_WINDOW)

    def focusNextPrevChild(self, forward: bool) -> bool:
        return step_focus(self, forward)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Keys that no control wanted move the threshold."""
        event.setAccepted(self._view.move_by_key(event))

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        event.setAccepted(self._view.move_by_key(event))
