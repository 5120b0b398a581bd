"""Dragging a threshold's line on any plot that has the score along the bottom."""

from PySide6.QtCore import QObject, Qt

from evalgui.gui.plots.plot_view import PlotView
from evalgui.gui.view_state import ViewState


class ScoreDragging(QObject):
    """With a review band, a press takes hold of the nearer line."""

    def __init__(self, plot: PlotView, view: ViewState) -> None:
        super().__init__(plot)
        self._plot, self._view = plot, view
        self._review = False
        plot.setCursor(Qt.CursorShape.SplitHCursor)
        plot.dragged.connect(self._drag)
        plot.dropped.connect(view.session.end_drag)

    def _drag(self, x: float, _y: float, is_press: bool) -> None:
        axis = self._view.axis
        if is_press:
            lines = {marker.kind: marker.x for marker in self._plot.markers}
            main, review = lines["threshold"], lines.get("review")
            on_loose_side = (x < main) != axis.ranking.lower_is_positive
            self._review = review is not None and on_loose_side and abs(x - review) <= abs(x - main)
        self._view.session.move_threshold(axis.threshold(x), self._review, final=False)
