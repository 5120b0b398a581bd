"""Every way of opening data, and the questions that follow when it cannot be read unaided."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QMimeData, QObject, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QFileDialog, QWidget

from evalgui.analysis.analysing import analyse_again
from evalgui.analysis.analysis import Analysis
from evalgui.analysis.approval import Approval
from evalgui.analysis.choices import Choices
from evalgui.analysis.head_start import ready_for_window
from evalgui.analysis.options import Options
from evalgui.analysis.options.table import is_about_reading
from evalgui.analysis.projects.project import ENDING, Project, RefusedChoices, is_project
from evalgui.analysis.projects.refresh import approval_of
from evalgui.analysis.samples import SAMPLES
from evalgui.gui import preferences
from evalgui.gui.dialogs.message_boxes import ask
from evalgui.gui.jobs import Work
from evalgui.gui.session import Session
from evalgui.gui.window.project_saver import ProjectSaver, WorkSource, version_of
from evalgui.gui.window.recovery import RecoveryCopy
from evalgui.messages import InputError, UnknownName, _
from evalgui.predictions.questions import Question
from evalgui.progress import Progress
from evalgui.tables.opening import SUFFIXES, table_from_text
from evalgui.tables.table import FileSource, Source


def dropped_path(data: QMimeData) -> Path | None:
    return next((Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()), None)


class Opener(QObject):
    failed = Signal(object)

    def __init__(self, session: Session, saver: ProjectSaver, window: QWidget) -> None:
        super().__init__(window)
        self._session, self._saver, self._window = session, saver, window

    def browse(self) -> None:
        recent = preferences.recent_files()
        patterns = " ".join(f"*{suffix}" for suffix in (*SUFFIXES, ENDING))
        kinds = f"{_('Tables and projects')} ({patterns});;{_('All files')} (*)"
        folder = str(recent[0].path.parent) if recent else ""
        if name := QFileDialog.getOpenFileName(self._window, _("Open"), folder, kinds)[0]:
            self.open_source(FileSource(Path(name)))

    def browse_folder(self) -> None:
        if name := QFileDialog.getExistingDirectory(self._window, _("Open a folder of Parquet parts")):
            self.open_source(FileSource(Path(name)))

    def open_source(self, source: Source) -> None:
        if isinstance(source, FileSource) and is_project(source.path):
            self._leave_for(partial(self.open_project, source.path))
            return
        self._open_choices(Choices(source))

    def open_sample(self, key: str) -> None:
        self._open_choices(SAMPLES[key].choices())

    def _open_choices(self, choices: Choices) -> None:
        self._leave_for(partial(self.start, choices))

    def restore(self, copy: RecoveryCopy) -> None:
        self._leave_for(partial(self.open_project, copy.project, copy=copy))

    def _leave_for(self, opening: Callable[[], object]) -> None:
        if self._saver.has_much_to_lose:
            self._saver.ask_to_save(opening)
        else:
            opening()

    def start(self, choices: Choices, work: Work | None = None) -> None:
        self._saver.expect(WorkSource(choices.source))
        self._session.open(choices, work)

    def open_project(
        self,
        path: Path,
        options: Options | None = None,
        data: Path | None = None,
        copy: RecoveryCopy | None = None,
        moved: Mapping[Path, Path] | None = None,
    ) -> None:
        from evalgui.analysis.projects.project_opening import MissingData, analyse_project, read_project

        version = version_of(path)
        try:
            project = read_project(path, moved, data)
        except MissingData as missing:
            again = partial(self.open_project, path, options, data, copy)
            locate = partial(self._locate, missing.path, path.parent, moved or {}, again)
            ask(self._window, "missing_data_question", str(missing), {_("Find the file…"): locate})
            return
        except InputError as error:
            self.failed.emit(error)
            return
        is_saved = not (moved or data or copy or (options and options.given))
        saved_as = project.recovers if copy else path
        if copy and saved_as:
            is_saved_since = saved_as.exists() and saved_as.stat().st_mtime > path.stat().st_mtime
            version = None if is_saved_since else version_of(saved_as)
        self._saver.expect(WorkSource(project.data, saved_as, is_saved, copy, project, version))
        analysing = partial(analyse_project, project, options, asks=True)
        self._session.open(project.choices, partial(ready_for_window, analysing))

    def take_rule(self) -> None:
        """Ask for a project, and decide the open file's rows with its thresholds."""
        from evalgui.analysis.projects.frozen_rule import analyse_with_rule
        from evalgui.analysis.projects.project_opening import read_project

        choices, kinds = self._session.choices, f"{_('Projects')} (*{ENDING})"
        source = choices.source
        assert isinstance(source, FileSource)
        name = QFileDialog.getOpenFileName(self._window, _("Open"), str(source.path.parent), kinds)[0]

        def analysing(progress: Progress) -> Analysis:
            return analyse_with_rule(read_project(Path(name), data=source.path), source, None, progress)

        if name:
            self._leave_for(partial(self.start, choices, partial(ready_for_window, analysing)))

    def _locate(
        self, lost: Path, near: Path, moved: Mapping[Path, Path], again: Callable[[Mapping[Path, Path]], None]
    ) -> None:
        caption = _("Where is {name}?").format(name=lost.name)
        if lost.suffix:
            name = QFileDialog.getOpenFileName(self._window, caption, str(near), f"{_('All files')} (*)")[0]
        else:
            name = QFileDialog.getExistingDirectory(self._window, caption, str(near))
        if name:
            again({**moved, lost: Path(name)})

    def reload(self) -> None:
        """Read the file again, keeping every choice."""
        self._read_anew(self._session.choices.source)

    def use_new_data(self) -> None:
        """Ask for a file, and point the project at it with every choice."""
        project, before = self._saver.project, self._session.choices.source
        if project is None:
            text = _("Save your work as a project first. It records the threshold, to compare with new data.")
            save = partial(self._saver.save_as, self.use_new_data)
            ask(self._window, "project_first_question", text, {_("Save"): save})
            return
        own = before if isinstance(before, FileSource) else FileSource(project)
        caption, folder = _("Choose the new data"), str(own.path.parent)
        if own.path.is_dir():
            name = QFileDialog.getExistingDirectory(self._window, caption, folder)
        else:
            name = QFileDialog.getOpenFileName(self._window, caption, folder, f"{_('All files')} (*)")[0]
        if name:
            path = Path(name)
            self._read_anew(replace(own, path=path) if path.suffix == own.path.suffix else FileSource(path))

    def _read_anew(self, source: Source) -> None:
        """Every name must be found again, since the data may have changed."""
        from evalgui.analysis.projects.project_opening import analyse_project

        analysis, before, saved = self._session.analysis, self._session.choices, self._saver.as_saved
        assert analysis is not None
        approval, is_reload = before.approval or Approval(), source == before.source
        if saved and not (approval.file or before.changed_data):  # a project of format 1
            approval = approval_of(analysis)
        choices = replace(before, source=source, is_resolved=False, approval=approval, accepts_move=False)
        given = analysis.first_file.predictions.given_roles
        self._saver.expect_same_project(source)
        analysing = partial(analyse_again, choices, given)
        if saved and isinstance(source, FileSource):
            in_use = {one.path for one in choices.sources[1:] if isinstance(one, FileSource)}
            hashes = {path: one for path, one in saved.hashes.items() if path in in_use}
            hashes[source.path] = saved.hashes[saved.data.path]
            project = Project(choices, given, hashes, as_saved=None if is_reload else saved)
            analysing = partial(analyse_project, project, None, asks=True)
        self._session.open(choices, partial(ready_for_window, analysing), is_reload)

    def paste(self) -> None:
        data = QGuiApplication.clipboard().mimeData()
        if data and (path := dropped_path(data)):
            self.open_source(FileSource(path))
            return
        text, name = QGuiApplication.clipboard().text(), _("Pasted table")
        self._session.errand_asked.emit(
            _("Reading…"), lambda _progress: table_from_text(text, name), "", self.open_source
        )

    def ask_columns(self, choices: Choices | None = None, reason: InputError | None = None) -> None:
        from evalgui.gui.dialogs.columns_dialog import ColumnsDialog

        dialog = next((d for d in self._window.findChildren(ColumnsDialog) if d.isVisible()), None)
        if dialog is None:
            dialog = ColumnsDialog(self._window, self._session, choices or self._session.choices)
            dialog.open()
        dialog.show_reason(reason)

    def make_tally(self) -> None:
        """Offer to make a tally, starting from the data that is open unless that is a tally itself."""
        analysis = self._session.analysis
        self._offer_tally(analysis.choices if analysis and analysis.predictions.has_rows else None)

    def _offer_tally(self, choices: Choices | None, reason: InputError | None = None) -> None:
        from evalgui.analysis.tallies.start import can_be_tallied
        from evalgui.gui.dialogs.tally_dialog import offer_tally

        usable = choices if choices and can_be_tallied(choices) else None
        if reason and not usable:
            self.failed.emit(reason)
        else:
            offer_tally(self._window, self._session.jobs, self._open_choices, usable, str(reason or ""))

    def note_opening(self) -> None:
        self._saver.note_opening()
        source = FileSource(self._saver.project) if self._saver.project else self._session.choices.source
        if isinstance(source, FileSource):
            preferences.remember(source)

    def _open_answered(self, choices: Choices) -> None:
        from evalgui.analysis.projects.frozen_rule import analyse_as_saved

        self._saver.expect_changes()
        analysing = partial(analyse_as_saved, choices, None, is_same_reading=not choices.changed_data)
        self._session.open(choices, partial(ready_for_window, analysing))

    def note_refusal(self, error: BaseException, choices: Choices) -> None:
        if isinstance(error, RefusedChoices):
            choices, error = error.choices, error.error
        source = choices.source
        if not isinstance(error, InputError):
            self.failed.emit(error)
        elif isinstance(error, UnknownName) and choices.approval and not choices.is_resolved:
            from evalgui.gui.dialogs.which_name import ask_which_name

            ask_which_name(self._window, error, choices, self._open_answered)
        elif (
            error.code == "encoding"
            and isinstance(source, FileSource)
            and source.encoding is None
            and (encoding := preferences.remembered_encoding(source.path))
        ):
            self._session.open(replace(choices, source=replace(source, encoding=encoding)))
        elif error.code == "too_large_for_memory":
            self._saver.expect(None)
            self._offer_tally(choices, error)
        elif isinstance(error, Question) or is_about_reading(error.option):
            self.ask_columns(choices, error)
        else:
            self._saver.expect(None)
            self.failed.emit(error)
