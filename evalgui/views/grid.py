"""A table as a plain value, which the window, the reports and the exports all show."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from evalgui.analysis.number_text import count_text, exact_text


class Entry(NamedTuple):
    text: str
    value: float | None = None  # None where the entry is words
    tip: str = ""
    limits: tuple[float, float] | None = None  # of an interval, for a spreadsheet

    @property
    def exported(self) -> str:
        """Numbers with all their digits, and nothing where they are undefined."""
        if self.value is None:
            return self.text
        return "" if math.isnan(self.value) else exact_text(self.value)


@dataclass(frozen=True)
class Grid:
    headers: Sequence[str]
    rows: Sequence[Sequence[Entry]]

    def exported(self) -> Iterator[list[str]]:
        return ([entry.exported for entry in row] for row in self.rows)


def count_entry(value: float) -> Entry:
    return Entry(count_text(value), float(value))
