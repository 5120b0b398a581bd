"""The ROC and precision–recall plots, of one target and of all classes."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.choice_parts.figure_style import curve_key
from evalgui.analysis.estimate import Estimate, area_estimate, validated_estimates, validated_text
from evalgui.analysis.number_text import area_text, value_text
from evalgui.analysis.outcome import Outcome
from evalgui.analysis.overview import Overview
from evalgui.analysis.quantities import short_name_of
from evalgui.analysis.subject import CURVE_METRICS, CurveKind, trace_curve
from evalgui.analysis.target import Target
from evalgui.analysis.uncertainty.intervals import auc_intervals, resampled_area_intervals
from evalgui.core.arrays import Floats, Numbers, ratio
from evalgui.core.counts import Counts
from evalgui.core.curves import WHOLE, Curve, Polyline, View, exact_outlines, log_fpr_scale, mean_curve, trace
from evalgui.core.goals import Goal
from evalgui.core.metrics import METRICS
from evalgui.core.ranking import Ranking
from evalgui.messages import N_, _
from evalgui.progress import Progress, unwatched
from evalgui.views.own_rows import size_entry
from evalgui.views.plot import Axis, Colour, LegendEntry, Marker, Plot, Region, Series, Style
from evalgui.views.wording import comparison_text

AREA_OF: dict[CurveKind, str] = {"roc": "roc_auc", "pr": "average_precision"}
CURVE_NAMES = {"roc": N_("ROC"), "pr": N_("Precision–recall")}
_AXIS_NAMES = {
    "roc": (N_("False positive rate"), N_("True positive rate")),
    "pr": (N_("Recall"), N_("Precision")),
}
_COMPLEMENTS = {"specificity": "fpr", "fnr": "recall"}
MOST_CLASS_CURVES, _USUAL_CLASS_CURVES = 20, 8
PREFERENCE_PIXELS = 4  # where curves run together, the one in view is the one meant
ToPixels = Callable[[Numbers, Numbers], tuple[Numbers, Numbers]]


def curve_axes(kind: CurveKind) -> tuple[Axis, Axis]:
    (x, y), (across, up) = _AXIS_NAMES[kind], CURVE_METRICS[kind]
    return Axis(_(x), is_rate=True, metric=across), Axis(_(y), is_rate=True, metric=up)


def target_entry(analysis: Analysis, name: str, kind: CurveKind) -> LegendEntry:
    """What a legend on paper says of the curve of a model, a class or a label."""
    rows = analysis.predictions
    key = curve_key(rows.roles.labels[0] if rows.task == "multiclass" and rows.roles.labels else None, name)
    size = "".join(entry.text for entry in size_entry(analysis, name))
    area = area_estimate(analysis.targets[name], AREA_OF[kind])
    validated = tuple(validated_estimates(analysis.targets[name])) if kind == "roc" else ()
    return LegendEntry(name, "" if rows.task == "binary" else key, area, name, size, validated)


def with_area_interval(
    area: Estimate, analysis: Analysis, name: str, progress: Progress = unwatched
) -> Estimate:
    """Average precision has an interval only where there is a bootstrap."""
    target, settings = analysis.targets[name], analysis.choices.uncertainty
    if area.key == "roc_auc":
        return area.with_interval_from(auc_intervals(target.subject, settings.confidence, progress))
    return area.with_interval_from(resampled_area_intervals(target, settings, progress))


def area_label(target: Target, area: str) -> str:
    """Write an area after its short name, as in "AUC 0.9123"."""
    validated = validated_text(target) if area == "roc_auc" else ""
    return f"{short_name_of(area)} {area_text(getattr(target.areas, area))}{validated}"


def with_log_fpr(plot: Plot, target: Target) -> Plot:
    """Return a ROC plot with its false positive rate on a logarithmic axis that suits the target's rows."""
    if not target.ranking.has_both_classes:
        return plot
    return replace(plot, x=replace(plot.x, log=log_fpr_scale(target.ranking)))


def curve_series(
    curve: Curve,
    kind: CurveKind,
    colour: Colour = 0,
    style: Style = "line",
    name: str = "",
    pattern: int | None = None,
    entry: LegendEntry | None = None,
) -> Series:
    if kind == "roc":
        return Series(
            curve.x, curve.y, colour, style, name, thresholds=curve.thresholds, pattern=pattern, entry=entry
        )
    ends = curve.thresholds[1:][~np.isnan(curve.y[1:])]
    thresholds = np.column_stack([np.full(len(ends), np.nan), ends]).ravel()
    return Series(*curve.steps(), colour, style, name, thresholds=thresholds, pattern=pattern, entry=entry)


