"""The bootstrap that the window runs without being asked, where that takes under a second."""

from dataclasses import replace

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.uncertainty_settings import USUAL_SAMPLES

# The time is estimated from the size, and never measured, so a file gives the same numbers on any machine.
MOST_SECONDS = 1.0
_SECONDS_A_TARGET = 0.03
_SECONDS_A_STEP, _MOST_STEPS = 1e-4, 1500  # beyond so many rows, neighbours are drawn together
_SECONDS_A_ROW = 1e-6


def is_bootstrap_quick(analysis: Analysis) -> bool:
    rows = analysis.file_in_view.predictions.size
    each = _SECONDS_A_TARGET + _SECONDS_A_STEP * min(rows, _MOST_STEPS) + _SECONDS_A_ROW * rows
    return len(analysis.targets) * each < MOST_SECONDS


def with_unasked_bootstrap(analysis: Analysis) -> Analysis:
    """Turn the bootstrap on where it is quick, unless the user has decided.

    It goes into the choices, so that reports, projects and the printed command give the window's numbers.
    """
    settings = analysis.choices.uncertainty
    if settings.is_declined or (settings.bootstrap and not settings.is_unasked):
        return analysis
    is_wanted = analysis.file_in_view.predictions.has_labels and is_bootstrap_quick(analysis)
    if is_wanted == bool(settings.bootstrap):
        return analysis
    settings = replace(settings, bootstrap=USUAL_SAMPLES if is_wanted else None, is_unasked=is_wanted)
    return analysis.with_thresholds(replace(analysis.choices, uncertainty=settings))
