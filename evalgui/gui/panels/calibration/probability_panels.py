"""The reliability diagram with its table of bins, and the decision curve."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QWidget

from evalgui.analysis.analysis import Analysis, has_threshold
from evalgui.analysis.assessment import BINNINGS, Assessment
from evalgui.analysis.choice_parts.banding import Binning
from evalgui.core.curves import Curve
from evalgui.gui.panels.calibration.gains_panel import under_heading
from evalgui.gui.panels.dragging import Dragging
from evalgui.gui.panels.legend_plot import LegendPlot
from evalgui.gui.panels.panel import Panel
from evalgui.gui.view_state import ViewState
from evalgui.gui.widgets.basics import STRETCH, Choice, button, holder, row, tip, title
from evalgui.gui.widgets.grid_view import GridView
from evalgui.messages import _
from evalgui.views.calibration import calibration_plots
from evalgui.views.calibration.bins import bin_rows, bin_table, bin_text
from evalgui.views.curve_plots import nearest_point
from evalgui.views.plot import Axis, Marker, Plot


class ReliabilityView(QWidget):
    """A click on the plot or in the table lists the nearest bin's rows."""

    binning_changed = Signal()
    table_toggled = Signal()

    def __init__(self, view: ViewState) -> None:
        super().__init__()
        self._view = view
        self._shown: tuple[Assessment, Curve] | None = None
        self._plot = LegendPlot(_("Reliability diagram"), "reliability_plot")
        self._plot.setCursor(Qt.CursorShape.PointingHandCursor)
        self._plot.dragged.connect(self._press)
        self._plot.hovered.connect(self._hover)
        self._binning = Choice(_("Bins"), lambda _binning: self.binning_changed.emit())
        self._binning.setObjectName("calibration_binning")
        self._binning.offer([(_(name), key) for key, name in BINNINGS.items()], "width")
        self._table = GridView(_("Calibration bins"), objectName="calibration_bins")
        self._table.picked.connect(self._list_rows)
        self._table.hide()
        toggle = button(_("Table"), hint=_("Show the bins as a table."), objectName="calibration_table")
        toggle.setCheckable(True)
        toggle.toggled.connect(self._show_table)
        name = title(_("Reliability"))
        name.setToolTip(
            tip(_("Dots on the dashed line show correct probabilities. Click one to list its rows."))
        )
        diagram = holder(under_heading(self._plot, name, STRETCH, self._binning, toggle))
        self.setLayout(row((diagram, 1), (self._table, 2), spacing=10))

    @property
    def binning(self) -> Binning:
        return self._binning.value

    @property
    def shows_table(self) -> bool:
        return not self._table.isHidden()

    def show_pending(self, text: str) -> None:
        self._shown = None
        self._plot.show_hover(None)
        self._plot.show_plot(Plot(Axis(_("Predicted probability")), Axis(_("Observed share")), note=text))
        self._table.show_grid(None)

    def show_bins(self, assessment: Assessment) -> None:
        self._shown = assessment, calibration_plots.bin_points(assessment, self.binning)
        plot = calibration_plots.reliability_plot(assessment, self.binning)
        self._plot.show_with_legend(plot, last_first=True)
        self._table.show_grid(bin_table(assessment, self.binning))

    def _show_table(self, show: bool) -> None:
        self._table.setVisible(show)
        self.table_toggled.emit()

    def _press(self, x: float, y: float, is_press: bool) -> None:
        if self._shown and is_press:
            self._list_rows(nearest_point(self._shown[1], x, y, self._plot.to_pixels)[0])

    def _list_rows(self, index: int) -> None:
        if self._shown and not self._shown[0].is_cross_validated:  # such bins are not ranges of the scores
            assessment = self._shown[0]
            self._view.select(bin_rows(assessment.ranking, assessment.bins(self.binning)[index][0]))

    def _hover(self, x: float, y: float) -> None:
        if self._shown:
            assessment, points = self._shown
            index, _distance = nearest_point(points, x, y, self._plot.to_pixels)
            text = bin_text(assessment.ranking, *assessment.bins(self.binning)[index])
            self._plot.show_hover((Marker(points.x[index], points.y[index]), text))


class DecisionCurvePanel(Panel):
    def __init__(self, view: ViewState) -> None:
        super().__init__(view, is_card=False)
        self._plot = LegendPlot(_("Decision curve"), "decision_plot")
        self._assessment: Assessment | None = None
        Dragging(self._plot, self.session, self._threshold_at)
        name = title(_("Decision curve"))
        hint = _("The model is worth using where it is better than both treating all and treating none.")
        name.setToolTip(tip(hint))
        self.setLayout(under_heading(self._plot, name, STRETCH))

    @staticmethod
    def applies(analysis: Analysis) -> bool:
        return has_threshold(analysis) and analysis.outcome.target.ranking.holds_probabilities

    def show_band(self, assessment: Assessment | None) -> None:
        self._assessment = assessment
        if assessment:
            self.draw(self.analysis)
            self.follow(self.analysis)

    def draw(self, analysis: Analysis) -> None:
        assessment = self._assessment if self._assessment and self._assessment.is_of(analysis) else None
        if analysis.choices.target in calibration_plots.models_beside(analysis):
            plot = calibration_plots.models_decision_plot(analysis, assessment)
        else:
            plot = calibration_plots.decision_plot(analysis.outcome.target.ranking, assessment)
        self._plot.show_with_legend(plot, last_first=True)

    def follow(self, analysis: Analysis) -> None:
        self._plot.show_markers(calibration_plots.decision_markers(analysis.outcome))

    def _threshold_at(self, risk: float, _benefit: float) -> float:
        return calibration_plots.threshold_at(self.analysis.outcome.target.ranking, risk)
