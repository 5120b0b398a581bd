"""The curves of all sets on one plot. A set keeps its colour and its dashes on each."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from evalgui.analysis.assessment import Assessment
from evalgui.analysis.choice_parts.figure_style import curve_key
from evalgui.analysis.estimate import area_estimate
from evalgui.analysis.segments.judged_sets import JudgedSet
from evalgui.analysis.subject import CurveKind
from evalgui.analysis.subsets.partition import shown_name
from evalgui.messages import _
from evalgui.views.calibration.calibration_plots import (
    benefit_lines,
    benefit_plot,
    bin_points,
    ideal_line,
    reliability_axes,
    smooth_series,
)
from evalgui.views.curve_plots import (
    AREA_OF,
    area_label,
    chance_line,
    curve_axes,
    curve_series,
    target_entry,
    threshold_dot,
    with_area_interval,
)
from evalgui.views.plot import LegendEntry, Plot, Series


def _entry(one: JudgedSet) -> LegendEntry:
    column = None if one.is_second_file else one.analysis.choices.sets.column
    return LegendEntry(shown_name(one.name), curve_key(column, one.name))


def curves_plot(sets: Sequence[JudgedSet], name: str, kind: CurveKind) -> Plot:
    """A dot marks the threshold. Chance has no one line for precision, since the sets differ in their mix."""
    area, dots = AREA_OF[kind], []
    lines = [chance_line(kind, 0.0)] if kind == "roc" else []
    for colour, one in enumerate(sets):
        target = one.analysis.targets[name]
        if not target.why_undefined(area):
            legend = f"{shown_name(one.name)} ({area_label(target, area)})"
            entry = target_entry(one.analysis, name, kind)
            estimate = area_estimate(target, area)
            if kind == "roc":  # the table of sets has found this interval already
                estimate = with_area_interval(estimate, one.analysis, name)
            entry = replace(_entry(one), area=estimate, validated=entry.validated)
            lines.append(curve_series(target.curve(kind), kind, colour, "line", legend, colour, entry))
            dots += threshold_dot(one.analysis.outcome_of(name), kind, colour)
    return Plot(*curve_axes(kind), (*lines, *dots))


def calibration_plot(sets: Sequence[JudgedSet], assessments: Mapping[str, Assessment]) -> Plot:
    """Bins hold equal counts, so that a small set has no dot that rests on a row or two."""
    series, reach = [], 0.0
    for colour, one in enumerate(sets):
        if one.name in assessments:
            points = bin_points(assessments[one.name], "count")
            name = shown_name(one.name)
            joined = Series(points.x, points.y, colour, "thin", name, pattern=colour)
            *shade, line = smooth_series(assessments[one.name], colour, name, colour) or [joined]
            # On paper an entry stands in for the name, and would hide a doubt about the band.
            series += [*shade, replace(line, entry=_entry(one)) if line.name == name else line]
            series.append(Series(points.x, points.y, colour, "dots", meaning=_("observed")))
            reach = max(reach, float(np.nanmax([points.x, points.y])))
    top = min(1.1 * reach, 1.0) or 1.0
    return Plot(*reliability_axes(top), (ideal_line(top), *series))


def decisions_plot(sets: Sequence[JudgedSet], assessments: Mapping[str, Assessment]) -> Plot:
    """The sets differ in their mix, so each has its own line for treating all."""
    series = []
    for colour, one in enumerate(sets):
        if one.name in assessments:
            name = shown_name(one.name)
            risks, model, treat_all = benefit_lines(assessments[one.name].ranking)
            series.append(Series(risks, treat_all, colour, "faint", _("{name}: treat all").format(name=name)))
            series.append(Series(risks, model, colour, "line", name, pattern=colour, entry=_entry(one)))
    return benefit_plot(series, max(one.ranking.prevalence for one in assessments.values()))
