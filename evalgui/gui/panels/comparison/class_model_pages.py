"""The Models tab for many classes or labels: the verdict, the tests by class, and the rows that changed."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

from PySide6.QtWidgets import QAbstractItemView, QMenu

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.class_comparison import editing
from evalgui.analysis.class_comparison.models import has_class_models, model_pairs, rules_state
from evalgui.analysis.comparison.choosing import with_file
from evalgui.analysis.comparison.shared_rows import Pair
from evalgui.analysis.quantities import short_name_of
from evalgui.gui.computations import Task
from evalgui.gui.dialogs.joined_files import ask_scores_file
from evalgui.gui.dialogs.naming import name_models
from evalgui.gui.panels.panel import Panel
from evalgui.gui.view_state import ViewState
from evalgui.gui.widgets.basics import (
    Choice,
    Label,
    ShortLabel,
    button,
    caption,
    column,
    scrolling,
)
from evalgui.gui.widgets.flow_layout import FlowLayout
from evalgui.gui.widgets.grid_view import GridView
from evalgui.gui.widgets.menus import menu_button
from evalgui.gui.widgets.message_page import MessagePage
from evalgui.messages import _, paragraph, quoted
from evalgui.predictions.column_roles import Roles
from evalgui.progress import Progress, stage
from evalgui.views.comparison import class_models
from evalgui.views.computation import Computation
from evalgui.views.grid import Grid, doubt_note

_CHANGES = "changes"  # a page, beside one for each figure


@dataclass(frozen=True)
class _Sheet:
    verdict: str
    grid: Grid
    note: str
    behind: class_models.RowsBehind = field(default_factory=list)


def _sheet(analysis: Analysis, pair: Pair, page: str, progress: Progress) -> _Sheet:
    verdict = class_models.verdict_text(analysis, pair, stage(progress, 0, 0.5))
    rest = stage(progress, 0.5, 1)
    if page == _CHANGES:
        grid, behind = class_models.changes_table(analysis, pair, rest)
        note = paragraph([_("Click a count to read its rows."), class_models.changes_note(analysis, pair)])
        return _Sheet(verdict, grid, note, behind)
    grid = class_models.figure_table(analysis, pair, page, rest)
    return _Sheet(verdict, grid, paragraph([doubt_note(grid.rows), class_models.rule_note(analysis)]))


class ClassModelPages(Panel):
    applies = staticmethod(has_class_models)

    def __init__(self, view: ViewState) -> None:
        super().__init__(view, is_card=False)
        self._behind: class_models.RowsBehind = []
        self._page = Choice(_("What to compare"), self._show_figure, 130, objectName="models_page")
        self._changes = button(_("Rows that changed"), self.refresh, objectName="models_changes")
        self._changes.setCheckable(True)
        self._pair = Choice(_("Models"), lambda _pair: self.refresh(), 190, objectName="models_pair")
        self._same_goal = button(
            _("Give all models this goal"), self._share_rules, "flat", objectName="models_same_goal"
        )
        edit = menu_button(_("Edit models"), self._fill, objectName="models_edit")
        self._verdict = Label(bold=True, wrap=True, objectName="models_verdict")
        self._table = GridView(_("Models compared"), objectName="models_classes")
        self._table.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectItems)
        self._table.setMinimumHeight(self._table.height_of(4))
        self._table.cell_picked.connect(self._list_rows)
        self._notes = ShortLabel(role="muted", scale=0.95, objectName="models_notes")
        heading = FlowLayout(self._page, self._changes, self._pair, edit, self._same_goal)
        self._content = scrolling(column(heading, self._verdict, (self._table, 1), self._notes, spacing=4))
        self._message = MessagePage("models_message")
        self.setLayout(column(self._content, self._message))
        self.watch(self._findings, self._show_sheet, self._wait)

    def draw(self, analysis: Analysis) -> None:
        pairs, title_of = model_pairs(analysis), analysis.title_of
        self._content.setVisible(bool(pairs))
        self._message.setVisible(not pairs)
        self.setFocusProxy(self._page if pairs else self._message)
        if not pairs:
            text = _("Is another model better? Add its scores, to compare the two on the same rows.")
            self._message.say(text, answers=self._additions())
            return
        pages = [(short_name_of(key), key) for key in class_models.shown_figures(analysis)]
        page = (
            self._page.value
            if self._page.value in dict(pages).values()
            else class_models.lead_figure(analysis)
        )
        self._page.offer(pages, page)
        pair = self._pair.value if self._pair.value in pairs else pairs[0]
        self._pair.offer(((" → ".join(map(title_of, one)), one) for one in pairs), pair)
        self._pair.setVisible(len(pairs) > 1)

    def follow(self, analysis: Analysis) -> None:
        self._same_goal.setVisible(editing.has_goal_of_its_own(analysis.choices))

    def _findings(self, analysis: Analysis) -> Computation[_Sheet] | None:
        if not model_pairs(analysis):
            return None
        choices = analysis.choices
        asked = (self._pair.value, _CHANGES if self._changes.isChecked() else self._page.value)
        question = analysis.basis, choices.uncertainty, choices.model_names, asked
        return Computation(partial(_sheet, analysis, *asked), question, (rules_state(analysis),))

    def _show_sheet(self, sheet: _Sheet) -> None:
        self._behind = sheet.behind
        self._verdict.setText(sheet.verdict)
        self._table.show_grid(sheet.grid)
        self._notes.setText(sheet.note)
        for widget in (self._verdict, self._table):
            widget.setEnabled(True)

    def _wait(self, task: Task[_Sheet]) -> None:
        """The earlier numbers are greyed, and stay so that nothing jumps during a drag."""
        self._notes.setText(task.note_or(_("Comparing…")))
        for widget in (self._verdict, self._table):
            widget.setEnabled(False)

    def _list_rows(self, line: int, place: int) -> None:
        if self._behind and (selection := self._behind[line][place]):
            self.view.select(selection)

    def _show_figure(self, _key: str) -> None:
        self._changes.setChecked(False)
        self.refresh()

    def _share_rules(self) -> None:
        self.session.commit(editing.with_rules_for_all(self.session.choices), _("Set all thresholds"))

    def _additions(self) -> dict[str, Callable[[], None]]:
        def add(roles: Roles) -> None:
            self.session.commit(self.session.choices.with_roles(roles), _("Add a model"))

        found = editing.further_models(self.analysis)
        additions: dict[str, Callable[[], None]] = {
            _("Add {name}").format(name=quoted(name)): partial(add, roles) for name, roles in found.items()
        }
        additions[_("Choose columns…")] = self.view.columns_asked.emit
        if not self.analysis.predictions.model_rows:
            additions[_("Add from a file…")] = self._browse
        return additions

    def _browse(self) -> None:
        if source := ask_scores_file(self, self.analysis.first_file.table.path):
            self.session.commit(with_file(self.analysis, source), _("Add a model"))

    def _fill(self, menu: QMenu) -> None:
        analysis, commit = self.analysis, self.session.commit
        for text, add in self._additions().items():
            menu.addAction(caption(text), add)
        menu.addSeparator()
        menu.addAction(_("Name the models…"), partial(name_models, self, self.session))
        if analysis.predictions.scores:
            name = quoted(analysis.title_of(str(analysis.predictions.model)))
            text = _("Give all the thresholds and goals of {name}").format(name=name)
            menu.addAction(caption(text), self._share_rules)
        removals = menu.addMenu(_("Remove"))
        removals.setEnabled(analysis.predictions.model_rows is None)  # a stacked model is removed by a filter
        for model in analysis.predictions.class_models if removals.isEnabled() else ():
            without = editing.without_class_model(analysis, model)
            removals.addAction(
                caption(analysis.title_of(model)), partial(commit, without, _("Remove a model"))
            )
