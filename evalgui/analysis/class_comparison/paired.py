"""The paired tests of every two models, for each class or label and on average."""

import math
from functools import partial
from typing import NamedTuple

import numpy as np

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.choice_parts.uncertainty_settings import USUAL_SAMPLES
from evalgui.analysis.class_comparison.changes import Decided, changes_between, decisions_compared, flags_of
from evalgui.analysis.class_comparison.figures import RATES, Figures, Scope, area_figures, rate_figures
from evalgui.analysis.class_comparison.models import analysis_of, model_pairs
from evalgui.analysis.comparison.pairs import NO_THRESHOLD
from evalgui.analysis.comparison.shared_rows import Pair
from evalgui.analysis.overview import AVERAGES, CLASS_AREAS, Overview
from evalgui.analysis.subject import design_of
from evalgui.analysis.uncertainty.class_intervals import AS_ACCURACY, evidence_for, right_rows
from evalgui.analysis.uncertainty.tuning import tuned_by
from evalgui.core.arrays import Floats, ratio, total_weight
from evalgui.core.comparison.auc_test import compare_aucs
from evalgui.core.comparison.differences import Difference, with_holm_by_key
from evalgui.core.comparison.mcnemar import discords
from evalgui.core.comparison.threshold_test import resampled_difference
from evalgui.core.uncertainty.cell_sums import FN, TP, cells_of
from evalgui.core.uncertainty.optimism import plan_for
from evalgui.core.uncertainty.whole_draws import Plan
from evalgui.messages import Message
from evalgui.progress import Progress, in_stages, stage, unwatched

FIGURES = (*RATES, *CLASS_AREAS)
WHOLE_ROWS = "overall"  # the subject of the share of rows whose whole answer is right
_UNDEFINED = Message("undefined_parts", "It is undefined for one of the two models.")
_TUNED = Message(
    "not_repeatable", "Thresholds were tuned on these rows, so this has no test; the averages have one."
)


class Compared(NamedTuple):
    first: float
    second: float
    test: Difference
    caveat: Message | None = None  # why its interval may be too narrow


ClassTests = dict[tuple[Pair, Scope], Compared]


def all_models(analysis: Analysis, progress: Progress = unwatched) -> dict[str, Analysis]:
    names = analysis.predictions.class_models
    return {name: analysis_of(analysis, name, part) for name, part in in_stages(names, progress)}


def plan_of(analysis: Analysis) -> Plan:
    """Averages have no other test, so the bootstrap runs unasked. A guarantee allows fewer samples."""
    settings = analysis.choices.uncertainty
    plan = Plan(settings.bootstrap or USUAL_SAMPLES, settings.seed, settings.confidence)
    for model in all_models(analysis).values():
        for goal in filter(None, (tuned_by(model, name) for name in model.decided)):
            plan = plan_for(goal, plan)
    return plan


def is_tuned(*models: Analysis) -> bool:
    return any(tuned_by(model, name) for model in models for name in model.decided)


def compare(analysis: Analysis, key: str, progress: Progress = unwatched) -> ClassTests:
    """Test one of `FIGURES`. Holm covers all classes and pairs; for an average, all pairs."""
    return analysis.memo(("class_tests", key), lambda: _compare(analysis, key, progress))


def _compare(analysis: Analysis, key: str, progress: Progress) -> ClassTests:
    models, plan = all_models(analysis, stage(progress, 0, 0.2)), plan_of(analysis)
    compared = decisions_compared(list(models.values()))
    classes, measure = compared[: len(analysis.targets)], rate_figures if key in RATES else area_figures
    compared = compared if key in RATES else classes
    figures = {
        name: analysis.memo((measure, name), partial(measure, model, compared, plan, part))
        for (name, model), part in in_stages(list(models.items()), stage(progress, 0.2, 0.8))
    }
    samples = {one: analysis.targets[one.name].subject.for_one_use().sample for one in compared}
    cases = {one: (sample.fewest_cases, sample.caveat) for one, sample in samples.items()}
    found: ClassTests = {}
    for pair, part in in_stages(model_pairs(analysis), stage(progress, 0.8, 1)):
        both = [figures[name] for name in pair]
        for one, step in in_stages(compared, part):
            step(0)
            values = [own.values[one, key] for own in both]
            reason = next((own.reasons[one] for own in both if one in own.reasons), None)
            found[pair, one] = _resampled(values, *cases[one], reason, plan)
            if not math.isnan(found[pair, one].test.value) and (
                test := _two_class_test([models[name] for name in pair], one, key)
            ):
                caveat = samples[one].caveat if key == "roc_auc" else samples[one].grave_caveat
                found[pair, one] = found[pair, one]._replace(test=test, caveat=caveat)
        reason = next((own.reasons[one] for own in both for one in classes if one in own.reasons), None)
        lacks_threshold = any(own.reasons.get(one) is NO_THRESHOLD for own in both for one in classes)
        rows = np.ones(analysis.predictions.size, np.bool_)
        all_rows = cells_of(rows, rows, design_of(analysis.predictions))
        positives = [samples[one].cases[0] for one in classes if samples[one].cases[0]]
        for kind in AVERAGES:
            values = [_average(own, classes, kind, key) for own in both]
            found[pair, kind] = _resampled(values, *evidence_for(kind, positives, all_rows), reason, plan)
            if lacks_threshold:  # the two averages may be of different labels
                found[pair, kind] = found[pair, kind]._replace(test=Difference(reason=NO_THRESHOLD))
    if analysis.predictions.task == "multiclass":  # one number must not get two tests
        for (pair, _whole), accuracy in compare_whole_rows(analysis).items():
            found |= {(pair, kind): accuracy for kind in AVERAGES if (kind, key) in AS_ACCURACY}
    families = [[place for place in found if isinstance(place[1], Decided)]]
    for family in families + [[place for place in found if place[1] == kind] for kind in AVERAGES]:
        found |= _adjusted({place: found[place] for place in family})
    return found


