"""The reliability diagram and the decision curve."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.assessment import Assessment, why_no_probabilities
from evalgui.analysis.choice_parts.banding import Binning
from evalgui.analysis.estimate import Estimate
from evalgui.analysis.number_text import decimal_text, percent_text, rate_text
from evalgui.analysis.outcome import Outcome
from evalgui.core.arrays import Floats
from evalgui.core.calibration.benefit import decision_curve, net_benefit
from evalgui.core.calibration.reliability import level_of_fraction, probability
from evalgui.core.curves import Curve
from evalgui.core.ranking import Cut, Ranking
from evalgui.core.uncertainty.interval import Interval
from evalgui.messages import _
from evalgui.views.grid import Entry, Grid, limit_entries, limit_headers, number_entry
from evalgui.views.plot import Axis, Marker, Plot, Series, band, doubtful_whiskers, whiskers
from evalgui.views.score_plots import line_markers

RISK_STEPS = 1000  # of the drawn decision curve, and of a threshold dragged along it
_LISTED_PERCENTS = (1, 2, 5, 10, 20, 30, 40, 50, 60, 70, 80, 90)


def bin_points(assessment: Assessment, binning: Binning) -> Curve:
    points = [(one.high, one.predicted, one.observed) for one, _limits in assessment.bins(binning)]
    return Curve(*np.array(points).T)


def reliability_plot(assessment: Assessment, binning: Binning = "width") -> Plot:
    points = bin_points(assessment, binning)
    low, high = np.array([limits[:2] for _one, limits in assessment.bins(binning)]).T
    in_doubt = np.array([limits.caveat is not None for _one, limits in assessment.bins(binning)])
    # With rare positives, bins of equal count all lie in one corner.
    reach = float(np.nanmax([points.x, points.y, high]))
    top = 1.0 if binning == "width" or not reach else min(1.1 * reach, 1.0)
    joined = [Series(points.x, points.y, 0, "faint", meaning=_("Line through the dots"))]
    series = (
        ideal_line(top),
        *(smooth_series(assessment, 1, _("smooth")) or joined),
        whiskers(points.x[~in_doubt], low[~in_doubt], high[~in_doubt]),
        *doubtful_whiskers(points.x[in_doubt], low[in_doubt], high[in_doubt]),
        Series(points.x, points.y, 0, "dots", _("observed")),
    )
    return Plot(*reliability_axes(top), series)


def smooth_series(assessment: Assessment, colour: int, name: str, pattern: int | None = None) -> list[Series]:
    """The smooth curve over its band, or nothing. A band in doubt says so in the legend."""
    if (curve := assessment.smooth()) is None:
        return []
    shade = _band(assessment, curve.predicted, curve.low, curve.high, colour)
    name = _("{name} (band may be too narrow)").format(name=name) if curve.caveat else name
    return [shade, Series(curve.predicted, curve.observed, colour, "line", name, pattern=pattern)]


def _band(assessment: Assessment, x: Floats, low: Floats, high: Floats, colour: int) -> Series:
    meaning = _("{confidence} band, pointwise").format(confidence=percent_text(assessment.confidence))
    return replace(band(x, low, high, colour), meaning=meaning)


def ideal_line(top: float) -> Series:
    ends = np.array([0.0, top])
    return Series(ends, ends, "guide", "dashed", _("ideal"))


def reliability_axes(top: float) -> tuple[Axis, Axis]:
    across = Axis(_("Predicted probability"), (0, top), is_rate=True)
    return across, Axis(_("Observed share"), (0, top), is_rate=True)


def _in_reach(values: Floats, floor: float) -> Floats:
    """Points far below the plot are left out, not moved, since the drawn points can be exported."""
    is_near = np.convolve(values >= floor, np.ones(3), "same") > 0
    return np.where(is_near, values, np.nan)


def benefit_lines(ranking: Ranking) -> tuple[Floats, Floats, Floats]:
    """Give the risks to draw, and the net benefit of the model and of treating all at each."""
    curve, floor = decision_curve(ranking, RISK_STEPS), -100 * (ranking.prevalence or 0.1)
    model, treat_all = (np.append(ranking.prevalence, values) for values in (curve.model, curve.treat_all))
    return np.append(0.0, curve.risks), _in_reach(model, floor), _in_reach(treat_all, floor)


def benefit_plot(series: Sequence[Series], prevalence: float) -> Plot:
    """Add treating none, and axes that suit the models' lines and the highest `prevalence` among them."""
    # Nothing beats catching every positive, and treating all soon falls far below zero.
    best = prevalence or 0.1
    # A model that does harm stays in sight. Near a risk of 1 a single false alarm would set the scale.
    lowest = min(np.nanmin(one.y[one.x <= 0.9]) for one in series if one.style == "line")
    bottom = float(np.clip(1.1 * lowest, -best, -0.25 * best))
    nobody = Series(np.array([0.0, 1.0]), np.zeros(2), "ink", "dashed", _("treat none"))
    across = Axis(_("Threshold probability"), is_rate=True)
    return Plot(across, Axis(_("Net benefit"), (bottom, 1.05 * best)), (nobody, *series))


