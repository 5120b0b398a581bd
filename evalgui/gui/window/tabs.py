"""The tabs, one for each of the user's questions. A further page is one panel and one line in `TABS`."""

from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QKeySequence, QShortcut, QShowEvent
from PySide6.QtWidgets import QSizePolicy, QTabWidget, QWidget

from evalgui.analysis.analysis import Analysis
from evalgui.gui import preferences
from evalgui.gui.panels.bands.ks_page import KsPanel
from evalgui.gui.panels.bands.pins import PinsPanel
from evalgui.gui.panels.bands.review import ReviewPanel
from evalgui.gui.panels.bands.score_bands_page import ScoreBandsPanel
from evalgui.gui.panels.bands.tradeoffs import TradeOffsPanel
from evalgui.gui.panels.calibration.calibration_tab import CalibrationPanel
from evalgui.gui.panels.calibration.gains_panel import GainsAndLiftPanel
from evalgui.gui.panels.classes.class_curves import ClassPrPanel, ClassRocPanel
from evalgui.gui.panels.classes.confusion import ConfusedPairsPanel, ConfusionPanel
from evalgui.gui.panels.classes.coverage import CoveragePanel
from evalgui.gui.panels.classes.overview_panel import AllClassesTab
from evalgui.gui.panels.comparison.models_tab import ClassModelsPanel, ModelsPanel
from evalgui.gui.panels.curves_tab import CurvesPanel
from evalgui.gui.panels.dot_plot_page import DotPlotPanel
from evalgui.gui.panels.panel import Panel
from evalgui.gui.panels.planning.plan_page import SampleSizePanel
from evalgui.gui.panels.rows.checking_page import CheckingPanel
from evalgui.gui.panels.rows.spots_page import WeakSpotsPanel
from evalgui.gui.panels.rows.worst_errors import WorstErrorsPanel
from evalgui.gui.panels.segments.folds_page import FoldsPanel
from evalgui.gui.panels.segments.segments_tab import SegmentsPanel
from evalgui.gui.panels.segments.thresholds_page import SegmentThresholdsPanel
from evalgui.gui.panels.sets.sets_tab import SetsPanel
from evalgui.gui.panels.then_and_now import ThenAndNowPanel
from evalgui.gui.panels.uncertainty.uncertainty_tab import ClassUncertaintyPanel, UncertaintyPanel
from evalgui.gui.view_state import ViewState
from evalgui.gui.widgets.basics import column
from evalgui.gui.widgets.tab_bar import Tabs
from evalgui.messages import N_, _


@dataclass(frozen=True)
class Tab:
    name: str
    question: str
    pages: dict[type[Panel], str]  # each with the page of the manual that F1 opens


_CLASSES = "guide#several-classes-or-labels"
TABS = (
    Tab(
        N_("Curves"),
        N_("How well does it rank?"),
        {CurvesPanel: "guide#the-window", ClassRocPanel: _CLASSES, ClassPrPanel: _CLASSES},
    ),
    Tab(
        N_("Bands"),
        N_("What if I move the threshold?"),
        {
            TradeOffsPanel: "guide#goals",
            ScoreBandsPanel: "money#ks-and-score-bands",
            KsPanel: "money#ks-and-score-bands",
            GainsAndLiftPanel: "calibration#what-is-the-model-worth",
            PinsPanel: "guide#pins",
            ReviewPanel: "guide#a-review-band",
            CoveragePanel: _CLASSES,
        },
    ),
    Tab(
        N_("Models"),
        N_("Which is better?"),
        {ModelsPanel: "models", ClassModelsPanel: "models#many-classes-or-labels"},
    ),
    Tab(
        N_("Groups"),
        N_("Does it work for everyone, and next month?"),
        {
            SegmentsPanel: "segments",
            SegmentThresholdsPanel: "money#a-threshold-for-each-segment",
            SetsPanel: "rows-in-use#sets",
            ThenAndNowPanel: "projects#new-data",
            FoldsPanel: "rows-in-use#stacked-rows-and-folds",
            AllClassesTab: _CLASSES,
            DotPlotPanel: "reports#the-dot-plot",
        },
    ),
    Tab(
        N_("Errors"),
        N_("Where does it fail?"),
        {
            WeakSpotsPanel: "errors#weak-spots",
            WorstErrorsPanel: "errors#reading-and-correcting",
            ConfusionPanel: _CLASSES,
            ConfusedPairsPanel: _CLASSES,
            CheckingPanel: "errors#reading-and-correcting",
        },
    ),
    Tab(
        N_("Trust"),
        N_("How much can I trust it?"),
        {
            UncertaintyPanel: "uncertainty",
            ClassUncertaintyPanel: "uncertainty",
            CalibrationPanel: "calibration",
            SampleSizePanel: "planning",
        },
    ),
)
_FIRST_PAGES = [CurvesPanel.tab_name, ConfusionPanel.tab_name]


