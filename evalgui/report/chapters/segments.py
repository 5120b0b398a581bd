"""Segments, and the threshold on a second file, in a report."""

from collections.abc import Iterator, Sequence

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.number_text import percent_text
from evalgui.analysis.quantities import AREAS
from evalgui.analysis.segments.judged_subset import JudgedSubset
from evalgui.analysis.segments.results import partition_of, segment_results
from evalgui.analysis.segments.second_file import second_file_of
from evalgui.analysis.segments.standing import FEW_OF_A_CLASS
from evalgui.messages import Message, _
from evalgui.progress import Progress, stage
from evalgui.report.chapters.segments_json import second_file_json, segments_json
from evalgui.report.json_values import Json
from evalgui.report.parts import Part, Section
from evalgui.views import wording
from evalgui.views.plot import Figure
from evalgui.views.segments import remarks
from evalgui.views.segments.findings import second_file_findings
from evalgui.views.segments.remarks import focus_notices
from evalgui.views.segments.segment_figures import grid_of
from evalgui.views.segments.segment_plots import MOST_DOTS
from evalgui.views.segments.segment_views import (
    SegmentsView,
    second_file_view,
    segments_view,
    view_of_results,
)

_WITHOUT_THRESHOLD = ("prevalence", *AREAS, "fixed_average_precision", "psi")
_WORKLOAD = ("flagged", "flagged_share", "flagged_per_day", "cost")
_PLOTTED = ("roc_auc", "recall", "precision", "accuracy", "macro_f1")


def _shown(analysis: Analysis) -> list[str | None]:
    """The targets that get a section. None stands for all classes together."""
    return [None, *analysis.decided] if analysis.basis.classes else [*analysis.decided]


def sections(analysis: Analysis, progress: Progress) -> list[Section]:
    choices, names, found = analysis.choices, _shown(analysis), []
    if focus := [str(notice) for notice in focus_notices(analysis)]:
        found.append(Section(_("One segment"), list(focus)))
    for index, name in enumerate(names):
        part = stage(progress, index / len(names), (index + 1) / len(names))
        if choices.split:
            found.append(_segments(analysis, name, stage(part, 0, 0.5), is_first=index == 0))
        if choices.second_file and (
            name is None or name in second_file_of(analysis, stage(part, 0.5, 0.8)).names
        ):
            found.append(_second_file(analysis, name, stage(part, 0.8, 1), is_first=index == 0))
    return found


def _rule(analysis: Analysis, name: str | None) -> list[Part]:
    if name is None:
        return []
    outcome = analysis.whole.outcome_of(name)
    if outcome is None:
        return [_("No threshold meets the goal, so there are no figures at a threshold.")]
    return [wording.rule_text(outcome.target, outcome.threshold)]


def _segments(analysis: Analysis, name: str | None, progress: Progress, is_first: bool) -> Section:
    if name is None:
        view = segments_view(analysis, None, progress)
        title = _("All classes by {column}").format(column=view.segments.column)
    else:
        view = view_of_results(segment_results(analysis, name, progress), needs_reach=True)
        title = _("{name} by {column}").format(name=name, column=view.segments.column)
    words: list[Part] = [*_rule(analysis, name), *map(str, [*view.findings, *view.notes])]
    groups, parts = view.listed(), list(words)
    if len(groups) > MOST_DOTS and view.segments.grouping == "values":
        cut = _(
            "These are the {shown} largest of {total:,} segments; a workbook or JSON report has them all."
        )
        parts.append(cut.format(shown=MOST_DOTS, total=len(groups)))
        groups = groups[:MOST_DOTS]
    elif not view.over_time:
        parts += map(str, view.left_off_the_plot)
    parts += _tables(view, groups)
    if name is None or not analysis.basis.classes or name == analysis.choices.target:
        charts = view.over_time or [view.dots(key) for key in _PLOTTED if key in view.keys]
        parts += [Figure(chart.title, chart.plot) for chart in charts]
    methods = _(
        "Every segment is judged at the threshold chosen on all rows. Its {confidence} intervals use the "
        "methods of the whole file, and are not adjusted for the number of segments. A segment is small with "
        "under {least} independent cases of a class. PSI compares the shares of the scores in the baseline's "
        "deciles, taking an empty one as 0.01%. A segment is said to differ only where it stands out from "
        "the median one after a Bonferroni adjustment."
    ).format(confidence=percent_text(analysis.choices.uncertainty.confidence), least=FEW_OF_A_CLASS)
    return Section(title, parts, methods if is_first else "", in_full=lambda: [*words, view.exported()])


def _tables(view: SegmentsView, groups: Sequence[JudgedSubset]) -> Iterator[Part]:
    """The figures in up to three tables, so that each fits a page."""
    rates = [key for key in view.keys if key not in (*_WITHOUT_THRESHOLD, *_WORKLOAD)]
    for offered in (_WITHOUT_THRESHOLD, rates, _WORKLOAD):
        if keys := [key for key in offered if key in view.keys]:
            yield grid_of(view.segments.column, groups, keys, view.fixed)


def _second_file(analysis: Analysis, name: str | None, progress: Progress, is_first: bool) -> Section:
    view = second_file_view(analysis, name, progress)
    title = (
        _("All classes on a second file") if name is None else _("{name} on a second file").format(name=name)
    )
    methods = _("The threshold is chosen on the first file alone, and applied unchanged to the second.")
    return Section(
        title,
        [*_rule(analysis, name), *map(str, [*view.findings, *view.notes]), view.grid],
        methods if is_first else "",
    )


def add_json(analysis: Analysis, report: Json, progress: Progress) -> None:
    if analysis.choices.split:
        report |= segments_json(analysis, stage(progress, 0, 0.6))
    if analysis.choices.second_file:
        report["second_file"] = second_file_json(analysis, stage(progress, 0.6, 1))


def notices(analysis: Analysis) -> list[Message]:
    found, choices = list(focus_notices(analysis)), analysis.choices
    if choices.split:
        found += partition_of(analysis).segments.remarks
        if not analysis.basis.classes:
            results = segment_results(analysis, next(iter(analysis.targets)))
            found += [*remarks.small_segments(results.groups), *remarks.rescaling(results)]
    if choices.second_file:
        second_file = second_file_of(analysis)
        found += second_file.remarks
        for name in (name for name in analysis.decided if name in second_file.names):
            found += second_file_findings(second_file, name, second_file.groups(name))
    return list({str(notice): notice for notice in found}.values())
