import pytest

from tests.gui.jobs.worker import Worker


@pytest.fixture
def worker(user, monkeypatch):
    """Someone at the empty window on a laptop's screen. A job ends with `worker.finish()`."""
    user.window.resize(1366, 740)
    return Worker(user.qtbot, user.window, user.folder, monkeypatch)
