"""The reliability diagram and the decision curve."""

import math

import numpy as np

from evalgui.analysis.assessment import Assessment, Binning
from evalgui.analysis.number_text import decimal_text, rate_text
from evalgui.analysis.outcome import Outcome
from evalgui.core.arrays import Floats
from evalgui.core.calibration.benefit import decision_curve, net_benefit
from evalgui.core.calibration.reliability import level_of_fraction, probability
from evalgui.core.curves import Curve
from evalgui.core.ranking import Cut, Ranking
from evalgui.messages import _
from evalgui.views.grid import Entry, Grid, number_entry
from evalgui.views.plot import Axis, Marker, Plot, Series, doubtful_whiskers, whiskers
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
    series = (
        ideal_line(top),
        whiskers(points.x[~in_doubt], low[~in_doubt], high[~in_doubt]),
        *doubtful_whiskers(points.x[in_doubt], low[in_doubt], high[in_doubt]),
        Series(points.x, points.y, 0, "faint", meaning=_("Line through the dots")),
        Series(points.x, points.y, 0, "dots", _("observed")),
    )
    return Plot(*reliability_axes(top), series)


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


def decision_plot(ranking: Ranking) -> Plot:
    curve = decision_curve(ranking, RISK_STEPS)
    # Nothing beats catching every positive, and treating all soon falls far below zero.
    best = ranking.prevalence or 0.1
    risks = np.append(0.0, curve.risks)
    model, treat_all = (_in_reach(np.append(ranking.prevalence, values), -100 * best) for values in curve[1:])
    series = (
        Series(np.array([0.0, 1.0]), np.zeros(2), "ink", "dashed", _("treat none")),
        Series(risks, treat_all, 1, "thin", _("treat all")),
        Series(risks, model, 0, "line", _("model")),
    )
    # A model that does harm stays in sight. Near a risk of 1 a single false alarm would set the scale.
    bottom = float(np.clip(1.1 * np.nanmin(model[risks <= 0.9]), -best, -0.25 * best))
    across = Axis(_("Threshold probability"), is_rate=True)
    return Plot(across, Axis(_("Net benefit"), (bottom, 1.05 * best)), series)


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


def benefit_text(ranking: Ranking, threshold: float) -> str:
    model, treat_all = benefits_at(ranking, threshold)
    if math.isnan(model):
        return _("Net benefit needs a threshold probability from 0 to under 1.")
    return _("At the threshold the net benefit is {model}, against {all} for treating all.").format(
        model=decimal_text(model), all=decimal_text(treat_all)
    )


def benefit_table(ranking: Ranking) -> Grid:
    curve = decision_curve(ranking)
    rows = []
    for percent in _LISTED_PERCENTS:
        risk, model, treat_all = (float(values[percent - 1]) for values in curve)
        benefits = (number_entry("net_benefit", value) for value in (model, treat_all, 0.0))
        rows.append([Entry(rate_text(risk, 2), risk), *benefits])
    return Grid([_("Threshold probability"), _("Model"), _("Treat all"), _("Treat none")], rows)
