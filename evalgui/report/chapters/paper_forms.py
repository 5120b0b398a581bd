"""How a paper opens, and the short forms that its pages give to the sections beside its table.

A paper rests on its validation, so it has every set, whichever is in view.
"""

from dataclasses import replace

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.comparison.pairs import auc_tests, pairs_of, why_unpaired
from evalgui.analysis.comparison.paper_groups import MOST_SEGMENTS, set_groups
from evalgui.analysis.segments.judged_sets import judged_sets
from evalgui.analysis.segments.results import segment_results
from evalgui.messages import _, paragraph
from evalgui.progress import Progress, in_stages, stage
from evalgui.report.chapters import calibration, comparison, segments, sets
from evalgui.report.chapters.lead import cautions, scope
from evalgui.report.parts import Part, Section
from evalgui.views import wording
from evalgui.views.combining.equation_texts import equation_line
from evalgui.views.comparison import verdict
from evalgui.views.comparison.model_plots import model_curves, overlay_figure
from evalgui.views.dot_plot import can_draw_dots, dot_figure, dots_of
from evalgui.views.grid import Entry, Grid
from evalgui.views.manuscript.marker_figures import written_for_all_sets
from evalgui.views.manuscript.paper_figures import of_other_rows
from evalgui.views.manuscript.results_text import summary_paragraphs
from evalgui.views.plot import Figure
from evalgui.views.segments.auc_differences import method_of_pairs, overall_finding
from evalgui.views.segments.segment_views import segments_view
from evalgui.views.sets.captions import captioned
from evalgui.views.sets.sets_view import sets_view
from evalgui.views.uncertainty.methods import threshold_sentences

_MOST_DOT_PLOTS = 6


def opening(analysis: Analysis, progress: Progress) -> list[str]:
    """Give the rule of the model in view, how it was chosen, and its results in each set."""
    chosen = analysis.chosen.outcome
    written = written_for_all_sets(analysis, chosen.target.name)
    sentences = [wording.whole_rule_text(chosen, analysis.choices, written), *threshold_sentences(analysis)]
    if analysis.predictions.is_combined(chosen.target.name):
        sentences.append(_("The combined model was {equation}.").format(equation=equation_line(analysis)))
    return [*sentences, *summary_paragraphs(analysis, progress), *cautions(analysis), *scope(analysis)]


def _of_set(section: Section, own: Analysis) -> Section:
    parts = [
        replace(of_other_rows(one, own), title=captioned(one.title, own)) if isinstance(one, Figure) else one
        for one in section.parts
    ]
    return replace(section, title=captioned(section.title, own), parts=parts, is_of_other_sets=True)


def _with_pairs(analysis: Analysis) -> list[Analysis]:
    return [own for _name, own in set_groups(analysis) if pairs_of(own) and model_curves(own, "roc")]


def model_sections(analysis: Analysis, progress: Progress) -> list[Section]:
    found = []
    for own, step in in_stages(_with_pairs(analysis), progress):
        tests, figure = auc_tests(own, step), overlay_figure(own, "roc", model_curves(own, "roc"))
        said = paragraph([verdict.verdict(own, tests), verdict.doubt(own, tests)])
        found.append(_of_set(Section(_("Models compared"), [said, figure]), own))
    return found


def model_test_sections(analysis: Analysis, progress: Progress) -> list[Section]:
    stages = in_stages([own for own in _with_pairs(analysis) if not why_unpaired(own)], progress)
    found = [_of_set(comparison.auc_test_section(own, step), own) for own, step in stages]
    return [*found[:1], *(replace(one, methods="") for one in found[1:])]  # the first has every test


def dot_sections(analysis: Analysis, progress: Progress) -> list[Section]:
    """Each marker gets one, unless there are many."""
    names = [*analysis.targets] if len(analysis.targets) <= _MOST_DOT_PLOTS else [analysis.choices.target]
    each = [analysis.with_thresholds(replace(analysis.choices, target=name)) for name in names]
    stages = in_stages([own for own in each if can_draw_dots(own)], progress)
    return [Section(_("Dot plot"), [dot_figure(own, dots_of(own, step)) for own, step in stages])]


def set_sections(analysis: Analysis, progress: Progress) -> list[Section]:
    """The table for a paper has the sets' figures, unless some rows have no label."""
    name, every = analysis.outcome.target.name, [one.analysis for one in judged_sets(analysis)]
    if any(
        name not in own.targets or own.predictions.unlabelled or not own.predictions.size for own in every
    ):
        return sets.sections(analysis, progress)
    view = sets_view(analysis, name, progress)
    _frozen, *notes = view.notes  # the methods say that
    parts: list[Part] = [paragraph([*view.differences, *notes]), *view.figures[:1]]
    title = _("{name} in each set").format(name=analysis.title_of(name))
    return [Section(title, parts if every[1:] else [], method_of_pairs(), is_of_other_sets=True)]


def calibration_sections(analysis: Analysis, progress: Progress) -> list[Section]:
    stages = in_stages([own for _name, own in set_groups(analysis)], progress)
    return [_of_set(one, own) for own, step in stages for one in calibration.short_sections(own, step)]


def segment_sections(analysis: Analysis, progress: Progress) -> list[Section]:
    stages = in_stages(segments.splits_of(analysis), progress)
    return [_segment_section(one, step) for one, step in stages]


def _segment_section(analysis: Analysis, progress: Progress) -> Section:
    """The table for a paper has the segments' figures, so this has only the tests between them."""
    name = analysis.outcome.target.name
    view = segments_view(analysis, name, stage(progress, 0, 0.5), needs_reach=True)
    if view.over_time or len(view.groups) > MOST_SEGMENTS:
        return segments.section(analysis, name, stage(progress, 0.5, 1))
    parts: list[Part] = [*map(str, view.cautions)]
    pairs: list[list[Entry]] = []
    for model, step in in_stages(analysis.decided, stage(progress, 0.5, 1)):
        title, own = analysis.title_of(model), segments_view(analysis, model, step, needs_reach=True)
        findings = overall_finding(segment_results(analysis, model), least=0)
        parts += (_("{name}: {text}").format(name=title, text=finding) for finding in findings)
        pairs += ([Entry(title), *row] for row in (own.pairs.rows if own.pairs else ()))
    if view.pairs:
        parts.append(Grid([_("Model"), *view.pairs.headers], pairs, view.pairs.title))
    if "roc_auc" in view.keys:
        chart = view.dots("roc_auc")
        parts.append(
            Figure(_("{name}: {text}").format(name=analysis.title_of(name), text=chart.title), chart.plot)
        )
    methods = _(
        "AUCs were compared among all segments by Cochran's Q on the logit scale, and between each two by "
        "DeLong's unpaired test with Holm's adjustment."
    )
    return Section(_("Segments by {column}").format(column=view.segments.title), parts, methods)
