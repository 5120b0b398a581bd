"""The Folds page: the mean AUC of a cross-validation, with each fold's curve and figures."""

from functools import partial

from evalgui.analysis.analysis import Analysis
from evalgui.gui.computations import Task
from evalgui.gui.panels.legend_plot import LegendPlot
from evalgui.gui.panels.panel import Panel
from evalgui.gui.panels.segments.notes import NotesLine
from evalgui.gui.view_state import ViewState
from evalgui.gui.widgets.basics import STRETCH, Choice, Label, ShortLabel, column, holder, row
from evalgui.gui.widgets.grid_view import GridView
from evalgui.gui.widgets.message_page import ResultPages, by_column_answers
from evalgui.messages import N_, InputError, _
from evalgui.predictions.segments.grouping import likely_columns
from evalgui.views.computation import Computation, result_or_problem
from evalgui.views.grid import doubt_note
from evalgui.views.segments.folds_view import FoldsView, folds_view


def _folds(analysis: Analysis) -> Computation[FoldsView | InputError] | None:
    choices = analysis.choices
    if not choices.roles.folds:
        return None
    return Computation(
        partial(result_or_problem, partial(folds_view, analysis, choices.target)),
        depends_on=(analysis.basis, choices.target, choices.uncertainty, choices.parameters),
        moving=(choices.for_all, choices.decisions),
        resamples=True,
    )


class FoldsPanel(Panel):
    tab_name = N_("Folds")

    def __init__(self, view: ViewState) -> None:
        super().__init__(view)
        self._column = Choice(_("Folds"), self._choose, widest=150, objectName="folds_column")
        self._headline = ShortLabel(objectName="folds_mean")
        self._plot = LegendPlot(_("ROC of each fold"), "folds_plot")
        self._table = GridView(_("Folds"), sortable=True, objectName="folds_table")
        self._notes = NotesLine()
        curves = column((self._plot, 1), self._plot.legend, spacing=0)
        self._results = holder(
            column(self._headline, (row((curves, 2), (self._table, 3), spacing=8), 1), spacing=3)
        )
        self._pages = ResultPages("folds_message", self._results)
        heading = row(Label(_("Folds"), "muted"), self._column, STRETCH, spacing=8)
        self.setLayout(column(heading, (self._pages, 1), self._notes, spacing=3, margins=(10, 6)))
        self.setFocusProxy(self._column)
        self.watch(_folds, self._show, self._wait)

    @staticmethod
    def applies(analysis: Analysis) -> bool:
        predictions = analysis.predictions
        return predictions.has_labels and bool(predictions.roles.folds or predictions.survey.fold_columns)

    @staticmethod
    def leads(analysis: Analysis) -> bool:
        return bool(analysis.choices.roles.folds)

    def draw(self, analysis: Analysis) -> None:
        chosen, likely = analysis.choices.roles.folds, analysis.predictions.survey.fold_columns
        names = dict.fromkeys(filter(None, [*likely, chosen, *likely_columns(analysis.predictions)]))
        self._column.offer_names(names, chosen, _("(nothing)") if chosen else _("Choose…"))
        self._say("")
        if not chosen:
            text = _("Choose the column of folds, to see each fold's curve and their mean AUC.")
            self._pages.say(text, answers=by_column_answers(likely, self._choose))

    def _choose(self, name: str | None) -> None:
        self._column.setFocus()  # a button that was pressed is about to go
        if name != self.session.choices.roles.folds:
            self.session.commit(self.session.choices.with_same_scores(folds=name), _("Change the folds"))

    def _say(self, text: str, role: str = "muted") -> None:
        self._pages.say(text, role)
        self._notes.say([])

    def _wait(self, task: Task[FoldsView | InputError]) -> None:
        """Figures of the same rows stay in sight while a drag updates them."""
        if task.is_stopped or self._pages.currentWidget() is self._pages.message:
            self._say(task.note)

    def _show(self, view: FoldsView | InputError) -> None:
        if isinstance(view, InputError):
            self._say(str(view), "problem")
            return
        self._headline.setText(view.headline)
        self._plot.show_with_legend(view.plot)
        self._table.show_grid(view.grid)
        self._notes.say([*view.notes, *filter(None, [doubt_note(view.grid.rows)])])
        self._pages.setCurrentWidget(self._results)
