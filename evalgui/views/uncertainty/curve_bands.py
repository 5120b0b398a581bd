"""The bootstrap's bands around the ROC and precision–recall curves."""

import math
from dataclasses import replace

from evalgui.analysis.number_text import percent_text
from evalgui.analysis.subject import CurveKind
from evalgui.analysis.target import Target
from evalgui.analysis.uncertainty.interval_sample import evidence_of
from evalgui.core.uncertainty.bands import curve_bands
from evalgui.core.uncertainty.unseen import unseen_of_classes
from evalgui.core.uncertainty.whole_draws import Plan
from evalgui.messages import _
from evalgui.progress import Progress, unwatched
from evalgui.views.plot import Plot, Series, band


def curve_bands_of(target: Target, plan: Plan, progress: Progress = unwatched) -> dict[CurveKind, Series]:
    """Return the band of each curve, or none where a class has too few cases."""
    sample, prevalence = evidence_of(target, progress)
    if math.isnan(target.areas.roc_auc) or sample.fewest_cases < 2:
        return {}
    bands = target.memo(("bands", plan), lambda: curve_bands(sample, prevalence, plan, progress))
    name = _("{confidence} band, pointwise").format(confidence=percent_text(plan.confidence))
    if sample.grave_caveat or any(unseen_of_classes(sample, plan.confidence)):
        name = _("{confidence} band, in doubt").format(confidence=percent_text(plan.confidence))
    return {"roc": band(*bands["roc"], name=name), "pr": band(*bands["pr"], name=name)}


def with_band(plot: Plot, series: Series | None) -> Plot:
    """Add a band in the colour of the plot's own curve, which is its last series."""
    if series is None or not plot.series:
        return plot
    return replace(plot, series=(*plot.series, replace(series, colour=plot.series[-1].colour)))
