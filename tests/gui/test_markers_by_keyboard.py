"""With keys alone, a clinician compares three markers, and leaves with a cut-off, a figure and a table."""

import csv

import pandas as pd
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QLabel

from tests.gui.user import CONTROL, Keyboard

Key = Qt.Key
MARKERS = ("wfns", "s100b", "ndka")


@pytest.fixture
def patients(shared_data):
    return pd.read_csv(shared_data / "asah.csv")


@pytest.fixture
def clinician(user, patients, tmp_path):
    patients.to_excel(tmp_path / "asah.xlsx", index=False)
    user.browse_to(tmp_path / "asah.xlsx")
    user.press(Key.Key_O, CONTROL)
    assert "choose one, or several to compare" in user.text("columns_reason")
    return user


def check_the_job(user, patients):
    assert user.text("models_verdict").startswith("Too close to tell “wfns” (AUC 0.8237) from “s100b”")
    assert user.cells == (39, 35, 2, 37)
    assert any(label.text().startswith("On new data, expect") for label in user.shown(QLabel))
    with (user.folder / "table.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = {row["Model"]: row for row in csv.DictReader(file)}
    assert rows["s100b"]["AUC (95% CI)"] == "0.731 (0.615–0.822)"
    is_poor = patients["outcome"] == "Poor"
    for marker in MARKERS:
        poor, good = patients[marker][is_poor], patients[marker][~is_poor]
        best = max((good < cut).mean() for cut in poor if (poor >= cut).mean() >= 0.9)
        cut = float(rows[marker]["Threshold"].removeprefix("≥ "))
        assert (good < cut).mean() == best and (poor >= cut).mean() >= 0.9
        assert rows[marker]["Sensitivity (95% CI)"].startswith(f"{(poor >= cut).mean():.3f} (")
        assert rows[marker]["Specificity (95% CI)"].startswith(f"{best:.3f} (")
    figure = QImage(str(user.folder / "figure.png"))
    middle = range(figure.width() // 2, figure.width() // 2 + 40)  # wider than a gap between dashes
    colours = {figure.pixelColor(x, y).name() for x in middle for y in range(figure.height())}
    assert {"#3439b0", "#009e73", "#d55e00"} <= colours


def test_by_keyboard_alone(clinician, patients):
    user, keys = clinician, Keyboard(clinician, most_tabs=14)
    keys.press(*[Key.Key_Down, Key.Key_Space] * 3)
    assert user["positive_classes"].checked == ("Poor",)
    keys.press(Key.Key_Return)

    keys.press(Key.Key_Right, Key.Key_Right)
    keys.tab_to("Choose one goal")
    keys.press(Key.Key_Space, Key.Key_Down, Key.Key_Return)
    keys.tab_to("recall ≥ 95%")
    keys.press(Key.Key_Space, Key.Key_9, Key.Key_0, Key.Key_Return)

    user.save_as("table.csv")
    keys.tab_to("save_button")
    keys.press(Key.Key_Space, Key.Key_Up, Key.Key_Return)
    keys.press(Key.Key_D, modifier=CONTROL)
    keys.press(Key.Key_Left, Key.Key_Left)
    user.save_as("figure.png")
    keys.tab_to("save_button")
    keys.press(Key.Key_Space, Key.Key_Down, Key.Key_Down, Key.Key_Return, Key.Key_Return)
    keys.tab_to("expectation_button", Key.Key_Backtab)
    keys.press(Key.Key_Space)
    check_the_job(user, patients)
    assert keys.strokes < 65
