"""A second, looser threshold that makes three bands: flag, review and pass."""

from PySide6.QtWidgets import QStackedLayout

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.choices import Rule
from evalgui.analysis.number_text import exact_text
from evalgui.analysis.parsing import parse_positive
from evalgui.gui.panels.panel import Panel, has_threshold
from evalgui.gui.panels.rule_editor import RuleEditor
from evalgui.gui.view_state import ViewState
from evalgui.gui.widgets.basics import STRETCH, Label, ShortLabel, button, column, holder, row, scrolling
from evalgui.gui.widgets.grid_view import GridView
from evalgui.gui.widgets.number_box import NumberBox
from evalgui.messages import N_, _
from evalgui.views import wording
from evalgui.views.rows.selections import BandRows
from evalgui.views.threshold_tables import band_table


class ReviewPanel(Panel):
    tab_name = N_("Review band")
    applies = staticmethod(has_threshold)

    def __init__(self, view: ViewState) -> None:
        super().__init__(view)
        about = _(
            "A second, looser threshold makes three bands: flag, review and pass."
            " Moderators block, review or allow; clinicians rule in, retest or rule out."
        )
        add = button(_("Add a review band"), self._add, "primary", objectName="add_review")
        self._sign = Label(role="muted", indent=4)
        self._editor = RuleEditor(view, review=True, sign=self._sign)
        self._editor.lead.setText(_("Review when score"))
        self._capacity = NumberBox(_("Reviews a day"), self._set_capacity, 80, objectName="review_capacity")
        self._problem = Label(role="problem", scale=0.95, wrap=True)
        self._capacity.complained.connect(self._problem.setText)
        self._table = GridView(_("Bands"), objectName="band_table")
        self._table.setFixedHeight(self._table.height_of(4) + 14)
        self._table.picked.connect(self._list_rows)
        lead = ShortLabel(_("Or fill a capacity of"), "muted")
        capacity = row(lead, self._capacity, Label(_("a day"), "muted"), STRETCH, spacing=5)
        remove = button(_("Remove the band"), self._remove)
        beside = column(capacity, self._problem, row(remove, STRETCH), STRETCH)
        top = row((column(self._editor, STRETCH), 5), (beside, 4), spacing=18)
        invitation = column(Label(about, "muted", wrap=True), row(add, STRETCH), STRETCH, margins=(14, 12))
        self._pages = QStackedLayout(self)
        self._pages.addWidget(holder(invitation))
        self._pages.addWidget(scrolling(column(top, self._table, STRETCH, margins=(12, 9))))

    def follow(self, analysis: Analysis) -> None:
        outcome = analysis.outcome
        self._pages.setCurrentIndex(int(outcome.review is not None))
        if outcome.review:
            self._sign.setText(wording.sign(outcome.target))
            self._editor.show_outcome(outcome)
            capacity = outcome.review.rule.capacity
            self._capacity.show_text(exact_text(capacity) if capacity else "")
            self._table.show_grid(band_table(outcome, analysis.choices))

    def _list_rows(self, index: int) -> None:
        self.view.select(BandRows(self.analysis.outcome.bands[index].name))

    def _add(self) -> None:
        choices = self.session.choices.with_rule(Rule(), review=True)
        start = self.analysis.with_thresholds(choices).outcome.points[-1].threshold
        self.session.commit(choices.with_threshold(start, review=True), _("Add a review band"))

    def _remove(self) -> None:
        self.session.commit(self.session.choices.with_decision(review=None), _("Remove the band"))

    def _set_capacity(self, text: str) -> None:
        choices = self.session.choices
        rule = Rule(self.analysis.outcome.points[-1].threshold)
        if text.strip():
            rule = Rule(capacity=parse_positive(text, "--review-capacity", "500"))
        self.session.commit(choices.with_rule(rule, review=True), _("Change the capacity"))
        if rule.capacity and not choices.volume:
            self.view.settings_asked.emit(True)
