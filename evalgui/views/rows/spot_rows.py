"""The errors in a weak spot, as a list of rows."""

from collections.abc import Hashable
from dataclasses import dataclass, replace

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.comparison.pairs import flags_state
from evalgui.analysis.spots.spot_question import SpotQuestion, side_of
from evalgui.core.arrays import Integers, picked, stable_order
from evalgui.messages import _
from evalgui.predictions.filtering import rows_meeting_all
from evalgui.progress import unwatched
from evalgui.views.errors.weak_spots import place_text
from evalgui.views.filters import Conditions
from evalgui.views.rows.selections import WORST_FIRST, Selection


@dataclass(frozen=True)
class SpotRows(Selection):
    question: SpotQuestion
    where: Conditions

    def title(self, analysis: Analysis) -> str:
        template = (
            _("Misses where {place}") if self.question.error == "fn" else _("False alarms where {place}")
        )
        return template.format(place=place_text(self.where))

    def applies(self, analysis: Analysis) -> bool:
        has_columns = all(one.column in analysis.predictions.table.names for one in self.where)
        is_in_view = analysis.choices.target in (None, self.question.target)
        return has_columns and is_in_view and replace(self.question, rival=None).can_be_asked(analysis)

    def orders(self, analysis: Analysis) -> tuple[str, ...]:
        return (WORST_FIRST,)

    def targets(self, analysis: Analysis) -> list[str]:
        names = (self.question.target, self.question.rival or "")
        return [name for name in names if name in analysis.targets]

    def state(self, analysis: Analysis) -> Hashable:
        return flags_state(analysis, self.question.target)

    def table_rows(self, analysis: Analysis, rows: Integers) -> Integers:
        return analysis.predictions.of(self.question.target).table_rows(rows, self.question.target)

    def rows(self, analysis: Analysis) -> Integers:
        side = side_of(analysis, replace(self.question, rival=None))
        subject = analysis.targets[self.question.target].subject
        meets = picked(rows_meeting_all(analysis.predictions.table, self.where, unwatched), side.table_rows)
        rows = side.positions[meets & side.all_errors]
        levels = subject.ranking.turn(subject.scores[rows])
        return rows[stable_order(levels if self.question.error == "fn" else -levels)]
