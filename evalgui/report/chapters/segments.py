"""Segments in a report. docs/segments.md lists the public JSON keys."""

from dataclasses import replace
from itertools import product

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.choice_parts.split import Split
from evalgui.analysis.comparison.pairs import first_target
from evalgui.analysis.number_text import percent_text
from evalgui.analysis.segments.results import partition_of, segment_results
from evalgui.analysis.subsets.smallness import FEW_OF_A_CLASS
from evalgui.messages import Message, _, quoted
from evalgui.progress import Progress, in_stages, stage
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


def _further_splits(analysis: Analysis) -> list[Analysis]:
    """The set in view at the same thresholds, once for each further column that the report splits by."""
    whole, own = analysis.whole, analysis.choices.split
    own = own and replace(own, reference=None)
    splits = [split for split in map(Split, analysis.choices.report.splits) if split != own]
    return whole.memo(
        "further_splits", lambda: [whole.with_thresholds(replace(whole.choices, split=one)) for one in splits]
    )


def splits_of(analysis: Analysis) -> list[Analysis]:
    return [*([analysis] if analysis.choices.split else []), *_further_splits(analysis)]


def sections(analysis: Analysis, progress: Progress) -> list[Section]:
    found = []
    if analysis.basis.focus:
        found.append(Section(_("One segment"), [*map(str, remarks.focus_notices(analysis))]))
    # None stands for all classes together.
    names = [None, *analysis.decided] if analysis.basis.classes else [*analysis.decided]
    for (one, name), part in in_stages(list(product(splits_of(analysis), names)), progress):
        found.append(section(one, name, part))
    return [replace(one, sheet=_("Segments")) for one in found]


def section(analysis: Analysis, name: str | None, progress: Progress) -> Section:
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
    tests: list[Part] = list(filter(None, [view.method, view.pairs]))
    parts += [*figure_tables(view, groups), *tests]
    if name in (None, analysis.choices.target):
        charts = view.over_time or [view.dots(key) for key in _PLOTTED if key in view.keys]
        parts += [Figure(chart.title, chart.plot) for chart in charts]
    methods = _(
        "Every segment is judged at the threshold chosen on {rows}. Its {confidence} intervals use the "
        "methods of the whole file, and are not adjusted for the number of segments. A segment is small if "
        "it has fewer than {least} independent cases of a class. PSI compares the shares of the scores in "
        "the baseline's deciles, counting an empty one as 0.01%; the PSI by chance is its 95th percentile in "
        "simulated groups with as many independent cases and no shift. "
        "A segment is singled out only if "
        "it differs from the median segment after a Bonferroni adjustment."
    ).format(
        confidence=percent_text(analysis.choices.uncertainty.confidence),
        least=FEW_OF_A_CLASS,
        rows=wording.rows_chosen_on(analysis),
    )
    return Section(title, parts, methods, in_full=lambda: [*words, view.exported(), *tests])


def notices(analysis: Analysis) -> list[Message]:
    found = list(remarks.focus_notices(analysis))
    if analysis.choices.split:
        found += _split_notices(analysis)
    for one in _further_splits(analysis):
        column = quoted(partition_of(one).segments.title)
        found += (
            Message(said.code, "{name}: {text}", name=column, text=said) for said in _split_notices(one)
        )
    return list({str(notice): notice for notice in found}.values())


def _split_notices(analysis: Analysis) -> list[Message]:
    found = [*partition_of(analysis).segments.remarks]
    if analysis.basis.classes:
        return [*found, *remarks.small_segments(class_segments(analysis))]
    results = segment_results(analysis, first_target(analysis).name)
    found += remarks.small_segments(results.groups)
    return [*found, *remarks.rescaling(results), *remarks.sharing(results)]


def add_json(analysis: Analysis, report: Json, progress: Progress) -> None:
    if analysis.choices.split:
        report |= segments_json(analysis, progress)
    if further := _further_splits(analysis):
        report["further_splits"] = [segments_json(one, stage(progress, 1, 1)) for one in further]
