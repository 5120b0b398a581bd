"""A cut-off and a risk model are derived in one cohort, and validated in the other, with calibration."""

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

from tests.gui.jobs import clinic
from tests.gui.jobs.clinic import MARKERS


def test_validation_in_a_second_cohort(worker, tmp_path):
    patients = clinic.patients()
    clinic.choose_medicine(worker)
    clinic.open_study(worker, clinic.save_workbook(patients, tmp_path / "study.xlsx"))
    worker.click("Separate the sets")
    assert worker["chosen_set"].currentText() == "Derivation"
    worker.click("Combine")
    worker.click("Combine with their logarithms")
    worker.goal("Screening", name="models_goal")
    worker.tab("Calibration")
    note, slope_on_show = worker.text("calibration_note"), worker.text("slope_readout")
    cutoff_on_show = worker.text("threshold_edit")
    paper = clinic.save_report(worker, "validation")
    worker.finish()

    rows = clinic.complete(patients)
    is_case, is_first = rows["diagnosis"] == "Cancer", rows["cohort"] == "Derivation"
    model = clinic.fitted(rows[is_first], is_case[is_first])
    risks = pd.Series(model.predict_proba(np.log(rows[MARKERS]))[:, 1], rows.index)
    cutoff = clinic.best_cutoff(
        risks[is_first], is_case[is_first], lambda found, cleared: (found >= 0.95, cleared, found)
    )
    for cohort, members in (("Derivation", is_first), ("Validation", ~is_first)):
        clinic.check_line(paper.paper_table()[cohort, "combined"], risks[members], is_case[members], cutoff)
        auc = roc_auc_score(is_case[members], risks[members])
        assert f"In “{cohort}”, the AUC of the combined marker was {auc:.3f}" in paper.paragraphs[2]
    assert paper.paragraphs[1] == f"Classify as Cancer when combined ≥ {cutoff_on_show}."
    assert len(cutoff_on_show) < 12

    later, outcomes = risks[~is_first], is_case[~is_first]
    log_odds = np.log(later / (1 - later)).to_frame()
    slope = LogisticRegression(C=1e12, tol=1e-12).fit(log_odds, outcomes).coef_[0, 0]
    assert float(slope_on_show) == pytest.approx(slope, abs=1e-4)
    assert f"The calibration slope was {slope:.3f}" in paper.paragraphs[2]
    _derived, validated = (table for table in paper.tables if table[1][0] == "Brier score")
    figures = {line[0]: float(line[1]) for line in validated[1:]}
    assert figures["Brier score"] == pytest.approx(((later - outcomes) ** 2).mean(), abs=5e-4)
    assert figures["Observed / expected"] == pytest.approx(outcomes.sum() / later.sum(), abs=5e-4)
    assert "too high on average" in note and "too high on average" in paper.text


def test_cohorts_whose_names_do_not_tell_their_parts(worker, tmp_path):
    patients = clinic.patients().replace({"Derivation": "East", "Validation": "West"})
    clinic.open_study(worker, clinic.save_workbook(patients, tmp_path / "study.xlsx"))
    worker.click("Combine")
    worker.click("Combine with their logarithms")
    worker.choose("combine_sets", "cohort")
    assert worker.page == "Sets" and worker["chosen_set"].currentText() == "East"
    worker.click("Judge it on “West”")
    worker.tab("Calibration")
    assert "too high on average" in worker.text("calibration_note")
