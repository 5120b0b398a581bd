from PySide6.QtCore import QPoint, Qt

from evalgui.analysis.options import Options
from evalgui.cli import run
from evalgui.gui.dialogs.requirement import RequirementEditor
from tests.examples import PAYMENTS
from tests.gui.user import CONTROL


def require(user, chip, limit, metric=None):
    user.click(chip)
    (editor,) = user.shown(RequirementEditor)
    if metric:
        user.choose(editor.metric_choice, metric)
    user.type(editor.limit, limit)


def test_a_preset_chooses_the_threshold_and_its_sentence_can_be_edited(at_payments):
    user = at_payments
    user.goal("Screening")
    assert (user.text("threshold_edit"), user.cells) == ("0.35", (4, 3, 0, 3))
    require(user, "recall ≥ 95%", "75")
    assert (user.text("threshold_edit"), user.button("recall ≥ 75%").isVisible()) == ("0.65", True)
    (shaded,) = user["score_plot"].plot.regions
    assert shaded.x == (0, user.window.view.axis.position(0.65))
    assert user["pr_plot"].plot.regions[0].x == (0.75, 1)


def test_moving_by_hand_leaves_the_goal_and_one_click_returns(at_payments):
    user = at_payments
    user.goal("Screening")
    user.type("threshold_edit", "0.9")
    assert user.text("threshold_verdict") == "Recall ≥ 95% is not met: it is 0.2500."
    user.click("back_to_goal")
    assert user.text("threshold_edit") == "0.35"
    user.undo()
    assert user.text("threshold_edit") == "0.9"


def test_a_goal_out_of_reach_says_how_near_one_gets(at_payments):
    user = at_payments
    user.goal("Screening")
    require(user, "+", "90%")
    assert "No threshold meets the goal." in user.text("threshold_verdict")
    assert "the closest value to precision ≥ 90% is 0.5714, at 0.35" in user.text("threshold_verdict")
    user.click("precision ≥ 90%")
    user.click("Remove")
    assert user.text("threshold_verdict") == "The best threshold for this goal."


def test_a_goal_stays_live_when_the_class_changes_but_goes_to_no_other_file(at_payments, write):
    user = at_payments
    user.goal("Highest…", "Highest F1")
    assert user.text("threshold_edit") == "0.65"
    user.make_positive("no")
    assert user.text("threshold_edit") == "0.05"
    user.browse_to(write("label,score\n1,.9\n0,.3\n1,.2\n0,.1\n", "next.csv"))
    user.press(Qt.Key.Key_O, CONTROL)
    assert user.text("threshold_edit") == "0.5"


def test_least_cost_asks_for_costs_and_follows_them(at_payments):
    user = at_payments
    assert not user.shown(name="costs_panel")
    user.goal("Least cost")
    assert user.text("threshold_verdict") == "The goal needs costs."
    user.type("cost_fp", "5")
    user.type("cost_fn", "AMOUNT")
    assert (user.text("threshold_edit"), user.text("cost_readout")) == ("0.65", "9")
    figures = {
        label.accessibleDescription(): label.text() for label in user.shown() if label.accessibleDescription()
    }
    assert figures["Cost per case"] == "0.9000"
    assert (figures["Saving vs flagging all"], figures["Saving vs flagging none"]) == ("21", "525")
    user.type("cost_fp", "1")
    assert (user.text("threshold_edit"), user.text("cost_readout")) == ("0.35", "3")
    user.type("cost_fn", "note")
    assert "note" in user.problem()
    assert (user.text("cost_fn"), user.text("cost_readout")) == ("amount", "3")


def test_prevalence_moves_everything_but_the_roc(at_payments):
    user = at_payments
    roc = user["roc_plot"].plot.series[-1]
    user.click("costs_button")
    user.type("prevalence_edit", "10%")
    assert user.cells == (0.75, 3, 0.25, 6)
    assert (user.text("precision_readout"), user.text("matrix_caveat")) == (
        "0.2000",
        "rescaled to 10% positives",
    )
    assert (user.text("roc_auc_readout"), user.text("average_precision_readout")) == ("0.8333", "0.6288")
    assert user["roc_plot"].plot.series[-1].y is roc.y
    assert "faint" in [series.style for series in user["pr_plot"].plot.series]
    user.type("volume_edit", "1,000")
    assert user.text("flagged_per_day_readout") == "375"

    slider = user["prevalence_slider"]
    user.drag(slider, *(QPoint(x, 10) for x in range(60, 2, -8)), QPoint(1, 10))
    assert user.text("prevalence_edit") == "0.01%"
    user.undo()
    assert user.text("prevalence_edit") == "10%"


