"""All classes at a glance: the overview, and the same table beside one class's workbench."""

from functools import partial

from PySide6.QtWidgets import QLayout

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.choices import Rule
from evalgui.analysis.estimate import Estimate
from evalgui.analysis.number_text import PENDING, count_text, exact_text
from evalgui.analysis.overview import ANY_LABEL, OVERALL, Overview
from evalgui.analysis.quantities import meaning_of, name_of
from evalgui.analysis.typed_thresholds import typed_rule, with_thresholds_read
from evalgui.core.goals import Goal
from evalgui.gui.exporting import export, file_word
from evalgui.gui.panels.classes.class_table import ClassTable
from evalgui.gui.panels.goal_sentence import GoalSentence
from evalgui.gui.panels.panel import Panel
from evalgui.gui.view_state import ViewState
from evalgui.gui.widgets.basics import (
    STRETCH,
    Label,
    ShortLabel,
    button,
    caption,
    column,
    empty,
    holder,
    problem_label,
    row,
    tip,
    title,
)
from evalgui.gui.widgets.flow_layout import FlowLayout
from evalgui.gui.widgets.number_box import NumberBox
from evalgui.messages import N_, _, quoted
from evalgui.views.computation import Computation
from evalgui.views.rows.class_selections import any_label_selection


def _model_title(analysis: Analysis) -> str:
    """Name the model in view, if it is one of several."""
    return analysis.title_of(model) if (model := analysis.predictions.model) else ""


class _ClassesPanel(Panel):
    def __init__(self, view: ViewState, name: str, *beneath: QLayout) -> None:
        super().__init__(view)
        self._rule = ShortLabel(role="muted", scale=0.95, objectName=f"{name}_rule")
        self._table = ClassTable(name, *beneath)
        self._table.opened.connect(view.show_target)
        self._table.listed.connect(view.select)
        self._export = button(_("Export…"), self._export_table, objectName=f"{name}_export")

    def forget(self) -> None:
        self._table.overview = None

    @property
    def _overview(self) -> Overview:
        assert self._table.overview is not None
        return self._table.overview

    def draw(self, analysis: Analysis) -> None:
        # Just after a comparison, it is easy to forget which model is in view.
        name = _model_title(analysis)
        self._export.setText(caption(_("Export {name}…").format(name=quoted(name))) if name else _("Export…"))

    def follow(self, analysis: Analysis) -> None:
        self._table.show_analysis(analysis)
        self._rule.setText(str(self._overview.rule))

    def _export_table(self) -> None:
        subject = "thresholds" if self._overview.is_multilabel else "classes"
        name = file_word(f"{subject} {_model_title(self._overview.analysis)}")
        from evalgui.report.exports.class_files import class_files  # the first picture needs no report

        export(self, self.view, name, class_files(self._overview))


class AllClassesTab(_ClassesPanel):
    """Keeps the averages in sight while one label's threshold moves."""

    tab_name = N_("All classes")

    def __init__(self, view: ViewState) -> None:
        super().__init__(view, "all_classes")
        back = button(_("Back to the overview"), partial(view.show_target, None))
        self.setLayout(
            column(
                row(self._rule, STRETCH, self._table.areas, back, self._export), self._table, margins=(10, 7)
            )
        )

    @staticmethod
    def applies(analysis: Analysis) -> bool:
        return analysis.target is not None and analysis.basis.classes is not None

    def follow_drag(self, analysis: Analysis) -> None:
        if self._overview.is_multilabel:  # among classes the highest score wins, at any threshold
            self.follow(analysis)


