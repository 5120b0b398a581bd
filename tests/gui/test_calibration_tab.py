import pytest
from PySide6.QtCore import Qt

from tests.examples import PAYMENTS


@pytest.fixture
def at_tab(at_payments):
    at_payments.tab("Calibration")
    return at_payments


def test_the_figures_are_shown_with_their_meaning(at_tab):
    assert at_tab.text("brier_readout") == "0.1725"
    assert "too extreme" in at_tab["slope_readout"].toolTip()
    assert "net benefit is 0.1000" in at_tab.text("calibration_effect")
    assert not at_tab.shown(name="calibration_note")


def test_a_bin_lists_its_rows_from_the_plot_or_the_table(at_tab):
    at_tab.click("reliability_plot", at_tab.at("reliability_plot", 0.65, 0.97))
    assert at_tab.column() == ["d"]
    assert at_tab.cells == (3, 2, 1, 4)
    at_tab.click("calibration_table")
    assert at_tab.table("calibration_bins")[1][:5] == ["0.1 – 0.2", "1", "0", "0.1500", "0.0000"]
    at_tab.click_row("calibration_bins", 1)
    assert at_tab.column() == ["i"]
    at_tab.press(Qt.Key.Key_Down)
    at_tab.press(Qt.Key.Key_Return)
    assert at_tab.column() == ["h"]


def test_rare_positives_can_be_binned_by_equal_counts(user, write):
    user.open(write("label,score\n" + "".join(f"{int(i % 9 == 0)},{i / 1000}\n" for i in range(1, 41))))
    user.tab("Calibration")
    user.click("calibration_table")
    assert [row[1] for row in user.table("calibration_bins")] == ["40"]
    user.choose("calibration_binning", "Equal counts")
    assert [row[1] for row in user.table("calibration_bins")] == ["4"] * 10


def test_each_plot_moves_the_threshold_and_follows_it(at_tab):
    at_tab.tab("Gains and lift")
    at_tab.click("gain_plot", at_tab.at("gain_plot", 0.2, 0.5))
    assert at_tab.cells == (2, 0, 2, 6)
    at_tab.tab("Calibration")
    assert at_tab["decision_plot"].markers[-1].x == 0.85
    assert [one.style for one in at_tab["decision_plot"].plot.series].count("band") == 1
    at_tab.drag(at_tab["decision_plot"], *(at_tab.at("decision_plot", x) for x in (0.6, 0.4, 0.3)))
    assert at_tab.cells == (4, 3, 0, 3)
    at_tab.undo()
    assert at_tab.cells == (2, 0, 2, 6)
    at_tab.tab("Gains and lift")
    at_tab.click("lift_plot", at_tab.at("lift_plot", 0.4, 1.875))
    assert "catches 75.0% of the positives, a lift of 1.88" in at_tab.text("gains_effect")


def test_other_scores_get_gains_lift_and_the_reason(at_tab, write):
    at_tab.open(write("label,score\n0,40\n1,42\n0,41\n1,43\n0,44\n", "marker.csv"))
    at_tab.tab("Calibration")
    assert "not probabilities" in at_tab.text("calibration_note")
    assert not [*at_tab.shown(name="brier_readout"), *at_tab.shown(name="decision_plot")]
    at_tab.tab("Gains and lift")
    assert at_tab.shown(name="gain_plot") and at_tab.shown(name="lift_plot")


def test_a_prevalence_changes_the_figures_and_is_named(at_tab, write):
    at_tab.open(write(PAYMENTS), prevalence="10%")
    at_tab.tab("Calibration")
    assert at_tab.text("brier_readout") == "0.1875"
    assert "rescaled to 10%" in at_tab.text("calibration_note")


def test_the_mark_of_a_doubtful_interval_is_explained(at_tab):
    at_tab.click("calibration_table")
    assert at_tab.table("calibration_bins")[1][6].endswith("*")
    assert at_tab.text("calibration_doubt") == "* may be too narrow"
