"""The rows that one segment has lost."""

from dataclasses import dataclass

import numpy as np

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.segments.results import partition_of
from evalgui.analysis.subsets.partition import shown_name
from evalgui.messages import _, quoted
from evalgui.predictions.left_out import WEIGHTLESS
from evalgui.predictions.predictions import Predictions
from evalgui.views.rows.selections import NoticeRows


@dataclass(frozen=True, eq=False)
class LeftOutRows(NoticeRows):
    segment: str
    whole: Predictions

    def title(self, analysis: Analysis) -> str:
        return _("Left out in {name}").format(name=quoted(shown_name(self.segment)))

    def applies(self, analysis: Analysis) -> bool:
        return _judged_rows(analysis) is self.whole


def _judged_rows(analysis: Analysis) -> Predictions:
    whole = analysis.whole
    return whole.target.subject.predictions if whole.target else whole.predictions


def left_out_rows(analysis: Analysis, segment: str) -> LeftOutRows:
    partition, whole = partition_of(analysis.whole), _judged_rows(analysis)
    reasons = partition.left_out_in(partition.names.index(segment), whole)
    lost = [one.rows for one in reasons if one.why is not WEIGHTLESS]
    return LeftOutRows(np.sort(np.concatenate(lost)), segment, whole)
