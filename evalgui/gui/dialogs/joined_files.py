"""The part of the columns dialog that takes further models' scores from other files."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from evalgui.gui.dialogs.file_picker import FurtherFile, browse
from evalgui.gui.dialogs.join_key import JoinKey
from evalgui.gui.jobs import Jobs
from evalgui.gui.widgets.basics import STRETCH, Label, ShortLabel, button, column, row
from evalgui.messages import _
from evalgui.predictions.column_roles import Joined
from evalgui.predictions.joins.joined_table import joined_titles
from evalgui.tables.table import FileSource, Table

FileColumn = tuple[Path | None, str]  # a column's file, or None for the main one, and its name there


def ask_scores_file(parent: QWidget, beside: Path | None) -> FileSource | None:
    return browse(parent, _("Open a file of another model's scores"), beside)


class _FileLine(QWidget):
    def __init__(self, jobs: Jobs, main: Table, joined: Joined) -> None:
        super().__init__()
        self.on = JoinKey(widest=170, objectName="joined_on")
        self.on.show_file(main, joined)
        self.file = FurtherFile(jobs, "joined")
        self.file.use(joined.source)
        self.remove = button("×", None, "flat", _("Remove this file"), objectName="joined_remove")
        name = Label(_("Scores from"), "muted"), ShortLabel(joined.source.path.name), self.remove
        on = Label(_("Joined on"), "muted"), self.on
        self.setLayout(column(row(*name, *on, self.file, STRETCH, spacing=6), self.file.problem, spacing=2))

    @property
    def joined(self) -> Joined:
        assert self.file.source is not None
        return Joined(self.file.source, self.on.column, self.on.by_position)


class JoinedFiles(QWidget):
    changed = Signal()

    def __init__(self, jobs: Jobs) -> None:
        super().__init__()
        self._jobs = jobs
        self._lines: list[_FileLine] = []
        self._layout = column(spacing=3)
        self.setLayout(self._layout)

    @property
    def joined(self) -> tuple[Joined, ...]:
        return tuple(line.joined for line in self._lines)

    @property
    def are_open(self) -> bool:
        return not any(line.file.is_opening for line in self._lines)

    def origins(self, main: Table) -> dict[str, FileColumn]:
        """Return where each column comes from, by the name that it has once the files are joined."""
        tables = {line: line.file.table for line in self._lines if line.file.table}
        found: dict[str, FileColumn] = {name: (None, name) for name in main.names}
        for line, titles in zip(tables, joined_titles(main.names, list(tables.values())), strict=True):
            one = line.joined
            found |= {name: (one.source.path, own) for name, own in titles.items() if own != one.on}
        return found

    def show_files(self, main: Table, joined: Sequence[Joined]) -> None:
        self.clear()
        for one in joined:
            self.add(main, one)

    def add(self, main: Table, joined: Joined) -> None:
        line = _FileLine(self._jobs, main, joined)
        line.file.changed.connect(self.changed)
        line.on.activated.connect(self.changed)
        line.remove.clicked.connect(lambda: self._remove(line))
        line.remove.clicked.connect(self.changed)
        self._lines.append(line)
        self._layout.addWidget(line)

    def point_at_id(self) -> None:
        if self._lines:
            self._lines[-1].on.setFocus()

    def clear(self) -> None:
        for line in list(self._lines):
            self._remove(line)

    def _remove(self, line: _FileLine) -> None:
        line.file.stop()
        self._lines.remove(line)
        line.hide()
        line.deleteLater()
