"""The two lines under the segments: what was found, and what to know. The rest is a click away."""

from collections.abc import Sequence

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from evalgui.gui.dialogs.text_dialog import show_text
from evalgui.gui.widgets.basics import FixedSpace, Label, button, row, tip
from evalgui.messages import _, paragraph

_LINES = 2


class NotesLine(QWidget):
    def __init__(self, name: str = "segments") -> None:
        super().__init__()
        self._lead = ""
        self._said: list[str] = []
        self._label = Label(scale=0.95, wrap=True, objectName=f"{name}_notes")
        self._more = button(_("More…"), self._show_all, "flat", objectName=f"{name}_more")
        self.setLayout(row(FixedSpace(self._label, _LINES), self._more, spacing=2))

    def say(self, sentences: Sequence[object], role: str = "muted") -> None:
        self._said = list(map(str, sentences))
        self._label.set_role(role)
        self._label.setToolTip(tip("\n".join(self._sentences)))
        self._fit()

    def lead_with(self, sentence: str) -> None:
        self._lead = sentence
        self._fit()

    @property
    def _sentences(self) -> list[str]:
        return [self._lead, *self._said] if self._lead else self._said

    def _fit(self) -> None:
        """Show as many whole sentences as there is room for."""
        metrics = self._label.fontMetrics()
        room = QRect(0, 0, self.width() - self._more.sizeHint().width() - 4, 0)

        def fits(count: int) -> bool:
            needed = metrics.boundingRect(room, Qt.TextFlag.TextWordWrap, paragraph(self._sentences[:count]))
            return needed.height() < (_LINES + 0.5) * metrics.lineSpacing()

        shown = next((count for count in range(len(self._sentences), 0, -1) if fits(count)), 0)
        self._label.setText(paragraph(self._sentences[: shown or 1]))
        self._more.setVisible(shown < len(self._sentences))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def _show_all(self) -> None:
        show_text(self, _("Findings and notes"), "\n\n".join(self._sentences))
