import shutil

from PySide6.QtCore import QLockFile, Qt
from PySide6.QtWidgets import QMessageBox

from evalgui.gui import preferences
from tests.examples import PAYMENTS
from tests.gui.user import CONTROL


def answer(user, text):
    (box,) = user.shown(QMessageBox)
    next(button for button in box.buttons() if button.text() == text).click()
    user.qtbot.waitUntil(lambda: not user.is_open or not user.shown(QMessageBox))
    if user.is_open:
        user.qtbot.wait(0)


def saved_project(user):
    user.type("threshold_edit", "0.35")
    user.press(Qt.Key.Key_P, CONTROL)
    user.press(Qt.Key.Key_N, CONTROL | Qt.KeyboardModifier.ShiftModifier)
    user["note_edit"].setPlainText("<b>理由</b>")
    user.click("Keep the note")
    path = user.save_as("work.evalgui")
    user.press(Qt.Key.Key_S, CONTROL)
    return path


def test_a_project_brings_back_threshold_pins_and_note(at_payments):
    user = at_payments
    path, cells, choices = saved_project(user), user.cells, user.window.session.choices
    assert user.window.windowTitle() == "work.evalgui – evalgui"
    user.window.opener.open_sample("screening")
    user.wait()
    user.browse_to(path)
    user.press(Qt.Key.Key_O, CONTROL)
    assert (user.cells, user.window.session.choices) == (cells, choices)
    assert choices.note == "<b>理由</b>" and len(choices.decision.pins) == 1
    assert not user.window.saver.is_unsaved
    assert preferences.recent_files()[0].path == path


def test_closing_asks_only_while_work_is_unsaved(at_payments):
    user = at_payments
    user.type("threshold_edit", "0.35")
    assert "•" in user.window.windowTitle()
    assert not user.window.close()
    answer(user, "Cancel")
    user.undo()
    assert user.window.close()
    user.qtbot.waitUntil(lambda: not user.is_open)


def test_saving_from_the_question_saves_and_closes(at_payments):
    user = at_payments
    user.type("threshold_edit", "0.35")
    path = user.save_as("work.evalgui")
    user.window.close()
    answer(user, "Save")
    user.qtbot.waitUntil(lambda: not user.is_open)
    assert '"threshold": 0.35' in path.read_text("utf-8")
    assert not list(preferences.folder().glob("recovery/*"))


def test_a_failed_save_keeps_the_window_and_the_work(at_payments):
    user = at_payments
    user.type("threshold_edit", "0.35")
    user.save_as("no folder/work.evalgui")
    user.window.saver.save(user.window.close_without_asking)
    user.wait()
    assert "cannot be written" in user.problem()
    assert user.is_open and user.window.saver.is_unsaved


def test_pins_are_not_lost_to_another_file_unasked(at_payments):
    user = at_payments
    user.press(Qt.Key.Key_P, CONTROL)
    user.window.opener.open_sample("screening")
    answer(user, "Don't save")
    user.qtbot.waitUntil(lambda: user.window.windowTitle().startswith("Disease"))


def test_missing_data_is_asked_for_and_changed_data_announced(at_payments, write):
    user = at_payments
    path = saved_project(user)
    (user.folder / "in.csv").unlink()
    user.window.opener.open_project(path)
    assert "in.csv" in user.shown(QMessageBox)[0].text()
    user.browse_to(write(PAYMENTS + PAYMENTS.splitlines()[-1], "later.csv"))
    answer(user, "Find the file…")
    user.qtbot.waitUntil(lambda: "the numbers are for later.csv" in user.notices)
    assert user.window.saver.is_unsaved
    user.press(Qt.Key.Key_S, CONTROL)
    assert "later.csv" in path.read_text("utf-8")


def test_work_is_offered_back_after_a_crash(at_payments):
    user = at_payments
    user.type("threshold_edit", "0.35")
    cells, home = user.cells, preferences.folder() / "recovery"
    user.qtbot.waitUntil(lambda: bool(list(home.glob("*/work.evalgui"))))
    user.wait()
    (own,) = home.glob("*/work.evalgui")
    assert not QLockFile(f"{own.parent}.lock").tryLock(0)
    user.window.set_preference("language", "en")  # builds the window anew, as a start does
    assert "stopped before" not in user.notices

    shutil.copytree(own.parent, home / "crashed")  # with no lock, as a killed program leaves it
    user.undo()
    user.window.set_preference("language", "en")
    user.wait()
    assert "your work on in.csv" in user.notices
    user.click("Restore it")
    assert (user.cells, user.window.saver.is_unsaved) == (cells, True)
    assert "stopped before" not in user.notices
