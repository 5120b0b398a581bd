"""The intervals of one target. They respect counts, weights, clusters and the prevalence."""

import math

import numpy as np

from evalgui.analysis.choice_parts.uncertainty_settings import USUAL_SAMPLES, Settings
from evalgui.analysis.outcome import Outcome
from evalgui.analysis.subject import Subject
from evalgui.analysis.target import Target
from evalgui.analysis.uncertainty.interval_sample import evidence_of, is_quick, sample_of
from evalgui.core.arrays import Floats
from evalgui.core.coarse import area_bounds
from evalgui.core.counts import CELLS
from evalgui.core.goals import Goal
from evalgui.core.metrics import MONEY_SHARES, Parameters
from evalgui.core.ranking import Ranking
from evalgui.core.uncertainty import bootstrap, delong, interval
from evalgui.core.uncertainty.amounts import closed_share_interval, share_interval, total_interval
from evalgui.core.uncertainty.auc_interval import ChanceTest, against_chance, all_auc_intervals
from evalgui.core.uncertainty.cell_sums import cell_numbers, cells_at
from evalgui.core.uncertainty.interval import Interval
from evalgui.core.uncertainty.partial import PartialRange, partial_auc
from evalgui.core.uncertainty.rates import RateIntervals, passed_interval
from evalgui.core.uncertainty.sample import Sample
from evalgui.core.uncertainty.unseen import unseen_weights
from evalgui.core.uncertainty.whole_draws import Plan
from evalgui.messages import N_, Message
from evalgui.progress import Progress, in_stages, stage, unwatched
from evalgui.tables.tally_table import NO_COST_INTERVAL

Intervals = dict[str, Interval]
_WEAK_AUC, _FAIR_AUC = 0.6, 0.7
_PLAIN_GAP = 5  # over the root of the smaller class: ten times the most that a standard error can be


def are_resamples_quick(target: Target, settings: Settings) -> bool:
    """Whether `resampled_intervals` is quick enough for the window's own thread."""
    is_by_row = target.subject.design.clusters is not None or has_cost_column(target)
    samples = settings.bootstrap
    if target.amounts is not None:
        return False
    return not samples or (samples <= USUAL_SAMPLES and not is_by_row and is_quick(target))


def rates_at(
    target: Target, threshold: float, parameters: Parameters, progress: Progress = unwatched
) -> RateIntervals:
    sample, prevalence = evidence_of(target, progress)
    return RateIntervals(cells_at(sample, threshold, progress), prevalence, parameters)


def rate_intervals(
    target: Target, threshold: float, parameters: Parameters, progress: Progress = unwatched
) -> Intervals:
    """Give the intervals of the metrics at a threshold that need no bootstrap."""
    return rates_at(target, threshold, parameters, progress).all()


def approval_interval(outcome: Outcome, flagged: Interval | None) -> Interval:
    """The interval of the share passed, given that of the share flagged among the labelled rows."""
    target, rows = outcome.target, outcome.target.subject.predictions
    is_plain = not (rows.roles.weight or rows.roles.cluster or target.subject.design.is_weighted)
    is_plain = is_plain and target.subject.design.clusters is None and not target.is_rescaled
    return passed_interval(outcome.counts, flagged if rows.has_labels else None, is_plain, outcome.parameters)


def _with_slack(found: Interval, ranking: Ranking, area: str, value: float, most: float = 1.0) -> Interval:
    """Widen an interval where a tally has grouped the scores, so the area is known only within bounds."""
    if not (found.exists and (bounds := area_bounds(ranking).get(area))):
        return found
    low, high = found.low - max(value - bounds[0], 0), found.high + max(bounds[1] - value, 0)
    return found._replace(low=max(low, 0.0), high=min(high, most))


def auc_variance_of(subject: Subject, progress: Progress) -> float | Interval:
    """Give DeLong's variance, or the empty interval that says why there is none."""
    auc = subject.areas.roc_auc
    if math.isnan(auc):
        return interval.UNDEFINED
    if sample_of(subject, progress).fewest_cases < 2 - 1e-9:
        return interval.TOO_LITTLE
    return subject.memo("auc_variance", lambda: delong.auc_variance(subject.sample, auc, progress))


