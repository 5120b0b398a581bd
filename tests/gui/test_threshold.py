import pytest
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QApplication, QLabel, QToolTip

from tests.examples import PAYMENTS
from tests.gui.user import CONTROL, PLAIN

Key = Qt.Key


def test_a_plain_file_opens_on_its_result(at_payments):
    user = at_payments
    assert user.cells == (3, 2, 1, 4)
    assert user["cell_fn"].accessibleName() == "False negatives: 1"
    assert (user.text("roc_auc_readout"), user.text("average_precision_readout")) == ("0.8333", "0.8304")
    assert (user.text("precision_readout"), user.text("recall_readout")) == ("0.6000", "0.7500")
    assert user.text("effect_sentence") == "Catches 3 of 4 “yes” rows; false alarms are 2 of the 5 flagged."
    assert "between 0 and 1" in user.text("threshold_verdict")
    assert "truth: “label” · score: “score”" in user.text("data_summary")
    assert {"Predicted yes", "Predicted no"} <= {label.text() for label in user.shown(QLabel)}


def test_the_number_box_applies_on_enter_and_refuses_words(at_payments):
    user = at_payments
    user.type("threshold_edit", "0.65")
    assert user.cells == (3, 1, 1, 5)
    user.type("threshold_edit", "high")
    assert "“high” is not a threshold" in user.text("threshold_verdict")
    assert user.cells == (3, 1, 1, 5)
    user.press(Key.Key_Escape)
    assert user.text("threshold_edit") == "0.65"


@pytest.mark.parametrize("lower", [False, True])
def test_the_slider_runs_from_flagging_all_to_none(user, write, lower):
    user.open(write("label,score\n1,inf\n0,3\n1,2\n0,-inf\n"), lower_is_positive=lower)
    slider = user["threshold_slider"]
    assert slider.maximum() - slider.minimum() >= 1000
    ends = []
    for x in (1, slider.width() - 2):
        user.drag(slider, slider.rect().center(), QPoint(x, 10))
        ends.append((user.cells, user.text("threshold_edit")))
    flag_all, flag_none = ((2, 2, 0, 0), "inf" if lower else "-inf"), ((0, 0, 2, 2), "none")
    assert ends == ([flag_none, flag_all] if lower else [flag_all, flag_none])


def test_arrows_step_one_score_and_page_keys_further(user, write):
    user.open(write("label,score\n" + "".join(f"{n % 2},{n / 200}\n" for n in range(200))))
    flagged = []
    for key in (Key.Key_Right, Key.Key_Left, Key.Key_Left, Key.Key_PageUp, Key.Key_End, Key.Key_Home):
        user.press(key)
        flagged.append(sum(user.cells[:2]))
    assert flagged == [99, 100, 101, 91, 0, 200]


@pytest.mark.parametrize("focus", ["roc_plot", "cell_tp", "threshold_edit"])
def test_arrows_work_wherever_the_focus_is(at_payments, focus):
    at_payments[focus].setFocus()
    at_payments.press(Key.Key_Down)
    assert at_payments.text("threshold_edit") == "0.45"


def test_a_shown_threshold_gives_the_same_counts_when_typed_back(user, write):
    scores = [0.1 + 0.2, 0.3, 0.5, 0.5000000000000001, 1 / 3, 2e-300, 0.123456789012345]
    user.open(write("label,score\n" + "".join(f"{n % 2},{score!r}\n" for n, score in enumerate(scores))))
    user.press(Key.Key_Home)
    seen = []
    for _ in range(len(scores) + 1):
        seen.append((user.text("threshold_edit"), user.cells))
        user.press(Key.Key_Right)
    assert len({cells for _, cells in seen}) == len(scores) + 1
    for text, cells in seen:
        user.type("threshold_edit", text)
        assert user.cells == cells


def test_the_histogram_and_both_curves_move_the_threshold(at_payments):
    user = at_payments
    place = user.window.view.axis.position
    user.drag(user["score_plot"], user.at("score_plot", place(0.5)), user.at("score_plot", place(0.24)))
    assert user.text("threshold_edit") == "0.25"
    user.click("roc_plot", user.at("roc_plot", 1 / 6, 0.76))
    assert user.cells == (3, 1, 1, 5)
    user.drag(user["pr_plot"], user.at("pr_plot", 0.5, 1), user.at("pr_plot", 1, 4 / 7))
    assert user.cells == (4, 3, 0, 3)
    assert [(marker.x, marker.y) for marker in user["roc_plot"].markers] == [(0.5, 1)]
    assert user["threshold_slider"].share == pytest.approx(place(0.35), abs=1e-3)


def test_a_whole_drag_and_a_held_key_are_one_undo_step_each(at_payments):
    user, slider = at_payments, at_payments["threshold_slider"]
    user.drag(slider, *(QPoint(round(slider.x_of(share)), 10) for share in (0.5, 0.6, 0.7, 0.85)))
    assert user.text("threshold_edit") == "0.85"
    for kind, repeats in [(QEvent.Type.KeyPress, False), (QEvent.Type.KeyRelease, True)] * 2:
        QApplication.sendEvent(slider, QKeyEvent(kind, Key.Key_Left, PLAIN, "", repeats))
    QApplication.sendEvent(slider, QKeyEvent(QEvent.Type.KeyRelease, Key.Key_Left, PLAIN))
    shown = [user.text("threshold_edit")]
    for _ in range(2):
        user.undo()
        shown.append(user.text("threshold_edit"))
    user.press(Key.Key_Y, CONTROL)
    assert [*shown, user.text("threshold_edit")] == ["0.65", "0.85", "0.5", "0.85"]


