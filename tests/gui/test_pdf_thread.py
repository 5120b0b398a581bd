"""Pages are laid out on a thread of their own, while the window goes on."""

import subprocess
import sys

# The freeze is a matter of chance, so the program gives it many tries.
PROGRAM = """
import gc, threading, time
from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QApplication
from evalgui.gui.plots.pdf_pages import as_pictures
from evalgui.report.paper import Piece

def lay_out():
    end = time.monotonic() + 5
    while time.monotonic() < end:
        _pictures, pages = as_pictures("", [Piece(("<p>text</p>",))] * 200, 100, 0, lambda share: None)
    print(pages)

def make_and_destroy_a_connection():
    loop = QEventLoop()
    QTimer.singleShot(1, loop.quit)
    loop.exec()

gc.disable()  # as it is during every job
application, thread = QApplication(), threading.Thread(target=lay_out)
thread.start()
while thread.is_alive():
    make_and_destroy_a_connection()
"""


def test_laying_out_pages_while_connections_end_does_not_freeze():
    """It has a process of its own, because such a freeze stops every thread."""
    ended = subprocess.run([sys.executable, "-c", PROGRAM], capture_output=True, text=True, timeout=120)
    assert ended.returncode == 0 and int(ended.stdout) > 1, ended.stderr
