"""What a readable report is made of."""

import math
import re
from dataclasses import dataclass

from evalgui.model.plots import Figure, HeatFigure
from evalgui.model.tables import Entry, Grid

Part = str | Grid | Figure | HeatFigure  # a paragraph, a table or a plot; plain text leaves the plots out
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffc\ufffe\uffff]")


@dataclass(frozen=True)
class Section:
    title: str
    parts: list[Part]
    methods: str = ""  # how its numbers were computed, for the methods paragraph
    sheet: str = ""  # its sheet in a workbook, if not the summary


@dataclass(frozen=True)
class Report:
    title: str
    lead: list[str]  # the decision in a sentence, and then what it comes to
    sections: list[Section]


def printable(text: str) -> str:
    """Control characters in a user's names must not drive a terminal, nor break a page's XML."""
    return _UNPRINTABLE.sub(" ", text)


def figure_row(name: str, text: str, value: float, why_undefined: object = None) -> list[Entry]:
    return [Entry(name), Entry(text, value), Entry(str(why_undefined or "") if math.isnan(value) else "")]
