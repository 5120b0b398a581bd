"""The user's choice of a threshold for each segment."""

import re
from dataclasses import dataclass, field

from evalgui.analysis.parsing import parse_number, refusal
from evalgui.core.ranking import FLAG_NOTHING
from evalgui.messages import N_, InputError
from evalgui.predictions.segments.grouping import MISSING_NAME

FLAG = "--segment-threshold"


@dataclass(frozen=True)
class ThresholdBy:
    column: str | None = None  # each of its values is a segment
    shares_budget: bool = False  # the goal's requirement holds for all segments together, and not for each


@dataclass(frozen=True)
class SegmentThreshold:
    segment: str
    threshold: float
    typed: str | None = field(default=None, compare=False)  # the threshold's text, until the data is read


def parse_segment_threshold(text: str) -> tuple[str | None, SegmentThreshold]:
    """Read `web=646`, or `web=646@model` for one model. Give that model too."""
    if not (parts := re.fullmatch(r"(.+)=([^=@]+)(?:@(.+))?", text, re.DOTALL)):
        template = N_("{text} is not a segment with its threshold, such as web=0.6.")
        raise refusal(text, "bad_threshold", template, FLAG)
    segment, typed, model = parts.groups()
    if segment.strip() == MISSING_NAME:
        raise InputError("bad_threshold", "Rows with no value always take the common threshold.", option=FLAG)
    number = parse_number(typed)
    return model, SegmentThreshold(segment.strip(), FLAG_NOTHING if number is None else number, typed)
