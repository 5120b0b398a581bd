"""The figures that groups of rows are compared by, with their names and their tables."""

import math
from collections.abc import Sequence
from typing import Protocol

from evalgui.analysis.number_text import UNDEFINED, amount_text, count_text, decimal_text, share_text
from evalgui.analysis.segments.results import SegmentResults
from evalgui.core.metrics import METRICS
from evalgui.core.uncertainty.interval import Interval
from evalgui.messages import N_, Message, _
from evalgui.views.grid import Entry, Grid


class Judged(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def title(self) -> str: ...

    @property
    def rows(self) -> int: ...

    @property
    def is_small(self) -> bool: ...

    def value(self, key: str) -> float: ...

    def interval(self, key: str) -> Interval | None: ...

    def why_undefined(self, key: str) -> Message: ...


_NAMES = {
    "prevalence": N_("Prevalence"),
    "roc_auc": N_("AUC"),
    "average_precision": N_("AP"),
    "precision": N_("Precision"),
    "recall": N_("Recall"),
    "flagged": N_("Flags"),
    "flagged_per_day": N_("Flags a day"),
    "fixed_precision": N_("Precision at {share}"),
    "fixed_average_precision": N_("AP at {share}"),
    "psi": N_("Shift (PSI)"),
    "exact_match": N_("Exact match"),
    "micro_f1": N_("Micro F1"),
    "macro_precision": N_("Macro precision"),
    "macro_recall": N_("Macro recall"),
    "macro_f1": N_("Macro F1"),
    "macro_roc_auc": N_("Macro AUC"),
    "macro_average_precision": N_("Macro AP"),
}
_MEANINGS = {
    "prevalence": N_("The share of the rows that are positive."),
    "roc_auc": N_("How well the scores rank the rows. The class mix does not move it."),
    "average_precision": N_("Average precision. It rises and falls with the share of positives."),
    "fixed_precision": N_(
        "Precision as if {share} of the rows were positive, so the class mix does not move it."
    ),
    "fixed_average_precision": N_(
        "AP as if {share} of the rows were positive, so the class mix does not move it."
    ),
    "psi": N_("How far the scores have shifted: under 0.1 is little, and over 0.25 is much."),
}
SMALL = N_("small")


def keys_of(results: SegmentResults, has_threshold: bool = True) -> list[str]:
    target = results.outcome.target
    areas = ["roc_auc", "average_precision", *["fixed_average_precision"] * bool(results.fixed)]
    precisions = ["precision", *["fixed_precision"] * bool(results.fixed)]
    rates = [*precisions, "recall", "specificity", "flagged", "flagged_share", *["cost"] * bool(target.costs)]
    # A category makes up only part of a day, so a daily figure would mislead.
    daily = ["flagged_per_day"] * bool(results.periods and results.outcome.parameters.volume)
    required = [wanted.metric for wanted in results.requirements if METRICS[wanted.metric].kind != "amount"]
    rates = list(dict.fromkeys([*rates, *daily, *required]))
    return ["prevalence", *areas * target.has_scores, *rates * has_threshold, "psi"]


def summary_keys(is_multilabel: bool, has_scores: bool) -> list[str]:
    first = ["exact_match", "micro_f1"] if is_multilabel else ["accuracy"]
    areas = ["macro_roc_auc", "macro_average_precision"] * has_scores
    return [*first, "macro_precision", "macro_recall", "macro_f1", *areas]


def name_of(key: str, fixed: float | None = None) -> str:
    return _(_NAMES.get(key) or METRICS[key].name).format(share=share_text(fixed or math.nan))


def meaning_of(key: str, fixed: float | None = None) -> str:
    meaning = _MEANINGS.get(key) or (METRICS[key].meaning if key in METRICS else None)
    return _(meaning).format(share=share_text(fixed or math.nan)) if meaning else ""


def value_text(key: str, value: float) -> str:
    if key in ("prevalence", "flagged_share"):
        return f"{value:.2%}" if 0.0001 <= value < 0.1 else share_text(value)
    if key == "psi":
        return UNDEFINED if math.isnan(value) else f"{value:.3f}"
    if key in METRICS and METRICS[key].kind == "amount":
        return amount_text(value) if key == "cost" else count_text(value)
    return decimal_text(value, 3)


def range_text(key: str, found: Interval | None) -> str:
    if found is None or not found.exists:
        return ""
    return f"{value_text(key, found.low).removesuffix('%')}–{value_text(key, found.high)}"


def range_entry(key: str, found: Interval | None) -> Entry:
    limits = (float(found.low), float(found.high)) if found and found.exists else None
    return Entry(range_text(key, found), limits=limits)


def value_entry(group: Judged, key: str) -> Entry:
    value = group.value(key)
    if math.isnan(value):
        return Entry(UNDEFINED, value, str(group.why_undefined(key)))
    found = group.interval(key)
    return Entry(value_text(key, value), value, str(found.reason or found.caveat or "") if found else "")


def grid_of(
    title: str, groups: Sequence[Judged], keys: Sequence[str], fixed: float | None, limits_apart: bool = False
) -> Grid:
    """A row a group. Beside a figure stands its interval: as text, or with `limits_apart` as two numbers."""
    ranged = {key for key in keys if any(range_text(key, group.interval(key)) for group in groups)}
    has_small = any(group.is_small for group in groups)
    headers = [title, _("Rows"), *[_("Note")] * has_small]
    for key in keys:
        name = name_of(key, fixed)
        limits = [
            _("{figure}, lower limit").format(figure=name),
            _("{figure}, upper limit").format(figure=name),
        ]
        headers += [name, *(limits if limits_apart else [_("Interval")]) * (key in ranged)]
    rows = []
    for group in groups:
        note = Entry(_(SMALL) if group.is_small else "")
        row = [Entry(group.title), Entry(f"{group.rows:,}", group.rows), *[note] * has_small]
        for key in keys:
            row.append(value_entry(group, key))
            found = group.interval(key) or Interval()
            if key in ranged and limits_apart:
                row += [Entry(value_text(key, limit), float(limit)) for limit in (found.low, found.high)]
            elif key in ranged:
                row.append(range_entry(key, found))
        rows.append(row)
    return Grid(headers, rows)


def side_by_side(first: Judged, second: Judged, keys: Sequence[str]) -> Grid:
    """A row a figure, and a column each."""
    rows = [
        [
            Entry(_("Rows")),
            *(entry for one in (first, second) for entry in (Entry(f"{one.rows:,}", one.rows), Entry(""))),
            Entry(""),
        ]
    ]
    for key in keys:
        change = second.value(key) - first.value(key)
        is_count = key in ("flagged", "cost")  # the files differ in size
        shown = ("+" if change > 0 else "−" if change < 0 else "") + value_text(key, abs(change))
        if shown.endswith("%"):
            shown = _("{change} points").format(change=shown.removesuffix("%"))
        both = [
            entry
            for one in (first, second)
            for entry in (value_entry(one, key), range_entry(key, one.interval(key)))
        ]
        rows.append(
            [Entry(name_of(key), tip=meaning_of(key)), *both, Entry("") if is_count else Entry(shown, change)]
        )
    return Grid([_("Figure"), first.title, _("Interval"), second.title, _("Interval"), _("Change")], rows)
