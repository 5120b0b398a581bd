"""Intervals for the table of classes: of each class, of the averages and of the overall figures."""

import math
from dataclasses import dataclass, replace

import numpy as np

from evalgui.analysis.class_set import ClassSet
from evalgui.analysis.overview import AT_THRESHOLD, Overview
from evalgui.analysis.subject import Subject, design_of
from evalgui.analysis.target import Target
from evalgui.analysis.uncertainty.intervals import Intervals, area_intervals, rates_at, resampled_intervals
from evalgui.core.arrays import Booleans, Floats, ratio
from evalgui.core.counts import CELLS, Counts
from evalgui.core.metrics import METRICS
from evalgui.core.uncertainty import interval
from evalgui.core.uncertainty.averages import AreaSamples, ClassMeans, ClassSums, resampled_cells
from evalgui.core.uncertainty.bootstrap import FEW_TO_RESAMPLE, RESAMPLED, logit_interval, metric_intervals
from evalgui.core.uncertainty.cell_sums import FN, TP, CellSums, cells_at, cells_of
from evalgui.core.uncertainty.interval import Interval
from evalgui.core.uncertainty.rates import RateIntervals
from evalgui.core.uncertainty.sample import FEW_CASES, Sample
from evalgui.core.uncertainty.whole_draws import Plan
from evalgui.messages import Message
from evalgui.progress import Progress, in_stages, stage, unwatched

_RARE_CLASSES = Message("few_rows", "Some classes have very few rows, so it may be too narrow.")
# With one answer a row, these all equal the accuracy.
AS_ACCURACY = (("micro", "precision"), ("micro", "recall"), ("micro", "f1"), ("weighted", "recall"))

Samples = dict[tuple[str, str], Floats]


@dataclass(frozen=True)
class ClassIntervals:
    per_class: list[Intervals]
    averages: dict[str, Intervals]
    overall: Intervals


def _is_reached(overview: Overview, index: int) -> bool:
    return not math.isnan(overview.counts.tp[index])


def _cells(overview: Overview, index: int) -> CellSums:
    subject = overview.classes.subjects[index]
    if overview.is_multilabel:
        return cells_at(subject.sample, overview.analysis.nearest_outcome(subject.name).threshold)
    if subject.design.is_weighted or subject.design.clusters is not None:
        return subject.memo(
            "answers", lambda: _answer_cells(subject.for_one_use(), overview.flagged_rows(index))
        )
    totals = [overview.counts_of(index)[cell] for cell in CELLS]
    return CellSums(totals, totals)


def _answer_cells(subject: Subject, flagged: Booleans) -> CellSums:
    cells = cells_of(subject.actual, flagged, subject.design)
    return replace(cells, weight_ratios=subject.sample.weight_ratios) if cells.is_weighted else cells


def _as_in_table(overview: Overview, index: int) -> Target:
    target = overview.analysis.targets[overview.names[index]]
    return target if overview.is_multilabel else Target(target.subject, {}, None)


def class_rates(overview: Overview, index: int) -> Intervals:
    """Give the intervals of one class's metrics that need no bootstrap, under the table's rule."""
    analysis = overview.analysis
    parameters = analysis.targets[overview.names[index]].own(analysis.choices.parameters)
    if not overview.is_multilabel:
        return RateIntervals(_cells(overview, index), None, parameters).all()
    outcome = analysis.outcome_of(overview.names[index])
    return rates_at(*outcome.deciding, parameters).all() if outcome else {}


def class_intervals(overview: Overview, progress: Progress = unwatched) -> ClassIntervals:
    choices, size = overview.analysis.choices, len(overview.names)
    settings, plan = choices.uncertainty, choices.uncertainty.plan
    per_class = []
    for index, name in enumerate(overview.names):
        own, target = stage(progress, index / size / 3, (index + 1) / size / 3), _as_in_table(overview, index)
        own(0)
        found = area_intervals(target, settings, own) | class_rates(overview, index)
        if not overview.is_multilabel:
            found |= {key: interval.NEEDS_BOOTSTRAP for key in RESAMPLED if key != "cost"}
        elif outcome := overview.analysis.outcome_of(name):
            found |= resampled_intervals(target, outcome.threshold, outcome.parameters, settings, own)
        per_class.append(found)

    values = overview.averages | {"overall": overview.overall(stage(progress, 1 / 3, 0.4))}
    right, all_rows = right_rows(overview), _any_rows(overview)
    samples = _resample(overview, per_class, plan, stage(progress, 0.4, 1)) if plan else {}
    cases = [_cells(overview, index).cases(TP, FN) for index in range(size)] if plan else []
    lacks_rows = any(one.method is interval.UNSEEN_ROWS for own in per_class for one in own.values())
    exact = {("overall", "accuracy"), *(() if overview.is_multilabel else AS_ACCURACY)}

    def interval_of(kind: str, key: str, value: float) -> Interval:
        if math.isnan(value):
            return interval.UNDEFINED
        if (kind, key) in exact:
            return RateIntervals(right, None, choices.parameters).of("recall")
        if key == "roc_auc_hand_till":
            return interval.NO_METHOD
        if plan is None:
            return interval.NEEDS_BOOTSTRAP
        evidence, caveat = evidence_for(kind, [count for count in cases if count], all_rows or right)
        caveat = caveat or (interval.UNEVEN_WEIGHTS if lacks_rows else None)
        limits = METRICS[key].limits if key in METRICS else (0, 1)
        if key == "hamming_loss":  # its errors are its value, where those of the others are what is missing
            found = logit_interval(1 - value, 1 - samples[kind, key], plan, evidence, caveat)
            return found._replace(low=1 - found.high, high=1 - found.low)
        return logit_interval(value, samples[kind, key], plan, evidence, caveat, limits)

    summaries = {
        kind: {key: interval_of(kind, key, value) for key, value in figures.items()}
        for kind, figures in values.items()
    }
    overall = summaries.pop("overall")
    return ClassIntervals(per_class, summaries, overall)


