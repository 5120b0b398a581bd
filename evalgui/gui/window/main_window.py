"""The main window: the welcome page or the workbench, under the menus."""

from functools import partial

from PySide6.QtCore import QByteArray, Qt
from PySide6.QtGui import QCloseEvent, QDropEvent, QGuiApplication, QIcon, QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QDialog, QMenuBar, QWidget
from shiboken6 import delete

from evalgui.analysis.head_start import HeadStart
from evalgui.gui import preferences
from evalgui.gui.dialogs.report_saving import save_report
from evalgui.gui.panels.panel import Panel
from evalgui.gui.session import Session
from evalgui.gui.theme import apply_theme, resource
from evalgui.gui.view_state import ViewState
from evalgui.gui.widgets.basics import button, column, holder
from evalgui.gui.window.commands import RARE_NEEDS, Window, build_menus
from evalgui.gui.window.crashes import show_error
from evalgui.gui.window.languages import apply_wording
from evalgui.gui.window.opener import Opener, dropped_path
from evalgui.gui.window.project_saver import ProjectSaver
from evalgui.gui.window.recovered import RecoveredPanel
from evalgui.gui.window.status_line import StatusLine
from evalgui.gui.window.welcome import WelcomePanel
from evalgui.gui.window.workbench import Workbench
from evalgui.messages import _
from evalgui.tables.table import FileSource


class MainWindow(Window):
    def __init__(self) -> None:
        super().__init__()
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowIcon(QIcon(str(resource("icon.svg"))))
        self.setWindowTitle("evalgui")
        self.setAcceptDrops(True)
        apply_theme(self, preferences.read("theme", "system"))
        self.session = Session(self)
        self.view = ViewState(self.session)
        self.saver = ProjectSaver(self.session, self)
        self.opener = Opener(self.session, self.saver, self)
        self._status = StatusLine(self.session, self)
        self._may_close = False
        self.session.opened.connect(self.opener.note_opening)
        self.session.opened.connect(self._show_workbench)
        self.session.refused.connect(self.opener.note_refusal)
        self._build()

        self.session.changed.connect(self._enable_controls)
        self.session.pending_changed.connect(self._enable_controls)
        self.session.jobs.failed.connect(self._show_error)
        self.opener.failed.connect(self._show_error)
        self.saver.changed.connect(self._show_title)
        self.view.columns_asked.connect(self.opener.ask_columns)
        # Queued, since another language replaces the menu that is being clicked.
        self.preference_chosen.connect(self.set_preference, Qt.ConnectionType.QueuedConnection)
        self.view.report_asked.connect(self._report_in_words_of, Qt.ConnectionType.QueuedConnection)
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._restyle)
        self.setMinimumSize(930, 470)  # what a 960 × 540 screen leaves beside its title bar and task bar
        room = self.screen().availableGeometry()
        self.resize(min(1440, room.width()), min(900, room.height() - 30))
        if isinstance(geometry := preferences.read("window/geometry"), QByteArray):
            self.restoreGeometry(geometry)

    def _build(self) -> None:
        """Make everything that holds words. It runs again when the language changes."""
        columns = button(_("Columns…"), self.opener.ask_columns)
        report = button(_("Report…"), partial(save_report, self, self.view))
        self._workbench = Workbench(self.view, columns, report)
        self._workbench.hide()
        self._welcome = WelcomePanel(self.opener)
        self._recovered = RecoveredPanel(self.opener.restore)
        self.saver.restored.connect(self._recovered.note_restored)
        pages = column(self._recovered, (self._welcome, 1), (self._workbench, 1), spacing=0)
        pages.setContentsMargins(0, 0, 0, 6)
        self._pages = holder(pages)
        self.setCentralWidget(self._pages)
        self.setMenuBar(QMenuBar(self))
        self._dependent_actions = build_menus(self)
        self._enable_controls()

    def set_preference(self, key: str, choice: str) -> None:
        preferences.write(key, choice)
        if key == "theme":
            self._restyle()
        else:
            apply_wording(key)
            self._rebuild()

    def _report_in_words_of(self, field: str) -> None:
        self.set_preference("field", field)
        save_report(self, self.view)

    def _rebuild(self) -> None:
        self._recovered.put_off()
        for dialog in self.findChildren(QDialog):
            dialog.close()
        self.session.computations.clear()  # some results hold words
        delete(self._pages)  # at once, so that no old panel draws again
        self._build()
        if self.session.analysis:
            self._pages.show()
            self._show_workbench()

    def open_started(self, head_start: HeadStart) -> None:
        self._welcome.hide()
        self.session.data_replaced.connect(self.session.computations.give_way)
        self.opener.start(head_start.choices, head_start.result)

    def _show_title(self) -> None:
        if self.session.analysis:
            self.setWindowTitle(f"{self.saver.name}{' •' if self.saver.is_unsaved else ''} – evalgui")

    def _show_workbench(self) -> None:
        self._welcome.hide()
        self._workbench.start()
        self._workbench.setEnabled(True)
        self._workbench.show()
        self._workbench.setFocus()

    def _enable_controls(self) -> None:
        analysis, is_reading = self.session.analysis, self.session.is_reading
        if analysis is None and not is_reading:
            self._welcome.show()
        if self._workbench.isEnabled() == is_reading:
            self._workbench.setEnabled(not is_reading)
            if not is_reading:
                self._workbench.setFocus()
        for action, needs in self._dependent_actions:
            applies = analysis is not None and needs(analysis)
            action.setVisible(applies or needs not in RARE_NEEDS)
            action.setEnabled(applies and not is_reading)

    def _show_error(self, error: BaseException) -> None:
        dialogs: list[QWidget] = [d for d in self.findChildren(QDialog, "columns_dialog") if d.isVisible()]
        show_error(next(iter(dialogs), self), error)

    def _restyle(self) -> None:
        apply_theme(self, preferences.read("theme", "system"))
        for panel in self.findChildren(Panel):
            panel.redraw()

    def dragEnterEvent(self, event: QDropEvent) -> None:
        if dropped_path(event.mimeData()):
            # Never a move, after which the file manager would delete the file.
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        if path := dropped_path(event.mimeData()):
            self.dragEnterEvent(event)
            self.opener.open_source(FileSource(path))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self._status.cancel()
        else:
            super().keyPressEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._status.place()

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.saver.is_unsaved and not self._may_close:
            event.ignore()
            self.saver.ask_to_save(self.close_without_asking)
            return
        preferences.write("window/geometry", self.saveGeometry())
        self.session.close(finish=self._status.has_errand)  # files that are being saved are finished
        self.saver.close()
        self._recovered.put_off()

    def close_without_asking(self) -> None:
        self._may_close = True
        self.close()
