"""One target's threshold, matrix and metrics, for a readable report."""

from collections.abc import Iterator

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.outcome import Outcome
from evalgui.analysis.uncertainty.intervals import outcome_intervals
from evalgui.messages import _
from evalgui.progress import Progress, unwatched
from evalgui.report.chapters.matrices import binary_matrix, highlights
from evalgui.report.parts import Part
from evalgui.views import threshold_tables, wording
from evalgui.views.grid import Entry, Grid
from evalgui.views.uncertainty.interval_tables import area_estimates, metric_estimates, report_table


def decision_parts(analysis: Analysis, outcome: Outcome, progress: Progress = unwatched) -> Iterator[Part]:
    target, settings = outcome.target, analysis.choices.uncertainty
    intervals = outcome_intervals(outcome, settings, progress)
    areas = [one.with_interval_from(intervals) for one in area_estimates(target, settings.partial)]
    if not outcome.main.is_reached:
        yield wording.origin_text(outcome.main)
        yield wording.shortfall_text(outcome.main, outcome)
        yield report_table(areas, settings.confidence)
        return
    yield f"{wording.rule_text(target, outcome.threshold)} {wording.origin_text(outcome.main)}"
    yield wording.effect_sentence(outcome)
    yield binary_matrix(outcome)
    estimates = [*(one.with_interval_from(intervals) for one in metric_estimates(analysis, outcome)), *areas]
    yield highlights(estimates, settings.confidence)
    yield report_table(estimates, settings.confidence)
    if figures := threshold_tables.consequences(outcome):
        yield Grid([], [[Entry(name), entry] for name, entry in figures])
    if review := outcome.review:
        if not review.is_reached:
            yield f"{_('Review band')}: {wording.shortfall_text(review, outcome)}"
        else:
            yield f"{wording.review_text(outcome)} {wording.origin_text(review)}"
            yield threshold_tables.band_table(outcome)
