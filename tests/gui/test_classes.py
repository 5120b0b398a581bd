import json

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QPoint, Qt

from tests.examples import ANIMALS, POSTS


@pytest.fixture
def at_animals(user, write):
    user.open(write(ANIMALS))
    return user


def test_the_overview_lists_classes_averages_and_its_rule(at_animals):
    user = at_animals
    assert "Multiclass" in user.text("data_summary")
    assert user.text("class_rule") == "Rule: the highest score wins."
    assert user.table("class_table")[1][:5] == ["dog", "2", "0.6667", "1.0000", "0.8000"]
    assert [row[4] for row in user.table("class_averages")] == ["0.7143", "0.7111", "0.7048"]
    assert user.text("overall_accuracy") == "0.7143"
    user.click_header("class_table", 2)
    assert user.table("class_table")[-1][0] == "fox"


def test_the_heat_map_and_the_confused_pairs_open_their_rows(at_animals):
    user, heat = at_animals, at_animals["heat_map"]
    user.click(heat, heat.cell_rect(0, 0).center().toPoint())
    assert (user.text("rows_title"), user.column(1)) == ("“cat” predicted as “cat”: 2 rows", ["0.8", "0.6"])
    user.press(Qt.Key.Key_Right)
    assert user.column(1) == ["0.35"]
    assert "0.3333 of the row" in heat.accessibleDescription()
    user.tab("Most confused")
    assert user.table("confused_table") == [["cat", "dog", "1", "0.3333"], ["fox", "cat", "1", "0.5000"]]
    user.click_row("confused_table", 1)
    assert user.table("rows_table") == [["fox", "0.4", "0.25", "0.35"]]


def test_a_class_opens_the_workbench_under_its_own_rule(at_animals):
    user = at_animals
    user.click_row("class_table", 1)
    assert user.cells == (1, 0, 1, 5)
    assert any("not “the highest score wins”" in getattr(w, "text", str)() for w in user.shown())
    user.goal("Screening")
    assert (user.text("threshold_edit"), user.cells) == ("0.42", (2, 1, 0, 4))
    user.choose("target_choice", "All classes")
    assert user.table("class_table")[1][3] == "1.0000"


def test_each_legend_holds_the_reported_area(at_animals):
    user = at_animals
    user["class_areas"].click()
    for tab, plot, column in (("ROC", "class_roc_plot", 5), ("Precision–recall", "class_pr_plot", 6)):
        user.tab(tab)
        drawn = {s.name: np.trapezoid(s.y, s.x) for s in user[plot].plot.series if s.name}
        reported = [row[column] for row in user.table("class_table") + user.table("class_averages")[:2]]
        assert [name.split()[-1] for name in drawn] == reported
        assert [f"{area:.4f}" for area in drawn.values()] == reported


def test_a_least_confidence_trades_coverage_for_accuracy(at_animals):
    user = at_animals
    user.tab("Confidence")
    assert (
        user.text("coverage_sentence")
        == "The model answers 100.0% of the rows, and is right on 71.4% of those."
    )
    user.type("confidence_edit", "0.45")
    assert "71.4% of the rows, and is right on 80.0%" in user.text("coverage_sentence")
    user.click("Wrong answers")
    assert user.column(2) == ["0.45"]
    slider = user["confidence_slider"]
    user.drag(slider, QPoint(round(slider.x_of(0.5)), 10))
    assert "57.1% of the rows, and is right on 100.0%" in user.text("coverage_sentence")


def test_averages_follow_one_label_threshold(user, write):
    user.open(write(POSTS))
    assert (user.text("overall_accuracy"), user.text("overall_hamming_loss")) == ("0.6667", "0.2500")
    user.click_row("class_table", 1)
    user.tab("All classes")
    assert [row[4] for row in user.table("all_classes_averages")[:2]] == ["0.6000", "0.5833"]
    user["threshold_slider"].setFocus()
    user.press(Qt.Key.Key_Left)
    assert [row[:2] for row in user.table("all_classes_table")] == [["spam", "0.5"], ["rude", "0.4"]]
    assert [row[4] for row in user.table("all_classes_averages")[:2]] == ["0.8000", "0.8333"]
    user.click("Back to the overview")
    assert user.text("overall_hamming_loss") == "0.1667"


def test_thresholds_are_set_for_all_or_by_a_goal_and_exported(user, write):
    user.open(write(POSTS))
    user.type("all_thresholds_edit", "0.25")
    assert [row[1] for row in user.table("class_table")] == ["0.25", "0.25"]
    user.goal("High precision: flags that can be trusted", name="goal_for_all")
    assert [row[1] for row in user.table("class_table")] == ["0.8", "0.4"]
    assert "may not work on new data" in user.notices
    for name in ("t.json", "t.csv"):
        user.save_as(name)
        user.click("class_export")
    assert json.loads((user.folder / "t.json").read_text())["thresholds"] == {"spam": 0.8, "rude": 0.4}
    assert pd.read_csv(user.folder / "t.csv").set_index("Label")["Threshold"].to_dict() == {
        "spam": 0.8,
        "rude": 0.4,
    }


def test_a_thousand_classes_zoom_to_a_readable_cell(user, write):
    rows = "".join(f"c{n},c{n}\n" * 2 for n in range(1000)) + "c700,c20\n" * 3 + "c5,c900\n" * 2
    user.open(write(f"label,predicted\n{rows}"))
    assert user["heat_map"].cell_rect(0, 0).height() < 1
    user.tab("Most confused")
    user.click_row("confused_table", 1)
    user.tab("Confusion matrix")
    heat = user["heat_map"]
    assert heat.rect().contains(heat.cell_rect(*heat.current).toRect())
    assert heat.cell_rect(*heat.current).height() > 10
    assert user.text("rows_title") == "“c5” predicted as “c900”: 2 rows"
    assert not heat.grab().isNull()
