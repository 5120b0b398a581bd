"""The page of the Segments tab that sets a second file beside the first."""

from dataclasses import replace
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from evalgui.gui.session import Session
from evalgui.gui.widgets.basics import STRETCH, ShortLabel, button, row
from evalgui.messages import _
from evalgui.tables.opening import SUFFIXES
from evalgui.tables.table import FileSource


def use_second_file(session: Session, source: FileSource | None) -> None:
    step = _("Try on a second file") if source else _("Remove the second file")
    session.commit(replace(session.choices, second_file=source), step)


def ask_second_file(parent: QWidget, session: Session) -> None:
    first = session.choices.source
    folder, encoding = (
        (str(first.path.parent), first.encoding) if isinstance(first, FileSource) else ("", None)
    )
    kinds = f"{_('Tables')} ({' '.join(f'*{suffix}' for suffix in SUFFIXES)});;{_('All files')} (*)"
    if name := QFileDialog.getOpenFileName(parent, _("Try the threshold on a second file"), folder, kinds)[0]:
        use_second_file(session, FileSource(Path(name), encoding))


class SecondFileControls(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._name = ShortLabel(role="muted")
        self._name.setMaximumWidth(380)
        change = button(_("Change…"), lambda: ask_second_file(self, session), "flat")
        remove = button(_("Remove"), lambda: use_second_file(session, None), "flat")
        remove.setObjectName("remove_second_file")
        self.setLayout(row(self._name, change, remove, STRETCH, spacing=4))

    def show_source(self, source: FileSource) -> None:
        self._name.setText(_("The same threshold on {file}").format(file=source.path.name))
