"""The numbers behind a figure, as a table."""

import math
from collections import Counter
from collections.abc import Iterator

import numpy as np

from evalgui.analysis.number_text import exact_text
from evalgui.core.arrays import Floats
from evalgui.messages import N_, _
from evalgui.views.grid import NO_NUMBER, Entry, Grid
from evalgui.views.plot import Axis, Figure, HeatFigure

_UNNAMED = {
    "dashed": N_("Reference line"),
    "band": N_("Outline of the band"),
    "halo": N_("Allowed by the goal"),
}
_MARKERS = {"threshold": N_("Threshold"), "review": N_("Review threshold"), "pin": N_("Pin")}
_LARGEST_SQUARE = 200


def points_table(figure: Figure | HeatFigure) -> Grid:
    if isinstance(figure, HeatFigure):
        return _cells(figure)
    plot, rows = figure.plot, []
    for series, name in zip(plot.series, _names(figure), strict=True):
        known = ~(np.isnan(series.x) | np.isnan(series.y))
        cuts = np.full(len(known), np.nan) if series.thresholds is None else series.thresholds
        across, up = _entries(plot.x, series.x[known]), _entries(plot.y, series.y[known])
        points = zip(across, up, _entries(Axis(), cuts[known]), strict=True)
        rows += [[Entry(name), *point] for point in points]
    for marker in figure.markers:
        if marker.y is not None:
            place = (*_entries(plot.x, np.array([marker.x])), *_entries(plot.y, np.array([marker.y])))
            rows.append([Entry(marker.name or _(_MARKERS[marker.kind])), *place, NO_NUMBER])
    headers = [_("Series"), plot.x.title or "x", plot.y.title or _("Value")]
    if any(series.thresholds is not None for series in plot.series):
        headers.append(_("Threshold"))
    return Grid(headers, [row[: len(headers)] for row in rows])


def _names(figure: Figure) -> Iterator[str]:
    """Series that the legend does not name are still told apart."""
    seen: Counter[str] = Counter()
    for series in figure.plot.series:
        name = series.name or series.meaning or _(_UNNAMED.get(series.style, "")) or figure.title
        seen[name] += 1
        yield name if seen[name] == 1 else f"{name} ({seen[name]})"


def _entries(axis: Axis, places: Floats) -> list[Entry]:
    names = {} if axis.value_at or axis.groups else dict(axis.ticks or ())
    values = axis.value_at(places) if axis.value_at else places
    return [
        Entry(names[value]) if value in names else Entry(exact_text(value), value)
        for value in np.asarray(values, float).tolist()
    ]


def _cells(figure: HeatFigure) -> Grid:
    """The whole matrix; of a large one, a list of the cells that are not empty."""
    names, values = figure.heat.names, figure.heat.values

    def entry(value: float) -> Entry:
        return Entry("" if math.isnan(value) else exact_text(value), value)

    if len(names) <= _LARGEST_SQUARE:
        rows = [[Entry(name), *map(entry, row)] for name, row in zip(names, values.tolist(), strict=True)]
        return Grid([_("Actual ↓ Predicted →"), *names], rows)
    rows = [
        [Entry(names[actual]), Entry(names[predicted]), entry(float(values[actual, predicted]))]
        for actual, predicted in np.argwhere(values > 0).tolist()
    ]
    return Grid([_("Actual"), _("Predicted"), _("Value")], rows)
