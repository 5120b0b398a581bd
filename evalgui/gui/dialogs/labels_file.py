"""The part of the columns dialog that takes the labels from a second file."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QFormLayout, QWidget

from evalgui.gui.dialogs.file_picker import FurtherFile, browse
from evalgui.gui.dialogs.join_key import JoinKey
from evalgui.gui.jobs import Jobs
from evalgui.gui.widgets.basics import STRETCH, Choice, ShortLabel, button, row
from evalgui.messages import _
from evalgui.predictions.column_roles import Truth
from evalgui.tables.table import Table


class LabelsFile(QWidget):
    def __init__(self, jobs: Jobs) -> None:
        super().__init__()
        self._beside: Path | None = None
        self.file = FurtherFile(jobs, "labels")
        self.file.changed.connect(self._arrange)
        self._name = ShortLabel()
        self._choose = button(_("Choose…"), self._browse)
        self._remove = button("×", partial(self.file.use, None), "flat", _("Remove the second file"))
        self.on, self.unmatched = JoinKey(), Choice(_("Unmatched rows"))
        self.unmatched.offer(
            [(_("Ask if needed"), None), (_("Leave out"), "skip"), (_("Count as negatives"), "negative")]
        )
        self._form = QFormLayout(self)
        self._form.setContentsMargins(0, 0, 0, 0)
        self._form.addRow(_("Labels from"), row(self._name, self._choose, self._remove, STRETCH, spacing=4))
        self._form.addRow("", row(self.file, STRETCH))
        self._form.addRow(self.file.problem)
        for field in (self.on, self.unmatched):
            self._form.addRow(field.accessibleName(), field)

    @property
    def truth(self) -> Truth | None:
        source = self.file.source
        return Truth(source, self.on.column, self.unmatched.value, self.on.by_position) if source else None

    def show_truth(self, main: Table, truth: Truth | None) -> None:
        self._beside = main.path
        self.on.show_file(main, truth)
        self.unmatched.set_value(truth and truth.unmatched)
        self.file.use(truth.source if truth else None)

    def _browse(self) -> None:
        if source := browse(self, _("Open the file of labels"), self._beside):
            self.file.use(source)

    def _arrange(self) -> None:
        source = self.file.source
        self._name.setText(source.path.name if source else _("this file"))
        self._remove.setVisible(source is not None)
        for field in (self.on, self.unmatched):
            self._form.setRowVisible(field, source is not None)
