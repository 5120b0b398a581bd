"""Offers back the work that a crash left unsaved, without standing in the way of other work."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from evalgui.gui.panels.notices_panel import strip
from evalgui.gui.widgets.basics import button, column, empty
from evalgui.gui.window.recovery import RecoveryCopy, abandoned_copies
from evalgui.messages import _


class RecoveredPanel(QWidget):
    def __init__(self, restore: Callable[[RecoveryCopy], object]) -> None:
        super().__init__()
        self.setObjectName("recovered")
        self._restore = restore
        self._content = column(margins=(8, 2))
        self.setLayout(self._content)
        self._copy: RecoveryCopy | None = None
        self._offer_next()

    def _offer_next(self) -> None:
        empty(self._content)
        self._copy = next(abandoned_copies(), None)
        if self._copy is None:
            self.hide()
            return
        from evalgui.analysis.projects.project_opening import data_name

        text = _("evalgui stopped before your work on {name} was saved.").format(
            name=data_name(self._copy.project)
        )
        buttons = (
            button(_("Restore it"), lambda: self._copy and self._restore(self._copy), "flat"),
            button(_("Discard it"), self._discard, "flat"),
            button(_("Later"), self.put_off, "flat"),
        )
        self._content.addWidget(strip(text, *buttons))

    def _discard(self) -> None:
        assert self._copy is not None
        self._copy.discard()
        self._offer_next()

    def note_restored(self, copy: RecoveryCopy) -> None:
        if copy is self._copy:
            self._copy = None
            self.hide()

    def put_off(self) -> None:
        if self._copy:
            self._copy.release()
        self._copy = None
        self.hide()
