"""The metrics at the threshold. Pointing at one explains it and lights the cells that it uses."""

import math

from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtWidgets import QToolTip, QWidget

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.estimate import Estimate, metric_name
from evalgui.analysis.outcome import Outcome
from evalgui.analysis.uncertainty.intervals import approval_interval
from evalgui.analysis.uncertainty.tuning import curve_goal
from evalgui.core.metrics import METRICS, Metric
from evalgui.core.uncertainty.rates import CLOSED_FORMS
from evalgui.gui.dialogs.metric_picker import UNASKED, MetricPicker, chosen_metrics
from evalgui.gui.panels.panel import Panel
from evalgui.gui.panels.prevalence_caution import PrevalenceCaution
from evalgui.gui.theme import DIGITS_AS_ZERO
from evalgui.gui.view_state import ViewState
from evalgui.gui.widgets.basics import (
    RIGHT,
    STRETCH,
    FixedSpace,
    Label,
    ShortLabel,
    button,
    column,
    row,
    scrolling,
    tip,
    title,
)
from evalgui.messages import _
from evalgui.views import wording
from evalgui.views.grid import brief_doubt_legend, doubt_legend
from evalgui.views.prevalence_caution import PREDICTIVE_VALUES, assumed_prevalence
from evalgui.views.uncertainty import topics
from evalgui.views.uncertainty.interval_wording import interval_name, interval_sentence
from evalgui.views.uncertainty.on_curve import claimed

_USUAL_INTERVAL = "0.0000–0.0000*"


class Readout(QWidget):
    def __init__(self, metric: Metric, view: ViewState, *marks: QWidget) -> None:
        super().__init__()
        self._is_pointed_at = False
        self.shown_metric, self._view = metric, view
        self.setObjectName(f"{metric.key}_row")
        self.setProperty("role", "readout")
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.estimate = Estimate(metric.key, math.nan)
        self.name = ShortLabel()
        self.value = Label(bold=True, objectName=f"{metric.key}_readout", alignment=RIGHT)
        self.limits = Label(role="muted", scale=0.9, objectName=f"{metric.key}_interval", alignment=RIGHT)
        self.texts = ("", "")  # of the value and the interval
        self._shape = ("", -1, False)
        self.setLayout(row((self.name, 1), *marks, self.value, self.limits, spacing=6, margins=(5, 1)))

    def make_room(self, limits: str, keeps_room: bool) -> None:
        """Take room for `limits` from the name. A drag keeps the room that it has, so that little moves."""
        value = self.texts[0].translate(DIGITS_AS_ZERO)
        if (shape := (value, len(limits), keeps_room)) != self._shape:
            self._shape = shape
            height = self.value.fontMetrics().lineSpacing() + 3
            for label, text, air in ((self.value, value, 2), (self.limits, limits, 6)):
                width = label.fontMetrics().horizontalAdvance(text) + air
                label.setFixedSize(max(width, label.width()) if keeps_room else width, height)

    def show_outcome(self, outcome: Outcome) -> None:
        """Show `estimate`, which is of this outcome."""
        estimate = self.estimate.as_read
        value, interval = self.texts = estimate.texts
        if self.estimate.key == "cost":
            self.name.setText(estimate.name)
        self.value.setText(value)
        self.limits.setText(interval)
        self.setAccessibleName(f"{self.name.text()}: {value}")
        # Wording every formula at every step would slow a drag.
        if self._is_pointed_at or math.isnan(self.estimate.value):
            limits = interval_sentence(estimate, outcome.parameters.confidence)
            self.setToolTip(tip(f"{wording.explanation(self.estimate, outcome)}\n\n{limits}".strip()))
            self.name.setToolTip("")  # so that the row's own shows
        if self._is_pointed_at:
            QToolTip.showText(self.mapToGlobal(QPoint(self.width(), -self.height())), self.toolTip(), self)

    def _point(self, is_pointed_at: bool) -> None:
        analysis = self._view.session.analysis
        self._is_pointed_at = is_pointed_at
        self.update()  # for the frame of the focus
        self._view.light(self.shown_metric.cells if is_pointed_at else ())
        if is_pointed_at and analysis and analysis.target:
            self.show_outcome(analysis.outcome)
        else:
            QToolTip.hideText()

    def enterEvent(self, event: QEvent) -> None:
        self._point(True)

    def leaveEvent(self, event: QEvent) -> None:
        self._point(False)

    focusInEvent, focusOutEvent = enterEvent, leaveEvent


