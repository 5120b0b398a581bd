"""All classes or labels together, for a readable report."""

from collections.abc import Iterator

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.overview import ANY_LABEL, WHICH_AVERAGE, Overview
from evalgui.analysis.quantities import short_name_of
from evalgui.messages import _
from evalgui.progress import Progress
from evalgui.report.parts import Matrix, Part, Section
from evalgui.views import wording
from evalgui.views.class_tables import class_table, confused_table
from evalgui.views.curve_plots import AREA_OF, CURVE_NAMES, class_plot, largest_classes
from evalgui.views.grid import Entry, Grid, count_entry
from evalgui.views.heat import Heat
from evalgui.views.plot import Figure, HeatFigure

_LARGEST_MATRIX = 12  # classes; a larger one is drawn as a figure


def class_sections(overview: Overview, said: list[str]) -> Iterator[Section]:
    """Yield the matrix first, as for two classes. Sentences in `said` are not repeated."""
    classes, least, sheet = overview.classes, overview.analysis.choices.min_confidence, _("Classes")
    if not overview.is_multilabel and len(overview.names) <= _LARGEST_MATRIX:
        lines = zip(overview.names, classes.matrix, strict=True)
        rows = [[Entry(name), *map(count_entry, counts)] for name, counts in lines]
        matrix = Matrix([_("Actual ↓ Predicted →"), *overview.names], rows)
        yield Section(_("Confusion matrix"), [matrix], sheet=sheet)
    estimates = overview.overall_estimates().values()
    overall = [[Entry(one.name), Entry(one.text, one.value), Entry(one.note)] for one in estimates]
    counted = overview.any_label().items()
    overall += [[Entry(_(ANY_LABEL[key])), count_entry(count), Entry("")] for key, count in counted]
    parts: list[Part] = [str(overview.rule), class_table(overview), _(WHICH_AVERAGE), Grid([], overall)]
    if whole_rows := overview.whole_rows():
        parts.append(str(whole_rows))
    if least is not None and classes.has_confidence:
        parts.append(wording.coverage_sentence(classes, least))
    title = _("Labels") if overview.is_multilabel else _("Classes")
    yield Section(title, [part for part in parts if part not in said], sheet=sheet)
    if not overview.is_multilabel and len(overview.names) > _LARGEST_MATRIX:
        yield Section(_("Most confused"), [confused_table(overview, 15)[1]], sheet=sheet)


def class_figures(analysis: Analysis, progress: Progress) -> Iterator[Part]:
    if analysis.basis.classes is None:
        return
    overview = Overview(analysis)
    if analysis.predictions.scores:
        shown = tuple(largest_classes(overview))
        for kind, area in AREA_OF.items():
            title = _("{curve}: each against the rest, with its {area}").format(
                curve=_(CURVE_NAMES[kind]), area=short_name_of(area)
            )
            yield Figure(title, class_plot(overview, kind, shown, progress))
        if len(shown) < len(overview.names):
            yield _("The {count} largest classes are drawn; the averages include all classes.").format(
                count=len(shown)
            )
    if not overview.is_multilabel and len(overview.names) > _LARGEST_MATRIX:
        yield HeatFigure(_("Confusion matrix"), Heat(overview.names, overview.classes.matrix, "counts"))
