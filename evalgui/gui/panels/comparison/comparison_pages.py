"""The Models tab's verdict, and its pages: curves, tables, tests and swap sets."""

from collections.abc import Hashable
from functools import partial
from typing import Literal

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QButtonGroup

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.choice_parts.uncertainty_settings import USUAL_SAMPLES
from evalgui.analysis.comparison.choosing import unshared_goal
from evalgui.analysis.comparison.fitted import fit_in_view
from evalgui.analysis.comparison.pairs import has_models
from evalgui.gui.computations import Task
from evalgui.gui.panels.comparison.combining_page import CombiningPage
from evalgui.gui.panels.comparison.model_controls import GoalForAll, ModelEditor
from evalgui.gui.panels.comparison.model_curves import ModelCurves
from evalgui.gui.panels.comparison.model_grids import ModelTable
from evalgui.gui.panels.comparison.paper_page import PaperPage
from evalgui.gui.panels.comparison.swap_grid import SwapGrid
from evalgui.gui.panels.panel import Panel
from evalgui.gui.view_state import ViewState
from evalgui.gui.widgets.basics import Choice, Label, button, column, holder, row, scrolling
from evalgui.gui.widgets.flow_layout import FlowLayout
from evalgui.gui.widgets.grid_view import GridView
from evalgui.gui.widgets.message_page import ResultPages
from evalgui.messages import N_, _, paragraph
from evalgui.views.comparison import model_pages
from evalgui.views.comparison.model_pages import Findings, TableWithNotes, Topic
from evalgui.views.comparison.verdict import reversed_models
from evalgui.views.computation import Computation

Page = Literal["curves", "table", "paper", "tests", "swaps", "combine"]
_PAGES: dict[Page, str] = {
    "curves": N_("Curves"),
    "table": N_("Table"),
    "paper": N_("For a paper"),
    "tests": N_("Tests"),
    "swaps": N_("Swap sets"),
    "combine": N_("Combine"),
}
_LETTERS_ON_BUTTONS = 50


class _SmallPages(ResultPages):
    """The pages ask for little room. In a window with even less, the tab scrolls."""

    def sizeHint(self) -> QSize:
        return QSize(300, 96)

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def hasHeightForWidth(self) -> bool:
        return False


