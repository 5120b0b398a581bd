"""A second, looser threshold that makes three bands: flag, review and pass."""

from dataclasses import replace

from PySide6.QtWidgets import QStackedLayout

from evalgui.analysis.analysis import Analysis, has_threshold
from evalgui.analysis.choices import Rule
from evalgui.analysis.number_text import exact_text
from evalgui.analysis.parsing import parse_positive
from evalgui.gui.panels.panel import Panel
from evalgui.gui.panels.rule_editor import RuleEditor
from evalgui.gui.view_state import ViewState
from evalgui.gui.widgets.basics import (
    LEFT,
    STRETCH,
    FixedSpace,
    Label,
    ShortLabel,
    button,
    column,
    holder,
    row,
    scrolling,
)
from evalgui.gui.widgets.grid_view import GridView
from evalgui.gui.widgets.number_box import NumberBox
from evalgui.messages import N_, _
from evalgui.views import wording
from evalgui.views.rows.selections import BandRows
from evalgui.views.threshold_tables import band_table, review_cost_text


def about_bands() -> str:
    return _(
        "A second, less strict threshold makes three bands: flag, review and pass. Moderators block, review "
        "or allow; clinicians rule in, retest or rule out."
    )


def open_review_band(view: ViewState) -> None:
    """Show the bands, after adding the review band if there is none."""
    choices = view.session.choices
    if choices.decision.review is None:
        view.session.commit(choices.with_rule(Rule(), review=True), _("Add a review band"))
    view.tab_asked.emit(ReviewPanel.tab_name)


class ReviewThresholdPanel(Panel):
    """Stands beneath the main threshold for as long as there is a band."""

    def __init__(self, view: ViewState) -> None:
        super().__init__(view)
        self._sign = Label(role="muted", indent=4)
        remove = button(_("Remove the band"), self._remove, "flat", objectName="remove_review")
        self._editor = RuleEditor(view, True, self._sign, remove)
        self._editor.lead.setText(_("Review when score"))
        self.setLayout(column(self._editor, margins=(12, 6)))

    @staticmethod
    def applies(analysis: Analysis) -> bool:
        return analysis.target is not None and analysis.outcome.review is not None

    def follow(self, analysis: Analysis) -> None:
        self._sign.setText(wording.sign(analysis.outcome.target))
        self._editor.show_outcome(analysis.outcome)

    def follow_drag(self, analysis: Analysis) -> None:
        self._editor.show_threshold(analysis.outcome)

    def _remove(self) -> None:
        self.session.commit(self.session.choices.with_decision(review=None), _("Remove the band"))


class ReviewPanel(Panel):
    tab_name = N_("Review band")
    applies = staticmethod(has_threshold)
    needs_labels = False

    def __init__(self, view: ViewState) -> None:
        super().__init__(view)
        add = button(_("Add a review band"), lambda: open_review_band(view), "primary")
        self._capacity = NumberBox(_("Reviews a day"), self._set_capacity, 80, objectName="review_capacity")
        self._cost = NumberBox(_("Cost of a review"), self._set_cost, 80, objectName="review_cost")
        self._totals = ShortLabel(role="muted", scale=0.95, wrap=True, objectName="review_totals")
        self._problem = ShortLabel(role="problem", scale=0.95)
        for box in (self._capacity, self._cost):
            box.complained.connect(self._problem.setText)
        self._table = GridView(_("Bands"), objectName="band_table")
        self._table.setFixedHeight(self._table.height_of(4) + 14)
        self._table.picked.connect(self._list_rows)
        lead, unit = Label(_("Fill a capacity of"), "muted"), Label(_("a day"), "muted")
        price = Label(_("Cost of a review"), "muted", indent=18)
        capacity = row(lead, self._capacity, unit, price, self._cost, STRETCH, spacing=5)
        self._totals.setAlignment(LEFT)
        totals = FixedSpace(self._totals, 2)
        hint = Label(
            _("Click a band to list its rows. Its threshold is on the left."), "muted", 0.95, wrap=True
        )
        invitation = column(
            Label(about_bands(), "muted", wrap=True), row(add, STRETCH), STRETCH, margins=(14, 12)
        )
        self._pages = QStackedLayout(self)
        self._pages.addWidget(holder(invitation))
        self._pages.addWidget(
            scrolling(column(self._table, hint, capacity, self._problem, totals, STRETCH, margins=(12, 9)))
        )

    def follow(self, analysis: Analysis) -> None:
        outcome = analysis.outcome
        self._pages.setCurrentIndex(int(outcome.review is not None))
        if outcome.review:
            capacity = outcome.review.rule.capacity
            self._capacity.show_text(exact_text(capacity) if capacity else "")
            cost = self.session.choices.review_cost
            self._cost.show_text(exact_text(cost) if cost else "")
        self.follow_drag(analysis)

    def follow_drag(self, analysis: Analysis) -> None:
        if analysis.outcome.review:
            self._totals.setText(review_cost_text(analysis.outcome))
            self._table.show_grid(band_table(analysis.outcome, analysis.choices))

    def _list_rows(self, index: int) -> None:
        self.view.select(BandRows(self.analysis.outcome.bands[index].name))

    def _set_cost(self, text: str) -> None:
        cost = parse_positive(text, "--review-cost", "5") if text.strip() else None
        self.session.commit(replace(self.session.choices, review_cost=cost), _("Change the costs"))

    def _set_capacity(self, text: str) -> None:
        choices = self.session.choices
        rule = Rule(self.analysis.outcome.points[-1].threshold)
        if text.strip():
            rule = Rule(capacity=parse_positive(text, "--review-capacity", "500"))
        self.session.commit(choices.with_rule(rule, review=True), _("Change the capacity"))
        if rule.capacity and not choices.volume:
            self.view.settings_asked.emit(True)
