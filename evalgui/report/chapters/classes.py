"""All classes or labels together, for a readable report."""

from collections.abc import Iterator

from evalgui.analysis.overview import WHICH_AVERAGE, Overview
from evalgui.messages import _
from evalgui.report.chapters.matrices import LARGEST_MATRIX, class_matrix
from evalgui.report.parts import Part, Section
from evalgui.views import class_tables, wording
from evalgui.views.estimate_entries import value_entry
from evalgui.views.grid import Entry, Grid


def class_sections(overview: Overview) -> Iterator[Section]:
    analysis, classes = overview.analysis, overview.classes
    estimates = overview.overall_estimates().values()
    overall = [[Entry(one.name), value_entry(one)._replace(tip=""), Entry(one.note)] for one in estimates]
    parts: list[Part] = [
        str(overview.rule),
        class_tables.class_table(overview),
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
        yield Section(_("Most confused"), [class_tables.confused_table(overview, 15)[1]])
