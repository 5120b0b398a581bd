"""The controls that choose how the rows are split."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu, QWidget

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.choice_parts.split import DateOrder, Grouping, SharedClass, Split
from evalgui.gui.panels.segments.split_popups import ask_edges, ask_merge
from evalgui.gui.session import Session
from evalgui.gui.widgets.basics import Choice, Label, caption, row
from evalgui.gui.widgets.menus import add_tick, menu_button
from evalgui.messages import N_, _, quoted
from evalgui.predictions.conditions import conditions_text
from evalgui.predictions.segments.grouping import USUAL_BINS, Segments, likely_columns, splittable_columns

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
AGAINST_ALL: dict[SharedClass, str] = {
    "negatives": N_("Each against all negatives"),
    "positives": N_("Each against all positives"),
}
_BIN_COUNTS = (2, 3, 4, 5, 10, 20)
_MOST_LISTED = 2000  # values to tick, or columns in a menu
_MOST_SUGGESTIONS = 3


def suggested_columns(analysis: Analysis, with_dates: bool = True) -> list[str]:
    """Likely columns to split by. That of the sets or of a filter often has only one value left."""
    choices, likely = analysis.choices, likely_columns(analysis.predictions, with_dates)
    fixed = {choices.sets.column, *(one.column for one in choices.roles.where)}
    return [name for name in likely if name not in fixed][:_MOST_SUGGESTIONS]


def split_name(split: Split | None) -> str | None:
    return None if split is None else conditions_text(split.where) or split.column


class SplitControls(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._segments: Segments | None = None
        self._columns: list[str] = []
        self._column = Choice(_("Split by"), self.choose_column, widest=150)
        self._grouping = Choice(_("Grouping"), lambda value: self.change(grouping=value), widest=130)
        self._bins = Choice(_("Number of bins"), self._choose_bins)
        self._order = Choice(_("Order of day and month"), lambda value: self.change(date_order=value))
        self._adjust = menu_button(_("Adjust"), self._fill_menu)
        fields = self._column, self._grouping, self._bins, self._order, self._adjust
        for name, field in zip(("column", "grouping", "bins", "order", "adjust"), fields, strict=True):
            field.setObjectName(f"split_{name}")
        self.setLayout(row(Label(_("Split by"), "muted"), *fields, spacing=6))
        self.setFocusProxy(self._column)

    def offer_columns(self, analysis: Analysis) -> None:
        split = analysis.choices.split
        names = dict.fromkeys([*splittable_columns(analysis.predictions), *([split.column] if split else [])])
        self._columns = list(names)
        none = _("(nothing)") if split else _("Choose…")
        if split and split.where:
            names = {conditions_text(split.where): None} | names
        self._column.offer_names(names, split_name(split), none)

    def show_split(self, split: Split | None, segments: Segments | None) -> None:
        """Show the split. Without `segments` its column has not been read, so every grouping is offered."""
        self._segments = segments
        grouping = segments.grouping if segments else split.grouping if split else None
        offered = segments.groupings if segments else tuple(_GROUPINGS) if grouping else ()
        self._grouping.offer(((_(_GROUPINGS[one]), one) for one in offered), grouping)
        self._grouping.setVisible(len(offered) > 1)
        bins = (split and split.bins) or USUAL_BINS
        counts = [(str(count), count) for count in sorted({*_BIN_COUNTS, bins})]
        self._bins.offer([*counts, (_("edges…"), None)], None if split and split.edges else bins)
        self._bins.setVisible(grouping == "bins")
        order = split.date_order if split else None
        orders = segments.date_orders if segments else tuple(DATE_ORDERS) if order else ()
        self._order.offer(((_(DATE_ORDERS[one]), one) for one in orders), order)
        self._order.setVisible(bool(orders))
        self._adjust.setVisible(split is not None)
        cross = split and split.cross
        crossed_with = self.fontMetrics().elidedText(f"× {cross}", Qt.TextElideMode.ElideRight, 110)
        self._adjust.setText(caption(crossed_with) if cross else _("Adjust"))

    def _choose_bins(self, count: int | None) -> None:
        if count:
            self.change(bins=count)
        elif split := self._session.choices.split:
            self.show_split(split, self._segments)  # until edges are given, the count holds
            ask_edges(self._bins, split.edges, lambda edges: self.change(edges=edges))

    def _fill_menu(self, menu: QMenu) -> None:
        """The ways back are offered even where the column could not be read."""
        split, analysis = self._session.choices.split, self._session.analysis
        assert split is not None and analysis is not None
        columns = menu.addMenu(_("Cross with"))
        columns.setEnabled(split.against_all is None)
        for name in [None, *(name for name in self._columns[:_MOST_LISTED] if name != split.column)]:
            add_tick(columns, name or _("(nothing)"), name == split.cross, partial(self.change, cross=name))
        own = self._segments.crossing.first if self._segments and self._segments.crossing else self._segments
        merge = menu.addAction(_("Merge values…"), partial(self._ask_merge, own, split))
        has_values = own is not None and own.grouping == "values" and not own.where
        merge.setEnabled(own is not None and has_values and 1 < len(own.names) <= _MOST_LISTED)
        for one in split.merges:
            others = tuple(other for other in split.merges if other is not one)
            text = _("Split {name} again").format(name=quoted(one.name))
            menu.addAction(caption(text), partial(self.change, merges=others))
        if analysis.predictions.task == "binary" and split.cross is None:
            menu.addSeparator()
            for shared, text in AGAINST_ALL.items():
                is_on = shared == split.against_all
                add_tick(menu, _(text), is_on, partial(self.change, against_all=None if is_on else shared))

    def _ask_merge(self, segments: Segments | None, split: Split) -> None:
        assert segments is not None
        ask_merge(self._adjust, segments, split.merges, lambda merges: self.change(merges=merges))

    def choose_column(self, name: str | None) -> None:
        split = self._session.choices.split
        if name != split_name(split):
            fixed = split.fixed_prevalence if split else None
            self._use(None if name is None else Split(name, fixed_prevalence=fixed))

    def change(self, **changes: Any) -> None:
        if split := self._session.choices.split:
            self._use(split.revised(**changes))

    def _use(self, split: Split | None) -> None:
        choices = self._session.choices
        is_same = split and choices.split and split.of_rows == choices.split.of_rows
        changed = replace(choices, split=split, segment=choices.segment if is_same else None)
        self._session.commit(changed, _("Change the segments"))
