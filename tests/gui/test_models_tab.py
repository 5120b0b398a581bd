"""The Models tab, by mouse and keys."""

import threading

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QDialog, QPushButton

import evalgui
from evalgui.analysis.comparison import pairs
from tests.gui.user import CONTROL
from tests.models_example import BOTH, MODELS, scores_file


@pytest.fixture
def at_models(user, write):
    user.open(write(MODELS), **BOTH)
    user.tab("Models")
    return user


@pytest.fixture
def at_one(user, write):
    user.open(write(MODELS), score="old")
    user.tab("Models")
    return user


def page(user, name):
    user.click(f"models_{name}_button")


def table(user, name):
    return user.table(f"models_{name}")


def column(user, header):
    rows = table(user, "table")
    return [row[user["models_table"].headers.index(header)] for row in rows]


def edit(user, *texts):
    user.pick(user["models_edit"].menu(), *texts)


def drawn(user):
    return [one.name.split(" (")[0] for one in user["models_roc_plot"].plot.series if one.name]


def click_cell(user, name, row, column):
    view = user[name]
    user.click(view.viewport(), view.visualRect(view.model().index(row, column)).center())


def test_nothing_is_compared_until_the_tab_opens_and_a_drag_compares_nothing_again(user, write, monkeypatch):
    threads, compare = [], pairs.compare_aucs
    monkeypatch.setattr(
        pairs, "compare_aucs", lambda *a: threads.append(threading.current_thread()) or compare(*a)
    )
    user.open(write(MODELS), **BOTH)
    assert not threads
    user.tab("Models")
    assert user.text("models_verdict").startswith("Too close to tell: the gap between “new” (AUC 0.9583)")
    picture = user["models_roc_plot"].plot
    user.type("threshold_edit", "0.8")
    assert user["models_roc_plot"].plot is picture
    assert [(m.x, m.y) for m in user["models_roc_plot"].markers] == [(0, 0.5)]
    assert len(threads) == 1 and threads[0] is not threading.main_thread()


def test_the_legend_switches_curves_on_screen_and_in_the_figure(at_models):
    user, legend = at_models, at_models["models_legend"]
    assert drawn(user) == ["old", "new"]
    user.click(legend.viewport(), legend.visualRect(legend.model().index(0, 0)).center())
    assert drawn(user) == ["new"] and not user["models_roc_plot"].markers
    named = [(one.name, one.colour) for one in user["models_pr_plot"].figure().plot.series if one.name]
    assert named == [("new (AP 0.9500)", 1)]
    QTest.keyClick(legend, Qt.Key.Key_Space)
    assert drawn(user) == ["old", "new"]


def test_a_press_on_a_curve_takes_its_model_and_threshold_in_one_step(at_models):
    user = at_models
    user.drag(user["models_roc_plot"], user.at("models_roc_plot", 1 / 6, 1))
    assert (user["target_choice"].currentText(), user.cells) == ("new", (4, 1, 0, 5))
    user.undo()
    assert (user["target_choice"].currentText(), user.cells) == ("old", (2, 2, 2, 4))


def test_each_model_has_its_own_threshold_until_one_goal_sets_all(at_models):
    user = at_models
    page(user, "table")
    user.click_row("models_table", 1)
    user.type("threshold_edit", "0.7")
    assert (column(user, "Threshold"), column(user, "TP")) == (["≥ 0.5", "≥ 0.7"], ["2", "3"])
    user.pick(user["models_match"].menu(), "Same recall")
    assert (column(user, "Recall"), column(user, "FP")) == (["0.7500"] * 2, ["2", "0"])
    user.goal("Best F1", name="models_goal")
    assert column(user, "Threshold") == ["≥ 0.2", "≥ 0.45"]
    user.undo()
    user.undo()
    assert column(user, "Threshold") == ["≥ 0.5", "≥ 0.7"]


def test_a_goal_chosen_on_the_left_is_offered_for_all(at_models):
    user = at_models
    user.goal("Best F1")
    user.click("Give all models this goal")
    page(user, "table")
    assert column(user, "Threshold") == ["≥ 0.2", "≥ 0.45"]
    assert "Give all models this goal" not in [one.text() for one in user.shown(QPushButton)]


def test_a_reversed_model_is_named_and_turned_with_one_click(user, write):
    user.open(write(MODELS + 3 * MODELS.partition("\n")[2]), **BOTH)  # enough rows to rule out chance
    user.tab("Models")
    edit(user, "Add “falling”")
    assert user.text("models_verdict").startswith("The direction of “falling” looks reversed")
    user.click("models_reverse")
    page(user, "table")
    assert column(user, "Threshold") == ["≥ 0.5", "≥ 0.5", "≤ 0.5"]
    assert "reversed" not in user.text("models_verdict") and not user.shown(name="models_reverse")
    edit(user, "Remove", "old")
    edit(user, "Lower means", "new")
    assert (column(user, "Model"), column(user, "AUC")) == (["new", "falling"], ["0.0417", "0.7917"])


def test_swap_sets_click_through_and_follow_the_threshold(at_models):
    user = at_models
    page(user, "swaps")
    assert [row[:4] for row in table(user, "swaps")] == [
        ["Passed by both", "3", "0", "3"],
        ["Passed by “old” only", "3", "2", "1"],
        ["Passed by “new” only", "3", "1", "2"],
        ["Passed by neither", "1", "1", "0"],
    ]
    click_cell(user, "models_swaps", 2, 3)
    assert user.column() == ["e", "f"]
    click_cell(user, "models_swaps", 1, 2)
    assert user.column() == ["d", "c"] and "Passed by “old” only, yes" in user.text("rows_title")
    user.type("threshold_edit", "0.4")
    assert (table(user, "swaps")[1][2], user.column()) == ("1", ["d"])


