"""All classes or labels together, for a readable report."""

from collections.abc import Iterator

from evalgui.messages import _
from evalgui.model import tables, wording
from evalgui.model.overview import WHICH_AVERAGE, Overview
from evalgui.model.tables import Entry, Grid, count_entry
from evalgui.model.uncertainty.tables import overall_estimates
from evalgui.report.parts import Part, Section, figure_row

_LARGEST_MATRIX = 12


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
    if len(overview.names) <= _LARGEST_MATRIX:
        rows = [
            [Entry(name), *map(count_entry, row)]
            for name, row in zip(overview.names, classes.matrix, strict=True)
        ]
        yield Section(_("Confusion matrix"), [Grid([_("Actual ↓ Predicted →"), *overview.names], rows)])
    else:
        yield Section(_("Most confused"), [tables.confused_table(overview, 15)[1]])
