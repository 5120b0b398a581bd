"""The rows behind a count of "both positive" or "either positive"."""

from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.combining.scoring import rows_with_all
from evalgui.analysis.comparison.joint_rules import Joining, can_join, votes_needed, votes_of
from evalgui.core.arrays import Integers, stable_order
from evalgui.core.counts import Cell
from evalgui.messages import _
from evalgui.views.rows.selections import LIKELIEST_FIRST, Selection
from evalgui.views.wording import CELL_NAMES


def joining_name(joining: Joining, markers: int) -> str:
    if joining == "both":
        return _("Both positive") if markers == 2 else _("All positive")
    return _("Either positive") if markers == 2 else _("Any positive")


@dataclass(frozen=True)
class JointRows(Selection):
    markers: tuple[str, ...]
    joining: Joining
    cell: Cell
    order = LIKELIEST_FIRST

    def title(self, analysis: Analysis) -> str:
        return joining_name(self.joining, len(self.markers)) + _(", ") + _(CELL_NAMES[self.cell])

    def applies(self, analysis: Analysis) -> bool:
        return analysis.predictions.has_labels and can_join(analysis, self.markers)

    def state(self, analysis: Analysis) -> Hashable:
        rules = (analysis.nearest_outcome(name).deciding for name in self.markers)
        return tuple((target.subject, target.ranking.cut_at(threshold)) for target, threshold in rules)

    def targets(self, analysis: Analysis) -> list[str]:
        return [*self.markers]

    def table_rows(self, analysis: Analysis, rows: Integers) -> Integers:
        return rows_with_all(analysis.predictions, self.markers).table_rows(rows, self.markers[0])

    def rows(self, analysis: Analysis) -> Integers:
        if (votes := votes_of(analysis, self.markers)) is None:
            return np.empty(0, np.int64)
        is_flagged = votes.scores >= votes_needed(self.joining, self.markers)
        chosen = (is_flagged == (self.cell in ("tp", "fp"))) & (votes.actual == (self.cell in ("tp", "fn")))
        rows = chosen.nonzero()[0]
        return rows[stable_order(-votes.scores[rows])]
