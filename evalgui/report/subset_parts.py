"""The parts of a report that segments, sets and folds have in common."""

from collections.abc import Iterator, Sequence

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.quantities import AREAS, SEPARATION
from evalgui.analysis.segments.judged_subset import JudgedSubset
from evalgui.messages import _
from evalgui.report.parts import Part
from evalgui.views import wording
from evalgui.views.segments.segment_figures import segment_table
from evalgui.views.segments.segment_views import SegmentsView

_WITHOUT_THRESHOLD = ("prevalence", *AREAS, "fixed_average_precision", *SEPARATION, "psi", "psi_floor")
_WORKLOAD = ("fp", "fn", "flagged", "flagged_share", "amount_flagged_share", "flagged_per_day", "cost")


def chosen_rule(analysis: Analysis, name: str | None) -> list[Part]:
    if name is None:
        return []
    outcome = analysis.whole.outcome_of(name)
    if outcome is None:
        return [_("No threshold meets the goal, so there are no figures at a threshold.")]
    return [wording.whole_rule_text(outcome, analysis.choices)]


def figure_tables(view: SegmentsView, groups: Sequence[JudgedSubset]) -> Iterator[Part]:
    """The figures in up to three tables, so that each fits a page."""
    rates = [key for key in view.keys if key not in (*_WITHOUT_THRESHOLD, *_WORKLOAD)]
    titles = _("At any threshold"), _("At this threshold"), _("Workload")
    for offered, title in zip((_WITHOUT_THRESHOLD, rates, _WORKLOAD), titles, strict=True):
        if keys := [key for key in offered if key in view.keys]:
            yield segment_table(view.segments.title, groups, keys, view.fixed).titled(title)
