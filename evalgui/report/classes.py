"""All classes or labels together, for a readable report."""

from collections.abc import Iterator

from evalgui.messages import _
from evalgui.model import tables, wording
from evalgui.model.overview import WHICH_AVERAGE, Overview
from evalgui.model.tables import Grid
from evalgui.model.uncertainty.tables import overall_estimates
from evalgui.report.matrices import LARGEST_MATRIX, class_matrix
from evalgui.report.parts import Part, Section, figure_row


def class_sections(overview: Overview) -> Iterator[Section]:
    analysis, classes = overview.analysis, overview.classes
    overall = [
        figure_row(one.name, one.entry.text, one.value, one.why_undefined)
        for one in overall_estimates(overview)
    ]
    parts: list[Part] = [
        str(overview.rule),
        tables.class_table(overview),
        _(WHICH_AVERAGE),
        Grid([], overall),
    ]
    if analysis.choices.min_confidence is not None and classes.has_confidence:
        parts.append(wording.coverage_sentence(classes, analysis.choices.min_confidence))
    yield Section(_("Labels") if overview.is_multilabel else _("Classes"), parts)
    if overview.is_multilabel:
        return
    if len(overview.names) <= LARGEST_MATRIX:
        yield Section(_("Confusion matrix"), [class_matrix(overview)])
    else:
        yield Section(_("Most confused"), [tables.confused_table(overview, 15)[1]])
