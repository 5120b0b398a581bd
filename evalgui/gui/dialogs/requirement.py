"""A small pop-up that edits one requirement of a goal."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from evalgui.analysis.number_text import limit_text
from evalgui.analysis.parsing import parse_typed_limit
from evalgui.analysis.quantities import name_of
from evalgui.core.goals import Requirement
from evalgui.core.metrics import METRICS, Metric
from evalgui.gui.widgets.basics import STRETCH, Choice, Label, button, row
from evalgui.gui.widgets.popup import Popup
from evalgui.messages import InputError, _


class RequirementEditor(Popup):
    edited = Signal(object)  # the Requirement, or None to remove it

    def __init__(self, parent: QWidget, requirement: Requirement, removable: bool) -> None:
        super().__init__(parent)
        metric, self._requirement = METRICS[requirement.metric], requirement
        self.metric_choice = Choice(_("Metric"), self._suggest_direction)
        self.metric_choice.offer(((name_of(metric.key), metric) for metric in METRICS.values()), metric)
        self.direction = Choice(_("Direction"))
        self.direction.offer([(_("at least"), True), (_("at most"), False)], requirement.at_least)
        self.limit = QLineEdit(limit_text(metric, requirement.value))
        self.limit.setAccessibleName(_("Limit"))
        self.limit.setFixedWidth(84)
        self._problem = Label(role="problem", wrap=True, visible=False)
        apply = button(_("Apply"), self.accept, "primary", default=True)
        remove = [button(_("Remove"), self._remove)] if removable else []
        fields = row(self.metric_choice, self.direction, self.limit)
        self.fill(fields, self._problem, row(*remove, STRETCH, apply))

    def open_below(self, anchor: QWidget) -> None:
        super().open_below(anchor)
        self.limit.setFocus()
        self.limit.selectAll()

    def _suggest_direction(self, metric: Metric) -> None:
        """A specificity of at least 95% becomes a false positive rate of at most 5%, and not of 95%."""
        first = self._requirement
        are_shares = metric.kind == METRICS[first.metric].kind == "share"
        if are_shares and not self.limit.isModified():
            is_turned = metric.higher_is_better != first.at_least
            self.limit.setText(limit_text(metric, round(1 - first.value, 12) if is_turned else first.value))
        self.direction.set_value(metric.higher_is_better)
        self.limit.setFocus()
        self.limit.selectAll()

    def accept(self) -> None:
        try:
            value = parse_typed_limit(self.metric_choice.value, self.limit.text())
        except InputError as error:
            self._problem.say(str(error))
            return
        super().accept()
        self.edited.emit(Requirement(self.metric_choice.value.key, self.direction.value, value))

    def _remove(self) -> None:
        super().accept()
        self.edited.emit(None)
