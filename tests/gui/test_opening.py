import threading

import pytest
import xlsxwriter
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QGuiApplication
from PySide6.QtWidgets import QApplication, QLabel

from evalgui.analysis.choices import Choices
from evalgui.analysis.samples import SAMPLES
from evalgui.gui import preferences
from evalgui.tables.table import FileSource
from tests.examples import PAYMENTS
from tests.gui.user import CONTROL, LEFT, PLAIN

MARKERS = "outcome,sex,crp,albumin\nPoor,f,90,21\nGood,m,20,44\nGood,f,60,30\nPoor,m,50,35\nGood,m,10,48\n"
CHINESE = "真实标签,预测概率\n阳性,0.9\n阴性,0.2\n阴性,0.6\n阳性,0.5\n阴性,0.1\n"


def tick(user, names, text):
    item = names.findItems(text, Qt.MatchFlag.MatchExactly)[0]
    names.scrollToItem(item)
    user.click(names.viewport(), names.visualItemRect(item).center())


@pytest.mark.parametrize("key", SAMPLES)
def test_each_sample_opens_marked_as_synthetic_and_fits_the_screen(user, key):
    user.click(f"sample_{key}")
    assert "(synthetic)" in user.window.windowTitle()
    for name in user["tabs"].page_names:
        user.tab(name)
        assert not user.window.grab().isNull()
        needed = user.window.centralWidget().minimumSizeHint()
        assert needed.width() <= 930
        assert needed.height() <= 445


def test_a_file_opens_from_the_dialog_and_then_from_the_recent_list(user, write):
    user.browse_to(write(PAYMENTS))
    user.click("open_button")
    assert user.cells == (3, 2, 1, 4)
    user.open(write(CHINESE, "other.csv"))
    user.pick(user.window.menuBar().actions()[0].menu(), "Open &recent", str(user.folder / "in.csv"))
    assert user.cells == (3, 2, 1, 4)


def test_a_dropped_file_opens(user, write):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(write(PAYMENTS)))])
    place, actions = QPointF(50, 50), Qt.DropAction.CopyAction | Qt.DropAction.MoveAction
    QApplication.sendEvent(user.window, QDragEnterEvent(place, actions, data, LEFT, PLAIN))
    QApplication.sendEvent(user.window, drop := QDropEvent(place, actions, data, LEFT, PLAIN))
    user.wait()
    assert (user.cells, drop.dropAction()) == ((3, 2, 1, 4), Qt.DropAction.CopyAction)


def test_a_pasted_table_opens(user):
    QGuiApplication.clipboard().setText(PAYMENTS.replace(",", "\t"))
    user.press(Qt.Key.Key_V, CONTROL)
    assert user.cells == (3, 2, 1, 4)


def test_one_dialog_asks_until_the_reading_is_plain(user, write):
    user.open(write(MARKERS))
    dialog = user["columns_dialog"]
    assert user.table("preview_table")[0] == ["Poor", "f", "90", "21"]
    tick(user, dialog.form.scores, "albumin")
    assert "positive" in user.text("columns_reason")
    assert dialog.form.sides.positives.checked == ("Poor",)
    user.choose(dialog.form.direction, "Lower")
    user.click("columns_apply")
    assert not user.shown(name="columns_dialog")
    assert (user.text("roc_auc_readout"), user.text("direction_button")) == ("0.8333", "≤")
    assert "Youden" in user.text("threshold_verdict")

    user.choose("target_choice", "crp")
    assert (user.text("roc_auc_readout"), user.text("direction_button")) == ("0.8333", "≥")
    assert user.text("threshold_edit") == "50"


def test_roles_can_be_changed_later_and_taken_back(at_payments):
    user = at_payments
    user.type("threshold_edit", "0.9")
    user.click("Columns…")
    form = user["columns_dialog"].form
    tick(user, form.scores, "score")
    tick(user, form.scores, "amount")
    user.click("columns_apply")
    assert (user.text("roc_auc_readout"), user.text("threshold_edit")) == ("0.4792", "500")
    user.undo()
    assert (user.text("roc_auc_readout"), user.text("threshold_edit")) == ("0.8333", "0.9")


def test_an_encoding_is_chosen_with_a_live_preview_and_remembered(user, write):
    path = write(CHINESE, encoding="gbk")
    user.open(path)
    assert "真实标签" not in user["preview_text"].toPlainText()
    assert not user["columns_apply"].isEnabled()
    user.choose("encoding_choice", "GB18030")
    assert user.table("preview_table")[0] == ["阳性", "0.9"]
    user.click("columns_apply")
    assert user.cells == (2, 1, 0, 2)
    user.open(write(PAYMENTS, "other.csv"))
    user.open(path)
    assert not user.shown(name="columns_dialog")
    assert user.cells == (2, 1, 0, 2)


