"""What the panels share that is no choice about the data: the rows in view, the axis, the lit cells."""

from dataclasses import replace
from typing import Literal

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QKeyEvent

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.locks import locked
from evalgui.core.counts import Cell
from evalgui.core.score_axis import Scale, ScoreAxis, suitable_scale
from evalgui.gui.session import Session
from evalgui.messages import Message, _
from evalgui.views.rows.blind_rows import BlindRows
from evalgui.views.rows.bookmark import Bookmark, Place
from evalgui.views.rows.selections import Selection, first_selection

Drawer = Literal["shut", "few", "full"]  # how much of the rows is in view

_PAGE_STEP = 0.05
# Past these sizes the other columns are not read until someone asks to see rows.
_QUICK_ROWS, _QUICK_BYTES = 1_000_000, 50_000_000
_UP = {Qt.Key.Key_Right: True, Qt.Key.Key_Up: True, Qt.Key.Key_Left: False, Qt.Key.Key_Down: False}
_PAGE_UP = {Qt.Key.Key_PageUp: True, Qt.Key.Key_PageDown: False}
_ENDS = {Qt.Key.Key_Home: 0.0, Qt.Key.Key_End: 1.0}
THRESHOLD_KEYS = (*_UP, *_PAGE_UP, *_ENDS)


class ViewState(QObject):
    selection_changed = Signal()
    drawer_changed = Signal()
    scale_changed = Signal()
    log_fpr_changed = Signal(bool)
    cells_lit = Signal(tuple)
    settings_asked = Signal(bool)  # show or hide costs and prevalence
    columns_asked = Signal()
    search_asked = Signal()
    models_added = Signal()
    tab_asked = Signal(str)  # a panel's `tab_name`
    report_asked = Signal(str)  # in the words of this field
    dismissed_changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.session = session
        self._selection: Selection | None = None
        self._scale: Scale | None = None
        self._axis: ScoreAxis | None = None
        self.drawer: Drawer = "shut"
        self._before_full: Drawer = "shut"
        self.bookmark = Bookmark()  # of the list in the drawer
        self.log_fpr = False  # whether ROC plots have a logarithmic false positive rate
        self.dismissed: set[str] = set()
        session.data_replaced.connect(self._follow_data)

    def _follow_data(self, before: Analysis | None) -> None:
        """Start afresh, but keep the list of rows if `before` was of the same data."""
        chosen, after = self._selection, self.session.analysis
        self._selection = self._scale = self._axis = None
        self.dismissed.clear()
        if before is None or after is None:
            self.bookmark.clear()
            self.leave_full_drawer()
        elif chosen and chosen.applies(before):
            self._selection = chosen.after_reload(before, after)
            self.bookmark.carry_over(chosen, self._selection)

    def restore_notices(self) -> None:
        self.dismissed.clear()
        self.dismissed_changed.emit()

    def dismiss(self, *messages: Message) -> None:
        self.dismissed.update(map(str, messages))
        self.dismissed_changed.emit()

    @property
    def selection(self) -> Selection | None:
        analysis = self.session.analysis
        if analysis is None:
            return None
        if self._selection and self._selection.applies(analysis):
            return self._selection
        table = analysis.basis.table
        bytes_a_row = table.head.nbytes / max(table.head.num_rows, 1)
        if analysis.predictions.size > min(_QUICK_ROWS, _QUICK_BYTES / bytes_a_row):
            return None
        return first_selection(analysis)

    def select(self, selection: Selection) -> None:
        self._selection = selection
        self.open_drawer()
        self.selection_changed.emit()
        self.session.computations.start_again()  # a click on the same cell asks for its rows anew

    def read_row(self, selection: Selection, order: str, place: Place) -> None:
        """Show all of a selection in this order, at full height, and go to a place in it."""
        assert self.session.analysis is not None
        self.bookmark.clear(order)
        self._selection = selection  # before the drawer opens, or it would start on the earlier list
        self.set_drawer("full")
        self.bookmark.turn_to(selection, self.session.analysis)
        self.bookmark.place = place
        self.select(selection)

    def set_drawer(self, drawer: Drawer) -> None:
        if self.drawer != "full":
            self._before_full = self.drawer
        self.drawer = drawer
        self.drawer_changed.emit()
        if drawer != "full" and isinstance(self._selection, BlindRows):  # it is only for marking
            self._selection = None
            self.selection_changed.emit()

    def open_drawer(self) -> None:
        self.set_drawer("few" if self.drawer == "shut" else self.drawer)

    def leave_full_drawer(self) -> None:
        if self.drawer == "full":
            self.set_drawer(self._before_full)

    def light(self, cells: tuple[Cell, ...]) -> None:
        self.cells_lit.emit(cells)

    @property
    def axis(self) -> ScoreAxis:
        assert self.session.analysis is not None
        ranking = self.session.analysis.outcome.target.axis_ranking
        if self._axis is None or self._axis.ranking is not ranking:
            self._axis = ScoreAxis(ranking, self._scale or suitable_scale(ranking))
        return self._axis

    def set_scale(self, scale: Scale) -> None:
        self._scale, self._axis = scale, None
        self.scale_changed.emit()

    def set_log_fpr(self, is_log: bool) -> None:
        self.log_fpr = is_log
        self.log_fpr_changed.emit(is_log)

    def show_target(self, name: str | None) -> None:
        self.session.commit(replace(self.session.choices, target=name), _("Change the view"))

    def focus_on(self, segment: str | None) -> None:
        step = _("Back to all rows") if segment is None else _("Focus on a segment")
        self.session.commit(replace(self.session.choices, segment=segment), step)

    def pin(self, name: str = "") -> None:
        assert self.session.analysis is not None
        pinned = self.session.choices.with_pin(name, self.session.analysis.outcome.threshold)
        self.session.commit(pinned, _("Pin this threshold"))

    def toggle_lock(self) -> None:
        """Lock or unlock the thresholds of the target in view."""
        analysis = self.session.analysis
        assert analysis is not None and analysis.target is not None
        name = analysis.target.name
        if self.session.is_pending:  # the threshold on show may be about to change
            return
        if analysis.choices.decision.is_locked:
            self.session.commit(analysis.choices.unlocked([name]), _("Unlock the threshold"))
        else:
            self.session.commit(locked(analysis, [name]), _("Lock the threshold"))

    def move_by_key(self, event: QEvent, review: bool = False) -> bool:
        """Arrows step one observed score, Page keys further. A held key is one undo step."""
        if not isinstance(event, QKeyEvent) or event.type() == QEvent.Type.ShortcutOverride:
            return False
        analysis, key = self.session.analysis, Qt.Key(event.key())
        if key not in THRESHOLD_KEYS or not (analysis and analysis.target and analysis.target.has_scores):
            return False
        if event.type() == QKeyEvent.Type.KeyRelease:
            if not event.isAutoRepeat():
                self.session.end_drag()
            return True
        start = analysis.outcome.points[-1 if review else 0].threshold
        self.session.move_threshold(threshold_after_key(self.axis, start, key), review, final=False)
        return True


def threshold_after_key(axis: ScoreAxis, threshold: float, key: Qt.Key) -> float:
    if key in _ENDS:
        return axis.threshold(_ENDS[key])
    if key in _PAGE_UP:
        return axis.leap(threshold, _PAGE_STEP if _PAGE_UP[key] else -_PAGE_STEP)
    return axis.ranking.step(threshold, _UP[key]) if key in _UP else threshold