class Slot(QWidget):
    """Builds its panel when it is first shown, which keeps the others off the way to the first picture."""

    def __init__(self, kind: type[Panel], view: ViewState, manual_page: str) -> None:
        super().__init__()
        self.kind, self._view = kind, view
        self.setProperty("manual_page", manual_page)
        self._content = column()
        self.setLayout(self._content)

    def showEvent(self, event: QShowEvent) -> None:
        if not self._content.count():
            panel = self.kind(self._view)
            self._content.addWidget(panel)
            self.setFocusProxy(panel)
            panel.show()


def _offer(tabs: QTabWidget, offered: list[bool]) -> None:
    for index, is_offered in enumerate(offered):
        if tabs.isTabVisible(index) != is_offered:
            tabs.setTabVisible(index, is_offered)


class QuestionTabs(Tabs):
    """Offers the pages that apply, and opens the one of them that the user chose last, in any run."""

    page_changed = Signal()

    def __init__(self, view: ViewState) -> None:
        super().__init__()
        self.setObjectName("tabs")
        # A page that is not on show must not widen the window.
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.setMinimumSize(420, 150)
        self._chosen = preferences.read_list("window/pages", _FIRST_PAGES)  # the latest first
        self._tab_of: dict[Slot, Tabs] = {}
        self._offered: list[Slot] = []
        self._is_arranging = False
        for tab in TABS:
            pages = Tabs(role="pages")
            for kind, manual_page in tab.pages.items():
                slot = Slot(kind, view, manual_page)
                self._tab_of[slot] = pages
                pages.addTab(slot, _(kind.tab_name))
            pages.currentChanged.connect(self._note_choice)
            self.setTabToolTip(self.addTab(pages, _(tab.name)), f"{_(tab.question)} (Ctrl+{self.count()})")
        self.currentChanged.connect(self._note_choice)
        for index in range(self.count()):
            QShortcut(QKeySequence(f"Ctrl+{index + 1}"), self, partial(self._open_tab, index))

    @property
    def page_names(self) -> list[str]:
        """The English names of the pages on offer."""
        return [slot.kind.tab_name for slot in self._offered]

    @property
    def current_page(self) -> Slot:
        return next(
            slot
            for slot, pages in self._tab_of.items()
            if pages is self.currentWidget() and slot is pages.currentWidget()
        )

    def arrange(self, analysis: Analysis) -> None:
        offered = [slot for slot in self._tab_of if slot.kind.applies(analysis)]
        if not analysis.rows_in_view.has_labels:
            offered = [slot for slot in offered if not slot.kind.needs_labels]
        if offered == self._offered:
            return
        self._offered, self._is_arranging = offered, True
        tabs = list(dict.fromkeys(self._tab_of.values()))
        own_pages = [[slot for slot in offered if self._tab_of[slot] is pages] for pages in tabs]
        self._open(self._latest(offered))
        _offer(self, [bool(own) for own in own_pages])
        for pages, own in zip(tabs, own_pages, strict=True):
            if own:
                self._open_within_tab(self._latest(own))
                _offer(pages, [pages.widget(index) in own for index in range(pages.count())])
                pages.tabBar().setVisible(len(own) > 1)
        self._is_arranging = False
        self.page_changed.emit()

    def lead(self, analysis: Analysis) -> None:
        """Open the page that work which has just been opened asks for, if there is one."""
        for slot in self._offered:
            if slot.kind.leads(analysis):
                self._open(slot)

    def show_page(self, name: str) -> None:
        for slot in self._offered:
            if slot.kind.tab_name == name:
                self._open(slot)

    def _open_tab(self, index: int) -> None:
        if self.isTabVisible(index):
            self.setCurrentIndex(index)

    def _latest(self, slots: list[Slot]) -> Slot:
        return next((slot for name in self._chosen for slot in slots if slot.kind.tab_name == name), slots[0])

    def _open(self, slot: Slot) -> None:
        self._open_within_tab(slot)
        pages = self._tab_of[slot]
        self.setTabVisible(self.indexOf(pages), True)
        self.setCurrentWidget(pages)

    def _open_within_tab(self, slot: Slot) -> None:
        pages = self._tab_of[slot]
        pages.setTabVisible(pages.indexOf(slot), True)
        pages.setCurrentWidget(slot)

    def _note_choice(self) -> None:
        if not self._is_arranging:
            self._chosen = list(dict.fromkeys([self.current_page.kind.tab_name, *self._chosen]))
            preferences.write_list("window/pages", self._chosen)
            self.page_changed.emit()