def _adjusted(family: ClassTests) -> ClassTests:
    tests = with_holm_by_key({place: one.test for place, one in family.items()})
    return {place: one._replace(test=tests[place]) for place, one in family.items()}


def _average(figures: Figures, classes: list[Decided], kind: str, key: str) -> Floats:
    """As in the overview, a class has no say where its value is undefined."""
    if kind == "micro":
        return figures.values[kind, key]
    values = np.array([figures.values[one, key] for one in classes])
    support = np.array([figures.support[one] for one in classes])
    weights = np.where(np.isnan(values), 0, support if kind == "weighted" else 1)
    return np.asarray(ratio(np.nansum(values * weights, axis=0), weights.sum(axis=0)))


def _resampled(
    values: list[Floats], cases: float, caveat: Message | None, reason: Message | None, plan: Plan
) -> Compared:
    differences = values[0] - values[1]
    if reason or math.isnan(value := float(differences[0])):
        test = Difference(float(differences[0]), reason=reason or _UNDEFINED)
    else:
        test = resampled_difference(value, differences[1:], cases, plan.confidence)
    return Compared(float(values[0][0]), float(values[1][0]), test, caveat)


def _two_class_test(pair: list[Analysis], decided: Decided, key: str) -> Difference | None:
    """DeLong's or McNemar's test, where two models of two classes would get it."""
    subjects = [model.targets[decided.name].subject.for_one_use() for model in pair]
    subject, confidence = subjects[0], pair[0].choices.uncertainty.confidence
    if key == "roc_auc":
        scored = [one.scored_model for one in subjects]
        return compare_aucs(subject.actual, scored, subject.sample, confidence)[0]
    was_tuned = decided.at_threshold and any(tuned_by(model, decided.name) for model in pair)
    if key not in ("recall", "specificity") or was_tuned:
        return None
    first, second = (flags_of(model, decided) for model in pair)
    assert first is not None and second is not None
    totals = subject.ranking.positives.total, subject.ranking.negatives.total
    found = discords(subject.actual, first, second, subject.design, totals, confidence)
    return found["positives" if key == "recall" else "negatives"].test


def compare_whole_rows(analysis: Analysis, progress: Progress = unwatched) -> ClassTests:
    """Test the accuracy, or the exact match of all labels, by McNemar's test."""
    return analysis.memo("whole_row_tests", lambda: _compare_whole_rows(analysis, progress))


def _compare_whole_rows(analysis: Analysis, progress: Progress) -> ClassTests:
    models, found = all_models(analysis, progress), ClassTests()
    for pair in model_pairs(analysis):
        old, new = (models[name] for name in pair)
        if (changes := changes_between(old, new)) is None:
            found[pair, WHOLE_ROWS] = Compared(math.nan, math.nan, Difference(reason=NO_THRESHOLD))
            continue
        cells = [right_rows(Overview(model)) for model in (old, new)]
        total = total_weight(changes.rows.weights, changes.rows.size)
        first, second = (float(ratio(own.totals[TP], total)) for own in cells)
        # Only the rows that one of them has right matter to the test.
        rights, design = (changes.marks["broken"], changes.marks["mended"]), design_of(changes.rows)
        every, confidence = np.ones(changes.rows.size, np.bool_), analysis.choices.uncertainty.confidence
        test = discords(every, *rights, design, (total, 0.0), confidence)["all"].test
        if analysis.predictions.task == "multilabel" and is_tuned(old, new):
            test = Difference(test.value, reason=_TUNED)
        caveat = evidence_for("micro", [cells[0].cases(TP, FN)], cells[0])[1]
        found[pair, WHOLE_ROWS] = Compared(first, second, test, caveat)
    return _adjusted(found)
