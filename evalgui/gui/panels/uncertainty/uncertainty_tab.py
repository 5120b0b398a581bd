"""The Uncertainty tab: every figure beside its interval, for one target or for all classes."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.estimate import Estimate
from evalgui.analysis.outcome import Outcome
from evalgui.analysis.uncertainty.tuning import tuned_by
from evalgui.core.uncertainty.rates import CLOSED_FORMS
from evalgui.gui.panels.panel import Panel
from evalgui.gui.panels.uncertainty.uncertainty_controls import UncertaintyControls
from evalgui.gui.view_state import ViewState
from evalgui.gui.widgets.basics import STRETCH, FixedSpace, Label, button, column, row, scrolling
from evalgui.gui.widgets.grid_view import GridView
from evalgui.messages import N_, _, paragraph
from evalgui.views.grid import Grid, doubt_note
from evalgui.views.uncertainty import interval_tables, interval_wording, topics
from evalgui.views.uncertainty.against_chance import with_chance_rows
from evalgui.views.uncertainty.methods import methods_text
from evalgui.views.uncertainty.on_curve import claimed

_MOST_LINES = 15


class _IntervalsPanel(Panel):
    tab_name = N_("Uncertainty")

    def __init__(self, view: ViewState) -> None:
        super().__init__(view)
        self._controls = UncertaintyControls(self.session)
        self._table = GridView(_("Intervals"), objectName="interval_table")
        self._note = Label(role="muted", scale=0.95, wrap=True, objectName="interval_note")
        hint = _("Copy a paragraph that names each method and its source, for a paper or an audit.")
        copy = button(_("Copy the methods"), self._copy_methods, "flat", hint, objectName="copy_methods")
        note = FixedSpace(self._note, lines=2)
        self._note.setAlignment(Qt.AlignmentFlag.AlignVCenter)
        foot = row(note, copy)
        self.setLayout(column(self._controls, (self._body(), 1), foot, spacing=4, margins=(10, 5)))

    def _body(self) -> QWidget:
        return self._table

    def draw(self, analysis: Analysis) -> None:
        self._controls.show_columns(analysis)

    def _copy_methods(self) -> None:
        QGuiApplication.clipboard().setText(methods_text(self.analysis))


class UncertaintyPanel(_IntervalsPanel):
    def follow(self, analysis: Analysis) -> None:
        self._controls.show_settings()
        outcome = analysis.outcome
        estimates = [*(self.result(topics.areas) or []), *interval_tables.metric_estimates(analysis, outcome)]
        grid = self._grid(analysis, estimates)
        if estimates[0].key == "roc_auc" and not estimates[0].reason:
            grid = with_chance_rows(grid, self.result(topics.against_chance), outcome.parameters.confidence)
        self._table.show_grid(grid)
        self._show_note(outcome, grid)

    def follow_drag(self, analysis: Analysis) -> None:
        """Only the rows in view follow. The metrics are the last of the table."""
        outcome, metrics = analysis.outcome, analysis.choices.metrics
        first = self._table.model().rowCount() - len(metrics)
        rows = [index for index in self._table.rows_in_view if index >= first]
        grid = self._grid(analysis, [outcome.estimate(metrics[index - first].key) for index in rows])
        if grid.headers != self._table.headers:
            self.refresh()
            return
        for index, entries in zip(rows, grid.rows, strict=True):
            self._table.update_row(index, entries)
        self._show_note(outcome, self._table.shown_grid)

    def _grid(self, analysis: Analysis, estimates: list[Estimate]) -> Grid:
        outcome, rates = analysis.outcome, self.result(topics.rates)
        parts = [
            {one.key: rates.of(one.key) for one in estimates if one.key in CLOSED_FORMS} if rates else None
        ]
        parts += map(self.result, (topics.auc, topics.resampled_areas, topics.resampled_rates))
        found = {key: interval for part in parts if part for key, interval in part.items()}
        optimism = self.result(topics.optimism)
        expected = optimism.expected if optimism and tuned_by(analysis, outcome.target.name) else {}
        estimates = [one.with_interval_from(found, is_complete=None not in parts) for one in estimates]
        estimates = [claimed(one, analysis, optimism) for one in estimates]
        return interval_tables.window_table(estimates, outcome.parameters.confidence, expected)

    def _show_note(self, outcome: Outcome, grid: Grid) -> None:
        promise = "" if outcome.main.fails else interval_wording.guarantee_text(outcome.main, outcome)
        notes = paragraph([doubt_note(grid.rows), promise])
        self._note.setText(notes or interval_wording.meaning_text(outcome.parameters.confidence))


class ClassUncertaintyPanel(_IntervalsPanel):
    _shown: interval_tables.ClassTables | None = None

    def _body(self) -> QWidget:
        self._others = GridView(_("Overall"), objectName="overall_interval_table")
        return scrolling(column(self._table, self._others, STRETCH))

    @staticmethod
    def applies(analysis: Analysis) -> bool:
        return analysis.target is None

    def follow(self, analysis: Analysis) -> None:
        self._controls.show_settings()
        found = self.result(topics.classes)
        for table in (self._table, self._others):
            table.setVisible(found is not None)
        if found is None:
            self._note.setText(_("Calculating the intervals…"))
        elif found is not self._shown:
            for table, grid in zip((self._table, self._others), found, strict=True):
                table.setFixedHeight(table.height_of(min(len(grid.rows), _MOST_LINES) + 1) + 16)
                table.show_grid(grid)
            meaning = interval_wording.meaning_text(analysis.choices.uncertainty.confidence)
            self._note.setText(doubt_note([*found.classes.rows, *found.others.rows]) or meaning)
        self._shown = found
