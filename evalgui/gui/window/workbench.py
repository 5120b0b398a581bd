"""Lays the panels out. A further view is one file under `panels` and one line in `TABS`."""

import weakref
from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QSizePolicy, QSplitter, QWidget

from evalgui.analysis.analysis import Basis
from evalgui.gui.panels.calibration.calibration_tab import CalibrationPanel
from evalgui.gui.panels.circumstances import CircumstancesPanel
from evalgui.gui.panels.classes.class_curves import ClassPrPanel, ClassRocPanel
from evalgui.gui.panels.classes.confusion import ConfusedPairsPanel, ConfusionPanel
from evalgui.gui.panels.classes.coverage import CoveragePanel
from evalgui.gui.panels.classes.overview_panel import AllClassesTab, OverviewPanel
from evalgui.gui.panels.comparison.models_tab import ModelsPanel
from evalgui.gui.panels.curves_tab import CurvesPanel
from evalgui.gui.panels.header_panel import HeaderPanel
from evalgui.gui.panels.matrix import MatrixPanel
from evalgui.gui.panels.notices_panel import NoticesPanel
from evalgui.gui.panels.panel import Panel
from evalgui.gui.panels.pins import PinsPanel
from evalgui.gui.panels.readouts import ReadoutsPanel
from evalgui.gui.panels.review import ReviewPanel
from evalgui.gui.panels.rows.rows_panel import RowsPanel
from evalgui.gui.panels.rows.worst_errors import WorstErrorsPanel
from evalgui.gui.panels.scores_panel import ScoresPanel
from evalgui.gui.panels.segments.segments_tab import SegmentsPanel
from evalgui.gui.panels.threshold import ThresholdPanel
from evalgui.gui.panels.tradeoffs import TradeOffsPanel
from evalgui.gui.panels.uncertainty.uncertainty_tab import ClassUncertaintyPanel, UncertaintyPanel
from evalgui.gui.view_state import ViewState
from evalgui.gui.widgets.basics import column, holder, row
from evalgui.gui.widgets.tab_bar import Tabs
from evalgui.gui.widgets.tab_order import step_focus
from evalgui.messages import _

TABS: tuple[type[Panel], ...] = (
    CurvesPanel,
    TradeOffsPanel,
    ConfusionPanel,
    ConfusedPairsPanel,
    ClassRocPanel,
    ClassPrPanel,
    CoveragePanel,
    UncertaintyPanel,
    ClassUncertaintyPanel,
    ModelsPanel,
    SegmentsPanel,
    CalibrationPanel,
    PinsPanel,
    ReviewPanel,
    AllClassesTab,
    WorstErrorsPanel,
)
_HEIGHTS = [1550, 3250, 1800]  # shares of the scores, the tabs and the rows


class _Slot(QWidget):
    """Builds its panel when it is first shown, which keeps the others off the way to the first picture."""

    def __init__(self, kind: type[Panel], view: ViewState) -> None:
        super().__init__()
        self.kind, self._view = kind, view
        self._content = column()
        self.setLayout(self._content)

    def setVisible(self, visible: bool) -> None:
        if visible and not self._content.count():
            panel = self.kind(self._view)
            self._content.addWidget(panel)
            self.setFocusProxy(panel)
        super().setVisible(visible)


