"""The notices, folded into one line: the worst with its repair, and a button that lists them all."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QPushButton, QSizePolicy, QWidget

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.projects.refresh import open_moves
from evalgui.gui.panels.panel import Panel
from evalgui.gui.view_state import ViewState
from evalgui.gui.widgets.basics import (
    LEFT,
    STRETCH,
    FixedSpace,
    Label,
    ShortLabel,
    button,
    column,
    empty,
    holder,
    row,
    scrolling,
)
from evalgui.gui.widgets.popup import Popup
from evalgui.messages import _
from evalgui.predictions.roles.score_choice import COMPARE
from evalgui.views.notice import Notice
from evalgui.views.notice_order import casts_doubt, is_out_of_reach, window_notices
from evalgui.views.notices import limit_notices
from evalgui.views.rows.selections import NoticeRows

_LIST_WIDTH, _LIST_HEIGHT = 720, 380


def strip(text: str, *buttons: QWidget, role: str = "notice") -> QFrame:
    label = Label(text, wrap=True, objectName="notice")
    label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    policy = label.sizePolicy()  # a new one would forget that the height follows from the width
    policy.setHorizontalPolicy(QSizePolicy.Policy.Ignored)
    label.setSizePolicy(policy)
    return holder(row((label, 1), *buttons, spacing=4, margins=(9, 3)), role)


class NoticesPanel(Panel):
    """The line is equally high with and without notices, so that nothing moves when one comes."""

    def __init__(self, view: ViewState) -> None:
        super().__init__(view, is_card=False)
        self._notices: list[Notice] = []
        self._repaired: tuple[str, int] | None = None  # its name and its undo step
        self._state: object = None
        self._line = row()
        self._count = button("", self._list_all, "flat", _("List all notices"), objectName="all_notices")
        self.setLayout(row((self._line, 100), STRETCH, self._count, spacing=2))
        self.setFixedHeight(2 * self.fontMetrics().lineSpacing() + 4)
        view.dismissed_changed.connect(self.redraw)

    @staticmethod
    def applies(analysis: Analysis) -> bool:
        return True

    def _can_take_back(self) -> bool:
        history = self.session.history
        return self._repaired is not None and (history.undoText(), history.index()) == self._repaired

    def _state_of(self, analysis: Analysis) -> object:
        """What a change of threshold can change here."""
        moved = limit_notices(analysis, analysis.target.name) if analysis.target else []
        of_project = (
            [(one.name, one.is_review) for one in open_moves(analysis)],
            analysis.choices.changed_data,
            analysis.choices.new_corrections,
        )
        texts = [str(one.message) for one in moved]
        return self._can_take_back(), is_out_of_reach(analysis), texts, of_project

    def forget(self) -> None:
        self._notices = []

    def follow(self, analysis: Analysis) -> None:
        if self._state != self._state_of(analysis):
            self.draw(analysis)

    def draw(self, analysis: Analysis) -> None:
        self._state = self._state_of(analysis)
        self._notices = window_notices(analysis)
        waiting = [notice for notice in self._notices if not self._is_dismissed(notice)]
        self._count.setVisible(bool(self._notices))
        counted = _("{count} to check") if waiting else _("{count} dismissed")
        self._count.setText(f"{counted.format(count=len(waiting or self._notices))} ▾")
        empty(self._line)
        take_back = []
        if self._can_take_back():
            take_back.append(button(_("Undo"), self.session.history.undo, "flat"))
        if waiting and (not take_back or casts_doubt(waiting[0], analysis)):
            worst = waiting[0]
            dismiss = button("×", partial(self.view.dismiss, worst.message), "flat", _("Dismiss"))
            self._say(str(worst.message), self._role(worst), *self._buttons(worst), *take_back, dismiss)
        elif take_back and self._repaired:
            self._say(_("Done: {repair}.").format(repair=self._repaired[0]), "remark", *take_back)

    def _say(self, text: str, role: str, *buttons: QWidget) -> None:
        label = ShortLabel(text, "" if role == "notice" else "muted", 0.95, wrap=True, objectName="notice")
        sentence = FixedSpace(label, grows=True)
        label.setAlignment(LEFT)
        self._line.addWidget(holder(row(sentence, *buttons, spacing=2, margins=(7, 0)), role))

    def _role(self, notice: Notice) -> str:
        return "notice" if casts_doubt(notice, self.analysis) and not self._is_dismissed(notice) else "remark"

    def _is_dismissed(self, notice: Notice) -> bool:
        return str(notice.message) in self.view.dismissed

    def _buttons(self, notice: Notice) -> list[QPushButton]:
        actions: dict[str, Callable[[], object]] = {}
        if notice.rows is not None:
            actions[_("Show rows")] = partial(self.view.select, NoticeRows(notice.rows))
        if notice.repair:
            actions[str(notice.repair_name)] = partial(self._repair, notice)
        elif notice.doubts_columns:
            actions[_("Columns…")] = self.view.columns_asked.emit
        return [button(name, action, "flat") for name, action in actions.items()]

    def _list_all(self) -> None:
        """Dismissed notices are listed too, since a repair can be the only way to its setting."""
        popup, strips = Popup(self), column(spacing=4)
        for notice in self._notices:
            buttons = self._buttons(notice)
            for one in buttons:
                one.clicked.connect(popup.close)
            strips.addWidget(strip(str(notice.message), *buttons, role=self._role(notice)))
        area = scrolling(strips)
        area.setFixedSize(_LIST_WIDTH, min(strips.heightForWidth(_LIST_WIDTH - 12) + 4, _LIST_HEIGHT))
        popup.fill(area)
        popup.open_below(self._count)
        self.session.changed.connect(popup.close)  # its notices may no longer hold

    def _repair(self, notice: Notice) -> None:
        assert notice.repair is not None
        name = str(notice.repair_name)
        self._repaired = (name, self.session.history.index() + 1)
        self.session.commit(notice.repair(self.session.choices), name)
        if notice.repair_name is COMPARE:
            self.view.models_added.emit()
