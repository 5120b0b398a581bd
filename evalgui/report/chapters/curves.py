"""The curves of a report, as the window draws them."""

from collections.abc import Iterator

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.number_text import area_text
from evalgui.analysis.overview import Overview
from evalgui.analysis.quantities import short_name_of
from evalgui.core.score_axis import ScoreAxis, suitable_scale
from evalgui.messages import _
from evalgui.progress import Progress
from evalgui.report.chapters.matrices import LARGEST_MATRIX
from evalgui.report.parts import Part
from evalgui.views.curve_plots import (
    AREA_OF,
    CURVE_NAMES,
    class_plot,
    curve_markers,
    curve_plot,
    largest_classes,
)
from evalgui.views.heat import Heat
from evalgui.views.plot import Figure, HeatFigure
from evalgui.views.score_plots import histogram_plot, score_markers
from evalgui.views.uncertainty.curve_bands import curve_bands_of, with_band


def target_figures(analysis: Analysis, progress: Progress) -> Iterator[Part]:
    target = analysis.target
    if target is None or not target.has_scores:
        return
    outcome = analysis.outcome_of(target.name)
    plan = analysis.choices.uncertainty.plan
    bands = curve_bands_of(target, plan, progress) if plan else {}
    for kind, area in AREA_OF.items():
        plot, curve = curve_plot(analysis, kind)
        if curve is not None:
            value = f"{short_name_of(area)} {area_text(getattr(target.areas, area))}"
            title = f"{_(CURVE_NAMES[kind])} · {value} · {target.name}"
            markers = tuple(curve_markers(outcome, kind)) if outcome else ()
            yield Figure(title, with_band(plot, bands.get(kind)), markers)
    axis = ScoreAxis(target.ranking, suitable_scale(target.ranking))
    plot = histogram_plot(analysis, axis, as_counts=False)
    markers = tuple(score_markers(outcome, axis)) if outcome else ()
    yield Figure(_("Scores by actual class, each class scaled to its own size"), plot, markers)
    if outcome:
        yield _("The black dots and the black line mark the threshold; dashed curves show chance.")
        if outcome.review:
            yield _("Purple marks the threshold for review.")
    if plot.regions:
        yield _("Green marks where the goal's requirements are met.")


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
            yield _("The {count} largest classes are drawn; the averages take in all.").format(
                count=len(shown)
            )
    if not overview.is_multilabel and len(overview.names) > LARGEST_MATRIX:
        yield HeatFigure(_("Confusion matrix"), Heat(overview.names, overview.classes.matrix, "counts"))
