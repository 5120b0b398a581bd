"""The sets side by side: a row for each figure, and a value and an interval for each set."""

import math
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from evalgui.analysis.assessment import Assessment
from evalgui.analysis.estimate import Estimate, validated_estimates
from evalgui.analysis.number_text import value_text
from evalgui.analysis.overview import Overview
from evalgui.analysis.quantities import AREAS, QUANTITIES, SEPARATION, meaning_of, short_name_of
from evalgui.analysis.segments.class_summaries import summary_of
from evalgui.analysis.segments.judged_sets import JudgedSet
from evalgui.analysis.subsets.partition import shown_name
from evalgui.core.counts import CELLS
from evalgui.messages import _, field
from evalgui.predictions.predictions import Predictions
from evalgui.views.calibration.calibration_figures import calibration_estimates
from evalgui.views.grid import (
    NO_NUMBER,
    Entry,
    Grid,
    count_entry,
    interval_entry,
    money_entry,
    number_entry,
    unlabelled_money_entry,
    value_entry,
)
from evalgui.views.threshold_tables import threshold_entry
from evalgui.views.wording import CELL_NAMES

_FIRST = ("recall", "specificity", "precision", "npv", "f1", "flagged_share", "flagged")


class SetColumn(NamedTuple):
    """What is known of one set. Each figure is under the name of its row."""

    title: str
    sizes: dict[str, Entry]  # with the figures of the rows that have no label
    figures: dict[str, Entry | Estimate]


def _sizes(predictions: Predictions) -> dict[str, Entry]:
    unlabelled, left_out = predictions.rows_unused
    counts = {_("Rows"): predictions.rows_used or unlabelled, _("Rows left out"): left_out}
    counts |= {_("Rows with no label"): unlabelled} if unlabelled else {}
    return {name: count_entry(count) for name, count in counts.items()}


def _named(estimates: Iterable[Estimate]) -> dict[str, Entry | Estimate]:
    return {short_name_of(one.key): one for one in estimates}


def classes_column(one: JudgedSet) -> SetColumn:
    predictions = one.analysis.predictions
    estimates = summary_of(one.name, Overview(one.analysis)).estimates if predictions.size else {}
    return SetColumn(shown_name(one.name), _sizes(predictions), _named(estimates.values()))


def target_column(one: JudgedSet, name: str, assessment: Assessment | None) -> SetColumn:
    predictions = one.analysis.predictions.of(name)
    sizes = _sizes(predictions)
    if unlabelled := one.analysis.unlabelled_outcome(name):
        share = unlabelled.share(unlabelled.flagged)
        if field() == "credit" and not predictions.size:  # the other sets' figures join this line
            sizes[short_name_of("approval_rate")] = number_entry("approval_rate", 1 - share)
        sizes[_("No label: flagged")] = count_entry(unlabelled.flagged)
        sizes[_("No label: share flagged")] = number_entry("flagged_share", share)
        if unlabelled.money and unlabelled.outcome.main.is_reached:
            sizes[_("No label: amount passed")] = unlabelled_money_entry(unlabelled.money["pass"])
        sizes[_("No label: PSI")] = number_entry("psi", unlabelled.shift.psi)
        sizes[_("No label: PSI by chance")] = number_entry("psi_floor", unlabelled.shift.floor)
    return SetColumn(shown_name(one.name), sizes, _figures(one, name, assessment) if predictions.size else {})


def _figures(one: JudgedSet, name: str, assessment: Assessment | None) -> dict[str, Entry | Estimate]:
    analysis, group = one.analysis, one.group(name)
    keys = ["prevalence", *AREAS, *SEPARATION] if analysis.targets[name].has_scores else ["prevalence"]
    estimates = [*map(group.estimate, keys)]
    estimates[2:2] = validated_estimates(analysis.targets[name])
    figures = _named(estimates)
    if not math.isnan(at_ks := group.value("ks_threshold")):
        figures[_("Threshold of KS")] = threshold_entry(at_ks, analysis.nearest_outcome(name))
    if outcome := analysis.outcome_of(name):
        keys = [*(wanted.metric for wanted in outcome.main.rule.requirements), *_FIRST]
        if analysis.choices.amount:
            keys.insert(keys.index("recall") + 1, "amount_recall")
        figures |= _named(map(group.estimate, keys))
        figures |= {_(CELL_NAMES[cell]): count_entry(group.counts[cell]) for cell in CELLS}
        if money := group.counts.amounts:
            title = _("{cell}: amount")
            figures |= {title.format(cell=_(CELL_NAMES[cell])): money_entry(money[cell]) for cell in CELLS}
    figures |= _named(map(group.estimate, ("psi", "psi_floor")))
    figures |= _named(calibration_estimates(assessment) if assessment else ())
    if outcome:
        figures |= _named(group.estimate(metric.key) for metric in analysis.choices.metrics)
    return figures


def in_short(column: SetColumn, keys: Collection[str]) -> SetColumn:
    """Keep only the figures with these keys."""
    figures = column.figures.items()
    kept = ((name, one) for name, one in figures if isinstance(one, Estimate) and one.key in keys)
    return column._replace(figures=dict(kept))


def side_by_side(columns: Sequence[SetColumn]) -> Grid:
    """Two sets that both have figures also get the change from the first to the second."""
    has_change = len(columns) == 2 and all(column.figures for column in columns)
    headers, rows = [_("Figure")], []
    for column in columns:
        headers += [column.title, _("Interval")] if column.figures else [column.title]
    names = [name for column in columns for name in column.sizes]
    names += [name for column in columns for name in column.figures]
    for name in dict.fromkeys(names):
        figures = [column.sizes.get(name) or column.figures.get(name, NO_NUMBER) for column in columns]
        estimates = [one for one in figures if isinstance(one, Estimate)]
        if any(one.is_profit for one in estimates):
            figures = [one.as_profit if isinstance(one, Estimate) else one for one in figures]
            name = estimates[0].as_profit.name
        row = [Entry(name, tip=_meaning(estimates[0].key) if estimates else "")]
        for column, one in zip(columns, figures, strict=True):
            row.append(value_entry(one) if isinstance(one, Estimate) else one)
            if column.figures:
                row.append(interval_entry(one) if isinstance(one, Estimate) else Entry(""))
        rows.append([*row, _change(estimates)] if has_change else row)
    return Grid([*headers, _("Change")] if has_change else headers, rows)


def _meaning(key: str) -> str:
    # That of a loss names a figure of one set.
    return "" if key in ("brier", "log_loss") else meaning_of(key)


def _change(estimates: Sequence[Estimate]) -> Entry:
    if len(estimates) < 2 or QUANTITIES[estimates[0].key].grows_with_rows:  # the sets differ in size
        return NO_NUMBER
    first, second = estimates
    if not math.isfinite(change := second.value - first.value):
        return NO_NUMBER
    sign = "+" if change > 0 else "−" if change < 0 else ""
    return Entry(sign + value_text(first.key, abs(change)), change)