class ReadoutsPanel(Panel):
    def __init__(self, view: ViewState) -> None:
        super().__init__(view)
        self._readouts: dict[str, Readout] = {}
        self._shown: list[Readout] = []
        self._pick = button(_("Choose metrics…"), self._open_picker, objectName="pick_metrics")
        settings = button(_("Costs and prevalence…"), lambda: view.settings_asked.emit(True))
        settings.setObjectName("costs_button")
        self._caution = PrevalenceCaution(view)
        self._list = column(self._caution, STRETCH, spacing=1)
        area = scrolling(self._list)
        area.setMinimumHeight(3 * self.fontMetrics().lineSpacing() + 18)
        self._level = Label(role="muted", scale=0.9)
        self._doubt = ShortLabel(role="muted", scale=0.9, objectName="interval_doubt", alignment=RIGHT)
        heading = row(title(_("At this threshold")), FixedSpace(self._doubt), self._level, margins=(5, 0))
        buttons = row(settings, self._pick, STRETCH, margins=(5, 0))
        self.setLayout(column(heading, (area, 1), buttons, spacing=3, margins=(7, 6)))

    def draw(self, analysis: Analysis) -> None:
        choices = analysis.choices
        goal = choices.rule().goal
        in_goal = goal.metrics if goal else ()
        # What the user asked for by giving amounts, costs or a volume comes first.
        keys = dict.fromkeys([*UNASKED, *chosen_metrics(), *in_goal])
        self._shown = [self._readout(key) for key in keys if choices.supports(METRICS[key])]
        self._level.setText(interval_name(choices.uncertainty.confidence))
        for place, readout in enumerate(self._shown):
            self._list.insertWidget(place, readout)
            readout.name.setText(metric_name(readout.shown_metric, choices.parameters))
        for readout in self._readouts.values():
            readout.setVisible(readout in self._shown)
        self._caution.show_share(self._assumed_prevalence(analysis), is_forced=True)

    def _assumed_prevalence(self, analysis: Analysis) -> float | None:
        is_shown = any(readout.shown_metric.key in PREDICTIVE_VALUES for readout in self._shown)
        return assumed_prevalence(analysis, analysis.outcome.target) if is_shown else None

    def _readout(self, key: str) -> Readout:
        if key not in self._readouts:
            marks = [self._caution.new_mark(key)] if key in PREDICTIVE_VALUES else []
            self._readouts[key] = Readout(METRICS[key], self.view, *marks)
        return self._readouts[key]

    def follow(self, analysis: Analysis) -> None:
        self._caution.show_share(self._assumed_prevalence(analysis))
        self.follow_drag(analysis)

    def follow_drag(self, analysis: Analysis) -> None:
        outcome = analysis.outcome
        rates, resampled = self.result(topics.rates), self.result(topics.resampled_rates) or {}
        has_claim = curve_goal(analysis, outcome.target.name) is not None
        optimism = self.result(topics.optimism) if has_claim else None
        for readout in self._shown:
            key = readout.shown_metric.key
            intervals = {key: rates.of(key)} if rates and key in CLOSED_FORMS else resampled
            if rates and key == "approval_rate":
                intervals = {key: approval_interval(outcome, rates.of("flagged_share"))}
            estimate = outcome.estimate(key).with_interval_from(intervals, is_complete=False)
            readout.estimate = claimed(estimate, analysis, optimism) if has_claim else estimate
            readout.show_outcome(outcome)
        longest = max([_USUAL_INTERVAL, *(readout.texts[1] for readout in self._shown)], key=len)
        for readout in self._shown:
            readout.make_room(longest, keeps_room=self.session.computations.is_dragged)
        legend = brief_doubt_legend() if any(one.estimate.doubt for one in self._shown) else ""
        if legend != self._doubt.text():
            self._doubt.setText(legend)
            self._doubt.setToolTip(tip(legend and doubt_legend()))

    def _open_picker(self) -> None:
        picker = MetricPicker(self, self.session.choices)
        picker.changed.connect(self.redraw)
        picker.open_below(self._pick)
