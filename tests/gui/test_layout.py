"""The window keeps its room, keeps still, and is found again as it was left."""

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QApplication, QFrame, QLabel, QStyleOptionComboBox

from evalgui.gui import preferences
from evalgui.gui.window.languages import preferred_field, preferred_language
from evalgui.gui.window.main_window import MainWindow
from evalgui.messages import GENERAL, LANGUAGES
from evalgui.tables.table import FileSource
from tests.examples import ANIMALS, PAYMENTS
from tests.gui.user import CONTROL, User

MODELS = [f"marker_{number}" for number in range(11)]
LANDMARKS = ("threshold_edit", "threshold_slider", "cell_tp", "recall_readout", "roc_plot", "sides_button")


@pytest.fixture
def troubled(user, tmp_path):
    """Eleven models, of which the last runs the other way, and a third of the rows left out."""
    random = np.random.default_rng(0)
    truth = random.random(300) < 0.4
    frame = pd.DataFrame(
        {"label": truth.astype(int)} | {name: truth + random.normal(size=300) for name in MODELS}
    )
    frame[MODELS[-1]] *= -1
    frame.loc[:99, MODELS[1]] = np.nan
    frame.to_csv(tmp_path / "markers.csv", index=False)
    user.window.resize(1366, 768)
    user.open(tmp_path / "markers.csv", score=MODELS)
    return user


@pytest.fixture
def next_run(user):
    """Close the window, and open a file in a new one."""
    windows = []

    def start(path):
        user.window.close_without_asking()
        windows.append(MainWindow())
        windows[0].show()
        again = User(user.qtbot, windows[0], user.folder, None)
        again.open(path)
        return again

    yield start
    windows[0].close_without_asking()


def place(widget):
    return QRect(widget.mapTo(widget.window(), QPoint()), widget.size())


def places(user):
    return {name: place(user[name]).topLeft() for name in LANDMARKS} | {"size": user["roc_plot"].size()}


def test_the_roc_plot_has_room_among_notices_and_eleven_models(troubled):
    assert troubled.text("all_notices").startswith("3 to check")
    for _drawer in ("shut", "a few rows"):
        assert troubled["roc_plot"].width() >= 380 and troubled["roc_plot"].height() >= 300
        troubled.click("cell_fn")
    troubled.tab("Models")
    assert troubled["models_roc_plot"].width() >= 380


def test_nothing_moves_when_a_notice_or_a_hint_comes_or_goes(troubled):
    user, before = troubled, places(troubled)
    steps = (
        lambda: user.click("×"),
        lambda: user.click("×"),
        lambda: user.click("Reverse the direction"),
        lambda: user.goal("Screening"),
        lambda: user.type("threshold_edit", "2"),
        lambda: user.type("threshold_edit", "high"),
        lambda: user.click("pin_button"),
        lambda: user.goal("Least cost"),
    )
    for number, step in enumerate(steps):
        step()
        user.window.view.settings_asked.emit(False)
        user.wait()
        assert places(user) == before, number


@pytest.mark.parametrize("size", [(960, 540), (930, 470)])
def test_the_window_fits_a_screen_at_double_scale(troubled, size):
    user = troubled
    user.window.resize(*size)
    user.wait()
    assert user.window.size().toTuple() == size
    for name in ("threshold_edit", "threshold_slider", "cell_tn", "all_notices"):
        assert user[name].visibleRegion().boundingRect() == user[name].rect(), name
    assert user.window.rect().contains(place(user["pr_plot"]))
    assert user["roc_plot"].height() >= 160 and not user.shown(name="score_plot")
    assert user["notice"].text_in_view == user.text("notice")


def painted_text(choice):
    option = QStyleOptionComboBox()
    choice.initStyleOption(option)
    return option.currentText


@pytest.mark.parametrize("text", ["marker_10", "（不使用）"])
def test_a_choice_is_cut_only_if_it_has_too_little_room_and_then_shows_it(at_payments, text):
    choice = at_payments["axis_choice"]
    choice.offer_names([text], text)
    choice.setFixedWidth(choice.sizeHint().width())
    assert painted_text(choice) == text
    choice.setFixedWidth(choice.width() - 20)
    assert painted_text(choice).endswith("…") and choice.currentText() == text


