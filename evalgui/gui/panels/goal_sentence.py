"""A goal as a sentence whose parts can be clicked: "Highest recall with precision ≥ 80%"."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QAbstractButton, QCheckBox, QMenu, QPushButton, QWidget

from evalgui.core.goals import Goal, Requirement
from evalgui.core.metrics import METRICS
from evalgui.gui.dialogs.requirement import RequirementEditor
from evalgui.gui.view_state import ViewState
from evalgui.gui.widgets.basics import Label, button, empty, tip
from evalgui.gui.widgets.flow_layout import FlowLayout
from evalgui.gui.widgets.menus import menu_button
from evalgui.messages import _
from evalgui.views.presets import next_requirement, presets
from evalgui.views.wording import objective_text, requirement_text


class GoalSentence(QWidget):
    chosen = Signal(object)  # a Goal, or None for no goal

    def __init__(self, view: ViewState, prompt: str, name: str) -> None:
        super().__init__()
        self.setObjectName(name)
        self._view, self._prompt = view, prompt
        self._goal: Goal | None = None
        self._is_profit = False
        self._objective = menu_button(prompt, self._fill_menu)
        self._guarantee = QCheckBox(_("guaranteed"), self)
        self._guarantee.setObjectName(f"{name}_guarantee")
        self._guarantee.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        hint = _(
            "Leave a margin, so that the true values meet the requirements, and not only the values measured "
            "on these rows. This assumes independent rows that are similar to future ones."
        )
        self._guarantee.setToolTip(tip(hint))
        self._guarantee.clicked.connect(self._set_guarantee)
        self._guarantee.hide()
        self._words = FlowLayout(self._objective)
        self.setLayout(self._words)

    def show_goal(self, goal: Goal | None, is_profit: bool = False) -> None:
        if (goal, is_profit) == (self._goal, self._is_profit):
            return
        self._goal, self._is_profit = goal, is_profit
        for kept in (self._objective, self._guarantee):
            self._words.removeWidget(kept)
        self._guarantee.setVisible(bool(goal and goal.requirements))
        self._guarantee.setChecked(bool(goal and goal.guaranteed))
        empty(self._words)
        self._words.addWidget(self._objective)
        self._objective.setText(
            objective_text(goal.metric, goal.maximize, is_profit) if goal else self._prompt
        )
        if goal is None:
            return
        parts: list[QWidget] = []
        for index, requirement in enumerate(goal.requirements):
            parts.append(Label(_("and") if index else _("with"), "muted"))
            parts.append(self._editing(button(requirement_text(requirement)), index))
        parts.append(self._editing(button("+", hint=_("Add a requirement")), len(goal.requirements)))
        parts.append(self._guarantee)
        previous: QWidget = self._objective
        for part in parts:
            self._words.addWidget(part)
            if isinstance(part, QAbstractButton):
                QWidget.setTabOrder(previous, part)
                previous = part

    def _set_guarantee(self, guaranteed: bool) -> None:
        assert self._goal is not None
        self.chosen.emit(replace(self._goal, guaranteed=guaranteed))

    def _editing(self, chip: QPushButton, index: int) -> QPushButton:
        chip.clicked.connect(lambda: self._edit(chip, index))
        return chip

    def _edit(self, chip: QWidget, index: int) -> None:
        assert self._goal is not None
        listed, choices = self._goal.requirements, self._view.session.choices
        is_new = index == len(listed)
        requirement = next_requirement(self._goal, choices) if is_new else listed[index]
        editor = RequirementEditor(self, requirement, removable=not is_new)
        editor.edited.connect(partial(self._replace_requirement, self._goal, index))
        editor.open_below(chip)

    def _replace_requirement(self, goal: Goal, index: int, requirement: Requirement | None) -> None:
        kept = list(goal.requirements)
        kept[index : index + 1] = [requirement] if requirement else []
        self._choose(replace(goal, requirements=tuple(kept)))
        self._objective.setFocus()

    def _fill_menu(self, menu: QMenu) -> None:
        guaranteed = bool(self._goal and self._goal.is_guaranteed)
        for name, preset in presets(self._view.session.choices).items():
            goal = replace(preset, guaranteed=guaranteed and bool(preset.requirements))
            menu.addAction(_(name), partial(self._choose, goal))
        menu.addSeparator()
        requirements = self._goal.requirements if self._goal else ()
        for maximize, name in ((True, _("Highest…")), (False, _("Lowest…"))):
            submenu = menu.addMenu(name)
            for metric in sorted(METRICS.values(), key=lambda metric: metric.higher_is_better != maximize):
                goal = Goal(metric.key, maximize, requirements, guaranteed)
                submenu.addAction(objective_text(metric.key, maximize), partial(self._choose, goal))
        if self._goal:
            menu.addSeparator()
            menu.addAction(_("No goal"), partial(self._choose, None))

    def _choose(self, goal: Goal | None) -> None:
        self.chosen.emit(goal)
        choices = self._view.session.choices
        if goal and (choices.missing_setting(goal) or "{beta}" in METRICS[goal.metric].formula):
            self._view.settings_asked.emit(True)
