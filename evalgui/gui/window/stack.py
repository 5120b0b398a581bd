"""The scores, the tabs and the drawer of rows, one above the other. The tabs take the height that is left."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSplitter, QWidget

from evalgui.gui import preferences
from evalgui.gui.panels.circumstances import CircumstancesPanel
from evalgui.gui.panels.rows.rows_panel import RowsPanel
from evalgui.gui.panels.scores_panel import ScoresPanel
from evalgui.gui.view_state import ViewState
from evalgui.gui.widgets.basics import column, holder
from evalgui.gui.window.tabs import QuestionTabs, Slot

_ANY_HEIGHT = 16_777_215  # Qt's own word for no limit
# Of the height, until the user moves a handle.
_SCORES_SHARE, _DRAWER_SHARE, _OVERVIEW_SHARE = 0.205, 0.22, 0.33
_LOWEST_DRAWER, _SETTINGS_HEIGHT = 140, 170
_HIGH_SCREEN = 850  # from this height there is room to start with the drawer open


def _remembered_share(part: str, usual: float) -> float:
    try:
        share = float(preferences.read(f"window/{part}_share", usual))
    except (TypeError, ValueError):
        return usual
    return share if 0 < share < 1 else usual


class Stack(QSplitter):
    focus_freed = Signal()  # the part that had the keyboard has gone

    def __init__(self, view: ViewState) -> None:
        super().__init__(Qt.Orientation.Vertical, childrenCollapsible=False, handleWidth=6)
        self._view, self._session = view, view.session
        self._wants_settings = self._is_compact = False
        self.scores, self.tabs = ScoresPanel(view), QuestionTabs(view)
        view.drawer_changed.connect(self._free_focus)  # before the rows' panel hides anything
        # Costs and prevalence take the place of the rows, so that the plots stay in view above them.
        self._rows = RowsPanel(view)
        self._rows.setProperty("manual_page", "guide#the-rows")
        self._settings = Slot(CircumstancesPanel, view, "guide#costs-prevalence-and-weights")
        self._bottom = holder(column(self._rows, self._settings))
        self._settings.hide()
        for part in (self.scores, self.tabs, self._bottom):
            self.addWidget(part)
        usual = "few" if self.screen().availableGeometry().height() >= _HIGH_SCREEN else "shut"
        if preferences.read("window/drawer", usual) == "few" and view.drawer == "shut":
            view.set_drawer("few")
        self.splitterMoved.connect(self._remember_heights)
        self.scores.fold_button.clicked.connect(self._toggle_scores)
        view.drawer_changed.connect(self._show_rows)
        view.settings_asked.connect(self._show_settings)
        view.search_asked.connect(self._search)
        view.tab_asked.connect(self._show_page)

    def set_compact(self, is_compact: bool) -> None:
        if is_compact != self._is_compact:
            self._is_compact = is_compact
            self.scores.set_compact(is_compact)
            self.arrange()

    @property
    def _fold_key(self) -> str:
        return "window/scores_when_low" if self._is_compact else "window/scores"

    @property
    def _drawer_share(self) -> tuple[str, float]:
        """Its name among the preferences, and its usual value. An overview has no scores above it."""
        return ("overview_drawer", _OVERVIEW_SHARE) if self.scores.isHidden() else ("drawer", _DRAWER_SHARE)

    @property
    def _is_full(self) -> bool:
        return self._view.drawer == "full" and not self._rows.isHidden() and not self._bottom.isHidden()

    @property
    def _is_shut(self) -> bool:
        return self._view.drawer == "shut" and not self._rows.isHidden()

    @property
    def _is_folded(self) -> bool:
        usual = "folded" if self._is_compact else "open"
        return self._is_full or preferences.read(self._fold_key, usual) == "folded"

    def arrange(self) -> None:
        analysis = self._session.analysis
        if analysis is None:
            return
        has_cells = analysis.target is not None or analysis.predictions.task == "multiclass"
        self._bottom.setVisible(has_cells or self._view.selection is not None)
        shows_settings = self._wants_settings and analysis.target is not None
        (self._rows if shows_settings else self._settings).hide()
        (self._settings if shows_settings else self._rows).show()
        self.scores.setVisible(ScoresPanel.applies(analysis))
        self.scores.set_folded(self._is_folded)
        self.tabs.arrange(analysis)
        self.tabs.setVisible(not self._is_full)
        self._rows.updateGeometry()  # else its least height is still that of the state before
        self._share_height()

    def _share_height(self) -> None:
        height = self.height()
        scores = round(_remembered_share("scores", _SCORES_SHARE) * height)
        bottom = max(round(_remembered_share(*self._drawer_share) * height), _LOWEST_DRAWER)
        if not self._settings.isHidden():
            bottom = max(bottom, _SETTINGS_HEIGHT)
        scores = self._limited(self.scores, scores, self._is_folded)
        bottom = self._limited(self._bottom, bottom, self._is_shut)
        handles = sum(not part.isHidden() for part in (self.scores, self.tabs, self._bottom)) - 1
        rest = height - scores - bottom - handles * self.handleWidth()
        self.setSizes([scores, 0, bottom + rest] if self._is_full else [scores, rest, bottom])

    @staticmethod
    def _limited(part: QWidget, wanted: int, is_closed: bool) -> int:
        """Hold a closed part at its least height, and return the height that the part will have."""
        if layout := part.layout():
            layout.activate()
        least = part.minimumSizeHint().height()
        part.setMaximumHeight(least if is_closed else _ANY_HEIGHT)
        if part.isHidden():
            return 0
        return least if is_closed else max(wanted, least)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._share_height()

    def _remember_heights(self) -> None:
        if not (self._is_folded or self.scores.isHidden()):
            preferences.write("window/scores_share", self.scores.height() / self.height())
        if not (self._is_shut or self._is_full or self._bottom.isHidden()):
            preferences.write(f"window/{self._drawer_share[0]}_share", self._bottom.height() / self.height())

    def _toggle_scores(self) -> None:
        preferences.write(self._fold_key, "open" if self._is_folded else "folded")
        self._view.leave_full_drawer()
        self.arrange()

    def _show_page(self, name: str) -> None:
        self._view.leave_full_drawer()
        self.tabs.show_page(name)
        self.tabs.current_page.setFocus()

    def _free_focus(self) -> None:
        """Qt would hand the keyboard to the choice of model, where an arrow changes every number."""
        closing = self._bottom if self._view.drawer == "shut" else self._settings
        if closing.isAncestorOf(self.window().focusWidget()):
            self.focus_freed.emit()

    def _show_rows(self) -> None:
        # A new run starts with the curves in view, so full height is remembered as a few rows.
        preferences.write("window/drawer", "shut" if self._view.drawer == "shut" else "few")
        self._wants_settings = False
        self.arrange()

    def _search(self) -> None:
        self._view.open_drawer()
        self._rows.setFocus()

    def _show_settings(self, show: bool) -> None:
        analysis = self._session.analysis
        if show and analysis and analysis.target is None:
            self._view.show_target(next(iter(analysis.targets)))
        self._wants_settings = show
        self.arrange()
        if show:
            self._settings.setFocus()
        else:
            self.focus_freed.emit()
