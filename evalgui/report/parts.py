"""What a readable report is made of."""

import math
from dataclasses import dataclass

from evalgui.model.plots import Figure
from evalgui.model.tables import Entry, Grid

Part = str | Grid | Figure  # a paragraph, a table or a plot; plain text leaves the plots out


@dataclass(frozen=True)
class Section:
    title: str
    parts: list[Part]
    methods: str = ""  # how its numbers were computed, for the methods paragraph


def figure_row(name: str, text: str, value: float, why_undefined: object = None) -> list[Entry]:
    return [Entry(name), Entry(text, value), Entry(str(why_undefined or "") if math.isnan(value) else "")]
