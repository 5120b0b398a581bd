"""Results as tables: for the window, the reports and export alike."""

import math
from collections.abc import Sequence

import numpy as np

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.choices import Choices
from evalgui.analysis.estimate import Estimate, area_estimate, metric_estimate, validated_text
from evalgui.analysis.number_text import amount_text, is_in_words, threshold_text
from evalgui.analysis.outcome import Outcome
from evalgui.analysis.profit import as_read, column_key
from evalgui.analysis.quantities import AREAS, meaning_of, name_of, short_name_of
from evalgui.analysis.target import Target
from evalgui.core.counts import CELLS
from evalgui.core.metrics import METRICS, Metric
from evalgui.messages import _
from evalgui.views.grid import Entry, Grid, count_entry, money_entry, number_entry, value_entry
from evalgui.views.sides import sides_of
from evalgui.views.wording import BAND_NAMES, current_name

_LISTED_THRESHOLDS = 200
_COMPARED = (
    "precision",
    "recall",
    "amount_recall",
    "specificity",
    "f1",
    "flagged_share",
    "flagged_per_day",
    "cost",
)


def threshold_entry(threshold: float, outcome: Outcome) -> Entry:
    ranking = outcome.target.ranking
    is_word = math.isnan(threshold) or is_in_words(threshold, ranking)
    return Entry(threshold_text(threshold, ranking), None if is_word else threshold)


def area_entries(target: Target) -> list[Entry]:
    auc, *others = (value_entry(area_estimate(target, key)) for key in AREAS)
    return [auc._replace(text=auc.text + validated_text(target)), *others]


def column_name(key: str, choices: Choices) -> str:
    """The header over `column_entry`."""
    return short_name_of(column_key(key, choices.costs))


def column_entry(estimate: Estimate, choices: Choices) -> Entry:
    """Where some costs are gains, a table has profits in place of costs."""
    is_turned = column_key(estimate.key, choices.costs) != estimate.key
    return value_entry(estimate.as_profit if is_turned else estimate)


def _threshold_rows(analysis: Analysis, thresholds: Sequence[float], metrics: Sequence[Metric]) -> Grid:
    outcome, choices, rows = analysis.outcome, analysis.choices, []
    for threshold in thresholds:
        counts = outcome.target.ranking.counts(threshold)
        row = [threshold_entry(threshold, outcome), *(count_entry(counts[cell]) for cell in CELLS)]
        row += (
            column_entry(metric_estimate(metric, counts, outcome.parameters), choices) for metric in metrics
        )
        rows.append(row)
    names = (column_name(metric.key, choices) for metric in metrics)
    return Grid([_("Threshold"), *(cell.upper() for cell in CELLS), *names], rows)


def compared_metrics(analysis: Analysis) -> list[Metric]:
    return [METRICS[key] for key in _COMPARED if analysis.choices.supports(METRICS[key])]


def threshold_table(analysis: Analysis, metrics: Sequence[Metric]) -> tuple[list[float], Grid]:
    """Every candidate where they are few; otherwise even steps through each class, and the goal's own."""
    outcome = analysis.outcome
    ranking = outcome.target.ranking.decidable
    if ranking.distinct_scores(_LISTED_THRESHOLDS + 1) <= _LISTED_THRESHOLDS:
        levels = ranking.levels_between(ranking.lowest_level, ranking.level_past_end)
    else:
        shares = np.linspace(0, 1, _LISTED_THRESHOLDS // 2 + 1)
        classes = (rows for rows in ranking.classes if rows.size)
        steps = [rows.scores[(shares * (rows.size - 1)).round().astype(int)] for rows in classes]
        levels = np.concatenate(steps)
    solved = [ranking.turn(point.threshold) for point in outcome.points if point.origin == "goal"]
    thresholds = ranking.turn(np.unique([*levels, *solved, ranking.level_past_end])[::-1]).tolist()
    return thresholds, _threshold_rows(analysis, thresholds, metrics)


def pin_table(analysis: Analysis, with_pins: bool = True) -> Grid:
    """List the figures at the current threshold, and then at each pin."""
    outcome, pins = analysis.outcome, analysis.outcome.decision.pins if with_pins else ()
    thresholds = [outcome.threshold, *(pin.threshold for pin in pins)]
    grid = _threshold_rows(analysis, thresholds, compared_metrics(analysis))
    return grid.with_names(_("Pin"), [current_name(outcome), *(pin.name for pin in pins)])


def band_table(outcome: Outcome, choices: Choices) -> Grid:
    sides, rows = sides_of(outcome.target.subject, choices), []
    headers = [_("Band"), short_name_of("band_share"), _("Total"), *(side.title for side in sides)]
    if outcome.parameters.volume:
        headers.append(_("A day"))
    has_money = outcome.counts.amounts is not None
    for band in outcome.bands:
        row = [Entry(_(BAND_NAMES[band.name])), number_entry("band_share", band.share)]
        row += map(count_entry, (band.total, band.positives, band.negatives, band.per_day))
        rows.append(row[: len(headers)] + ([money_entry(band.money)] if has_money else []))
    return Grid([*headers, _("Amount")] if has_money else headers, rows)


def consequences(outcome: Outcome) -> list[tuple[str, Entry]]:
    """The cost and the daily figures, as far as costs and a volume are given."""
    values = {}
    if cost := outcome.cost:
        values = {"cost": cost.total, "cost_per_case": cost.per_case, "cost_per_day": cost.per_day}
        values |= {key: getattr(cost, key) for key in ("saving_against_all", "saving_against_none")}
    values |= outcome.review_costs
    counts = outcome.counts
    daily = {"flagged_per_day": counts.flagged, "caught_per_day": counts.tp, "missed_per_day": counts.fn}
    values |= {key: outcome.per_day(count) for key, count in daily.items()}
    read = (as_read(key, value) for key, value in values.items() if not math.isnan(value))
    return [(name_of(key), number_entry(key, value)) for key, value in read]


def review_cost_text(outcome: Outcome) -> str:
    """Say what the reviews cost, and what is assumed of them. It is empty unless a review has a cost."""
    costs = outcome.review_costs
    read = [as_read(key, value) for key, value in costs.items() if not math.isnan(value)]
    line = _("{figure}: {value}")
    figures = " · ".join(line.format(figure=name_of(key), value=amount_text(one)) for key, one in read)
    return f"{figures} · {meaning_of('cost_with_reviews')}" if len(read) > 1 else figures
