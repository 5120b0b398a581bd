"""The mark beside precision and NPV, and the line beneath them, until a prevalence is given or confirmed."""

from dataclasses import replace

from PySide6.QtWidgets import QMenu, QPushButton, QWidget

from evalgui.analysis.number_text import share_text
from evalgui.gui.view_state import ViewState
from evalgui.gui.widgets.basics import ShortLabel, button, row, tip
from evalgui.gui.widgets.menus import menu_button
from evalgui.messages import _
from evalgui.views.prevalence_caution import MARK, caution_text, is_stressed


class PrevalenceCaution(QWidget):
    def __init__(self, view: ViewState) -> None:
        super().__init__()
        self._view = view
        self._share: float | None = None
        self._marks: list[QPushButton] = []
        self._text = ShortLabel(role="muted", scale=0.9, objectName="prevalence_caution")
        confirm = button(_("Confirm"), self._confirm, "flat", objectName="confirm_prevalence")
        change = button(_("Change…"), self._ask_for_another, "flat", objectName="change_prevalence")
        self.setLayout(row((self._text, 1), confirm, change, spacing=0, margins=(4, 0)))
        self.hide()

    def new_mark(self, key: str) -> QPushButton:
        """Make the mark for one figure. A click on it offers the two answers."""
        mark = menu_button(MARK, self._offer_answers, objectName=f"{key}_prevalence_mark")
        mark.setProperty("role", "flat")
        mark.setStyleSheet("QPushButton { padding: 0; } QPushButton::menu-indicator { width: 0; }")
        mark.setFixedSize(16, self.fontMetrics().lineSpacing())
        mark.setAccessibleName(_("Prevalence"))
        self._marks.append(mark)
        return mark

    def show_share(self, share: float | None, is_forced: bool = False) -> None:
        """Show the share of positives that the figures assume. None takes the caution away."""
        if share == self._share and not is_forced:
            return
        self._share = share
        hint = "" if share is None else tip(caution_text(share))
        for mark in self._marks:
            mark.setVisible(share is not None)
            mark.setToolTip(hint)
        self.setVisible(share is not None and is_stressed())
        if share is not None:
            self._text.setText(f"{MARK} " + _("At a prevalence of {share}").format(share=share_text(share)))
            self._text.setToolTip(hint)

    def _offer_answers(self, menu: QMenu) -> None:
        menu.addAction(_("This figure depends on the prevalence")).setEnabled(False)
        text = _("{share} is the real prevalence").format(share=share_text(self._share or 0))
        menu.addAction(text, self._confirm)
        menu.addAction(_("Give another prevalence…"), self._ask_for_another)

    def _confirm(self) -> None:
        session = self._view.session
        session.commit(replace(session.choices, is_prevalence_confirmed=True), _("Confirm the prevalence"))

    def _ask_for_another(self) -> None:
        self._view.settings_asked.emit(True)
