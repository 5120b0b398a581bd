"""The sets side by side in a report. docs/rows-in-use.md lists the public JSON keys."""

from collections.abc import Sequence

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.overview import Overview
from evalgui.analysis.segments.judged_sets import JudgedSet, judged_sets, set_tests
from evalgui.analysis.subsets.partition import shown_name
from evalgui.messages import N_, Message, _, quoted
from evalgui.progress import Progress, in_stages, stage
from evalgui.report.chapters.calibration import calibration_entry
from evalgui.report.json_values import Json, row_counts, unlabelled_json
from evalgui.report.parts import Part, Section
from evalgui.report.subset_json import (
    all_classes_json,
    pairs_json,
    place_target,
    sizes_together,
    target_json,
)
from evalgui.report.subset_parts import chosen_rule
from evalgui.views.fields import current_field
from evalgui.views.grid import Grid
from evalgui.views.segments.auc_differences import method_of_pairs
from evalgui.views.sets.set_findings import set_findings
from evalgui.views.sets.set_table import SetColumn, in_short, side_by_side
from evalgui.views.sets.sets_view import assessment_of, sets_view

CHOSEN_ON_ONE_SET = N_("Thresholds were chosen on one set only, and applied unchanged to the other sets.")
_SETS_ON_A_PAGE = 3
_MAIN_FIGURES = 4  # of the field's, for a model that is not in view, or on a single page


def sections(analysis: Analysis, progress: Progress) -> list[Section]:
    others = judged_sets(analysis, stage(progress, 0, 0.4))[1:]
    decided = [
        name for name in analysis.chosen.decided if any(name in one.analysis.targets for one in others)
    ]
    # None stands for all classes together.
    names = [None, *decided] if analysis.basis.classes and others else [*decided]
    stages = in_stages(names, stage(progress, 0.4, 1))
    return [_section(analysis, name, part) for name, part in stages]


def _section(analysis: Analysis, name: str | None, progress: Progress) -> Section:
    view = sets_view(analysis, name, progress)
    title = (
        _("All classes in each set")
        if name is None
        else _("{name} in each set").format(name=analysis.title_of(name))
    )
    words: list[Part] = [*chosen_rule(analysis.chosen, name), *map(str, [*view.findings, *view.notes])]
    tests: list[Part] = [method_of_pairs(), view.pairs] if view.pairs else []
    tables = brief = [*_tables(view.columns), *tests]
    is_in_view = name == analysis.choices.target
    if name is not None and (analysis.choices.report.is_one_page or not is_in_view):
        wanted = (one.metric for one in analysis.choices.decision_for(name).rule.requirements)
        keys = {"roc_auc", "cross_validated_roc_auc", *current_field().figures[:_MAIN_FIGURES], *wanted}
        brief = [*_tables([in_short(column, keys) for column in view.columns]), *map(str, view.differences)]
    return Section(
        title,
        [*words, *brief, *(view.figures if is_in_view else ())],
        _(CHOSEN_ON_ONE_SET),
        _("Sets"),
        in_brief=[*words, *tables],
        in_full=lambda: [*words, view.grid, *tests],
        is_of_other_sets=True,
    )


def _tables(columns: Sequence[SetColumn]) -> list[Grid]:
    first, *others = columns
    step = _SETS_ON_A_PAGE - 1  # each table begins with the set that is chosen on
    return [side_by_side([first, *others[start : start + step]]) for start in range(0, len(others), step)]


def notices(analysis: Analysis) -> list[Message]:
    if not analysis.choices.has_sets:
        return []
    sets, place = judged_sets(analysis), analysis.basis.place
    # A second file that is in view has notices of its own.
    has_remarks = analysis.choices.second_file and not (place and place.is_second_file)
    found = analysis.sets.second_file().remarks if has_remarks else []
    if place and place.is_second_file:
        found += analysis.sets.second_file().lacks
    for one in (one for one in sets if one.name != analysis.sets.in_view and not one.is_second_file):
        counted = (finding for finding in one.analysis.predictions.findings if finding.counts_rows_used)
        for said in (finding.message for finding in counted):
            found.append(Message(said.code, "In set {name}: {text}", name=quoted(one.name), text=said))
    for name in analysis.chosen.decided:
        # A requirement that fails in the set in view is among the analysis's own notices.
        in_view = quoted(shown_name(analysis.sets.in_view))
        for said in set_findings(sets, name):
            if (said.code, said.parameters.get("set")) != ("trial_requirement_not_met", in_view):
                found.append(said)
    return list({str(notice): notice for notice in found}.values())


def add_json(analysis: Analysis, report: Json, progress: Progress) -> None:
    if not analysis.choices.has_sets:
        return
    report |= {"chosen_on": analysis.sets.chosen, "judged_on": analysis.sets.in_view, "sets": {}}
    sets = judged_sets(analysis, stage(progress, 0, 0.4))
    for one, part in in_stages(sets, stage(progress, 0.4, 1)):
        report["sets"][one.name] = entry = _set_json(one, part)
        if one.is_second_file:
            report["second_file"] = {"file": one.analysis.basis.table.name} | entry
    report["set_comparisons"] = {name: pairs_json(set_tests(sets, name)) for name in analysis.chosen.decided}


def _set_json(one: JudgedSet, progress: Progress) -> Json:
    analysis = one.analysis
    entry: Json = {}
    if analysis.basis.classes:
        entry |= all_classes_json(Overview(analysis))
    names = [name for name in analysis.chosen.decided if name in analysis.targets]
    for name, part in in_stages(names, progress):
        group, point = one.group(name, part), analysis.nearest_outcome(name).main
        target = target_json(group, point, analysis.choices, None)
        if point.rule.goal:
            target["requirements_met"] = analysis.nearest_outcome(name).meets_requirements(point)
        if unlabelled := analysis.unlabelled_outcome(name):
            target["unlabelled"] = unlabelled_json(unlabelled)
        target["calibration"] = calibration_entry(analysis, name, assessment_of(one, name), stage(part, 1, 1))
        place_target(entry, name, group, target, analysis)
    if analysis.predictions.task == "binary" and analysis.predictions.has_own_rows:
        entry |= sizes_together(entry, analysis.predictions)
    entry |= row_counts(analysis.predictions)
    return entry
