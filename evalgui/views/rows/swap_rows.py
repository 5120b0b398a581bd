"""The rows of a swap set, and what the sets are called."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Literal

import numpy as np

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.comparison import swaps
from evalgui.analysis.comparison.swaps import BOTH, FIRST_ONLY, NEITHER, Cutoff, Swap
from evalgui.core.arrays import Integers, stable_order
from evalgui.messages import _, quoted
from evalgui.predictions.predictions import Predictions
from evalgui.views.rows.selections import LIKELIEST_FIRST, Selection
from evalgui.views.sides import sides_of

SwapPart = Literal["labelled", "positives", "negatives", "unlabelled"]


def cutoff_names(analysis: Analysis, swap: Swap) -> list[str]:
    if swap[0].model != swap[1].model:
        return [analysis.title_of(one.model) for one in swap]
    return [one.pin.name if one.pin else _("now") for one in swap]


def set_name(analysis: Analysis, swap: Swap, number: int) -> str:
    if number in (BOTH, NEITHER):
        return _("Passed by both") if number == BOTH else _("Passed by neither")
    name = cutoff_names(analysis, swap)[number != FIRST_ONLY]
    return _("Passed by {name} only").format(name=quoted(name))


@dataclass(frozen=True)
class SwapRows(Selection):
    swap: Swap
    number: int
    among: SwapPart = "labelled"
    order = LIKELIEST_FIRST

    def title(self, analysis: Analysis) -> str:
        positives, negatives = sides_of(analysis.targets[self.swap[0].model].subject, analysis.choices)
        kinds = {"positives": positives.title, "negatives": negatives.title, "unlabelled": _("No label")}
        name = set_name(analysis, self.swap, self.number)
        return name + _(", ") + kinds[self.among] if self.among in kinds else name

    def applies(self, analysis: Analysis) -> bool:
        def is_known(one: Cutoff) -> bool:
            is_pinned = one.pin is None or one.pin in analysis.choices.decision_for(one.model).pins
            return one.model in analysis.targets and is_pinned

        if not all(map(is_known, self.swap)) or swaps.why_no_swap(analysis, self.swap):
            return False
        return all(swaps.rows_of(analysis, one, self.among != "unlabelled") for one in self.swap)

    def state(self, analysis: Analysis) -> Hashable:
        return swaps.swap_state(analysis, self.swap)

    @property
    def _led(self) -> tuple[Swap, int]:
        """The swap and the set, with any rule that alone flags the rows first, since it sorts them."""
        first, second = self.swap
        return ((second, first), swaps.SECOND_ONLY) if self.number == FIRST_ONLY else (self.swap, self.number)

    def targets(self, analysis: Analysis) -> list[str]:
        return list(dict.fromkeys(one.model for one in self._led[0]))

    def _own_rows(self, analysis: Analysis) -> Predictions:
        rows = swaps.rows_of(analysis, self._led[0][0], self.among != "unlabelled")
        assert rows is not None
        return rows

    def table_rows(self, analysis: Analysis, rows: Integers) -> Integers:
        return self._own_rows(analysis).table_rows(rows, self._led[0][0].model)

    def rows(self, analysis: Analysis) -> Integers:
        (swap, number), own = self._led, self._own_rows(analysis)
        target = analysis.targets[swap[0].model]
        subject, chosen = target.subject.on(own), np.zeros(own.size, np.bool_)
        shared, numbers = swaps.swap_numbers(analysis, swap, self.among != "unlabelled")
        chosen[shared] = numbers == number
        if self.among in ("positives", "negatives"):
            chosen &= subject.actual == (self.among == "positives")
        rows = chosen.nonzero()[0]
        return rows[stable_order(-target.ranking.turn(subject.scores[rows]))]