def auc_intervals(subject: Subject, confidence: float, progress: Progress = unwatched) -> Intervals:
    """Give the recommended interval as `roc_auc`. The two that it is made from are only for JSON."""
    keys, auc = ("roc_auc", "roc_auc_delong", "roc_auc_logit"), subject.areas.roc_auc
    if isinstance(variance := auc_variance_of(subject, progress), Interval):
        return dict.fromkeys(keys, variance)
    found = all_auc_intervals(subject.sample, auc, variance, confidence)
    widened = (_with_slack(one, subject.ranking, "roc_auc", auc) for one in found)
    return dict(zip(keys, widened, strict=True))


def chance_test(
    subject: Subject, confidence: float, is_fitted_here: bool, progress: Progress = unwatched
) -> ChanceTest:
    if isinstance(variance := auc_variance_of(subject, progress), Interval):
        return ChanceTest(reason=variance.reason)
    shown = auc_intervals(subject, confidence)["roc_auc"]
    test = against_chance(subject.sample, subject.areas.roc_auc, variance, shown, confidence)
    if is_fitted_here:
        template = N_("A model beats 0.5 on the rows of its own fit; see its test against no marker instead.")
        return ChanceTest(test.standard_error, reason=Message("fitted_here", template))
    return test


def is_reversed(subject: Subject, confidence: float) -> bool:
    """Whether the AUC is under 0.5 beyond chance. A useless marker falls a little under it half the time."""
    if not subject.areas.roc_auc < 0.5 or subject.predictions.is_combined(subject.name):  # it is fitted
        return False
    return _is_plainly_not_chance(subject) or auc_intervals(subject, confidence)["roc_auc"].high < 0.5


def is_useless(subject: Subject, confidence: float) -> bool:
    """Whether an AUC a little over 0.5 could be chance, with rows enough to rule out a fair one."""
    if not 0.5 - 1e-12 <= subject.areas.roc_auc < _WEAK_AUC or _is_plainly_not_chance(subject):
        return False
    interval = auc_intervals(subject, confidence)["roc_auc"]
    return interval.low <= 0.5 and interval.high < _FAIR_AUC


def _is_plainly_not_chance(subject: Subject) -> bool:
    """This spares a large file the pass over its rows."""
    if subject.design.weights is not None or subject.design.clusters is not None:
        return False
    fewest = min(rows.size for rows in subject.ranking.classes)
    return abs(subject.areas.roc_auc - 0.5) > _PLAIN_GAP / math.sqrt(fewest)


def partial_area(subject: Subject, span: PartialRange, progress: Progress = unwatched) -> float:
    """The partial AUC before it is standardised."""
    if not subject.has_scores:
        return math.nan
    return subject.memo(span, lambda: partial_auc(subject.ranking, span, progress))


def resampled_area_intervals(target: Target, settings: Settings, progress: Progress = unwatched) -> Intervals:
    """Give the intervals of average precision, the equal error rate and any partial AUCs."""
    span, plan = settings.partial, settings.plan
    values = {
        "average_precision": target.areas.average_precision,
        "equal_error_rate": target.equal_error_rate,
    }
    if span:
        values["partial_auc"] = partial_area(target.subject, span)
    if not (target.has_scores and target.ranking.has_labels):
        found = dict.fromkeys(values, interval.UNDEFINED)
    elif plan is None:
        found = dict.fromkeys(values, interval.NEEDS_BOOTSTRAP)
    else:
        sample, prevalence = evidence_of(target, progress)
        found = target.memo(
            ("areas", span, plan),
            lambda: bootstrap.area_intervals(sample, values, prevalence, span, plan, progress),
        )
    ranking, areas = target.ranking, target.areas
    precision = _with_slack(found["average_precision"], ranking, "average_precision", areas.average_precision)
    whole = {"average_precision": precision, "equal_error_rate": found["equal_error_rate"]}
    if span is None:
        return whole
    # Part of the area can be off by no more than the whole.
    raw = _with_slack(found["partial_auc"], ranking, "roc_auc", areas.roc_auc, span.width)
    scaled = raw._replace(low=span.standardised(raw.low), high=span.standardised(raw.high))
    return {**whole, "partial_auc": raw, "partial_auc_standardised": scaled}


def area_intervals(target: Target, settings: Settings, progress: Progress = unwatched) -> Intervals:
    exact = auc_intervals(target.subject, settings.confidence, stage(progress, 0, 0.3))
    return exact | resampled_area_intervals(target, settings, stage(progress, 0.3, 1))


def has_cost_column(target: Target) -> bool:
    return any(isinstance(cost, np.ndarray) for cost in target.costs.values())


def is_about_a_column(goal: Goal, target: Target) -> bool:
    """Whether solving the goal takes each row's own cost or amount."""
    return goal.needs_amounts or ("cost" in goal.metrics and has_cost_column(target))


