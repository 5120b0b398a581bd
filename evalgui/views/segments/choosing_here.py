"""From a segment that only checks the thresholds, to the choices that solve them on its rows."""

from dataclasses import replace

import numpy as np

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.basis import Focus
from evalgui.analysis.choices import Choices
from evalgui.analysis.sets.set_changes import with_sets_column
from evalgui.analysis.sets.set_names import MOST_SETS
from evalgui.views.filters import Conditions, narrowed, of_segment


def can_choose_here(analysis: Analysis) -> bool:
    """A set that is held back for testing is not offered, nor are rows that no filter can pick out."""
    focus, target = analysis.basis.focus, analysis.target
    if focus is None or target is None or not target.has_scores or analysis.is_held_out:
        return False
    return _can_be_a_set(focus, analysis.choices) or bool(_conditions(focus))


def choosing_here(analysis: Analysis) -> Choices:
    """Make the segment the set that is chosen on, which keeps the others to judge; or else filter to it."""
    focus, choices = analysis.basis.focus, replace(analysis.choices, segment=None)
    assert focus is not None
    if _can_be_a_set(focus, choices):
        column, name = focus.partition.segments.column, focus.partition.names[focus.segment]
        return with_sets_column(choices, column, name)
    return choices.with_filter(narrowed(choices.roles.where, _conditions(focus)))


def _can_be_a_set(focus: Focus, choices: Choices) -> bool:
    segments = focus.partition.segments
    is_plain = segments.grouping == "values" and not (segments.merged or segments.crossing or segments.shared)
    is_plain &= not segments.where
    return is_plain and choices.sets.column is None and len(segments.names) <= MOST_SETS


def _conditions(focus: Focus) -> Conditions:
    segments, name = focus.partition.segments, focus.partition.names[focus.segment]
    if segments.shared is None:
        return of_segment(segments, name).only
    # Leaving the other segments out keeps all the shared rows, unless some have those segments' values.
    rows = focus.whole.predictions
    codes = segments.of(rows)[rows.actual == (segments.shared == "positives")]
    others = [of_segment(segments, other).without for other in segments.names if other != name]
    if not all(others) or not np.isin(codes, [focus.segment, len(segments.names)]).all():
        return ()
    return narrowed((), tuple(condition for conditions in others for condition in conditions))
