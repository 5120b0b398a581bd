"""The sections for a paper: the results in words, the flow of the counts, and the table."""

from evalgui.analysis.analysis import Analysis
from evalgui.messages import _, field, paragraph
from evalgui.progress import Progress
from evalgui.report.parts import Part, Section, SmallPrint
from evalgui.views.grid import doubt_legend
from evalgui.views.manuscript.flow import flows
from evalgui.views.manuscript.paper_table import paper_table
from evalgui.views.manuscript.results_text import results_paragraphs


def _section(analysis: Analysis, title: str, parts: list[Part], tables: list[Part] | None = None) -> Section:
    return Section(
        title,
        parts,
        sheet=_("For a paper"),
        in_brief=tables,
        in_full=(lambda: tables) if tables else None,
        is_of_other_sets=True,
        is_in_terminal=bool(analysis.choices.report.sections) or (field() == "medicine" and not tables),
    )


def text_sections(analysis: Analysis, progress: Progress) -> list[Section]:
    return [_section(analysis, _("Results in words"), [*results_paragraphs(analysis, progress)])]


def table_sections(analysis: Analysis, progress: Progress) -> list[Section]:
    grid, notes = paper_table(analysis, progress)
    said = paragraph(note for note in notes if note != doubt_legend())  # every writer adds that itself
    return [_section(analysis, _("Diagnostic performance"), [grid, SmallPrint(said)])]


def flow_sections(analysis: Analysis, progress: Progress) -> list[Section]:
    found = flows(analysis, progress)
    figures: list[Part] = [one.figure() for one in found]
    return [_section(analysis, _("Flow of the counts"), figures, [one.grid() for one in found])]
