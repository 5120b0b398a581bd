"""Starts the window, in the running QApplication where there is one."""

import os
import signal
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QLibraryInfo, QThread
from PySide6.QtWidgets import QApplication

from evalgui.gui.window.crashes import catch_unexpected_errors
from evalgui.gui.window.languages import apply_wording, preferred_field, preferred_language, speak
from evalgui.gui.window.main_window import MainWindow
from evalgui.messages import set_field

_own_application: QApplication | None = None
_windows: set[MainWindow] = set()


def reach_fcitx() -> None:
    """PySide6 comes with no plugin for this Chinese input method, but fcitx 5 also answers as IBus."""
    asked = os.environ.get("QT_IM_MODULE") or os.environ.get("XMODIFIERS", "")
    plugins = Path(QLibraryInfo.path(QLibraryInfo.LibraryPath.PluginsPath), "platforminputcontexts")
    if "fcitx" in asked and not any(plugins.glob("*fcitx*")):
        # Without the portal, Qt looks for IBus's own program and gives up.
        os.environ.update(QT_IM_MODULE="ibus", IBUS_USE_PORTAL="1")
        os.environ.pop("QT_IM_MODULES", None)


def run_window(
    start: Callable[[MainWindow], object],
    is_main_program: bool = False,
    language: str | None = None,
    field: str | None = None,
) -> None:
    """Returns when the window is closed, or at once where the caller runs the event loop.

    A `language` or a `field` wins over the remembered one, and is not itself remembered.
    """
    global _own_application
    if QApplication.instance() is None:
        reach_fcitx()
        _own_application = QApplication(["evalgui"])
        _own_application.setDesktopFileName("evalgui")
        _own_application.setStyle("Fusion")
    if is_main_program:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    speak(language or preferred_language())
    set_field(field or preferred_field())
    apply_wording("rates")
    window = MainWindow()
    if is_main_program:
        catch_unexpected_errors(window)
    _windows.add(window)
    window.destroyed.connect(lambda: _windows.discard(window))
    start(window)
    window.show()
    if (is_main_program or _own_application) and not QThread.currentThread().loopLevel():
        QApplication.exec()
        # Something else may have ended the loop, and no job may outlive it.
        if window in _windows:
            window.session.close()
