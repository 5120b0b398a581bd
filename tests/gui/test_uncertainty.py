import threading

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest
from scipy import stats

from evalgui.analysis.uncertainty import interval_sample
from evalgui.views.uncertainty import curve_bands
from tests.examples import ANIMALS, POSTS

TICK = QPoint(7, 8)


@pytest.fixture
def visits(write):
    """200 synthetic patients, each with the same row twice."""
    random = np.random.default_rng(0)
    ill = random.random(200) < 0.4
    risk = (1 / (1 + np.exp(1 - random.normal(size=200) - 2 * ill))).round(4)
    lines = [f"P{number},{int(ill[number])},{risk[number]}" for number in range(200)]
    return write("\n".join(["patient_id,label,score", *lines, *lines]))


def wilson(hits, misses, confidence=0.95):
    low, high = stats.binomtest(int(hits), int(hits + misses)).proportion_ci(confidence, "wilson")
    return f"{low:.4f}–{high:.4f}"


def width(text):
    low, high = map(float, text.rpartition("(")[2].rstrip("*)").split("–"))
    return high - low


def bands(user, kind):
    return [series.name for series in user[f"{kind}_plot"].plot.series if series.style == "band"]


def test_intervals_follow_a_drag_before_the_button_is_let_go(user, visits):
    user.open(visits)
    slider, seen = user["threshold_slider"], set()
    QTest.mousePress(slider, Qt.MouseButton.LeftButton)
    for share in (0.4, 0.5, 0.6):
        QTest.mouseMove(slider, QPoint(round(slider.x_of(share)), 10))
        tp, _fp, fn, _tn = user.cells
        assert user.text("recall_interval") == wilson(tp, fn)
        seen.add(tp)
    QTest.mouseRelease(slider, Qt.MouseButton.LeftButton)
    assert len(seen) == 3


def test_the_first_screen_resamples_nothing(user, visits):
    user.open(visits)
    assert width(user.text("roc_auc_interval")) > 0
    assert user.text("f1_interval") == user.text("interval_doubt") == ""
    assert not bands(user, "roc") + user.shown(name="expectation") + user.shown(name="goal_guarantee")


def test_few_errors_are_marked_and_explained(at_payments):
    assert at_payments.text("recall_interval") == wilson(3, 1) + "*"
    assert at_payments.text("interval_doubt") == "* may be too narrow"


def test_the_tick_guarantees_a_goal_and_outlives_a_change_of_it(user, visits):
    user.open(visits)
    user.goal("Screening")
    tuned = float(user.text("threshold_edit"))
    user.click("goal_guarantee", TICK)
    assert float(user.text("threshold_edit")) < tuned
    assert "independent rows" in user.text("threshold_verdict")
    user.goal("Highest…", "Highest precision")
    assert user["goal_guarantee"].isChecked()
    user.undo()
    user.undo()
    assert (float(user.text("threshold_edit")), user["goal_guarantee"].isChecked()) == (tuned, False)


def test_a_guarantee_out_of_reach_says_how_many_positives_it_takes(at_payments):
    at_payments.goal("Screening")
    at_payments.click("goal_guarantee", TICK)
    assert "59 positives" in at_payments.text("threshold_verdict")


def test_one_click_shows_what_to_expect_and_where_the_threshold_wanders(user, visits):
    user.open(visits, maximize="f1")
    slider = user["threshold_slider"]
    assert slider.bracket is None
    user.click("expectation_button")
    assert user.text("expectation").startswith("On new data, expect F1")
    assert slider.bracket[0] - 0.001 <= slider.share <= slider.bracket[1] + 0.001
    assert bands(user, "roc") == bands(user, "pr") == ["95% band, pointwise"]
    assert min(width(user.text(name)) for name in ("f1_interval", "average_precision_interval")) > 0
    user.type("threshold_edit", "0.9")
    assert user.text("expectation").startswith("At the goal's threshold")
    user.goal("No goal")
    assert slider.bracket is None


def test_a_long_bootstrap_shows_progress_and_can_be_cancelled(user, visits, monkeypatch, qtbot):
    def endless(_sample, _prevalence, _plan, progress):
        while not threading.Event().wait(0.005):
            progress(0.5)

    monkeypatch.setattr(curve_bands, "curve_bands", endless)
    user.open(visits, maximize="f1")
    QTest.mouseClick(user["expectation_button"], Qt.MouseButton.LeftButton)
    qtbot.waitUntil(lambda: bool(user.shown(name="progress")))
    user.click("cancel_button")
    assert not user.shown(name="progress") + bands(user, "roc")
    assert user.shown(name="expectation_button")


@pytest.mark.parametrize("quick_rows", [0, 1000])
def test_clusters_are_suggested_and_widen_the_intervals(user, visits, monkeypatch, quick_rows):
    monkeypatch.setattr(interval_sample, "_QUICK_ROWS", quick_rows)
    user.open(visits, threshold=0.4)
    naive = user.text("recall_interval")
    user.click_in_notices("Treat as clusters")
    assert width(user.text("recall_interval")) == pytest.approx(2**0.5 * width(naive), rel=0.08)
    assert user.text("threshold_edit") == "0.4"
    user.tab("Uncertainty")
    assert user["cluster_choice"].currentText() == "patient_id"
    user.choose("cluster_choice", "none")
    assert user.text("recall_interval") == naive


def test_the_confidence_level_is_typed_and_a_bad_one_is_refused(user, visits):
    user.open(visits)
    user.tab("Uncertainty")
    user.type("confidence_level_edit", "99")
    tp, _fp, fn, _tn = user.cells
    assert user.text("recall_interval") == wilson(tp, fn, 0.99)
    user.type("confidence_level_edit", "sure")
    assert "not a confidence level" in user.text("uncertainty_problem")
    user.click("copy_methods")
    assert "99% confidence" in QGuiApplication.clipboard().text()


def test_a_partial_area_is_listed_raw_and_standardised(at_payments):
    at_payments.tab("Uncertainty")
    at_payments.choose("partial_choice", "specificity")
    at_payments.type("partial_from_edit", "50%")
    values = {row[0]: row[2] for row in at_payments.table("interval_table")}
    # Recall is 2/4 up to the first of six negatives, and 3/4 up to the third.
    assert values["Partial AUC, specificity ≥ 50%"] == "0.3333"
    assert values["Partial AUC, standardised"] == "0.7778"


@pytest.mark.parametrize(("text", "first"), [(ANIMALS, "cat"), (POSTS, "spam")])
def test_classes_and_averages_have_intervals(user, write, text, first):
    user.open(write(text))
    user.tab("Uncertainty")
    name, _precision, recall, *_ = user.table("interval_table")[0]
    assert (name, recall) == (first, "0.6667 (0.2077–0.9385*)")  # Wilson's for two of three
    assert all(all(row) for row in user.table("interval_table"))  # an average with no interval has its value
    user.click("bootstrap_tick", TICK)
    macro = next(row for row in user.table("interval_table") if row[0] == "Macro average")
    assert width(macro[3]) > 0


def test_exact_limits_are_ticked_and_undone_and_the_auc_has_its_test(user, visits):
    user.open(visits)
    user.tab("Uncertainty")
    user.click("exact_tick", TICK)
    tp, _fp, fn, _tn = map(int, user.cells)
    low, high = stats.binomtest(tp, tp + fn).proportion_ci()
    assert user.text("recall_interval") == f"{low:.4f}–{high:.4f}"
    values = {row[0]: row[2] for row in user.table("interval_table")}
    assert values["p of the AUC against 0.5"] == "< 0.0001"
    user.undo()
    assert user.text("recall_interval") == wilson(tp, fn)