def test_trade_offs_can_be_dragged_listed_and_exported(at_payments):
    user = at_payments
    user.tab("Trade-offs")
    assert user.text("near_best") == "Yellow: within 1% of the best F1, at threshold 0.65"
    user.click("tradeoff_plot", user.at("tradeoff_plot", user.window.view.axis.position(0.25), 0.5))
    assert user.text("threshold_edit") == "0.25"
    user.choose("tradeoff_form", "Table")
    assert user.table("threshold_table")[2][:6] == ["0.85", "2", "0", "2", "6", "1.0000"]
    user.click_row("threshold_table", 2)
    assert user.cells == (2, 0, 2, 6)
    path = user.save_as("thresholds.csv")
    user.click("thresholds_export")
    assert path.read_text("utf-8-sig").splitlines()[3].startswith("0.85,2,0,2,6,1,0.5,1,")


def test_pins_are_compared_and_open_the_rows_that_change(at_payments):
    user = at_payments
    user.tab("Pins")
    for name, threshold in (("strict", "0.8"), ("loose", "0.3")):
        user.type("threshold_edit", threshold)
        user.type("pin_name", name)
    user.type("threshold_edit", "0.6")
    assert [row[:4] for row in user.table("pin_table")] == [
        ["now", "0.6", "3", "1"],
        ["strict", "0.8", "2", "0"],
        ["loose", "0.3", "4", "3"],
    ]
    assert [marker.name for marker in user["score_plot"].markers] == ["strict", "loose", ""]
    user.click_row("pin_table", 1)
    assert user.column() == list("cd")
    user.click_row("pin_table", 2, CONTROL)
    assert user.column() == list("cdefg")
    user.click("Remove")
    assert len(user.table("pin_table")) == 1
    user.undo()
    assert len(user.table("pin_table")) == 3


def test_a_review_band_is_typed_dragged_or_set_by_goal_or_capacity(user, write):
    user.open(write(PAYMENTS), threshold=0.8, volume=1000)
    user.tab("Review band")
    user.click("add_review")
    user.type("review_threshold_edit", "0.5")
    assert user.table("band_table") == [
        ["Flag", "0.2000", "2", "2", "0", "200"],
        ["Review", "0.3000", "3", "1", "2", "300"],
        ["Pass", "0.5000", "5", "1", "4", "500"],
    ]
    user.click_row("band_table", 1)
    assert user.column() == list("cde")
    place = user.window.view.axis.position
    user.drag(user["score_plot"], user.at("score_plot", place(0.51)), user.at("score_plot", place(0.25)))
    assert (user.text("review_threshold_edit"), user.text("threshold_edit")) == ("0.25", "0.8")
    user.goal("Screening", name="review_goal")
    assert user.text("review_threshold_edit") == "0.35"
    user.type("review_capacity", "200")
    assert user.text("review_threshold_edit") == "0.65"
    user.type("threshold_edit", "0.6")
    assert (user.text("review_threshold_edit"), user.column()) == ("0.45", list("ef"))


def test_a_project_opens_again_if_it_was_saved_before_its_goal_had_costs(at_payments, capsys):
    user = at_payments
    user.goal("Least cost")
    path = user.save_as("early.evalgui")
    user.press(Qt.Key.Key_S, CONTROL)
    user.goal("No goal")
    user.window.opener.open_project(path, Options())
    user.wait()
    assert user.text("threshold_verdict") == "The goal needs costs."
    assert run(["report", str(path)]) == 2 and "(--cost)" in capsys.readouterr().err
    assert run(["report", str(path), "--cost", "fp=1,fn=3"]) == 0


def test_a_limit_is_turned_with_its_direction(at_payments):
    user = at_payments
    user.goal("Confirmation")
    user.click("specificity ≥ 95%")
    editor = user.shown(RequirementEditor)[0]
    for metric, limit in (("False positive rate", "5%"), ("Precision", "95%")):
        user.choose(editor.metric_choice, metric)
        assert editor.limit.text() == limit
    editor.close()
