"""The size of the next study, in the window. All data is synthetic."""

from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest

from evalgui.gui.plots.figure_dialog import FigureDialog
from evalgui.gui.plots.figure_menu import FigureButton


def test_a_study_is_planned_with_no_file(user):
    user.click("Plan a study's sample size…")
    user.choose("plan_question", "Estimate")
    user.choose("plan_mix", "Prevalence")
    assert user.text("plan_answer") == "Give a value for “Prevalence”."
    user.type("plan_prevalence", "10")
    assert user.text("plan_answer") == "139 positives and 1,251 negatives: recruit 1,390 in all."
    assert "35.8%" in user.text("plan_chance")
    user["plan_dropout"].selectAll()
    user["plan_dropout"].setFocus()
    QTest.keyClicks(user["plan_dropout"], "10%")
    user.click("plan_copy")
    assert "total sample size is 1,545" in QGuiApplication.clipboard().text()
    user.type("plan_margin", "wide")
    assert user.text("plan_answer").startswith("Margin (±): “wide” cannot be used")
    assert not user["plan_copy"].isEnabled()


def test_its_plot_is_saved_with_no_file(user):
    user.click("Plan a study's sample size…")
    user.choose("plan_question", "Show that")
    saver = user["plan_plot"].findChild(FigureButton)
    points = user.save_as("power.csv")
    saver._save_points()
    user.wait()
    assert "Sample size,13,0.80" in points.read_text("utf-8-sig")
    picture = user.save_as("power.png")
    saver._save()
    user.wait()
    assert user.shown(FigureDialog)
    user.click("Save…")
    assert picture.read_bytes().startswith(b"\x89PNG")


def test_the_open_file_is_the_pilot_until_a_value_is_typed(user, write):
    lines = (f"{int(i % 4 == 0)},{i % 10 + 3 * (i % 4 == 0)},{i % 7 + (i % 4 == 0)}\n" for i in range(400))
    user.open(write("y,a,b\n" + "".join(lines)), label="y", score=["a", "b"], threshold=5)
    user.tab("Sample size")
    user.choose("plan_question", "Compare")
    assert "“a”, “b”, with 100 positives and 300 negatives" in user.text("plan_notes")
    user.choose("plan_question", "Estimate")
    assert (user.text("plan_sensitivity"), user.text("plan_ratio")) == ("80%", "3")
    user.type("threshold_edit", "7")
    user.qtbot.waitUntil(lambda: user.text("plan_sensitivity") == "60%")
    user.type("plan_sensitivity", "90%")
    assert "Expected sensitivity" not in user.text("plan_notes")
    user.click("plan_reset")
    assert "Expected sensitivity = 60%" in user.text("plan_notes")
