"""What a readable report says, and in which order, apart from how it is laid out."""

from collections.abc import Iterator
from dataclasses import replace

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.overview import Overview
from evalgui.messages import _, paragraph
from evalgui.progress import Progress, in_stages, stage, unwatched
from evalgui.report.chapters.classes import class_figures, class_sections
from evalgui.report.chapters.contents import chapters_of, report_notices
from evalgui.report.chapters.decision import decision_parts, target_figures
from evalgui.report.chapters.example_rows import example_rows
from evalgui.report.chapters.lead import lead
from evalgui.report.chapters.record import methods, record
from evalgui.report.parts import Part, Report, Section
from evalgui.views import threshold_tables, wording
from evalgui.views.plot import Figure, HeatFigure
from evalgui.views.sets.captions import captioned


def results(
    analysis: Analysis, progress: Progress = unwatched, include_rows: int = 0, with_figures: bool = False
) -> Report:
    """The decision and its numbers. A terminal gets only this, since its notices go to standard error."""
    opening, in_view, note = lead(analysis), analysis.choices.target, analysis.choices.note
    names = list(_judged(analysis))
    found = [_target_section(analysis, name, opening) for name in names if name == in_view]
    if analysis.basis.classes:
        found += class_sections(Overview(analysis), opening)
    found += [_target_section(analysis, name, opening) for name in names if name != in_view]
    if with_figures:
        figures: list[Part] = [*class_figures(analysis, stage(progress, 0, 0.1))]
        if figures := [*figures, *target_figures(analysis, stage(progress, 0.1, 0.2))]:
            # Straight after the numbers of the model in view, before those of its rivals.
            rivals = len(names) - 1 if analysis.predictions.task == "binary" else 0
            found.insert(len(found) - rivals, Section(_("Curves"), figures))
    for chapter, step in in_stages(chapters_of(analysis), stage(progress, 0.2, 0.9)):
        found += chapter.sections(analysis, step)
    found += example_rows(analysis, include_rows, stage(progress, 0.9, 1))
    found = [one if one.is_of_other_sets else _with_set_named(one, analysis) for one in found]
    if note.strip():
        found.insert(0, Section(_("Note"), [*note.splitlines()]))
    about = f"{wording.data_summary(analysis)} · {wording.columns_used(analysis.predictions)}"
    return Report(analysis.basis.table.name, opening, about, found)


def whole_report(
    analysis: Analysis, progress: Progress = unwatched, include_rows: int = 0, with_figures: bool = False
) -> Report:
    """The results, then the notices, the methods and the record. It holds no date and no folder's name."""
    report = results(analysis, stage(progress, 0, 0.8), include_rows, with_figures)
    notices: list[Part] = [*dict.fromkeys(map(str, report_notices(analysis)))]
    closing = [
        Section(_("Notices"), notices),
        Section(_("Methods"), [methods(analysis, report.sections)], sheet=_("Record")),
        Section(_("Record"), [record(analysis, stage(progress, 0.8, 1))], sheet=_("Record")),
    ]
    warning = _("Read the notices below before relying on these numbers.")
    sections = [one for one in (*report.sections, *closing) if one.parts]
    return replace(report, sections=sections, warning=warning if notices else "")


def _with_set_named(section: Section, analysis: Analysis) -> Section:
    """Figures are often copied out of a report, so each says it too."""
    parts = [
        replace(one, title=captioned(one.title, analysis)) if isinstance(one, Figure | HeatFigure) else one
        for one in section.parts
    ]
    return replace(section, title=captioned(section.title, analysis), parts=parts)


def _judged(analysis: Analysis) -> Iterator[str]:
    """Name the targets that get a section. A label with only a threshold needs none beside the table."""
    choices, decided = analysis.choices, set(analysis.decided)
    for name, target in analysis.targets.items():
        decision = choices.decision_for(name)
        has_more = decision.review or decision.pins or choices.costs or choices.volume
        is_in_view = name == choices.target and target.has_scores
        if is_in_view or (name in decided and (analysis.predictions.task != "multilabel" or has_more)):
            yield name


def _target_section(analysis: Analysis, name: str, said: list[str]) -> Section:
    outcome, is_in_view = analysis.nearest_outcome(name), name == analysis.choices.target
    parts = list(decision_parts(analysis, outcome))
    if is_in_view:
        lines = paragraph(said[:2]), *said
        parts = [one for one in parts if not (isinstance(one, str) and any(one in line for line in lines))]
    if outcome.decision.pins and outcome.target.has_scores:
        own = analysis.with_thresholds(replace(analysis.choices, target=name))
        parts += [_("Pinned thresholds, compared with the current one:"), threshold_tables.pin_table(own)]
    if analysis.basis.classes:
        return Section(
            _("{name} against the rest").format(name=name), parts, sheet="" if is_in_view else _("Classes")
        )
    return Section(_("Results for {name}").format(name=analysis.title_of(name)), parts)