def test_the_test_of_ap_waits_to_be_asked(at_models):
    user = at_models
    page(user, "tests")
    assert table(user, "tests")[0][:3] == ["old", "new", "-0.1667"]
    user.choose("models_test", "Recall")
    assert table(user, "tests")[0][:6] == ["old", "new", "1", "2", "-0.2500", "-0.8848"]
    user.choose("models_test", "Average precision")
    user.click("Run the bootstrap")
    assert table(user, "tests")[0][2] == "-0.1571" and "1,000 samples" in user.text("models_notes")


def test_slow_work_can_be_stopped_and_started_again(user, write, monkeypatch):
    compare, may_end = pairs.compare_aucs, threading.Event()

    def slow(*arguments):
        while not may_end.wait(0.01):
            arguments[-1](0.5)
        return compare(*arguments)

    user.open(write(MODELS), **BOTH)
    monkeypatch.setattr(pairs, "compare_aucs", slow)
    with monkeypatch.context() as impatient:
        impatient.setattr(user, "wait", lambda: None)
        user.tab("Models")
        user.qtbot.waitUntil(lambda: any(one.text() == "Cancel" for one in user.shown(QPushButton)))
    user.click("Cancel")
    assert user.text("models_verdict") == ""
    may_end.set()
    user.click("Start again")
    assert user.text("models_verdict").startswith("Too close") and drawn(user) == ["old", "new"]


def test_a_tally_shows_curves_and_says_why_it_has_no_tests(user, write, tmp_path):
    user.open(evalgui.tally(write(MODELS), tmp_path / "tally.parquet", label="label", **BOTH))
    user.tab("Models")
    assert drawn(user) == ["old", "new"] and "row by row" in user.text("models_verdict")
    page(user, "paper")
    assert table(user, "paper")[1][3].startswith("0.9583 (")
    page(user, "swaps")
    assert not user.shown(name="models_swaps")
    edit(user, "Remove", "old")
    assert user.cells == (3, 1, 1, 5)
    user.press(Qt.Key.Key_L, CONTROL)
    assert [scores(user).item(index).text() for index in range(scores(user).count())] == ["new", "old"]
    user.click("Cancel")
    user.click("Add “old”")
    assert "row by row" in user.text("models_verdict")


def test_a_joined_file_is_undone_and_kept_in_a_project(at_one, write):
    user = at_one
    user.type("threshold_edit", "0.8")
    user.browse_to(write(scores_file("falling", "id,score"), "b.csv"))
    user.click("Add from a file…")
    edit(user, "Lower means", "score")
    page(user, "table")
    shown = table(user, "table")
    assert column(user, "Threshold") == ["≥ 0.8", "≤ 0.5"]
    project = user.save_as("work.evalgui")
    user.press(Qt.Key.Key_S, CONTROL)
    user.undo()
    user.undo()
    assert not user.shown(name="models_table") and user.cells == (2, 0, 2, 6)
    user.window.opener.open_project(project)
    user.wait()
    assert table(user, "table") == shown


def scores(user):
    return user["columns_dialog"].form.scores


def tick(user, name):
    view = scores(user)
    (item,) = view.findItems(name, Qt.MatchFlag.MatchExactly)
    view.scrollToItem(item)
    user.click(view.viewport(), view.visualItemRect(item).center())


def test_an_unclear_id_and_score_are_asked_for(user, write):
    user.open(write(MODELS.replace("id,", "code,")), score="old")
    user.tab("Models")
    lines = (f"{line},x,{index / 7}" for index, line in enumerate(scores_file().splitlines()[1:]))
    user.browse_to(write("\n".join(["code,first,ward,second", *lines]), "b.csv"))
    user.click("Add from a file…")
    assert "which column is the ID" in user.text("columns_reason")
    user.choose("joined_on", "code")
    user.click("columns_apply")
    assert "which column of b.csv is the score" in user.text("columns_reason")
    tick(user, "first")
    user.click("columns_apply")
    assert drawn(user) == ["old", "first"] and not user.shown(QDialog)


def test_a_joined_file_in_another_encoding(at_one, write):
    user = at_one
    user.browse_to(write(scores_file(header="id,得分"), "b.csv", "gb18030"))
    user.click("Add from a file…")
    user.choose("joined_encoding", "GB18030")
    user.click("columns_apply")
    assert drawn(user) == ["old", "得分"]


def test_the_columns_dialog_keeps_adds_and_removes_joined_files(user, write):
    user.open(write(MODELS), score="old", join=write(scores_file(header="id,p"), "b.csv"), threshold=0.8)
    user.tab("Models")
    user.press(Qt.Key.Key_L, CONTROL)
    assert scores(user).checked == ("old", "p")
    user.browse_to(write(scores_file("falling", "id,p"), "c.csv"))
    user.click("Scores from another file…")
    tick(user, "p (c.csv)")
    user.click(user.shown(name="joined_remove")[0])
    assert scores(user).checked == ("old", "p")
    user.click("columns_apply")
    page(user, "table")
    assert (column(user, "AUC"), column(user, "Threshold")) == (["0.7917", "0.2083"], ["≥ 0.8", "≥ 0.5"])


def test_the_tab_key_goes_round_the_whole_window_in_reading_order(at_models):
    user, stops = at_models, []
    user.click("rows_few")
    user["threshold_slider"].setFocus()
    while "threshold_slider" not in stops and len(stops) < 80:
        QTest.keyClick(user.window.focusWidget(), Qt.Key.Key_Tab)
        stops.append(user.window.focusWidget().objectName())
    wanted = ["models_edit", "models_legend", "rows_table", "target_choice", "threshold_edit", "cell_tp"]
    assert [name for name in stops if name in wanted] == wanted
