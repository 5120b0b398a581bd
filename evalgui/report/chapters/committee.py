"""The table that opens a credit committee's page: what the cut-off comes to in each set."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from evalgui.analysis.analysis import Analysis, has_threshold
from evalgui.analysis.estimate import area_estimate
from evalgui.analysis.number_text import UNDEFINED
from evalgui.analysis.quantities import SEPARATION, short_name_of
from evalgui.analysis.segments.judged_sets import judged_sets
from evalgui.analysis.subsets.partition import shown_name
from evalgui.analysis.subsets.shift import Shift
from evalgui.analysis.subsets.unlabelled import UnlabelledOutcome
from evalgui.messages import _, field, paragraph, quoted
from evalgui.progress import Progress, in_stages
from evalgui.report.chapters.results import main_sections
from evalgui.report.parts import Part, Section, SmallPrint
from evalgui.views.grid import Entry, Grid, count_entry, number_entry, unlabelled_money_entry, value_entry
from evalgui.views.sets.set_findings import unlabelled_checks

_KEYS = (
    "approval_rate",
    "passed",
    "prevalence",
    "false_omission_rate",
    "cost",
    *SEPARATION,
    "psi",
    "psi_floor",
)


class _Line(NamedTuple):
    title: str
    rows: int
    entries: dict[str, Entry]


def is_for_lenders(analysis: Analysis) -> bool:
    return field() == "credit" and (has_threshold(analysis) or analysis.choices.report.is_one_page)


def _shift_entries(shift: Shift) -> dict[str, Entry]:
    return {"psi": number_entry("psi", shift.psi), "psi_floor": number_entry("psi_floor", shift.floor)}


def _unlabelled_line(title: str, outcome: UnlabelledOutcome) -> _Line:
    passed = number_entry("approval_rate", 1 - outcome.share(outcome.flagged))
    entries = {"approval_rate": passed, **_shift_entries(outcome.shift)}
    if outcome.money and outcome.outcome.main.is_reached:
        entries["passed"] = unlabelled_money_entry(outcome.money["pass"])
    return _Line(title, outcome.rows.size, entries)


def _lines(title: str, analysis: Analysis, name: str, shift: Shift | None) -> Iterator[_Line]:
    """A set that has rows of both kinds gets a further line for those with no label."""
    target, unlabelled = analysis.targets[name], analysis.unlabelled_outcome(name)
    rows = target.subject.predictions
    if unlabelled and not (rows.has_labels and rows.size):
        yield _unlabelled_line(title, unlabelled)
        return
    entries = {key: value_entry(area_estimate(target, key)) for key in SEPARATION}
    entries["prevalence"] = number_entry("prevalence", target.ranking.prevalence)
    if outcome := analysis.outcome_of(name):
        entries |= {
            key: value_entry(outcome.estimate(key)) for key in ("approval_rate", "false_omission_rate")
        }
        entries |= {"cost": number_entry("cost", outcome.cost.total)} if outcome.cost else {}
        if money := outcome.counts.amounts:
            beside = (
                unlabelled.money["pass"] if unlabelled and unlabelled.money and target.ranking.beside else 0
            )
            entries["passed"] = unlabelled_money_entry(float(money.unflagged) + beside)
    entries |= _shift_entries(shift) if shift else {}
    yield _Line(title, rows.rows_used + (unlabelled.rows.size if unlabelled else 0), entries)
    if unlabelled:
        yield _unlabelled_line(_("of which with no label"), unlabelled)


def _column(key: str, lines: list[_Line]) -> tuple[str, list[Entry]]:
    entries = [line.entries.get(key, Entry(UNDEFINED, math.nan)) for line in lines]
    if key == "cost" and any((entry.value or 0) < 0 for entry in entries):
        return _("Profit"), [
            number_entry("profit", 0 - (one.value or 0))._replace(tip=one.tip) for one in entries
        ]
    return _("Amount passed") if key == "passed" else short_name_of(key), entries


def sections(analysis: Analysis, progress: Progress) -> list[Section]:
    if not has_threshold(analysis):  # there is no cut-off, so the usual results stand in
        return main_sections(analysis, progress)
    name, lines = analysis.outcome.target.name, list[_Line]()
    notes = [_("The approval rate counts all applications; bad rates, profit, KS and Gini need an outcome.")]
    checks = ""
    if analysis.choices.has_sets:
        sets = [one for one in judged_sets(analysis) if name in one.analysis.targets]
        sets.sort(key=lambda one: not one.analysis.predictions.size)
        for one, part in in_stages(sets, progress):
            lines += _lines(shown_name(one.name), one.analysis, name, one.group(name, part).standing.shift)
        checks = paragraph(unlabelled_checks(sets, name))
        rule = _(
            "Thresholds are chosen on {set} only, and kept for the other sets. PSI is measured against it."
        )
        notes.append(rule.format(set=quoted(shown_name(sets[0].name))))
    else:
        lines += _lines(_("All rows"), analysis.whole, name, None)
    columns = [_column(key, lines) for key in _KEYS if any(key in line.entries for line in lines)]
    columns.insert(0, (_("Rows"), [count_entry(line.rows) for line in lines]))
    grid = Grid.of_columns(columns).with_names(_("Set"), (line.title for line in lines))
    parts: list[Part] = [grid, *filter(None, [checks]), SmallPrint(paragraph(notes))]
    return [Section(_("What the threshold comes to"), parts, is_of_other_sets=True)]