def chance_line(kind: CurveKind, prevalence: float) -> Series:
    heights = [0.0, 1.0] if kind == "roc" else [prevalence, prevalence]
    return Series(np.array([0.0, 1.0]), np.array(heights), "guide", "dashed")


def curve_plot(analysis: Analysis, kind: CurveKind, view: View = WHOLE) -> tuple[Plot, Curve | None]:
    """The plot of the target in view, and the points on it that can be picked."""
    target = analysis.outcome.target
    if reason := target.why_undefined(AREA_OF[kind]):
        return Plot(*curve_axes(kind), note=str(reason)), None
    curve = target.curve(kind, view)
    series = [chance_line(kind, target.ranking.prevalence)]
    regions: list[Region] = []
    goal = analysis.choices.rule().goal
    if goal and goal.requirements:
        series += _allowed_stretches(target, curve, kind, target.allowed(goal, analysis.outcome.parameters))
        regions += _allowed_region(goal, kind)
    if kind == "pr" and target.is_rescaled:
        own = target.subject.curve(kind) if view == WHOLE else trace_curve(target.subject.ranking, kind, view)
        series.append(curve_series(own, kind, 0, "faint", _("in the file's mix")))
    if kind == "roc":
        series += money_series(target.ranking, "fpr", view)
    series.append(curve_series(curve, kind, entry=target_entry(analysis, target.name, kind)))
    return Plot(*curve_axes(kind), series, regions), curve


def money_series(ranking: Ranking, across: str, view: View = WHOLE) -> list[Series]:
    """The share of the money caught, to draw beside that of the positives, if the rows have amounts."""
    caught = METRICS["amount_recall"]
    if ranking.amounts is None or math.isnan(caught(ranking.counts(0.0))):
        return []
    curve = trace(ranking, METRICS[across], caught, view)
    return [Series(curve.x, curve.y, "ink", "thin", _(caught.phrase), pattern=1)]


def _allowed_stretches(target: Target, curve: Curve, kind: CurveKind, runs: Floats) -> Iterator[Series]:
    if not len(runs):
        return
    levels, turned = target.ranking.turn(curve.thresholds), target.ranking.turn(runs)
    run = turned[:, 0].searchsorted(levels, "right") - 1
    inside = (run >= 0) & ~(levels > turned[run, 1])
    x, y = curve.x, np.where(inside, curve.y, np.nan)
    if kind == "pr":  # in steps, as the curve is drawn
        corners = np.where(inside[:-1], y[1:], np.nan)
        x, y = x.repeat(2)[:-1], np.append(np.column_stack([y[:-1], corners]), y[-1])
    yield Series(x, y, "allowed", "halo")


def _allowed_region(goal: Goal, kind: CurveKind) -> Iterator[Region]:
    """The part of the plane that the requirements on this plot's own two metrics leave."""
    spans = {key: [0.0, 1.0] for key in CURVE_METRICS[kind]}
    for requirement in goal.requirements:
        key, at_least, value = requirement.metric, requirement.at_least, requirement.value
        if key in _COMPLEMENTS:
            key, at_least, value = _COMPLEMENTS[key], not at_least, 1 - value
        if key in spans:
            low, high = spans[key]
            spans[key] = [max(low, value), high] if at_least else [low, min(high, value)]
    (left, right), (bottom, top) = spans.values()
    if left <= right and bottom <= top and (left, right, bottom, top) != (0, 1, 0, 1):
        yield Region((left, right), (bottom, top))


def point_markers(outcome: Outcome, place: Callable[[Counts], tuple[float, float]]) -> list[Marker]:
    """Return a dot for each pin and threshold, where `place` gives its counts a defined point."""
    pins, target = outcome.decision.pins, outcome.target
    counted = target.memo(("pins", pins), lambda: [target.ranking.counts(pin.threshold) for pin in pins])
    markers = [Marker(*place(counts), "pin", pin.name) for pin, counts in zip(pins, counted, strict=True)]
    if outcome.review:
        markers.append(Marker(*place(outcome.review.counts), "review"))
    if outcome.segment_rule:  # the curve is that of one threshold, so this point may lie off it
        markers.append(Marker(*place(outcome.counts), "pin", _("Own thresholds")))
    markers.append(Marker(*place(outcome.common_counts)))
    return [marker for marker in markers if not math.isnan(marker.x + (marker.y or 0))]


def curve_markers(outcome: Outcome, kind: CurveKind) -> list[Marker]:
    x, y = (METRICS[key] for key in CURVE_METRICS[kind])
    return point_markers(outcome, lambda counts: (x(counts), y(counts)))


