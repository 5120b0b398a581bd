"""Knows which project is open and what is unsaved, saves it, and asks before any is lost."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QFileDialog, QWidget

from evalgui.analysis.choices import Choices
from evalgui.analysis.projects.project import ENDING, is_project
from evalgui.gui import preferences
from evalgui.gui.dialogs.message_boxes import ask
from evalgui.gui.session import Session
from evalgui.gui.window.recovery import Autosave, RecoveryCopy
from evalgui.messages import _
from evalgui.tables.table import FileSource, Source


@dataclass(frozen=True)
class WorkSource:
    """Where the work that is being opened comes from."""

    source: Source
    project: Path | None = None
    is_saved: bool = True
    copy: RecoveryCopy | None = None
    table_name: str | None = None  # where a project's data opens in memory, under this name


class ProjectSaver(QObject):
    changed = Signal()
    restored = Signal(object)  # a recovery copy is now the work in hand

    def __init__(self, session: Session, window: QWidget) -> None:
        super().__init__(window)
        self._session, self._window = session, window
        self._autosave = Autosave(session, self)
        self._coming: WorkSource | None = None
        self._saved: Choices | None = None
        self._place: object = None
        self.project: Path | None = None
        session.history.indexChanged.connect(self._follow)

    def expect(self, origin: WorkSource | None) -> None:
        """Note where the data that is about to open comes from. None means that it is only read again."""
        self._coming = origin

    def note_opening(self) -> None:
        assert self._session.analysis is not None
        choices, table = self._session.choices, self._session.analysis.first_file.table
        origin, self._coming = self._coming, None
        if origin and (_place(origin.source) == _place(choices.source) or origin.table_name == table.name):
            self.project = origin.project
            self._saved = choices if origin.is_saved and not choices.changed_data else None
            if origin.copy:
                self._autosave.adopt(origin.copy)
                self.restored.emit(origin.copy)
        elif _place(choices.source) != self._place:
            self.project, self._saved = None, choices
        self._place = _place(choices.source)
        self._follow()

    @property
    def name(self) -> str:
        """The name of the open project, or else of the data."""
        assert self._session.analysis is not None
        return (self.project or self._session.analysis.first_file.table).name

    @property
    def is_unsaved(self) -> bool:
        if self._session.analysis is None:
            return False
        # Looking at another model or class is no work.
        return self._saved is None or replace(self._session.choices, target=self._saved.target) != self._saved

    @property
    def has_much_to_lose(self) -> bool:
        """Whether more is unsaved than a threshold or a goal, which are quick to set again."""
        if not self.is_unsaved:
            return False
        choices = self._session.choices
        has_pins = any(decision.pins for decision in (choices.for_all, *choices.decisions.values()))
        return bool(self.project or self._saved is None or has_pins or choices.note)

    def _follow(self) -> None:
        if self._session.analysis and self.is_unsaved:
            self._autosave.keep(self._session.analysis, self.project)
        else:
            self._autosave.forget()
        self.changed.emit()

    def ask_to_save(self, then: Callable[[], object]) -> None:
        text = _("Save your work on {name} as a project? It keeps every choice, pin and note.")
        text, save = text.format(name=self.name), partial(self.save, then)
        ask(self._window, "unsaved_question", text, {_("Save"): save, _("Don't save"): then})

    def save(self, then: Callable[[], object] | None = None) -> None:
        if self.project:
            self._save_to(self.project, then)
        else:
            self.save_as(then)

    def save_as(self, then: Callable[[], object] | None = None) -> None:
        assert self._session.analysis is not None
        data = self._session.analysis.first_file.table.path or Path.home() / "project"
        usual = self.project or data.with_name(data.stem + ENDING)
        kinds = f"{_('evalgui projects')} (*{ENDING})"
        name, _kind = QFileDialog.getSaveFileName(self._window, _("Save the project"), str(usual), kinds)
        if not name:
            return
        path = Path(name if is_project(Path(name)) else name + ENDING)
        if path.name != Path(name).name and path.exists() and path != self.project:
            text = _("{name} already exists. Replace it?").format(name=path.name)
            ask(self._window, "replace_question", text, {_("Replace"): partial(self._save_to, path, then)})
        else:
            self._save_to(path, then)

    def _save_to(self, path: Path, then: Callable[[], object] | None) -> None:
        from evalgui.report.exports.project_file import save_project

        assert self._session.analysis is not None
        choices = self._session.choices
        # Choices that are still being computed are saved too; a project holds no results.
        work = partial(save_project, self._session.analysis.with_thresholds(choices), path)
        doing, done = _("Saving {name}…").format(name=path.name), _("Saved {name}.").format(name=path.name)
        self._session.errand_asked.emit(doing, work, done, lambda _: self._note_saving(path, choices, then))

    def _note_saving(self, path: Path, choices: Choices, then: Callable[[], object] | None) -> None:
        preferences.remember(FileSource(path))
        if self._session.analysis and self._session.choices.source == choices.source:
            self.project, self._saved = path, choices
            if choices.changed_data:
                self._session.preview(replace(self._session.choices, changed_data=()))
            self._follow()
        if then:
            then()

    def close(self) -> None:
        """Remove the recovery copy. Call it after the session's jobs have ended."""
        self._autosave.forget()


def _place(source: Source) -> object:
    """What tells one source from another. Another sheet or encoding is still the same file."""
    return source.path if isinstance(source, FileSource) else source
