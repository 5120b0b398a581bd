"""The rows that one model flags and another does not."""

from collections.abc import Hashable
from dataclasses import dataclass

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.comparison.pairs import flagged_by, flags_state, has_models, why_unpaired
from evalgui.core.arrays import Integers, stable_order
from evalgui.messages import N_, _, quoted
from evalgui.views.rows.selections import Selection


@dataclass(frozen=True)
class Disagreement(Selection):
    flagger: str
    other: str
    of_positives: bool
    order = N_("surest first")

    def title(self, analysis: Analysis) -> str:
        template = (
            _("Caught by {flagger}, missed by {other}")
            if self.of_positives
            else _("False alarms of {flagger}, but not of {other}")
        )
        return template.format(flagger=quoted(self.flagger), other=quoted(self.other))

    def applies(self, analysis: Analysis) -> bool:
        is_paired = has_models(analysis) and not why_unpaired(analysis)
        return is_paired and all(
            name in analysis.targets and analysis.outcome_of(name) for name in (self.flagger, self.other)
        )

    def state(self, analysis: Analysis) -> Hashable:
        return flags_state(analysis, self.flagger), flags_state(analysis, self.other)

    def rows(self, analysis: Analysis) -> Integers:
        subject = analysis.targets[self.flagger].subject
        only = flagged_by(analysis, self.flagger) & ~flagged_by(analysis, self.other)
        rows = (only & (subject.actual == self.of_positives)).nonzero()[0]
        return rows[stable_order(-subject.ranking.turn(subject.scores[rows]))]
