"""The curves of several models on one plot."""

from collections.abc import Collection
from dataclasses import replace

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.comparison.pairs import first_target, pairs_of
from evalgui.analysis.estimate import validated_estimates
from evalgui.analysis.number_text import area_text
from evalgui.analysis.quantities import AREAS, short_name_of
from evalgui.analysis.subject import CurveKind
from evalgui.core.curves import WHOLE, Curve, View
from evalgui.messages import N_, _
from evalgui.progress import Progress, unwatched
from evalgui.views import curve_plots
from evalgui.views.curve_plots import (
    AREA_OF,
    ToPixels,
    area_label,
    chance_line,
    curve_axes,
    curve_series,
    target_entry,
)
from evalgui.views.own_rows import size_entry
from evalgui.views.plot import Figure, Plot

Curves = dict[str, Curve]

OVERLAY_TITLES = {"roc": N_("ROC of each model"), "pr": N_("Precision–recall of each model")}


def model_curves(
    analysis: Analysis, kind: CurveKind, view: View = WHOLE, progress: Progress = unwatched
) -> Curves:
    """Return the curve of each model that has one, by its name."""
    curves = {}
    for index, (name, target) in enumerate(analysis.targets.items()):
        progress(index / len(analysis.targets))
        if not target.why_undefined(AREA_OF[kind]):
            curves[name] = target.curve(kind, view)
    return curves


def among_others(
    analysis: Analysis, kind: CurveKind, view: View = WHOLE, progress: Progress = unwatched
) -> tuple[Plot, Curve | None]:
    """Draw `curve_plot` over the thin curves of the other models, each as it looks in the overlay.

    The model in view has the plain line, and gives its own pattern to the first model.
    """
    plot, curve = curve_plots.curve_plot(analysis, kind, view)
    if curve is None or not pairs_of(analysis):
        return plot, curve
    names, active = list(analysis.targets), analysis.outcome.target.name
    others = (
        curve_series(
            other,
            kind,
            names.index(name),
            "thin",
            analysis.title_of(name),
            names.index(name) or names.index(active),
            target_entry(analysis, name, kind),
        )
        for name, other in model_curves(analysis, kind, view, progress).items()
        if name != active
    )
    own = [replace(one, colour=names.index(active)) if one.colour == 0 else one for one in plot.series]
    return replace(
        plot, series=(*own[:-1], *others, replace(own[-1], name=analysis.title_of(active), pattern=0))
    ), curve


def overlay_plot(
    analysis: Analysis,
    kind: CurveKind,
    curves: Curves,
    hidden: Collection[str] = (),
    undotted: str | None = None,
) -> Plot:
    """A model keeps its colour whichever are hidden. A dot marks the threshold of all but `undotted`."""
    first, area = first_target(analysis), AREA_OF[kind]
    plot = Plot(*curve_axes(kind))
    if not curves:
        return replace(plot, note=str(first.why_undefined(area)))
    # On different rows, each model has its own level of chance in precision.
    has_one_chance = kind == "roc" or not analysis.predictions.has_own_rows
    lines, dots = [chance_line(kind, first.ranking.prevalence)] if has_one_chance else [], []
    for colour, (name, target) in enumerate(analysis.targets.items()):
        if name in curves and name not in hidden:
            size = "".join(f", n = {entry.text}" for entry in size_entry(analysis, name))
            legend = f"{analysis.title_of(name)} ({area_label(target, area)}{size})"
            lines.append(
                curve_series(
                    curves[name], kind, colour, "line", legend, colour, target_entry(analysis, name, kind)
                )
            )
            if name != undotted:
                dots += curve_plots.threshold_dot(analysis.outcome_of(name), kind, colour)
    return replace(plot, series=(*lines, *dots))


def overlay_figure(analysis: Analysis, kind: CurveKind, curves: Curves, view: View | None = None) -> Figure:
    """Make the overlay for paper, where each model has its dot and the axes have room for medical names."""
    plot = overlay_plot(analysis, kind, curves)
    if kind == "roc":
        x, y = _("False positive rate (1 − specificity)"), _("True positive rate (sensitivity)")
        plot = replace(plot, x=replace(plot.x, label=x), y=replace(plot.y, label=y))
    return Figure(_(OVERLAY_TITLES[kind]), plot, view=view)


def legend_details(analysis: Analysis, name: str) -> str:
    """A line of the model's areas, and one each for a cross-validated AUC and for rows of its own."""
    target = analysis.targets[name]
    areas = "  ".join(f"{short_name_of(area)} {area_text(getattr(target.areas, area))}" for area in AREAS)
    validated = (f"{one.name} {area_text(one.value)}" for one in validated_estimates(target))
    return "\n".join([areas, *validated, *(f"n = {entry.text}" for entry in size_entry(analysis, name))])


def nearest_model(
    curves: Curves, preferred: str | None, x: float, y: float, to_pixels: ToPixels
) -> tuple[str, int, float]:
    """Return the nearest model, the index of its curve's point, and the distance in pixels."""
    found = {name: curve_plots.nearest_point(curve, x, y, to_pixels) for name, curve in curves.items()}
    name = min(found, key=lambda name: found[name][1] - curve_plots.PREFERENCE_PIXELS * (name == preferred))
    return name, *found[name]
