"""The ROC and precision–recall curves, side by side."""

from functools import partial

from PySide6.QtGui import QResizeEvent

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.comparison.pairs import pairs_of
from evalgui.analysis.estimate import area_estimate, validated_estimates
from evalgui.analysis.number_text import area_text
from evalgui.analysis.quantities import meaning_of, short_name_of
from evalgui.analysis.subject import CurveKind, Subject
from evalgui.core.curves import WHOLE, Curve
from evalgui.core.uncertainty.interval import NOT_YET
from evalgui.gui.computations import Task
from evalgui.gui.panels.dragging import CurveDragging
from evalgui.gui.panels.legend_plot import LegendPlot
from evalgui.gui.panels.panel import Panel
from evalgui.gui.plots.controls import add_log_switch, zoom_buttons
from evalgui.gui.view_state import ViewState
from evalgui.gui.widgets.basics import STRETCH, Label, ShortLabel, column, holder, row, tip, title
from evalgui.messages import N_, _
from evalgui.views import curve_plots
from evalgui.views.comparison.model_plots import among_others
from evalgui.views.computation import Computation
from evalgui.views.curve_plots import AREA_OF, CURVE_NAMES, curve_markers, point_text, with_log_fpr
from evalgui.views.grid import brief_doubt_legend
from evalgui.views.plot import Plot, Series
from evalgui.views.uncertainty import interval_wording, topics
from evalgui.views.uncertainty.curve_bands import with_band

Drawing = tuple[Plot, Curve | None]
_WIDTH_FOR_ZOOM = 390


class CurvePanel(Panel):
    def __init__(self, view: ViewState, kind: CurveKind) -> None:
        super().__init__(view)
        self._kind = kind
        self._subject: Subject | None = None
        self._bare: Plot | None = None  # without the band
        self._band: Series | None = None
        self._interval_state: object = None
        self._plot = LegendPlot(_(CURVE_NAMES[kind]), f"{kind}_plot", zoomable=True)
        self._dragging = CurveDragging(self._plot, self.session, point_text)
        self._plot.zoomed.connect(self.refresh)
        if kind == "roc":
            add_log_switch(self._plot, view)
            view.log_fpr_changed.connect(self.redraw)
        self.watch(self._traced, self._show, self._show_earlier)
        self._area = Label(role="accent", bold=True, objectName=f"{AREA_OF[kind]}_readout")
        self._interval = ShortLabel(role="muted", scale=0.9, objectName=f"{AREA_OF[kind]}_interval")
        self._validated = Label(role="accent", bold=True, visible=False, objectName=f"{kind}_validated")
        self._doubt = Label(role="muted", scale=0.9)
        area_name = Label(short_name_of(AREA_OF[kind]), "accent", bold=True)
        area = row(area_name, self._area, self._interval, spacing=4)
        self._zoom = holder(zoom_buttons(self._plot))
        self._plot.zoomed.connect(self._offer_zoom)
        heading = row(title(_(CURVE_NAMES[kind])), area, STRETCH, self._zoom, spacing=10)
        legend = row(self._plot.legend, STRETCH, self._doubt)
        self.setLayout(column(heading, self._validated, legend, self._plot, spacing=0, margins=(10, 4)))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._offer_zoom()

    def _offer_zoom(self) -> None:
        """In a narrow card the buttons give way to the area and its interval, until Reset is needed."""
        self._zoom.setVisible(self.width() >= _WIDTH_FOR_ZOOM or self._plot.values_in_view != WHOLE)

    def forget(self) -> None:
        self._subject = None

    def draw(self, analysis: Analysis) -> None:
        target, area = analysis.outcome.target, AREA_OF[self._kind]
        self._area.setText(area_text(getattr(target.areas, area)))
        validated = validated_estimates(target) if self._kind == "roc" else []
        self._validated.say("".join(f"{one.name} {area_text(one.value)}" for one in validated))
        self._area.setToolTip(tip(str(target.why_undefined(area) or meaning_of(area))))
        self._plot.show_hover(None)
        self._bare = self._band = self._interval_state = None
        if target.subject is not self._subject:
            self._subject = target.subject
            self._plot.reset_zoom()

    def follow_drag(self, analysis: Analysis) -> None:
        self._plot.show_markers(curve_markers(analysis.outcome, self._kind) if self._dragging.curve else [])

    def follow(self, analysis: Analysis) -> None:
        self.follow_drag(analysis)
        self._show_interval(analysis)
        if (band := (self.result(topics.bands) or {}).get(self._kind)) is not self._band:
            self._band = band
            self._paint()

    def _show_interval(self, analysis: Analysis) -> None:
        area, topic = AREA_OF[self._kind], topics.auc if self._kind == "roc" else topics.resampled_areas
        has_curve = self._dragging.curve is not None
        found = (self.result(topic) or {}).get(area) if has_curve else None
        if (state := (has_curve, found)) != self._interval_state:  # a drag is spared the wording
            self._interval_state = state
            estimate = area_estimate(analysis.outcome.target, area)
            if has_curve:
                estimate = estimate._replace(interval=found or NOT_YET)
            self._interval.setText(estimate.area_interval_text)
            self._doubt.setText(brief_doubt_legend() if estimate.doubt else "")
            confidence = analysis.choices.uncertainty.confidence
            self._interval.setToolTip(tip(interval_wording.interval_sentence(estimate, confidence)))

    def _traced(self, analysis: Analysis) -> Computation[Drawing]:
        """Trace the curve in as much detail as the zoom needs, among those of the other models."""
        view = self._plot.values_in_view
        work = partial(among_others, analysis, self._kind, view)
        is_quick = view == WHOLE and not pairs_of(analysis)
        return Computation(
            work,
            (analysis.basis, analysis.choices.model_names),
            (view,),
            follows_drag=True,
            is_quick=is_quick,
        )

    def _show_earlier(self, task: Task[Drawing]) -> None:
        if self._bare is None or (task.earlier and task.earlier[0] is not self._bare):
            self._show(task.earlier or curve_plots.curve_plot(self.analysis, self._kind))

    def _show(self, drawing: Drawing) -> None:
        self._bare, self._dragging.curve = drawing
        self.follow(self.analysis)
        self._paint()

    def _paint(self) -> None:
        if self._bare is None:
            return
        plot = with_band(self._bare, self._band)
        if self._kind == "roc" and self.view.log_fpr:
            plot = with_log_fpr(plot, self.analysis.outcome.target)
        self._plot.show_with_legend(plot)


class CurvesPanel(Panel):
    tab_name = N_("Curves")
    needs_labels = False  # it says why there are none
    shows_threshold = False

    def __init__(self, view: ViewState) -> None:
        super().__init__(view, is_card=False)
        self.setLayout(row(*((CurvePanel(view, kind), 1) for kind in AREA_OF), spacing=6))
