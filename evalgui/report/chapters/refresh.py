"""Then and now, in the report of a project whose data has changed or whose threshold has moved."""

from collections.abc import Iterator

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.approval import Approval, Approved, Figures
from evalgui.analysis.projects.changes import changes
from evalgui.analysis.projects.refresh import in_all_sets, moves, rows_of
from evalgui.messages import Message, _, paragraph
from evalgui.progress import Progress
from evalgui.report.json_values import Json, threshold_value, total
from evalgui.report.parts import Section
from evalgui.views.then_and_now import (
    chance_text,
    comparison_table,
    lost_targets,
    moved_notice,
    rows_compared,
    unused_approval,
    upright,
)


def sections(analysis: Analysis, progress: Progress) -> list[Section]:
    if not (compared := in_all_sets(analysis, None, progress)):
        return []
    table = comparison_table(analysis, compared)
    if any(one.then.other_sets for one in compared.values()):  # their columns would not fit a page
        table = upright(table)
    told = paragraph([rows_compared(analysis), chance_text(analysis, compared)])
    return [Section(_("Then and now"), [told, table], is_of_other_sets=True)]


def _rows_json(approval: Approval) -> Json:
    where = list(approval.where)
    return {
        "file": approval.file,
        "set": approval.set_name,
        "where": where,
        "prevalence": approval.prevalence,
    }


def _approved_json(one: Approved | None) -> Json | None:
    if one is None:
        return None
    thresholds = {"threshold": one.threshold, "review_threshold": one.review}
    found: Json = {
        key: None if value is None else threshold_value(value) for key, value in thresholds.items()
    }
    if one.segments:
        found["segment_thresholds"] = {each.segment: threshold_value(each.threshold) for each in one.segments}
    if one.other_sets:
        found["other_sets"] = {name: _figures_json(figures) for name, figures in one.other_sets.items()}
    return found | _figures_json(one.figures)


def _figures_json(figures: Figures) -> Json:
    return {key: None if value is None else total(value) for key, value in figures.items()}


def add_json(analysis: Analysis, report: Json, progress: Progress) -> None:
    approval = analysis.choices.approval
    if approval and (compared := in_all_sets(analysis, None, progress)):
        report["then_and_now"] = {
            "then": _rows_json(approval),
            "now": _rows_json(rows_of(analysis)),
            "results": {
                name: dict(zip(("then", "kept", "moved"), map(_approved_json, three), strict=True))
                for name, three in compared.items()
            },
            "changes": [
                {"name": name, "set": column.other_set or analysis.choices.sets.chosen, "figure": column.key}
                | {"difference": test.value, "p": test.p, "p_holm": test.p_holm}
                for (name, column), test in changes(analysis, compared).items()
            ],
        }


def notices(analysis: Analysis) -> Iterator[Message]:
    if found := moves(analysis):
        yield moved_notice(analysis, found).message
    yield from unused_approval(analysis)
    yield from (notice.message for notice in lost_targets(analysis))
