"""What is particular to a tally in a report."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from evalgui.analysis.analysing import analyse
from evalgui.analysis.analysis import Analysis
from evalgui.analysis.choices import Choices
from evalgui.analysis.quantities import AREAS, name_of
from evalgui.analysis.recorded import bounds_text, moved_thresholds
from evalgui.analysis.target import Target
from evalgui.core.coarse import area_bounds
from evalgui.messages import Message, _
from evalgui.predictions.questions import Question
from evalgui.progress import Progress
from evalgui.report.json_values import Json, attributes, separation_of, total
from evalgui.report.parts import Section
from evalgui.tables.tally_table import TallyTable
from evalgui.views.grid import Entry, Grid, count_entry
from evalgui.views.threshold_tables import area_entries


def sections(analysis: Analysis, progress: Progress) -> list[Section]:
    found = []
    rows = [
        [Entry(analysis.title_of(name)), Entry(name_of(key)), *map(Entry, bounds_text(bounds), bounds)]
        for name, target in analysis.targets.items()
        for key, bounds in area_bounds(target.ranking).items()
    ]
    if rows:
        opening = _("This tally groups close scores. For any order within a group, the areas are:")
        grid = Grid([_("Model"), _("Area"), _("At least"), _("At most")], rows)
        methods = _(
            "The scores of one group count as tied in the curves and areas. The bounds put each group's "
            "positives all below, or all above, its negatives, and widen the areas' intervals."
        )
        found.append(Section(_("Bounds on the areas"), [opening, grid], methods))
    if classes := _each_class(analysis, progress):
        rows = [
            [count_entry(target.subject.ranking.positives.total), *area_entries(target)]
            for target in classes.values()
        ]
        grid = Grid([_("Rows"), *map(name_of, AREAS)], rows).with_names(_("Class"), classes)
        found.append(Section(_("Each class against the rest"), [grid]))
    return found


def _each_class(analysis: Analysis, progress: Progress) -> dict[str, Target]:
    """Analyse each class against the rest, where the tally holds a score for each of many classes."""
    table, choices = analysis.predictions.table, analysis.choices
    names = table.description.classes if isinstance(table, TallyTable) and choices.segment is None else ()
    found = {}
    for index, name in enumerate(names):
        progress(index / len(names))
        roles = replace(choices.roles, positives=(name,), negatives=())
        own = Choices(table, roles, choices.lower_is_positive, is_resolved=True)
        with suppress(Question):  # a class with a score and no rows
            (found[name],) = analyse(own).targets.values()
    return found


def _bounds_json(target: Target) -> Json:
    return {f"{key}_bounds": list(ends) for key, ends in area_bounds(target.ranking).items()}


def add_json(analysis: Analysis, report: Json, progress: Progress) -> None:
    facts = analysis.predictions.tally
    if facts is None:
        return
    report["tally"] = {"coarsened": facts.is_coarse}
    for name, target in analysis.targets.items():
        report["models"][name] |= _bounds_json(target)
    if classes := _each_class(analysis, progress):
        report |= {"confusion": None, "per_class": {}}
        for name, target in classes.items():
            support: Json = {"support": total(target.subject.ranking.positives.total)}
            support |= separation_of(target.areas)
            report["per_class"][name] = support | attributes(target.areas, *AREAS) | _bounds_json(target)


def notices(analysis: Analysis) -> Iterator[Message]:
    if analysis.predictions.tally is not None:
        for name in analysis.decided:
            yield from moved_thresholds(analysis.nearest_outcome(name))
