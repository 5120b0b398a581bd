"""From a workbook with three groups, blanks and `<0.6` to a Word file: markers, combination and subgroups."""

import numpy as np
import pandas as pd
import pytest

from evalgui.messages import _
from tests.gui.jobs import clinic
from tests.gui.jobs.clinic import MARKERS

CHINESE = {"diagnosis": "诊断", "sex": "性别", "Cancer": "胰腺癌", "Benign": "良性", "Healthy": "健康"}
SAID = {
    "en": [
        "Of 360 patients, 20 could not be analysed",
        "Cut-offs were chosen to maximise Youden's J.",
        "(“<0.6”)",
    ],
    "zh_CN": ["判为胰腺癌", "约登指数", "“<0.6”"],
}


@pytest.mark.parametrize("language", SAID)
def test_a_diagnostic_paper(worker, tmp_path, language):
    words = CHINESE if language == "zh_CN" else {word: word for word in CHINESE}
    patients = clinic.patients().rename(columns=words).replace(words)
    truth, sex = words["diagnosis"], words["sex"]
    worker.window.set_preference("language", language)  # as the computer's own language would
    worker.wait()

    clinic.open_study(worker, clinic.save_workbook(patients, tmp_path / "study.xlsx"), truth, words["Cancer"])
    worker.click(_("Combine"))
    worker.click(_("Combine with their logarithms"))
    worker.tab(_("Segments"))
    worker.click(_("By {column}").format(column=f"“{sex}”"))
    paper = clinic.save_report(worker, "paper")
    worker.finish()

    rows = clinic.complete(patients)
    is_case = rows[truth] == words["Cancer"]
    model = clinic.fitted(rows, is_case)
    values = {name: rows[name] for name in MARKERS}
    values[_("combined")] = pd.Series(model.predict_proba(np.log(rows[MARKERS]))[:, 1], rows.index)
    groups = {_("All"): rows[sex].notna()}
    groups |= {_("{name}: {text}").format(name=sex, text=one): rows[sex] == one for one in "FM"}
    table = paper.paper_table()
    assert len(table) == len(groups) * len(values)
    for name, own in values.items():
        cutoff = clinic.best_cutoff(own, is_case, lambda *rates: round(sum(rates), 12))
        for group, members in groups.items():
            clinic.check_line(table[group, name], own[members], is_case[members], cutoff)
    (equation,) = (one for one in paper.tables if one[1][0] == _("Intercept"))
    coefficients = [float(line[1].replace("−", "-")) for line in equation[1:]]
    assert coefficients == pytest.approx([*model.intercept_, *model.coef_[0]], rel=1e-4)
    assert [text for text in SAID[language] if text not in paper.text] == []
    assert sum(one[1][0] == _("All") for one in paper.tables) == 2  # blocks of the first table
    assert "PSI" not in paper.text and len(paper.tables) <= 12 and paper.figures >= 4
