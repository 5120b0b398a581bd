"""Named thresholds, side by side, and the rows that change between two."""

from dataclasses import replace

from PySide6.QtWidgets import QLineEdit

from evalgui.analysis.analysis import Analysis, has_threshold
from evalgui.analysis.choices import Pin
from evalgui.gui.exporting import export_grid
from evalgui.gui.panels.bands.pin_swaps import PinSwaps
from evalgui.gui.panels.panel import Panel
from evalgui.gui.view_state import ViewState
from evalgui.gui.widgets.basics import STRETCH, ShortLabel, button, column, holder, row, stacked
from evalgui.gui.widgets.grid_view import GridView
from evalgui.messages import N_, _
from evalgui.views.rows.selections import ChangedRows
from evalgui.views.threshold_tables import pin_table


class PinsPanel(Panel):
    tab_name = N_("Pins")
    applies = staticmethod(has_threshold)
    needs_labels = False

    def __init__(self, view: ViewState) -> None:
        super().__init__(view)
        self._name = QLineEdit(placeholderText=_("Name"))
        self._name.setObjectName("pin_name")
        self._name.setAccessibleName(_("Name of the pin"))
        self._name.setMaximumWidth(150)
        self._name.returnPressed.connect(self._add)
        self._table = GridView(_("Pins"), objectName="pin_table")
        self._table.picked.connect(self._show_changes)
        self._table.doubleClicked.connect(self._use)
        self._table.selectionModel().selectionChanged.connect(self._enable_buttons)
        self._for_a_pin = [
            button(_("Go to"), self._use),
            button(_("Rename"), self._rename, hint=_("Give the selected pin the name in the box")),
            button(_("Remove"), self._remove),
        ]
        add, export = button(_("Pin this threshold"), self._add), button(_("Export…"), self._export)
        heading = row(self._name, add, STRETCH, *self._for_a_pin, export, spacing=5)
        self._hint = ShortLabel("", "muted", 0.95)
        self._switch = button(_("Swap sets"), self.refresh, objectName="pin_swaps_button")
        self._switch.setCheckable(True)
        self._list, self._swaps = holder(column(heading, self._table)), PinSwaps(view)
        self._pages = stacked(self._list, self._swaps)
        footing = row((self._hint, 1), self._switch, spacing=5)
        self.setLayout(column((self._pages, 1), footing, spacing=3, margins=(10, 6)))

    def follow(self, analysis: Analysis) -> None:
        has_pins = bool(analysis.choices.decision.pins)
        shows_swaps = has_pins and self._switch.isChecked()
        self._switch.setVisible(has_pins)
        hint = _("Click a pin, or two with Ctrl, to list the rows whose decision changes.")
        self._hint.setText("" if shows_swaps else hint)
        self._pages.setCurrentWidget(self._swaps if shows_swaps else self._list)
        if not shows_swaps:
            self._table.show_grid(pin_table(analysis))
        self._enable_buttons()

    def follow_drag(self, analysis: Analysis) -> None:
        if self._list.isVisible():
            self._table.update_row(0, pin_table(analysis, with_pins=False).rows[0])

    def _selected(self) -> list[Pin | None]:
        pins = (None, *self.analysis.choices.decision.pins)
        return [pins[index] for index in self._table.selected_rows() if index < len(pins)]

    def _enable_buttons(self) -> None:
        for widget in self._for_a_pin:
            widget.setEnabled(self.session.analysis is not None and any(self._selected()))

    def _add(self) -> None:
        self.view.pin(self._name.text())
        self._name.clear()

    def _show_changes(self) -> None:
        chosen = self._selected()
        if any(chosen):
            self.view.select(ChangedRows(*[None, *chosen][-2:]))

    def _use(self) -> None:
        if pin := next(filter(None, self._selected()), None):
            self.session.move_threshold(pin.threshold)

    def _rename(self) -> None:
        name, chosen = self._name.text().strip(), next(filter(None, self._selected()), None)
        if not name:
            self._name.setText(chosen.name if chosen else "")
            self._name.setFocus()
            self._name.selectAll()
            return
        pins = self.session.choices.decision.pins
        self._commit([replace(pin, name=name) if pin is chosen else pin for pin in pins], _("Rename a pin"))
        self._name.clear()

    def _remove(self) -> None:
        chosen, pins = self._selected(), self.session.choices.decision.pins
        self._commit([pin for pin in pins if pin not in chosen], _("Remove a pin"))

    def _commit(self, pins: list[Pin], step: str) -> None:
        self.session.commit(self.session.choices.with_decision(pins=tuple(pins)), step)

    def _export(self) -> None:
        export_grid(self, self.view, "pins", pin_table(self.analysis))
