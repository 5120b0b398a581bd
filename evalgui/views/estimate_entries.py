"""Estimates as the entries of a table."""

import math

from evalgui.analysis.estimate import Estimate
from evalgui.analysis.number_text import DOUBT, percent_text, value_text
from evalgui.messages import _
from evalgui.views.grid import Entry


def number_entry(key: str, value: float) -> Entry:
    """For a value of this quantity that has neither an interval nor a reason to be undefined."""
    return Entry(value_text(key, value), value)


def value_entry(estimate: Estimate) -> Entry:
    return Entry(estimate.text, estimate.value, estimate.note)


def limit_entries(estimate: Estimate) -> tuple[Entry, Entry]:
    """The lower and the upper limit, each as a number of its own."""
    is_doubtful = estimate.doubt is not None
    low, high = (
        Entry(text + DOUBT if is_doubtful else text, limit, estimate.note, is_doubtful)
        for text, limit in zip(estimate.limit_texts, estimate.limits or (math.nan, math.nan), strict=True)
    )
    return low, high


def interval_entry(estimate: Estimate) -> Entry:
    """Both limits in one entry, which a spreadsheet takes apart again."""
    text = estimate.interval_text or estimate.limit_texts[0]
    return Entry(text, None, estimate.note, estimate.doubt is not None, limit_entries(estimate))


def limit_headers(confidence: float) -> list[str]:
    """The headers over `limit_entries`."""
    level = percent_text(confidence)
    return [text.format(confidence=level) for text in (_("{confidence} from"), _("{confidence} to"))]
