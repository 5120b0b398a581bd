"""The page on which markers are ticked and combined, with the equation and the rules that join them."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QGridLayout

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.choice_parts.combining_choice import Combining
from evalgui.analysis.combined_model import why_not_combinable
from evalgui.analysis.comparison.pairs import has_models
from evalgui.gui.panels.panel import Panel
from evalgui.gui.view_state import ViewState
from evalgui.gui.widgets.basics import (
    STRETCH,
    Choice,
    Label,
    button,
    caption,
    column,
    empty,
    holder,
    row,
    scrolling,
    tip,
)
from evalgui.gui.widgets.grid_view import GridView
from evalgui.messages import _, paragraph, quoted
from evalgui.predictions.equation import COMBINED, Term
from evalgui.views.combining import equation_texts
from evalgui.views.combining.joint_table import JointTable, joint_table
from evalgui.views.computation import Computation
from evalgui.views.grid import doubt_note

_LIST_WIDTH, _LONGEST_NAME = 190, 105


class CombiningPage(Panel):
    """Ticks wait for the button, since a set of markers on the way to the wanted one may have no fit."""

    applies = staticmethod(has_models)

    def __init__(self, view: ViewState) -> None:
        super().__init__(view, is_card=False)
        self._offered: object = None
        self._ticks: dict[str, tuple[QCheckBox, QCheckBox]] = {}  # whether to use it, and its logarithm
        self._list = QGridLayout()
        self._list.setContentsMargins(0, 0, 0, 0)
        self._list.setVerticalSpacing(2)
        markers = scrolling(column(self._list, STRETCH))
        self._apply = button(_("Combine these"), self._combine, "primary", objectName="combine_apply")
        self._shown = Choice(_("What to show"), lambda _shown: self.redraw(), objectName="combine_shown")
        self._shown.offer([(_("Equation"), "equation"), (_("Both or either positive"), "rules")], "equation")
        self._equation = Label(wrap=True, objectName="combine_equation")
        self._equation.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._grid = GridView(_("Combined markers"), objectName="combine_table")
        self._grid.setSelectionBehavior(GridView.SelectionBehavior.SelectItems)
        self._grid.cell_picked.connect(self._list_rows)
        self._table = JointTable(None, [])
        self._notes = Label(role="muted", scale=0.95, wrap=True, objectName="combine_notes")
        left = holder(column(self._shown, (markers, 1), self._apply, spacing=4))
        left.setFixedWidth(_LIST_WIDTH)
        right = scrolling(column(self._equation, self._grid, self._notes, STRETCH, spacing=4))
        self.setLayout(row(left, (right, 1), spacing=10))
        self.watch(self._rules, self._show_table, lambda task: self._notes.say(task.note))

    def forget(self) -> None:
        self._offered = None

    def draw(self, analysis: Analysis) -> None:
        predictions = analysis.first_file.predictions
        self._equation.say("")
        if self._shown.value == "rules":
            self._show_table(JointTable(None, []))
            return
        if predictions.equation:
            self._equation.say(equation_texts.equation_line(analysis))
            grid = equation_texts.coefficient_table(analysis)
            self._show_table(JointTable(grid, equation_texts.fit_notes(analysis)))
        else:
            hint = _("Tick the markers to combine. A logistic regression on them becomes one more model.")
            self._show_table(JointTable(None, [str(why_not_combinable(predictions) or hint)]))

    def follow(self, analysis: Analysis) -> None:
        predictions, combining = analysis.first_file.predictions, analysis.choices.combining
        names = {
            name: analysis.title_of(name) for name in predictions.scores if not predictions.is_combined(name)
        }
        if (offered := (names, combining.terms)) != self._offered:
            self._offered = offered
            self._offer(names, combining)
        terms = self._terms()
        self._apply.setEnabled(
            bool(terms) and terms != combining.terms and not why_not_combinable(predictions)
        )

    def _offer(self, names: dict[str, str], combining: Combining) -> None:
        empty(self._list)
        self._ticks = {}
        for line, (name, title) in enumerate(names.items()):
            short = self.fontMetrics().elidedText(title, Qt.TextElideMode.ElideMiddle, _LONGEST_NAME)
            use, log = QCheckBox(caption(short)), QCheckBox(_("log"))
            use.setToolTip(tip(title))
            log.setToolTip(tip(_("Use the natural logarithm of {name}.").format(name=quoted(title))))
            use.setChecked(name in combining.markers or not combining.is_on)
            log.setChecked(name in combining.logged)
            for place, (box, kind) in enumerate(((use, "use"), (log, "log"))):
                box.setObjectName(f"combine_{kind}_{line}")
                box.setAccessibleName(title if box is use else f"{title}: {box.text()}")
                box.clicked.connect(self.refresh)
                self._list.addWidget(box, line, place)
            self._ticks[name] = use, log
        self._list.setColumnStretch(0, 1)

    def _terms(self) -> tuple[Term, ...]:
        """The markers that are combined already keep their order, and a probability its log-odds."""
        combining = self.analysis.choices.combining
        used = [
            name
            for name in dict.fromkeys([*combining.markers, *self._ticks])
            if self._ticks[name][0].isChecked()
        ]
        logged = [name for name in used if self._ticks[name][1].isChecked()]
        return Combining(True, tuple(used), tuple(logged), combining.as_log_odds).terms

    def _combine(self) -> None:
        choices = self.session.choices.with_combining(Combining.of(self._terms()))
        self.session.commit(replace(choices, target=COMBINED), _("Combine markers"))

    def _rules(self, analysis: Analysis) -> Computation[JointTable] | None:
        if self._shown.value != "rules":
            return None
        markers = [term.marker for term in self._terms()]
        choices = analysis.choices
        depends_on = (analysis.basis, markers, choices.parameters, choices.second_file, choices.model_names)
        rules = tuple(choices.decision_for(name) for name in markers)
        return Computation(partial(joint_table, analysis, markers), depends_on, rules)

    def _list_rows(self, line: int, place: int) -> None:
        """Rows are listed from the set in view, so a count of another set brings that into view."""
        if found := self._table.rows_at(line, place):
            name, rows = found
            if name and name != self.analysis.sets.in_view:
                self.session.commit(self.session.choices.with_sets(shown=name), _("Show another set"))
            self.view.select(rows)

    def _show_table(self, table: JointTable) -> None:
        self._table, (grid, notes, lines) = table, table
        notes = [*notes, _("Click a count to list its rows below.")] if lines else notes
        self._grid.show_grid(grid)
        self._grid.setFixedHeight(self._grid.height_of(len(grid.rows) + 2) if grid else 0)
        self._grid.setVisible(grid is not None)
        self._notes.say(paragraph([*notes, doubt_note(grid.rows if grid else [])]))
