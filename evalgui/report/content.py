"""What a readable report says, apart from how it is laid out."""

from evalgui.messages import _
from evalgui.model import wording
from evalgui.model.analysis import Analysis
from evalgui.model.overview import Overview
from evalgui.progress import Progress, unwatched
from evalgui.report.chapters import CHAPTERS
from evalgui.report.classes import class_sections
from evalgui.report.decision import decision_parts
from evalgui.report.parts import Section


def sections(analysis: Analysis, progress: Progress = unwatched) -> list[Section]:
    table = analysis.basis.table
    about = [
        wording.data_summary(analysis),
        str(wording.columns_used(analysis.predictions)),
        *map(str, table.remarks),
    ]
    found = [Section(table.name, list(about))]
    if analysis.basis.classes:
        found += class_sections(Overview(analysis))
    for name in analysis.decided:
        # The table of labels says it all, unless a label has more to it than a threshold.
        outcome = analysis.outcome_of(name)
        if (
            analysis.predictions.task != "multilabel"
            or outcome.review
            or outcome.cost
            or analysis.choices.volume
        ):
            title = name if not analysis.basis.classes else _("{name} against the rest").format(name=name)
            found.append(Section(title, list(decision_parts(analysis, outcome))))
    return [*found, *(section for chapter in CHAPTERS for section in chapter.sections(analysis, progress))]
