"""Makes a figure ready for paper: the user's style and names, and each curve's area with its interval."""

from collections.abc import Iterator
from dataclasses import replace
from typing import TypeVar

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.choice_parts.figure_style import FigureStyle, curve_key
from evalgui.analysis.choices import DEFAULT_CHOICES, Choices
from evalgui.analysis.estimate import Estimate
from evalgui.analysis.number_text import UNDEFINED, doubt_mark, percent_text
from evalgui.analysis.quantities import short_name_of
from evalgui.messages import N_, _, field
from evalgui.progress import Progress, in_stages, unwatched
from evalgui.views.curve_plots import with_area_interval
from evalgui.views.grid import brief_doubt_legend
from evalgui.views.plot import Axis, Figure, HeatFigure, Legend, LegendEntry, Plot, Series

AnyFigure = TypeVar("AnyFigure", bound=Figure | HeatFigure)
_MEDICAL_AXES = {
    "fpr": N_("1 − Specificity"),
    "recall": N_("Sensitivity"),
    "precision": N_("Positive predictive value"),
}
_DASHES, _SHAPES = 4, 8  # patterns are numbered: dashes alone, then every shape with each of the dashes


def for_paper(figure: AnyFigure, analysis: Analysis | None, progress: Progress = unwatched) -> AnyFigure:
    """A study's plan has figures, though no data is open."""
    choices = analysis.choices if analysis else DEFAULT_CHOICES
    if choices.figures.areas == "interval":
        figure = with_intervals(figure, analysis, progress)
    return styled(figure, choices)


def with_intervals(figure: AnyFigure, analysis: Analysis | None, progress: Progress = unwatched) -> AnyFigure:
    """This is the slow part, which no style changes."""
    if analysis is None or not isinstance(figure, Figure):
        return figure
    series = []
    for one, step in in_stages(figure.plot.series, progress):
        if (entry := one.entry) and entry.area and entry.target:
            area = with_area_interval(entry.area, analysis, entry.target, step)
            one = replace(one, entry=replace(entry, area=area))
        series.append(one)
    return replace(figure, plot=replace(figure.plot, series=series))


def of_other_rows(figure: Figure, own: Analysis) -> Figure:
    """Give it the intervals of its own rows, so that `for_paper` does not add those of the rows in view."""
    series = [
        replace(one, entry=replace(one.entry, target=None)) if one.entry else one
        for one in with_intervals(figure, own).plot.series
    ]
    return replace(figure, plot=replace(figure.plot, series=series))


def styled(figure: AnyFigure, choices: Choices) -> AnyFigure:
    style = choices.figures
    if not isinstance(figure, Figure):
        return replace(figure, style=style)
    plot, markers = with_groups_named(figure.plot, style), figure.markers
    series = [replace(one, name=_name(one, choices)) for one in plot.series]
    if not style.thresholds and plot.x.metric:
        series = [one for one in series if one.style not in ("dots", "halo")]
        plot, markers = replace(plot, regions=()), ()
    if not style.band and has_curve_band(figure):
        series = [one for one in series if one.style != "band"]
    series = [*_patterned(series, style)]
    plot = replace(plot, x=_axis(plot.x, style), y=_axis(plot.y, style), series=series)
    legend = None if style.legend == "none" else _legend(series, choices)
    return replace(figure, plot=plot, markers=markers, style=style, legend=legend)


def has_curve_band(figure: Figure | HeatFigure) -> bool:
    """Whether it is a ROC or precision–recall curve with a band. Calibration always keeps its bands."""
    if not isinstance(figure, Figure) or not figure.plot.x.metric:
        return False
    return any(one.style == "band" for one in figure.plot.series)


def with_groups_named(plot: Plot, style: FigureStyle) -> Plot:
    """Put the names of an axis's groups, as the user has given them, over their sizes."""
    if not plot.x.groups:
        return plot
    texts = (f"{style.name_of(one.key, one.name)}\nn = {one.rows}" for one in plot.x.groups)
    return replace(plot, x=replace(plot.x, ticks=tuple((float(at), text) for at, text in enumerate(texts))))


def _entry(series: Series) -> LegendEntry:
    return series.entry or LegendEntry(series.name, curve_key(None, series.name))


def nameable(figure: Figure | HeatFigure) -> list[LegendEntry]:
    """What the user can rename. The entry of a model has no key, since its name is a choice of its own."""
    if not isinstance(figure, Figure):
        return []
    curves = (_entry(one) for one in figure.plot.series if one.entry or one.name)
    return [*figure.plot.x.groups, *(entry for entry in curves if entry.name)]


def _name(series: Series, choices: Choices) -> str:
    entry = _entry(series)
    return choices.figures.name_of(entry.key, entry.name) if entry.key else choices.title_of(entry.name)


def _axis(axis: Axis, style: FigureStyle) -> Axis:
    is_medical = style.axes == "sensitivity" or (style.axes == "auto" and field() == "medicine")
    return replace(axis, label=_(_MEDICAL_AXES[axis.metric])) if axis.metric and is_medical else axis


def _patterned(series: list[Series], style: FigureStyle) -> Iterator[Series]:
    """Grey print has only patterns to go by, so there every named line gets one."""
    lines = [one for one in series if one.name and one.style in ("line", "thin")]
    needs_patterns = style.marks == "all" or (style.lines == "grey" and len(lines) > 1)
    are_new = needs_patterns and any(one.pattern is None for one in lines)
    for one in series:
        number = lines.index(one) if are_new and one in lines else one.pattern
        if number is not None:
            dashes = 0 if style.lines == "solid" else number % _DASHES
            if style.marks == "all":
                number = _DASHES + _SHAPES * ((dashes + number // _SHAPES) % _DASHES) + number % _SHAPES
            elif style.marks == "none" or number < _DASHES:
                number = dashes
        yield replace(one, pattern=number)


def _legend(series: list[Series], choices: Choices) -> Legend | None:
    style, named = choices.figures, [one for one in series if one.name]
    entries = [_entry(one) for one in named]
    areas = [None if style.areas == "none" else entry.area for entry in entries]
    ranged = [area for area in areas if area and area.limits and style.areas == "interval"]
    columns = {"n": [entry.rows for entry in entries]}
    if first := next(filter(None, areas), None):
        header, level = short_name_of(first.key), percent_text(choices.uncertainty.confidence)
        header = _("{name} ({level} CI)").format(name=header, level=level) if ranged else header
        columns[header] = [_area_text(area, style) if area else "" for area in areas]
    columns = {header: texts for header, texts in columns.items() if any(texts)}
    rows = [(one, tuple(texts[index] for texts in columns.values())) for index, one in enumerate(named)]
    notes = [
        _("{name}: cross-validated {auc}").format(name=one.name, auc=_area_text(validated, style))
        for one in named
        for validated in _entry(one).validated
        if first
    ]
    notes += [brief_doubt_legend()] if any(area.doubt for area in ranged) else []
    return Legend(tuple(columns), rows, tuple(notes)) if rows else None


def _area_text(area: Estimate, style: FigureStyle) -> str:
    """An area that would round to 1 gets more places, up to the four of the window."""
    if area.reason:
        return UNDEFINED
    places = style.places
    while places < 4 and area.value < 1 <= round(area.value, places):
        places += 1
    if area.limits is None or style.areas != "interval":
        return f"{area.value:.{places}f}"
    value, low, high = (f"{number:.{places}f}" for number in (area.value, *area.limits))
    return f"{value} ({low}–{high}){doubt_mark(area.doubt)}"
