"""Score bands as people read them: their table, and the rows behind each."""

import math
from collections.abc import Collection, Hashable, Iterator, Sequence
from dataclasses import dataclass

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.choice_parts.banding import USUAL_BANDS
from evalgui.analysis.estimate import Estimate, metric_estimate
from evalgui.analysis.number_text import UNDEFINED, comparison_parts, is_in_words, score_text
from evalgui.analysis.quantities import short_name_of
from evalgui.analysis.score_bands import ScoreBand
from evalgui.core.arrays import Integers
from evalgui.core.coarse import is_offered
from evalgui.core.metrics import METRICS
from evalgui.core.ranking import Ranking
from evalgui.messages import N_, _
from evalgui.predictions.predictions import Predictions
from evalgui.views.grid import (
    Entry,
    Grid,
    count_entry,
    interval_entry,
    money_entry,
    unlabelled_money_entry,
    value_entry,
)
from evalgui.views.rows.selections import Selection, count_between, rows_between
from evalgui.views.wording import rows_chosen_on

OUT_OF_ORDER = "▲"
AT_THE_EDGE = ("approval_rate", "false_omission_rate", "recall", "fpr", "youden")
AMOUNTS = ("amount", "positive_amount", "unlabelled_amount", "passed")
_OPPOSITE = {"≥": "<", ">": "≤", "≤": ">", "<": "≥"}
_KINDS = {
    "count": N_("The bands have equal counts in {rows}, as far as tied scores allow."),
    "width": N_("The bands have equal widths, over the scores in {rows}."),
}

BandColumns = dict[str, tuple[str, list[Entry]]]  # by key, each column's header and entries


def range_text(before: float, edge: float, ranking: Ranking) -> str:
    """Such as `> 590, ≤ 630`, which tells on which side a score on an edge falls."""
    ends = []
    if math.isfinite(edge):
        ends.append(" ".join(comparison_parts(score_text(edge, ranking), ranking)))
    if math.isfinite(before):
        sign, value = comparison_parts(score_text(before, ranking), ranking)
        ends.append(f"{_OPPOSITE[sign]} {value}")
    return ", ".join(ends[::-1] if ranking.lower_is_positive else ends) or _("All scores")


def _edge_entry(edge: float, ranking: Ranking) -> Entry:
    if math.isinf(edge):
        return Entry(UNDEFINED, math.nan)
    return Entry(score_text(edge, ranking), None if is_in_words(edge, ranking) else edge)


def _order_entry(band: ScoreBand) -> Entry:
    return Entry(OUT_OF_ORDER, tip=_order_legend()) if band.is_out_of_order else Entry("")


def _order_legend() -> str:
    text = _("{mark} Out of order: its rate is higher than that of the band above, perhaps by chance.")
    return text.format(mark=OUT_OF_ORDER)


def band_columns(analysis: Analysis, name: str, bands: Sequence[ScoreBand]) -> BandColumns:
    """Give each band's own figures, and then those of a threshold at its edge."""
    ranking, parameters = analysis.targets[name].ranking, analysis.choices.parameters
    columns: BandColumns = {
        "range": (_("Score"), [Entry(range_text(one.before, one.edge, ranking)) for one in bands]),
        "edge": (_("Threshold"), [_edge_entry(one.edge, ranking) for one in bands]),
        "rows": (_("Rows"), [count_entry(one.rows) for one in bands]),
    }

    def add(estimates: list[Estimate]) -> None:
        columns[estimates[0].key] = short_name_of(estimates[0].key), [*map(value_entry, estimates)]

    if not all(math.isclose(one.rows, one.total) for one in bands):
        columns["total"] = _("Weighted"), [count_entry(one.total) for one in bands]
    if ranking.beside:
        columns["unlabelled"] = _("No label"), [count_entry(one.unlabelled) for one in bands]
    if ranking.has_labels:
        columns["positives"] = _("Positive"), [count_entry(one.positives) for one in bands]
        add([one.rate for one in bands])
        if any(one.is_out_of_order for one in bands):
            columns["order"] = _("Order"), [*map(_order_entry, bands)]
        columns["interval"] = _("Interval"), [interval_entry(one.rate) for one in bands]
        add([one.likelihood_ratio for one in bands])
    for metric in map(METRICS.__getitem__, AT_THE_EDGE):
        if ranking.has_labels or not metric.needs_labels:
            add([metric_estimate(metric, one.counts, parameters) for one in bands])
    if bands[0].counts.amounts:
        amounts = [one.amounts for one in bands]
        columns["amount"] = _("Amount"), [money_entry(sum(pair)) for pair in amounts]
        columns["positive_amount"] = _("Amount in positives"), [money_entry(pair[0]) for pair in amounts]
    if others := [
        unlabelled_money_entry(one.unlabelled_amounts[0]) for one in bands if one.unlabelled_amounts
    ]:
        columns["unlabelled_amount"] = (
            _("Amount with no label") if ranking.has_labels else _("Amount"),
            others,
        )
    if others or bands[0].counts.amounts:
        columns["passed"] = _("Amount passed"), [unlabelled_money_entry(one.passed_amount) for one in bands]
    return columns


