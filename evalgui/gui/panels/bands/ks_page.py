"""The KS plot of the rows in view. A click or a drag on it moves the threshold."""

import math

from evalgui.analysis.analysis import Analysis, has_threshold
from evalgui.gui.panels.dragging import Dragging
from evalgui.gui.panels.legend_plot import LegendPlot
from evalgui.gui.panels.panel import Panel
from evalgui.gui.view_state import ViewState
from evalgui.gui.widgets.basics import LEFT, FixedSpace, ShortLabel, button, column, row
from evalgui.messages import N_, _
from evalgui.views.bands.ks_plot import ks_plot, ks_text
from evalgui.views.score_plots import score_markers


class KsPanel(Panel):
    tab_name = N_("KS")
    applies = staticmethod(has_threshold)

    def __init__(self, view: ViewState) -> None:
        super().__init__(view)
        self._plot = LegendPlot(_("KS plot"), "ks_plot")
        Dragging(self._plot, self.session, lambda x, _y: view.axis.threshold(x))
        self._text = ShortLabel(scale=0.95, wrap=True, objectName="ks_text")
        self._use = button(_("Use this threshold"), self._move_there, objectName="ks_use")
        heading = row(FixedSpace(self._text, lines=2), self._use)
        self._text.setAlignment(LEFT)
        self.setLayout(column(heading, self._plot.legend, self._plot, spacing=2, margins=(10, 6)))
        view.scale_changed.connect(self.redraw)

    def draw(self, analysis: Analysis) -> None:
        target = analysis.outcome.target
        self._plot.show_with_legend(ks_plot(target, self.view.axis, analysis.choices))
        self._text.setText(ks_text(target))
        self._use.setEnabled(not math.isnan(target.areas.ks_threshold))

    def follow(self, analysis: Analysis) -> None:
        self._plot.show_markers(score_markers(analysis.outcome, self.view.axis))

    def _move_there(self) -> None:
        self.session.move_threshold(self.analysis.outcome.target.areas.ks_threshold)
