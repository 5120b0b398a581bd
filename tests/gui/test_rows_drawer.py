"""The drawer of rows: its three heights, the reading pane, the orders, and what a reload keeps."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QPushButton

from evalgui.gui.panels.rows.rows_panel import RowsPanel
from evalgui.gui.panels.rows.worst_errors import WorstErrorsPanel
from evalgui.views.rows.listing import RowFinder
from evalgui.views.rows.selections import BandRows, ConfusionRows, WrongAnswers
from tests.examples import ANIMALS, PAYMENTS
from tests.gui.user import CONTROL, LEFT, PLAIN

Key = Qt.Key
STORY = "<b>A long story</b> " + "that goes on " * 40
MISSES = "id,label,score\n" + "".join(f"r{n},1,{n / 10000}\n" for n in range(2500)) + "x,0,0.1\n"


def current_id(user):
    table = user["rows_table"]
    return table.model().index(table.currentIndex().row(), 0).data()


def show_worst_errors(user):
    user.window.view.tab_asked.emit(WorstErrorsPanel.tab_name)
    user.wait()


def test_a_shut_drawer_counts_the_rows_without_reading_them(user, write, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(RowFinder, "find", None)
        user.open(write(PAYMENTS))
        assert (user.text("rows_title"), user.shown(name="rows_table")) == ("False negatives: 1 row", [])
        user.type("threshold_edit", "0.9")
        assert user.text("rows_title") == "False negatives: 3 rows"
    (drawer,) = user.shown(RowsPanel)
    height = user["rows_heading"].height()
    assert drawer.height() == drawer.minimumSizeHint().height()
    user.click("rows_title")
    assert (user.column(), user["rows_heading"].height()) == (list("bdg"), height)


@pytest.mark.parametrize(
    ("text", "options", "selection", "title"),
    [
        (PAYMENTS, {"threshold": 0.8, "review_threshold": 0.3}, BandRows("review"), "Band “Review”: 5 rows"),
        (ANIMALS, {}, WrongAnswers(), "Answered wrongly: 2 rows"),
    ],
)
def test_every_list_is_counted_when_shut(user, write, text, options, selection, title):
    user.open(write(text), **options)
    user.window.view.select(selection)
    user.wait()
    assert user.text("rows_title") == title
    user.click("rows_shut")
    assert user.text("rows_title") == title


def test_the_buttons_choose_the_height(at_payments):
    user, states = at_payments, ("shut", "few", "full")
    for state, parts in (("full", 2), ("few", 1), ("few", 1), ("shut", 0)):
        user.click(f"rows_{state}")
        buttons = {one: user.window.findChild(QPushButton, f"rows_{one}") for one in states}
        assert [one for one in states if buttons[one].isChecked()] == [state]
        assert len(user.shown(name="rows_table") + user.shown(name="reading_text")) == parts
        assert "rows" in buttons[state].accessibleName()


@pytest.mark.parametrize("is_multilabel", [False, True])
def test_the_label_the_score_and_the_text_of_a_wide_file_are_in_view(user, write, is_multilabel):
    names = [*(f"extra{n}" for n in range(30)), "story", "rude", "rude_score", "spam", "spam_score"]
    cells = ["1,0.12345678901234566,0,0.2", "0,0.7,1,0.4", "1,0.9,1,0.8"]
    lines = [",".join(names), *("x," * 30 + f"{STORY},{last}" for last in cells)]
    user.open(write("\n".join(lines)), **({} if is_multilabel else {"label": "rude", "score": "rude_score"}))
    if is_multilabel:
        user.click_row("class_table", 0)
    user.shown(RowsPanel)[0].setFixedWidth(560)
    user.click("cell_fn")
    table = user["rows_table"]
    assert [names[table.horizontalHeader().logicalIndex(n)] for n in range(3)] == [
        "rude",
        "rude_score",
        "story",
    ]
    assert table.columnViewportPosition(31) == 0 and table.columnWidth(30) > 150
    assert table.columnViewportPosition(30) + table.columnWidth(30) == table.viewport().width()
    assert user["rows_title"].sizeHint().width() <= user["rows_title"].width()
    path = user.save_as("out.csv")
    user.click("rows_export")
    assert path.read_text("utf-8-sig").splitlines() == lines[:2]


def test_a_row_is_read_whole_and_as_plain_text(user, write):
    user.open(write(f"id,label,score,text\na,yes,0.1,{STORY}\nb,yes,0.2,short\nc,no,0.9,short\n"))
    user.click("cell_fn")
    user.click_row("rows_table", 1)
    table = user["rows_table"]
    QTest.mouseDClick(table.viewport(), LEFT, pos=table.visualRect(table.currentIndex()).center())
    user.wait()
    assert user["reading_text"].toPlainText() == f"text\n{STORY}\n\nid: a\nlabel: yes\nscore: 0.1\n"
    assert user.text("reading_facts") == "True class: yes\nScore: 0.1\nDecision: Pass"
    assert user.text("reading_place") == "2 of 2" and not user["reading_next"].isEnabled()
    user.press(Key.Key_Escape)
    assert (user.window.view.drawer, current_id(user), QApplication.focusWidget()) == ("few", "a", table)


def test_next_and_previous_cross_the_end_of_a_page(user, write):
    user.open(write(MISSES))
    user.click("rows_full")
    assert user.text("reading_place") == "1 of 2,500"
    for _row in range(1001):  # with no pause for the next page to come
        QTest.keyClick(user["rows_table"], Key.Key_Down)
    user.wait()
    assert (user.text("reading_place"), current_id(user)) == ("1,002 of 2,500", "r1498")
    user["reading_text"].setFocus()
    for key, place in ((Key.Key_K, "1,001"), (Key.Key_Up, "1,000"), (Key.Key_J, "1,001")):
        user.press(key)
        assert user.text("reading_place") == f"{place} of 2,500"
    for name, row in (("reading_previous", "r1500"), ("reading_next", "r1499")):
        user.click(name)
        assert user["reading_text"].toPlainText().startswith(f"id: {row}\n")


@pytest.mark.parametrize("name", ["rows_table", "reading_text"])
def test_keys_in_the_drawer_never_move_the_threshold(at_payments, name):
    user = at_payments
    user.click("cell_fp")
    user.click("rows_full")
    user[name].setFocus()
    for key in (
        Key.Key_Up,
        Key.Key_Left,
        Key.Key_Down,
        Key.Key_End,
        Key.Key_Right,
        Key.Key_PageDown,
        Key.Key_Home,
    ):
        for _time in range(2):
            user.press(key)
            assert user.text("threshold_edit") == "0.5"


def test_one_can_search_at_full_height_and_go_on_to_the_rows_by_key(at_payments):
    user = at_payments
    user.click("cell_tn")
    user.click("rows_full")
    for key, modifier in (
        (Key.Key_F, CONTROL),
        (Key.Key_T, PLAIN),
        (Key.Key_H, PLAIN),
        (Key.Key_Down, PLAIN),
    ):
        user.press(key, modifier)
    assert (user.column(), current_id(user), user.text("threshold_edit")) == (list("hij"), "i", "0.5")


def test_the_row_being_read_stays_while_the_threshold_moves(at_payments):
    user = at_payments
    user.click("cell_tn")
    user.click("rows_full")
    user.press(Key.Key_J)
    user.type("threshold_edit", "0.6")
    assert (current_id(user), user.text("reading_place")) == ("h", "3 of 5")
    user.type("threshold_edit", "0")
    assert (user.text("reading_place"), user["reading_text"].toPlainText()) == ("No row to read", "")


def test_worst_first_ends_a_sort_and_is_exported(at_payments):
    user = at_payments
    user.type("threshold_edit", "0.9")
    user.click("cell_fn")
    user.click_header("rows_table", 3)
    assert (user.column(), user["rows_order"].currentText()) == (list("gbd"), "sorted by amount")
    user.choose("rows_order", "worst first")
    assert user.column() == list("gdb")
    path = user.save_as("out.csv")
    user.click("rows_export")
    assert [line[0] for line in path.read_text("utf-8").splitlines()[1:]] == list("gdb")
    user.click_header("rows_table", 3)
    assert user.column() == list("gbd")


def reload(user):
    user.press(Key.Key_F5)


def change_rates(user):
    user.window.set_preference("rates", "decimals")
    user.wait()


@pytest.mark.parametrize("again", [reload, change_rates])
@pytest.mark.parametrize(("order", "row"), [("most confident first", "r999"), ("sorted by id", "r2348")])
def test_the_list_and_the_place_are_kept(user, write, again, order, row):
    user.open(write(MISSES), threshold=0)
    user.click("cell_tp")
    user.type("rows_search", "r")
    if order == "most confident first":
        user.choose("rows_order", order)
    else:
        user.click_header("rows_table", 0)
    user["rows_table"].scrollToBottom()
    user.wait()
    user.click_row("rows_table", 1500)
    top = user["rows_table"].rowAt(0)
    again(user)
    assert (user.text("rows_title"), user.text("rows_search")) == ("True positives: 2,500 rows", "r")
    assert (user["rows_order"].currentText(), current_id(user)) == (order, row)
    assert user["rows_table"].rowAt(0) == top > 1400


def test_a_reload_keeps_what_still_exists(at_payments, write):
    user = at_payments
    user.click("cell_tn")
    user.click_header("rows_table", 3)
    user.click_row("rows_table", 2)
    user.press(Key.Key_Return)
    write(PAYMENTS + "k,no,0.2,1,new\n")
    reload(user)
    assert (user.column(), current_id(user)) == (list("kjfih"), "i")
    assert QApplication.focusWidget() is user["rows_table"]
    write("id,label,score,amount\na,yes,0.9,1\nb,no,0.1,2\nc,no,0.3,3\n")
    reload(user)
    assert (user.column(), user.text("reading_place")) == (list("bc"), "2 of 2")
    write("id,label,score\na,yes,0.9\nb,no,0.1\nc,no,0.3\n")
    reload(user)
    assert (user.column(), user["rows_order"].currentText()) == (list("cb"), "nearest the threshold first")


def test_a_reload_finds_the_classes_and_the_notice_again(user, write):
    user.open(write("label,predicted\nb,b\nc,d\nd,d\nc,c\nb,c\n"))
    user.window.view.select(ConfusionRows(1, 2))
    write("label,predicted\na,a\nb,b\nc,d\nd,d\nc,c\nb,c\n")
    reload(user)
    assert user.table("rows_table") == [["c", "d"]]
    user.open(write("id,label,score\na,1,NA\nb,1,.2\nc,1,NA\nd,0,.3\ne,1,.8\n"))
    user.click("Show rows")
    user.click_row("rows_table", 1)
    reload(user)
    assert (user.column(), current_id(user)) == (["a", "c"], "c")


def test_another_file_starts_afresh(at_payments, write):
    user = at_payments
    user.click("cell_tn")
    user.choose("rows_order", "most confident first")
    user.type("rows_search", "th")
    user.click_header("rows_table", 3)
    user.click("rows_full")
    user.open(write(PAYMENTS, "other.csv"))
    assert (user.column(), user.text("rows_search"), user.window.view.drawer) == (["g"], "", "few")
    user.click("cell_tn")
    assert user.column() == list("fhij") and not user["rows_table"].currentIndex().isValid()


def test_the_worst_errors_lead_to_the_same_row_in_the_drawer(at_payments):
    user = at_payments
    user.type("threshold_edit", "0.2")
    user.click("cell_fp")
    user.type("rows_search", "third")
    user.click("rows_shut")
    show_worst_errors(user)
    assert [row[0] for row in user.table("worst_fp_table")] == list("cefh")
    assert user.text("worst_fn_none") == "There are no misses at this threshold."
    user.read_row("worst_fp_table", 2)
    assert (user.column(), current_id(user), user.text("reading_place")) == (list("cefh"), "f", "3 of 4")
    assert user["rows_order"].currentText() == "worst first"
    user.press(Key.Key_Escape)
    user.read_row("worst_fp_table", 1)
    assert current_id(user) == "e"
    user.press(Key.Key_Escape)
    user.type("threshold_edit", "0.9")
    assert [row[0] for row in user.table("worst_fn_table")] == list("gdb")
    assert user.window.view.drawer == "shut" and user.shown(name="worst_fp_none")


def test_a_worst_error_beyond_the_first_page_is_opened(user, write):
    user.open(write(MISSES))
    show_worst_errors(user)
    user["worst_fn_table"].scrollToBottom()
    user.wait()
    user.read_row("worst_fn_table", 1700)
    assert (current_id(user), user.text("reading_place")) == ("r1700", "1,701 of 2,500")
