"""The part of the columns dialog that takes the negatives' scores from their own column or file."""

from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from evalgui.gui.dialogs.file_picker import FurtherFile, browse
from evalgui.gui.jobs import Jobs
from evalgui.gui.widgets.basics import STRETCH, Choice, column, row
from evalgui.messages import _
from evalgui.predictions.column_roles import Negatives
from evalgui.tables.table import FileSource, Table

_THE_FILE, _BROWSE = object(), object()


class NegativesField(QWidget):
    """This shows a file's sheet and encoding. Its owner gives `choice` a place in a form."""

    changed = Signal()

    def __init__(self, jobs: Jobs, widest: int) -> None:
        super().__init__()
        self._names: list[str] = []
        self._beside: Path | None = None
        self.value: Negatives | None = None
        self.choice = Choice(_("Negatives in"), self._choose, widest, objectName="negatives_in")
        self.choice.setToolTip(
            _("This column or file has the negatives' scores, and the rest are positives.")
        )
        self.file = FurtherFile(jobs, "negatives")
        self.file.chosen.connect(self._use_file)
        self.file.changed.connect(self._arrange)
        self.setLayout(column(row(self.file, STRETCH), self.file.problem, spacing=3))

    def show_negatives(self, main: Table, negatives: Negatives | None) -> None:
        self._names, self._beside = main.names, main.path
        self._show(negatives if negatives and (negatives.source or negatives.column in main.names) else None)

    def _show(self, negatives: Negatives | None) -> None:
        self.value, source = negatives, negatives.source if negatives else None
        items: list[tuple[str, object]] = [(_("None"), None), *((name, name) for name in self._names)]
        items += [(source.path.name, _THE_FILE)] if source else []
        current = _THE_FILE if source else negatives and negatives.column
        self.choice.offer([*items, (_("Another file…"), _BROWSE)], current)
        self.file.use(source)

    def _arrange(self) -> None:
        self.setVisible(self.file.source is not None)

    def _use_file(self, source: FileSource) -> None:
        self.value = Negatives(source)
        self.changed.emit()

    def _choose(self, choice: object) -> None:
        before = self.value
        if choice is _BROWSE:
            source = browse(self, _("Open the file of the negatives' scores"), self._beside)
            self._show(Negatives(source) if source else before)
        elif choice is not _THE_FILE:
            self._show(Negatives(column=choice) if isinstance(choice, str) else None)
        if self.value != before:
            self.changed.emit()
