"""The page on which markers are ticked and combined, with the equation and the rules that join them."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QGridLayout

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.choice_parts.combining_choice import Combining
from evalgui.analysis.combined_model import why_not_combinable
from evalgui.analysis.comparison.choosing import combined, skewed_markers
from evalgui.analysis.comparison.pairs import has_models
from evalgui.analysis.sets.set_changes import with_sets_column
from evalgui.gui.panels.panel import Panel
from evalgui.gui.panels.sets.sets_tab import SetsPanel
from evalgui.gui.view_state import ViewState
from evalgui.gui.widgets.basics import (
    STRETCH,
    Choice,
    Label,
    ShortLabel,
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
from evalgui.messages import _, listed, paragraph, quoted
from evalgui.predictions.equation import Term
from evalgui.predictions.segments.grouping import likely_columns, splittable_columns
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
        self._skewed: list[str] = []
        self._skew = Label(role="muted", scale=0.95, wrap=True, objectName="combine_skew")
        self._log = button(_("Combine with their logarithms"), self._combine_logs, objectName="combine_logs")
        self._log_offer = holder(column(self._skew, row(self._log, STRETCH), spacing=4))
        name = _("Fit on one set, and validate on the others")
        self._sets = Choice(name, self._validate, 200, objectName="combine_sets")
        self._sets_offer = holder(row(ShortLabel(name), self._sets, STRETCH))
        left = holder(column(self._shown, (markers, 1), self._apply, spacing=4))
        left.setFixedWidth(_LIST_WIDTH)
        offers = column(self._log_offer, self._sets_offer, margins=(0, 4))
        right = scrolling(column(self._equation, self._grid, self._notes, offers, STRETCH, spacing=4))
        self.setLayout(row(left, (right, 1), spacing=10))
        self.watch(self._rules, self._show_table, lambda task: self._notes.say(task.note))

    def forget(self) -> None:
        self._offered = None

    def draw(self, analysis: Analysis) -> None:
        predictions = analysis.first_file.predictions
        self._equation.say("")
        self._skewed = [] if why_not_combinable(predictions) else skewed_markers(analysis)
        can_validate = analysis.first_file.fit is not None and not analysis.choices.has_sets
        names = [*likely_columns(predictions), *splittable_columns(predictions)] if can_validate else []
        self._sets.offer_names(dict.fromkeys(names), None, _("Choose their column…"))
        self._sets_offer.setVisible(bool(names))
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
        skewed = [names[marker] for marker in self._lacking_logs()]
        text = _("A few very high values may decide the fit, since these markers are skewed: {names}.")
        self._skew.setText(text.format(names=listed(skewed)))
        self._log_offer.setVisible(bool(skewed) and self._shown.value == "equation")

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
        self.session.commit(combined(self.analysis, self._terms()), _("Combine markers"))

    def _lacking_logs(self) -> list[str]:
        return [
            term.marker for term in self._terms() if term.scale == "plain" and term.marker in self._skewed
        ]

    def _combine_logs(self) -> None:
        for marker in self._lacking_logs():
            self._ticks[marker][1].setChecked(True)
        self._combine()

    def _validate(self, column: str | None) -> None:
        if column:
            self._sets.set_value(None)  # the column may be refused
            self.session.commit(with_sets_column(self.session.choices, column), _("Change the sets"))
            self.view.tab_asked.emit(SetsPanel.tab_name)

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
