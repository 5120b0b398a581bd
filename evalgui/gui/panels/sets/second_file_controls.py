"""The controls that choose the second file, its name as a set, and how it is read."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QLineEdit, QWidget

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.sets.set_changes import with_second_file
from evalgui.gui.dialogs.file_picker import FilePicker, browse
from evalgui.gui.session import Session
from evalgui.gui.widgets.basics import STRETCH, Label, ShortLabel, button, row, tip
from evalgui.messages import _
from evalgui.tables.table import FileSource


def _use_second_file(session: Session, source: FileSource | None) -> None:
    assert session.analysis is not None
    step = _("Try on a second file") if source else _("Remove the second file")
    name = session.choices.sets.second_name if source else None
    session.commit(with_second_file(session.choices, session.analysis.sets, source, name), step)


def ask_second_file(parent: QWidget, session: Session) -> None:
    first = session.choices.source
    path, encoding = (first.path, first.encoding) if isinstance(first, FileSource) else (None, None)
    if source := browse(parent, _("Try the threshold on a second file"), path):
        _use_second_file(session, replace(source, encoding=encoding))


class SecondFileControls(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._file = ShortLabel(maximumWidth=200)
        self._name = QLineEdit(placeholderText=_("Name it"))
        self._name.setMaximumWidth(130)
        self._name.setObjectName("second_file_name")
        self._name.setAccessibleName(_("The name of the second file"))
        self._name.setToolTip(tip(_("What tables and reports call this set, such as “External validation”")))
        self._name.editingFinished.connect(self._rename)
        change = button(_("Change…"), lambda: ask_second_file(self, session), "flat")
        remove = button(_("Remove"), lambda: _use_second_file(session, None), "flat")
        remove.setObjectName("remove_second_file")
        self._picker = FilePicker(session.jobs, "second_file_sheet", "second_file_encoding")
        self._picker.chosen.connect(partial(_use_second_file, session))
        remove.clicked.connect(lambda: self._picker.show_source(None))  # it may come back with other sheets
        self.setLayout(
            row(
                Label(_("Second file"), "muted"),
                self._file,
                self._name,
                self._picker,
                change,
                remove,
                STRETCH,
                spacing=4,
            )
        )

    def show_analysis(self, analysis: Analysis) -> None:
        source = analysis.choices.second_file
        self.setVisible(source is not None)
        if source is None:
            return
        self._file.setText(source.path.name)
        if not self._name.isModified():
            self._name.setText(analysis.choices.sets.second_name or "")
        if source != self._picker.source:
            self._picker.open(source)

    def _rename(self) -> None:
        analysis = self._session.analysis
        if analysis and self._name.isModified():
            self._name.setModified(False)
            choices, name = self._session.choices, self._name.text().strip()
            renamed = with_second_file(choices, analysis.sets, choices.second_file, name)
            self._session.commit(renamed, _("Name the second file"))
