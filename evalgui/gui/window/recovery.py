"""A copy of unsaved work, which outlives the program only if that is killed or crashes."""

import shutil
import uuid
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QTimer

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.projects.project import ENDING
from evalgui.gui import preferences
from evalgui.gui.session import Session
from evalgui.progress import Progress
from evalgui.tables.table import FileSource

_DELAY_MS = 300
_MOST_ROWS_TO_COPY = 1_000_000  # of data that has no file


class RecoveryCopy:
    """A folder with one project in it. While a program holds its lock, no other offers it."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.project = folder, folder / f"work{ENDING}"
        self._lock = QLockFile(f"{folder}.lock")
        self._lock.setStaleLockTime(0)  # stale only once its program has gone

    def claim(self) -> bool:
        return self._lock.isLocked() or self._lock.tryLock(0)

    def release(self) -> None:
        self._lock.unlock()

    def discard(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)
        self.release()


def _home() -> Path:
    return preferences.folder() / "recovery"


def abandoned_copies() -> Iterator[RecoveryCopy]:
    """The copies that no running program holds, newest first. Each is claimed before it is given."""
    for project in sorted(_home().glob(f"*/work{ENDING}"), key=lambda path: -path.stat().st_mtime):
        if (copy := RecoveryCopy(project.parent)).claim():
            yield copy


class Autosave(QObject):
    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self._session = session
        self._copy = RecoveryCopy(_home() / uuid.uuid4().hex)
        self._work: tuple[Analysis, Path | None] | None = None
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._write)

    def keep(self, analysis: Analysis, project: Path | None) -> None:
        choices = analysis.choices
        has_marks = bool(choices.corrections or choices.new_corrections)
        if (
            has_marks
            or isinstance(choices.source, FileSource)
            or analysis.predictions.size <= _MOST_ROWS_TO_COPY
        ):
            self._work = (analysis, project)
            self._timer.start(0 if has_marks else _DELAY_MS)  # a quick reader would put it off for ever

    def adopt(self, copy: RecoveryCopy) -> None:
        self.forget()
        self._copy = copy

    def forget(self) -> None:
        self._work = None
        self._timer.stop()
        if not self._session.jobs.is_running(self):
            self._copy.discard()

    def _write(self) -> None:
        if self._work is None or self._session.jobs.is_running(self):
            return
        try:
            self._copy.folder.mkdir(parents=True, exist_ok=True)
        except OSError:
            return  # the work itself is unharmed, and closing still asks
        self._copy.claim()
        written = partial(self._written, self._work)
        self._session.jobs.run(self, partial(_save, *self._work, self._copy.project), written, written)

    def _written(self, work: object, _result: object) -> None:
        if self._work is None:
            self.forget()
        elif self._work is work:
            self._work = None
        else:
            self._write()


def _save(analysis: Analysis, project: Path | None, path: Path, progress: Progress) -> None:
    from evalgui.report.exports.project_file import save_project

    save_project(analysis, path, progress, recovers=project, approves=False)
