"""Whether what an approved threshold comes to has changed by more than chance."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.approval import Approved, Figures
from evalgui.analysis.projects.refresh import ThenAndNow
from evalgui.core.comparison.differences import Difference, with_holm_by_key
from evalgui.core.counts import CELLS
from evalgui.core.spots.evidence import fisher_evidence
from evalgui.core.uncertainty.rates import SHARES

_FIGURES = ("recall", "amount_recall", "precision", "specificity", "flagged_share", "cost", "roc_auc")
_COMPLEMENTS = {"specificity": "fpr", "flagged_share": "approval_rate"}


class Column(NamedTuple):
    key: str
    other_set: str | None = None  # None for the rows that thresholds are chosen on

    def figures(self, one: Approved) -> Figures:
        return one.figures if self.other_set is None else one.other_sets.get(self.other_set, {})


def columns_of(analysis: Analysis, compared: Mapping[str, ThenAndNow]) -> list[Column]:
    """The goals' own figures come first, since they tell whether a threshold can stay.

    The other sets have only those and the share passed, which is all that rows with no label can show.
    """
    goals = filter(None, (analysis.choices.decision_for(name).rule.goal for name in compared))
    of_goals = [key for goal in goals for key in goal.metrics]
    lines = [one for three in compared.values() for one in three if one is not None]
    passed = ["approval_rate"] if any("decided" in one.figures for one in lines) else []

    def columns(keys: list[str], other_set: str | None, of: Sequence[Approved]) -> list[Column]:
        found = [Column(key, other_set) for key in dict.fromkeys(keys)]
        known = [one for one in found if any(one.figures(line).get(one.key) is not None for line in of)]
        return [one for one in known if Column(_COMPLEMENTS.get(one.key, ""), other_set) not in known]

    found, then = (
        columns([*of_goals, *passed, *_FIGURES], None, lines),
        [one.then for one in compared.values()],
    )
    for other_set in dict.fromkeys(name for one in then for name in one.other_sets):
        keys = of_goals or ["recall", "specificity"]
        found += columns([*keys, "approval_rate", "flagged_share"], other_set, then)
    return found


def has_independent_rows(analysis: Analysis) -> bool:
    """A project records only counts, which do not say how uncertain a weighted or clustered share was."""
    choices, rows = analysis.choices, analysis.first_file.predictions
    is_rescaled = choices.prevalence or (choices.approval and choices.approval.prevalence)
    designs = (one.subject.design for one in analysis.chosen.targets.values())
    is_plain = all(not one.is_weighted and one.clusters is None for one in designs)
    return is_plain and not (is_rescaled or rows.roles.weight or rows.roles.cluster)


def _share(figures: Figures, key: str) -> tuple[int, int] | None:
    """How many rows a figure counts, and of how many. None unless it is a share of rows."""
    cells, value = [figures.get(cell) or 0.0 for cell in CELLS], figures.get(key)
    if key == "approval_rate":
        size = figures.get("decided") or sum(cells)
    elif key in SHARES:
        size = sum(cells[cell] for side in SHARES[key] for cell in side)
    else:
        return None
    return (round(value * size), round(size)) if value is not None and size >= 1 else None


def _difference(then: tuple[int, int], now: tuple[int, int]) -> Difference:
    """Fisher's exact test, with its smaller tail doubled."""
    gap = now[0] / now[1] - then[0] / then[1]
    evidence = gap and fisher_evidence(*(now if gap > 0 else then), then[0] + now[0], then[1] + now[1])
    return Difference(gap, p=min(2 * math.exp(-evidence), 1.0))


def changes(analysis: Analysis, compared: Mapping[str, ThenAndNow]) -> dict[tuple[str, Column], Difference]:
    """Test each share of rows that is shown, then against now at the approved threshold, as one family."""
    approval, found = analysis.choices.approval, {}
    if not (approval and approval.is_of_earlier_data and has_independent_rows(analysis)):
        return {}
    for column in columns_of(analysis, compared):
        for name, (then, kept, _moved) in compared.items():
            before, now = (one and _share(column.figures(one), column.key) for one in (then, kept))
            if before and now:
                found[name, column] = _difference(before, now)
    return with_holm_by_key(found)
