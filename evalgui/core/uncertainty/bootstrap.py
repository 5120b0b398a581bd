"""Bootstrap intervals: of the areas, and of the metrics at a threshold."""

import math
from collections.abc import Mapping
from dataclasses import replace
from statistics import NormalDist

import numpy as np

from evalgui.core.arrays import Floats, ratio
from evalgui.core.counts import Cell, Costs, Counts
from evalgui.core.curves import Span
from evalgui.core.equal_error import crossings
from evalgui.core.metrics import METRICS, MONEY_SHARES, WITHOUT_INTERVAL, Parameters
from evalgui.core.ranking import Cut, Ranking
from evalgui.core.uncertainty import interval
from evalgui.core.uncertainty.cell_sums import FN, FP, CellSums, cells_at
from evalgui.core.uncertainty.delong import logit_limits
from evalgui.core.uncertainty.distributions import normal_quantile, student_quantile
from evalgui.core.uncertainty.interval import Interval
from evalgui.core.uncertainty.partial import PartialRange
from evalgui.core.uncertainty.rates import CLOSED_FORMS, FEW_IN_A_CELL, RateIntervals
from evalgui.core.uncertainty.resampling import Resamples, as_one_sample, curve_cuts, cuts_at, resample
from evalgui.core.uncertainty.sample import Sample
from evalgui.core.uncertainty.unseen import unseen_of_classes, widened
from evalgui.core.uncertainty.whole_draws import Plan
from evalgui.messages import Message
from evalgui.progress import Progress, stage, unwatched

RESAMPLED = tuple(key for key in METRICS if key not in (*CLOSED_FORMS, *MONEY_SHARES, *WITHOUT_INTERVAL))
# A cell with fewer cases than this varies more than its resamples show.
FEW_TO_RESAMPLE = 10
_UNSEEN_NEGATIVES = 0.4  # times z²: about the fewest that keep the coverage in simulation
FEW_NEGATIVES = Message(
    "few_rows", "A few negatives represent many, so the value itself tends to be too high."
)


def roc_auc_of(drawn: Resamples) -> Floats:
    won = (np.diff(drawn.fp) * (drawn.tp[:, 1:] + drawn.tp[:, :-1])).sum(axis=1) / 2
    return ratio(won, drawn.tp[:, -1] * drawn.fp[:, -1])


def precisions_of(drawn: Resamples, prevalence: float | None) -> Floats:
    """Give each sample's precision at each cut, and 0 where nothing is flagged."""
    fp = drawn.fp
    if prevalence:
        up, down = drawn.scales(prevalence, 1.0)
        fp = fp * (down / up)
    return drawn.tp / np.maximum(drawn.tp + fp, 1e-300)


def average_precision_of(drawn: Resamples, prevalence: float | None) -> Floats:
    return ratio((np.diff(drawn.tp) * precisions_of(drawn, prevalence)[:, 1:]).sum(axis=1), drawn.tp[:, -1])


def partial_auc_of(drawn: Resamples, span: PartialRange) -> Floats:
    recall, fpr = drawn.rates()
    own, others = (recall, fpr) if span.metric == "specificity" else (fpr, recall)
    steps = np.diff(own)
    filled = np.flatnonzero(steps.any(axis=0))
    return (steps[:, filled] * span.credit(others[:, filled], others[:, filled + 1])).sum(axis=1)


def tail_share(confidence: float, cases: float) -> float:
    """The share of samples beyond each limit. With few cases it is less, as t is wider than z."""
    return NormalDist().cdf(-student_quantile(confidence, cases - 1))


def _why_no_interval(value: float, samples: Floats, cases: float) -> Interval | None:
    if math.isnan(value):
        return interval.UNDEFINED
    return interval.TOO_LITTLE if cases < 2 or np.count_nonzero(~np.isnan(samples)) < 2 else None


