"""Confusion matrices for a report, and the few figures that stand beside one."""

from evalgui.analysis.estimate import Estimate
from evalgui.analysis.number_text import percent_text
from evalgui.analysis.outcome import Outcome
from evalgui.analysis.overview import Overview
from evalgui.core.counts import CELLS
from evalgui.messages import _
from evalgui.report.parts import Highlight, Highlights, Matrix
from evalgui.views.grid import Entry, count_entry
from evalgui.views.wording import CELL_NAMES

LARGEST_MATRIX = 12  # classes; a larger one is drawn as a figure
_HIGHLIGHTED = ("precision", "recall", "specificity", "roc_auc")


def binary_matrix(outcome: Outcome) -> Matrix:
    subject = outcome.target.subject
    cells = {cell: count_entry(outcome.counts[cell])._replace(tip=_(CELL_NAMES[cell])) for cell in CELLS}
    return Matrix(
        ["", *(_("Predicted {name}").format(name=name) for name in (subject.positive, subject.negative))],
        [
            [Entry(_("Actual {name}").format(name=subject.positive)), cells["tp"], cells["fn"]],
            [Entry(_("Actual {name}").format(name=subject.negative)), cells["fp"], cells["tn"]],
        ],
    )


def class_matrix(overview: Overview) -> Matrix:
    rows = zip(overview.names, overview.classes.matrix, strict=True)
    return Matrix(
        [_("Actual ↓ Predicted →"), *overview.names],
        [[Entry(name), *map(count_entry, row)] for name, row in rows],
    )


def highlights(estimates: list[Estimate], confidence: float) -> Highlights:
    found = []
    for one in (one for one in estimates if one.key in _HIGHLIGHTED):
        is_trusted = one.limits and not one.doubt  # one in doubt is in the table, with its note
        detail = f"{percent_text(confidence)} CI {one.interval_text}" if is_trusted else ""
        found.append(Highlight(one.name, one.text, detail))
    return Highlights(found)