def nearest_point(curve: Curve, x: float, y: float, to_pixels: ToPixels) -> tuple[int, float]:
    """Return the index of the curve's point that is nearest on screen, and its distance in pixels."""
    across, up = to_pixels(curve.x, curve.y)
    left, top = to_pixels(x, y)
    squares = np.fmin((across - left) ** 2 + (up - top) ** 2, np.inf)  # an undefined point is far away
    index = int(squares.argmin())
    return index, math.sqrt(squares[index])


def nearest_on_line(across: Floats, up: Floats, x: float, y: float) -> tuple[float, float, float]:
    """Return the x, the y and the distance of the nearest place on a line, also between its corners."""
    if len(across) < 2:
        return x, y, math.inf
    run, rise = np.diff(across), np.diff(up)
    along = np.nan_to_num(ratio((x - across[:-1]) * run + (y - up[:-1]) * rise, run**2 + rise**2)).clip(0, 1)
    near_x, near_y = across[:-1] + along * run, up[:-1] + along * rise
    distances = np.fmin(np.hypot(near_x - x, near_y - y), np.inf)  # a gap in the line is far away
    index = distances.argmin()
    return float(near_x[index]), float(near_y[index]), float(distances[index])


def point_text(target: Target, threshold: float) -> str:
    counts = target.ranking.counts(threshold)
    lines = []
    keys = "precision", "recall", *(["amount_recall"] if counts.amounts else []), "fpr"
    for metric in (METRICS[key] for key in keys):
        lines.append(f"{_(metric.phrase)} {value_text(metric.key, float(metric(counts)))}")
    return "\n".join([f"{_('score')} {comparison_text(target, threshold)}", *lines])


def largest_classes(overview: Overview) -> list[str]:
    largest = np.argsort(-overview.support, kind="stable")[:_USUAL_CLASS_CURVES]
    return [overview.names[index] for index in sorted(largest)]


def class_plot(
    overview: Overview,
    kind: CurveKind,
    shown: tuple[str, ...],
    progress: Progress = unwatched,
    log_fpr: bool = False,
) -> Plot:
    """The named classes, then micro and macro. Each name in the legend ends with the reported area."""
    area, targets = AREA_OF[kind], list(overview.analysis.targets.values())
    pooled, averages, values = overview.classes.pooled, overview.averages, overview.values[area]
    plot = Plot(*curve_axes(kind))
    if pooled is None:
        return replace(plot, note=str(targets[0].why_undefined(area)))
    outlines: list[Polyline] = []
    series = [chance_line(kind, 0)] if kind == "roc" else []
    for index in np.flatnonzero(~np.isnan(values)):
        progress(index / len(targets))
        target = targets[index]
        ranking = target.ranking if overview.is_multilabel else target.subject.ranking
        if log_fpr and not outlines:
            plot = with_log_fpr(plot, target)
        outlines.append(exact_outlines(ranking)[kind == "pr"])
        if target.name in shown:
            name, curve = f"{target.name} {area_text(values[index])}", trace_curve(ranking, kind)
            place = shown.index(target.name)
            entry = target_entry(overview.analysis, target.name, kind)
            if entry.area and entry.area.value != values[index]:  # of another mix than the target's own
                entry = replace(entry, area=Estimate(area, values[index]), target=None)
            series.append(curve_series(curve, kind, place + 1, "thin", name, place + 2, entry))

    def of_average(key: str, name: str) -> LegendEntry:
        return LegendEntry(name, curve_key(None, key), Estimate(area, averages[key][area]))

    if not math.isnan(micro := averages["micro"][area]):
        curve = pooled.roc if kind == "roc" else pooled.pr
        series.append(
            curve_series(
                curve, kind, 0, "line", f"{_('micro')} {area_text(micro)}", 0, of_average("micro", _("micro"))
            )
        )
    if outlines:
        name = f"{_('macro')} {area_text(averages['macro'][area])}"
        series.append(
            Series(
                *mean_curve(outlines, plot.x.log),
                "ink",
                "line",
                name,
                pattern=1,
                entry=of_average("macro", _("macro")),
            )
        )
    return replace(plot, series=series)


def threshold_dot(outcome: Outcome | None, kind: CurveKind, colour: int) -> list[Series]:
    """Mark a threshold on one of several curves, if it has a place there."""
    if outcome is None:
        return []
    x, y = (np.array([float(METRICS[key](outcome.common_counts))]) for key in CURVE_METRICS[kind])
    return [] if np.isnan(y).any() else [Series(x, y, colour, "dots")]
