"""Zoom for those who have no wheel, or do not know of it."""

from functools import partial

from PySide6.QtWidgets import QHBoxLayout

from evalgui.gui.plots.heat_map import HeatMap
from evalgui.gui.plots.plot_view import PlotView
from evalgui.gui.widgets.basics import button, row
from evalgui.messages import _


def zoom_buttons(plot: PlotView | HeatMap) -> QHBoxLayout:
    return row(
        button("+", partial(plot.zoom_by, 2), "flat", _("Zoom in")),
        button("−", partial(plot.zoom_by, 0.5), "flat", _("Zoom out")),
        button(_("Reset"), partial(plot.zoom_by, 1e-9), "flat", _("Show the whole plot")),
        spacing=0,
    )
