"""The histogram of scores and the slider beneath it."""

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QWheelEvent

from evalgui.analysis.analysis import Analysis, has_threshold
from evalgui.core.score_axis import possible_scales
from evalgui.gui.panels.dragging import Dragging
from evalgui.gui.panels.legend_plot import LegendPlot
from evalgui.gui.panels.panel import Panel
from evalgui.gui.panels.uncertainty.outlook import Outlook
from evalgui.gui.view_state import ViewState
from evalgui.gui.widgets.basics import STRETCH, Choice, button, column, holder, row, title
from evalgui.gui.widgets.slider import Slider
from evalgui.messages import N_, _
from evalgui.views.score_plots import allowed_spans, histogram_plot, score_markers, wander_span
from evalgui.views.uncertainty import topics

_SCALES = {
    "linear": N_("Axis: linear"),
    "log": N_("Axis: logarithmic"),
    "log_odds": N_("Axis: log-odds"),
    "rank": N_("Axis: by rank"),
}
_FOLDED_INSET = 10


class ScoresPanel(Panel):
    applies = staticmethod(has_threshold)

    def __init__(self, view: ViewState) -> None:
        super().__init__(view)
        self._heights = Choice(_("Heights"), lambda _as_counts: self.redraw(), objectName="height_choice")
        self._heights.offer([(_("Share of each class"), False), (_("Counts"), True)], False)
        self._scale = Choice(_("Score axis"), view.set_scale, objectName="axis_choice")
        self._plot = LegendPlot(_("Scores by actual class"), "score_plot")
        self._plot.setMinimumHeight(62)
        self._plot.laid_out.connect(self._align_slider)
        Dragging(self._plot, self.session, lambda x, _y: view.axis.threshold(x))
        self.slider = Slider(_("Threshold"), objectName="threshold_slider")
        self.slider.moved.connect(self._slide)
        self.slider.installEventFilter(self)
        self._outlook = Outlook(self.session)
        controls = self._heights, self._scale
        heading = row(title(_("Scores by actual class")), self._plot.legend, STRETCH, *controls, spacing=6)
        self._histogram = holder(column(heading, self._plot, spacing=0))
        self.fold_button = button("", role="flat", objectName="fold_scores")
        self.set_compact(False)
        foot = row((self._outlook, 100), STRETCH, self.fold_button)
        self.setLayout(column((self._histogram, 1), self.slider, foot, spacing=0, margins=(12, 4)))
        view.scale_changed.connect(self.redraw)

    def set_compact(self, is_compact: bool) -> None:
        """A small window needs two lines for the sentence under the slider."""
        self._outlook.set_lines(2 if is_compact else 1)
        self.fold_button.setFixedHeight(self._outlook.height())

    def set_folded(self, is_folded: bool) -> None:
        """Leave only the slider, or bring the histogram back."""
        self._histogram.setVisible(not is_folded)
        self.fold_button.setText(_("Show the scores") if is_folded else _("Hide the scores"))
        if is_folded:
            self.slider.set_insets(_FOLDED_INSET, _FOLDED_INSET)
        else:
            self._align_slider()

    def forget(self) -> None:
        self._outlook.forget()

    def draw(self, analysis: Analysis) -> None:
        axis = self.view.axis
        self._scale.offer(((_(_SCALES[scale]), scale) for scale in possible_scales(axis.ranking)), axis.scale)
        self._plot.show_with_legend(histogram_plot(analysis, axis, self._heights.value))
        self.slider.set_track(allowed_spans(analysis, axis), fills_right=not axis.ranking.lower_is_positive)

    def follow_drag(self, analysis: Analysis) -> None:
        axis = self.view.axis
        self._plot.show_markers(score_markers(analysis.outcome, axis))
        if not self.slider.isSliderDown():
            self.slider.show_share(*axis.slider_place(analysis.outcome.threshold))

    def follow(self, analysis: Analysis) -> None:
        self.follow_drag(analysis)
        found = self.result(topics.optimism)
        self._outlook.show_optimism(analysis, found)
        span = wander_span(self.view.axis, found.wander) if found and found.reached else None
        self.slider.set_bracket(span)

    def _align_slider(self) -> None:
        if not self._histogram.isHidden():
            area = self._plot.area
            self.slider.set_insets(area.left(), self._plot.width() - area.right())

    def _slide(self, share: float, is_final: bool) -> None:
        if self.session.analysis and self.applies(self.session.analysis):
            self.session.move_threshold(self.view.axis.threshold(share), final=is_final)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QWheelEvent) and event.angleDelta().y():
            is_up = event.angleDelta().y() > 0
            self.session.move_threshold(self.view.axis.ranking.step(self.analysis.outcome.threshold, is_up))
            return True
        return self.view.move_by_key(event)
