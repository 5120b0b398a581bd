"""Locks, new data and names that no longer match, in the window."""

import json

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QMessageBox

from evalgui.analysis.choices import Choices, Rule
from evalgui.core.goals import Goal
from evalgui.tables.table import FileSource
from tests.analysis.projects.weeks import CATCH_ALL, FIRST, SECOND, saved, with_recent
from tests.gui.test_keeping import answer
from tests.gui.user import CONTROL


@pytest.fixture
def project(user, write):
    path = saved(write(FIRST), "--score", "new", *CATCH_ALL, "--by", "region", "--cost", "fp=1,fn=amount")
    user.window.opener.open_project(path)
    user.wait()
    return path


def threshold(user):
    return user.window.session.analysis.outcome.threshold


def approved(path):
    return json.loads(path.read_text("utf-8"))["approved"]["targets"]["new"]["threshold"]


def use_new_data(user, path):
    user.browse_to(path)
    user.window.opener.use_new_data()
    user.wait()


def test_nothing_moves_a_locked_threshold(user, project, write):
    session = user.window.session
    user.click("Lock")
    user.press(Qt.Key.Key_Right)
    assert "is locked" in user.text("status_text")
    session.move_threshold(0.1, final=False)
    session.commit(session.choices.with_rule(Rule(goal=Goal("f1"))), "")
    session.commit(session.choices.with_direction(True), "")
    session.commit(session.choices.with_rule_for_all(Rule(0.2)), "")
    use_new_data(user, write(SECOND, "next.csv"))
    assert threshold(user) == 0.6 and not user["move_threshold"].isEnabled()
    user.click("Unlock")
    user.click("Move it to the goal")
    assert threshold(user) == 0.35


def test_a_set_with_no_labels_is_compared_whichever_set_is_in_view(user, write):
    sets = "--sets", "part", "--choose-on", "train", "--show-set", "test"
    user.window.opener.open_project(
        saved(write(with_recent(FIRST, 160)), "--score", "new", *CATCH_ALL, *sets)
    )
    user.wait()
    use_new_data(user, write(with_recent(SECOND, 120), "next.csv"))
    shown = {name: entries for name, *entries in user.table("then_and_now_table")}
    assert shown["Share passed in “recent”"] == ["0.8000", "0.6000", "0.6000"]
    assert "Share passed in “recent” is down" in user.text("refresh_chance")


def test_undo_takes_a_lock_back(user, project):
    user.click("Lock")
    user.undo()
    assert user.window.session.analysis.outcome.main.origin == "goal" and not user.window.saver.is_unsaved


@pytest.mark.parametrize("in_place", [False, True])
def test_new_data_shows_then_and_now_and_one_click_keeps(user, project, write, in_place):
    if in_place:
        write(SECOND)
        user.press(Qt.Key.Key_F5)
    else:
        use_new_data(user, write(SECOND, "next.csv"))
    assert [row[:3] for row in user.table("then_and_now_table")] == [
        ["Then", "0.6", "8"],
        ["Now, if kept", "0.6", "10"],
        ["Now, if moved", "0.35", "10"],
    ]
    assert "it was 0.6, and is now 0.35" in user.notices
    assert user.window.session.choices.split.column == "region" and user.window.saver.is_unsaved
    user.click(user["keep_threshold"])
    assert threshold(user) == 0.6 and "has moved" not in user.notices
    user.press(Qt.Key.Key_S, CONTROL)
    assert approved(project) == 0.6 and not user.window.saver.is_unsaved
    assert not user.shown(name="then_and_now_table")
    user.undo()
    assert "has changed" not in user.notices


@pytest.mark.parametrize(
    ("reply", "recorded"), [("Keep the approved threshold", 0.6), ("Approve the new one", 0.35)]
)
def test_saving_asks_before_it_replaces_an_approved_threshold(user, project, write, reply, recorded):
    use_new_data(user, write(SECOND, "next.csv"))
    user.press(Qt.Key.Key_S, CONTROL)
    assert "next.csv" not in project.read_text("utf-8")
    answer(user, reply)
    user.qtbot.waitUntil(lambda: not user.window.saver.is_unsaved)
    assert approved(project) == threshold(user) == recorded


def test_lost_columns_are_asked_for_one_by_one(user, project, write):
    write(SECOND.replace("new", "v2").replace("region", "area").replace("amount", "loss"))
    user.window.opener.open_project(project)
    user.wait()
    for lost, meant in (("new", "v2"), ("region", None), ("amount", "loss")):
        assert f"no column “{lost}”" in user.text("which_name_reason")
        if meant:
            user.choose("meant_name", meant)
        user.click("Use this one" if meant else "Go on without it")
    choices = user.window.session.choices
    assert not user.shown(QDialog) and (choices.split, choices.costs["fn"]) == (None, "loss")
    assert "“v2” has moved: it was 0.6" in user.notices and user.window.saver.project == project


def test_a_project_that_another_window_has_saved_is_not_replaced_unasked(user, project):
    user.type("threshold_edit", "0.3")
    user.press(Qt.Key.Key_S, CONTROL)
    user.press(Qt.Key.Key_S, CONTROL)
    assert not user.shown(QMessageBox)
    saved(project, "--threshold", "0.9")
    user.press(Qt.Key.Key_S, CONTROL)
    assert approved(project) == 0.9
    answer(user, "Replace")
    user.qtbot.waitUntil(lambda: approved(project) == 0.3)


def test_a_project_that_lends_its_rule_is_not_saved_over(user, project, write):
    use_new_data(user, write("new\n0.7\n0.5\n", "today.csv"))
    assert threshold(user) == 0.6 and user.window.saver.project is None


def test_no_choice_goes_to_an_unrelated_file(user, write):
    user.open(write(FIRST), score="new", maximize="f1", bootstrap=100)
    other = FileSource(write("label,score\n1,0.9\n0,0.2\n", "other.csv"))
    user.window.opener.open_source(other)
    user.wait()
    choices, fresh = user.window.session.choices, Choices(other)
    assert (choices.decision, choices.uncertainty) == (fresh.decision, fresh.uncertainty)


def test_then_and_now_stands_upright_in_a_narrow_window(user, project, write):
    use_new_data(user, write(SECOND, "next.csv"))
    user.window.resize(960, 540)
    user.qtbot.waitUntil(lambda: user.table("then_and_now_table")[0][0] == "Threshold")
    rows = user.table("then_and_now_table")
    assert rows[:2] == [["Threshold", "0.6", "0.6", "0.35"], ["Rows", "8", "10", "10"]]
    assert user["then_and_now_table"].shown_grid.rows[0][3].value == 0.35  # so it lines up with the figures
    user.qtbot.waitUntil(lambda: user["then_and_now_table"].horizontalScrollBar().maximum() == 0)
