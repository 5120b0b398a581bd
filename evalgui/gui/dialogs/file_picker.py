"""Browsing to a file, and choosing its sheet and encoding. Every dialog that reads a file uses this."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFileDialog, QWidget

from evalgui.gui.jobs import Jobs
from evalgui.gui.widgets.basics import Choice, Label, holder, problem_label, row
from evalgui.messages import N_, InputError, _
from evalgui.tables.opening import ENCODINGS, SUFFIXES, open_table
from evalgui.tables.table import FileSource, SheetQuestion, Source, Table

_KNOWN_AS = {
    "gb18030": N_("Simplified Chinese, GBK"),
    "utf-16": N_("Excel's Unicode text"),
    "cp950": N_("Traditional Chinese"),
    "cp1252": N_("Western European"),
    "cp932": N_("Japanese"),
    "cp949": N_("Korean"),
    "cp1250": N_("Central European"),
    "cp1251": N_("Cyrillic"),
}


def browse(parent: QWidget, caption: str, beside: Path | None) -> FileSource | None:
    """Ask for a file with a table, starting in the folder of `beside`. Return None if the user cancels."""
    kinds = f"{_('Tables')} ({' '.join(f'*{suffix}' for suffix in SUFFIXES)});;{_('All files')} (*)"
    name, _kind = QFileDialog.getOpenFileName(parent, caption, str(beside.parent) if beside else "", kinds)
    return FileSource(Path(name)) if name else None


class _EncodingChoice(Choice):
    """Only the open list says what each encoding is for, so that the box fits beside other controls."""

    def show_encoding(self, encoding: str) -> None:
        names = {name: name.upper() for name in (*ENCODINGS, encoding)}  # a flag can name any other
        names |= {name: f"{names[name]} ({_(purpose)})" for name, purpose in _KNOWN_AS.items()}
        self.offer(((text, name) for name, text in names.items()), encoding)

    def text_when_closed(self) -> str:
        return self.currentText().partition(" (")[0]

    def showPopup(self) -> None:
        self.view().setMinimumWidth(self.sizeHint().width())
        super().showPopup()


class FilePicker(QWidget):
    """Offers a list of sheets where a file has several, and a list of encodings where it is text.

    It never picks among likely sheets. Answer `chosen` with `open`, which reads the file in the background.
    An owner that reads the file in its own way calls `show_source`, then `show_table` or `show_refusal`.
    """

    chosen = Signal(object)  # the FileSource that the user asks for
    opened = Signal(object)  # a Table
    refused = Signal(object)  # an InputError

    def __init__(self, jobs: Jobs, sheet_name: str, encoding_name: str) -> None:
        """`sheet_name` and `encoding_name` are the object names of the two lists."""
        super().__init__()
        self._jobs, self._channel = jobs, object()
        self.source: FileSource | None = None
        self._sheet = Choice(_("Sheet"), self._choose_sheet, widest=200, objectName=sheet_name)
        self._sheet.setPlaceholderText(_("Choose…"))
        self._encoding = _EncodingChoice(_("Encoding"), self._choose_encoding, widest=135)
        self._encoding.setObjectName(encoding_name)
        self._sheet_row = holder(row(Label(_("Sheet"), "muted"), self._sheet, spacing=6))
        self._encoding_row = holder(row(Label(_("Encoding"), "muted"), self._encoding, spacing=6))
        self.setLayout(row(self._sheet_row, self._encoding_row))
        self.destroyed.connect(partial(jobs.cancel, self._channel))
        self.show_source(None)

    @property
    def is_opening(self) -> bool:
        return self._jobs.is_running(self._channel)

    @property
    def offers_encodings(self) -> bool:
        return not self._encoding_row.isHidden()

    def open(self, source: Source, table: Table | None = None) -> None:
        """Read the source, then emit `opened` or `refused`. Pass its `table` if that is open already."""
        self.show_source(source if isinstance(source, FileSource) else None)
        self._jobs.run(self._channel, partial(open_table, table or source), self.show_table, self._fail)

    def stop(self) -> None:
        self._jobs.cancel(self._channel)

    def show_source(self, source: FileSource | None) -> None:
        """The lists stay for as long as the file is the same, so that a wrong choice can be changed."""
        self.stop()
        if not (source and self.source and source.path == self.source.path):
            self._sheet_row.hide()
            self._encoding_row.hide()
        self.source = source
        self._sheet.set_value(source and source.sheet)
        self._encoding.show_encoding(source.encoding.lower() if source and source.encoding else "utf-8")

    def show_table(self, table: Table) -> None:
        self._sheet.offer_names(table.sheets, table.sheet)
        self._sheet_row.setVisible(self.source is not None and len(table.sheets) > 1)
        # Also where the first rows were read well, since a later one may not be.
        self._encoding_row.setVisible(self.source is not None and table.is_text)
        self.opened.emit(table)

    def show_refusal(self, error: InputError) -> None:
        if isinstance(error, SheetQuestion):
            self._sheet.offer_names(error.sheets)
            self._sheet_row.show()
        elif error.option == "--encoding":
            self._encoding_row.show()
        self.refused.emit(error)

    def take_focus(self) -> None:
        """Go to the list that the user has to answer."""
        if not self._sheet_row.isHidden():
            self._sheet.setFocus()
        elif self.offers_encodings:
            self._encoding.setFocus()

    def _fail(self, error: BaseException) -> None:
        if isinstance(error, InputError):
            self.show_refusal(error)
        else:
            self._jobs.failed.emit(error)

    def _choose_sheet(self, sheet: str) -> None:
        assert self.source is not None
        self.chosen.emit(replace(self.source, sheet=sheet))

    def _choose_encoding(self, encoding: str) -> None:
        assert self.source is not None
        self.chosen.emit(replace(self.source, encoding=encoding))


class FurtherFile(FilePicker):
    """This picker keeps its file open in `table`. Its owner gives `problem` a place in the layout."""

    changed = Signal()

    def __init__(self, jobs: Jobs, name: str) -> None:
        super().__init__(jobs, f"{name}_sheet", f"{name}_encoding")
        self.table: Table | None = None
        self.problem = problem_label(objectName=f"{name}_problem")
        self.chosen.connect(self.use)
        self.opened.connect(self._show_state)
        self.refused.connect(self._show_problem)

    def use(self, source: FileSource | None) -> None:
        if source is None:
            self.show_source(None)
        elif source == self.source and self.table:
            return
        else:
            self.open(source)
        self._show_state(None)

    def _show_problem(self, error: InputError) -> None:
        self._show_state(None, str(error))

    def _show_state(self, table: Table | None, problem: str = "") -> None:
        self.table = table
        self.problem.say(problem)
        self.changed.emit()
