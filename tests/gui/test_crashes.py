import sys
import threading

import pytest
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QMessageBox

from evalgui.gui import error_log
from evalgui.gui.window import crashes
from evalgui.messages import InputError

CELL = "Alice Zhang"


def fail_on_a_cell(*_):
    try:
        float(CELL)
    except ValueError as error:
        error.add_note(CELL)
        raise KeyError(CELL) from error


@pytest.fixture
def log(tmp_path, monkeypatch):
    path = tmp_path / "state" / "errors.log"
    monkeypatch.setattr(error_log, "log_path", lambda: path)
    return path


@pytest.fixture
def guarded(user, log, monkeypatch):
    for module in (sys, threading):
        monkeypatch.setattr(module, "excepthook", module.excepthook)  # put back after the test
    crashes.catch_unexpected_errors(user.window)
    return user


def in_a_slot(user):
    QTimer.singleShot(0, fail_on_a_cell)


def in_a_job(user):
    user.window.session.jobs.run("failing", fail_on_a_cell, print)


def in_a_thread(user):
    thread = threading.Thread(target=fail_on_a_cell)
    thread.start()
    thread.join()


@pytest.mark.qt_no_exception_capture
@pytest.mark.parametrize("fail", [in_a_slot, in_a_job, in_a_thread])
def test_an_unexpected_error_is_shown_and_logged_without_the_users_data(guarded, log, capsys, fail):
    fail(guarded)
    guarded.qtbot.waitUntil(lambda: bool(guarded.shown(QMessageBox)))
    details, logged = guarded["unexpected_error"].detailedText(), log.read_text()
    assert str(log) in guarded.problem()
    assert details in logged
    assert all(word in details for word in ("ValueError", "KeyError", "in fail_on_a_cell"))
    assert CELL not in logged + capsys.readouterr().err


def test_a_fault_that_repeats_is_logged_once_and_lets_the_user_go_on(guarded, log, monkeypatch):
    monkeypatch.setattr(crashes, "QUIET_SECONDS", float("inf"))
    in_a_thread(guarded)
    in_a_thread(guarded)
    guarded.wait()
    guarded.problem()
    in_a_thread(guarded)
    guarded.wait()
    assert not guarded.shown(QMessageBox)
    assert log.read_text().count("KeyError") == 1


def test_a_log_that_cannot_be_written_does_not_hide_the_error(guarded, log):
    log.parent.write_text("a file where the folder should be")
    in_a_thread(guarded)
    guarded.wait()
    assert "could not be saved" in guarded.problem()


@pytest.mark.parametrize(
    ("error", "words"), [(InputError("bad", "Bad cell."), "Bad cell."), (MemoryError(), "not enough memory")]
)
def test_an_expected_problem_is_told_and_not_logged(guarded, log, error, words):
    crashes.show_error(guarded.window, error)
    assert words in guarded.problem()
    assert not log.exists()


def test_a_program_that_hosts_the_window_gets_the_error(user):
    with pytest.raises(ZeroDivisionError):
        crashes.show_error(user.window, ZeroDivisionError())


def test_a_full_log_is_set_aside(log):
    log.parent.mkdir()
    log.write_text("x" * (error_log.LARGEST_LOG + 1))
    error_log.record("the new entry")
    assert "the new entry" in log.read_text()
    assert log.stat().st_size < 1000 < log.with_name("errors.old.log").stat().st_size


@pytest.mark.parametrize(("platform", "variable"), [("win32", "LOCALAPPDATA"), ("linux", "XDG_STATE_HOME")])
def test_the_log_is_in_the_users_own_folder(monkeypatch, tmp_path, platform, variable):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", platform)
        patch.setenv(variable, str(tmp_path))
        path = error_log.log_path()
    assert path == tmp_path / "evalgui" / "errors.log"
