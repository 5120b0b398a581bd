"""Asks for a study's assumptions, and shows its size, its power and the sentences for its protocol."""

import math
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication, QResizeEvent
from PySide6.QtWidgets import QCheckBox, QWidget

from evalgui.analysis.planning.assumptions import ASSUMPTIONS, QUESTIONS, RATES, Values
from evalgui.analysis.planning.pilot import Pilot
from evalgui.analysis.planning.study_plan import assumed, plan_study, written
from evalgui.gui.plots.plot_view import PlotView
from evalgui.gui.widgets.basics import STRETCH, Choice, Label, button, column, holder, row, scrolling, tip
from evalgui.gui.widgets.flow_layout import FlowLayout
from evalgui.gui.widgets.number_box import NumberBox
from evalgui.messages import InputError, _, paragraph
from evalgui.views.planning import plan_wording
from evalgui.views.planning.power_plot import power_plot
from evalgui.views.plot import Axis, Plot

_ROOM_OF_INPUTS = 100  # pixels, for three lines
_FIRST_QUESTION = "width"  # merely to beat chance takes so few cases that its answer would mislead
_MIXES = ("ratio", "prevalence")  # one box holds whichever is chosen
_EXAMPLES: Values = {"auc": 0.8, "second_auc": 0.7, "sensitivity": 0.9}  # where there is no pilot


