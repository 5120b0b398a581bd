"""The chance that a study succeeds, against its size."""

import numpy as np

from evalgui.analysis.planning.study_plan import StudyPlan
from evalgui.messages import _
from evalgui.views.plot import Axis, Plot, Series

_MOST_POINTS = 600
_POINTS_IF_LARGE, _LARGE = 50, 2000  # the teeth of so large a study cannot be seen, and each point is slow


def _planned(plan: StudyPlan) -> list[int]:
    return sorted({plan.count, plan.advised_count, plan.count_for_power or plan.count})


def power_curve(plan: StudyPlan, points: int = _MOST_POINTS) -> dict[int, float]:
    """Give the chance at counts up to well past the planned ones. A small study has every tooth."""
    planned = _planned(plan)
    points = min(points, _POINTS_IF_LARGE) if max(planned) > _LARGE else points
    counts = np.linspace(2, max(1.5 * max(planned), 10), points).round().astype(int)
    return {count: plan.study.chance(count) for count in sorted({*counts.tolist(), *planned})}


def power_plot(plan: StudyPlan) -> Plot:
    curve = power_curve(plan)
    planned, last = _planned(plan), max(curve)
    series = [
        Series(np.array([0, last]), np.full(2, plan.values["power"]), "guide", "dashed"),
        Series(np.array([*curve]), np.array([*curve.values()]), meaning=_("Power")),
        Series(
            np.array(planned), np.array([curve[n] for n in planned]), "ink", "dots", meaning=_("Sample size")
        ),
    ]
    counted = _("Number of negatives") if plan.study.side else _("Number of positives")
    power = _("Power by the formula") if plan.count_for_interval else _("Power")
    return Plot(Axis(counted, (0, last)), Axis(power, is_rate=True), series)
