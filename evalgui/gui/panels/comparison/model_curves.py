"""Every model's ROC and precision–recall curve, with a legend that switches them."""

from collections.abc import Collection, Hashable
from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import QSignalBlocker, QSize, Qt
from PySide6.QtGui import QResizeEvent

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.comparison.pairs import first_target, has_models
from evalgui.analysis.subject import CurveKind
from evalgui.gui.computations import Task
from evalgui.gui.panels.dragging import NEAR_PIXELS
from evalgui.gui.panels.panel import Panel
from evalgui.gui.plots.controls import add_log_switch
from evalgui.gui.plots.legend import swatch_picture
from evalgui.gui.plots.plot_view import PlotView
from evalgui.gui.theme import colour
from evalgui.gui.view_state import ViewState
from evalgui.gui.widgets.basics import row, tip
from evalgui.gui.widgets.check_list import CheckList
from evalgui.gui.widgets.short_names import shortened
from evalgui.messages import _
from evalgui.views.comparison import model_plots
from evalgui.views.comparison.model_plots import OVERLAY_TITLES, Curves, legend_details, nearest_model
from evalgui.views.computation import Computation
from evalgui.views.curve_plots import AREA_OF, curve_axes, curve_markers, point_text, with_log_fpr
from evalgui.views.plot import Figure, Marker, Plot, Series

_Role = Qt.ItemDataRole
_BESIDE_TEXT = 68  # pixels for an entry's tick and sample
_WIDE = 900  # pixels from which the plots can spare a second column for the legend


class _OverlayPlot(PlotView):
    def __init__(self, view: ViewState, kind: CurveKind) -> None:
        super().__init__(_(OVERLAY_TITLES[kind]), zoomable=True)
        self.setObjectName(f"models_{kind}_plot")
        self.setCursor(Qt.CursorShape.CrossCursor)
        self._view_state, self._session, self._kind = view, view.session, kind
        self._curves: Curves | None = None
        self._hidden: Collection[str] = ()
        self._drawn: Hashable = None
        self._held: str | None = None
        self.show_plot(Plot(*curve_axes(kind)))
        self.dragged.connect(self._drag)
        self.dropped.connect(self._session.end_drag)
        self.hovered.connect(self._hover)
        if kind == "roc":
            add_log_switch(self, view)

    @property
    def _analysis(self) -> Analysis:
        assert self._session.analysis is not None
        return self._session.analysis

    @property
    def _shown(self) -> Curves:
        return {name: curve for name, curve in (self._curves or {}).items() if name not in self._hidden}

    def _scaled(self, plot: Plot) -> Plot:
        is_log = self._kind == "roc" and self._view_state.log_fpr
        return with_log_fpr(plot, first_target(self._analysis)) if is_log else plot

    def clear(self, note: str = "") -> None:
        self._curves = self._drawn = None
        self.show_hover(None)
        self.show_markers([])
        self.show_plot(replace(self.plot, series=(), note=note))

    def traced(self, analysis: Analysis) -> Computation[Curves]:
        view = self.values_in_view
        work = partial(model_plots.model_curves, analysis, self._kind, view)
        return Computation(work, tuple(analysis.targets.values()), (view,), follows_drag=True)

    def show_curves(self, curves: Curves) -> None:
        self._curves, self._drawn = curves, None
        self.follow(self._hidden)

    def wait(self, task: Task[Curves]) -> None:
        if task.earlier is None:
            self.clear(task.note)
        else:
            self.show_curves(task.earlier)

    def follow(self, hidden: Collection[str]) -> None:
        """The model in view has a marker, so that a drag leaves the picture alone."""
        analysis, self._hidden = self._analysis, hidden
        if self._curves is None:
            return
        active = analysis.choices.target
        others = (analysis.nearest_outcome(name) for name in analysis.targets if name != active)
        if (state := (colour(0).rgb(), self._view_state.log_fpr, frozenset(hidden), *others)) != self._drawn:
            self._drawn = state
            plot = model_plots.overlay_plot(analysis, self._kind, self._curves, hidden, active)
            self.show_plot(self._scaled(plot))
        is_marked = active in self._shown and analysis.outcome_of(active)
        self.show_markers(curve_markers(analysis.outcome, self._kind) if is_marked else [])

    def figure(self) -> Figure | None:
        if not self._shown:
            return None
        figure = model_plots.overlay_figure(self._analysis, self._kind, self._shown, self.zoom)
        return replace(figure, plot=self._scaled(figure.plot))

    def _drag(self, x: float, y: float, is_press: bool) -> None:
        curves, choices = self._shown, self._session.choices
        if not is_press:
            curves = {name: curve for name, curve in curves.items() if name == self._held}
        if curves:
            self._held, index, _distance = nearest_model(curves, choices.target, x, y, self.to_pixels)
            threshold = float(curves[self._held].thresholds[index])
            self._session.preview(replace(choices, target=self._held).with_threshold(threshold))

    def _hover(self, x: float, y: float) -> None:
        if curves := self._shown:
            analysis = self._analysis
            name, index, distance = nearest_model(curves, analysis.choices.target, x, y, self.to_pixels)
            curve = curves[name]
            point = point_text(analysis.targets[name], float(curve.thresholds[index]))
            text = f"{analysis.title_of(name)}\n{point}"
            marker = Marker(curve.x[index], curve.y[index])
            self.show_hover((marker, text) if distance < NEAR_PIXELS else None)


