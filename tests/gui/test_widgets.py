"""The tables, tabs and buttons that every panel is made of."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel, QPushButton

from evalgui.gui.widgets.glimpse_list import GlimpseList
from evalgui.gui.widgets.grid_view import GridView
from evalgui.gui.window.welcome import WelcomePanel
from evalgui.views.grid import Entry, Grid
from tests.examples import ANIMALS, PAYMENTS, POSTS

LONG_NAME = "first degree atrioventricular block"


def shown_table(qtbot, width, entries):
    table = GridView("table")
    qtbot.addWidget(table)
    table.resize(width, 100)
    table.show()
    table.show_grid(Grid(["a", "b", "c"], [entries]))
    return table


def is_whole(table, column):
    return table.sizeHintForColumn(column) <= table.columnWidth(column)


def test_a_long_name_gives_way_to_the_numbers(qtbot):
    table = shown_table(qtbot, 280, [Entry(LONG_NAME), Entry("0.1234", 0.1234), Entry("0.5678", 0.5678)])
    assert table.horizontalHeader().length() <= table.viewport().width()
    assert [is_whole(table, column) for column in range(3)] == [False, True, True]
    assert LONG_NAME in table.model().index(0, 0).data(Qt.ItemDataRole.ToolTipRole)


def test_a_number_that_grows_during_a_drag_stays_whole(qtbot):
    table = shown_table(qtbot, 240, [Entry("now"), Entry("0.5", 0.5), Entry("7", 7)])
    table.update_row(0, [Entry("now"), Entry("0.123456789012", 0.123456789012), Entry("7", 7)])
    assert is_whole(table, 1)


def test_tabs_close_up_before_they_scroll(user, write):
    user.open(write(ANIMALS))
    tabs = user["tabs"]
    bar = tabs.tabBar()
    tabs.setFixedWidth(bar.sizeHint().width() - 60)
    user.wait()
    assert max(bar.tabRect(index).right() for index in range(bar.count())) < tabs.width()


def test_enter_presses_the_button_that_has_the_focus(at_payments):
    user = at_payments
    user.goal("Screening")
    user.click(next(button for button in user.shown(QPushButton) if "≥ " in button.text()))
    QTest.keyClick(user.button("Remove"), Qt.Key.Key_Return)
    user.wait()
    assert user.window.session.choices.rule().goal.requirements == ()


def test_recent_files_are_told_apart_by_their_folders(user, write):
    user.open(write(PAYMENTS))
    welcome = user.window.findChild(WelcomePanel)
    welcome.show()
    assert str(user.folder) in [label.text() for label in welcome.findChildren(QLabel)]


def test_the_overview_narrows_with_the_window(user, write):
    user.open(write(ANIMALS))
    user.window.resize(user.window.minimumSize())
    user.wait()
    table, tabs = user["class_table"], user["tabs"]
    assert table.mapToGlobal(table.rect().topRight()).x() < tabs.mapToGlobal(tabs.rect().topLeft()).x()


def test_the_labels_stand_right_beneath_their_threshold(user, write):
    user.open(write(POSTS))
    table, box = user["class_table"], user["all_thresholds_edit"]
    assert table.mapToGlobal(table.rect().topLeft()).y() - box.mapToGlobal(box.rect().topLeft()).y() < 90


def test_a_second_file_leaves_the_keys_in_its_tab(at_payments, write):
    user = at_payments
    user.browse_to(write(PAYMENTS, "later.csv"))
    user.pick(user.window.menuBar().actions()[0].menu(), "Try on a seco")
    assert user["tabs"].isAncestorOf(user.window.focusWidget())


def test_rows_keep_room_for_an_exponent(user, write):
    rows = f"1,0.9,0.985567306368393,{'x' * 200}\n1,0.2,0.985567306368393,x\n0,0.1,1.99122500572108e-05,x\n"
    user.open(write(f"label,score,other,text\n{rows}"), score="score")
    user.click("cell_tp")
    user.click("cell_tn")
    assert user.column(2) == ["1.99122500572108e-05"] and is_whole(user["rows_table"], 2)


def test_a_click_on_a_ticked_round_box_leaves_it_ticked(qtbot):
    names = GlimpseList("Classes", "classes")
    qtbot.addWidget(names)
    names.offer_glimpses({"Good": "", "Bad": ""}, ["Bad"])
    names.set_takes_one(True)
    for line, name in ((1, "Bad"), (0, "Good")):
        place = names.visualItemRect(names.item(line)).center()
        qtbot.mouseClick(names.viewport(), Qt.MouseButton.LeftButton, pos=place)
        assert names.checked == (name,)
