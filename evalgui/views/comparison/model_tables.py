"""The comparison as tables, for the window and the reports."""

import math
from collections.abc import Iterable

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.comparison.pairs import Discords, Pair, Tests
from evalgui.analysis.number_text import (
    UNDEFINED,
    area_text,
    count_text,
    decimal_text,
    metric_text,
    percent_text,
    threshold_text,
)
from evalgui.analysis.outcome import Outcome
from evalgui.core.comparison.differences import Difference
from evalgui.core.comparison.mcnemar import Among, Discord
from evalgui.core.counts import CELLS
from evalgui.messages import N_, _
from evalgui.views.comparison.verdict import p_text
from evalgui.views.grid import Entry, Grid, count_entry
from evalgui.views.threshold_tables import compared_metrics
from evalgui.views.wording import column_name, origin_text, shortfall_text, sign

_AREAS = ("roc_auc", "average_precision")
_GAPS: dict[Among, str] = {
    "all": N_("Accuracy, A − B"),
    "positives": N_("Recall, A − B"),
    "negatives": N_("Specificity, A − B"),
}


def model_headers(analysis: Analysis) -> list[str]:
    names = (column_name(metric) for metric in compared_metrics(analysis))
    return [_("Model"), _("AUC"), _("AP"), _("Threshold"), *names, *(cell.upper() for cell in CELLS)]


def cutoff_text(outcome: Outcome) -> str:
    """With the sign, which gives the model's direction."""
    shown = threshold_text(outcome.threshold, outcome.target.ranking)
    return shown if math.isnan(outcome.threshold) else f"{sign(outcome.target)} {shown}"


def model_row(analysis: Analysis, name: str) -> list[Entry]:
    outcome, metrics = analysis.nearest_outcome(name), compared_metrics(analysis)
    target, counts = outcome.target, outcome.counts
    row = [Entry(name)]
    for area in _AREAS:
        value = getattr(target.areas, area)
        row.append(Entry(area_text(value), value, str(target.why_undefined(area) or "")))
    if not analysis.outcome_of(name):
        missing = Entry(UNDEFINED, math.nan, shortfall_text(outcome.main, outcome))
        return row + [missing] * (1 + len(metrics) + len(CELLS))
    row.append(Entry(cutoff_text(outcome), outcome.threshold, origin_text(outcome.main)))
    for metric in metrics:
        value = outcome.value(metric.key)
        reason = metric.why_undefined(counts) if math.isnan(value) else None
        row.append(Entry(metric_text(metric, value), value, str(reason or "")))
    return row + [count_entry(counts[cell]) for cell in CELLS]


def model_table(analysis: Analysis) -> Grid:
    return Grid(model_headers(analysis), [model_row(analysis, name) for name in analysis.targets])


def _entry(text: str, value: float, test: Difference) -> Entry:
    return Entry(text, value, str(test.reason or "") if math.isnan(value) else "")


def _ending(pair: Pair, test: Difference, confidence: float) -> list[Entry]:
    """The two p-values, and the better model by the adjusted one."""
    if math.isnan(test.p):
        better = Entry(UNDEFINED, None, str(test.reason))
    elif test.p_holm < 1 - confidence:
        better = Entry(pair[test.value < 0])
    else:
        better = Entry(_("too close to tell"))
    return [*(_entry(p_text(p, confidence), p, test) for p in (test.p, test.p_holm)), better]


def area_table(analysis: Analysis, tests: Tests, heading: str) -> Grid:
    confidence = analysis.choices.uncertainty.confidence
    level = percent_text(confidence)
    limits = _("{level} from").format(level=level), _("{level} to").format(level=level)
    rows = [
        [
            *map(Entry, pair),
            *(_entry(decimal_text(value), value, test) for value in (test.value, test.low, test.high)),
            _entry(UNDEFINED if math.isnan(test.z) else f"{test.z:.2f}", test.z, test),
            *_ending(pair, test, confidence),
        ]
        for pair, test in tests.items()
    ]
    return Grid([_("Model A"), _("Model B"), heading, *limits, "z", "p", _("p (Holm)"), _("Better")], rows)


def auc_table(analysis: Analysis, tests: Tests) -> Grid:
    return area_table(analysis, tests, _("AUC, A − B"))


def precision_table(analysis: Analysis, tests: Tests) -> Grid:
    return area_table(analysis, tests, _("AP, A − B"))


def _count(value: float, discord: Discord) -> Entry:
    return _entry(count_text(value), value, discord.test)


def threshold_table(analysis: Analysis, discords: Discords, among: Among) -> Grid:
    confidence = analysis.choices.uncertainty.confidence
    rows = [
        [
            *map(Entry, pair),
            _count(discord.first_only, discord),
            _count(discord.second_only, discord),
            _entry(decimal_text(discord.test.value), discord.test.value, discord.test),
            *_ending(pair, discord.test, confidence),
        ]
        for pair, discord in discords[among].items()
    ]
    counts = _("Only A is right"), _("Only B is right")
    return Grid([_("Model A"), _("Model B"), *counts, _(_GAPS[among]), "p", _("p (Holm)"), _("Better")], rows)


def ordered_pairs(pairs: Iterable[Pair]) -> list[Pair]:
    """The rows of `disagreement_table`."""
    return [ordered for pair in pairs for ordered in (pair, pair[::-1])]


def disagreement_table(discords: Discords) -> Grid:
    rows = []
    for (a, b), caught in discords["positives"].items():
        spared = discords["negatives"][a, b]
        rows += [
            [Entry(a), Entry(b), _count(caught.first_only, caught), _count(spared.second_only, spared)],
            [Entry(b), Entry(a), _count(caught.second_only, caught), _count(spared.first_only, spared)],
        ]
    return Grid([_("Flagged by"), _("But not by"), _("Positives caught"), _("False alarms")], rows)
