"""A file of two columns keeps the window simple. Whoever adds a control here must take another away."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QComboBox,
    QDialog,
    QHeaderView,
    QLineEdit,
    QTabBar,
    QWidget,
)

from evalgui.gui.widgets.slider import Slider

_KINDS = QAbstractButton, QAbstractItemView, QComboBox, QLineEdit, Slider


def controls(top):
    """Name all that can be clicked or typed in. Each tab counts."""
    shown = [one for one in top.findChildren(QWidget) if one.isVisible() and one.window() is top]
    bars = [one for one in shown if isinstance(one, QTabBar)]
    tabs = [bar.tabText(at) for bar in bars for at in range(bar.count()) if bar.isTabVisible(at)]
    others = [one for one in shown if isinstance(one, _KINDS) and not isinstance(one, QHeaderView)]
    return tabs + [one.property("text") or one.objectName() for one in others]


def commands(window):
    entries = (one for menu in window.menuBar().actions() for one in menu.menu().actions())
    return [one.text() for one in entries if one.isVisible() and not one.isSeparator()]


@pytest.fixture
def newcomer(user, write):
    user.window.resize(1366, 740)
    rows = (f"{int(row % 7 + row // 20 > 8)},{row / 200}\n" for row in range(200))
    user.open(write("label,score\n" + "".join(rows)))
    user.window.view.set_drawer("shut")  # as on a laptop's screen
    return user


def test_the_window_and_its_menus_are_small(newcomer):
    assert len(controls(newcomer.window)) <= 36
    assert len(commands(newcomer.window)) <= 35
    assert (newcomer.page, newcomer.notices) == ("Curves", "")


@pytest.mark.parametrize(("button", "most"), [("Columns…", 12), ("Report…", 7)])
def test_the_dialogs_are_small(newcomer, button, most):
    newcomer.click(button)
    (dialog,) = newcomer.shown(QDialog)
    assert len(controls(dialog)) <= most


def test_controls_come_when_they_have_a_use(newcomer, write):
    before = controls(newcomer.window)
    newcomer.press(Qt.Key.Key_Right)
    newcomer.click("+")
    newcomer.click("rows_few")
    assert {"Lock", "Reset", "rows_shut"} <= set(controls(newcomer.window)) - set(before)
    assert "O&verview of all classes" not in commands(newcomer.window)
    newcomer.open(write("label,p_a,p_b,p_c\na,0.8,0.1,0.1\nb,0.1,0.8,0.1\nc,0.1,0.1,0.8\n", "classes.csv"))
    newcomer.choose("target_choice", "a")
    assert "+ Filter" in controls(newcomer.window) and "O&verview of all classes" in commands(newcomer.window)
