"""A plot together with its legend."""

from evalgui.gui.plots.legend import Legend
from evalgui.gui.plots.plot_view import PlotView
from evalgui.views.plot import Plot


class LegendPlot(PlotView):
    """The plot's owner gives `legend` a place in the layout."""

    def __init__(self, name: str, object_name: str, zoomable: bool = False, wraps: bool = False) -> None:
        super().__init__(name, zoomable)
        self.setObjectName(object_name)
        self.legend = Legend(wraps)

    def show_with_legend(self, plot: Plot, last_first: bool = False) -> None:
        self.show_plot(plot)
        self.legend.show_series(plot.series[::-1] if last_first else plot.series)
