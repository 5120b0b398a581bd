"""What becomes of an error that nobody expected."""

import sys
import threading
import time
import traceback
from pathlib import Path

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QApplication, QMessageBox, QWidget
from shiboken6 import isValid

from evalgui.gui import error_log
from evalgui.gui.dialogs.message_boxes import show_problem
from evalgui.messages import InputError, _

# A fault in painting strikes again as soon as its dialog is closed.
QUIET_SECONDS = 5.0


def show_error(parent: QWidget, error: BaseException) -> None:
    if problem := _expected_problem(error):
        show_problem(parent, problem)
    elif reporter := _reporter_of(parent):
        reporter.report(error)
    else:
        raise error  # the program that hosts us has its own way with errors


def catch_unexpected_errors(window: QWidget) -> None:
    reporter = _Reporter(window)
    sys.excepthook = lambda _kind, error, _traceback: reporter.report(error)
    threading.excepthook = lambda failure: reporter.report(failure.exc_value or failure.exc_type())


def error_dialog(parent: QWidget | None, description: str, log: Path | None) -> QMessageBox:
    box = QMessageBox(parent)
    box.setObjectName("unexpected_error")
    box.setIcon(QMessageBox.Icon.Critical)
    box.setWindowTitle(_("Unexpected error"))
    box.setTextFormat(Qt.TextFormat.PlainText)
    advice = _("evalgui had an unexpected error. Restart it before you rely on the numbers it shows.")
    whereabouts = (
        _("The details, which contain none of your data, are saved in {path}").format(path=log)
        if log
        else _("The details contain none of your data. They could not be saved, but you can copy them.")
    )
    box.setText(f"{advice}\n\n{whereabouts}")
    box.setDetailedText(description)
    box.setEscapeButton(box.addButton(QMessageBox.StandardButton.Close))
    return box


def _expected_problem(error: BaseException) -> str | None:
    if isinstance(error, InputError):
        return str(error)
    if isinstance(error, MemoryError):
        return _("There is not enough memory for this; close other programs, or use fewer rows.")
    return None


def _reporter_of(widget: QWidget) -> "_Reporter | None":
    owner: QObject = widget
    while parent := owner.parent():
        owner = parent
    return owner.findChild(_Reporter)


class _Reporter(QObject):
    """Takes errors from any thread, and shows one dialog at a time."""

    _failed = Signal(str, object)
    _refused = Signal(str)

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window = window
        self._logs: dict[str, Path | None] = {}
        self._last_met: dict[str, float] = {}
        self._dialog: QMessageBox | None = None
        # Queued on the GUI thread too: a dialog must not open in the middle of a paint event.
        self._failed.connect(self._show_failure, Qt.ConnectionType.QueuedConnection)
        self._refused.connect(self._show_refusal, Qt.ConnectionType.QueuedConnection)

    def report(self, error: BaseException) -> None:
        if problem := _expected_problem(error):
            if isValid(self):
                self._refused.emit(problem)
            return
        description = error_log.describe(error)
        if description not in self._logs:
            self._logs[description] = error_log.record(description)
            _print(error, description)
        if isValid(self):
            self._failed.emit(description, self._logs[description])

    def _show_refusal(self, problem: str) -> None:
        show_problem(QApplication.activeModalWidget() or self._window, problem)

    def _show_failure(self, description: str, log: Path | None) -> None:
        now, before = time.monotonic(), self._last_met.get(description)
        self._last_met[description] = now
        is_open = self._dialog is not None and isValid(self._dialog) and self._dialog.isVisible()
        if is_open or (before is not None and now - before < QUIET_SECONDS):
            return
        self._dialog = error_dialog(QApplication.activeModalWidget() or self._window, description, log)
        self._dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._dialog.finished.connect(self._keep_quiet)
        self._dialog.open()

    def _keep_quiet(self) -> None:
        self._last_met = dict.fromkeys(self._last_met, time.monotonic())


def _print(error: BaseException, description: str) -> None:
    if sys.stderr is None:  # Windows, with no console
        return
    # Desktops save what is not shown on a terminal in logs of their own.
    if sys.stderr.isatty():
        traceback.print_exception(error)
    else:
        print(description, file=sys.stderr)
