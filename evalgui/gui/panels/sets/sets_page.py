"""All sets side by side: a table of every figure, their curves and their calibration."""

from functools import partial

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.sets.set_changes import with_sets_column
from evalgui.gui.computations import Task
from evalgui.gui.exporting import export_grid
from evalgui.gui.panels.legend_plot import LegendPlot
from evalgui.gui.panels.panel import Panel
from evalgui.gui.panels.segments.notes import NotesLine
from evalgui.gui.panels.sets.second_file_controls import SecondFileControls, ask_second_file
from evalgui.gui.view_state import ViewState
from evalgui.gui.widgets.basics import STRETCH, Choice, Label, button, column, holder, row, tip
from evalgui.gui.widgets.grid_view import GridView
from evalgui.gui.widgets.message_page import ResultPages
from evalgui.messages import InputError, _
from evalgui.predictions.segments.grouping import splittable_columns
from evalgui.views.computation import Computation, result_or_problem
from evalgui.views.grid import brief_doubt_legend, doubt_legend, doubt_note, with_limits_apart
from evalgui.views.sets.sets_view import SetsView, sets_view


def _subject(analysis: Analysis) -> tuple[object, ...]:
    choices = analysis.choices
    return choices.sets.column, choices.sets.chosen, choices.second_file, choices.target, choices.model_names


def _computation(analysis: Analysis) -> Computation[SetsView | InputError] | None:
    if not analysis.choices.has_sets:
        return None
    choices, targets = analysis.choices, tuple(analysis.first_file.targets.values())
    settings = choices.sets.second_name, choices.uncertainty, choices.parameters
    return Computation(
        partial(result_or_problem, partial(sets_view, analysis, choices.target)),
        depends_on=(targets, _subject(analysis), settings),
        moving=(choices.for_all, choices.decisions),
        resamples=True,
    )


class SetsPage(Panel):
    def __init__(self, view: ViewState) -> None:
        super().__init__(view, is_card=False)
        self.setProperty("is_of_other_sets", True)
        self._shown: SetsView | None = None
        self._subject: object = None  # what the numbers on show are about
        self._wanted = 0  # the table, or the number of a figure counted from 1
        self._column = Choice(_("Sets in"), self._choose_column, widest=150, objectName="sets_column")
        self._form = Choice(_("Show as"), self._choose_form, widest=190, objectName="sets_form")
        self._updating = Label(role="muted", scale=0.95, objectName="sets_status")
        ask = partial(ask_second_file, self, self.session)
        self._ask = button(_("Add a file or sheet…"), ask, "flat", objectName="second_file_button")
        self._export = button(_("Export…"), self._export_table, objectName="sets_export")
        self._second_file = SecondFileControls(self.session)
        self._table = GridView(_("The sets side by side"), objectName="sets_table")
        self._plot = LegendPlot("", "sets_plot", wraps=True)
        self._plot_page = holder(column(self._plot.legend, (self._plot, 1), spacing=0))
        self._pages = ResultPages("sets_message", self._table, self._plot_page)
        self._notes = NotesLine("sets")
        self._doubt = Label(brief_doubt_legend(), "muted", 0.9, objectName="sets_doubt")
        self._doubt.setToolTip(tip(doubt_legend()))
        choosers = Label(_("Sets in"), "muted"), self._column, self._form
        heading = row(*choosers, STRETCH, self._updating, self._ask, self._export, spacing=6)
        footing = row((self._notes, 1), self._doubt)
        self.setLayout(column(heading, self._second_file, (self._pages, 1), footing, spacing=3))
        self.setFocusProxy(self._column)
        self.watch(_computation, self._show_result, self._wait)

    @staticmethod
    def applies(analysis: Analysis) -> bool:
        return True

    def draw(self, analysis: Analysis) -> None:
        name = analysis.choices.sets.column
        names = dict.fromkeys([*splittable_columns(analysis.first_file.predictions), *filter(None, [name])])
        self._column.offer_names(names, name, _("(no column)"))

    def follow(self, analysis: Analysis) -> None:
        if not self.session.is_pending:  # a choice that was refused must not stay on show
            self._column.set_value(analysis.choices.sets.column)
        self._second_file.show_analysis(analysis)
        if analysis.choices.second_file and self._ask.hasFocus():
            self._column.setFocus()
        self._ask.setVisible(analysis.choices.second_file is None)
        if (subject := (analysis.first_file.predictions, _subject(analysis))) == self._subject:
            return
        self._subject = subject
        invitation = _(
            "Choose the threshold on one set of rows, and see how it does on the others. Pick the column "
            "that names the sets, such as training and validation, or add a file."
        )
        self._say("" if analysis.choices.has_sets else invitation)
        self._updating.clear()

    def forget(self) -> None:
        self._shown = self._subject = None

    def _wait(self, task: Task[SetsView | InputError]) -> None:
        """Figures of the same rows stay in sight while they are updated."""
        if task.is_stopped or self._shown is None:
            self._say(task.note)
        self._updating.setText("" if task.is_stopped else _("updating…"))

    def _say(self, text: str, role: str = "muted") -> None:
        self._shown = None
        self._pages.say(text, role)
        self._notes.say([])
        for part in (self._form, self._export, self._doubt):
            part.hide()

    def _show_result(self, result: SetsView | InputError) -> None:
        self._updating.clear()
        if isinstance(result, InputError):
            self._say(str(result), "problem")
            return
        self._shown = result
        self._notes.say(
            [*result.findings, *result.differences, *result.notes], "" if result.findings else "muted"
        )
        self._export.show()
        self._choose_form(self._wanted)

    def _choose_form(self, wanted: int) -> None:
        assert self._shown is not None
        self._wanted, grid, figures = wanted, self._shown.grid, self._shown.figures
        form = wanted if wanted <= len(figures) else 0
        titles = [_("Table"), *(figure.title for figure in figures)]
        self._form.offer(((title, index) for index, title in enumerate(titles)), form)
        self._form.setVisible(bool(figures))
        self._doubt.setVisible(not form and bool(doubt_note(grid.rows)))
        if form:
            self._plot.setAccessibleName(figures[form - 1].title)
            self._plot.show_with_legend(figures[form - 1].plot)
        else:
            self._table.show_grid(grid)
        self._pages.setCurrentWidget(self._plot_page if form else self._table)

    def _choose_column(self, name: str | None) -> None:
        if name != self.session.choices.sets.column:
            self.session.commit(with_sets_column(self.session.choices, name), _("Change the sets"))

    def _export_table(self) -> None:
        if self._shown:
            export_grid(self, self.view, "sets", with_limits_apart(self._shown.grid))