def models_beside(analysis: Analysis) -> list[str]:
    """The models that can share a decision curve: those with probabilities for the very same rows."""
    if analysis.predictions.task != "binary" or analysis.predictions.has_own_rows:
        return []
    names = [name for name, target in analysis.targets.items() if not why_no_probabilities(analysis, target)]
    return names if len(names) > 1 else []


def decision_plot(ranking: Ranking, assessment: Assessment | None = None) -> Plot:
    """Plot one model. With its `assessment`, it gets a band."""
    risks, model, treat_all = benefit_lines(ranking)
    series = [Series(risks, treat_all, 1, "thin", _("treat all")), *_benefit_band(assessment, 0)]
    return benefit_plot([*series, Series(risks, model, 0, "line", _("model"))], ranking.prevalence)


def models_decision_plot(analysis: Analysis, assessment: Assessment | None = None) -> Plot:
    """Plot `models_beside`, each in its usual colour. The model in view is last, and may get a band."""
    colours, in_view, series = list(analysis.targets), analysis.choices.target, []
    ranking = analysis.targets[models_beside(analysis)[0]].ranking  # they all have the same mix
    for name in sorted(models_beside(analysis), key=lambda name: name == in_view):
        colour, (risks, model, treat_all) = colours.index(name), benefit_lines(analysis.targets[name].ranking)
        series += _benefit_band(assessment, colour) if name == in_view else []
        series.append(Series(risks, model, colour, "line", analysis.title_of(name), pattern=colour))
    return benefit_plot(
        [Series(risks, treat_all, "guide", "thin", _("treat all")), *series], ranking.prevalence
    )


def _benefit_band(assessment: Assessment | None, colour: int) -> list[Series]:
    """The band ends where the model treats nobody. Past that it would only show the odds growing."""
    if assessment is None:
        return []
    curve = decision_curve(assessment.ranking)
    treats = curve.levels <= assessment.ranking.highest_level
    low, high = np.array([one[:2] for one in assessment.benefit_intervals()])[treats].reshape(-1, 2).T
    return [_band(assessment, curve.risks[treats], low, high, colour)] if np.isfinite(low).any() else []


def decision_markers(outcome: Outcome) -> list[Marker]:
    ranking = outcome.target.ranking

    def place(threshold: float) -> float:
        return 1.0 if math.isnan(threshold) else min(max(risk_at(ranking, threshold), 0.0), 1.0)

    return line_markers(outcome, place)


def risk_at(ranking: Ranking, threshold: float) -> float:
    return float(probability(ranking, ranking.turn(threshold)))


def threshold_at(ranking: Ranking, risk: float) -> float:
    steps = round(min(max(risk, 0.0), 1.0) * RISK_STEPS)
    return float(ranking.turn(level_of_fraction(ranking, steps, RISK_STEPS)))


def benefits_at(ranking: Ranking, threshold: float) -> tuple[float, float]:
    """Return the net benefit of the model and of treating all; NaN unless 0 ≤ the risk < 1."""
    risk = risk_at(ranking, threshold)
    if not 0 <= risk < 1:
        return math.nan, math.nan
    model, everyone = ranking.counts(threshold), ranking.counts_at(Cut(0, 0))
    return float(net_benefit(model, risk)), float(net_benefit(everyone, risk))


def benefit_text(ranking: Ranking, threshold: float, interval: Interval | None = None) -> str:
    model, treat_all = benefits_at(ranking, threshold)
    if math.isnan(model):
        return _("Net benefit needs a threshold probability from 0 to under 1.")
    estimate = Estimate("net_benefit", model, interval=interval)
    return _("At the threshold the net benefit is {model}, against {all} for treating all.").format(
        model=estimate.text_with_interval if estimate.limits else decimal_text(model),
        all=decimal_text(treat_all),
    )


def benefit_table(assessment: Assessment) -> Grid:
    curve, intervals = decision_curve(assessment.ranking), assessment.benefit_intervals()
    rows = []
    for index in (percent - 1 for percent in _LISTED_PERCENTS):
        risk, model, treat_all = (float(values[index]) for values in curve[:3])
        own, *others = (number_entry("net_benefit", value) for value in (model, treat_all, 0.0))
        limits = limit_entries(Estimate("net_benefit", model, interval=intervals[index]))
        rows.append([Entry(rate_text(risk, 2), risk), own, *limits, *others])
    own_headers = [_("Model"), *limit_headers(assessment.confidence)]
    return Grid([_("Threshold probability"), *own_headers, _("Treat all"), _("Treat none")], rows)
