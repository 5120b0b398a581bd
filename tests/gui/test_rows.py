from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication

from tests.examples import PAYMENTS
from tests.gui.user import CONTROL


def test_a_cell_lists_its_rows_nearest_first_and_follows_the_threshold(at_payments):
    user = at_payments
    user.click("cell_tn")
    model = user["rows_table"].model()
    names = [model.headerData(column, Qt.Orientation.Horizontal) for column in range(model.columnCount())]
    assert names == ["id", "label", "score", "amount", "note"]
    assert user.table("rows_table")[0] == ["f", "no", "0.45", "9", "中文"]
    assert (user.column(), user.text("rows_title")) == (list("fhij"), "True negatives: 4 rows")
    user.type("threshold_edit", "0.2")
    assert user.column() == list("ij")
    user.click("cell_tp")
    assert user.column() == list("gdba")


def test_rows_sort_by_number_and_by_text_and_can_be_searched(at_payments):
    user = at_payments
    user.type("threshold_edit", "1")
    user.click("cell_tn")
    user.click_header("rows_table", 3)
    assert user.column(3) == ["5", "9", "10", "30", "70", "100"]
    user.click_header("rows_table", 3)
    assert user.column(3)[0] == "100"
    user.type("rows_search", "TH")
    user.click_header("rows_table", 4)
    assert user.column(4) == ["eighth", "ninth", "tenth", "Third"]
    assert (user.text("rows_status"), user["rows_order"].currentText()) == ("4 found", "sorted by note")


def test_a_cost_column_sorts_costliest_first(user, write):
    user.open(write(PAYMENTS), cost="fp=amount", threshold=0)
    user.click("cell_fp")
    user.click_header("rows_table", 3)
    assert user.column(3) == ["100", "70", "30", "10", "9", "5"]


def test_rows_copy_and_export_with_formulas_kept_as_text(at_payments):
    user = at_payments
    user.click("cell_tp")
    user["rows_table"].setFocus()
    user.press(Qt.Key.Key_A, CONTROL)
    user.press(Qt.Key.Key_C, CONTROL)
    assert QGuiApplication.clipboard().text().splitlines()[:2] == [
        "id\tlabel\tscore\tamount\tnote",
        "d\tyes\t0.65\t500\t'=1+1",
    ]
    path = user.save_as("out.csv")
    user.click("rows_export")
    lines = path.read_text("utf-8").splitlines()
    assert lines == [
        "\ufeffid,label,score,amount,note",
        "d,yes,0.65,500,'=1+1",
        "b,yes,0.85,10,second",
        "a,yes,0.95,20,first",
    ]


def test_an_export_never_replaces_the_data(at_payments):
    data = at_payments.save_as("in.csv")
    before = data.read_bytes()
    at_payments.click("rows_few")
    at_payments.click("rows_export")
    assert "would change your data" in at_payments.problem()
    assert data.read_bytes() == before


def test_long_text_can_be_read_whole(user, write):
    story = "word " * 2000 + "end"
    user.open(write(f"label,score,text\n1,.1,{story}\n0,.2,short\n1,.9,short\n"))
    user.click("rows_few")
    user.click_row("rows_table", 0)
    user.press(Qt.Key.Key_Return)
    assert story in user["reading_text"].toPlainText()


def test_further_pages_come_on_scrolling_and_export_has_them_all(user, write):
    user.open(write("id,label,score\n" + "".join(f"r{n},1,{n / 10000}\n" for n in range(2500)) + "x,0,0.1\n"))
    user.click("rows_few")
    table = user["rows_table"]
    assert (table.model().rowCount(), user.text("rows_title")) == (1000, "False negatives: 2,500 rows")
    for _ in range(2):
        table.scrollToBottom()
        user.wait()
    assert user.column() == [f"r{n}" for n in reversed(range(2500))]
    path = user.save_as("all.csv")
    user.click("rows_export")
    assert len(path.read_text("utf-8").splitlines()) == 2501


def test_rows_that_were_left_out_can_be_seen_and_do_not_shift_the_others(user, write):
    user.open(write("id,label,score\na,1,NA\nb,1,.2\nc,,.4\nd,0,.3\ne,1,.8\n"))
    user.click("rows_few")
    assert user.column() == ["b"]
    assert user["rows_table"].model().headerData(0, Qt.Orientation.Vertical) == "2"
    user.click("Show rows")
    assert user.column() == ["a", "c"]


def test_weighted_cells_still_list_real_rows(user, write):
    user.open(write("label,score,n\n1,.2,300\n1,.3,5\n0,.1,7\n1,.9,1\n0,.25,2\n"), count="n")
    assert (user.cells[2], user.text("matrix_caveat")) == (305, "counted by n")
    user.click("rows_few")
    assert user.column(2) == ["5", "300"]


def test_a_file_that_has_changed_is_not_shown_under_old_numbers(user, write):
    path = write("label,score,note\n" + "1,.2,a\n0,.1,b\n1,.9,c\n" * 400_000)
    user.open(path)
    write("label,score,note\n1,.2,other\n")
    user.click("cell_fn")
    assert "changed" in user.problem()
    assert user.column() == []
