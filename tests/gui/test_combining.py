"""Combining markers and recalibrating a score in the window."""

from dataclasses import replace

import numpy as np
import pytest

from evalgui.gui.panels.rows.rows_table import RowsTable
from tests.combining_examples import markers


@pytest.fixture
def path(tmp_path):
    markers().to_csv(tmp_path / "markers.csv", index=False)
    return tmp_path / "markers.csv"


def tick(user, name):
    user[name].click()
    user.wait()


def test_ticked_markers_become_a_model_and_undo_takes_it_away(user, path):
    user.open(path, label="label", score=["a", "b", "noise"])
    user.tab("Models")
    user.click("models_combine_button")
    tick(user, "combine_use_2")
    tick(user, "combine_log_1")
    user.click("combine_apply")
    session = user.window.session
    assert session.analysis.choices.target == "combined"
    assert user.text("combine_equation").endswith("× ln(b)")
    assert "cross-validated" in user.text("models_verdict")
    user.choose("combine_shown", "Both or either positive")
    assert [row[0] for row in user.table("combine_table")][-2:] == ["Both positive", "Either positive"]
    user.tab("Curves")
    assert user.text("roc_validated").startswith("Cross-validated AUC 0.")
    user.undo()
    assert list(session.analysis.targets) == ["a", "b", "noise"]


def test_a_marker_with_no_logarithm_is_refused_and_the_result_stays(user, path):
    user.open(path, label="label", score=["a", "b"])
    user.tab("Models")
    user.click("models_combine_button")
    tick(user, "combine_log_0")
    user.click("combine_apply")
    assert "has no logarithm" in user.problem()
    assert list(user.window.session.analysis.targets) == ["a", "b"]


def test_a_score_is_recalibrated_from_the_calibration_page(user, path):
    user.open(path, label="label", score=["a"])
    user.tab("Calibration")
    user.click("recalibrate")
    assert "cross-validation" in user.text("calibration_note")
    assert user.window.session.analysis.title_of("combined") == "a, recalibrated"


def test_listed_rows_show_the_combined_score(user, path):
    user.open(path, label="label", score=["a", "b"], combine=True)
    session = user.window.session
    session.commit(replace(session.choices, target="combined"), "view")
    user.wait()
    user.tab("Worst errors")
    tables = user.shown(RowsTable)
    assert tables and all(table.rows_model.names[-1] == "combined" for table in tables)
    assert 0 < float(tables[0].rows_model.text(0, len(tables[0].rows_model.names) - 1)) < 1


def test_separation_is_refused_plainly_and_the_result_stays(user, tmp_path):
    markers().assign(a=lambda rows: rows.a + 20 * rows.label).to_csv(tmp_path / "apart.csv", index=False)
    user.open(tmp_path / "apart.csv", label="label", score=["a", "b"])
    user.tab("Models")
    user.click("models_combine_button")
    user.click("combine_apply")
    assert "“a”" in user.problem()
    assert list(user.window.session.analysis.targets) == ["a", "b"]


@pytest.mark.parametrize("own_rows", [False, True])
def test_a_count_of_a_rule_leads_to_its_rows_in_its_set(user, tmp_path, own_rows):
    rows = markers()
    rows.loc[::7, "a"], rows.loc[::5, "b"] = None, None
    rows.to_csv(tmp_path / "gaps.csv", index=False)
    options = {"sets": "site", "choose_on": "north", "threshold": ["a=0.5", "b=150"], "own_rows": own_rows}
    user.open(tmp_path / "gaps.csv", label="label", score=["a", "b"], **options)
    user.tab("Models")
    user.click("models_combine_button")
    user.choose("combine_shown", "Both or either positive")
    for line, cell, wanted in (
        (3, "FP", "site == 'south' and label == 0 and (a >= 0.5 or b >= 150)"),
        (0, "FN", "site == 'north' and label == 1 and not (a >= 0.5 and b >= 150)"),
    ):
        grid = user["combine_table"]
        grid.setCurrentIndex(grid.model().index(line, grid.headers.index(cell)))
        grid.pick(line)
        user.wait()
        analysis, selection = user.window.session.analysis, user.window.view.selection
        listed = selection.table_rows(analysis, selection.rows(analysis))
        assert sorted(listed) == [*rows.dropna().query(wanted).index]


def test_the_buttons_that_add_a_model_are_whole_in_a_small_window(user, tmp_path):
    rows = markers()[["label", "a", "b", "noise"]].rename(
        columns={"b": "second_marker", "noise": "third_marker"}
    )
    rows.to_csv(tmp_path / "three.csv", index=False)
    user.window.resize(960, 540)
    user.open(tmp_path / "three.csv", label="label", score=["a"])
    user.tab("Models")
    for text in ("Add “second_marker”", "Add “third_marker”", "Add from a file…"):
        button = user.button(text)
        assert button.visibleRegion().boundingRect().width() >= button.sizeHint().width()


@pytest.mark.parametrize(
    ("options", "origins"),
    [
        ({}, ["goal", "goal", "goal"]),
        ({"threshold": "a=1"}, ["hand", "youden", "goal"]),
        ({"threshold": ["a=1", "b=1"]}, ["hand", "hand", "half"]),
    ],
)
def test_a_new_combination_takes_the_goal_of_its_markers_and_moves_none_of_them(user, path, options, origins):
    def points():
        analysis = user.window.session.analysis
        return [analysis.outcome_of(name).main for name in analysis.targets]

    user.open(path, label="label", score=["a", "b"], **options)
    before = [point.threshold for point in points()]
    user.tab("Models")
    user.click("models_combine_button")
    user.click("combine_apply")
    assert [point.origin for point in points()] == origins
    assert [point.threshold for point in points()[:2]] == before


def test_logarithms_are_offered_only_for_skewed_markers_that_have_one(user, write):
    frame = markers()
    frame["skewed"] = np.exp(2 * frame["noise"])
    frame["with_zero"] = np.exp(2 * frame["a"]).mask(frame.index == 0, 0)
    user.open(write(frame.to_csv(index=False)), label="label", score=["a", "skewed", "with_zero"])
    user.tab("Models")
    user.click("models_combine_button")
    user.click("combine_logs")
    assert user.window.session.choices.combining.logged == ("skewed",)
    assert not user.shown(name="combine_logs")
