"""The comparison as tables, for the window and the reports."""

import math

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.comparison.pairs import Discords, Tests
from evalgui.analysis.comparison.shared_rows import Pair, rows_of_pair
from evalgui.analysis.estimate import area_estimate
from evalgui.analysis.number_text import UNDEFINED, count_text, is_in_words, threshold_text
from evalgui.analysis.outcome import Outcome
from evalgui.analysis.quantities import AREAS, SEPARATION, short_name_of
from evalgui.core.comparison.mcnemar import Among, Discord
from evalgui.core.comparison.threshold_test import TESTED_RATES
from evalgui.core.counts import CELLS
from evalgui.messages import _, field
from evalgui.views.comparison import verdict
from evalgui.views.difference_table import with_tests
from evalgui.views.grid import Entry, Grid, count_entry, value_entry
from evalgui.views.own_rows import size_entry, size_header
from evalgui.views.threshold_tables import area_entries, column_entry, column_name, compared_metrics
from evalgui.views.wording import comparison_text, origin_text, shortfall_text


def _separation() -> tuple[str, ...]:
    """Lenders compare scorecards by these. For others they would only widen the table."""
    return SEPARATION if field() == "credit" else ()


def model_headers(analysis: Analysis) -> list[str]:
    areas = map(short_name_of, (*AREAS, *_separation()))
    metrics = (column_name(metric.key, analysis.choices) for metric in compared_metrics(analysis))
    return [
        _("Model"),
        *size_header(analysis),
        *areas,
        _("Threshold"),
        *metrics,
        *(cell.upper() for cell in CELLS),
    ]


def cutoff_text(outcome: Outcome) -> str:
    """Write the threshold after ≥ or ≤, which gives the model's direction."""
    if rule := outcome.segment_rule:
        return _("by {column}").format(column=rule.column)
    shown = threshold_text(outcome.threshold, outcome.target.ranking)
    return shown if math.isnan(outcome.threshold) else comparison_text(outcome.target, outcome.threshold)


def out_of_reach_entry(analysis: Analysis, name: str) -> Entry:
    """A dash for a model whose goal is out of reach. Its tip says how near the model gets."""
    nearest = analysis.nearest_outcome(name)
    return Entry(UNDEFINED, math.nan, shortfall_text(nearest.main, nearest))


def model_row(analysis: Analysis, name: str) -> list[Entry]:
    outcome, metrics = analysis.outcome_of(name), compared_metrics(analysis)
    row = [Entry(analysis.title_of(name)), *size_entry(analysis, name), *area_entries(analysis.targets[name])]
    row += (value_entry(area_estimate(analysis.targets[name], key)) for key in _separation())
    if outcome is None:
        return row + [out_of_reach_entry(analysis, name)] * (1 + len(metrics) + len(CELLS))
    number = (
        None
        if outcome.segment_rule or is_in_words(outcome.threshold, outcome.target.ranking)
        else outcome.threshold
    )
    row.append(Entry(cutoff_text(outcome), number, origin_text(outcome.main)))
    row += (column_entry(outcome.estimate(metric.key), analysis.choices) for metric in metrics)
    return row + [count_entry(outcome.counts[cell]) for cell in CELLS]


def model_table(analysis: Analysis) -> Grid:
    return Grid(model_headers(analysis), [model_row(analysis, name) for name in analysis.targets])


def _test_headers(analysis: Analysis) -> list[str]:
    return [_("Model A"), _("Model B"), *([_("Shared rows")] if analysis.predictions.has_own_rows else [])]


def _names(analysis: Analysis, pair: Pair) -> list[Entry]:
    shared = [count_entry(rows_of_pair(analysis, pair))] if analysis.predictions.has_own_rows else []
    return [*(Entry(analysis.title_of(name)) for name in pair), *shared]


def _titled(analysis: Analysis, tests: Tests) -> Tests:
    return {(analysis.title_of(a), analysis.title_of(b)): test for (a, b), test in tests.items()}


def area_table(analysis: Analysis, tests: Tests, key: str) -> Grid:
    """List the paired tests of the area with this key."""
    confidence = analysis.choices.uncertainty.confidence
    names = Grid(_test_headers(analysis), [_names(analysis, pair) for pair in tests])
    return with_tests(names, _titled(analysis, tests), key, confidence, caveat=verdict.caveat(analysis))


def _count(value: float, discord: Discord) -> Entry:
    return Entry(count_text(value), value, str(discord.test.reason or "") if math.isnan(value) else "")


def rate_table(analysis: Analysis, discords: Discords, among: Among) -> Grid:
    """List the tests of one rate at the thresholds."""
    counts = Grid(
        [*_test_headers(analysis), _("Only A is right"), _("Only B is right")],
        [
            [*_names(analysis, pair), _count(one.first_only, one), _count(one.second_only, one)]
            for pair, one in discords[among].items()
        ],
    )
    tests = {pair: one.test for pair, one in discords[among].items()}
    confidence = analysis.choices.uncertainty.confidence
    return with_tests(counts, _titled(analysis, tests), TESTED_RATES[among], confidence, has_statistic=False)