def logit_interval(
    value: float, samples: Floats, plan: Plan, cases: float, caveat: Message | None, limits: Span = (0, 1)
) -> Interval:
    """Centre an interval on `value`: resampled areas are biased upwards, and percentiles would be too."""
    if missing := _why_no_interval(value, samples, cases):
        return missing
    least, width = limits[0], limits[1] - limits[0]
    share, error = (value - least) / width, float(samples[~np.isnan(samples)].std(ddof=1)) / width
    if not 1e-12 < share < 1 - 1e-12 or error < 1e-13:
        return interval.NO_SPREAD
    low, high = logit_limits(share, student_quantile(plan.confidence, cases - 1) * error)
    if not caveat and cases * (1 - share) < FEW_TO_RESAMPLE / 2:
        caveat = interval.FEW_ERRORS
    return Interval(least + low * width, least + high * width, interval.BOOTSTRAP_LOGIT, caveat)


def _percentile_interval(
    value: float, samples: Floats, plan: Plan, cases: float, caveat: Message | None
) -> Interval:
    if missing := _why_no_interval(value, samples, cases):
        return missing
    tail = tail_share(plan.confidence, cases)
    low, high = np.quantile(samples[~np.isnan(samples)], [tail, 1 - tail], method="weibull").tolist()
    if high - low <= 1e-13 * abs(value):
        return interval.NO_SPREAD
    return Interval(min(low, value), max(high, value), interval.PERCENTILE, caveat)


def unseen_negatives(sample: Sample, prevalence: float | None, confidence: float) -> float:
    """The weight, in the file's own mix, of top-scoring negatives that the file may be too small to show.

    It is zero unless a negative outweighs a positive.
    """
    totals = [float(rows.total) for rows in sample.ranking.classes]
    positive, negative = (float(one) / total for one, total in zip(sample.squares, totals, strict=True))
    if prevalence:
        positive *= prevalence * totals[1] / ((1 - prevalence) * totals[0])
    return _UNSEEN_NEGATIVES * normal_quantile(confidence) ** 2 * max(negative - positive, 0)


def _flattery(sample: Sample, cuts: Cut, prevalence: float | None, confidence: float) -> float:
    """The share by which average precision may be too high where a negative outweighs a positive.

    The file then has too few negatives to show those that outrank the best positives, and so have its
    resamples. This puts a few at the top, as Wilson's interval adds a few of each outcome.
    """
    seen = as_one_sample(sample.ranking, cuts)
    scales = seen.scales(prevalence, 1.0)
    tp, fp = seen.tp * scales[0], seen.fp * scales[1]
    unseen = scales[1] * unseen_negatives(sample, prevalence, confidence)
    with_them, without = (average_precision_of(Resamples(tp, fp + added), None)[0] for added in (unseen, 0))
    return float(1 - with_them / without)


def _lowered(found: Interval, value: float, flattery: float) -> Interval:
    """The two doubts about the lower limit add up as independent errors do, on the logit scale."""
    if not (found.exists and found.low > 0 and flattery > 0):
        return found
    odds, least, fair = (share / (1 - share) for share in (value, found.low, value * (1 - flattery)))
    spread, bias = math.log(odds / least), math.log(odds / fair)
    low = 1 / (1 + math.exp(math.hypot(spread, bias)) / odds)
    return found._replace(low=low, caveat=found.caveat or (FEW_NEGATIVES if bias > spread else None))


def area_intervals(
    sample: Sample,
    values: dict[str, float],
    prevalence: float | None,
    span: PartialRange | None,
    plan: Plan,
    progress: Progress = unwatched,
) -> dict[str, Interval]:
    """Bootstrap the `values`: `average_precision`, and any `equal_error_rate` or raw `partial_auc`."""
    if not sample.ranking.has_both_classes:
        return dict.fromkeys(values, interval.TOO_LITTLE)
    precisions, partials, errors, cuts = [], [], [], curve_cuts(sample.ranking)
    for (drawn,) in resample(sample, cuts, plan, progress):
        precisions.append(average_precision_of(drawn, prevalence))
        if "equal_error_rate" in values:
            errors.append(crossings(*drawn.rates()))
        if span:
            partials.append(partial_auc_of(drawn, span))
    cases, caveat = sample.fewest_cases, sample.caveat
    value = values["average_precision"]
    usual = logit_interval(value, np.concatenate(precisions), plan, cases, caveat)
    flattery = _flattery(sample, cuts, prevalence, plan.confidence)
    found = {"average_precision": _lowered(usual, value, flattery)}
    if span:
        value, limits = values["partial_auc"], (0, span.width)
        found["partial_auc"] = logit_interval(value, np.concatenate(partials), plan, cases, caveat, limits)
    if errors:
        value = values["equal_error_rate"]
        few = interval.FEW_ERRORS if value * cases < FEW_IN_A_CELL else None
        found["equal_error_rate"] = _percentile_interval(
            value, np.concatenate(errors), plan, cases, few or caveat
        )
    if not any(unseen := unseen_of_classes(sample, plan.confidence)):
        return found
    filled = _with_unseen_rows(as_one_sample(sample.ranking, cuts), *unseen)
    for key, value in values.items():
        part = span if key == "partial_auc" else None
        if key == "equal_error_rate":
            areas = crossings(*filled.rates())
        else:
            areas = partial_auc_of(filled, part) if part else average_precision_of(filled, prevalence)
        moved = (value + areas[1:] - areas[0]).tolist()
        found[key] = widened(found[key], value, moved, (0, part.width if part else 1))
    return found


