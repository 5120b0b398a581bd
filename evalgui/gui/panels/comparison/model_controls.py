"""The Models tab's controls: which models there are, their directions, and one goal for all."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QMenu, QWidget

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.choices import Choices
from evalgui.analysis.comparison import choosing
from evalgui.analysis.profit import has_gains
from evalgui.core.goals import Goal
from evalgui.gui.dialogs.joined_files import ask_scores_file
from evalgui.gui.dialogs.naming import name_models
from evalgui.gui.panels.goal_sentence import GoalSentence
from evalgui.gui.view_state import ViewState
from evalgui.gui.widgets.basics import Label, caption, row
from evalgui.gui.widgets.menus import add_tick, menu_button
from evalgui.messages import _, quoted
from evalgui.predictions.further_columns import other_scores


class _ModelControls(QWidget):
    def __init__(self, view: ViewState) -> None:
        super().__init__()
        self._view, self._session = view, view.session

    @property
    def _analysis(self) -> Analysis:
        assert self._session.analysis is not None
        return self._session.analysis

    def _commit(self, step: str, change: Callable[..., Choices], argument: object) -> None:
        self._session.commit(change(self._analysis, argument), step)


class ModelEditor(_ModelControls):
    def __init__(self, view: ViewState) -> None:
        super().__init__(view)
        self.setLayout(row(menu_button(_("Edit models"), self._fill, objectName="models_edit")))

    def additions(self, room: int | None = None) -> dict[str, Callable[[], None]]:
        """Return each way of adding a model, by name. Columns are named if all fit into `room` letters."""
        predictions = self._analysis.first_file.predictions
        columns = other_scores(predictions)
        add = partial(self._commit, _("Add a model"), choosing.with_column)
        additions: dict[str, Callable[[], None]] = {
            _("Add {name}").format(name=quoted(name)): partial(add, name) for name in columns
        }
        if not predictions.has_rows:  # there are no IDs to join on
            return additions
        if predictions.model_rows:
            return {_("Choose columns…"): self._view.columns_asked.emit}
        if room and len("".join(additions)) > room:
            additions = {}
        additions[_("Choose columns…")] = self._view.columns_asked.emit
        additions[_("Add from a file…")] = self._browse
        return additions

    def reverse(self, names: list[str]) -> None:
        self._commit(_("Reverse the direction"), choosing.with_reversed, names)

    def _fill(self, menu: QMenu) -> None:
        choices = self._analysis.choices
        for text, add in self.additions().items():
            menu.addAction(caption(text), add)
        menu.addSeparator()
        menu.addAction(_("Name the models…"), partial(name_models, self, self._session))
        if self._analysis.predictions.has_rows:
            is_on = choices.roles.own_rows
            switched = choices.with_same_scores(own_rows=not is_on)
            switch = partial(self._session.commit, switched, _("Change which rows are used"))
            add_tick(menu, _("Judge each on its own rows"), is_on, switch)
        directions, removals = menu.addMenu(_("Lower means positive for")), menu.addMenu(_("Remove"))
        for name in self._analysis.targets:
            if not self._analysis.predictions.is_combined(name):
                reverse = partial(self.reverse, [name])
                add_tick(directions, choices.title_of(name), choices.is_lower_positive(name), reverse)
            remove = partial(self._commit, _("Remove a model"), choosing.without_model, name)
            removals.addAction(caption(choices.title_of(name)), remove)
        removals.setEnabled(choices.roles.models_in is None)  # a stacked model is removed by a filter

    def _browse(self) -> None:
        beside = self._analysis.first_file.table.path
        if source := ask_scores_file(self, beside):
            self._commit(_("Add a model"), choosing.with_file, source)


class GoalForAll(_ModelControls):
    def __init__(self, view: ViewState) -> None:
        super().__init__(view)
        self._goal = GoalSentence(view, _("Choose one goal"), "models_goal")
        self._goal.chosen.connect(self._choose)
        match = menu_button(_("Match the selected model"), self._fill, objectName="models_match")
        self.setLayout(row(Label(_("For all models"), "muted"), (self._goal, 1), match))

    def show_analysis(self, analysis: Analysis) -> None:
        self._goal.show_goal(choosing.shared_goal(analysis), has_gains(analysis.choices.costs))

    def _fill(self, menu: QMenu) -> None:
        analysis = self._analysis
        offers = (
            (_("Same recall as {name}"), choosing.same_recall(analysis)),
            (_("Same workload as {name}"), choosing.same_workload(analysis)),
        )
        for text, goal in offers:
            if goal:
                name = quoted(analysis.title_of(analysis.outcome.target.name))
                match = partial(self._commit, _("Change the goal"), choosing.with_others_matched, goal)
                menu.addAction(caption(text.format(name=name)), match)

    def share_the_goal(self) -> None:
        self._choose(self._analysis.choices.rule().goal)

    def _choose(self, goal: Goal | None) -> None:
        self._commit(_("Change the goal"), choosing.with_goal_for_all, goal)
