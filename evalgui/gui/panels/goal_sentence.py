"""A goal as a sentence whose parts can be clicked: "Highest recall with precision ≥ 80%"."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QMenu, QPushButton, QWidget

from evalgui.core.goals import Goal, Requirement
from evalgui.core.metrics import METRICS
from evalgui.gui.dialogs.requirement import RequirementEditor
from evalgui.gui.view_state import ViewState
from evalgui.gui.widgets.basics import Label, button, empty
from evalgui.gui.widgets.flow_layout import FlowLayout
from evalgui.messages import _
from evalgui.model.presets import next_requirement, presets
from evalgui.model.wording import objective_text, requirement_text


class GoalSentence(QWidget):
    chosen = Signal(object)  # a Goal, or None for no goal

    def __init__(self, view: ViewState, prompt: str, name: str) -> None:
        super().__init__()
        self.setObjectName(name)
        self._view, self._prompt = view, prompt
        self._goal: Goal | None = None
        self._menu = QMenu(self)
        self._menu.aboutToShow.connect(self._fill_menu)
        self._objective = button(prompt, role="menu")
        self._objective.setMenu(self._menu)
        self._words = FlowLayout()
        self._words.addWidget(self._objective)
        self.setLayout(self._words)

    def show_goal(self, goal: Goal | None) -> None:
        if goal == self._goal:
            return
        self._goal = goal
        self._words.removeWidget(self._objective)
        empty(self._words)
        self._words.addWidget(self._objective)
        self._objective.setText(objective_text(goal.metric, goal.maximize) if goal else self._prompt)
        if goal is None:
            return
        parts: list[QWidget] = []
        for index, requirement in enumerate(goal.requirements):
            parts.append(Label(_("and") if index else _("with"), "muted"))
            parts.append(self._editing(button(requirement_text(requirement)), index))
        parts.append(self._editing(button("+", hint=_("Add a requirement")), len(goal.requirements)))
        previous: QWidget = self._objective
        for part in parts:
            self._words.addWidget(part)
            if isinstance(part, QPushButton):
                QWidget.setTabOrder(previous, part)
                previous = part

    def _editing(self, chip: QPushButton, index: int) -> QPushButton:
        chip.clicked.connect(lambda: self._edit(chip, index))
        return chip

    def _edit(self, chip: QWidget, index: int) -> None:
        assert self._goal is not None
        is_new = index == len(self._goal.requirements)
        requirement = next_requirement(self._goal) if is_new else self._goal.requirements[index]
        editor = RequirementEditor(self, requirement, removable=not is_new)
        editor.edited.connect(partial(self._replace_requirement, self._goal, index))
        editor.open_below(chip)

    def _replace_requirement(self, goal: Goal, index: int, requirement: Requirement | None) -> None:
        kept = [
            *goal.requirements[:index],
            *([requirement] if requirement else []),
            *goal.requirements[index + 1 :],
        ]
        self._choose(replace(goal, requirements=tuple(kept)))
        self._objective.setFocus()

    def _fill_menu(self) -> None:
        menu = self._menu
        for submenu in menu.findChildren(QMenu):
            submenu.deleteLater()
        menu.clear()
        for preset in presets(self._view.session.choices):
            menu.addAction(_(preset.name), partial(self._choose, preset.goal))
        menu.addSeparator()
        requirements = self._goal.requirements if self._goal else ()
        for maximize, name in ((True, _("Highest…")), (False, _("Lowest…"))):
            submenu = menu.addMenu(name)
            for metric in sorted(METRICS.values(), key=lambda metric: metric.higher_is_better != maximize):
                goal = Goal(metric.key, maximize, requirements)
                submenu.addAction(objective_text(metric.key, maximize), partial(self._choose, goal))
        if self._goal:
            menu.addSeparator()
            menu.addAction(_("No goal"), partial(self._choose, None))

    def _choose(self, goal: Goal | None) -> None:
        self.chosen.emit(goal)
        if goal and (
            self._view.session.choices.missing_setting(goal) or "{beta}" in METRICS[goal.metric].formula
        ):
            self._view.settings_asked.emit(True)
