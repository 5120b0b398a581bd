"""The rules "both positive" and "either positive" as a table."""

from collections.abc import Sequence

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.comparison.joint_rules import Joining, joint_rules_by_set
from evalgui.analysis.quantities import short_name_of
from evalgui.analysis.subsets.partition import shown_name
from evalgui.analysis.uncertainty.tuning import tuned_by
from evalgui.core.counts import CELLS
from evalgui.messages import _, listed
from evalgui.progress import Progress, unwatched
from evalgui.views.comparison.model_tables import cutoff_text
from evalgui.views.grid import Entry, Grid, count_entry, interval_entry, value_entry

_RATES = ("recall", "specificity", "precision", "npv")


def _name(joining: Joining, markers: int) -> str:
    if joining == "both":
        return _("Both positive") if markers == 2 else _("All positive")
    return _("Either positive") if markers == 2 else _("Any positive")


def joint_table(
    analysis: Analysis, markers: Sequence[str], progress: Progress = unwatched
) -> tuple[Grid | None, list[str]]:
    """Return the table, if there can be one, and the notes that go under it."""
    by_set, rows = joint_rules_by_set(analysis, markers, progress), []
    for set_name, rules in by_set.items():
        for joining, (outcome, intervals) in rules.items():
            row = [Entry(_name(joining, len(markers))), *([Entry(shown_name(set_name))] if set_name else [])]
            for key in _RATES:
                estimate = outcome.estimate(key).with_interval_from(intervals)
                row += [value_entry(estimate), interval_entry(estimate)]
            rows.append(row + [count_entry(outcome.counts[cell]) for cell in CELLS])
    if not rows:
        return None, [_("These rules need two or more markers, each with a threshold.")]
    headers = [_("Rule"), *([] if "" in by_set else [_("Set")])]
    headers += [header for key in _RATES for header in (short_name_of(key), _("Interval"))]
    outcomes = [analysis.chosen.nearest_outcome(name) for name in markers]
    cutoffs = (f"{analysis.title_of(one.target.name)} {cutoff_text(one)}" for one in outcomes)
    notes = [
        _("Each marker is positive at its own threshold: {thresholds}.").format(
            thresholds=listed(cutoffs, str)
        )
    ]
    if "" in by_set and any(tuned_by(analysis, name) for name in markers):
        notes.append(
            _("The thresholds were tuned on these rows, so expect somewhat worse results on new ones.")
        )
    return Grid([*headers, *(cell.upper() for cell in CELLS)], rows), notes
