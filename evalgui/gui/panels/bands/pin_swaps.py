"""The swap sets of two pins, or of a pin and the threshold."""

from functools import partial

from evalgui.analysis.analysis import Analysis, has_threshold
from evalgui.analysis.choices import Pin
from evalgui.analysis.comparison.swaps import Cutoff, Swap, pin_swaps, swap_state
from evalgui.gui.computations import Task
from evalgui.gui.panels.comparison.swap_grid import SwapGrid
from evalgui.gui.panels.panel import Panel
from evalgui.gui.view_state import ViewState
from evalgui.gui.widgets.basics import Choice, Label, ShortLabel, column, row
from evalgui.messages import _, paragraph
from evalgui.views.comparison.swap_table import SwapTable, swap_table
from evalgui.views.computation import Computation


class PinSwaps(Panel):
    applies = staticmethod(has_threshold)

    def __init__(self, view: ViewState) -> None:
        super().__init__(view, is_card=False)
        self._pins: tuple[Pin, ...] = ()
        self._sides = [
            Choice(name, lambda _pin: self.refresh(), widest=150, objectName=f"pin_swap_{key}")
            for key, name in (("first", _("First pin")), ("second", _("Second pin")))
        ]
        self._table = SwapGrid(view)
        self._table.setObjectName("pin_swap_table")
        self._notes = ShortLabel("", "muted", 0.95)
        first, second = self._sides
        heading = row(first, Label("↔", "muted"), second, (self._notes, 1), spacing=6)
        self.setLayout(column(heading, (self._table, 1), spacing=3))
        self.watch(self._computation, self._show, self._wait)

    def follow(self, analysis: Analysis) -> None:
        pins = analysis.choices.decision.pins
        if pins != self._pins:
            self._pins, swaps = pins, pin_swaps(analysis)
            usual = [one.pin for one in swaps[0]] if swaps else [*pins[:1], None]
            for side, pin in zip(self._sides, usual, strict=False):
                side.offer([(_("now"), None), *((one.name, one) for one in pins)], pin)

    def _computation(self, analysis: Analysis) -> Computation[SwapTable]:
        choices, model = analysis.choices, analysis.outcome.target.name
        swap: Swap = Cutoff(model, self._sides[0].value), Cutoff(model, self._sides[1].value)
        return Computation(
            partial(swap_table, analysis, [swap]),
            depends_on=(analysis.basis, swap, choices.parameters, choices.class_names),
            moving=(swap_state(analysis, swap),),
        )

    def _show(self, table: SwapTable) -> None:
        self._table.show_table(table)
        self._notes.setText(paragraph(table.notes_on_screen))

    def _wait(self, task: Task[SwapTable]) -> None:
        self._notes.setText(task.note_or(_("updating…")))
