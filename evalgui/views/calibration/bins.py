"""The bins of the reliability diagram: their names, their table and their rows."""

from collections.abc import Hashable
from dataclasses import dataclass

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.assessment import Assessment, why_no_probabilities
from evalgui.analysis.choice_parts.banding import Binning
from evalgui.analysis.estimate import Estimate
from evalgui.analysis.number_text import count_text, exact_text, value_text
from evalgui.analysis.quantities import short_name_of
from evalgui.core.arrays import Integers
from evalgui.core.calibration.reliability import Bin, level_of_fraction, probability
from evalgui.core.ranking import Ranking
from evalgui.core.uncertainty.interval import Interval
from evalgui.messages import N_, _
from evalgui.views.grid import (
    Entry,
    Grid,
    brief_doubt_legend,
    count_entry,
    limit_entries,
    limit_headers,
    number_entry,
    value_entry,
)
from evalgui.views.rows.selections import Selection, rows_between


def probability_span(ranking: Ranking, low: float, high: float) -> tuple[float, float]:
    """A bin's ends as probabilities, free of the rounding that 1 minus a score brings."""
    levels = max(low, level_of_fraction(ranking, 0, 1)), high
    start, end = (float(probability(ranking, level)) for level in levels)
    return (round(start, 15), round(end, 15)) if ranking.lower_is_positive else (start, end)


def span_text(ranking: Ranking, low: float, high: float) -> str:
    """Write a bin's range of probabilities, with as few digits as tell its ends apart."""
    ends = probability_span(ranking, low, high)
    rounded = ([float(f"{end:.{digits}g}") for end in ends] for digits in range(3, 17))
    start, end = next((pair for pair in rounded if pair[0] != pair[1]), ends)
    return exact_text(start) if start == end else f"{exact_text(start)} – {exact_text(end)}"


@dataclass(frozen=True)
class BinRows(Selection):
    """The rows with a level above `low`, up to and including `high`."""

    low: float
    high: float
    lower_is_positive: bool
    order = N_("most likely positive first")

    def title(self, analysis: Analysis) -> str:
        span = span_text(analysis.outcome.target.ranking, self.low, self.high)
        return _("Probability {span}").format(span=span)

    def applies(self, analysis: Analysis) -> bool:
        target = analysis.target
        return (
            target is not None
            and target.subject.lower_is_positive == self.lower_is_positive
            and why_no_probabilities(analysis, target) is None
        )

    def state(self, analysis: Analysis) -> Hashable:
        return analysis.outcome.target.subject

    def rows(self, analysis: Analysis) -> Integers:
        ranking = analysis.outcome.target.ranking
        levels = (ranking.first_level_from(ranking.cut_above(level)) for level in (self.low, self.high))
        return rows_between(ranking, *map(ranking.turn, levels))

    def size(self, analysis: Analysis) -> int:
        ranking = analysis.outcome.target.ranking
        return int(sum(ranking.cut_above(self.high)) - sum(ranking.cut_above(self.low)))


def bin_rows(ranking: Ranking, one: Bin) -> BinRows:
    return BinRows(one.low, one.high, ranking.lower_is_positive)


def bin_table(assessment: Assessment, binning: Binning = "width") -> Grid:
    rows = []
    for one, limits in assessment.bins(binning):
        observed = Estimate("observed", one.observed, interval=limits)
        span = Entry(span_text(assessment.ranking, one.low, one.high))
        shares = number_entry("mean_predicted", one.predicted), value_entry(observed)
        rows.append([span, *map(count_entry, (one.total, one.positives)), *shares, *limit_entries(observed)])
    names = [*map(short_name_of, ("mean_predicted", "observed")), *limit_headers(assessment.confidence)]
    return Grid([_("Probability"), _("Cases"), _("Positive"), *names], rows)


def bin_text(ranking: Ranking, one: Bin, limits: Interval) -> str:
    """Write the hint that shows while the pointer is on a bin's dot."""
    observed = Estimate("observed", one.observed, interval=limits)
    lines = [
        _("Probability {span}").format(span=span_text(ranking, one.low, one.high)),
        _("{positives} of {total} positive").format(
            positives=count_text(one.positives), total=count_text(one.total)
        ),
        _("predicted {share}").format(share=value_text("mean_predicted", one.predicted)),
        _("observed {share}").format(share=observed.text),
    ]
    if observed.limits:
        lines.append(_("interval {limits}").format(limits=observed.interval_text))
    if observed.doubt:
        lines.append(brief_doubt_legend())
    return "\n".join(lines)
