"""Every way of opening data, and the questions that follow when it cannot be read unaided."""

from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QMimeData, QObject, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QFileDialog, QWidget

from evalgui.files.opening import SUFFIXES, table_from_text
from evalgui.files.predictions import Question
from evalgui.files.table import FileSource, Source
from evalgui.gui import preferences
from evalgui.gui.session import Session
from evalgui.messages import InputError, _
from evalgui.model.choices import Choices
from evalgui.model.samples import SAMPLES

# Errors that name one of these flags are mended in the columns dialog.
_READING_OPTIONS = (
    *("--label", "--score", "--predicted", "--positive", "--task", "--count", "--weight"),
    *("--encoding", "--sheet", "--truth", "--on", "--unmatched", "--first-of", "--other-classes"),
    *("--cluster", "--join"),
)


def dropped_path(data: QMimeData) -> Path | None:
    return next((Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()), None)


class Opener(QObject):
    failed = Signal(object)

    def __init__(self, session: Session, window: QWidget) -> None:
        super().__init__(window)
        self._session, self._window = session, window
        session.refused.connect(self._refused)
        session.opened.connect(self._remember)

    def browse(self) -> None:
        recent = preferences.recent_files()
        patterns = " ".join(f"*{suffix}" for suffix in SUFFIXES)
        kinds = f"{_('Tables')} ({patterns});;{_('All files')} (*)"
        name, _kind = QFileDialog.getOpenFileName(
            self._window, _("Open"), str(recent[0].path.parent) if recent else "", kinds
        )
        if name:
            self.open_source(FileSource(Path(name)))

    def browse_folder(self) -> None:
        if name := QFileDialog.getExistingDirectory(self._window, _("Open a folder of Parquet parts")):
            self.open_source(FileSource(Path(name)))

    def open_source(self, source: Source) -> None:
        self._session.open(self._choices_for(source))

    def _choices_for(self, source: Source) -> Choices:
        analysis = self._session.analysis
        return analysis.choices.for_other_file(source) if analysis else Choices(source)

    def open_sample(self, key: str) -> None:
        self._session.open(SAMPLES[key].choices())

    def reload(self) -> None:
        """Read the file again, keeping every choice."""
        self._session.open(self._session.choices)

    def paste(self) -> None:
        data = QGuiApplication.clipboard().mimeData()
        if data and (path := dropped_path(data)):
            self.open_source(FileSource(path))
            return
        text, name = QGuiApplication.clipboard().text(), _("Pasted table")
        self._session.jobs.run(self, lambda _progress: table_from_text(text, name), self.open_source)

    def ask_columns(self, choices: Choices | None = None, reason: InputError | None = None) -> None:
        from evalgui.gui.dialogs.columns import ColumnsDialog

        dialog = next((d for d in self._window.findChildren(ColumnsDialog) if d.isVisible()), None)
        if dialog is None:
            dialog = ColumnsDialog(self._window, self._session, choices or self._session.choices)
            dialog.open()
        dialog.show_reason(reason)

    def _remember(self) -> None:
        source = self._session.choices.source
        if isinstance(source, FileSource):
            preferences.remember(source)

    def _refused(self, error: BaseException, choices: Choices) -> None:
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
        elif isinstance(error, Question) or (error.option or " ").split(" ")[0].startswith(_READING_OPTIONS):
            self.ask_columns(choices, error)
        else:
            self.failed.emit(error)
