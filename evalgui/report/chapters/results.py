"""The sections that open a report: the note, each target's numbers, and the curves."""

from collections.abc import Iterable
from dataclasses import replace

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.overview import Overview
from evalgui.messages import _, paragraph
from evalgui.progress import Progress, in_stages, stage
from evalgui.report.chapters.classes import class_figures, class_sections
from evalgui.report.chapters.decision import curve_figures, decision_parts, metric_parts, score_figures
from evalgui.report.chapters.lead import lead
from evalgui.report.parts import Part, Section
from evalgui.views import threshold_tables
from evalgui.views.dot_plot import dot_figure, dots_of

_RIVALS_IN_FULL = 2


def note_sections(analysis: Analysis, progress: Progress) -> list[Section]:
    return [Section(_("Note"), [*analysis.choices.note.splitlines()], is_of_other_sets=True)]


def rivals(analysis: Analysis) -> list[str]:
    """Name the models that are not in view."""
    is_of_models = analysis.predictions.task == "binary"
    return [name for name in analysis.targets if is_of_models and name != analysis.choices.target]


def judged(analysis: Analysis) -> list[str]:
    """Name the target in view, and then the other classes that get a section.

    A label with only a threshold needs none beside the table of labels.
    """
    choices, task = analysis.choices, analysis.predictions.task
    decided, names = set(analysis.decided), []
    for name, target in analysis.targets.items():
        decision = choices.decision_for(name)
        has_more = decision.review or decision.pins or choices.costs or choices.amount or choices.volume
        is_in_view = name == choices.target
        has_section = name in decided and (task != "multilabel" or has_more)
        if (is_in_view and target.has_scores) or (has_section and (is_in_view or task != "binary")):
            names.append(name)
    return sorted(names, key=lambda name: name != choices.target)


def main_sections(analysis: Analysis, progress: Progress) -> list[Section]:
    said, names = lead(analysis), judged(analysis)
    found = [_section(analysis, name, _decision(analysis, name, said)) for name in names]
    if analysis.basis.classes:
        place = int(analysis.choices.target in names)
        found[place:place] = class_sections(Overview(analysis), said)
    return found


def metric_sections(analysis: Analysis, progress: Progress) -> list[Section]:
    return [_section(analysis, name, _metrics(analysis, name)) for name in judged(analysis)]


def dot_sections(analysis: Analysis, progress: Progress) -> list[Section]:
    return [Section(_("Curves"), [dot_figure(analysis, dots_of(analysis, progress))])]


def rival_sections(analysis: Analysis, progress: Progress) -> list[Section]:
    """Where there are many, pages leave out their long tables of metrics, which text and workbooks keep."""
    found, names = [], rivals(analysis)
    for name, step in in_stages(names, progress):
        step(0)
        decision = _decision(analysis, name, [])
        section = _section(analysis, name, [*decision, *_metrics(analysis, name)])
        if len(names) > _RIVALS_IN_FULL and not analysis.choices.decision_for(name).pins:
            section = replace(section, parts=decision, in_brief=section.parts, in_full=section.parts.copy)
        found.append(section)
    return found


def curve_sections(analysis: Analysis, progress: Progress) -> list[Section]:
    parts = [*class_figures(analysis, stage(progress, 0, 0.5))]
    return [Section(_("Curves"), [*parts, *curve_figures(analysis, stage(progress, 0.5, 1))])]


def score_sections(analysis: Analysis, progress: Progress) -> list[Section]:
    return [Section(_("Curves"), [*score_figures(analysis)])]


def _decision(analysis: Analysis, name: str, said: list[str]) -> list[Part]:
    """The sentences that open the report are not repeated for the target in view."""
    lines = (paragraph(said[:2]), *said) if name == analysis.choices.target else ()
    parts = decision_parts(analysis, analysis.nearest_outcome(name))
    return [one for one in parts if not (isinstance(one, str) and any(one in line for line in lines))]


def _metrics(analysis: Analysis, name: str) -> list[Part]:
    outcome = analysis.nearest_outcome(name)
    parts = list(metric_parts(analysis, outcome))
    if outcome.decision.pins and outcome.target.has_scores:
        own = analysis.with_thresholds(replace(analysis.choices, target=name))
        parts += [_("Pinned thresholds, compared with the current one:"), threshold_tables.pin_table(own)]
    return parts


def _section(analysis: Analysis, name: str, parts: Iterable[Part]) -> Section:
    if analysis.basis.classes:
        sheet = "" if name == analysis.choices.target else _("Classes")
        return Section(_("{name} against the rest").format(name=name), [*parts], sheet=sheet)
    return Section(_("Results for {name}").format(name=analysis.title_of(name)), [*parts])