def test_the_encoding_box_shows_only_the_name_and_marks_a_cut(user, write):
    user.open(write("标签,分数\n1,0.9\n0,0.2\n", encoding="gb18030"))
    user.choose("encoding_choice", "GB18030")
    choice = user["encoding_choice"]
    assert painted_text(choice) == "GB18030" != choice.currentText()
    choice.setFixedWidth(70)
    assert painted_text(choice).endswith("…")


def test_a_narrow_window_names_the_axis_in_full(at_payments):
    at_payments.window.resize(960, 700)
    at_payments.wait()
    assert painted_text(at_payments["axis_choice"]) == "Axis: linear"


def test_the_worst_notice_shows_its_sentence_and_the_rest_are_one_click_away(troubled):
    user = troubled
    assert user.text("notice").startswith("The models share only 200 rows") and user.button(
        "Judge each on its own rows"
    )
    assert user.text("rows_in_use") == "200 of 300 rows"
    assert "worse than chance" in user.notices
    user.choose("target_choice", MODELS[-1])
    assert "worse than chance" in user.text("notice") and user.button("Reverse the direction")


def test_the_list_of_notices_shows_each_one_whole(troubled):
    troubled.click("all_notices")
    labels = QApplication.activePopupWidget().findChildren(QLabel, "notice")
    assert len(labels) == 3
    for label in labels:
        assert label.visibleRegion().boundingRect() == label.rect()
        assert label.height() >= label.heightForWidth(label.width())
    QApplication.activePopupWidget().close()


def test_a_small_window_shows_the_whole_warning_about_tuning(troubled):
    troubled.goal("Screening")
    troubled.window.resize(960, 500)
    troubled.wait()
    assert troubled["expectation"].text_in_view.endswith("worse on new ones.")


def test_a_notice_that_only_informs_is_not_coloured(user, write):
    user.open(write("label,predicted\n1,1\n0,1\n0,0\n1,0\n"))
    roles = [frame.property("role") for frame in user.shown(QFrame) if frame.isAncestorOf(user["notice"])]
    assert "remark" in roles and "notice" not in roles


def test_a_dismissed_notice_keeps_its_repair_in_the_list(troubled):
    user = troubled
    for _notice in range(3):
        user.click("×")
    assert not user.shown(QLabel, "notice") and user.text("all_notices").startswith("3 dismissed")
    user.click_in_notices("Reverse the direction")
    assert user.window.session.choices.is_lower_positive(MODELS[-1])
    assert QApplication.activePopupWidget() is None
    user.click("Undo")
    assert not user.window.session.choices.is_lower_positive(MODELS[-1])


def test_a_goal_out_of_reach_is_a_notice_until_a_threshold_is_typed(user, write):
    user.open(write(PAYMENTS), maximize="f1", require=["recall>=0.99", "precision>=0.99"])
    assert user.text("notice").startswith("No threshold meets the goal.")
    user.type("threshold_edit", "0.5")
    assert not user.shown(name="notice")
    verdict = user["threshold_verdict"]
    assert verdict.text_in_view.endswith("it is 0.6000.") and verdict.text_in_view.count("is not met") == 2


def test_the_tuning_warning_goes_with_the_tuned_threshold(at_payments):
    user = at_payments
    user.goal("Best F1")
    assert "tuned on these rows" in user.text("expectation")
    user.type("threshold_edit", "0.5")
    assert not user.shown(name="expectation")
    user.click("back_to_goal")
    assert "tuned on these rows" in user.text("expectation")


def test_pins_and_the_review_band_are_with_the_threshold(at_payments):
    user = at_payments
    user.click("pin_button")
    user.type("threshold_edit", "0.8")
    user.pick(user["pins_button"].menu(), "1")
    assert user.text("threshold_edit") == "0.5"
    user.click("add_review")
    assert user.page == "Review band" and user.text("review_threshold_verdict").startswith("Until you set it")
    user.tab("Curves")
    user.type("review_threshold_edit", "0.2")
    assert user.text("review_threshold_verdict") == "Set by hand."
    user.click("remove_review")
    assert not user.shown(name="review_threshold_edit")


def shown_metrics(user):
    rows = [one for one in user.shown() if one.property("role") == "readout"]
    return [one.objectName().removesuffix("_row") for one in sorted(rows, key=lambda one: one.y())]


