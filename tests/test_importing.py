import gc
import subprocess
import sys

import pytest

from evalgui.importing import collector_paused


def test_the_collector_resumes_after_an_error_and_overlooks_nothing():
    with pytest.raises(KeyError), collector_paused():
        assert not gc.isenabled()
        raise KeyError
    assert gc.isenabled()
    assert gc.get_freeze_count() == 0


def test_the_quick_start_leaves_qt_whole_and_the_reports_unloaded():
    script = """
import builtins, sys
from evalgui.importing import load_pyqtgraph, load_pyside
plain_import = builtins.__import__
load_pyside()
load_pyqtgraph()
import evalgui.gui.application
from PySide6 import QtWidgets
from pyqtgraph import Qt
assert builtins.__import__ is plain_import
assert "QCalendarWidget" not in vars(QtWidgets) and "QCalendarWidget" in dir(QtWidgets)
assert Qt.QtWidgets.QCalendarWidget is QtWidgets.QCalendarWidget
assert not {"evalgui.report.json_report", "numpy.random", "pandas"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script], check=True, timeout=120)
