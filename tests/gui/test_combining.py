"""Combining markers and recalibrating a score in the window."""

from dataclasses import replace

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
