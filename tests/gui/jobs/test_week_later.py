"""A week later, the same project is used on new data."""

import docx
import pandas as pd
import pytest
from PySide6.QtCore import Qt

from evalgui.analysis.projects.project_opening import analyse_project, read_project
from evalgui.report.chapters.lead import lead
from tests.gui.jobs import lending_files as right
from tests.gui.user import CONTROL

FIRST, SECOND = (right.payments(seed) for seed in (0, 1))
THEN, NOW = (rows[~rows.is_test_account] for rows in (FIRST, SECOND))
APPROVED = right.channel_thresholds(THEN)
CHOICES = {"where": "is_test_account=False", "amount": "amount", "threshold_by": "channel"}


@pytest.fixture
def project(user, tmp_path):
    """Last week's work, whose actions are not counted."""
    FIRST.to_csv(tmp_path / "week1.csv", index=False)
    user.open(tmp_path / "week1.csv", maximize="recall", require="fpr<=0.001", **CHOICES)
    path = user.save_as("fraud.evalgui")
    user.press(Qt.Key.Key_S, CONTROL)
    return path


def use_new_data(worker, project, rows):
    rows.to_csv(project.with_name("week2.csv"), index=False)
    worker.open(project)
    worker.browse_to(project.with_name("week2.csv"))
    worker.command("File", "Use a new data file")


def test_the_approved_thresholds_are_checked_and_kept(worker, project):
    use_new_data(worker, project, SECOND)
    assert worker.page == "Then and now"
    assert "thresholds have moved; see Groups → Then and now." in worker.notices
    assert "no share of rows has changed" in worker.text("refresh_chance")
    shown = {name: entries for name, *entries in worker.table("then_and_now_table")}
    columns = (THEN, APPROVED), (NOW, APPROVED), (NOW, right.channel_thresholds(NOW))
    for place, (rows, thresholds) in enumerate(columns):
        flags = right.flags_at(rows, thresholds)
        wanted = {
            "False positive rate": flags[rows.is_fraud == 0].mean(),
            "Money caught": right.money_caught(rows, flags),
        }
        assert {name: float(shown[name][place]) for name in wanted} == pytest.approx(wanted, abs=5e-5)
        assert {name: float(shown[f"Threshold for “{name}”"][place]) for name in thresholds} == thresholds

    worker.click("keep_threshold")
    cells = right.cells_of(NOW, right.flags_at(NOW, APPROVED))
    assert worker.cells == cells
    path = worker.save_as("week2.docx")
    worker.click("Report…")
    worker.choose("report_ready", "One page")
    worker.choose("report_format", "Word")
    worker.click("Save…")
    worker.press(Qt.Key.Key_S, CONTROL)
    worker.finish()

    text = " ".join(line.text for line in docx.Document(path).paragraphs)
    assert "Kept as it was approved on week1.csv." in text and "by hand" not in text
    counts = analyse_project(read_project(project)).compute().outcome.counts
    assert tuple(counts[cell] for cell in ("tp", "fp", "fn", "tn")) == cells


def test_rows_with_no_labels_yet_take_the_approved_thresholds(worker, project):
    use_new_data(worker, project, SECOND.drop(columns="is_fraud"))
    assert "Σ" in worker.text("unlabelled_workload")
    assert lead(worker.window.session.analysis)[1] == "Kept as it was approved on week1.csv."
    path = worker.save_as("decided.csv")
    worker.command("File", "Save the data with decisions")
    worker.finish()
    decided = pd.read_csv(path)
    assert (decided.decision == "flag").tolist() == right.flags_at(SECOND, APPROVED).tolist()
