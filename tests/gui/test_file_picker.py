"""Every file that the window reads has its sheet asked for, and its sheet and encoding can be changed."""

import pytest
import xlsxwriter
from PySide6.QtCore import Qt

from tests.gui.test_segments_tab import figures
from tests.gui.test_tally import ask_for_a_tally, choose_files
from tests.gui.user import CONTROL

IDS = ["a", "b", "c", "d"]
MAIN = "id,label,score\na,1,0.9\nb,1,0.4\nc,0,0.6\nd,0,0.1\n"
RIGHT = {"id": IDS, "label": [1, 1, 0, 0], "score": [0.9, 0.8, 0.2, 0.1]}
WRONG = RIGHT | {"score": [0.1, 0.2, 0.8, 0.9]}


@pytest.fixture
def book(tmp_path):
    def save(**sheets):
        with xlsxwriter.Workbook(tmp_path / "book.xlsx") as workbook:
            for name, columns in sheets.items():
                sheet = workbook.add_worksheet(name)
                for index, (title, cells) in enumerate(columns.items()):
                    sheet.write_column(0, index, [title, *cells])
        return tmp_path / "book.xlsx"

    return save


def is_asked(user, name):
    return (user[name].currentIndex(), user[name].count()) == (-1, 2)


def test_the_main_file_s_sheet(user, book):
    user.open(book(train=WRONG, test=RIGHT))
    assert is_asked(user, "sheet_choice") and not user["columns_apply"].isEnabled()
    assert "several sheets" in user.text("columns_reason")
    user.choose("sheet_choice", "test")
    user.click("columns_apply")
    assert user.cells == (2, 0, 0, 2)
    user.press(Qt.Key.Key_L, CONTROL)
    assert user["sheet_choice"].currentText() == "test"
    user.choose("sheet_choice", "train")
    user.click("columns_apply")
    assert user.cells == (0, 2, 2, 0)


def test_the_sheet_of_the_labels(user, write, book):
    user.open(write("id,score\na,0.9\nb,0.8\nc,0.2\nd,0.1\n"))
    user.click("Columns…")
    user.click("Predicted classes, counts, weights, or labels in a second file…")
    user.browse_to(book(old={"id": IDS, "label": [0, 0, 1, 1]}, new={"id": IDS, "label": [1, 1, 0, 0]}))
    user.click("Choose…")
    assert is_asked(user, "labels_sheet") and "several sheets" in user.text("labels_problem")
    user.choose("labels_sheet", "old")
    user.choose("labels_sheet", "new")
    assert not user.shown(name="labels_problem")
    user.click("columns_apply")
    assert user.cells == (2, 0, 0, 2)
    user.press(Qt.Key.Key_L, CONTROL)
    assert user["labels_sheet"].currentText() == "new"


def test_a_joined_workbook_is_not_opened_at_its_first_sheet(user, write, book):
    user.open(write(MAIN))
    user.tab("Models")
    user.browse_to(book(train=WRONG, test=RIGHT))
    user.click("Add from a file…")
    assert is_asked(user, "joined_sheet")
    user.click("columns_apply")
    assert is_asked(user, "joined_sheet") and list(user.window.session.analysis.targets) == ["score"]
    user.choose("joined_sheet", "test")
    user.click("columns_apply")
    assert user.window.session.analysis.targets["score (book.xlsx)"].areas.roc_auc == 1


def test_the_sheet_to_tally(user, book, monkeypatch):
    ask_for_a_tally(user)
    choose_files(user, monkeypatch, book(train=WRONG, test=RIGHT))
    assert is_asked(user, "sheet_choice") and not user["tally_start"].isEnabled()
    user.choose("sheet_choice", "train")
    user.save_as("mine.parquet")
    user.click("Change…")
    user.choose("sheet_choice", "test")
    user.click("Make the tally")
    assert (user.window.windowTitle(), user.cells) == ("mine.parquet – evalgui", (2, 0, 0, 2))


def test_a_remembered_encoding_can_be_changed_for_a_tally(user, write):
    user.open(write("label,score\n阳性,0.9\n阴性,0.1\n", encoding="gbk"), encoding="gbk")
    ask_for_a_tally(user)
    assert user["encoding_choice"].currentText() == "GBK"
    user.choose("encoding_choice", "UTF-8")
    assert "another encoding" in user.text("tally_problem")
    user.choose("encoding_choice", "GB18030")
    user.click("Make the tally")
    assert user.cells == (1, 0, 0, 1)


def second_file_auc(user, name):
    return float(figures(user, name, "sets_table")["AUC"])


def test_the_second_file_s_sheet(user, write, book):
    user.open(write(MAIN))
    user.tab("Sets")
    user.browse_to(book(train=WRONG, test=RIGHT))
    user.click("second_file_button")
    assert is_asked(user, "second_file_sheet") and "several sheets" in user.text("sets_message")
    user.choose("second_file_sheet", "train")
    assert second_file_auc(user, "book.xlsx") == 0
    user.choose("second_file_sheet", "test")
    assert second_file_auc(user, "book.xlsx") == 1
    user.undo()
    assert user["second_file_sheet"].currentText() == "train"


def test_the_second_file_s_encoding(user, write):
    user.open(write(MAIN))
    user.tab("Sets")
    user.browse_to(write(MAIN.replace("a,", "я,"), "later.csv", "cp1251"))
    user.click("second_file_button")
    assert "another encoding" in user.text("sets_message")
    user.choose("second_file_encoding", "CP1251")
    assert second_file_auc(user, "later.csv") == 0.75
    assert user["second_file_encoding"].currentText().startswith("CP1251")
