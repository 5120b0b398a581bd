"""The decision: flag which class, at which threshold, by which goal; with its pins and its review band."""

from functools import partial

from PySide6.QtWidgets import QMenu

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.choices import Rule
from evalgui.analysis.locks import can_lock
from evalgui.analysis.number_text import threshold_text
from evalgui.analysis.uncertainty.tuning import curve_goal
from evalgui.gui.panels.bands.pins import PinsPanel
from evalgui.gui.panels.bands.review import about_bands, open_review_band
from evalgui.gui.panels.panel import Panel
from evalgui.gui.panels.rule_editor import RuleEditor
from evalgui.gui.view_state import ViewState
from evalgui.gui.widgets.basics import button, caption, column
from evalgui.gui.widgets.menus import menu_button
from evalgui.messages import _
from evalgui.views import wording
from evalgui.views.notices import reverse_direction
from evalgui.views.segments.choosing_here import can_choose_here, choosing_here
from evalgui.views.uncertainty import topics


class ThresholdPanel(Panel):
    def __init__(self, view: ViewState) -> None:
        super().__init__(view)
        self._sign = button("≥", self._reverse, "flat", _("Reverse the direction"))
        self._sign.setObjectName("direction_button")
        self._pin = button(_("Pin"), view.pin, "flat", _("Pin this threshold"), objectName="pin_button")
        self._pins = menu_button("", self._list_pins, hint=_("Pins"), objectName="pins_button")
        self._pins.setProperty("role", "flat_menu")
        self._band = button(_("Review band"), partial(open_review_band, view), "flat", about_bands())
        self._band.setObjectName("add_review")
        hint = _("Choose the threshold on this segment alone, by making it a set or a filter.")
        self._here = button(_("Choose on these rows"), self._choose_here, "flat", hint, visible=False)
        self._here.setObjectName("choose_here")
        self._can_choose_here = False
        hint = _("A locked threshold is moved by nothing: no drag, key, goal or new data.")
        self._lock = button(_("Lock"), view.toggle_lock, "flat", hint, objectName="lock_button")
        buttons = self._pin, self._pins, self._band, self._lock, self._here
        self._editor = RuleEditor(view, False, self._sign, *buttons)
        self.setLayout(column(self._editor, margins=(12, 6)))

    def set_compact(self, is_compact: bool) -> None:
        """Keep room for a goal on two lines, unless the window is very low."""
        self.setMinimumHeight(0 if is_compact else round(self.fontMetrics().lineSpacing() * 11.2))

    def draw(self, analysis: Analysis) -> None:
        target = analysis.outcome.target
        self._editor.lead.setText(wording.rule_lead_in(analysis))
        self._sign.setText(wording.sign(target))
        self._pin.setEnabled(target.has_scores)
        self._can_choose_here = can_choose_here(analysis)

    def follow_drag(self, analysis: Analysis) -> None:
        self._editor.show_threshold(analysis.outcome)

    def follow(self, analysis: Analysis) -> None:
        is_claim = curve_goal(analysis, analysis.outcome.target.name)
        self._editor.claim = self.result(topics.optimism) if is_claim else None
        self._editor.show_outcome(analysis.outcome)
        # A threshold set by hand holds its goal off, and "Back to goal" has this room.
        outcome, is_locked = analysis.outcome, analysis.outcome.decision.is_locked
        is_held = is_locked or (outcome.main.origin == "hand" and outcome.main.rule.goal)
        offers_here = self._can_choose_here and not is_held
        self._here.setVisible(offers_here)
        is_chosen = is_locked or outcome.main.rule != Rule()
        self._lock.setVisible(
            is_chosen and not offers_here
        )  # there is room for one; the Edit menu has it too
        self._lock.setText(_("Unlock") if is_locked else _("Lock"))
        self._lock.setAccessibleName(self._lock.text())
        self._lock.setEnabled(can_lock(analysis, outcome.target.name))
        for control in (self._sign, self._band):
            control.setEnabled(outcome.target.has_scores and not is_locked)
        self._band.setEnabled(self._band.isEnabled() and not analysis.choices.threshold_by.column)
        count = len(analysis.outcome.decision.pins)
        self._pins.setText(str(count))
        self._pins.setVisible(bool(count))

    def _list_pins(self, menu: QMenu) -> None:
        outcome = self.analysis.outcome
        for pin in outcome.decision.pins:
            text = f"{caption(pin.name)}\t{threshold_text(pin.threshold, outcome.target.ranking)}"
            menu.addAction(text, partial(self.session.move_threshold, pin.threshold))
        menu.addSeparator()
        menu.addAction(_("Compare, rename or remove…"), partial(self.view.tab_asked.emit, PinsPanel.tab_name))

    def _choose_here(self) -> None:
        self.session.commit(choosing_here(self.analysis), _("Choose on these rows"))

    def _reverse(self) -> None:
        choices = reverse_direction(self.session.choices, self.analysis.outcome.target.name)
        self.session.commit(choices, _("Reverse the direction"))
