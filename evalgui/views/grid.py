"""A table as a plain value, which the window, the reports and the exports all show, and its entries."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

from evalgui.analysis.estimate import Estimate
from evalgui.analysis.number_text import DOUBT, amount_text, count_text, exact_text, percent_text, value_text
from evalgui.messages import _


class Entry(NamedTuple):
    text: str
    value: float | None = None  # None where the entry is words
    tip: str = ""
    is_doubtful: bool = False  # its text has the mark of doubt, which `doubt_note` explains
    limits: "tuple[Entry, Entry] | None" = None  # of an interval, for a spreadsheet
    is_heading: bool = False  # it names the rows below it
    is_numeric: bool = False  # it is set like a number, though it has no single value

    @property
    def exported(self) -> str:
        """Numbers with all their digits, and nothing where they are undefined."""
        if self.value is None:
            return self.text
        return "" if math.isnan(self.value) else exact_text(self.value)


NO_NUMBER = Entry("", math.nan)  # a blank in a column of numbers


@dataclass(frozen=True)
class Grid:
    headers: Sequence[str]
    rows: Sequence[Sequence[Entry]]
    title: str = ""  # for a caption, where the title of its section in a report does not say enough

    @classmethod
    def of_columns(cls, columns: Iterable[tuple[str, Sequence[Entry]]]) -> Self:
        headers, entries = zip(*columns, strict=True)
        return cls(list(headers), list(zip(*entries, strict=True)))

    def titled(self, title: str) -> Self:
        return replace(self, title=title)

    def with_names(self, header: str, names: Iterable[str]) -> "Grid":
        """Return the grid with a new first column, which names each row."""
        rows = [[Entry(name), *row] for name, row in zip(names, self.rows, strict=True)]
        return Grid([header, *self.headers], rows)

    def with_note(self, header: str, text: str) -> "Grid":
        """Return the grid with a new last column, which says the same of each row."""
        return Grid(
            [*self.headers, header] if self.headers else [], [[*row, Entry(text)] for row in self.rows]
        )

    @property
    def _has_doubtful_numbers(self) -> bool:
        return any(entry.is_doubtful and entry.value is not None for row in self.rows for entry in row)

    @property
    def exported_headers(self) -> list[str]:
        """The headers over `exported`."""
        return (
            [*self.headers, _("In doubt")] if self.headers and self._has_doubtful_numbers else [*self.headers]
        )

    def exported(self) -> Iterator[list[str]]:
        """Numbers stay numbers, so a last column names those in doubt. A text keeps its mark and its note."""
        has_column = self._has_doubtful_numbers
        for row in self.rows:
            yield [*(entry.exported for entry in row), *([self._doubts_in(row)] if has_column else [])]
        if note := doubt_note([entry for entry in row if entry.value is None] for row in self.rows):
            yield [note, *[""] * (len(self.exported_headers) - 1)]

    def _doubts_in(self, row: Sequence[Entry]) -> str:
        by_reason: dict[str, list[str]] = {}
        for header, entry in zip(self.headers or [DOUBT] * len(row), row, strict=False):
            if entry.is_doubtful and entry.value is not None:
                by_reason.setdefault(entry.tip or doubt_legend(), []).append(header)
        return " ".join(
            _("{name}: {text}").format(name=" / ".join(names), text=why) for why, names in by_reason.items()
        )


def count_entry(value: float) -> Entry:
    return Entry(count_text(value), float(value))


def money_entry(value: float) -> Entry:
    return Entry(amount_text(value), float(value))


def unlabelled_money_entry(value: float) -> Entry:
    """Only rows with no label may have text for an amount."""
    tip = _("Some amounts of these rows are not numbers.") if math.isnan(value) else ""
    return money_entry(value)._replace(tip=tip)


def doubt_legend() -> str:
    return _("{mark} This interval may be too narrow, as when errors or cases are few.").format(mark=DOUBT)


def brief_doubt_legend() -> str:
    return _("{mark} may be too narrow").format(mark=DOUBT)


def doubt_note(rows: Iterable[Sequence[Entry]]) -> str:
    """The line that must stand near these rows if an interval in them is in doubt; otherwise empty."""
    return doubt_legend() if any(entry.is_doubtful for row in rows for entry in row) else ""


def with_limits_apart(grid: Grid) -> Grid:
    """Turn each column of intervals into two columns of numbers."""
    ranged = {index for row in grid.rows for index, entry in enumerate(row) if entry.limits}
    if not (ranged and grid.headers):
        return grid
    headers = []
    for index, header in enumerate(grid.headers):
        figure = grid.headers[index - 1] if header == _("Interval") else header
        limits = (_("{figure}, lower limit"), _("{figure}, upper limit"))
        headers += [text.format(figure=figure) for text in limits] if index in ranged else [header]

    def parted(index: int, entry: Entry) -> Sequence[Entry]:
        return (entry.limits or (entry, entry)) if index in ranged else [entry]

    return Grid(headers, [[part for cell in enumerate(row) for part in parted(*cell)] for row in grid.rows])


def number_entry(key: str, value: float) -> Entry:
    """Make the entry of a value that has neither an interval nor a reason to be undefined."""
    return Entry(value_text(key, value), value)


def value_entry(estimate: Estimate) -> Entry:
    return Entry(estimate.text, estimate.value, estimate.note)


def limit_entries(estimate: Estimate) -> tuple[Entry, Entry]:
    """The lower and the upper limit, each as a number of its own."""
    is_doubtful = estimate.doubt is not None
    low, high = (
        Entry(text + DOUBT if is_doubtful else text, limit, estimate.note, is_doubtful)
        for text, limit in zip(estimate.limit_texts, estimate.limits or (math.nan, math.nan), strict=True)
    )
    return low, high


def interval_entry(estimate: Estimate) -> Entry:
    """Put both limits in one entry, which a spreadsheet takes apart again."""
    text = estimate.interval_text or estimate.limit_texts[0]
    return Entry(text, None, estimate.note, estimate.doubt is not None, limit_entries(estimate))


def limit_headers(confidence: float) -> list[str]:
    """The headers over `limit_entries`."""
    return [
        text.format(confidence=percent_text(confidence))
        for text in (_("{confidence} from"), _("{confidence} to"))
    ]
