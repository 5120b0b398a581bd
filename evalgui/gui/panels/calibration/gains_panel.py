"""Cumulative gains or lift against the share flagged. A click or a drag on it moves the threshold."""

from PySide6.QtGui import QFontMetrics
from PySide6.QtWidgets import QVBoxLayout

from evalgui.analysis.analysis import Analysis, has_threshold
from evalgui.core.calibration.benefit import gains_curve
from evalgui.gui.panels.dragging import CurveDragging
from evalgui.gui.panels.legend_plot import LegendPlot
from evalgui.gui.panels.panel import Panel
from evalgui.gui.theme import font
from evalgui.gui.view_state import ViewState
from evalgui.gui.widgets.basics import STRETCH, FixedSpace, LayoutPart, ShortLabel, column, row, title
from evalgui.messages import N_, _
from evalgui.views.calibration import gains
from evalgui.views.calibration.gains import GAINS_NAMES, GainsKind


def under_heading(plot: LegendPlot, *parts: LayoutPart) -> QVBoxLayout:
    """Put `parts` above the plot, in a row as tall with a control as without, so that plots line up."""
    heading = row(*parts, spacing=4)
    heading.addStrut(round(1.9 * QFontMetrics(font()).height()))
    return column(heading, plot.legend, plot, spacing=0)


class GainsPanel(Panel):
    applies = staticmethod(has_threshold)

    def __init__(self, view: ViewState, kind: GainsKind) -> None:
        super().__init__(view, is_card=False)
        self._kind = kind
        self._plot = LegendPlot(_(GAINS_NAMES[kind]), f"{kind}_plot")
        self._dragging = CurveDragging(self._plot, self.session, gains.gain_point_text)
        self.setLayout(under_heading(self._plot, title(_(GAINS_NAMES[kind])), STRETCH))

    def draw(self, analysis: Analysis) -> None:
        target, kind = analysis.outcome.target, self._kind
        if reason := gains.why_no_gains(target):
            plot, self._dragging.curve = gains.no_gains_plot(kind, reason), None
        else:
            curve = gains_curve(target.ranking)
            plot = gains.gains_plot(target.ranking, curve, kind)
            self._dragging.curve = gains.pickable(curve, kind)
        self._plot.show_hover(None)
        self._plot.show_with_legend(plot, last_first=True)

    def follow(self, analysis: Analysis) -> None:
        markers = gains.gains_markers(analysis.outcome, self._kind) if self._dragging.curve else []
        self._plot.show_markers(markers)


class GainsAndLiftPanel(Panel):
    tab_name = N_("Gains and lift")
    applies = staticmethod(has_threshold)

    def __init__(self, view: ViewState) -> None:
        super().__init__(view)
        self._effect = ShortLabel(role="muted", scale=0.95, objectName="gains_effect")
        plots = row(*((GainsPanel(view, kind), 1) for kind in GAINS_NAMES), spacing=10)
        self.setLayout(column((plots, 1), FixedSpace(self._effect), spacing=3, margins=(10, 6)))

    def follow(self, analysis: Analysis) -> None:
        outcome = analysis.outcome
        self._effect.setText("" if gains.why_no_gains(outcome.target) else gains.gain_text(outcome.counts))