class ModelPages(Panel):
    applies = staticmethod(has_models)

    def __init__(self, view: ViewState) -> None:
        super().__init__(view, is_card=False)
        self._page: Page = "curves"
        self._models: Hashable = None  # what the verdict on show is about
        self._question: Hashable = None  # and the page
        self._updating = Label(role="muted", scale=0.95)
        self._editor, self._goal = ModelEditor(view), GoalForAll(view)
        self._verdict = Label(bold=True, wrap=True)
        self._verdict.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._reverse = button(_("Reverse the direction"), self._reverse_models)
        hint = _("The goal on the left sets the threshold of the selected model only.")
        self._share = button(_("Give all models this goal"), self._goal.share_the_goal, "flat", hint)
        self._test = Choice(_("What to test"), lambda _test: self.refresh(), widest=200)
        self._test.offer(((name, test) for test, name in model_pages.names_of_tests().items()), "auc")
        self._switches = QButtonGroup(self)
        for page, name in _PAGES.items():
            switch = button(_(name), partial(self._turn_to, page), objectName=f"models_{page}_button")
            switch.setCheckable(True)
            switch.setChecked(page == self._page)
            self._switches.addButton(switch)
        switches = FlowLayout(*self._switches.buttons(), self._test)
        self._heading = holder(row((switches, 1), self._updating, self._editor))
        self._notes = Label(role="muted", scale=0.95, wrap=True)
        self._curves, self._table = ModelCurves(view), ModelTable(view)
        self._swaps = SwapGrid(view)
        self._grids: dict[Page, GridView] = {
            "tests": GridView(_("Paired tests")),
            "swaps": self._swaps,
        }
        self._paper = PaperPage(view)
        self._combining = CombiningPage(view)
        pages = self._curves, self._table, self._combining, self._paper, *self._grids.values()
        self._pages = _SmallPages("models_message", *pages)
        named = {"verdict": self._verdict, "reverse": self._reverse, "test": self._test, "notes": self._notes}
        for name, widget in (*named.items(), *self._grids.items()):
            widget.setObjectName(f"models_{name}")
        verdict = row((self._verdict, 1), self._reverse, self._share)
        layout = column(self._heading, verdict, self._goal, (self._pages, 1), self._notes, spacing=4)
        self.setLayout(column(scrolling(layout)))
        self.watch(self._findings, self._show_findings, self._wait)

    @property
    def _topic(self) -> Topic | None:
        if self._page == "swaps":
            return self._page
        return self._test.value if self._page == "tests" else None

    def follow(self, analysis: Analysis) -> None:
        choices, topic = analysis.choices, self._topic
        models = (tuple(analysis.targets.values()), choices.uncertainty.confidence, choices.model_names)
        if (
            question := (models, self._page, topic, choices.uncertainty, choices.class_names)
        ) != self._question:
            if models != self._models:
                self._verdict.setText(_("Comparing…"))
            self._models, self._question = models, question
            self._arrange(analysis)
        self._share.setVisible(unshared_goal(analysis) is not None)
        if len(analysis.targets) < 2:
            return
        self._goal.show_analysis(analysis)
        if self._page == "table":
            self._table.show_analysis(analysis)
            self._notes.say(paragraph(model_pages.table_notes(analysis)))

    def follow_drag(self, analysis: Analysis) -> None:
        if self._page == "table" and len(analysis.targets) > 1:
            self._table.show_analysis(analysis)
        self.deliver_results()

    def _findings(self, analysis: Analysis) -> Computation[Findings] | None:
        if len(analysis.targets) < 2:
            return None
        topic = self._topic
        work = partial(model_pages.findings, analysis, topic)
        thresholds = model_pages.thresholds_state(analysis, topic)
        return Computation(
            work, (self._question,), (thresholds,), resamples=model_pages.is_resampled(analysis, topic)
        )

    def forget(self) -> None:
        self._models = self._question = None
        self._table.forget()

    def _arrange(self, analysis: Analysis) -> None:
        """Show the page, without the numbers that are still to come."""
        page, are_several = self._page, len(analysis.targets) > 1
        for name, switch in zip(_PAGES, self._switches.buttons(), strict=True):
            switch.setVisible(are_several or name == "paper")
        self._editor.setVisible(are_several or page == "paper")
        self._updating.clear()
        self.setFocusProxy((are_several and self._switches.checkedButton()) or self._pages.message)
        self._verdict.setVisible(are_several and page != "paper")
        self._reverse.setVisible(
            are_several and not fit_in_view(analysis) and bool(reversed_models(analysis))
        )
        has_thresholds = page not in self._grids or model_pages.depends_on_thresholds(self._topic)
        self._goal.setVisible(are_several and has_thresholds)
        self._test.setVisible(are_several and page == "tests")
        self._notes.say("")
        if page == "paper":
            self._pages.setCurrentWidget(self._paper)
        elif not are_several:
            ways = self._editor.additions(_LETTERS_ON_BUTTONS)
            self._pages.say(
                _("Is another model better? Add its scores, to compare the two on the same rows.")
                if ways
                else _("This tally holds one model. To compare several, tally their scores together."),
                answers=ways,
            )
        elif page in self._grids:
            self._grids[page].show_grid(None)
            self._pages.setCurrentWidget(self._grids[page])
        elif page == "combine":
            self._pages.setCurrentWidget(self._combining)
        else:
            self._pages.setCurrentWidget(self._curves if page == "curves" else self._table)

    def _show_findings(self, findings: Findings) -> None:
        self._updating.clear()
        self._verdict.setText(findings.verdict)
        if findings.table:
            self._show_sheet(findings.table)

    def _show_sheet(self, sheet: TableWithNotes) -> None:
        if sheet.swaps:
            self._swaps.show_table(sheet.swaps)
        if sheet.grid:
            self._grids[self._page].show_grid(sheet.grid)
            self._pages.setCurrentWidget(self._grids[self._page])
            self._notes.say(paragraph(sheet.notes))
        else:
            answers = {_("Run the bootstrap"): self._start_bootstrap} if sheet.needs_bootstrap else {}
            self._pages.say(paragraph(sheet.notes), answers=answers)

    def _wait(self, task: Task[Findings]) -> None:
        self._updating.setText("" if task.is_stopped else _("updating…"))
        if self._verdict.text() in ("", _("Comparing…")):
            self._verdict.setText("" if task.is_stopped else _("Comparing…"))
        if self._topic and (task.is_stopped or self._pages.message.isVisible()):
            self._notes.say("")
            self._pages.say(task.note)

    def _turn_to(self, page: Page) -> None:
        self._page = page
        switches = self._switches.buttons()
        if self.focusWidget() in switches:  # left behind, the focus would make two look chosen
            switches[list(_PAGES).index(page)].setFocus()
        self.refresh()

    def _reverse_models(self) -> None:
        self._editor.reverse(reversed_models(self.analysis))

    def _start_bootstrap(self) -> None:
        self.session.change_uncertainty(_("Run the bootstrap"), bootstrap=USUAL_SAMPLES)
