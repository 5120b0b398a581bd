"""The controls of the Segments tab that choose the second file, and how it is read."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QWidget

from evalgui.gui.dialogs.file_picker import FilePicker, browse
from evalgui.gui.session import Session
from evalgui.gui.widgets.basics import STRETCH, ShortLabel, button, row
from evalgui.messages import _
from evalgui.tables.table import FileSource


def use_second_file(session: Session, source: FileSource | None) -> None:
    step = _("Try on a second file") if source else _("Remove the second file")
    session.commit(replace(session.choices, second_file=source), step)


def ask_second_file(parent: QWidget, session: Session) -> None:
    first = session.choices.source
    path, encoding = (first.path, first.encoding) if isinstance(first, FileSource) else (None, None)
    if source := browse(parent, _("Try the threshold on a second file"), path):
        use_second_file(session, replace(source, encoding=encoding))


class SecondFileControls(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._name = ShortLabel(role="muted", maximumWidth=320)
        change = button(_("Change…"), lambda: ask_second_file(self, session), "flat")
        remove = button(_("Remove"), lambda: use_second_file(session, None), "flat")
        remove.setObjectName("remove_second_file")
        self._picker = FilePicker(session.jobs, "second_file_sheet", "second_file_encoding")
        self._picker.chosen.connect(partial(use_second_file, session))
        remove.clicked.connect(lambda: self._picker.show_source(None))  # it may come back with other sheets
        self.setLayout(row(self._name, change, remove, self._picker, STRETCH, spacing=4))

    def show_source(self, source: FileSource) -> None:
        self._name.setText(_("The same threshold on {file}").format(file=source.path.name))
        if source != self._picker.source:
            self._picker.open(source)
