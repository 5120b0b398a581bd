"""Knows which project is open and what is unsaved, saves it, and asks before any is lost."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from evalgui.analysis.analysing import analyse
from evalgui.analysis.analysis import Analysis
from evalgui.analysis.choices import Choices
from evalgui.analysis.projects.project import ENDING, Project
from evalgui.analysis.projects.refresh import keeping, open_moves
from evalgui.gui import preferences
from evalgui.gui.dialogs.message_boxes import ask
from evalgui.gui.dialogs.save_place import ask_where_to_save
from evalgui.gui.session import Session
from evalgui.gui.window.recovery import Autosave, RecoveryCopy
from evalgui.messages import InputError, _, paragraph
from evalgui.progress import Progress, stage
from evalgui.tables.fingerprint import fingerprint
from evalgui.tables.table import FileSource, Source
from evalgui.views.then_and_now import moved_notice


@dataclass(frozen=True)
class WorkSource:
    """Where the work that is being opened comes from."""

    source: Source
    project: Path | None = None
    is_saved: bool = True
    copy: RecoveryCopy | None = None
    as_saved: Project | None = None  # what the project's file holds
    version: str | None = None  # of that file, when it was read
    is_same_work: bool = False  # the work in hand goes on, with its data read anew


def version_of(project: Path) -> str | None:
    """What tells whether another window or program has written the file."""
    try:
        return fingerprint(project)
    except InputError:
        return None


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
        self._version: str | None = None
        self.project: Path | None = None
        self.as_saved: Project | None = None
        session.history.indexChanged.connect(self._follow)

    def expect(self, origin: WorkSource | None) -> None:
        """Note where the data that is about to open comes from. None means that it is only read again."""
        self._coming = origin

    def expect_same_project(self, source: Source) -> None:
        self._coming = WorkSource(source, self.project, True, None, self.as_saved, self._version, True)

    def expect_changes(self) -> None:
        """What is about to open is no longer what was saved."""
        self._coming = self._coming and replace(self._coming, is_saved=False)

    def note_opening(self) -> None:
        assert self._session.analysis is not None
        choices, table = self._session.choices, self._session.analysis.first_file.table
        origin, self._coming = self._coming, None
        is_in_memory = origin and origin.as_saved and origin.as_saved.table_name == table.name
        if origin and (_place(origin.source) == _place(choices.source) or is_in_memory):
            self.project, self.as_saved, self._version = origin.project, origin.as_saved, origin.version
            if choices.rule_chosen_on or self.project is None:  # a project that lends its rule stays as it is
                self.project = self.as_saved = None
            if choices.changed_data or not origin.is_saved:
                self._saved = None
            elif not origin.is_same_work:
                self._saved = choices
            if origin.copy:
                self._autosave.adopt(origin.copy)
                self.restored.emit(origin.copy)
        elif _place(choices.source) != self._place:
            self.project, self.as_saved, self._saved = None, None, choices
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
        return bool(
            self.project or self._saved is None or has_pins or choices.note or choices.all_corrections
        )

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
        if self.project is None:
            self.save_as(then)
        elif version_of(self.project) in (self._version, None):
            self._save_to(self.project, then)
        else:
            text = _("Another window or program has saved {name} since it was opened here.")
            answers = {
                _("Save under another name…"): partial(self.save_as, then),
                _("Replace"): partial(self._save_to, self.project, then),
            }
            ask(self._window, "saved_elsewhere_question", text.format(name=self.project.name), answers)

    def save_as(self, then: Callable[[], object] | None = None) -> None:
        assert self._session.analysis is not None
        data = self._session.analysis.first_file.table.path or Path.home() / "project"
        usual = self.project or data.with_name(data.stem + ENDING)
        save, kind = partial(self._save_to, then=then), _("evalgui projects")
        ask_where_to_save(self._window, _("Save the project"), usual, kind, [ENDING], save, self.project)

    def _save_to(self, path: Path, then: Callable[[], object] | None) -> None:
        """Ask first, if that would replace an approved threshold with one that new data has moved."""
        analysis = self._session.analysis
        assert analysis is not None
        if not (moves := open_moves(analysis)):
            self._write(path, then)
            return

        def save_with(choices: Choices, step: str) -> None:
            self._session.commit(choices, step)
            self._write(path, then)

        choices = self._session.choices
        keep = _("Keep the approved threshold")
        accept = _("Approve the new one")
        answers = {
            keep: partial(save_with, keeping(choices), keep),
            accept: partial(save_with, replace(choices, accepts_move=True), accept),
        }
        text = paragraph([moved_notice(analysis, moves).message, _("Which should the project record?")])
        ask(self._window, "moved_question", text, answers)

    def _write(self, path: Path, then: Callable[[], object] | None) -> None:
        assert self._session.analysis is not None
        choices = self._session.choices
        work = partial(_save, self._session.analysis, choices, path)
        doing, done = _("Saving {name}…").format(name=path.name), _("Saved {name}.").format(name=path.name)
        self._session.errand_asked.emit(doing, work, done, partial(self._note_saving, path, choices, then))

    def _note_saving(
        self, path: Path, choices: Choices, then: Callable[[], object] | None, project: Project
    ) -> None:
        preferences.remember(FileSource(path))
        if self._session.analysis and self._session.choices.source == choices.source:
            self.project, self.as_saved, self._version, self._saved = path, project, version_of(path), choices
            self._session.note_saved(project.choices)
            self._follow()
        if then:
            then()

    def close(self) -> None:
        """Remove the recovery copy. Call it after the session's jobs have ended."""
        self._autosave.forget()


def _save(shown: Analysis, choices: Choices, path: Path, progress: Progress) -> Project:
    """Choices that are still being computed are saved too, so their thresholds must be found first."""
    from evalgui.report.exports.project_file import save_project

    if shown.covers(choices):
        return save_project(shown.with_thresholds(choices), path, progress)
    return save_project(analyse(choices, shown, stage(progress, 0, 0.5)), path, stage(progress, 0.5, 1))


def _place(source: Source) -> object:
    """What tells one source from another. Another sheet or encoding is still the same file."""
    return source.path if isinstance(source, FileSource) else source
