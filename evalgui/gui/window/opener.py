"""Every way of opening data, and the questions that follow when it cannot be read unaided."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QMimeData, QObject, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QFileDialog, QWidget

from evalgui.analysis.analysis import Analysis, analyse_again
from evalgui.analysis.choices import Choices
from evalgui.analysis.head_start import ready_for_window
from evalgui.analysis.options import Options
from evalgui.analysis.options.table import is_about_reading
from evalgui.analysis.projects.project import ENDING, is_project
from evalgui.analysis.samples import SAMPLES
from evalgui.gui import preferences
from evalgui.gui.dialogs.message_boxes import ask
from evalgui.gui.jobs import Work
from evalgui.gui.session import Session
from evalgui.gui.window.project_saver import ProjectSaver, WorkSource
from evalgui.gui.window.recovery import RecoveryCopy
from evalgui.messages import InputError, _
from evalgui.predictions.predictions import Question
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
        analysis = self._session.analysis
        self._open_choices(analysis.choices.for_other_file(source) if analysis else Choices(source))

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
        self._saver.expect(WorkSource(project.data, saved_as, is_saved, copy, project.table_name))
        analysing = partial(analyse_project, project, options)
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
        self._saver.expect(None)
        analysis, choices = self._session.analysis, self._session.choices
        given = analysis.first_file.predictions.given_roles if analysis else None
        work = partial(ready_for_window, partial(analyse_again, choices, given))
        self._session.open(choices, work, is_reload=True)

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

    def note_refusal(self, error: BaseException, choices: Choices) -> None:
        source = choices.source
        if not isinstance(error, InputError):
            self.failed.emit(error)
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
