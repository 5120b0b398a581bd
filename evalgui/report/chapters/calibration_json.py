"""The keys `calibration` and `gains`. They are public: docs/calibration.md lists them."""

from evalgui.analysis.assessment import Assessment
from evalgui.analysis.outcome import Outcome
from evalgui.analysis.target import Target
from evalgui.core.calibration.benefit import decision_curve, gain_of, top_thresholds
from evalgui.core.counts import Counts
from evalgui.report.json_values import (
    Json,
    interval_keys,
    limits,
    message_keys,
    number,
    numbers,
    threshold_value,
    total,
)
from evalgui.views.calibration.bins import probability_span
from evalgui.views.calibration.calibration_plots import benefits_at


def losses_json(assessment: Assessment) -> Json:
    losses = assessment.losses()
    values = numbers({"brier": losses.brier, "log_loss": losses.log_loss})
    return values | {"rescaled": assessment.target.is_rescaled}


def _gain(counts: Counts) -> Json:
    found = gain_of(counts)
    return numbers({"flagged_share": found.flagged_share, "gain": found.gain, "lift": found.lift})


def calibration_json(assessment: Assessment, outcome: Outcome | None) -> Json:
    ranking, (fit, intervals) = assessment.ranking, assessment.fit()
    curve = decision_curve(ranking)
    reasons = dict.fromkeys(estimate.reason for estimate in (fit.slope, fit.intercept))
    at_threshold = None
    if outcome:
        model, treat_all = benefits_at(ranking, outcome.threshold)
        at_threshold = numbers({"model": model, "treat_all": treat_all})
    return losses_json(assessment) | {
        "slope": number(fit.slope.value),
        "intercept": number(fit.intercept.value),
        "intercept_with_slope": number(fit.intercept_with_slope),
        **interval_keys(intervals),
        "notes": [message_keys(note) for note in (*assessment.notes, *reasons) if note],
        "bins": [
            {
                "range": list(probability_span(ranking, one.low, one.high)),
                "total": total(one.total),
                "positives": total(one.positives),
                "mean_predicted": one.predicted,
                "observed": one.observed,
                "interval": limits(interval),
            }
            for one, interval in assessment.bins()
        ],
        "net_benefit": {
            "at_threshold": at_threshold,
            "thresholds": curve.risks.tolist(),
            "model": curve.model.tolist(),
            "treat_all": curve.treat_all.tolist(),
        },
    }


def gains_json(target: Target, outcome: Outcome | None) -> Json:
    ranking = target.ranking
    return {
        "rescaled": target.is_rescaled,
        "at_threshold": _gain(outcome.counts) if outcome else None,
        "top": [
            {"threshold": threshold_value(threshold)} | _gain(ranking.counts(threshold))
            for threshold in top_thresholds(ranking)
        ],
    }
