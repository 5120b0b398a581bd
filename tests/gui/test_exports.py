"""Copying and saving plots, tables, reports and the rule, by mouse and keys."""

import csv
import re
from xml.etree import ElementTree

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QContextMenuEvent, QGuiApplication, QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMenu, QWidget
from python_calamine import CalamineWorkbook

from evalgui.gui.dialogs import report_saving
from evalgui.gui.dialogs.rule_dialog import RuleDialog
from tests.examples import ANIMALS, PAYMENTS
from tests.gui.user import CONTROL, PLAIN


def choose(user, name, text):
    """From the menu of the widget's own button, reached by the keyboard."""
    button = user[name].findChild(QWidget, "save_button")
    assert button.isVisible() and button.focusPolicy() & Qt.FocusPolicy.TabFocus
    QTest.keyClick(button, Qt.Key.Key_Space)
    user.pick(user["save_menu"], text)


def saved_figure(user, name, file, **numbers):
    path = user.save_as(file)
    choose(user, name, "Save as a figure")
    for key, value in numbers.items():
        user[f"figure_{key}"].setValue(value)
    user.click("Save…")
    return path


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def test_a_png_has_the_chosen_size_and_is_white_in_the_dark_theme(at_payments):
    user = at_payments
    user.window.set_preference("theme", "dark")
    image = QImage(str(saved_figure(user, "roc_plot", "roc.png", width=127, height=100, dpi=200)))
    assert (image.width(), image.height(), image.dotsPerMeterX()) == (1000, 787, 7874)
    colours = [image.pixelColor(x, y).name() for x in range(0, 1000, 5) for y in range(0, 787, 5)]
    assert colours.count("#ffffff") > 0.8 * len(colours)
    assert "#3439b0" in colours


def test_svg_and_pdf_are_measured_in_millimetres(at_payments):
    svg = ElementTree.parse(saved_figure(at_payments, "score_plot", "a.svg", width=120, height=50)).getroot()
    assert (svg.get("width"), svg.get("height")) == ("120mm", "50mm")
    assert {"yes", "no", "Score"} <= {text.strip() for text in svg.itertext()}
    pdf = saved_figure(at_payments, "pr_plot", "a.pdf", width=127, height=254).read_bytes()
    assert [float(side) for side in re.search(rb"MediaBox \[0 0 (\S+) (\S+)\]", pdf).groups()] == [360, 720]


def test_a_plot_copies_as_a_picture(at_payments):
    QGuiApplication.clipboard().clear()
    at_payments["roc_plot"].setFocus()
    at_payments.press(Qt.Key.Key_C, CONTROL)
    assert QGuiApplication.clipboard().image().width() == 1004


def test_points_are_saved_in_the_files_own_units(user, write):
    user.open(write(PAYMENTS.replace(",0.", ",10")), score=["score"])
    path = user.save_as("points.csv")
    choose(user, "roc_plot", "Save the points")
    headers, *rows = rows_of(path)
    assert headers == ["Series", "False positive rate", "True positive rate", "Threshold"]
    points = {cut: (float(x), float(y)) for _name, x, y, cut in rows}
    assert (points["1085"], points["1065"], points["1035"]) == ((0, 0.5), (1 / 6, 0.75), (0.5, 1))
    choose(user, "score_plot", "Save the points")
    assert all(1000 <= float(x) <= 1100 for _name, x, _y in rows_of(path)[1:])


def test_the_right_button_opens_the_menu_unless_it_pans(at_payments):
    plot, right, middle = at_payments["roc_plot"], Qt.MouseButton.RightButton, QPoint(150, 100)
    QApplication.sendEvent(plot, QContextMenuEvent(QContextMenuEvent.Reason.Mouse, middle, middle))
    at_payments["save_menu"].close()
    plot.zoom_by(4)
    QTest.mousePress(plot, right, PLAIN, middle)
    QTest.mouseMove(plot, middle + QPoint(20, 0))
    QTest.mouseRelease(plot, right, PLAIN, middle + QPoint(20, 0))
    assert not at_payments.shown(QMenu)
    QTest.mouseClick(plot, right, PLAIN, middle)
    assert at_payments["save_menu"].close()
    assert plot.figure().view == plot.zoom


def test_the_heat_map_saves_its_picture_and_its_counts(user, write):
    user.open(write(ANIMALS.replace("cat", "=猫")))
    user.tab("Confusion matrix")
    svg = ElementTree.parse(saved_figure(user, "heat_map", "heat.svg")).getroot()
    assert "=猫" in "".join(text.strip() for text in svg.itertext())  # each font has its own element
    path = user.save_as("heat.csv")
    choose(user, "heat_map", "Save the points")
    assert rows_of(path)[1] == ["'=猫", "2", "1", "0"]


