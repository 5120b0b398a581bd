"""The part of the columns dialog that takes the labels from a second file."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFileDialog, QFormLayout, QWidget

from evalgui.gui.dialogs.encodings import encoding_choice
from evalgui.gui.jobs import Jobs
from evalgui.gui.widgets.basics import STRETCH, Choice, Label, ShortLabel, button, row
from evalgui.messages import InputError, _
from evalgui.predictions.predictions import Truth
from evalgui.tables.opening import open_table
from evalgui.tables.table import FileSource, SheetQuestion, Table


class LabelsFile(QWidget):
    changed = Signal()

    def __init__(self, jobs: Jobs) -> None:
        super().__init__()
        self._jobs = jobs
        self._source: FileSource | None = None
        self.table: Table | None = None
        self._name = ShortLabel()
        self._choose = button(_("Choose…"), self._browse)
        self._remove = button("×", partial(self.use, None), "flat", _("Remove the second file"))
        self.on, self.unmatched = Choice(_("Joined on")), Choice(_("Rows that it lacks"))
        self.unmatched.offer(
            [(_("Ask if it matters"), None), (_("Leave out"), "skip"), (_("Count as negatives"), "negative")]
        )
        self._encoding = encoding_choice(
            lambda name: self.use(self._source and replace(self._source, encoding=name))
        )
        self._sheet = Choice(
            _("Sheet"), lambda name: self.use(self._source and replace(self._source, sheet=name))
        )
        self._problem = Label(role="problem", scale=0.95, wrap=True)
        self._form = QFormLayout(self)
        self._form.setContentsMargins(0, 0, 0, 0)
        self._form.addRow(_("Labels from"), row(self._name, self._choose, self._remove, STRETCH, spacing=4))
        for field in (self.on, self.unmatched, self._encoding, self._sheet):
            self._form.addRow(field.accessibleName(), field)
        self._form.addRow(self._problem)

    @property
    def truth(self) -> Truth | None:
        return Truth(self._source, self.on.value, self.unmatched.value) if self._source else None

    def show_truth(self, main: Table, truth: Truth | None) -> None:
        on = truth.on if truth and truth.on in main.names else None
        self.on.offer([(_("Automatic"), None), *((name, name) for name in main.names)], on)
        self.unmatched.set_value(truth and truth.unmatched)
        self.use(truth.source if truth else None)

    def _browse(self) -> None:
        if name := QFileDialog.getOpenFileName(self, _("Open the file of labels"))[0]:
            self.use(FileSource(Path(name)))

    def use(self, source: FileSource | None) -> None:
        if source != self._source:
            self._source, self.table = source, None
            self._jobs.cancel(self)
            self.changed.emit()
        self._name.setText(source.path.name if source else _("this file"))
        self._remove.setVisible(source is not None)
        for field in (self.on, self.unmatched):
            self._form.setRowVisible(field, source is not None)
        self._form.setRowVisible(self._encoding, bool(source and source.encoding))
        self._form.setRowVisible(self._sheet, bool(source and source.sheet))
        self._form.setRowVisible(self._problem, False)
        if source and self.table is None:
            self._encoding.set_value(source.encoding or "utf-8")
            self._jobs.run(self, partial(open_table, source), self._opened, self._refused)

    def _opened(self, table: Table) -> None:
        self.table = table
        self._sheet.offer(((name, name) for name in table.sheets), table.sheet)
        self.changed.emit()

    def _refused(self, error: BaseException) -> None:
        if not isinstance(error, InputError):
            self._jobs.failed.emit(error)
            return
        self._problem.setText(str(error))
        self._form.setRowVisible(self._problem, True)
        if isinstance(error, SheetQuestion):
            self._sheet.offer((name, name) for name in error.sheets)
            self._form.setRowVisible(self._sheet, True)
        elif error.option == "--encoding":
            self._form.setRowVisible(self._encoding, True)
