"""A moderator, in Chinese: 90% precision for each label, the false alarms, and the thresholds exported."""

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from evalgui.messages import _
from tests.gui.user import CONTROL, Keyboard

LABELS = ["广告", "辱骂", "诈骗"]
Key = Qt.Key


@pytest.fixture
def posts(user, tmp_path):
    """Synthetic posts, saved as a Chinese Excel saves CSV, and open in the window."""
    random, size = np.random.default_rng(1), 1500
    frame = pd.DataFrame({"内容": [f"第{number}条帖子" for number in range(size)]})
    for name, share in zip(LABELS, (0.2, 0.1, 0.05), strict=True):
        truth = random.random(size) < share
        frame[name] = np.where(truth, "是", "否")
        frame[f"{name}_概率"] = (1 / (1 + np.exp(2 - 3 * truth - random.normal(size=size)))).round(4)
    frame.to_csv(tmp_path / "审核.csv", index=False, encoding="gb18030")
    user.window.set_preference("language", "zh_CN")
    user.wait()
    user.browse_to(tmp_path / "审核.csv")
    user.press(Key.Key_O, CONTROL)
    user.choose("encoding_choice", "GB18030")
    user.click("显示结果")
    return frame


def best_threshold(posts, name):
    """Of the thresholds with 90% precision, the highest that catches the most."""
    truth, scores = posts[name] == "是", posts[f"{name}_概率"]
    allowed = [cut for cut in scores.unique() if truth[scores >= cut].mean() >= 0.9 - 1e-12]
    return max(allowed, key=lambda cut: (truth[scores >= cut].sum(), cut))


def false_alarms(posts, name):
    flagged = posts[f"{name}_概率"] >= best_threshold(posts, name)
    return set(posts["内容"][flagged & (posts[name] == "否")])


def check_export(path, posts):
    saved = pd.read_csv(path, encoding="utf-8-sig").set_index("标签")["阈值"]
    assert saved[LABELS].tolist() == [best_threshold(posts, name) for name in LABELS]


def test_by_mouse(user, posts):
    user.goal("高精确率", name="goal_for_all")
    path = user.save_as("阈值.csv")
    user.click("class_export")
    check_export(path, posts)
    user.click_row("class_table", 1)
    user.click("cell_fp")
    assert user.text("rows_title").startswith("假阳性（误报）")
    assert set(user.column(0)) == false_alarms(posts, "辱骂") != set()


def test_by_keyboard(user, posts):
    keys = Keyboard(user)
    goal = keys.tab_to(_("Choose a goal for each"))
    assert goal.parent() is user["goal_for_all"]
    menu = goal.menu()
    menu.popup(user.window.pos())  # the button's own pop-up would run an event loop inside the test
    for key in (Key.Key_Down, Key.Key_Down, Key.Key_Down, Key.Key_Return):
        QTest.keyClick(menu, key)
    user.wait()
    keys.tab_to("class_table")
    user.press(Key.Key_Return)
    assert QApplication.focusWidget() is user["threshold_slider"]
    keys.tab_to("cell_fp")
    user.press(Key.Key_Space)
    assert set(user.column(0)) == false_alarms(posts, "广告")
    user.press(Key.Key_Left, Qt.KeyboardModifier.AltModifier)
    assert QApplication.focusWidget() is user["class_table"]
    path = user.save_as("阈值.csv")
    keys.tab_to("class_export")
    user.press(Key.Key_Space)
    check_export(path, posts)


def test_tables_are_headed_by_short_names(user, posts):
    user.click_row("class_table", 1)
    user.tab(_("Pins"))
    assert {"精确率", "召回率"} <= set(user["pin_table"].headers)