class _ModelList(CheckList):
    """Each model has its areas beneath its name if there is room for that, and always in its tooltip."""

    def __init__(self) -> None:
        super().__init__(_("Curves shown"))
        self.setObjectName("models_legend")
        self.setMaximumHeight(self.maximumWidth())  # no limit
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setResizeMode(self.ResizeMode.Adjust)
        self._areas: dict[str, str] = {}
        self._titles: list[str] = []

    @property
    def switched_off(self) -> set[str]:
        ticks = (self.item(index).checkState() for index in range(self.count()))
        return {name for name, tick in zip(self._areas, ticks, strict=True) if tick != Qt.CheckState.Checked}

    def show_models(self, analysis: Analysis) -> None:
        hidden, current = self.switched_off, self.currentRow()
        self._areas = {name: legend_details(analysis, name) for name in analysis.targets}
        self._titles = [*map(analysis.title_of, analysis.targets)]
        with QSignalBlocker(self):
            self.offer(list(self._areas), set(self._areas) - hidden)
            self.setCurrentRow(current)
            for index, (name, areas) in enumerate(zip(self._titles, self._areas.values(), strict=True)):
                sample = Series(np.empty(0), np.empty(0), index, pattern=index)
                self.item(index).setData(_Role.DecorationRole, swatch_picture(sample))
                self.item(index).setToolTip(tip(f"{name}\n{areas}"))

    def arrange(self, room: QSize) -> None:
        """Suit the entries to the room that the list shares with the plots."""
        metrics, count = self.fontMetrics(), self.count()
        line, height = metrics.height(), room.height() - 4
        areas_width, widest = metrics.horizontalAdvance("AUC 0.0000  AP 0.0000"), room.width() // 6
        tall = (2 + max((text.count("\n") for text in self._areas.values()), default=0)) * line + 4
        has_areas = count * tall <= height and areas_width <= widest
        columns = 2 if count * line > height >= (count + 1) // 2 * line and room.width() >= _WIDE else 1
        wanted = max([*map(metrics.horizontalAdvance, self._titles), areas_width if has_areas else 0])
        text_width = min(wanted, widest if columns == 1 else 2 * widest // 3)
        width = text_width + _BESIDE_TEXT
        names = shortened(metrics, self._titles, text_width)
        with QSignalBlocker(self):
            for index, (name, areas) in enumerate(zip(names, self._areas.values(), strict=True)):
                self.item(index).setText(f"{name}\n{areas}" if has_areas else name)
                self.item(index).setSizeHint(QSize(width, tall if has_areas else line))
        self.setWrapping(columns > 1)
        self.setFixedWidth(columns * width + 14)  # with the frame and a scroll bar


class ModelCurves(Panel):
    applies = staticmethod(has_models)

    def __init__(self, view: ViewState) -> None:
        super().__init__(view, is_card=False)
        self._hidden: set[str] = set()
        self._plots = [_OverlayPlot(view, kind) for kind in AREA_OF]
        self._legend = _ModelList()
        self._legend.itemChanged.connect(self._switch)
        roc, pr = self._plots
        self.setLayout(row((roc, 4), (pr, 3), self._legend))
        view.log_fpr_changed.connect(self.refresh)
        for plot in self._plots:
            plot.zoomed.connect(self.refresh)
            self.watch(plot.traced, plot.show_curves, plot.wait)

    def forget(self) -> None:
        for plot in self._plots:
            plot.clear()
            plot.reset_zoom()

    def draw(self, analysis: Analysis) -> None:
        for plot in self._plots:
            plot.clear()
        self._legend.show_models(analysis)
        self._legend.arrange(self.size())
        self._hidden = self._legend.switched_off

    def follow(self, analysis: Analysis) -> None:
        for plot in self._plots:
            plot.follow(self._hidden)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._legend.arrange(self.size())

    def _switch(self) -> None:
        self._hidden = self._legend.switched_off
        self.refresh()
