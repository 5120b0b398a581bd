"""Moves a threshold by a press or a drag on a plot."""

import math
from collections.abc import Callable

from PySide6.QtCore import QObject, Qt

from evalgui.analysis.target import Target
from evalgui.core.curves import Curve
from evalgui.gui.plots.plot_view import PlotView
from evalgui.gui.session import Session
from evalgui.views.curve_plots import nearest_point
from evalgui.views.plot import Marker

NEAR_PIXELS = 30


class Dragging(QObject):
    """`threshold_at` gives the threshold at a point of the plot, or None. A press takes the nearer marker."""

    def __init__(
        self, plot: PlotView, session: Session, threshold_at: Callable[[float, float], float | None]
    ) -> None:
        super().__init__(plot)
        self._plot, self._session, self._threshold_at = plot, session, threshold_at
        self._holds_review = False
        plot.setCursor(Qt.CursorShape.SplitHCursor)
        plot.dragged.connect(self._drag)
        plot.dropped.connect(session.end_drag)

    def _drag(self, x: float, y: float, is_press: bool) -> None:
        if (threshold := self._threshold_at(x, y)) is None:
            return
        if is_press:
            self._holds_review = self._is_at_review(x, y, threshold)
        self._session.move_threshold(threshold, self._holds_review, final=False)

    def _is_at_review(self, x: float, y: float, threshold: float) -> bool:
        def distance(marker: Marker) -> float:
            point = self._plot.to_pixel(marker.x, y if marker.y is None else marker.y)
            return (point - self._plot.to_pixel(x, y)).manhattanLength()

        markers = {marker.kind: marker for marker in self._plot.markers}
        if (review := markers.get("review")) is None:
            return False
        to_main = distance(markers["threshold"]) if "threshold" in markers else math.inf
        if review.y is not None:
            return distance(review) < min(to_main, NEAR_PIXELS)
        # Of two lines, the review's is taken only from its own side, so that they can be parted.
        assert self._session.analysis is not None
        outcome = self._session.analysis.outcome
        turn = outcome.target.ranking.turn
        return distance(review) <= to_main and not turn(threshold) >= turn(outcome.threshold)


class CurveDragging(Dragging):
    """Drags along `curve`, and shows what `describe` says of the threshold under the pointer."""

    def __init__(self, plot: PlotView, session: Session, describe: Callable[[Target, float], str]) -> None:
        super().__init__(plot, session, self._nearest_threshold)
        self.curve: Curve | None = None
        self._describe = describe
        plot.setCursor(Qt.CursorShape.CrossCursor)
        plot.hovered.connect(self._hover)

    def _nearest_threshold(self, x: float, y: float) -> float | None:
        if self.curve is None:
            return None
        return float(self.curve.thresholds[nearest_point(self.curve, x, y, self._plot.to_pixels)[0]])

    def _hover(self, x: float, y: float) -> None:
        if (curve := self.curve) is None:
            return
        assert self._session.analysis is not None
        index, distance = nearest_point(curve, x, y, self._plot.to_pixels)
        text = self._describe(self._session.analysis.outcome.target, float(curve.thresholds[index]))
        marker = Marker(curve.x[index], curve.y[index])
        self._plot.show_hover((marker, text) if distance < NEAR_PIXELS else None)