def test_the_user_picks_the_metrics_and_finds_them_again(at_payments, next_run):
    user = at_payments
    assert shown_metrics(user) == ["precision", "recall", "specificity", "accuracy", "f1", "flagged_share"]
    user.click("pick_metrics")
    for key in ("accuracy", "mcc", "precision", "npv"):
        user.click(user[f"show_{key}"], QPoint(8, 8))
    user.click("Close")
    picked = ["recall", "specificity", "f1", "flagged_share", "mcc", "npv"]
    assert shown_metrics(user) == picked and user.text("npv_readout") == "0.8000"
    assert shown_metrics(next_run(user.folder / "in.csv")) == picked


def test_the_layout_and_the_open_page_are_remembered(at_payments, next_run):
    user = at_payments
    user.tab("Pins")
    user.tab("Calibration")
    user.click("fold_scores")
    user.press(Qt.Key.Key_J, CONTROL)
    handle = user["tabs"].parentWidget().handle(2)
    low = user["rows_table"].height()
    user.drag(handle, QPoint(50, 3), QPoint(50, -60))
    share = user["rows_table"].height() / user.window.height()
    assert user["rows_table"].height() > low + 40
    again = next_run(user.folder / "in.csv")
    again.window.resize(1280, 700)
    again.wait()
    assert again.page == "Calibration" and not again.shown(name="score_plot")
    assert again["rows_table"].height() / again.window.height() == pytest.approx(share, abs=0.01)
    again.press(Qt.Key.Key_2, CONTROL)
    assert again.page == "Pins"


@pytest.mark.parametrize("damaged", ["nan", "inf", "7", "wide", ["0", "2"]])
def test_damaged_settings_give_the_usual_window(at_payments, next_run, damaged):
    for key in ("language", "field", "theme", "window/scores_share", "window/drawer_share"):
        preferences.write(key, damaged)
    assert preferred_language() in LANGUAGES and preferred_field() == GENERAL
    usual = at_payments["roc_plot"].height()
    again = next_run(at_payments.folder / "in.csv")
    again.window.resize(1280, 700)
    again.wait()
    assert again["roc_plot"].height() == usual


@pytest.mark.parametrize("size", [(1366, 768), (960, 540)])
def test_closing_the_drawer_gives_all_its_room_back(troubled, size):
    troubled.window.resize(*size)
    troubled.wait()
    heights = {"shut": troubled["tabs"].height()}
    for key in "JJEJEEJ":
        troubled.press(Qt.Key[f"Key_{key}"], CONTROL)
        if (drawer := troubled.window.view.drawer) != "full":
            assert troubled["tabs"].height() == heights.setdefault(drawer, troubled["tabs"].height())
    assert troubled["rows_heading"].parentWidget().height() < 45


def test_each_view_of_many_classes_returns_to_its_own_page(user, write):
    user.open(write(ANIMALS))
    assert user.page == "Confusion matrix"
    user.window.view.show_target("cat")
    user.wait()
    assert user.page == "Curves"
    user.tab("Trade-offs")
    user.press(Qt.Key.Key_Left, Qt.KeyboardModifier.AltModifier)
    assert user.page == "Confusion matrix"
    user.window.view.show_target("dog")
    user.wait()
    assert user.page == "Trade-offs"


def test_data_files_never_push_projects_off_the_recent_list(tmp_path):
    project = FileSource(tmp_path / "work.evalgui")
    preferences.remember(project)
    for number in range(210):
        preferences.remember(FileSource(tmp_path / f"{number}.csv"))
    names = [source.path.name for source in preferences.recent_files()]
    assert names == [*(f"{number}.csv" for number in range(209, 201, -1)), "work.evalgui"]


def test_no_shortcut_is_used_twice_or_belongs_to_macos(user):
    keys = [key.toString() for action in user.window.findChildren(QAction) for key in action.shortcuts()]
    assert len(keys) == len(set(keys)) > 15
    assert not {"Ctrl+M", "Ctrl+H", "Ctrl+Space", "Ctrl+Tab", "Ctrl+`"} & set(keys)


@pytest.mark.parametrize("keys", ["EJ", "KJ", "KJJ"])
def test_the_keyboard_returns_to_the_threshold_when_its_place_closes(troubled, keys):
    for key in keys:
        troubled.press(Qt.Key[f"Key_{key}"], CONTROL)
    assert troubled.window.focusWidget() is troubled["threshold_slider"]
