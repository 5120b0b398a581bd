"""The part of the columns dialog that takes further models' scores from other files."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from evalgui.gui.dialogs.file_picker import FilePicker, browse
from evalgui.gui.jobs import Jobs
from evalgui.gui.widgets.basics import STRETCH, Choice, Label, ProblemLabel, ShortLabel, button, column, row
from evalgui.messages import InputError, _
from evalgui.predictions.joins.joined_table import joined_titles
from evalgui.predictions.predictions import Joined
from evalgui.tables.table import FileSource, Table

FileColumn = tuple[Path | None, str]  # a column's file, or None for the main one, and its name there


def ask_scores_file(parent: QWidget, beside: Path | None) -> FileSource | None:
    return browse(parent, _("Open a file of another model's scores"), beside)


class _FileLine(QWidget):
    changed = Signal()
    removed = Signal()

    def __init__(self, jobs: Jobs, main: Table, joined: Joined) -> None:
        super().__init__()
        self.source = joined.source
        self.table: Table | None = None
        self.on = Choice(_("Joined on"), lambda _name: self.changed.emit(), widest=170)
        self.on.setObjectName("joined_on")
        known = joined.on if joined.on in main.names else None
        self.on.offer([(_("Automatic"), None), *((name, name) for name in main.names)], known)
        self.picker = FilePicker(jobs, "joined_sheet", "joined_encoding")
        self.picker.chosen.connect(self._open)
        self.picker.opened.connect(self._opened)
        self.picker.refused.connect(self._refused)
        self._problem = ProblemLabel()
        self._problem.setObjectName("joined_problem")
        remove = button("×", self.removed.emit, "flat", _("Remove this file"))
        remove.setObjectName("joined_remove")
        name = Label(_("Scores from"), "muted"), ShortLabel(self.source.path.name), remove
        on = Label(_("Joined on"), "muted"), self.on
        self.setLayout(column(row(*name, *on, self.picker, STRETCH, spacing=6), self._problem, spacing=2))
        self._open(self.source)

    def _open(self, source: FileSource) -> None:
        self.source, self.table = source, None
        self._problem.say("")
        self.picker.open(source)

    def _opened(self, table: Table) -> None:
        self.table = table
        self.changed.emit()

    def _refused(self, error: InputError) -> None:
        self._problem.say(str(error))
        self.changed.emit()


class JoinedFiles(QWidget):
    changed = Signal()

    def __init__(self, jobs: Jobs) -> None:
        super().__init__()
        self._jobs = jobs
        self._files: list[_FileLine] = []
        self._lines = column(spacing=3)
        self.setLayout(self._lines)

    @property
    def joined(self) -> tuple[Joined, ...]:
        return tuple(Joined(file.source, file.on.value) for file in self._files)

    @property
    def are_open(self) -> bool:
        return not any(file.picker.is_opening for file in self._files)

    def origins(self, main: Table) -> dict[str, FileColumn]:
        """Where each column comes from, by the name that it has once the files are joined."""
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
        file = _FileLine(self._jobs, main, joined)
        file.changed.connect(self.changed)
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

    def _remove(self, file: _FileLine) -> None:
        file.picker.stop()
        self._files.remove(file)
        file.hide()
        file.deleteLater()
