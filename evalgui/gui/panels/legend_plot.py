"""A plot together with its legend."""

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QMouseEvent

from evalgui.gui.plots.legend import Legend
from evalgui.gui.plots.plot_view import PlotView
from evalgui.views.curve_plots import PREFERENCE_PIXELS, nearest_on_line
from evalgui.views.plot import Marker, Plot, Series

_NAMING_PIXELS = 12


class LegendPlot(PlotView):
    """The plot's owner gives `legend` a place in the layout. Pointing at one of many curves names it."""

    def __init__(self, name: str, object_name: str, zoomable: bool = False, wraps: bool = False) -> None:
        super().__init__(name, zoomable)
        self.setObjectName(object_name)
        self.legend = Legend(wraps)

    def show_with_legend(self, plot: Plot, last_first: bool = False) -> None:
        self.show_plot(plot)
        self.legend.show_series(plot.series[::-1] if last_first else plot.series)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        curves = [series for series in self.plot.series if series.pattern is not None]
        if len(curves) < 2 or event.buttons() != Qt.MouseButton.NoButton:
            super().mouseMoveEvent(event)
            return
        self.show_hover(None)
        super().mouseMoveEvent(event)  # the owner may now describe a point of its own curve, the last one
        self._name_nearest(curves, event.position())

    def _name_nearest(self, curves: list[Series], pointer: QPointF) -> None:
        own = curves[-1] if self.hover else None
        found = {one: nearest_on_line(*self.pixels_of(one), pointer.x(), pointer.y()) for one in curves}
        nearest = min(curves, key=lambda one: found[one][2] - PREFERENCE_PIXELS * (one is own))
        x, y, distance = found[nearest]
        if nearest is not own and distance < _NAMING_PIXELS:
            place = self.box.mapSceneToView(QPointF(x, y))
            self.show_hover((Marker(float(self.plot.x.value(place.x())), place.y()), nearest.name))
        elif own and self.hover:
            self.show_hover((self.hover[0], f"{own.name}\n{self.hover[1]}"))
