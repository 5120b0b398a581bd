"""The size of the next study, from a pilot's workbook and with no file, as sentences for its protocol."""

import math

from PySide6.QtWidgets import QApplication
from scipy.stats import norm

from tests.gui.jobs import clinic

Z = norm.ppf(0.975)


def copied(worker):
    worker.click("plan_copy")
    assert worker.text("plan_copy") == "Copied"
    worker.finish()
    return QApplication.clipboard().text()


def cases_for(rate, margin):
    """Buderer (1996)."""
    return math.ceil(Z**2 * rate * (1 - rate) / margin**2)


def test_from_a_pilot(worker, tmp_path):
    patients = clinic.patients()
    clinic.open_study(worker, clinic.save_workbook(patients, tmp_path / "pilot.xlsx"), markers=["LYVE1"])
    worker.pick(worker.window.menuBar().actions()[0].menu(), "Plan a study")
    worker.type("plan_margin", "7%")
    worker.type("plan_dropout", "10%")
    protocol = copied(worker)

    values, is_case = patients["LYVE1"], patients["diagnosis"] == "Cancer"
    cutoff = clinic.best_cutoff(values, is_case, lambda *rates: round(sum(rates), 12))
    sensitivity, specificity = (values[is_case] >= cutoff).mean(), (values[~is_case] < cutoff).mean()
    ratio = round((~is_case).sum() / is_case.sum(), 2)
    cases = cases_for(round(sensitivity, 3), 0.07)
    controls = math.ceil(cases * ratio)
    assert controls > cases_for(specificity, 0.07)
    assert f"sensitivity of {sensitivity:.1%} and a specificity of {specificity:.1%}" in protocol
    assert f"{cases} positives and {controls} negatives" in protocol
    assert f"recruit {math.ceil(cases / 0.9) + math.ceil(controls / 0.9)} in all" in worker.text(
        "plan_answer"
    )


def test_with_no_file(worker):
    worker.click("Plan a study's sample size…")
    worker.type("plan_sensitivity", "85%")
    worker.type("plan_ratio", "2")
    worker.type("plan_dropout", "20%")
    cases = cases_for(0.85, 0.05)
    assert f"{cases} positives and {2 * cases} negatives" in copied(worker)
    assert f"recruit {math.ceil(cases / 0.8) + math.ceil(2 * cases / 0.8)} in all" in worker.text(
        "plan_answer"
    )
    worker.type("plan_dropout", "0")
    assert worker.text("plan_copy") == "Copy"