def test_hovering_a_curve_shows_that_point(at_payments):
    plot, place = at_payments["roc_plot"], QPointF(at_payments.at("roc_plot", 0.5, 0.99))
    no_button = Qt.MouseButton.NoButton
    QApplication.sendEvent(
        plot, QMouseEvent(QEvent.Type.MouseMove, place, place, no_button, no_button, PLAIN)
    )
    assert plot.hover[1].splitlines() == [
        "score ≥ 0.35",
        "precision 0.5714",
        "recall 1.0000",
        "false positive rate 0.5000",
    ]
    assert at_payments.cells == (3, 2, 1, 4)


def test_zoom_draws_finer_points_and_reset_returns(user):
    user.click("sample_fraud")
    plot = user["roc_plot"]

    def points_near_the_corner():
        curve = plot.plot.series[-1]
        return ((curve.x < 0.01) & (curve.y > 0.4) & (curve.y < 0.43)).sum()

    before = points_near_the_corner()
    plot.setFocus()
    for _ in range(4):
        user.press(Key.Key_Plus)
    assert plot.view[0][1] < 0.1
    assert points_near_the_corner() > before
    user.click("Reset")
    assert plot.view[0][1] > 1


def test_the_axis_can_change_without_moving_the_threshold(at_payments):
    user = at_payments
    user.type("threshold_edit", "0.85")
    linear = user["threshold_slider"].share
    user.choose("axis_choice", "Axis: log-odds")
    assert user["threshold_slider"].share < linear - 0.03
    user.choose("height_choice", "Counts")
    assert max(series.y.max() for series in user["score_plot"].plot.series) == 1
    assert user.text("threshold_edit") == "0.85"


def test_pointing_at_a_readout_explains_it_and_lights_its_cells(at_payments):
    user = at_payments
    user["precision_row"].setFocus()
    assert "TP / (TP + FP)<br>= 3 / (3 + 2)<br>= 0.6000" in QToolTip.text()
    assert [cell for cell in ("tp", "fp", "fn", "tn") if user[f"cell_{cell}"].is_lit] == ["tp", "fp"]
    user.type("threshold_edit", "2")
    assert not user["cell_tp"].is_lit
    assert user.text("precision_readout") == "—"
    assert "Nothing is flagged." in user["precision_row"].toolTip()


def test_more_metrics_come_on_request(at_payments):
    assert not at_payments.shown(name="mcc_readout")
    at_payments.show_all_metrics()
    assert (at_payments.text("mcc_readout"), at_payments.text("lr_positive_readout")) == ("0.4082", "2.2500")


def test_changing_the_positive_class_keeps_nothing_of_the_old_one(at_payments):
    user = at_payments
    user.type("threshold_edit", "0.8")
    user.press(Key.Key_P, CONTROL)
    user.make_positive("no")
    assert (user.cells, user.text("roc_auc_readout")) == ((2, 3, 4, 1), "0.1667")
    user.click("rows_few")
    assert user.column() == ["f", "h", "i", "j"]
    assert [marker.kind for marker in user["roc_plot"].markers] == ["threshold"]
    user.undo()
    assert user.cells == (2, 0, 2, 6)
    assert user.text("sides_button").startswith("yes")


def test_a_model_worse_than_chance_is_offered_its_reversal(user, write):
    user.open(write(PAYMENTS + 3 * PAYMENTS.partition("\n")[2]), positive="no")
    assert "worse than chance" in user.notices
    user.click("Reverse the direction")
    assert (user.text("roc_auc_readout"), user.text("direction_button")) == ("0.8333", "≤")
    user.click("Undo")
    assert user.text("roc_auc_readout") == "0.1667"


@pytest.mark.parametrize(
    ("text", "auc", "notice"),
    [
        ("label,score\n0,.2\n0,.7\n", "—", "There are no positives (1)"),
        ("label,score\n0,7\n1,7\n0,7\n", "0.5000", "the same in every row"),
        ("y_true,y_pred\n0,0\n1,1\n1,0\n", "—", "no curves"),
    ],
)
def test_degenerate_files_say_what_is_undefined(user, write, text, auc, notice):
    user.open(write(text))
    user.click("roc_plot")
    user.press(Key.Key_Right)
    assert user.text("roc_auc_readout") == auc
    assert notice in user.notices
    assert not user.window.grab().isNull()


def test_class_names_stay_text(user, write):
    user.open(write("label,score\n<s>&x,.9\n<unk>,.2\n<s>&x,.4\n<unk>,.6\n"), positive="<s>&x")
    labels = [label for label in user.shown(QLabel) if "<s>&x" in label.text()]
    assert len(labels) >= 4
    assert {label.textFormat() for label in labels} == {Qt.TextFormat.PlainText}
    assert not any("<s>" in widget.toolTip() for widget in user.shown())
