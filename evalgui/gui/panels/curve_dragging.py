"""Moves the threshold along a curve, and tells of the point under the pointer."""

from collections.abc import Callable

from PySide6.QtCore import QObject

from evalgui.analysis.target import Target
from evalgui.core.curves import Curve
from evalgui.gui.plots.plot_view import PlotView
from evalgui.gui.session import Session
from evalgui.views.curve_plots import nearest_point
from evalgui.views.plot import Marker

_NEAR_PIXELS = 30


class CurveDragging(QObject):
    def __init__(self, plot: PlotView, session: Session, describe: Callable[[Target, float], str]) -> None:
        super().__init__(plot)
        self.curve: Curve | None = None
        self._plot, self._session, self._describe = plot, session, describe
        self._drags_review = False
        plot.dragged.connect(self._drag)
        plot.dropped.connect(session.end_drag)
        plot.hovered.connect(self._hover)

    def _drag(self, x: float, y: float, is_press: bool) -> None:
        if self.curve is None:
            return
        if is_press:
            at = self._plot.canvas.to_pixel
            away = {m.kind: (at(m.x, m.y or 0) - at(x, y)).manhattanLength() for m in self._plot.markers}
            self._drags_review = away.get("review", 1e9) < min(away.get("threshold", 1e9), _NEAR_PIXELS)
        index, _distance = nearest_point(self.curve, x, y, self._plot.pixels_per_unit)
        self._session.move_threshold(float(self.curve.thresholds[index]), self._drags_review, final=False)

    def _hover(self, x: float, y: float) -> None:
        if (curve := self.curve) is None:
            return
        assert self._session.analysis is not None
        index, distance = nearest_point(curve, x, y, self._plot.pixels_per_unit)
        text = self._describe(self._session.analysis.outcome.target, float(curve.thresholds[index]))
        marker = Marker(curve.x[index], curve.y[index])
        self._plot.show_hover((marker, text) if distance < _NEAR_PIXELS else None)
