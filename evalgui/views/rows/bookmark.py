"""How a list of rows is being read. It outlives the list, so that reading can go on after a reload."""

from dataclasses import dataclass, replace

from evalgui.analysis.analysis import Analysis
from evalgui.views.rows.columns import listed_columns
from evalgui.views.rows.listing import Query
from evalgui.views.rows.selections import Selection

_MOST_IN_VIEW = 100


@dataclass(frozen=True)
class Place:
    top: int = 0  # the position in the list of the first row in view
    current: int | None = None  # the position of the row that is being read
    number: int | None = None  # that row's number in the table, which finds it again in a changed list

    @property
    def last(self) -> int:
        """The position up to which rows must be fetched before one can go here."""
        return max(self.top + _MOST_IN_VIEW, self.current or 0)


class Bookmark:
    def __init__(self, order: str = "") -> None:
        self.clear(order)

    def clear(self, order: str = "") -> None:
        self.search = ""
        self.order = order  # one of `Selection.orders`. A selection without it keeps its own order.
        self.sort_by: str | None = None
        self.descending = False
        self.place = Place()
        self.query: Query | None = None  # of the list that the place is in
        self._rows_in_view: object = None

    def turn_to(self, selection: Selection, analysis: Analysis) -> Query:
        """Return the query for this selection. The place is kept only if the list is the same as before."""
        if self.sort_by and self.sort_by not in listed_columns(analysis, selection):
            self.sort_by, self.descending = None, False
        is_reversed = self.sort_by is None and self.order in selection.orders(analysis)[1:]
        query = Query(selection, self.search, self.sort_by, self.descending, is_reversed)
        rows_in_view = analysis.choices.target, analysis.choices.sets, analysis.choices.segment
        if (query, rows_in_view) != (self.query, self._rows_in_view):
            self.query, self._rows_in_view, self.place = query, rows_in_view, Place()
        return query

    def take_back_sort(self, shown: Query, place: Place) -> bool:
        """Return to the list on show, if only a sort has been asked of it since. Say whether that was so."""
        asked = self.query
        if asked is None or asked.sort_by is None or asked == shown:
            return False
        if (asked.selection, asked.search) != (shown.selection, shown.search):
            return False
        self.sort_by, self.descending, self.query, self.place = shown.sort_by, shown.descending, shown, place
        return True

    def carry_over(self, before: Selection, after: Selection | None) -> None:
        """Let the place in one selection hold for the one that replaces it after a reload."""
        if after and self.query and self.query.selection == before:
            self.query = replace(self.query, selection=after)
