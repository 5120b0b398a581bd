"""A fraud analyst: a miss costs its amount, 0.2% is fraud, and 500 of 200,000 a day can be reviewed."""

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication

from evalgui.analysis.projects.project_opening import analyse_project, read_project
from evalgui.report.json_report import json_report
from tests.gui.user import CONTROL, Keyboard

Key = Qt.Key
GOAL = "Least cost within a review budget"
AMOUNT = 2  # its column


@pytest.fixture
def payments(user, tmp_path):
    """Six months, in the last of which fraud looks ordinary and ordinary payments score higher."""
    size, random = 30_000, np.random.default_rng(0)
    times = pd.date_range("2025-01-01", "2025-06-30 23:00", size).floor("s")
    fraud, is_late = random.random(size) < 0.03, times.month == 6
    signal = random.normal(size=size) + np.where(fraud, 3 - is_late, 0.8 * is_late)
    frame = pd.DataFrame(
        {
            "transaction_id": np.arange(size),
            "paid_at": times,
            "amount": random.lognormal(3.6 + fraud, 1).round(2),
            "is_fraud": fraud.astype(int),
            "score": (1 / (1 + np.exp(8 - 3 * signal))).round(9),
        }
    )
    frame.to_csv(tmp_path / "payments.csv", index=False)
    user.browse_to(tmp_path / "payments.csv")
    user.press(Key.Key_O, CONTROL)
    return frame


def best_threshold(payments):
    """By brute force: the strictest threshold that saves most within the budget."""
    rows, share = payments.sort_values("score", ascending=False), payments.is_fraud.mean()
    flags = 200_000 * np.where(rows.is_fraud, 0.002 / share, 0.998 / (1 - share)).cumsum() / len(rows)
    saved = (rows.amount * rows.is_fraud).cumsum().to_numpy()
    return rows.score.iloc[saved[flags <= 500].argmax()]


def check_misses(user, payments):
    missed = payments.amount[(payments.is_fraud == 1) & (payments.score < best_threshold(payments))]
    assert float(user.text("threshold_edit")) == best_threshold(payments)
    assert list(map(float, user.column(AMOUNT)[:10])) == missed.nlargest(10).tolist()


def check_months(user):
    told = user["segments_notes"].toolTip()
    assert "The model ranks worse in 2025-06:" in told and "≤ 500” is clearly not met in 2025-06." in told


def check_project(user, path, payments):
    assert not user.window.saver.is_unsaved
    report = json_report(analyse_project(read_project(path)).compute())
    assert report["models"]["score"]["threshold"] == best_threshold(payments)
    assert report["models"]["score"]["metrics"]["flagged_per_day"] <= 500
    assert list(report["segments"]) == [f"2025-0{month}" for month in range(1, 7)]


def test_by_mouse(user, payments):
    user.click("costs_button")
    picker = next(one for one in user.shown(QAbstractButton) if one.accessibleName() == "Choose a column")
    user.pick(picker.menu(), "amount")
    user.type("prevalence_edit", "0.2%")
    user.type("volume_edit", "200,000")
    user.goal(GOAL)
    user.click(next(one for one in user.shown(QAbstractButton) if one.text().startswith("flags a day")))
    user.type(QApplication.activePopupWidget().limit, "500")

    user.click("cell_fn")
    user.click_header("rows_table", AMOUNT)
    check_misses(user, payments)

    user.tab("Segments")
    user.click("By “paid_at”")
    check_months(user)
    user.click("segments_plot_0", user.at("segments_plot_0", 5, 0.002))
    assert user.text("focused_segment") == "Only paid_at: 2025-06" and "not met" in user.text(
        "threshold_verdict"
    )
    user.click("all_rows_button")


def enter(user, widget, text):
    QTest.keyClicks(widget, text)
    QTest.keyClick(widget, Key.Key_Return)
    user.wait()


def pick_by_arrows(user, menu, text):
    for _action in menu.actions():
        QTest.keyClick(menu, Key.Key_Down)
        if menu.activeAction().text() == text:
            QTest.keyClick(menu, Key.Key_Return)
            return user.wait()
    pytest.fail(f"the menu lacks {text}")


def test_by_keyboard_alone(user, payments):
    keys = Keyboard(user)
    user.press(Key.Key_K, CONTROL)
    assert keys.focus is user["cost_fn"]
    enter(user, keys.focus, "amount")
    for name, text in (("prevalence_edit", "0.2%"), ("volume_edit", "200000")):
        enter(user, keys.tab_to(name), text)
    menu = keys.tab_to("Choose it for me").menu()
    menu.popup(QPoint(20, 20))  # as Space does, but without waiting for the menu to close
    pick_by_arrows(user, menu, GOAL)
    QTest.keyClick(keys.tab_to("flags a day*"), Key.Key_Space)
    enter(user, QApplication.activePopupWidget().focusWidget(), "500")

    keys.tab_to("cell_fn")
    user.press(Key.Key_Space)
    table = keys.tab_to("rows_table")
    for _column in range(table.horizontalHeader().visualIndex(AMOUNT)):
        user.press(Key.Key_Right)
    # The system, not Qt, turns the Menu key into this event.
    QApplication.sendEvent(table, QContextMenuEvent(QContextMenuEvent.Reason.Keyboard, QPoint(), QPoint()))
    pick_by_arrows(user, QApplication.activePopupWidget(), "Sort descending")
    check_misses(user, payments)

    user.press(Key.Key_G, CONTROL)
    keys.tab_to("By “paid_at”")
    user.press(Key.Key_Space)
    check_months(user)
    keys.tab_to("segments_plot_0")
    for key in (Key.Key_End, Key.Key_Return):
        user.press(key)
    assert user.text("focused_segment") == "Only paid_at: 2025-06"
    user.press(Key.Key_Up, Qt.KeyboardModifier.AltModifier)

    path = user.save_as("review.evalgui")
    user.press(Key.Key_S, CONTROL)
    check_project(user, path, payments)
