"""A synthetic study of three markers, the first steps of a clinician's jobs, and a reader of Word files."""

import docx
import numpy as np
import pandas as pd
from PySide6.QtCore import Qt
from sklearn.linear_model import LogisticRegression

from evalgui.messages import _, field

MARKERS = ["CA199", "CEA", "LYVE1"]
LIMIT = 0.6


def patients(size=360):
    """Three groups in two cohorts, with skewed markers. The second cohort has fewer cases."""
    random = np.random.default_rng(3)
    is_first = np.arange(size) < size // 2
    is_case = random.random(size) < np.where(is_first, 0.5, 0.2)
    frame = pd.DataFrame(
        {
            "diagnosis": np.where(is_case, "Cancer", random.choice(["Healthy", "Benign"], size)),
            "cohort": np.where(is_first, "Derivation", "Validation"),
            "sex": random.choice(["F", "M"], size),
        }
    )
    for name, middle, shift in zip(MARKERS, (1, 2, 3), (1.8, 1.2, 0.9), strict=True):
        frame[name] = np.exp(middle + shift * is_case + 1.2 * random.normal(size=size)).round(2)
    frame.loc[::18, "CEA"] = np.nan
    return frame


def save_workbook(frame, path):
    """Write it as a laboratory does, with the lowest values only as a limit."""
    low = frame["CA199"] < LIMIT
    assert low.any()
    frame.assign(CA199=frame["CA199"].astype(object).mask(low, f"<{LIMIT}")).to_excel(path, index=False)
    return path


def complete(frame):
    """The patients who have every marker, with the values that the workbook leaves of them."""
    return frame.dropna().assign(CA199=lambda rows: rows["CA199"].clip(LIMIT - 1e-9))


def fitted(rows, is_case):
    return LogisticRegression(C=1e12, tol=1e-12, max_iter=1000).fit(np.log(rows[MARKERS]), is_case)


def best_cutoff(values, is_case, merit):
    """Try every value. `merit` takes the sensitivity and the specificity."""
    cases, controls = values[is_case], values[~is_case]
    return max(values, key=lambda cut: (merit((cases >= cut).mean(), (controls < cut).mean()), cut))


def tick(worker, listing, name):
    (item,) = listing.findItems(name, Qt.MatchFlag.MatchExactly)
    worker.click(listing.viewport(), listing.visualItemRect(item).center())


def choose_medicine(worker):
    view = worker.window.menuBar().actions()[2].menu()
    worker.pick(view, _("&Words for"), _("Medicine"))


def open_study(worker, path, truth="diagnosis", cases="Cancer", markers=()):
    """Without `markers`, one click ticks them all."""
    worker.open(path)
    form = worker["columns_dialog"].form
    tick(worker, form.labels, truth)
    for marker in markers:
        tick(worker, form.scores, marker)
    if not markers:
        worker.click(_("Tick all numeric"))
    tick(worker, worker["positive_classes"], cases)
    worker.click(_("Show the result"))


def save_report(worker, name):
    """Whoever has not chosen the words of medicine is offered them with the paper."""
    worker.click(_("Report…"))
    if field() != "medicine":
        assert not worker.shown(name="report_medicine")
        worker.choose("report_ready", _("A paper"))
        worker.click("report_medicine")
    assert not worker.shown(name="report_medicine")
    path = worker.save_as(name)
    worker.click(_("Save…"))
    return WordFile(path.with_suffix(".docx"))


class WordFile:
    def __init__(self, path):
        document = docx.Document(path)
        self.paragraphs = [line.text for line in document.paragraphs]
        self.text, self.figures = " ".join(self.paragraphs), len(document.inline_shapes)
        self.tables = [[[cell.text for cell in row.cells] for row in one.rows] for one in document.tables]

    def paper_table(self):
        """Join the blocks of the first table. Its lines are under their group and their marker."""
        blocks = [one for one in self.tables if [row[0] for row in one] == [row[0] for row in self.tables[0]]]
        headers, *lines = (
            [rows[0][0], *(cell for row in rows for cell in row[1:])] for rows in zip(*blocks, strict=True)
        )
        found, group = {}, None
        for name, *cells in lines:
            if any(cells):
                found[group, name] = dict(zip(headers[1:], cells, strict=True))
            else:
                group = name
        return found


def check_line(line, values, is_case, cutoff):
    """Compare a line of the table for a paper with the patients themselves."""
    cases, controls = values[is_case].to_numpy()[:, None], values[~is_case].to_numpy()
    auc = ((cases > controls) + (cases == controls) / 2).mean()
    tp, fp = (cases >= cutoff).sum(), (controls >= cutoff).sum()
    cells = [*line.values()]
    assert [int(line[cell]) for cell in ("TP", "FP", "FN", "TN")] == [
        tp,
        fp,
        len(cases) - tp,
        len(controls) - fp,
    ]
    assert cells[2].startswith(f"{auc:.3f} (")
    assert abs(float(cells[5].removeprefix("≥ ")) - cutoff) < 1e-4
    assert cells[6].startswith(f"{100 * (tp / len(cases)):.1f} (")
