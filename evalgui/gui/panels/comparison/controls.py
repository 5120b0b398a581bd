"""The Models tab's controls: which models there are, their directions, and one goal for all."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QMenu, QPushButton, QWidget

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.choices import Choices
from evalgui.analysis.comparison import choosing
from evalgui.core.goals import Goal
from evalgui.gui.dialogs.joined_files import ask_scores_file
from evalgui.gui.panels.goal_sentence import GoalSentence
from evalgui.gui.view_state import ViewState
from evalgui.gui.widgets.basics import Label, button, caption, row
from evalgui.messages import _, quoted
from evalgui.predictions.loading import other_scores


def _menu_button(text: str, name: str, fill: Callable[[QMenu], None]) -> QPushButton:
    result = button(text, role="menu")
    result.setObjectName(name)
    menu = QMenu(result)
    menu.setStyleSheet("QMenu { menu-scrollable: 1; }")
    result.setMenu(menu)

    def refill() -> None:
        for submenu in menu.findChildren(QMenu):
            submenu.deleteLater()
        menu.clear()
        fill(menu)

    menu.aboutToShow.connect(refill)
    return result


class _Controls(QWidget):
    def __init__(self, view: ViewState) -> None:
        super().__init__()
        self._view, self._session = view, view.session

    @property
    def _analysis(self) -> Analysis:
        assert self._session.analysis is not None
        return self._session.analysis

    def _commit(self, step: str, change: Callable[..., Choices], argument: object) -> None:
        self._session.commit(change(self._analysis, argument), step)


class ModelEditor(_Controls):
    def __init__(self, view: ViewState) -> None:
        super().__init__(view)
        self.setLayout(row(_menu_button(_("Edit models"), "models_edit", self._fill)))

    def additions(self, room: int | None = None) -> dict[str, Callable[[], None]]:
        """Each way of adding a model, by its name. Columns are named if all fit into `room` letters."""
        predictions = self._analysis.whole.predictions
        ways: dict[str, Callable[[], None]] = {
            _("Add {name}").format(name=quoted(name)): partial(
                self._commit, _("Add a model"), choosing.with_column, name
            )
            for name in other_scores(predictions)
        }
        if not predictions.has_rows:  # there are no IDs to join on
            return ways
        if room and len("".join(ways)) > room:
            ways = {}
        return ways | {
            _("Choose columns…"): self._view.columns_asked.emit,
            _("Add from a file…"): self._browse,
        }

    def reverse(self, names: list[str]) -> None:
        self._commit(_("Reverse the direction"), choosing.with_reversed, names)

    def _fill(self, menu: QMenu) -> None:
        analysis = self._analysis
        for text, add in self.additions().items():
            menu.addAction(caption(text), add)
        menu.addSeparator()
        directions, removals = menu.addMenu(_("Lower means positive for")), menu.addMenu(_("Remove"))
        for name in analysis.targets:
            action = directions.addAction(caption(name), partial(self.reverse, [name]))
            action.setCheckable(True)
            action.setChecked(analysis.choices.is_lower_positive(name))
            remove = partial(self._commit, _("Remove a model"), choosing.without_model, name)
            removals.addAction(caption(name), remove)

    def _browse(self) -> None:
        beside = self._analysis.basis.table.path
        if source := ask_scores_file(self, beside):
            self._commit(_("Add a model"), choosing.with_file, source)


class GoalForAll(_Controls):
    def __init__(self, view: ViewState) -> None:
        super().__init__(view)
        self._goal = GoalSentence(view, _("Choose one goal"), "models_goal")
        self._goal.chosen.connect(self._choose)
        match = _menu_button(_("Match the model in view"), "models_match", self._fill)
        layout = row(Label(_("For all models"), "muted"), self._goal, match)
        layout.setStretch(1, 1)
        self.setLayout(layout)

    def show_analysis(self, analysis: Analysis) -> None:
        self._goal.show_goal(choosing.shared_goal(analysis))

    def _fill(self, menu: QMenu) -> None:
        analysis = self._analysis
        offers = (
            (_("Same recall as {name}"), choosing.same_recall(analysis)),
            (_("Same workload as {name}"), choosing.same_workload(analysis)),
        )
        for text, goal in offers:
            if goal:
                name = quoted(analysis.outcome.target.name)
                menu.addAction(caption(text.format(name=name)), partial(self._choose, goal))

    def share_the_goal(self) -> None:
        self._choose(self._analysis.choices.rule().goal)

    def _choose(self, goal: Goal | None) -> None:
        self._commit(_("Change the goal"), choosing.with_goal_for_all, goal)
