"""A credit cut-off is chosen on test, checked on recent unlabelled applications, and put on one page."""

import docx
import numpy as np
import pytest
from PySide6.QtGui import QAction
from scipy.stats import binomtest, ks_2samp
from sklearn.metrics import roc_auc_score

from tests.gui.jobs.lending_files import applications, cut_off

ROWS = applications(seed=0)
TEST, RECENT = (ROWS[ROWS["sample"] == name] for name in ("test", "recent"))
CUT_OFF = cut_off(TEST)


def shift(baseline, scores):
    """PSI over the baseline's tenths."""
    edges = np.quantile(baseline, np.arange(1, 10) / 10, method="inverted_cdf")
    then, now = (np.bincount(edges.searchsorted(one, "right")) / len(one) for one in (baseline, scores))
    return ((now - then) * np.log(now / then)).sum()


def choose_the_cut_off(worker):
    view = next(one for one in worker.window.findChildren(QAction) if one.text() == "&View")
    worker.pick(view.menu(), "&Words for", "Credit")
    worker.qtbot.wait(1)  # the panels in the old words are deleted
    worker.click("Reverse the direction")
    worker.click("Separate the sets")
    worker.choose("chosen_set", "test")
    worker.goal("Approve the most")
    assert worker.text("threshold_edit") == str(CUT_OFF)


def save_the_page(worker):
    path = worker.save_as("committee.docx")
    worker.click("Report…")
    worker.choose("report_ready", "One page")
    worker.qtbot.waitUntil(lambda: worker.text("report_status") == "Pages as a PDF: 1", timeout=60_000)
    worker.choose("report_format", "Word")
    worker.click("Save…")
    worker.finish()
    return docx.Document(path)


def check_page(page, recent_name):
    headers, *lines = ([cell.text for cell in row.cells] for row in page.tables[0].rows)
    figures = {line[0]: dict(zip(headers, line, strict=True)) for line in lines}
    test, recent = figures["test"], figures[recent_name]
    approved, passed = TEST[TEST.credit_score > CUT_OFF], RECENT[RECENT.credit_score > CUT_OFF]
    bads, goods = (TEST.credit_score[TEST.bad == one] for one in (1, 0))
    wanted = {
        "Approval rate": len(approved) / len(TEST),
        "Bad rate of the approved": approved.bad.mean(),
        "KS": ks_2samp(bads, goods).statistic,
        "Gini": 2 * roc_auc_score(TEST.bad.astype(int), -TEST.credit_score) - 1,
    }
    assert {key: float(test[key]) for key in wanted} == pytest.approx(wanted, abs=5e-5)
    assert (recent["Applications"], recent["Bad rate"]) == (f"{len(RECENT):,}", "—")
    assert recent["Amount approved"] == f"{passed.loan_amount.sum():,}"
    assert float(recent["Shift (PSI)"]) == pytest.approx(
        shift(TEST.credit_score, RECENT.credit_score), abs=5e-5
    )

    text = " ".join(line.text for line in page.paragraphs)
    low, high = binomtest(len(passed), len(RECENT)).proportion_ci(method="wilson")
    assert f"Decline when credit_score ≤ {CUT_OFF}." in text
    assert (
        f"In “{recent_name}”, the approval rate is {len(passed) / len(RECENT):.4f} ({low:.4f}–{high:.4f}), "
        f"against {test['Approval rate']} in “test”."
    ) in text
    assert "shifted beyond chance, but little" in text
    assert "Score bands of credit_score (chosen and judged on “test”)" in text
    assert "Read this before" not in text and f"left out: {len(RECENT):,}" not in text


def test_with_all_sets_in_one_file(worker, write):
    worker.open(write(ROWS.to_csv(index=False)))
    choose_the_cut_off(worker)
    worker.click("Show money")
    worker.choose("shown_set", "recent")
    declined = (RECENT.credit_score <= CUT_OFF).sum()
    low, high = binomtest(len(RECENT) - declined, len(RECENT)).proportion_ci(method="wilson")
    assert worker.text("approval_rate_interval") == f"{low:.4f}–{high:.4f}"
    check_page(save_the_page(worker), "recent")


def test_with_the_recent_applications_in_a_file_of_their_own(worker, write, tmp_path):
    worker.open(write(ROWS.drop(RECENT.index).to_csv(index=False)))
    choose_the_cut_off(worker)
    worker.click("Show money")
    RECENT.drop(columns=["sample", "bad"]).to_csv(tmp_path / "recent.csv", index=False)
    worker.browse_to(tmp_path / "recent.csv")
    worker.command("File", "Try on an out-of-time file")
    check_page(save_the_page(worker), "recent.csv")
