"""A pop-up in which the user ticks the figures that stand beside the threshold."""

from collections.abc import Iterable

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QGridLayout, QWidget

from evalgui.analysis.choices import Choices
from evalgui.analysis.quantities import meaning_of, name_of
from evalgui.core.metrics import METRICS
from evalgui.gui import preferences
from evalgui.gui.widgets.basics import STRETCH, button, row, tip
from evalgui.gui.widgets.popup import Popup
from evalgui.messages import _, field
from evalgui.views.fields import current_field

# These come by themselves, once amounts, costs or a volume are given.
UNASKED = ("flagged_per_day", "cost", "amount_recall")
_OFFERED = [key for key in METRICS if key not in UNASKED]


def chosen_metrics() -> list[str]:
    """Return the keys of the metrics that the user picked under the current field, or the field's own."""
    keys = preferences.read_list(f"figures/{field()}", current_field().figures)
    return [key for key in keys if key in _OFFERED]


class MetricPicker(Popup):
    changed = Signal()

    def __init__(self, parent: QWidget, choices: Choices) -> None:
        super().__init__(parent)
        offered = [key for key in _OFFERED if choices.supports(METRICS[key])]
        self._ticks = {key: QCheckBox(name_of(key)) for key in offered}
        grid = QGridLayout()
        grid.setVerticalSpacing(2)
        for index, (key, tick) in enumerate(self._ticks.items()):
            tick.setObjectName(f"show_{key}")
            tick.setToolTip(tip(meaning_of(key)))
            tick.setChecked(key in chosen_metrics())
            tick.clicked.connect(self._read_ticks)
            grid.addWidget(tick, *divmod(index, 2))
        usual = button(_("The usual six"), lambda: self._choose(current_field().figures))
        every = button(_("All"), lambda: self._choose(offered), objectName="all_metrics")
        self.fill(grid, row(usual, every, STRETCH, button(_("Close"), self.close)))

    def _read_ticks(self) -> None:
        """A figure that is newly ticked goes to the end, which lets the user set the order."""
        keys = dict.fromkeys([*chosen_metrics(), *self._ticks])
        self._choose([key for key in keys if key not in self._ticks or self._ticks[key].isChecked()])

    def _choose(self, keys: Iterable[str]) -> None:
        preferences.write_list(f"figures/{field()}", keys)
        chosen = chosen_metrics()
        for key, tick in self._ticks.items():
            tick.setChecked(key in chosen)
        self.changed.emit()