def _with_unseen_rows(seen: Resamples, positives: float, negatives: float) -> Resamples:
    """Give the file itself, and then with that weight of either class added, scoring like the other class."""
    recall, fpr = seen.rates()
    tp, fp = seen.tp + positives * fpr, seen.fp + negatives * recall
    return Resamples(np.vstack([seen.tp, tp, seen.tp]), np.vstack([seen.fp, seen.fp, fp]))


def threshold_intervals(
    sample: Sample,
    ranking: Ranking,
    threshold: float,
    prevalence: float | None,
    costs: Costs,
    parameters: Parameters,
    plan: Plan,
    progress: Progress = unwatched,
) -> dict[str, Interval]:
    """Bootstrap the metrics in `RESAMPLED`. `ranking` is the sample's, under the costs and prevalence.

    `costs` are one number for each cell; a cost from a column has its interval from `amounts`.
    """
    cuts = cuts_at(ranking, np.array([ranking.turn(threshold)]))
    cells, seen = cells_at(sample, threshold, stage(progress, 0, 0.3)), ranking.counts(threshold)
    resampled = resample(sample, cuts, plan, stage(progress, 0.3, 1))
    batches = [drawn.counts(prevalence, float(seen.total), costs) for (drawn,) in resampled]
    prices = {cell: cost * seen.total for cell, cost in costs.items()}
    return metric_intervals(sample, cells, seen, batches, prevalence, parameters, plan, prices)


def metric_intervals(
    sample: Sample,
    cells: CellSums,
    seen: Counts,
    batches: list[Counts],
    prevalence: float | None,
    parameters: Parameters,
    plan: Plan,
    prices: Mapping[Cell, float] | None = None,
) -> dict[str, Interval]:
    """Turn samples into intervals. Each of `batches` has three cuts, and the middle one is the decision."""
    rates = RateIntervals(cells, prevalence, replace(parameters, is_exact=False))
    thin = {cell for cell in range(4) if cells.cases(cell) < FEW_TO_RESAMPLE - 1e-6}

    def interval_of(key: str) -> Interval:
        metric = METRICS[key]
        weak = {cell for cell in thin if cells.cases(cell) < FEW_IN_A_CELL - 1e-6}
        caveat = interval.FEW_ERRORS if weak & {FP, FN} else interval.FEW_ROWS if weak else sample.caveat
        value = float(metric(seen, parameters))
        samples = np.concatenate([metric(counts, parameters)[:, 1] for counts in batches])
        found = _percentile_interval(value, samples, plan, sample.fewest_cases, caveat)
        # Resampling never fills an empty cell, so where one is thin the Wilson limits widen the result.
        if not (thin and (wider := rates.combined(key, prices)).exists):
            return found
        if not found.exists:
            return wider._replace(caveat=caveat)
        low, high = min(found.low, wider.low), max(found.high, wider.high)
        return Interval(low, high, interval.PERCENTILE_WIDENED, caveat)

    has_costs = isinstance(batches[0].cost, np.ndarray)
    keys = (key for key in RESAMPLED if key != "cost" or has_costs)
    return {key: rates.with_unseen_rows(key, interval_of(key), prices) for key in keys}
