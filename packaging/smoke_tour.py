"""Runs in the installed Python: starts evalgui with the given flags and shows each tab, printing its name.

A tab is built when it is first shown, so only then would it miss something that was pruned.
"""

import sys
from collections.abc import Iterator

import evalgui_launch
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QTabWidget

from evalgui.gui.window.main_window import MainWindow


def tour() -> Iterator[None]:
    """Yields to let the window work."""
    while not (windows := [one for one in QApplication.topLevelWidgets() if isinstance(one, MainWindow)]):
        yield
    (window,) = windows

    def settled() -> Iterator[None]:
        yield
        while not window.session.is_idle:
            yield
        window.repaint()

    try:
        yield from settled()
        tabs = window.findChild(QTabWidget, "tabs")
        for name in tabs.page_names:
            tabs.show_page(name)
            yield from settled()
            print(name)
    finally:
        window.close_without_asking()


if __name__ == "__main__":
    application = QApplication(["evalgui"])
    steps = tour()
    timer = QTimer(interval=100, timeout=lambda: next(steps, None))
    timer.start()
    sys.exit(evalgui_launch.main())
