"""What a readable report is made of."""

import math
import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import NamedTuple

from evalgui.views.grid import Grid
from evalgui.views.plot import Figure, FlowFigure, HeatFigure

NO_DATE = datetime(2000, 1, 1)  # the same report must be the same file
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffc\ufffe\uffff]")


class Matrix(Grid):
    """Actual classes down and predicted ones across. A page shades it, and prints each entry's tip."""


class SmallPrint(str):
    """A paragraph that a page sets in small type."""


class Highlight(NamedTuple):
    name: str
    value: str
    detail: str


@dataclass(frozen=True)
class Highlights:
    """A few figures of a table, again in large type."""

    items: list[Highlight]


class HighlightNote(str):
    """A note under the highlights. Plain text has none of those, and gives it under the table."""


# Plain text and workbooks take only the paragraphs and the tables.
Part = str | Grid | Highlights | Figure | HeatFigure | FlowFigure


@dataclass(frozen=True)
class Section:
    title: str
    parts: list[Part]
    methods: str | tuple[str, ...] = ""  # how its numbers were computed; one that recurs is said once
    sheet: str = ""  # its sheet in a workbook, if not the summary
    in_brief: list[Part] | None = None  # what a terminal gets, if not all
    in_full: Callable[[], list[Part]] | None = None  # what a workbook gets, if more than fits on pages
    is_of_other_sets: bool = False  # the title of any other says which set it is of
    is_in_terminal: bool = True
    rank: float = math.inf  # on a single page, a lower one gets its room first

    @property
    def method_texts(self) -> tuple[str, ...]:
        return (self.methods,) if isinstance(self.methods, str) else self.methods

    def joined(self, other: "Section") -> "Section":
        """Add the parts of a section of the same title. Neither may have a brief or a full form."""
        methods = (*self.method_texts, *other.method_texts)
        return replace(self, parts=[*self.parts, *other.parts], methods=methods)


@dataclass(frozen=True)
class Report:
    title: str
    lead: list[str]  # the decision in a sentence, and then what it comes to
    about: str  # the data
    sections: list[Section]
    doubts: Sequence[str] = ()  # for the first page: a heading, and the notices that put the numbers in doubt
    is_one_page: bool = False
    is_dense: bool = False  # a single page of many tables is set in small type, with no captions
    tallest_figure: float = math.inf  # millimetres


def text_width(text: str) -> int:
    return sum(2 if unicodedata.east_asian_width(character) in "WF" else 1 for character in text)


def printable(text: str) -> str:
    """Control characters in a user's names must not drive a terminal, nor break a page's XML."""
    return _UNPRINTABLE.sub(" ", text)