def band_grid(columns: BandColumns, keys: Collection[str] | None = None) -> Grid:
    return Grid.of_columns(one for key, one in columns.items() if keys is None or key in keys)


def band_notes(analysis: Analysis, name: str, bands: Sequence[ScoreBand]) -> Iterator[str]:
    """Say where the edges come from, and what else a reader of the table has to know."""
    asked, ranking = analysis.choices.bands, analysis.chosen_for(name).targets[name].ranking
    if not asked.edges:
        yield _(_KINDS[asked.equal or "count"]).format(rows=rows_chosen_on(analysis))
        if len(bands) < (asked.count or USUAL_BANDS):
            yield _("The scores allow no more bands than these.")
    elif not all(is_offered(ranking, edge) for edge in asked.edges):
        yield _("An edge inside a group of scores that cannot be told apart was moved to the group's end.")
    yield _("The share passed and the figures after it are for a threshold at the band's edge.")
    if analysis.choices.threshold_by.column:
        yield _("That is one threshold for all segments.")
    if any(one.is_out_of_order for one in bands):
        yield _order_legend()


@dataclass(frozen=True)
class ScoreBandRows(Selection):
    """The labelled rows of a band, or else those with no label."""

    name: str  # of the target, whose scores the edges are
    lower_is_positive: bool
    before: float
    edge: float
    is_unlabelled: bool = False
    order = N_("most likely positive first")

    def title(self, analysis: Analysis) -> str:
        template = _("No label, score {range}") if self.is_unlabelled else _("Score {range}")
        return template.format(range=range_text(self.before, self.edge, self._ranking(analysis)))

    def applies(self, analysis: Analysis) -> bool:
        target = analysis.target
        if target is None or (target.name, target.subject.lower_is_positive) != (
            self.name,
            self.lower_is_positive,
        ):
            return False
        return analysis.rows_in_view.unlabelled is not None or not self.is_unlabelled

    def _unlabelled(self, analysis: Analysis) -> Predictions | None:
        return analysis.rows_in_view.unlabelled if self.is_unlabelled else None

    def _ranking(self, analysis: Analysis) -> Ranking:
        subject, rows = analysis.targets[self.name].subject, self._unlabelled(analysis)
        return subject.ranking_of_unlabelled(rows) if rows else subject.ranking

    def state(self, analysis: Analysis) -> Hashable:
        return analysis.targets[self.name].subject

    def rows(self, analysis: Analysis) -> Integers:
        return rows_between(self._ranking(analysis), self.before, self.edge)

    def size(self, analysis: Analysis) -> int:
        return count_between(self._ranking(analysis), self.before, self.edge)

    def table_rows(self, analysis: Analysis, rows: Integers) -> Integers:
        unlabelled = self._unlabelled(analysis)
        return unlabelled.table_rows(rows, self.name) if unlabelled else super().table_rows(analysis, rows)
