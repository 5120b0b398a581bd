"""The rules "both positive" and "either positive" as a table."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.comparison.joint_rules import joint_rules_by_set
from evalgui.analysis.quantities import short_name_of
from evalgui.analysis.subsets.partition import shown_name
from evalgui.analysis.uncertainty.tuning import tuned_by
from evalgui.core.counts import CELLS
from evalgui.messages import _, listed
from evalgui.progress import Progress, unwatched
from evalgui.views.comparison.model_tables import cutoff_text
from evalgui.views.grid import Entry, Grid, count_entry, interval_entry, value_entry
from evalgui.views.rows.joint_rows import JointRows, joining_name

_RATES = ("recall", "specificity", "precision", "npv")


class JointTable(NamedTuple):
    grid: Grid | None  # if there can be one
    notes: list[str]
    lines: Sequence[tuple[str, JointRows]] = ()  # the set of each, and its true positives

    def rows_at(self, line: int, column: int) -> tuple[str, JointRows] | None:
        """Give the set and the rows behind a count. Other cells have none."""
        place = column - len(self.grid.headers) + len(CELLS) if self.grid else -1
        if place < 0 or not self.lines:
            return None
        name, rows = self.lines[line]
        return name, replace(rows, cell=CELLS[place])


def joint_table(analysis: Analysis, markers: Sequence[str], progress: Progress = unwatched) -> JointTable:
    by_set, rows = joint_rules_by_set(analysis, markers, progress), []
    for set_name, rules in by_set.items():
        for joining, (outcome, intervals) in rules.items():
            name = joining_name(joining, len(markers))
            if set_name:  # in the first column, which a table that is continued repeats
                name = _("{name}: {text}").format(name=shown_name(set_name), text=name)
            row = [Entry(name)]
            for key in _RATES:
                estimate = outcome.estimate(key).with_interval_from(intervals)
                row += [value_entry(estimate), interval_entry(estimate)]
            rows.append(row + [count_entry(outcome.counts[cell]) for cell in CELLS])
    if not rows:
        return JointTable(None, [_("These rules need two or more markers, each with a threshold.")])
    headers = [_("Rule"), *(header for key in _RATES for header in (short_name_of(key), _("Interval")))]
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
    lines = [(name, JointRows((*markers,), one, "tp")) for name, rules in by_set.items() for one in rules]
    return JointTable(Grid([*headers, *(cell.upper() for cell in CELLS)], rows), notes, lines)
