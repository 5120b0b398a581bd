"""The part of the columns dialog that takes further models' scores from other files."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFileDialog, QWidget

from evalgui.gui.dialogs.encodings import encoding_choice
from evalgui.gui.jobs import Jobs
from evalgui.gui.widgets.basics import STRETCH, Choice, Label, ShortLabel, button, column, row
from evalgui.messages import InputError, _
from evalgui.predictions.joins.scored_table import joined_titles
from evalgui.predictions.predictions import Joined
from evalgui.tables.opening import open_table
from evalgui.tables.table import FileSource, SheetQuestion, Table

FileColumn = tuple[Path | None, str]  # a column's file, or None for the main one, and its name there


def ask_scores_file(parent: QWidget, beside: Path | None) -> FileSource | None:
    folder = str(beside.parent) if beside else ""
    name, _kind = QFileDialog.getOpenFileName(parent, _("Open a file of another model's scores"), folder)
    return FileSource(Path(name)) if name else None


class _JoinedFile(QWidget):
    opened = Signal()
    removed = Signal()

    def __init__(self, jobs: Jobs, main: Table, joined: Joined) -> None:
        super().__init__()
        self._jobs, self.source = jobs, joined.source
        self.table: Table | None = None
        self.on = Choice(_("Joined on"), widest=170)
        self.on.setObjectName("joined_on")
        known = joined.on if joined.on in main.names else None
        self.on.offer([(_("Automatic"), None), *((name, name) for name in main.names)], known)
        self._encoding = encoding_choice(lambda name: self._open(replace(self.source, encoding=name)))
        self._encoding.setObjectName("joined_encoding")
        self._encoding.set_value(self.source.encoding or "utf-8")
        self._encoding.setVisible(False)
        self._sheet = Choice(_("Sheet"), lambda name: self._open(replace(self.source, sheet=name)), 150)
        self._sheet.setObjectName("joined_sheet")
        self._sheet.setVisible(False)
        self._problem = ShortLabel(role="problem", scale=0.95)
        remove = button("×", self.removed.emit, "flat", _("Remove this file"))
        remove.setObjectName("joined_remove")
        name = Label(_("Scores from"), "muted"), ShortLabel(self.source.path.name), remove
        on = Label(_("Joined on"), "muted"), self.on
        self.setLayout(row(*name, *on, self._encoding, self._sheet, self._problem, STRETCH, spacing=6))
        self._open(self.source)

    def _open(self, source: FileSource) -> None:
        self.source, self.table = source, None
        self._problem.setText("")
        self._jobs.run(self, partial(open_table, source), self._opened, self._refused)

    def _opened(self, table: Table) -> None:
        self.table = table
        self._offer_sheets(table.sheets, table.sheet)
        self._encoding.setVisible(self.source.encoding is not None)
        self.opened.emit()

    def _offer_sheets(self, sheets: Sequence[str], current: str | None) -> None:
        self._sheet.offer(((name, name) for name in sheets), current)
        self._sheet.setVisible(len(sheets) > 1)

    def _refused(self, error: BaseException) -> None:
        if not isinstance(error, InputError):
            self._jobs.failed.emit(error)
        elif isinstance(error, SheetQuestion):
            self._open(replace(self.source, sheet=error.sheets[0]))
        else:
            self._problem.setText(str(error))
            self._encoding.setVisible(error.option == "--encoding")
            self.opened.emit()


class JoinedFiles(QWidget):
    changed = Signal()

    def __init__(self, jobs: Jobs) -> None:
        super().__init__()
        self._jobs = jobs
        self._files: list[_JoinedFile] = []
        self._lines = column(spacing=3)
        self.setLayout(self._lines)

    @property
    def joined(self) -> tuple[Joined, ...]:
        return tuple(Joined(file.source, file.on.value) for file in self._files)

    @property
    def are_open(self) -> bool:
        return not any(map(self._jobs.is_running, self._files))

    def origins(self, main: Table) -> dict[str, FileColumn]:
        """Of each column, by the name that it has once the files are joined."""
        tables = {file: file.table for file in self._files if file.table}
        found: dict[str, FileColumn] = {name: (None, name) for name in main.names}
        for file, titles in zip(tables, joined_titles(main.names, list(tables.values())), strict=True):
            found |= {name: (file.source.path, own) for name, own in titles.items() if own != file.on.value}
        return found

    def show_files(self, main: Table, joined: Sequence[Joined]) -> None:
        self.clear()
        for one in joined:
            self.add(main, one)

    def add(self, main: Table, joined: Joined) -> None:
        file = _JoinedFile(self._jobs, main, joined)
        file.opened.connect(self.changed)
        file.on.activated.connect(self.changed)
        file.removed.connect(partial(self._remove, file))
        file.removed.connect(self.changed)
        self._files.append(file)
        self._lines.addWidget(file)

    def point_at_id(self) -> None:
        if self._files:
            self._files[-1].on.setFocus()

    def clear(self) -> None:
        for file in list(self._files):
            self._remove(file)

    def _remove(self, file: _JoinedFile) -> None:
        self._jobs.cancel(file)
        self._files.remove(file)
        file.hide()
        file.deleteLater()
