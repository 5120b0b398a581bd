"""The comparison as tables, for the window and the reports."""

import math

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.comparison.pairs import Discords, Tests
from evalgui.analysis.comparison.shared_rows import Pair, rows_of_pair
from evalgui.analysis.estimate import Estimate
from evalgui.analysis.number_text import UNDEFINED, count_text, is_in_words, threshold_text, value_text
from evalgui.analysis.outcome import Outcome
from evalgui.analysis.quantities import AREAS, short_name_of
from evalgui.core.comparison.differences import Difference
from evalgui.core.comparison.mcnemar import Among, Discord
from evalgui.core.counts import CELLS
from evalgui.core.uncertainty.interval import Interval
from evalgui.messages import _
from evalgui.views.comparison.verdict import p_text
from evalgui.views.grid import Entry, Grid, count_entry, limit_entries, limit_headers, value_entry
from evalgui.views.own_rows import size_entry, size_header
from evalgui.views.threshold_tables import area_entries, compared_metrics
from evalgui.views.wording import comparison_text, origin_text, shortfall_text

# What McNemar's test compares, by the rows that it counts.
TESTED_RATES: dict[Among, str] = {"positives": "recall", "negatives": "specificity", "all": "accuracy"}


def model_headers(analysis: Analysis) -> list[str]:
    areas = map(short_name_of, AREAS)
    metrics = (short_name_of(metric.key) for metric in compared_metrics(analysis))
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
    shown = threshold_text(outcome.threshold, outcome.target.ranking)
    return shown if math.isnan(outcome.threshold) else comparison_text(outcome.target, outcome.threshold)


def out_of_reach_entry(analysis: Analysis, name: str) -> Entry:
    """A dash for a model whose goal is out of reach. Its tip says how near the model gets."""
    nearest = analysis.nearest_outcome(name)
    return Entry(UNDEFINED, math.nan, shortfall_text(nearest.main, nearest))


def model_row(analysis: Analysis, name: str) -> list[Entry]:
    outcome, metrics = analysis.outcome_of(name), compared_metrics(analysis)
    row = [Entry(analysis.title_of(name)), *size_entry(analysis, name), *area_entries(analysis.targets[name])]
    if outcome is None:
        return row + [out_of_reach_entry(analysis, name)] * (1 + len(metrics) + len(CELLS))
    number = None if is_in_words(outcome.threshold, outcome.target.ranking) else outcome.threshold
    row.append(Entry(cutoff_text(outcome), number, origin_text(outcome.main)))
    row += (value_entry(outcome.estimate(metric.key)) for metric in metrics)
    return row + [count_entry(outcome.counts[cell]) for cell in CELLS]


def model_table(analysis: Analysis) -> Grid:
    return Grid(model_headers(analysis), [model_row(analysis, name) for name in analysis.targets])


def _entry(text: str, value: float, test: Difference) -> Entry:
    return Entry(text, value, str(test.reason or "") if math.isnan(value) else "")


def _better(pair: Pair, test: Difference, confidence: float) -> Entry:
    """Name the better model, going by the adjusted p-value."""
    if math.isnan(test.p):
        return Entry(UNDEFINED, None, str(test.reason))
    return Entry(pair[test.value < 0] if test.p_holm < 1 - confidence else _("too close to tell"))


def _test_row(analysis: Analysis, pair: Pair, test: Difference, figures: list[Entry]) -> list[Entry]:
    confidence = analysis.choices.uncertainty.confidence
    shared = [count_entry(rows_of_pair(analysis, pair))] if analysis.predictions.has_own_rows else []
    p_values = (_entry(p_text(p, confidence), p, test) for p in (test.p, test.p_holm))
    titles = analysis.title_of(pair[0]), analysis.title_of(pair[1])
    return [*map(Entry, titles), *shared, *figures, *p_values, _better(titles, test, confidence)]


def _test_headers(analysis: Analysis, *figures: str) -> list[str]:
    shared = [_("Shared rows")] if analysis.predictions.has_own_rows else []
    return [_("Model A"), _("Model B"), *shared, *figures, "p", _("p (Holm)"), _("Better")]


def _difference_header(key: str) -> str:
    return _("{figure}, A − B").format(figure=short_name_of(key))


def area_table(analysis: Analysis, tests: Tests, key: str) -> Grid:
    """List the paired tests of the area with this key."""
    confidence, rows = analysis.choices.uncertainty.confidence, []
    for pair, test in tests.items():
        limits = Interval(test.low, test.high) if math.isfinite(test.low) else Interval(reason=test.reason)
        difference = Estimate(
            key, test.value, test.reason if math.isnan(test.value) else None, interval=limits
        )
        z = _entry(UNDEFINED if math.isnan(test.z) else f"{test.z:.2f}", test.z, test)
        figures = [value_entry(difference), *limit_entries(difference), z]
        rows.append(_test_row(analysis, pair, test, figures))
    return Grid(_test_headers(analysis, _difference_header(key), *limit_headers(confidence), "z"), rows)


def _count(value: float, discord: Discord) -> Entry:
    return _entry(count_text(value), value, discord.test)


def mcnemar_table(analysis: Analysis, discords: Discords, among: Among) -> Grid:
    key, rows = TESTED_RATES[among], []
    for pair, discord in discords[among].items():
        figures = [_count(discord.first_only, discord), _count(discord.second_only, discord)]
        figures.append(_entry(value_text(key, discord.test.value), discord.test.value, discord.test))
        rows.append(_test_row(analysis, pair, discord.test, figures))
    headers = _("Only A is right"), _("Only B is right"), _difference_header(key)
    return Grid(_test_headers(analysis, *headers), rows)


def disagreement_table(analysis: Analysis, discords: Discords) -> Grid:
    rows = []
    for (a, b), caught in discords["positives"].items():
        spared = discords["negatives"][a, b]
        first, second = Entry(analysis.title_of(a)), Entry(analysis.title_of(b))
        rows += [
            [first, second, _count(caught.first_only, caught), _count(spared.second_only, spared)],
            [second, first, _count(caught.second_only, caught), _count(spared.first_only, spared)],
        ]
    return Grid([_("Flagged by"), _("But not by"), _("Positives caught"), _("False alarms")], rows)