def resampled_intervals(
    target: Target,
    threshold: float,
    parameters: Parameters,
    settings: Settings,
    progress: Progress = unwatched,
) -> Intervals:
    """Give the intervals of the metrics at a threshold that need the bootstrap, or each row's amount."""
    shares = () if target.amounts is None else MONEY_SHARES
    if not target.ranking.has_labels:
        return dict.fromkeys((*bootstrap.RESAMPLED, *shares), interval.UNDEFINED)
    if (plan := settings.plan) is None:
        keys = (key for key in bootstrap.RESAMPLED if key != "cost" or target.costs)
        found = dict.fromkeys(keys, interval.NEEDS_BOOTSTRAP)
        if shares:
            found |= _column_intervals(target, [*shares], threshold, parameters, None, progress)
        return found
    by_row = has_cost_column(target)
    sample, prevalence = evidence_of(target, progress)
    costs, part = {} if by_row else target.costs, stage(progress, 0, 0.3 if by_row or shares else 1)
    found = bootstrap.threshold_intervals(
        sample, target.ranking, threshold, prevalence, costs, parameters, plan, part
    )
    if by_row or shares:
        of_columns = ["cost", *shares] if by_row else [*shares]
        found |= _column_intervals(target, of_columns, threshold, parameters, plan, stage(progress, 0.3, 1))
    return found


def _column_intervals(
    target: Target,
    keys: list[str],
    threshold: float,
    parameters: Parameters,
    plan: Plan | None,
    progress: Progress,
) -> Intervals:
    """Give the intervals that take each row's own money: an amount's shares, and a cost from a column."""
    if not target.subject.predictions.has_rows:
        return dict.fromkeys(keys, Interval(reason=NO_COST_INTERVAL))
    (sample, prevalence), actual = evidence_of(target), target.subject.actual
    if sample.fewest_cases < 2:
        return dict.fromkeys(keys, interval.TOO_LITTLE)
    cell = cell_numbers(actual, target.ranking.flags(target.subject.scores, threshold))
    mix, found = (actual, prevalence) if prevalence else None, {}
    for key, step in in_stages(keys, progress):
        if key == "cost":
            assert plan is not None
            prices = [np.asarray(target.costs.get(name, 0.0), float) for name in CELLS]
            total = total_interval(np.choose(cell, prices), sample.design, plan, step, mix)
            found[key] = _with_cost_caveat(total, prices, sample, threshold, parameters)
        else:
            assert target.amounts is not None
            in_part, in_whole = (np.isin(CELLS, cells) for cells in MONEY_SHARES[key])
            if plan is None:
                share = closed_share_interval(
                    cell,
                    target.amounts,
                    in_part,
                    in_whole,
                    sample.design,
                    parameters.confidence,
                    step,
                    prevalence,
                )
            else:
                part, whole = (marks[cell] * target.amounts for marks in (in_part, in_whole))
                share = share_interval(part, whole, sample.design, plan, step, mix)
            found[key] = share._replace(caveat=share.caveat or sample.caveat) if share.exists else share
    return found


def _with_cost_caveat(
    found: Interval, prices: list[Floats], sample: Sample, threshold: float, parameters: Parameters
) -> Interval:
    """No sample fills an empty cell, so its rows may cost more than any sample shows."""
    cells = cells_at(sample, threshold)
    priced = [index for index, price in enumerate(prices) if price.any()]
    if not found.caveat and any(cells.cases(index) < bootstrap.FEW_TO_RESAMPLE for index in priced):
        found = found._replace(caveat=interval.FEW_ERRORS)
    if not found.caveat and set(priced) & set(unseen_weights(cells, parameters.confidence)):
        found = found._replace(caveat=interval.UNEVEN_WEIGHTS)
    return found._replace(caveat=found.caveat or sample.caveat)


def outcome_intervals(outcome: Outcome, settings: Settings, progress: Progress = unwatched) -> Intervals:
    """Give all of a target's intervals, or only those of the areas where its goal is out of reach."""
    (target, threshold), parameters = outcome.deciding, outcome.parameters
    found = area_intervals(outcome.target, settings, stage(progress, 0, 0.7))
    if not outcome.main.is_reached:
        return found
    found |= rate_intervals(target, threshold, parameters, stage(progress, 0.7, 0.7))
    found["approval_rate"] = approval_interval(outcome, found["flagged_share"])
    return found | resampled_intervals(target, threshold, parameters, settings, stage(progress, 0.7, 1))
