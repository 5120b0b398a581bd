"""The controls that choose how the rows are split."""

from dataclasses import replace
from typing import Any

from PySide6.QtWidgets import QWidget

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.split import DateOrder, Grouping, Split
from evalgui.gui.session import Session
from evalgui.gui.widgets.basics import Choice, Label, row
from evalgui.messages import N_, _
from evalgui.predictions.segments.grouping import USUAL_BINS, Segments, splittable_columns

_GROUPINGS: dict[Grouping, str] = {
    "values": N_("each value"),
    "bins": N_("bins"),
    "day": N_("each day"),
    "week": N_("each week"),
    "month": N_("each month"),
}
DATE_ORDERS: dict[DateOrder, str] = {
    "dmy": N_("Day first"),
    "mdy": N_("Month first"),
    "ymd": N_("Year first"),
}
_BIN_COUNTS = (2, 3, 4, 5, 10, 20)


class SplitControls(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._column = Choice(_("Split by"), self.choose_column, widest=150)
        self._grouping = Choice(_("Grouping"), lambda value: self.change(grouping=value), widest=130)
        self._bins = Choice(_("Number of bins"), lambda value: self.change(grouping="bins", bins=value))
        self._order = Choice(_("Order of day and month"), lambda value: self.change(date_order=value))
        fields = self._column, self._grouping, self._bins, self._order
        for name, field in zip(("column", "grouping", "bins", "order"), fields, strict=True):
            field.setObjectName(f"split_{name}")
        self.setLayout(row(Label(_("Split by"), "muted"), *fields, spacing=6))
        self.setFocusProxy(self._column)

    def offer_columns(self, analysis: Analysis) -> None:
        split = analysis.choices.split
        names = dict.fromkeys([*splittable_columns(analysis.predictions), *([split.column] if split else [])])
        none = _("(nothing)") if split else _("Choose…")
        self._column.offer_names(names, split.column if split else None, none)

    def show_split(self, split: Split | None, segments: Segments | None) -> None:
        """Show the split. Without `segments` its column has not been read, so every grouping is offered."""
        grouping = segments.grouping if segments else split.grouping if split else None
        offered = segments.groupings if segments else tuple(_GROUPINGS) if grouping else ()
        self._grouping.offer(((_(_GROUPINGS[one]), one) for one in offered), grouping)
        self._grouping.setVisible(len(offered) > 1)
        bins = (split and split.bins) or USUAL_BINS
        self._bins.offer(((str(count), count) for count in sorted({*_BIN_COUNTS, bins})), bins)
        self._bins.setVisible(grouping == "bins")
        order = split.date_order if split else None
        orders = segments.date_orders if segments else tuple(DATE_ORDERS) if order else ()
        self._order.offer(((_(DATE_ORDERS[one]), one) for one in orders), order)
        self._order.setVisible(bool(orders))

    def choose_column(self, name: str | None) -> None:
        split = self._session.choices.split
        if name != (split and split.column):
            fixed = split.fixed_prevalence if split else None
            self._use(None if name is None else Split(name, fixed_prevalence=fixed))

    def change(self, **changes: Any) -> None:
        if split := self._session.choices.split:
            self._use(replace(split, **changes))

    def _use(self, split: Split | None) -> None:
        choices = self._session.choices
        is_same = split and choices.split and split.of_rows == choices.split.of_rows
        changed = replace(choices, split=split, segment=choices.segment if is_same else None)
        self._session.commit(changed, _("Change the segments"))
