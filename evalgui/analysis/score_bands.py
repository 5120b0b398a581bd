"""Score bands. Their edges are fixed on the rows that thresholds are chosen on, and kept for all others."""

import math
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.choice_parts.banding import USUAL_BANDS, Banding
from evalgui.analysis.estimate import Estimate
from evalgui.analysis.number_text import short_number_text
from evalgui.analysis.subsets.unlabelled import unlabelled_money
from evalgui.analysis.target import Target
from evalgui.analysis.uncertainty.interval_sample import evidence_of
from evalgui.core.arrays import Floats, blocks_of, ratio
from evalgui.core.coarse import offered
from evalgui.core.counts import Counts
from evalgui.core.metrics import METRICS, NO_LABELS, Parameters
from evalgui.core.ranking import FLAG_NOTHING, Ranking
from evalgui.core.uncertainty.cell_sums import cells_between
from evalgui.core.uncertainty.interval import Interval
from evalgui.core.uncertainty.rates import RateIntervals
from evalgui.messages import Message
from evalgui.progress import Progress, unwatched

_EMPTY = Message("empty_band", "This band has no labelled rows.")


@dataclass(frozen=True)
class ScoreBand:
    """The rows that the threshold `edge` flags, and the threshold `before` does not."""

    before: float
    edge: float  # that of the last band is infinite, and flags every row
    rows: float  # whatever their weights
    stricter: Counts  # at `before`
    counts: Counts  # at `edge`
    rate: Estimate
    likelihood_ratio: Estimate
    is_out_of_order: bool  # its rate is above that of the band before it
    # The money in the rows with no label: those of the band, and those that pass at its edge.
    unlabelled_amounts: tuple[float, float] | None = None

    @property
    def positives(self) -> float:
        return float(self.counts.tp - self.stricter.tp)

    @property
    def negatives(self) -> float:
        return float(self.counts.fp - self.stricter.fp)

    @property
    def total(self) -> float:
        return float(self.counts.flagged - self.stricter.flagged)

    @property
    def amounts(self) -> tuple[float, float]:
        """The money in its positives and in its negatives. It needs an amount column."""
        here, before = self.counts.amounts, self.stricter.amounts
        assert here is not None and before is not None
        return float(here.tp - before.tp), float(here.fp - before.fp)

    @property
    def passed_amount(self) -> float:
        """The money that passes at its edge, in the rows that the approval rate counts."""
        labelled = float(self.counts.amounts.unflagged) if self.counts.amounts else 0.0
        return labelled + (self.unlabelled_amounts[1] if self.unlabelled_amounts else 0.0)

    @property
    def unlabelled(self) -> float:
        return float(self.stricter.unlabelled[0] - self.counts.unlabelled[0])


def _equal_counts(ranking: Ranking, count: int) -> list[float]:
    # Where the strictest score alone has more rows than a band should, it is a band of its own.
    levels = np.fmin(ranking.turn(np.array(ranking.quantiles(count))), ranking.highest_level)
    inner = ranking.turn(levels[levels > ranking.lowest_level]).tolist()
    # An edge is the very number that is shown, so that other sets are cut where the table says.
    return inner if ranking.terms else [float(short_number_text(edge, ranking)) for edge in inner]


def _equal_widths(ranking: Ranking, count: int) -> list[float]:
    finite = (
        rows.scores[rows.scores.searchsorted(-math.inf, "right") : rows.scores.searchsorted(math.inf)]
        for rows in ranking.classes
    )
    ends = [ranking.turn(float(scores[end])) for scores in finite if len(scores) for end in (0, -1)]
    low, high = min(ends, default=0.0), max(ends, default=0.0)
    if not (width := high / count - low / count):
        return []
    places = 2 - math.floor(math.log10(width))  # three digits of the width
    edges = [round(low + width * step, places) for step in range(1, count)]
    return [ranking.snap(edge) for edge in edges] if ranking.has_grades else edges


