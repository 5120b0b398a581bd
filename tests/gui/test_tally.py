"""Making a tally in the window, and what the window offers on one."""

import importlib
import threading

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QMenu, QPushButton

import evalgui
from evalgui.gui.dialogs import tally_dialog
from evalgui.tables import memory
from tests.examples import ANIMALS, PAYMENTS
from tests.gui.test_keeping import answer
from tests.gui.user import CONTROL

SHOPS = "label,score,amount,shop\n1,0.9,10,1\n0,0.8,20,2\n1,0.3,40,2\n0,0.1,80,1\n"


def ask_for_a_tally(user):
    user.pick(user.window.menuBar().actions()[0].menu(), "&Make a tally")


def choose_files(user, monkeypatch, *paths):
    monkeypatch.setattr(QFileDialog, "getOpenFileNames", lambda *_: (list(map(str, paths)), ""))
    user.click("Files…")


def cost_menu(user):
    picker = next(one for one in user.shown(QPushButton) if one.accessibleName() == "Choose a column")
    return picker.findChild(QMenu)


def offered_costs(user):
    menu = cost_menu(user)
    menu.aboutToShow.emit()
    return {action.text(): action.isEnabled() for action in menu.actions() if action.text()}


@pytest.fixture(scope="module", autouse=True)
def engine_loaded():
    """On a busy computer, importing these takes longer than `User` waits."""
    for name in ("duckdb", "pandas", "pyarrow.dataset"):
        importlib.import_module(name)


@pytest.fixture
def huge(write, monkeypatch):
    """A file whose first rows fit in memory, and no more."""
    monkeypatch.setattr(
        memory, "shortage", lambda needed: {"needed": 9.0, "free": 1.0} if needed > 100_000 else None
    )
    return write("label,score,amount\n" + "1,0.9,10\n0,0.8,20\n1,0.3,40\n0,0.1,80\n" * 10_000, "huge.csv")


def test_a_file_that_cannot_fit_opens_as_a_tally_with_the_same_choices(user, huge):
    user.open(huge, lower_is_positive=True, cost="fp=1,fn=amount", threshold=0.3, cluster="amount")
    assert "9.0 GB of memory" in user.text("tally_reason")
    assert "no clusters" in user.text("tally_remark")
    user.click("Make the tally")
    assert user.window.windowTitle() == "huge.tally.parquet – evalgui"
    assert (user.cells, user.text("cost_readout")) == ((10_000,) * 4, "110,000")
    assert user.text("roc_auc_readout") == "0.2500"


def test_a_join_that_cannot_fit_is_told_and_no_tally_is_offered(user, huge):
    user.open(huge, first_of="amount")
    assert "9.0 GB of memory" in user.problem()
    assert not user.shown(name="tally_dialog")


def test_unsaved_work_is_asked_about_before_the_tally_opens(at_payments):
    user = at_payments
    user.press(Qt.Key.Key_P, CONTROL)
    ask_for_a_tally(user)
    user.click("Make the tally")
    answer(user, "Cancel")
    assert user.window.session.analysis.basis.table.name == "in.csv"
    ask_for_a_tally(user)
    user.click("Make the tally")
    answer(user, "Don't save")
    user.wait()
    assert (user.window.windowTitle(), user.cells) == ("in.tally-2.parquet – evalgui", (3, 2, 1, 4))


def test_chosen_files_in_another_encoding_with_a_class_that_comes_late(user, write, monkeypatch):
    first = write("结果,p\n" + "甲,0.2\n" * 3, "a.csv", "gb18030")
    second = write("结果,p\n乙,0.7\n甲,0.9\n", "b.csv", "gb18030")
    ask_for_a_tally(user)
    assert not user["tally_start"].isEnabled()
    choose_files(user, monkeypatch, first, second)
    assert user.text("tally_data") == "a.csv and 1 more file"
    assert "another encoding" in user.text("tally_problem")
    user.choose("encoding_choice", "GB18030")
    form = user["tally_dialog"].form
    user.choose(form.label, "结果")
    form.scores.offer(["结果", "p"], ["p"])
    form.positive.setEditText("丙")
    user.click("Make the tally")
    assert "has no class “丙”" in user.text("tally_problem")
    form.positive.setEditText("乙")
    user.save_as("both.v2")
    user.click("Change…")
    user.click("Make the tally")
    assert (user.window.windowTitle(), user.cells) == ("both.v2.parquet – evalgui", (1, 1, 0, 3))


