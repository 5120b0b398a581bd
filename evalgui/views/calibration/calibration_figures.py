"""The figures of calibration, each with its meaning."""

import math

from evalgui.analysis.assessment import Assessment
from evalgui.analysis.estimate import Estimate
from evalgui.analysis.number_text import value_text
from evalgui.analysis.quantities import meaning_of
from evalgui.core.calibration.reliability import base_rate_losses
from evalgui.messages import Message, _
from evalgui.views.grid import Entry, Grid, limit_entries, limit_headers, value_entry

FIGURES = ("brier", "log_loss", "slope", "intercept", "observed_expected")
_NONE_EXPECTED = Message("none_expected", "Every probability is 0, so no positives are expected.")
_FITTED_PLACES = 7  # the fit is no more exact than this, so a perfect intercept reads as 0


def loss_estimates(assessment: Assessment) -> list[Estimate]:
    losses = assessment.losses()
    return [
        Estimate("brier", losses.brier),
        Estimate("log_loss", losses.log_loss, assessment.why_no_log_loss),
    ]


def calibration_estimates(assessment: Assessment) -> list[Estimate]:
    """Return an estimate for each of `FIGURES`, in that order."""
    (fit, intervals), means = assessment.fit(), assessment.means()
    brier, log_loss = loss_estimates(assessment)
    found = [brier._replace(interval=means.intervals["brier"]), log_loss]
    for key, fitted in (("slope", fit.slope), ("intercept", fit.intercept)):
        found.append(Estimate(key, round(fitted.value, _FITTED_PLACES), fitted.reason, intervals[key]))
    value, key = means.observed_expected, "observed_expected"
    return [*found, Estimate(key, value, _NONE_EXPECTED if math.isnan(value) else None, means.intervals[key])]


def findings(assessment: Assessment) -> list[str]:
    """Say in words which of the average and the slope has an interval that leaves out its ideal of 1."""
    meanings = {
        "observed_expected": (
            _("The probabilities seem too high on average."),
            _("The probabilities seem too low on average."),
        ),
        "slope": (
            _("The probabilities seem too extreme: the slope is under 1."),
            _("The probabilities seem too cautious: the slope is over 1."),
        ),
    }
    limits = {one.key: one.limits for one in calibration_estimates(assessment)}
    found = []
    for key, (under, over) in meanings.items():
        low, high = limits[key] or (1, 1)
        found += [under] if high < 1 else [over] if low > 1 else []
    return found


def meaning_for(assessment: Assessment, key: str) -> str:
    """A figure's meaning. That of a loss says what a model without any skill would score on these rows."""
    plain = getattr(base_rate_losses(assessment.ranking.prevalence), key, math.nan)
    return meaning_of(key, plain=value_text(key, plain))


def calibration_table(assessment: Assessment) -> Grid:
    estimates = calibration_estimates(assessment)
    rows = [[Entry(one.name), value_entry(one), *limit_entries(one)] for one in estimates]
    return Grid([_("Figure"), _("Value"), *limit_headers(assessment.confidence)], rows)
