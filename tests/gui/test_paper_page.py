"""The page for a paper, and tables on the clipboard."""

import os
import subprocess
import sys
from xml.etree import ElementTree

from PySide6.QtGui import QGuiApplication

from evalgui.gui.widgets.clipboard import copy_grid, copy_rows
from evalgui.views.grid import Entry, Grid
from tests.models_example import BOTH, MODELS


def at_paper(user, write, **options):
    user.open(write(MODELS), **options)
    user.tab("Models")
    user.click("models_paper_button")


def pasted_cells():
    html = QGuiApplication.clipboard().mimeData().html()
    table = html[html.index("<table") : html.index("</table>")].replace("x:num", "num") + "</table>"
    return [[*row] for row in ElementTree.fromstring(table)]


def test_one_model_has_the_table_the_text_and_the_flow_to_copy(user, write):
    at_paper(user, write, score="old")
    clipboard, copies = QGuiApplication.clipboard(), user["paper_copy"].menu()
    user.pick(copies, "Copy the table")
    header, line = ([cell.text for cell in row] for row in pasted_cells())
    assert header[-4:] == ["TP", "FP", "FN", "TN"] and line == user.table("models_paper")[0]
    assert "TP, true positives" in clipboard.text()
    user.pick(copies, "Copy the methods")
    assert "evalgui" in clipboard.text()
    user.pick(copies, "Copy the results")
    assert "The AUC of old was" in clipboard.text()
    user.pick(copies, "Copy the flow as a table")
    assert "Records in the file\t10\n" in clipboard.text()
    user.pick(copies, "Copy the flow as a diagram", "Flow of the counts for old")
    assert clipboard.image().width() > 1000


def test_the_options_change_the_table_and_can_be_undone(user, write):
    at_paper(user, write, **BOTH)
    before, options = user.table("models_paper"), user["paper_options"].menu()
    user.pick(options, "Compare each with", "old")
    assert user.table("models_paper")[0][-2] == "Reference"
    user.pick(options, "Columns", "TP, FP, FN, TN")
    assert "TP" not in user["models_paper"].headers
    user.undo()
    user.undo()
    assert user.table("models_paper") == before


def test_a_pasted_table_keeps_text_as_text_and_numbers_whole(user):
    names = ["=1+1", "<b>&", "007", "1-2"]
    copy_grid(Grid(["name", "value"], [[Entry(name), Entry("0.333", 1 / 3)] for name in names]))
    rows = pasted_cells()[1:]
    assert [name.text for name, _value in rows] == ["\u200b=1+1", *names[1:]]
    assert all("mso-number-format" in name.get("style") for name, _value in rows)
    assert {(value.text, float(value.get("num"))) for _name, value in rows} == {("0.333", 1 / 3)}
    assert f"'=1+1\t{1 / 3}\n" in QGuiApplication.clipboard().text()
    copy_rows([["id", "score"], ["007", "-0.5"]])
    assert [cell.get("num") for cell in pasted_cells()[1]] == [None, "-0.5"]


def test_the_program_ends_cleanly_with_a_table_on_the_clipboard():
    code = (
        "from PySide6.QtGui import QGuiApplication; from evalgui.gui.widgets.clipboard import copy_rows;"
        "app = QGuiApplication([]); copy_rows([['a', 'b'], ['1', '2']])"
    )
    subprocess.run(
        [sys.executable, "-c", code], env=os.environ | {"QT_QPA_PLATFORM": "offscreen"}, check=True
    )