def band_edges(ranking: Ranking, banding: Banding) -> list[float]:
    """The thresholds between the bands, strictest first. None splits a tally's group or a range."""
    divide = _equal_widths if banding.equal == "width" else _equal_counts
    edges = banding.edges or divide(ranking, banding.count or USUAL_BANDS)
    exact = {offered(ranking, edge) for edge in edges}
    return sorted(filter(math.isfinite, exact), key=ranking.turn, reverse=True)


def score_bands(analysis: Analysis, name: str, progress: Progress = unwatched) -> list[ScoreBand]:
    """List a target's bands, from the positive end. They do not move with the threshold, and so are kept."""
    target, choices = analysis.targets[name], analysis.choices
    edges = band_edges(analysis.chosen_for(name).targets[name].ranking, choices.bands)
    key = "score_bands", tuple(edges), choices.parameters
    bands = target.memo(key, lambda: _bands(target, edges, choices.parameters, progress))
    amounts = analysis.unlabelled_amounts(name)
    if amounts is None or (target.ranking.has_labels and not target.ranking.beside):
        return bands
    return [_with_unlabelled_money(band, target, amounts) for band in bands]


def _with_unlabelled_money(band: ScoreBand, target: Target, amounts: Floats) -> ScoreBand:
    above, _rest = unlabelled_money(target, amounts, band.before)
    flagged, passed = unlabelled_money(target, amounts, band.edge)
    return replace(band, unlabelled_amounts=(flagged - above, passed))


def _bands(target: Target, edges: list[float], parameters: Parameters, progress: Progress) -> list[ScoreBand]:
    ranking = target.ranking
    ends = [FLAG_NOTHING, *edges, ranking.turn(-math.inf)]
    sample, prevalence = evidence_of(target, progress)
    spans = [tuple(map(sample.ranking.cut_at, pair)) for pair in pairwise(ends)]
    each = cells_between(sample, [(start, stop) for stop, start in spans], progress)
    bands, last_rate = [], math.inf
    for (before, edge), rows, cells in zip(pairwise(ends), _row_counts(target, ends), each, strict=True):
        stricter, counts = ranking.counts(before), ranking.counts(edge)
        tp, fp = float(counts.tp - stricter.tp), float(counts.fp - stricter.fp)
        # A band's rate and likelihood ratio are those of a rule that flags that band alone.
        alone = Counts(tp, fp, counts.positives - tp, counts.negatives - fp)
        intervals = RateIntervals(cells, prevalence, parameters)
        rate = _estimate("prevalence", ratio(tp, tp + fp), intervals.of("precision"), alone)
        times = _estimate(
            "likelihood_ratio", METRICS["lr_positive"](alone), intervals.of("lr_positive"), alone
        )
        bands.append(
            ScoreBand(before, edge, rows, stricter, counts, rate, times, rate.value > last_rate + 1e-9)
        )
        last_rate = last_rate if math.isnan(rate.value) else rate.value
    return bands


def _estimate(key: str, value: float, interval: Interval, alone: Counts) -> Estimate:
    if not math.isnan(value):
        return Estimate(key, float(value), interval=interval)
    if math.isnan(alone.tp):
        return Estimate(key, math.nan, NO_LABELS)
    return Estimate(key, math.nan, METRICS["lr_positive"].why_undefined(alone) if alone.flagged else _EMPTY)


def _row_counts(target: Target, ends: list[float]) -> Floats:
    subject = target.subject
    ranking, thresholds, repeats = subject.ranking, np.array(ends), subject.design.counts
    if not subject.design.is_weighted:
        return np.diff(ranking.counts(thresholds).flagged)
    if repeats is None or not ranking.has_labels:
        return -np.diff(np.add(*ranking.cut_at(thresholds)))
    levels, scores, found = ranking.turn(thresholds[:0:-1]), subject.scores, np.zeros(len(ends) - 1)
    for block in blocks_of(len(scores)):
        places = levels.searchsorted(ranking.turn(scores[block]), "right") - 1
        found += np.bincount(places, repeats[block], len(levels))
    return found[::-1]
