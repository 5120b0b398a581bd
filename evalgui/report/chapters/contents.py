"""The chapters that add to the JSON report and to the notices. `report/sections.py` has what is read."""

from typing import Protocol

from evalgui.analysis.analysis import Analysis
from evalgui.messages import Message
from evalgui.progress import Progress
from evalgui.report.chapters import (
    calibration,
    class_comparison,
    combination,
    comparison,
    corrections,
    folds,
    ratios,
    refresh,
    score_bands,
    segment_thresholds,
    segments,
    sets,
    swaps,
    tally,
    uncertainty,
    weak_spots,
)
from evalgui.report.json_values import Json
from evalgui.views.notices import all_notices


class Chapter(Protocol):
    def add_json(self, analysis: Analysis, report: Json, progress: Progress) -> None: ...


CHAPTERS: tuple[Chapter, ...] = (
    refresh,
    corrections,
    sets,
    uncertainty,
    combination,
    comparison,
    swaps,
    class_comparison,
    folds,
    segments,
    segment_thresholds,
    ratios,
    calibration,
    score_bands,
    weak_spots,
    tally,
)
_WITH_NOTICES = (refresh, sets, uncertainty, comparison, folds, segments, ratios, tally)
_NEED_LABELS: tuple[Chapter, ...] = (
    weak_spots,
    uncertainty,
    comparison,
    class_comparison,
    folds,
    segments,
    calibration,
)


def chapters_of(analysis: Analysis) -> list[Chapter]:
    return [one for one in CHAPTERS if analysis.predictions.has_labels or one not in _NEED_LABELS]


def report_notices(analysis: Analysis) -> list[Message]:
    own = [notice.message for notice in all_notices(analysis)]
    chapters = (one for one in _WITH_NOTICES if one in chapters_of(analysis))
    return [*own, *(message for chapter in chapters for message in chapter.notices(analysis))]
