"""Swap sets in a report. docs/money.md lists the public JSON keys."""

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.comparison.swaps import (
    Cutoff,
    Swap,
    SwapSet,
    model_swaps,
    pin_swaps,
    swap_sets,
    why_no_swap,
)
from evalgui.messages import _, paragraph
from evalgui.progress import Progress, in_stages, unwatched
from evalgui.report.json_values import Json, number, threshold_value
from evalgui.report.parts import Part, Section, SmallPrint
from evalgui.views.comparison.swap_table import swap_table
from evalgui.views.rows.swap_rows import cutoff_names
from evalgui.views.wording import rule_text, whole_rule_text

_SET_KEYS = ("both", "only_a", "only_b", "neither")


def swaps_of(analysis: Analysis) -> list[Swap]:
    """List the swaps that can be counted: those of the models, and then those of the pins."""
    swaps = [*model_swaps(analysis), *pin_swaps(analysis)]
    return [swap for swap in swaps if why_no_swap(analysis, swap) is None]


def sections(analysis: Analysis, progress: Progress) -> list[Section]:
    """Pages get the swaps of the model in view, and a single page one of them, with fewer columns."""
    swaps, is_compact = swaps_of(analysis), analysis.choices.report.is_one_page
    in_view = [swap for swap in swaps if _is_in_view(analysis, swap)] or swaps
    parts = _parts(analysis, in_view[:1] if is_compact else in_view, progress)
    methods = _(
        "A swap set holds the rows that two rules both pass, that only one passes, or that neither does. The "
        "interval of its rate takes the thresholds as fixed."
    )
    title = _("Swap sets")
    return [Section(title, parts, methods, title, in_full=lambda: _parts(analysis, swaps, unwatched))]


def _is_in_view(analysis: Analysis, swap: Swap) -> bool:
    return any(one.model == analysis.choices.target for one in swap)


def _parts(analysis: Analysis, swaps: list[Swap], progress: Progress) -> list[Part]:
    is_compact = analysis.choices.report.is_one_page
    parts: list[Part] = []
    notes: list[str] = []
    for swap, part in in_stages(swaps, progress):
        table = swap_table(analysis, [swap], part, is_compact)
        rules = _rules(analysis, swap)
        parts += filter(None, [SmallPrint(rules) if is_compact else rules, table.grid])
        notes += table.notes
    if notes:
        parts.append(SmallPrint(paragraph(dict.fromkeys(notes))))
    return parts


def _rules(analysis: Analysis, swap: Swap) -> str:
    def rule_of(cutoff: Cutoff) -> str:
        if cutoff.pin:
            return rule_text(analysis.targets[cutoff.model], cutoff.pin.threshold, analysis.choices)
        return whole_rule_text(analysis.nearest_outcome(cutoff.model), analysis.choices)

    named = zip(cutoff_names(analysis, swap), map(rule_of, swap), strict=True)
    return paragraph(_("{name}: {text}").format(name=name, text=rule) for name, rule in named)


def add_json(analysis: Analysis, report: Json, progress: Progress) -> None:
    for swap, part in in_stages(swaps_of(analysis), progress):
        entry = {key: _cutoff_json(analysis, one) for key, one in zip("ab", swap, strict=True)}
        entry |= zip(_SET_KEYS, map(_set_json, swap_sets(analysis, swap, part)), strict=True)
        report.setdefault("swap_sets", []).append(entry)


def _cutoff_json(analysis: Analysis, cutoff: Cutoff) -> Json:
    pin = cutoff.pin.name if cutoff.pin else None
    return {"model": cutoff.model, "pin": pin, "threshold": threshold_value(cutoff.threshold(analysis))}


def _set_json(one: SwapSet) -> Json:
    totals = {key: number(value) for key, value in vars(one).items() if key != "rate"}
    limits = one.rate.limits
    return totals | {"rate": number(one.rate.value), "interval": list(limits) if limits else None}
