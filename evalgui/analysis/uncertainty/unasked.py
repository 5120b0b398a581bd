"""The bootstrap that the window runs without being asked, where that takes under a second."""

import math
from dataclasses import replace

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.choice_parts.uncertainty_settings import USUAL_SAMPLES

# The time is estimated from the size, and never measured, so a file gives the same numbers on any machine.
MOST_SECONDS = 1.0
# Seconds for each row up to so many. Neighbours are drawn together, so further rows cost ever less.
_SECONDS_A_ROW = {300: 1e-4, 2000: 1e-4, 100_000: 5e-6, math.inf: 2e-7}
_WHOLE_DRAWS = 2.5  # how much slower it is to draw clusters, or rows with costs of their own
_FURTHER_TARGET = 0.25  # only the target in view gets bands and what to expect


def is_bootstrap_quick(analysis: Analysis) -> bool:
    choices, rows = analysis.choices, analysis.file_in_view.predictions.size
    seconds = sum(each * min(rows, most) for most, each in _SECONDS_A_ROW.items())
    if (
        choices.roles.cluster
        or choices.amount
        or any(isinstance(cost, str) for cost in choices.costs.values())
    ):
        seconds *= _WHOLE_DRAWS
    return seconds * (1 + _FURTHER_TARGET * (len(analysis.targets) - 1)) < MOST_SECONDS


def with_unasked_bootstrap(analysis: Analysis) -> Analysis:
    """Turn the bootstrap on where it is quick, unless the user has decided.

    It goes into the choices, so that reports, projects and the printed command give the window's numbers.
    It is there to fill in the intervals, so the curves stay bare until the user asks for their bands.
    """
    settings = analysis.choices.uncertainty
    if settings.is_declined or (settings.bootstrap and not settings.is_unasked):
        return analysis
    is_wanted = analysis.file_in_view.predictions.has_labels and is_bootstrap_quick(analysis)
    if is_wanted == bool(settings.bootstrap):
        return analysis
    settings = replace(settings, bootstrap=USUAL_SAMPLES if is_wanted else None, is_unasked=is_wanted)
    figures = replace(analysis.choices.figures, band=not is_wanted)
    return analysis.with_thresholds(replace(analysis.choices, uncertainty=settings, figures=figures))