class OverviewPanel(_ClassesPanel):
    def __init__(self, view: ViewState) -> None:
        figures = row(spacing=16, margins=(0, 8))
        any_label = FlowLayout()
        super().__init__(view, "class", figures, any_label)
        self._any_label = {
            key: button(
                "", partial(view.select, any_label_selection(key)), "flat", objectName=f"any_label_{key}"
            )
            for key in ANY_LABEL
        }
        for link in self._any_label.values():
            any_label.addWidget(link)
        self._figures = figures
        self._hint = ShortLabel(role="muted", scale=0.95)
        self._title = title()
        self._for_all = NumberBox(_("Threshold for all labels"), self._set_all, 90)
        self._for_all.setObjectName("all_thresholds_edit")
        self._problem = problem_label()
        self._for_all.complained.connect(self._problem.say)
        self._goal = GoalSentence(view, _("Choose a goal for each"), "goal_for_all")
        self._goal.chosen.connect(self._set_goal)
        number = row(Label(_("Set all to"), "muted"), self._for_all, Label(_("or"), "muted"), spacing=6)
        setting = row(column(number, STRETCH), (column(self._goal, STRETCH), 1), spacing=6)
        self._setting = holder(column(setting, self._problem))
        self._values: dict[str, Label] = {}
        heading = row(self._title, self._rule, STRETCH, self._export)
        hint = row((self._hint, 1), self._table.areas)
        self.setLayout(column(heading, self._setting, hint, (self._table, 1), margins=(12, 8)))
        self.setFocusProxy(self._table)
        self.watch(self._overall, self._show_overall, self._wait)
        self.watch(self._across_labels, self._show_any_label, lambda _task: self._show_any_label({}))

    @staticmethod
    def applies(analysis: Analysis) -> bool:
        return analysis.target is None

    def draw(self, analysis: Analysis) -> None:
        super().draw(analysis)
        is_multilabel = analysis.predictions.task == "multilabel"
        if is_multilabel:
            self._title.setText(_("Labels"))
            self._hint.setText(_("Click a label to read its false alarms and misses."))
        else:
            self._title.setText(_("Classes"))
            self._hint.setText(_("Click a class to open it against the rest."))
        self._setting.setVisible(is_multilabel and bool(analysis.predictions.scores))
        for link in self._any_label.values():
            link.setVisible(is_multilabel)
        empty(self._figures)
        self._values = {}
        for key, quantity in OVERALL[analysis.predictions.task].items():
            value = self._values[key] = Label(PENDING, scale=1.3, bold=True, objectName=f"overall_{key}")
            name = Label(name_of(quantity), "muted", 0.95)
            self._figures.addWidget(holder(column(name, value, spacing=0)))

    def follow(self, analysis: Analysis) -> None:
        super().follow(analysis)
        shared = analysis.choices.shared_rule
        self._for_all.show_text("" if shared.threshold is None else exact_text(shared.threshold))
        self._goal.show_goal(shared.goal)
        self._problem.say(str(self._overview.shortfall() or ""))

    def _overall(self, analysis: Analysis) -> Computation[dict[str, Estimate]]:
        rules = analysis.choices.for_all, analysis.choices.decisions
        return Computation(self._overview.overall_estimates, (analysis.basis,), rules)

    def _across_labels(self, analysis: Analysis) -> Computation[dict[str, float]] | None:
        overview = self._overview
        return (
            Computation(overview.any_label, (analysis.basis,), (analysis.choices.rules,))
            if overview.is_multilabel
            else None
        )

    def _show_any_label(self, counts: dict[str, float]) -> None:
        for key, link in self._any_label.items():
            count = count_text(counts[key]) if counts else PENDING
            link.setText(_("{name}: {text}").format(name=_(ANY_LABEL[key]), text=count))

    def _wait(self, _task: object) -> None:
        for value in self._values.values():
            value.setText(PENDING)

    def _show_overall(self, figures: dict[str, Estimate]) -> None:
        for key, estimate in figures.items():
            self._values[key].setText(estimate.text)
            self._values[key].setToolTip(tip(estimate.note or meaning_of(estimate.key)))

    def _set_all(self, text: str) -> None:
        analysis = self.session.analysis
        assert analysis is not None
        choices = self.session.choices.with_rule_for_all(typed_rule(text) if text.strip() else Rule())
        choices = with_thresholds_read(choices, analysis.predictions, list(analysis.targets))
        self.session.commit(choices, _("Set all thresholds"))

    def _set_goal(self, goal: Goal | None) -> None:
        self.session.commit(self.session.choices.with_rule_for_all(Rule(goal=goal)), _("Change the goal"))