class Planner(QWidget):
    """`beside_question` is a control of the owner's, which is shown for the question about two AUCs."""

    def __init__(self, beside_question: QWidget | None = None) -> None:
        super().__init__()
        self.setProperty("is_of_other_sets", True)  # its figure is of a study to come
        self._typed: Values = {}
        self._pilot: Pilot | None = None
        self._beside_question = beside_question
        self._question = Choice(_("Question"), lambda _key: self._show(), 340, objectName="plan_question")
        self._question.offer([(_(name), key) for key, name in QUESTIONS.items()], _FIRST_QUESTION)
        self._mix = Choice(_("How cases are recruited"), self._choose_mix, objectName="plan_mix")
        self._mix.offer([(_(ASSUMPTIONS[key].name), key) for key in _MIXES], _MIXES[0])
        self._boxes: dict[str, NumberBox | QCheckBox] = {}
        self._fields = {key: self._field(key) for key in ASSUMPTIONS}
        self._reset = button(_("Reset"), self._start_again, "flat", objectName="plan_reset")
        self._copy = button(_("Copy"), self._copy_protocol, "flat", objectName="plan_copy")
        self._answer = Label(scale=1.15, bold=True, wrap=True, objectName="plan_answer")
        self._chance = Label(wrap=True, objectName="plan_chance")
        self._protocol = Label(wrap=True, objectName="plan_protocol")
        self._protocol.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._notes = Label(role="muted", scale=0.95, wrap=True, objectName="plan_notes")
        self._plot = PlotView(_("Power against size"))
        self._plot.setObjectName("plan_plot")
        heading = row(Label(_("For the protocol"), bold=True), self._copy, STRETCH)
        words = column(self._answer, self._chance, self._notes, heading, self._protocol, STRETCH)
        self._results = holder(row((words, 3), (column(self._plot, STRETCH), 2), spacing=12))
        self.setLayout(column(scrolling(column(holder(self._inputs()), (self._results, 1), spacing=8))))
        self._show()

    def _inputs(self) -> FlowLayout:
        inputs = FlowLayout(self._question, self._reset, *filter(None, [self._beside_question]))
        for key, field in self._fields.items():
            if key not in _MIXES:
                inputs.addWidget(field)
            elif key == _MIXES[0]:
                inputs.addWidget(holder(row(self._mix, *(self._fields[mix] for mix in _MIXES), spacing=4)))
        return inputs

    def _field(self, key: str) -> QWidget:
        assumption = ASSUMPTIONS[key]
        name, meaning = _(assumption.name), _(assumption.meaning)
        box: NumberBox | QCheckBox
        if assumption.parse is None:
            field: QWidget = (box := QCheckBox(name))
            box.clicked.connect(lambda is_on: self._set(key, float(is_on)))
        else:
            field = box = NumberBox(name, partial(self._type, key), 66)
            box.complained.connect(
                lambda problem: self._complain(f"{name}: {problem}") if problem else self._show()
            )
            if key not in _MIXES:
                field = holder(row(Label(name), box, spacing=4, margins=(3, 0)))
        box.setObjectName(f"plan_{key}")
        field.setToolTip(tip(meaning[:1].upper() + meaning[1:]))
        self._boxes[key] = box
        return field

    def resizeEvent(self, event: QResizeEvent) -> None:
        """The words may need scrolling, but the plot should be seen whole."""
        self._plot.setFixedHeight(min(max(self.height() - _ROOM_OF_INPUTS, 150), 380))

    def set_pilot(self, pilot: Pilot | None) -> None:
        self._pilot = pilot
        self._results.setEnabled(True)
        if pilot and not self._typed.keys() & {*_MIXES}:
            self._mix.set_value("prevalence" if "prevalence" in pilot.values else "ratio")
        self._show()

    def wait_for_pilot(self) -> None:
        """The last answer stays, greyed, so that nothing jumps during a drag."""
        self._results.setEnabled(False)
        if self._pilot is None:
            self._complain(_("Calculating…"), role="muted")

    def _type(self, key: str, text: str) -> None:
        parse = ASSUMPTIONS[key].parse
        assert parse is not None
        self._set(key, parse(text) if text.strip() else ASSUMPTIONS[key].default)

    def _set(self, key: str, value: float | None) -> None:
        self._typed[key] = value
        self._show()

    def _choose_mix(self, key: str) -> None:
        """A ratio says nothing about the prevalence, so that box starts empty."""
        for mix in _MIXES:
            self._typed.pop(mix, None)
        if key not in (self._pilot.values if self._pilot else {}):
            self._typed[key] = ASSUMPTIONS[key].default
        self._show()
        self._boxes[key].setFocus()

    def _start_again(self) -> None:
        self._typed = {}
        self._mix.set_value("ratio")
        self.set_pilot(self._pilot)

    def _with_examples(self, question: str) -> Values:
        """Fill what has no default and no pilot value, so that every question opens with an answer."""
        offered = self._pilot.values_for(question) if self._pilot else {}
        typed = {key: value for key, value in _EXAMPLES.items() if key not in offered} | self._typed
        if not any(f"min_{key}" in offered for key in RATES):
            tenths = math.floor(10 * ((_EXAMPLES | offered)["sensitivity"] or 0) - 0.5)
            typed.setdefault("min_sensitivity", max(tenths, 1) / 10)
        return typed

    def _show(self) -> None:
        question = self._question.value
        self._copy.setText(_("Copy"))
        typed = self._with_examples(question)
        self._show_inputs(assumed(question, typed, self._pilot))
        try:
            plan = plan_study(question, typed, self._pilot)
        except InputError as problem:
            self._complain(str(problem))
            return
        self._answer.set_role("")
        self._answer.setText(plan_wording.headline(plan))
        self._chance.setText(plan_wording.chance_text(plan))
        self._protocol.setText(plan_wording.protocol_text(plan))
        self._notes.say(paragraph([plan_wording.pilot_text(plan), *plan_wording.cautions(plan)]))
        self._plot.show_plot(power_plot(plan))
        self._copy.setEnabled(True)

    def _show_inputs(self, values: Values) -> None:
        for key, box in self._boxes.items():
            self._fields[key].setVisible(key in values and (key not in _MIXES or key == self._mix.value))
            value = values.get(key)
            if isinstance(box, QCheckBox):
                box.setChecked(bool(value))
            else:
                if not box.hasFocus():
                    box.setModified(False)  # text that was refused must not stand beside an answer
                box.show_text("" if value is None else written(key, value))
        if self._beside_question:
            self._beside_question.setVisible(
                bool(self._pilot and self._pilot.pair and "second_auc" in values)
            )
        self._reset.setEnabled(bool(self._typed))

    def _complain(self, problem: str, role: str = "problem") -> None:
        """A size for other assumptions than those on show could be copied by mistake, so it goes."""
        self._answer.set_role(role)
        self._answer.setText(problem)
        for label in (self._chance, self._protocol, self._notes):
            label.clear()
        self._plot.show_plot(Plot(Axis(ticks=()), Axis(ticks=())))
        self._copy.setEnabled(False)

    def _copy_protocol(self) -> None:
        if isinstance(box := self.focusWidget(), NumberBox):
            box.finish()  # a click on a button leaves the focus, and so an unfinished number, in its box
        if text := self._protocol.text():
            QGuiApplication.clipboard().setText(text)
            self._copy.setText(_("Copied"))
