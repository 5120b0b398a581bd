"""Calibration, net benefit and lift in a report."""

from evalgui.messages import Message
from evalgui.model.analysis import Analysis
from evalgui.progress import Progress
from evalgui.report.json_values import Json
from evalgui.report.parts import Section


def sections(analysis: Analysis, progress: Progress) -> list[Section]:
    return []


def add_json(analysis: Analysis, report: Json, progress: Progress) -> None:
    pass


def notices(analysis: Analysis) -> list[Message]:
    return []
