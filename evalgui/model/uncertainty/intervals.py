"""The intervals of one target. They respect counts, weights, clusters and the prevalence."""

import math
from dataclasses import dataclass

import numpy as np

from evalgui.core.metrics import Parameters
from evalgui.core.uncertainty import bootstrap, delong, interval
from evalgui.core.uncertainty.cells import cells_at
from evalgui.core.uncertainty.interval import Interval
from evalgui.core.uncertainty.partial import PartialRange, partial_auc
from evalgui.core.uncertainty.rates import RateIntervals
from evalgui.files.tallies.facts import NO_COST_INTERVAL
from evalgui.model.outcome import Outcome
from evalgui.model.target import Subject, Target
from evalgui.model.uncertainty.settings import USUAL_SAMPLES, Settings
from evalgui.progress import Progress, stage, unwatched

Intervals = dict[str, Interval]

# A pass over this many rows fits into one step of a drag.
_QUICK_ROWS = 20_000


def are_rates_quick(subject: Subject) -> bool:
    """Whether `rate_intervals` is quick enough for the window's own thread."""
    predictions = subject.predictions
    is_prepared = "sample" in vars(subject) or not subject.design.is_weighted
    return predictions.size <= _QUICK_ROWS or (is_prepared and predictions.clusters is None)


def are_resamples_quick(target: Target, settings: Settings) -> bool:
    """The same for `resampled_intervals`."""
    is_by_row = target.subject.design.clusters is not None or _has_cost_column(target)
    return not settings.bootstrap or (
        settings.bootstrap <= USUAL_SAMPLES and not is_by_row and are_rates_quick(target.subject)
    )


def rate_intervals(target: Target, threshold: float, parameters: Parameters) -> Intervals:
    """Of the metrics at a threshold that need no bootstrap."""
    cells = cells_at(target.subject.sample, threshold)
    return RateIntervals(cells, target.prevalence, parameters, parameters.confidence).all()


def auc_intervals(subject: Subject, confidence: float, progress: Progress = unwatched) -> Intervals:
    """DeLong's as `roc_auc`, and the more cautious one on the logit scale as `roc_auc_logit`."""
    auc = subject.areas.roc_auc
    if math.isnan(auc):
        both = (interval.UNDEFINED,) * 2
    elif subject.sample.fewest_cases < 2 - 1e-9:
        both = (interval.TOO_LITTLE,) * 2
    else:
        variance = subject.memo("auc_variance", lambda: delong.auc_variance(subject.sample, auc, progress))
        both = delong.auc_intervals(subject.sample, auc, variance, confidence)
    return dict(zip(("roc_auc", "roc_auc_logit"), both, strict=True))


def auc_interval(subject: Subject, confidence: float, progress: Progress = unwatched) -> Interval:
    return auc_intervals(subject, confidence, progress)["roc_auc"]


@dataclass(frozen=True)
class PartialArea:
    span: PartialRange
    raw: float

    @property
    def standardised(self) -> float:
        return self.span.standardised(self.raw)


def partial_area(subject: Subject, span: PartialRange, progress: Progress = unwatched) -> PartialArea:
    if not subject.has_scores:
        return PartialArea(span, math.nan)
    return PartialArea(span, subject.memo(span, lambda: partial_auc(subject.ranking, span, progress)))


def resampled_area_intervals(target: Target, settings: Settings, progress: Progress = unwatched) -> Intervals:
    """Of average precision and, where a range is set, of both forms of the partial AUC."""
    span, plan = settings.partial, settings.plan
    values = {"average_precision": target.areas.average_precision}
    if span:
        values["partial_auc"] = partial_area(target.subject, span).raw
    if not target.has_scores:
        found = dict.fromkeys(values, interval.UNDEFINED)
    elif plan is None:
        found = dict.fromkeys(values, interval.NEEDS_BOOTSTRAP)
    else:
        sample = target.subject.sample
        found = target.subject.memo(
            ("areas", target.prevalence, span, plan),
            lambda: bootstrap.area_intervals(sample, values, target.prevalence, span, plan, progress),
        )
    if span is None:
        return found
    raw = found["partial_auc"]
    scaled = raw._replace(low=span.standardised(raw.low), high=span.standardised(raw.high))
    return found | {"partial_auc_standardised": scaled}


def area_intervals(target: Target, settings: Settings, progress: Progress = unwatched) -> Intervals:
    exact = auc_intervals(target.subject, settings.confidence, stage(progress, 0, 0.3))
    return exact | resampled_area_intervals(target, settings, stage(progress, 0.3, 1))


def _has_cost_column(target: Target) -> bool:
    return any(isinstance(cost, np.ndarray) for cost in target.costs.values())


def lacks_cost_spread(target: Target) -> bool:
    return _has_cost_column(target) and target.subject.predictions.tally is not None


def resampled_intervals(
    target: Target,
    threshold: float,
    parameters: Parameters,
    settings: Settings,
    progress: Progress = unwatched,
) -> Intervals:
    """Of the metrics at a threshold that have no closed form."""
    if (plan := settings.plan) is None:
        keys = (key for key in bootstrap.RESAMPLED if key != "cost" or target.costs)
        return dict.fromkeys(keys, interval.NEEDS_BOOTSTRAP)
    costs = {} if lacks_cost_spread(target) else target.costs
    found = bootstrap.threshold_intervals(
        target.subject.sample, target.ranking, threshold, target.prevalence, costs, parameters, plan, progress
    )
    return found | {"cost": Interval(reason=NO_COST_INTERVAL)} if lacks_cost_spread(target) else found


def outcome_intervals(outcome: Outcome, settings: Settings, progress: Progress = unwatched) -> Intervals:
    """All that a target has. A goal out of reach has no threshold, which leaves the areas."""
    target, threshold, parameters = outcome.target, outcome.threshold, outcome.parameters
    found = area_intervals(target, settings, stage(progress, 0, 0.7))
    if outcome.main.origin == "unreachable":
        return found
    found |= rate_intervals(target, threshold, parameters)
    return found | resampled_intervals(target, threshold, parameters, settings, stage(progress, 0.7, 1))
