"""Segments in a report. docs/segments.md lists the public JSON keys."""

from dataclasses import replace

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.comparison.pairs import first_target
from evalgui.analysis.number_text import percent_text
from evalgui.analysis.segments.results import partition_of, segment_results
from evalgui.analysis.segments.standing import FEW_OF_A_CLASS
from evalgui.messages import Message, _
from evalgui.progress import Progress, in_stages
from evalgui.report.json_values import Json
from evalgui.report.parts import Part, Section
from evalgui.report.subset_json import segments_json
from evalgui.report.subset_parts import chosen_rule, figure_tables
from evalgui.views import wording
from evalgui.views.plot import Figure
from evalgui.views.segments import remarks
from evalgui.views.segments.segment_plots import MOST_DOTS
from evalgui.views.segments.segment_views import class_segments, segments_view

_PLOTTED = ("roc_auc", "recall", "precision", "accuracy", "macro_f1")


def sections(analysis: Analysis, progress: Progress) -> list[Section]:
    choices, found = analysis.choices, []
    if analysis.basis.focus:
        found.append(Section(_("One segment"), [*map(str, remarks.focus_notices(analysis))]))
    # None stands for all classes together.
    names = [None, *analysis.decided] if analysis.basis.classes else [*analysis.decided]
    for name, part in in_stages(names, progress):
        if choices.split:
            found.append(_segments_section(analysis, name, part))
    return [replace(one, sheet=_("Segments")) for one in found]


def _segments_section(analysis: Analysis, name: str | None, progress: Progress) -> Section:
    view = segments_view(analysis, name, progress, needs_reach=True)
    template = _("All classes by {column}") if name is None else _("{name} by {column}")
    title = template.format(name=name and analysis.title_of(name), column=view.segments.title)
    words: list[Part] = [*chosen_rule(analysis, name), *map(str, view.sentences)]
    groups, parts = view.listed(), list(words)
    if len(groups) > MOST_DOTS and view.segments.grouping == "values":
        cut = _(
            "These are the {shown} largest of {total:,} segments; a workbook or JSON report has them all."
        )
        parts.append(cut.format(shown=MOST_DOTS, total=len(groups)))
        groups = groups[:MOST_DOTS]
    elif not view.over_time:
        parts += map(str, view.left_off_the_plot)
    parts += figure_tables(view, groups)
    if name is None or not analysis.basis.classes or name == analysis.choices.target:
        charts = view.over_time or [view.dots(key) for key in _PLOTTED if key in view.keys]
        parts += [Figure(chart.title, chart.plot) for chart in charts]
    methods = _(
        "Every segment is judged at the threshold chosen on {rows}. Its {confidence} intervals use the "
        "methods of the whole file, and are not adjusted for the number of segments. A segment is small if "
        "it has fewer than {least} independent cases of a class. PSI compares the shares of the scores in "
        "the baseline's deciles, counting an empty one as 0.01%. A segment is reported as different only if "
        "it differs from the median segment after a Bonferroni adjustment."
    ).format(
        confidence=percent_text(analysis.choices.uncertainty.confidence),
        least=FEW_OF_A_CLASS,
        rows=wording.rows_chosen_on(analysis),
    )
    return Section(title, parts, methods, in_full=lambda: [*words, view.exported()])


def notices(analysis: Analysis) -> list[Message]:
    found, choices = list(remarks.focus_notices(analysis)), analysis.choices
    if choices.split:
        found += partition_of(analysis).segments.remarks
        if analysis.basis.classes:
            found += remarks.small_segments(class_segments(analysis))
        else:
            results = segment_results(analysis, first_target(analysis).name)
            found += [
                *remarks.small_segments(results.groups),
                *remarks.rescaling(results),
                *remarks.sharing(results),
            ]
    return list({str(notice): notice for notice in found}.values())


def add_json(analysis: Analysis, report: Json, progress: Progress) -> None:
    if analysis.choices.split:
        report |= segments_json(analysis, progress)
