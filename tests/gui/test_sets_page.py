import pandas as pd
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox
from sklearn.metrics import recall_score, roc_auc_score

from tests.gui.test_segments_tab import figures
from tests.gui.user import CONTROL
from tests.report.test_segments_report import payments

Key = Qt.Key


@pytest.fixture
def frame():
    frame = payments(1200)[["label", "score", "shop", "amount"]]
    return frame.assign(part=["test", "train", "train"] * 400)


@pytest.fixture
def opened(user, frame, write):
    def open_frame(**options):
        user.open(write(frame.to_csv(index=False), "first.csv"), label="label", score="score", **options)
        return user

    return open_frame


def recall_text(rows, user):
    return f"{recall_score(rows.label, rows.score >= float(user.text('threshold_edit'))):.4f}"


def test_a_column_gives_sets_that_one_switch_shows_in_the_whole_window(opened, frame):
    user, test = opened(maximize="f1"), frame[frame.part == "test"]
    assert not user.shown(name="shown_set")
    user.tab("Sets")
    user.choose("sets_column", "part")
    assert (user["chosen_set"].currentText(), user["shown_set"].currentText()) == ("train", "train")
    threshold = user.text("threshold_edit")
    assert figures(user, "test", "sets_table")["Recall"] == recall_text(test, user)
    assert figures(user, "test", "sets_table")["AUC"] == f"{roc_auc_score(test.label, test.score):.4f}"
    user.choose("shown_set", "test")
    assert user.text("rows_in_use") == "400 of 1,200 rows"
    assert (
        user.window.session.analysis.outcome.threshold
        == user.window.session.analysis.chosen.outcome.threshold
    )
    assert "chosen on “train”" in user.text("threshold_verdict").lower()
    user.choose("chosen_set", "test")
    assert user.text("threshold_edit") != threshold
    for _step in range(3):
        user.undo()
    assert user.text("rows_in_use") == "All 1,200 rows" and not user.shown(name="shown_set")


def test_the_curves_of_the_sets_are_overlaid(opened):
    user = opened(sets="part", choose_on="train")
    for form in ("ROC of each set", "Precision–recall of each set", "Calibration of each set"):
        user.choose("sets_form", form)
        names = [one.name.split()[0] for one in user["sets_plot"].plot.series if one.pattern is not None]
        assert names == ["train", "test"]


def test_a_column_of_too_many_values_is_refused_and_the_result_stays(opened):
    user = opened()
    user.tab("Sets")
    user.choose("sets_column", "amount")
    assert (
        user.window.session.choices.sets.column is None and user["sets_column"].currentText() == "(no column)"
    )


def test_a_second_file_is_a_named_set_and_is_kept_in_the_project(opened, tmp_path):
    second, user = payments(500, seed=1), opened(maximize="f1")
    second.to_csv(tmp_path / "later.csv", index=False)
    user.tab("Sets")
    user.browse_to(tmp_path / "later.csv")
    user.click("second_file_button")
    expected = recall_text(second, user)
    assert figures(user, "later.csv", "sets_table")["Recall"] == expected
    user.choose("shown_set", "later.csv")
    user.type("second_file_name", "Spring")
    assert (user["shown_set"].currentText(), user.text("rows_in_use")) == ("Spring", "All 500 rows")
    project = user.save_as("work.evalgui")
    user.press(Key.Key_S, CONTROL)
    user.window.opener.open_sample("screening")
    user.wait()
    user.browse_to(project)
    user.press(Key.Key_O, CONTROL)
    user.tab("Sets")
    assert not user.window.session.choices.changed_data and user.text("rows_in_use") == "All 500 rows"
    assert figures(user, "Spring", "sets_table")["Recall"] == expected
    user.click("remove_second_file")
    assert "Pick the column" in user.text("sets_message") and user.text("rows_in_use") == "All 1,200 rows"


def test_a_second_file_that_does_not_fit_loses_nothing(opened, write):
    user = opened(try_on=write("a,b\nx,y\n", "other.csv"))
    assert "In the second file" in user.text("sets_message")
    assert user.text("rows_in_use") == "All 1,200 rows"


@pytest.mark.parametrize("shown", ["test", "one class", "no labels", "later.csv"])
def test_every_page_shows_any_set(user, frame, write, shown):
    odd = [
        frame[frame.label == 0][:50].assign(part="one class"),
        frame[:50].assign(part="no labels", label=None),
    ]
    first = write(pd.concat([frame, *odd]).to_csv(index=False), "first.csv")
    later = write(frame[:300].drop(columns="amount").to_csv(index=False), "later.csv")
    options = {"prevalence": 0.05, "cost": "fn=amount", "maximize": "recall", "require": "precision>=0.2"}
    user.open(first, label="label", score="score", sets="part", choose_on="train", try_on=later, **options)
    threshold = user.window.session.analysis.outcome.threshold
    user.choose("shown_set", shown)
    assert user.window.session.choices.sets.shown == shown
    for name in user["tabs"].page_names:
        user.tab(name)
        assert user.window.session.analysis.outcome.threshold == threshold and not user.shown(QMessageBox), (
            name
        )


def test_a_saved_table_names_its_sets_unless_it_has_them_all(opened):
    user = opened(sets="part", choose_on="train", show_set="test", by="shop")
    for page, notes in (("Segments", {"chosen on “train”, judged on “test”"}), ("Sets", set())):
        user.tab(page)
        path = user.save_as(f"{page}.csv")
        user.click(f"{page.lower()}_export")
        user.qtbot.waitUntil(path.exists)
        assert set(pd.read_csv(path).get("Sets", pd.Series()).dropna()) == notes
