"""Ratios in the Segments page and swap sets in the Pins page, by mouse and keys."""

from tests.gui.test_models_tab import click_cell
from tests.models_example import MODELS


def test_ratios_take_a_reference_follow_the_threshold_and_are_undone(user, write):
    user.open(write(MODELS), score="old", by="ward")
    user.tab("Segments")
    user.choose("segments_form", "Ratios")
    assert user.table("segments_ratios")[0][:5] == ["Share passed", "y", "0.6000", "0.6000", "1.0000"]
    assert "no legal verdict" in user["segments_notes"].toolTip()
    user.type("threshold_edit", "0.4")
    user.choose("segments_reference", "against y")
    assert user.table("segments_ratios")[0][:5] == ["Share passed", "x", "0.4000", "0.6000", "0.6667"]
    user.choose("segments_form", "Plot of ratios")
    assert user["segments_plot_0"].chart.title == "Ratio of shares passed by ward"
    for _step in range(3):
        user.undo()
    assert not user.shown(name="segments_reference") and user.shown(name="segments_table")


def test_an_unknown_reference_is_said_and_can_be_mended(user, write):
    user.open(write(MODELS), score="old", by="ward", reference="z")
    user.tab("Segments")
    assert "no segment “z”" in user["segments_notes"].toolTip()
    user.choose("segments_reference", "against x")
    assert len(user.table("segments_ratios")) == 3


def test_the_swap_sets_of_a_pin_follow_the_threshold_and_click_through(user, write):
    user.open(write(MODELS), score="old")
    user.tab("Pins")
    assert not user.shown(name="pin_swaps_button")
    user.type("pin_name", "today")
    user.type("threshold_edit", "0.3")
    user.click("pin_swaps_button")
    assert user.table("pin_swap_table")[1][:4] == ["Passed by “today” only", "2", "1", "1"]
    click_cell(user, "pin_swap_table", 1, 1)
    assert user.column() == ["c", "g"]
    user.type("threshold_edit", "0.2")
    assert (user.table("pin_swap_table")[1][1], user.column()) == ("3", ["c", "g", "d"])


def test_rows_with_no_label_have_the_ratio_of_the_shares_passed(user, write):
    rows = "F,0.1\n" * 80 + "F,0.9\n" * 20 + "M,0.1\n" * 30 + "M,0.9\n" * 30
    user.open(write("sex,score\n" + rows), no_labels=True)
    user.tab("Segments")
    user.click("By “sex”")
    assert [row[:5] for row in user.table("segments_ratios")] == [
        ["Share passed", "M", "0.5000", "0.8000", "0.6250"]
    ]
    user.choose("segments_reference", "against M")
    assert user.table("segments_ratios")[0][4] == "1.6000"
    user.choose("segments_form", "Plot of ratios")
    assert user["segments_plot_0"].isVisible()
