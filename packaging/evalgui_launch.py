"""What an installed evalgui runs first. It reports the errors that come before, or without, a window."""

import os
import sys
from pathlib import Path

from evalgui.__main__ import UNEXPECTED_ERROR, start


def main() -> int:
    # Anaconda and others set these for a Qt of their own, whose plugins would crash ours.
    for name in ("QT_PLUGIN_PATH", "QT_QPA_PLATFORM_PLUGIN_PATH", "PYQTGRAPH_QT_LIB"):
        os.environ.pop(name, None)
    try:
        return start()
    except Exception as error:
        from evalgui.gui.error_log import describe, record
        from evalgui.messages import _

        description = describe(error)
        log = record(description)
        sentence = _("evalgui had an unexpected error. Details: {details}").format(details=log or description)
        print(sentence, file=sys.stderr)
        if {"report", "tally", "plan"}.isdisjoint(sys.argv):
            _show(sentence, description, log)
        return UNEXPECTED_ERROR


def _show(sentence: str, description: str, log: Path | None) -> None:
    if sys.platform == "win32":  # needs no Qt, which may be what failed
        import ctypes

        error_icon = 0x10
        ctypes.windll.user32.MessageBoxW(None, sentence, "evalgui", error_icon)
    elif os.environ.get("DISPLAY"):
        from PySide6.QtWidgets import QApplication

        from evalgui.gui.window.crashes import error_dialog

        _application = QApplication.instance() or QApplication(["evalgui"])
        error_dialog(None, description, log).exec()


if __name__ == "__main__":
    sys.exit(main())
