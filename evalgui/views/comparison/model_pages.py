"""What the window shows of a comparison that takes time: the verdict, and one table with its notes."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Literal

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.comparison import pairs
from evalgui.analysis.comparison.at_thresholds import TUNED_NEEDS_BOOTSTRAP, is_tuned, rate_tests
from evalgui.analysis.comparison.choosing import shared_goal
from evalgui.analysis.comparison.pairs import auc_tests, flags_state, rescaled_to, why_unpaired
from evalgui.analysis.comparison.swaps import model_swaps, swap_state
from evalgui.analysis.number_text import percent_text
from evalgui.analysis.quantities import name_of, short_name_of
from evalgui.core.comparison.mcnemar import AMONG, Among
from evalgui.core.comparison.threshold_test import TESTED_RATES
from evalgui.messages import _, paragraph
from evalgui.progress import Progress, stage, unwatched
from evalgui.views.comparison import model_tables, verdict
from evalgui.views.comparison.swap_table import SwapTable, swap_table
from evalgui.views.grid import Grid

Test = Literal["auc", "precision"] | Among
Topic = Test | Literal["swaps"]


def names_of_tests() -> dict[Test, str]:
    names: dict[Test, str] = {"auc": short_name_of("roc_auc"), "precision": name_of("average_precision")}
    for among, key in TESTED_RATES.items():
        names[among] = _("{figure} at the thresholds").format(figure=short_name_of(key))
    return names


@dataclass(frozen=True)
class TableWithNotes:
    grid: Grid | None  # None where the notes say why there is no table
    notes: list[str]
    needs_bootstrap: bool = False
    swaps: SwapTable | None = None  # where the grid is theirs


@dataclass(frozen=True)
class Findings:
    verdict: str
    table: TableWithNotes | None


def depends_on_thresholds(topic: Topic | None) -> bool:
    return topic in (*AMONG, "swaps")


def is_resampled(analysis: Analysis, topic: Topic | None) -> bool:
    """Whether the topic's table takes the bootstrap."""
    if topic in AMONG:
        return any(is_tuned(analysis, pair) for pair in pairs.pairs_of(analysis))
    return topic == "precision"


def thresholds_state(analysis: Analysis, topic: Topic | None) -> Hashable:
    """Return a value that changes whenever a move of a threshold changes the topic's table."""
    if not depends_on_thresholds(topic):
        return None
    if topic == "swaps":  # a threshold can move past rows with no label alone
        return tuple(swap_state(analysis, swap) for swap in model_swaps(analysis))
    rules = (analysis.choices.decision_for(name).rule for name in analysis.targets)
    return *rules, *(flags_state(analysis, name) for name in analysis.targets)


def findings(analysis: Analysis, topic: Topic | None, progress: Progress = unwatched) -> Findings:
    share = 0.3 if topic not in (None, "auc") else 1.0
    tests = auc_tests(analysis, stage(progress, 0, share))
    found = verdict.verdict(analysis, tests)
    sentences = (
        found,
        verdict.doubt(analysis, tests) or (verdict.caveat(analysis) if found.code == "better" else None),
    )
    table = _table_of(analysis, topic, stage(progress, share, 1)) if topic else None
    return Findings(paragraph(sentences), table)


def _table_of(analysis: Analysis, topic: Topic, progress: Progress) -> TableWithNotes:
    if reason := why_unpaired(analysis):
        return TableWithNotes(None, [str(reason)])
    of_pairs = [_("Holm's p is adjusted for testing several pairs.")] if len(analysis.targets) > 2 else []
    if analysis.predictions.has_own_rows:
        of_pairs.insert(0, _(verdict.ON_SHARED_ROWS))
    of_areas = [*of_pairs, *map(str, filter(None, [verdict.caveat(analysis)]))]
    if topic == "swaps":
        table = swap_table(analysis, model_swaps(analysis), progress)
        return TableWithNotes(table.grid, table.notes_on_screen, swaps=table)
    if topic == "auc":
        grid = model_tables.area_table(analysis, auc_tests(analysis), "roc_auc")
        return TableWithNotes(grid, [verdict.auc_method(analysis), *of_areas])
    if topic == "precision":
        if not analysis.choices.uncertainty.bootstrap:
            return TableWithNotes(None, [str(pairs.NEEDS_BOOTSTRAP)], needs_bootstrap=True)
        tests = pairs.precision_tests(analysis, progress)
        grid = model_tables.area_table(analysis, tests, "average_precision")
        return TableWithNotes(grid, [verdict.precision_method(analysis), *of_areas])
    if is_resampled(analysis, topic) and not analysis.choices.uncertainty.bootstrap:
        return TableWithNotes(None, [str(TUNED_NEEDS_BOOTSTRAP)], needs_bootstrap=True)
    grid = model_tables.rate_table(analysis, rate_tests(analysis, progress), topic)
    return TableWithNotes(grid, [*_fairness(analysis), verdict.threshold_method(analysis), *of_pairs])


def _fairness(analysis: Analysis) -> list[str]:
    are_at_default_goal = (analysis.nearest_outcome(one).main.origin == "youden" for one in analysis.targets)
    is_fair = shared_goal(analysis) or all(are_at_default_goal)
    return [] if is_fair else [_("For a fair comparison, give all of them one goal.")]


def table_notes(analysis: Analysis) -> list[str]:
    """The sentences that stand under the table of models."""
    notes = [_("Click a model to move its threshold."), *_fairness(analysis)]
    if prevalence := rescaled_to(analysis):
        notes.append(
            _("The classes are rescaled to {share} positives.").format(share=percent_text(prevalence))
        )
    return notes
