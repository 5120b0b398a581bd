import gc
import threading

import pytest
from PySide6.QtCore import QEvent, QSettings
from PySide6.QtWidgets import QApplication

from evalgui.analysis.uncertainty import unasked
from evalgui.gui.window.main_window import MainWindow
from tests.examples import PAYMENTS
from tests.gui.user import User

pytest.register_assert_rewrite("tests.gui.wandering")


@pytest.fixture(autouse=True)
def isolated_settings(tmp_path):
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(tmp_path / "settings"))


@pytest.fixture(autouse=True)
def bootstrap_only_when_asked(request, monkeypatch):
    """Most tests treat their small files as large ones, which spares each of them the resampling."""
    if not getattr(request.module, "RESAMPLES_UNASKED", False):
        monkeypatch.setattr(unasked, "MOST_SECONDS", 0)


@pytest.fixture
def user(qtbot, tmp_path, monkeypatch):
    """Someone at the empty window. The test fails if a widget or a thread outlives it."""
    before = set(QApplication.topLevelWidgets())
    window = MainWindow()
    window.resize(1280, 700)
    with qtbot.waitActive(window):
        window.show()
        window.activateWindow()
    someone = User(qtbot, window, tmp_path, monkeypatch)
    yield someone
    if someone.is_open:
        window.close_without_asking()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    left = [w for w in QApplication.topLevelWidgets() if w not in before and not w.inherits("QTipLabel")]
    assert not left
    assert not [thread for thread in threading.enumerate() if thread.name.startswith("evalgui-job")]
    assert gc.isenabled()


@pytest.fixture
def at_payments(user, write):
    user.open(write(PAYMENTS))
    return user