def test_tallies_are_combined(user, write, tmp_path, monkeypatch):
    days = [evalgui.tally(write(PAYMENTS), tmp_path / f"{day}.parquet") for day in "ab"]
    ask_for_a_tally(user)
    choose_files(user, monkeypatch, days[0])
    assert "is already a tally" in user.text("tally_problem")
    choose_files(user, monkeypatch, *days)
    user.click("Make the tally")
    assert user.cells == (6, 4, 2, 8)


def test_a_file_of_many_classes_opens_one_against_the_rest(user, write):
    user.open(write(ANIMALS))
    user.window.view.show_target("fox")
    ask_for_a_tally(user)
    user.click("Make the tally")
    assert "no confusion matrix of all classes" in user.notices
    assert user.cells == (2, 0, 1, 4)


def test_cancelling_leaves_no_file(at_payments, monkeypatch):
    user, cancelled, save = at_payments, threading.Event(), tally_dialog.save_tally

    def save_slowly(request, path, progress):
        def wait_halfway(share):
            if share > 0.5:
                cancelled.wait()
            progress(share)

        return save(request, path, wait_halfway)

    monkeypatch.setattr(tally_dialog, "save_tally", save_slowly)
    ask_for_a_tally(user)
    user["tally_start"].click()
    user["tally_dialog"].reject()
    cancelled.set()
    user.wait()
    assert [path.name for path in user.folder.iterdir() if path.is_file()] == ["in.csv"]
    assert user.window.session.analysis.basis.table.name == "in.csv"


def test_costs_come_only_from_summed_amounts(user, write, tmp_path):
    user.open(write(SHOPS))
    ask_for_a_tally(user)
    form = user["tally_dialog"].form
    user.choose(form.segments, "shop")
    user.choose(form.amount, "amount")
    user.click("Make the tally")
    user.click("costs_button")
    assert offered_costs(user) == {"amount": True, "A multiple of": True}
    user.pick(cost_menu(user), "amount")
    assert user.text("cost_readout") == "40"
    user.type("cost_fn", "shop")
    assert (user.window.session.choices.costs, user.window.session.choices.split.column) == (
        {"fn": "amount"},
        "shop",
    )

    user.open(evalgui.tally(write(SHOPS), tmp_path / "plain.parquet", by="shop"))
    assert offered_costs(user) == {"This tally has no sums of a column; make it again with an amount": False}


def test_an_id_is_not_offered_as_a_cost(user, write):
    user.open(write(SHOPS.replace("shop", "shop_id")))
    user.click("costs_button")
    assert offered_costs(user) == {"amount": True, "A multiple of": True}


def test_a_bare_number_over_one_is_a_percentage_of_positives(at_payments):
    user = at_payments
    user.click("costs_button")
    for typed, shown in (("2", "2%"), ("1", "1%"), ("0.2", "20%"), ("0.2%", "0.2%")):
        user.type("prevalence_edit", typed)
        assert user.text("prevalence_edit") == shown
        remarks = [label.text() for label in user.shown(name="prevalence_remark")]
        assert remarks == ["0.2 was read as 20%; for a percentage, type 0.2%."] * (typed == "0.2")
    user.type("volume_edit", "200000")
    assert user.text("volume_edit") == "200,000"


def test_a_threshold_inside_a_group_moves_and_the_bounds_are_told(user, write, tmp_path):
    scores = [index / 100 for index in range(100)]
    rows = write(
        "label,score\n" + "".join(f"{int(i % 3 == 0 or i > 80)},{p}\n" for i, p in enumerate(scores))
    )
    user.open(evalgui.tally(rows, tmp_path / "coarse.parquet", coarsen=4))
    assert "only known to lie between" in user.notices
    user.type("threshold_edit", "0.3")
    used = float(user.text("threshold_edit"))
    assert used > 0.3
    assert sum(user.cells[:2]) == sum(score >= used for score in scores)


def test_reading_again_keeps_the_notices_of_inference(user, write):
    user.open(write("label,p0\n0,0.9\n1,0.2\n0,0.4\n1,0.6\n"))
    user.press(Qt.Key.Key_F5)
    assert "named after it" in user.notices