class Workbench(QWidget):
    def __init__(self, view: ViewState, *buttons: QWidget) -> None:
        super().__init__()
        self._view, self._session = view, view.session
        # Before the panels' own connections, so that only those on show will draw.
        self._session.changed.connect(self._follow)
        self._arranged_for: Callable[[], Basis | None] = lambda: None
        self._header = HeaderPanel(view, *buttons)
        self._decision = holder(column(ThresholdPanel(view), MatrixPanel(view), ReadoutsPanel(view)))
        self._decision.setFixedWidth(max(self.fontMetrics().horizontalAdvance("0") * 48, 350))
        self._overview, self._settings = _Slot(OverviewPanel, view), _Slot(CircumstancesPanel, view)
        self._overview.setMaximumWidth(max(self.fontMetrics().horizontalAdvance("0") * 78, 540))
        self._overview.setMinimumWidth(480)
        self._wants_settings = False
        notices, self._scores = NoticesPanel(view), ScoresPanel(view)
        self._tabs = Tabs()
        self._tabs.setObjectName("tabs")
        # A tab that is not on show must not widen the window.
        self._tabs.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._tabs.setMinimumSize(420, 170)
        self._slots = [_Slot(kind, view) for kind in TABS]
        for slot in self._slots:
            self._tabs.addTab(slot, _(slot.kind.tab_name))
        self._stack = QSplitter(Qt.Orientation.Vertical)
        self._stack.setChildrenCollapsible(False)
        self._stack.setHandleWidth(6)
        # Costs and prevalence take the place of the rows, so that every plot keeps its size beside them.
        self._rows = RowsPanel(view)
        self._bottom = holder(column(self._rows, self._settings))
        for index, (part, share) in enumerate(((self._scores, 2), (self._tabs, 5), (self._bottom, 2))):
            self._stack.addWidget(part)
            self._stack.setStretchFactor(index, share)
        self._stack.setSizes(_HEIGHTS)
        middle = column(notices, (self._stack, 1), spacing=0)
        # The overview narrows only in a small window.
        body = row(self._decision, (self._overview, 1000), (middle, 1), spacing=6)
        self.setLayout(column(self._header, body, margins=(8, 0)))
        for slot in (self._overview, self._settings):
            slot.hide()
        view.settings_asked.connect(self._show_settings)
        view.selection_changed.connect(self._show_rows)
        view.drawer_changed.connect(lambda: self._tabs.setVisible(view.drawer != "full"))
        view.search_asked.connect(view.open_drawer)
        view.search_asked.connect(self._show_rows)
        view.search_asked.connect(self._rows.setFocus)
        view.tab_asked.connect(self._show_tab)
        view.models_added.connect(self._show_models)

    def start(self) -> None:
        """Lay out work that has just been opened."""
        self.arrange()
        analysis = self._session.analysis
        for slot in self._slots:
            if analysis and slot.kind.applies(analysis) and slot.kind.leads(analysis):
                self._tabs.setCurrentWidget(slot)

    def _follow(self) -> None:
        """Spare a drag the arranging, which depends on no threshold."""
        if (analysis := self._session.analysis) and analysis.basis is not self._arranged_for():
            self._arranged_for = weakref.ref(analysis.basis)
            self.arrange()

    def arrange(self) -> None:
        analysis = self._session.analysis
        if analysis is None:
            return
        in_overview = analysis.target is None
        leaving = self._decision if in_overview else self._overview
        is_switching = leaving.isVisible() and not self._header.isAncestorOf(self.focusWidget())
        leaving.hide()
        (self._overview if in_overview else self._decision).setVisible(True)
        has_cells = not in_overview or analysis.predictions.task == "multiclass"
        self._bottom.setVisible(has_cells or self._view.selection is not None)
        shows_settings = self._wants_settings and analysis.target is not None
        (self._rows if shows_settings else self._settings).hide()
        (self._settings if shows_settings else self._rows).setVisible(True)
        if self._scores.isHidden() == (has_scores := ScoresPanel.applies(analysis)):
            self._scores.setVisible(has_scores)
            self._stack.setSizes(_HEIGHTS if has_scores else [0, sum(_HEIGHTS[:2]), _HEIGHTS[2]])
        applying = [slot.kind.applies(analysis) for slot in self._slots]
        if applying != [self._tabs.isTabVisible(index) for index in range(len(applying))]:
            current = self._tabs.currentIndex()
            current = current if applying[current] else applying.index(True)
            self._tabs.setTabVisible(current, True)
            self._tabs.setCurrentIndex(current)
            for index, applies in enumerate(applying):
                self._tabs.setTabVisible(index, applies)
        if (first := self._overview if in_overview else self._scores.slider) is not self.focusProxy():
            self.setFocusProxy(first)
        if is_switching:
            self.setFocus()

    def _show_settings(self, show: bool) -> None:
        analysis = self._session.analysis
        if show and analysis and analysis.target is None:
            self._view.show_target(next(iter(analysis.targets)))
        self._wants_settings = show
        self.arrange()
        (self._settings if show else self).setFocus()

    def _show_tab(self, name: str) -> None:
        for index, slot in enumerate(self._slots):
            if slot.kind.tab_name == name and self._tabs.isTabVisible(index):
                self._tabs.setCurrentIndex(index)
                slot.setFocus()

    def _show_models(self) -> None:
        self._show_tab(ModelsPanel.tab_name)

    def _show_rows(self) -> None:
        self._wants_settings = False
        self.arrange()

    def focusNextPrevChild(self, forward: bool) -> bool:
        return step_focus(self, forward)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Keys that no control wanted move the threshold."""
        event.setAccepted(self._view.move_by_key(event))

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        event.setAccepted(self._view.move_by_key(event))
