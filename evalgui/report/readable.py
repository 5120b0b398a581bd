"""What a readable report says, apart from how it is laid out."""

from dataclasses import replace

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.choice_parts.figure_style import curve_key
from evalgui.analysis.number_text import using_places, usual_places
from evalgui.messages import _, paragraph
from evalgui.progress import Progress, in_stages, stage, unwatched
from evalgui.report.chapters.example_rows import example_rows
from evalgui.report.chapters.lead import lead, notices_in_place, rows_sentence
from evalgui.report.chapters.paper_forms import opening
from evalgui.report.chapters.record import methods, record, short_record
from evalgui.report.chapters.uncertainty import tuning_caution
from evalgui.report.parts import Report, Section
from evalgui.report.sections import asked_for, chosen_sections, is_paper, section_keys
from evalgui.views import wording
from evalgui.views.manuscript.paper_figures import for_paper, nameable
from evalgui.views.plot import Figure, HeatFigure
from evalgui.views.sets.captions import captioned


def results(
    analysis: Analysis, progress: Progress = unwatched, include_rows: int = 0, with_figures: bool = False
) -> Report:
    """The decision and its numbers. A terminal gets only this, since its notices go to standard error."""
    kinds = [kind for kind in chosen_sections(analysis, with_figures) if with_figures or not kind.is_drawn]
    keys = section_keys(asked_for(analysis.choices.report.sections))
    found: list[Section] = []
    for kind, step in in_stages(kinds, stage(progress, 0, 0.9)):
        step(0)
        earlier = {one.title: index for index, one in enumerate(found)}
        for section in kind.write(analysis, step) if kind.write else ():
            if section.title in earlier:
                found[earlier[section.title]] = found[earlier[section.title]].joined(section)
            else:
                found.append(replace(section, rank=keys.index(kind.key)))
    found += example_rows(analysis, include_rows, stage(progress, 0.9, 1))
    found = [_with_set_named(one, analysis) for one in found if one.parts]
    if with_figures:
        found = [_with_figures_styled(one, analysis) for one in found]
    name, title = analysis.basis.table.name, analysis.choices.report.title.strip()
    if with_figures and is_paper(analysis):
        return Report(title or name, opening(analysis, stage(progress, 1, 1)), name if title else "", found)
    about = [
        name if title else "",
        wording.data_summary(analysis),
        wording.columns_used(analysis.predictions),
    ]
    return Report(title or name, lead(analysis), " · ".join(map(str, filter(None, about))), found)


def whole_report(
    analysis: Analysis, progress: Progress = unwatched, include_rows: int = 0, with_figures: bool = False
) -> Report:
    """The results, with the notices, the methods and the record. It holds no date and no folder's name."""
    on_paper = with_figures and is_paper(analysis)
    with using_places(analysis.choices.report.table_places if on_paper else usual_places()):
        return _whole_report(analysis, progress, include_rows, with_figures)


def _whole_report(analysis: Analysis, progress: Progress, include_rows: int, with_figures: bool) -> Report:
    report = results(analysis, stage(progress, 0, 0.8), include_rows, with_figures)
    is_one_page = with_figures and not include_rows and analysis.choices.report.is_one_page
    doubts, others = notices_in_place(analysis)
    sections = [*report.sections]
    if others:
        sections.append(Section(_("Notices"), [*others]))
    if "methods" in (keys := {kind.key for kind in chosen_sections(analysis, with_figures)} - {"record"}):
        sections.append(Section(_("Methods"), [*methods(analysis, report.sections, keys)], sheet=_("Record")))
    is_dense, last = is_one_page and "summary" in keys, stage(progress, 0.8, 1)
    facts = short_record(analysis, last, has_command=not is_dense) if is_one_page else record(analysis, last)
    sections.append(Section(_("Record"), [facts], sheet=_("Record")))
    said = [*report.lead, *([] if with_figures and is_paper(analysis) else rows_sentence(analysis))]
    if is_one_page:  # it has no section on uncertainty
        said += tuning_caution(analysis)
    if is_dense:
        said[1:] = [paragraph(said[1:])]
    return replace(
        report, lead=said, sections=sections, doubts=doubts, is_one_page=is_one_page, is_dense=is_dense
    )


def unused_curve_names(analysis: Analysis) -> list[str]:
    """Give the keys of the names that the user gave, and that no figure of the report has."""
    if not (names := analysis.choices.figures.names):
        return []
    parts = (part for one in results(analysis, with_figures=True).sections for part in one.parts)
    entries = [entry for part in parts if isinstance(part, Figure) for entry in nameable(part)]
    # A curve that is known only by its name has the new one by now.
    keys = {entry.key for entry in entries}
    return [
        one.key
        for one in names
        if one.key not in keys and not (one.key.startswith("curve:") and curve_key(None, one.name) in keys)
    ]


def _with_figures_styled(section: Section, analysis: Analysis) -> Section:
    parts = [
        for_paper(one, analysis) if isinstance(one, Figure | HeatFigure) else one for one in section.parts
    ]
    return replace(section, parts=parts)


def _with_set_named(section: Section, analysis: Analysis) -> Section:
    """Figures are often copied out of a report, so each says it too."""
    if section.is_of_other_sets:
        return section
    parts = [
        replace(one, title=captioned(one.title, analysis)) if isinstance(one, Figure | HeatFigure) else one
        for one in section.parts
    ]
    return replace(section, title=captioned(section.title, analysis), parts=parts)