def test_a_table_copies_and_saves_in_the_order_shown(at_payments):
    user = at_payments
    user.tab("Trade-offs")
    user.choose("tradeoff_form", "Table")
    user.click_header("threshold_table", 0)
    choose(user, "threshold_table", "Copy the table")
    copied = [line.split("\t") for line in QGuiApplication.clipboard().text().splitlines()]
    assert [row[:3] for row in copied[:2]] == [["Threshold", "TP", "FP"], ["0.05", "4", "6"]]
    path = user.save_as("table.csv")
    choose(user, "threshold_table", "Save the table")
    assert rows_of(path) == copied


def test_the_matrix_copies_as_a_table(at_payments):
    button = at_payments["cell_tp"].parentWidget().findChild(QWidget, "save_button")
    QTest.keyClick(button, Qt.Key.Key_Space)
    at_payments.pick(at_payments["save_menu"], "Copy the table")
    assert QGuiApplication.clipboard().text().splitlines()[1:] == ["Actual yes\t3\t1", "Actual no\t2\t4"]


@pytest.mark.parametrize(("name", "start"), [("a.html", b"<!DOCTYPE"), ("a.pdf", b"%PDF"), ("a.xlsx", b"PK")])
def test_reports_are_saved_from_the_window(at_payments, name, start):
    path = at_payments.save_as(name)
    at_payments.click("Report…")
    at_payments.click("Save…")
    at_payments.wait()
    assert path.read_bytes().startswith(start)


def test_example_rows_are_asked_for_first(at_payments):
    path = at_payments.save_as("a.txt")
    at_payments.click("Report…")
    assert at_payments["report_rows"].value() == 0
    at_payments["report_rows"].setValue(10)
    at_payments.click("Save…")
    assert "seventh" in path.read_text("utf-8")


def test_the_rule_and_the_decisions_follow_the_threshold(at_payments):
    user = at_payments
    user.type("threshold_edit", "0.8")
    path = user.save_as("decided.csv")
    report_saving.save_decisions(user.window, user.window.view)
    RuleDialog(user.window, user.window.view).open()
    user.wait()
    assert [row[-1] for row in rows_of(path)].count("flag") == 2
    assert "--threshold 0.8" in user["command_text"].toPlainText()
    user.click("rule_copy")
    assert ">= 0.8 THEN 'flag'" in QGuiApplication.clipboard().text()
    user.click("Close")


def test_the_rule_is_shown_copied_and_saved_in_the_chosen_form(at_payments):
    user = at_payments
    RuleDialog(user.window, user.window.view).open()
    user.wait()
    for form, name, part in [
        ("MySQL, MariaDB", "a.sql", "t.`"),
        ("Excel formula", "a.txt", "=IF("),
        ("Python", "a.py", "df["),
    ]:
        user.choose("rule_language", form)
        user.click("rule_copy")
        path = user.save_as(name)
        user.click("Save the rule…")
        user.wait()
        assert part in user["rule_text"].toPlainText() == QGuiApplication.clipboard().text()
        assert path.read_text("utf-8") == user["rule_text"].toPlainText() + "\n"
    user.click("Close")


def test_excel_gives_one_formula_at_a_time_and_a_refusal_leaves_the_other_forms(user, write):
    user.open(write("label,a,b\n1,0.9,0.8\n0,0.1,0.3\n1,0.7,0.6\n0,0.2,0.7\n"), score=["a", "b"])
    RuleDialog(user.window, user.window.view).open()
    user.wait()
    user.choose("rule_language", "Excel formula")
    user.choose("rule_model", "All models")
    user.choose("rule_column", "decision_b")
    formula = user["rule_text"].toPlainText()
    assert formula.startswith("=IF(") and "$C2" in formula and "$B2" not in formula
    user.click("Close")
    user.open(write("label,score\n1,0.5\n0,0.49999999999999994\n1,0.9\n0,0.1\n", "near.csv"))
    RuleDialog(user.window, user.window.view).open()
    user.wait()
    user.choose("rule_language", "Excel formula")
    assert "15 digits" in user["rule_text"].toPlainText() and not user["rule_copy"].isEnabled()
    user.choose("rule_language", "SQLite")
    assert user["rule_copy"].isEnabled()
    user.click("Close")


def test_the_decisions_can_be_a_workbook(at_payments):
    path = at_payments.save_as("decided.xlsx")
    report_saving.save_decisions(at_payments.window, at_payments.window.view)
    at_payments.wait()
    with CalamineWorkbook.from_path(path) as book:
        assert [row[-1] for row in book.get_sheet_by_index(0).to_python()].count("flag") == 5


@pytest.mark.parametrize("button", ["Report…", None])
def test_an_ending_that_is_not_offered_is_said(at_payments, button):
    path = at_payments.save_as("x.pptx")
    if button:
        at_payments.click(button)
        at_payments.click("Save…")
    else:
        at_payments.window.saver.save_as()
    assert "cannot be saved as x.pptx" in at_payments.problem()
    assert not list(path.parent.glob("x.*"))
