"""Notices above the plots, each with its repair, which can be taken back."""

from functools import partial

from PySide6.QtWidgets import QFrame, QSizePolicy, QWidget

from evalgui.analysis.analysis import Analysis
from evalgui.gui.panels.panel import Panel
from evalgui.gui.view_state import ViewState
from evalgui.gui.widgets.basics import Label, button, column, empty, holder, row
from evalgui.messages import _
from evalgui.views.notices import Notice, data_notices
from evalgui.views.rows.selections import NoticeRows

_AT_ONCE = 2


def strip(text: str, *buttons: QWidget) -> QFrame:
    label = Label(text, wrap=True, objectName="notice")
    label.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
    return holder(row((label, 1), *buttons, spacing=4, margins=(9, 3)), "notice")


class NoticesPanel(Panel):
    def __init__(self, view: ViewState) -> None:
        super().__init__(view, is_card=False)
        self._list = column(spacing=4)
        self.setLayout(self._list)
        self._repaired: tuple[str, int] | None = None  # its name and its undo step
        self._offers_undo = False
        view.notices_restored.connect(self.redraw)

    @staticmethod
    def applies(analysis: Analysis) -> bool:
        return True

    def _can_take_back(self) -> bool:
        history = self.session.history
        return self._repaired is not None and (history.undoText(), history.index()) == self._repaired

    def follow(self, analysis: Analysis) -> None:
        if self._offers_undo != self._can_take_back():
            self.draw(analysis)

    def draw(self, analysis: Analysis) -> None:
        empty(self._list)
        self._offers_undo = self._can_take_back()
        if self._repaired and self._offers_undo:
            text = _("Done: {repair}.").format(repair=self._repaired[0])
            self._list.addWidget(strip(text, button(_("Take it back"), self.session.history.undo, "flat")))
        notices = [
            notice
            for notice in data_notices(analysis)
            # With one target in view, the matrix itself says that it is rescaled.
            if str(notice.message) not in self.view.dismissed
            and not (notice.message.code == "rescaled" and analysis.target)
        ]
        for index, notice in enumerate(notices[:_AT_ONCE], 1):
            waiting = len(notices) - _AT_ONCE if index == _AT_ONCE else 0
            self._list.addWidget(strip(str(notice.message), *self._buttons(notice, waiting)))
        self._list.setContentsMargins(0, 0, 0, 6 if self._list.count() else 0)

    def _buttons(self, notice: Notice, waiting: int) -> list[QWidget]:
        buttons: list[QWidget] = []
        if notice.rows is not None:
            buttons.append(button(_("Show rows"), partial(self.view.select, NoticeRows(notice.rows)), "flat"))
        if notice.repair:
            buttons.append(button(str(notice.repair_name), partial(self._repair, notice), "flat"))
        elif notice.doubts_columns:
            buttons.append(button(_("Columns…"), self.view.columns_asked.emit, "flat"))
        text = _("Next ({count} more)").format(count=waiting) if waiting else "×"
        return [*buttons, button(text, partial(self._dismiss, notice), "flat", _("Dismiss"))]

    def _repair(self, notice: Notice) -> None:
        assert notice.repair is not None
        name = str(notice.repair_name)
        self._repaired = (name, self.session.history.index() + 1)
        self.session.commit(notice.repair(self.session.choices), name)

    def _dismiss(self, notice: Notice) -> None:
        self.view.dismissed.add(str(notice.message))
        self.redraw()