def test_a_workbook_offers_its_sheets(user):
    with xlsxwriter.Workbook(user.folder / "book.xlsx") as book:
        for name, score in (("train", 0.9), ("test", 0.3)):
            sheet = book.add_worksheet(name)
            for index, row in enumerate([("label", "score"), (1, score), (0, 0.4), (0, 0.1)]):
                sheet.write_row(index, 0, row)
    user.open(user.folder / "book.xlsx")
    user.choose("sheet_choice", "test")
    user.click("columns_apply")
    assert user.cells == (0, 0, 1, 2)


def test_labels_come_from_a_list_of_positives_only_when_the_user_says_so(user, write):
    user.open(write("id,score\n05,0.1\n03,0.6\n01,0.9\n04,0.5\n02,0.2\n"))
    user.click("Columns…")
    user.click("Predicted classes, counts, weights, or labels in a second file…")
    user.browse_to(write("id\n01\n04\n", "chargebacks.csv"))
    user.click("Choose…")
    assert "positives only" in user.text("columns_reason")
    user.choose(user["columns_dialog"].form.second.unmatched, "Count as negatives")
    user.click("columns_apply")
    assert user.cells == (2, 1, 0, 2)


def test_a_repair_is_one_click_and_can_be_taken_back(user, write):
    rows = "1,1,.9\n0,0,.8\n0,1,.6\n1,0,.55\n0,0,.95\n1,1,.7\n" * 4
    user.open(write(f"target,prediction_label,prediction_score\n{rows}"))
    assert "confidence" in user.notices
    recovered = user.text("roc_auc_readout")
    (repair,) = [f.repair_name for f in user.window.session.analysis.predictions.findings if f.repair]
    user.click(str(repair))
    assert (recovered, user.text("roc_auc_readout")) == ("0.8889", "0.3333")
    user.click("Undo")
    assert user.text("roc_auc_readout") == recovered


@pytest.mark.parametrize(
    ("name", "text"), [("absent.csv", None), ("empty.csv", ""), ("cut.parquet", "PAR1 and no more")]
)
def test_a_failed_load_leaves_the_previous_result(at_payments, write, name, text):
    user = at_payments
    user.type("threshold_edit", "0.8")
    user.open(user.folder / name if text is None else write(text, name))
    assert name in user.problem()
    assert (user.cells, user["cell_tp"].isEnabled()) == ((2, 0, 2, 6), True)
    assert [source.path.name for source in preferences.recent_files()] == ["in.csv"]


def endless_work(started):
    def work(progress):
        while True:
            progress(0.4)
            started.set()
            threading.Event().wait(0.001)

    return work


def test_loading_shows_progress_and_can_be_cancelled(at_payments):
    user = at_payments
    user.window.session.open(Choices(FileSource(user.folder / "big.csv")), endless_work(threading.Event()))
    user.qtbot.waitUntil(lambda: bool(user.shown(name="progress")) and user["progress"].value() == 40)
    assert not user["cell_tp"].isEnabled()
    user.click("cancel_button")
    assert (user.cells, user["cell_tp"].isEnabled()) == ((3, 2, 1, 4), True)
    assert not user.shown(name="status_line")


def test_closing_during_a_load_stops_it(user):
    started = threading.Event()
    user.window.session.open(Choices(FileSource(user.folder / "big.csv")), endless_work(started))
    assert started.wait(5)
    jobs = user.window.session.jobs
    user.window.close_without_asking()
    assert jobs.is_idle
    user.is_open = False


def test_the_theme_can_be_chosen(at_payments):
    def lightness():
        return at_payments["roc_plot"].grab().toImage().pixelColor(2, 2).lightness()

    view_menu = at_payments.window.menuBar().actions()[2].menu()
    at_payments.pick(view_menu, "&Theme", "Dark")
    assert lightness() < 60
    at_payments.pick(view_menu, "&Theme", "Light")
    assert lightness() > 240


def test_a_report_is_saved_from_the_window(at_payments):
    at_payments.type("threshold_edit", "0.8")
    path = at_payments.save_as("report.txt")
    at_payments.click("Report…")
    at_payments.click("Save…")
    assert "Flag as yes when score ≥ 0.8." in path.read_text("utf-8")


def test_every_public_file_opens_or_asks(user, shared_data):
    for path in sorted(shared_data.iterdir()):
        if path.suffix in (".csv", ".txt", ".arff"):
            user.open(path)
            if user.shown(name="columns_dialog"):
                assert "choose" in user.text("columns_reason").lower()
                user["columns_dialog"].reject()
            else:
                assert path.name in [label.text() for label in user.shown(QLabel)]
