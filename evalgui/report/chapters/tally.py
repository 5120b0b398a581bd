"""What is particular to a tally in a report."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from evalgui.analysis.analysis import Analysis, analyse
from evalgui.analysis.choices import Choices
from evalgui.analysis.estimate import area_estimate
from evalgui.analysis.quantities import AREAS, name_of
from evalgui.analysis.recorded import bounds_text, moved_thresholds
from evalgui.analysis.target import Target
from evalgui.core.coarse import area_bounds
from evalgui.messages import Message, _
from evalgui.predictions.predictions import Question
from evalgui.progress import Progress
from evalgui.report.json_values import Json, area_keys, total
from evalgui.report.parts import Part, Section
from evalgui.tables.tally_table import TallyTable
from evalgui.views.estimate_entries import value_entry
from evalgui.views.grid import Entry, Grid, count_entry


def sections(analysis: Analysis, progress: Progress) -> list[Section]:
    if analysis.predictions.tally is None:
        return []
    found = []
    if rows := list(_bound_rows(analysis)):
        parts: list[Part] = [
            _("This tally groups close scores. Whatever their order within a group, the areas are:"),
            Grid([_("Model"), _("Area"), _("At least"), _("At most")], rows),
        ]
        methods = _(
            "The scores of one group count as tied in the curves and areas. The bounds put each group's "
            "positives all below, or all above, its negatives, and widen the areas' intervals."
        )
        found.append(Section(_("Bounds on the areas"), parts, methods))
    if classes := _each_class(analysis, progress):
        rows = [
            [
                Entry(name),
                count_entry(target.subject.ranking.positives.total),
                *(value_entry(area_estimate(target, key)) for key in AREAS),
            ]
            for name, target in classes.items()
        ]
        grid = Grid([_("Class"), _("Rows"), *map(name_of, AREAS)], rows)
        found.append(Section(_("Each class against the rest"), [grid]))
    return found


def _each_class(analysis: Analysis, progress: Progress) -> dict[str, Target]:
    """Analyse each class against the rest, where the tally holds a score for each of many classes."""
    table, choices = analysis.predictions.table, analysis.choices
    names = table.description.classes if isinstance(table, TallyTable) and choices.segment is None else ()
    found = {}
    for index, name in enumerate(names):
        progress(index / len(names))
        own = Choices(
            table, replace(choices.roles, positive=name), choices.lower_is_positive, is_resolved=True
        )
        with suppress(Question):  # a class with a score and no rows
            (found[name],) = analyse(own).targets.values()
    return found


def _bound_rows(analysis: Analysis) -> Iterator[list[Entry]]:
    for name, target in analysis.targets.items():
        for key, bounds in area_bounds(target.ranking).items():
            yield [Entry(name), Entry(name_of(key)), *map(Entry, bounds_text(bounds), bounds)]


def add_json(analysis: Analysis, report: Json, progress: Progress) -> None:
    facts = analysis.predictions.tally
    if facts is None:
        return
    report["tally"] = {"coarsened": facts.is_coarse}
    for name, target in analysis.targets.items():
        report["models"][name] |= {
            f"{key}_bounds": list(ends) for key, ends in area_bounds(target.ranking).items()
        }
    if classes := _each_class(analysis, progress):
        report["confusion"] = None
        report["per_class"] = {
            name: {"support": total(target.subject.ranking.positives.total), **area_keys(target.areas)}
            | {f"{key}_bounds": list(ends) for key, ends in area_bounds(target.ranking).items()}
            for name, target in classes.items()
        }


def notices(analysis: Analysis) -> list[Message]:
    if analysis.predictions.tally is None:
        return []
    return [
        message for name in analysis.decided for message in moved_thresholds(analysis.nearest_outcome(name))
    ]