def right_rows(overview: Overview) -> CellSums:
    """Sum cells whose recall is the accuracy: each row is a positive, caught if all its answers are right."""
    if overview.is_multilabel:
        right = ~overview.wrong_rows()
    else:
        right = overview.classes.answers[0] == overview.analysis.predictions.actual
    return cells_of(np.ones(len(right), bool), right, design_of(overview.classes.complete))


def _any_rows(overview: Overview) -> CellSums | None:
    """Where the labels have different rows, the averages rest on more than the complete ones."""
    predictions = overview.analysis.predictions
    if not predictions.by_model:
        return None
    every = np.ones(predictions.size, bool)
    return cells_of(every, every, design_of(predictions))


def drawn_together(classes: ClassSet, subject: Subject) -> Sample:
    """A label's sample, in which a row is drawn as often as it is for every other label."""
    return subject.sample_within(classes.predictions) if classes.predictions.by_model else subject.sample


def evidence_for(kind: str, cases: list[float], right: CellSums) -> tuple[float, Message | None]:
    """How many independent cases an average rests on, given those of each class that has any."""
    evidence = min(right.cases(TP, FN), sum(cases))
    if kind == "macro" and cases:
        evidence = min(evidence, len(cases) ** 2 / sum(1 / count for count in cases))
        if min(cases) < FEW_TO_RESAMPLE:
            return evidence, _RARE_CLASSES
    few = interval.FEW_ROWS if right.products is None else interval.FEW_CLUSTERS
    # With weights or clusters, means over small classes fall short for longer in simulation.
    is_uneven = right.is_weighted or right.products is not None
    is_thin = is_uneven and kind in ("macro", "weighted") and min(cases, default=0) < 2 * FEW_CASES
    return evidence, few if evidence < FEW_CASES or is_thin else None


def _resample(overview: Overview, per_class: list[Intervals], plan: Plan, progress: Progress) -> Samples:
    """Samples of the summaries. Multiclass classes get their resampled intervals on the way."""
    subjects, parameters = overview.classes.subjects, overview.analysis.choices.parameters
    means, margins = ClassMeans(), ClassSums()
    areas = AreaSamples([subject.sample for subject in subjects], plan) if subjects[0].has_scores else None
    for index, (subject, own) in enumerate(in_stages(subjects, progress)):
        subject = subject.for_one_use()
        prevalence = _as_in_table(overview, index).prevalence
        together = drawn_together(overview.classes, subject)
        if areas:
            found, support = areas.add(together, prevalence, stage(own, 0, 0.7))
            for key, values in found.items():
                means.add(key, values, support)
        if not _is_reached(overview, index):
            continue
        seen, flagged = overview.counts_of(index), overview.flagged_rows(index)
        drawn = resampled_cells(subject.actual, flagged, together.design, plan, stage(own, 0.7, 1))
        at_cuts = drawn.counts(prevalence, float(seen.total))
        counts = Counts(*(at_cuts[cell][:, 1] for cell in CELLS))
        margins.add(counts)
        for key in AT_THRESHOLD:
            means.add(key, METRICS[key](counts), drawn.tp[:, -1])
        if not overview.is_multilabel:
            sample, cells = subject.sample, _cells(overview, index)
            per_class[index] |= metric_intervals(sample, cells, seen, [at_cuts], None, parameters, plan)
    samples = means.samples()
    if areas:
        samples |= {("micro", key): values for key, values in areas.pooled().items()}
    if any(_is_reached(overview, index) for index in range(len(subjects))):
        pooled = margins.pooled
        samples |= {("micro", key): METRICS[key](pooled) for key in AT_THRESHOLD}
        samples |= {("overall", key): values for key, values in margins.agreement().items()}
        samples["overall", "hamming_loss"] = ratio(pooled.fp + pooled.fn, pooled.total)
    return samples
