"""The sets side by side: a row for each figure, and a value and an interval for each set."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from evalgui.analysis.assessment import Assessment
from evalgui.analysis.estimate import Estimate
from evalgui.analysis.number_text import value_text
from evalgui.analysis.overview import Overview
from evalgui.analysis.quantities import AREAS, QUANTITIES, meaning_of, short_name_of
from evalgui.analysis.segments.class_summaries import summary_of
from evalgui.analysis.segments.judged_sets import JudgedSet
from evalgui.analysis.subsets.partition import shown_name
from evalgui.core.counts import CELLS
from evalgui.messages import _
from evalgui.views.calibration.calibration_figures import calibration_estimates
from evalgui.views.grid import Entry, Grid, count_entry, interval_entry, number_entry, value_entry
from evalgui.views.wording import CELL_NAMES

_FIRST = ("recall", "specificity", "precision", "npv", "f1", "flagged_share", "flagged")
_BLANK = Entry("")


class SetColumn(NamedTuple):
    title: str
    figures: dict[str, Entry | Estimate]  # by the name of their row


def _sizes(one: JudgedSet, name: str | None) -> Iterator[tuple[str, Entry]]:
    predictions = one.analysis.predictions.of(name or "")
    yield _("Rows"), count_entry(predictions.rows_used)
    yield _("Rows left out"), count_entry(predictions.rows_left_out)


def _named(estimates: Sequence[Estimate]) -> dict[str, Estimate]:
    return {short_name_of(one.key): one for one in estimates}


def classes_column(one: JudgedSet) -> SetColumn:
    estimates = list(summary_of(one.name, Overview(one.analysis)).estimates.values())
    return SetColumn(shown_name(one.name), {**dict(_sizes(one, None)), **_named(estimates)})


def target_column(one: JudgedSet, name: str, assessment: Assessment | None) -> SetColumn:
    analysis, group = one.analysis, one.group(name)
    figures: dict[str, Entry | Estimate] = dict(_sizes(one, name))
    keys = ["prevalence", *AREAS] if analysis.targets[name].has_scores else ["prevalence"]
    figures |= _named([group.estimate(key) for key in keys])
    if outcome := analysis.outcome_of(name):
        keys = [*(wanted.metric for wanted in outcome.main.rule.requirements), *_FIRST]
        figures |= _named([group.estimate(key) for key in keys])
        figures |= {_(CELL_NAMES[cell]): count_entry(group.counts[cell]) for cell in CELLS}
    figures |= _named([group.estimate("psi"), *(calibration_estimates(assessment) if assessment else ())])
    if outcome:
        figures |= _named([group.estimate(metric.key) for metric in analysis.choices.metrics])
    if unlabelled := analysis.unlabelled_outcome(name):
        figures[_("Rows with no label")] = count_entry(unlabelled.rows.size)
        share = unlabelled.share(unlabelled.flagged)
        figures[_("No label: flagged")] = count_entry(unlabelled.flagged)
        figures[_("No label: share flagged")] = number_entry("flagged_share", share)
        figures[_("No label: PSI")] = number_entry("psi", unlabelled.psi)
    return SetColumn(shown_name(one.name), figures)


def side_by_side(columns: Sequence[SetColumn]) -> Grid:
    """Two sets also get the change from the first to the second."""
    headers, rows = [_("Figure")], []
    for column in columns:
        headers += [column.title, _("Interval")]
    for name in dict.fromkeys(name for column in columns for name in column.figures):
        figures = [column.figures.get(name, _BLANK) for column in columns]
        estimates = [one for one in figures if isinstance(one, Estimate)]
        row = [Entry(name, tip=_meaning(estimates[0].key) if estimates else "")]
        for one in figures:
            row += [value_entry(one), interval_entry(one)] if isinstance(one, Estimate) else [one, _BLANK]
        rows.append([*row, _change(estimates)] if len(columns) == 2 else row)
    return Grid([*headers, _("Change")] if len(columns) == 2 else headers, rows)


def _meaning(key: str) -> str:
    # That of a loss names a figure of one set.
    return "" if key in ("brier", "log_loss") else meaning_of(key)


def _change(estimates: Sequence[Estimate]) -> Entry:
    if len(estimates) < 2 or QUANTITIES[estimates[0].key].grows_with_rows:  # the sets differ in size
        return _BLANK
    first, second = estimates
    if not math.isfinite(change := second.value - first.value):
        return _BLANK
    sign = "+" if change > 0 else "−" if change < 0 else ""
    return Entry(sign + value_text(first.key, abs(change)), change)
