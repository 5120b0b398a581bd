"""The further parts of a report. A new one is a module with these two functions, and a line here."""

from typing import Protocol

from evalgui.analysis.analysis import Analysis
from evalgui.messages import Message
from evalgui.progress import Progress
from evalgui.report.chapters import calibration, comparison, segments, tally, uncertainty
from evalgui.report.json_values import Json
from evalgui.report.parts import Section
from evalgui.views.notices import all_notices
from evalgui.views.uncertainty.doubts import doubts


class Chapter(Protocol):
    def sections(self, analysis: Analysis, progress: Progress) -> list[Section]: ...

    def add_json(self, analysis: Analysis, report: Json, progress: Progress) -> None: ...


CHAPTERS: tuple[Chapter, ...] = (uncertainty, comparison, segments, calibration, tally)


def report_notices(analysis: Analysis) -> list[Message]:
    """Calibration adds none: what qualifies its figures stands beside them, and concerns nothing else."""
    found = [*(notice.message for notice in all_notices(analysis)), *doubts(analysis)]
    return [*found, *comparison.notices(analysis), *segments.notices(analysis), *tally.notices(analysis)]
