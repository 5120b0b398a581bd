"""The paired tests of every two models. Those of the areas are kept until a direction changes."""

from collections.abc import Callable, Hashable
from itertools import combinations

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.comparison.fitted import with_nested_tests, without_flattered
from evalgui.analysis.comparison.shared_rows import Pair, shared_rows, shared_subjects
from evalgui.analysis.subject import Subject
from evalgui.analysis.target import Target
from evalgui.analysis.uncertainty.tuning import tuned_by
from evalgui.core.arrays import Booleans, in_parallel
from evalgui.core.comparison.auc_test import compare_aucs
from evalgui.core.comparison.differences import Difference, with_holm
from evalgui.core.comparison.mcnemar import AMONG, Among, Discord, discords
from evalgui.core.comparison.precision_test import compare_precisions
from evalgui.messages import Message
from evalgui.progress import Progress, in_stages, unwatched
from evalgui.tables.tally_table import NO_PAIRS

Tests = dict[Pair, Difference]
Discords = dict[Among, dict[Pair, Discord]]

NEEDS_BOOTSTRAP = Message("needs_bootstrap", "The test of average precision needs the bootstrap.")
TOO_FEW_SHARED = Message("too_few_shared", "The two models share too few rows: a test needs both classes.")
NO_THRESHOLD = Message("no_threshold", "No threshold meets the goal for one of the two models.")


def has_models(analysis: Analysis) -> bool:
    """Whether the targets are models with scores, as opposed to classes or hard predictions."""
    return analysis.predictions.task == "binary" and bool(analysis.predictions.scores)


def pairs_of(analysis: Analysis) -> list[Pair]:
    """List every two models, in the order of their columns."""
    return list(combinations(analysis.targets, 2)) if has_models(analysis) else []


def first_target(analysis: Analysis) -> Target:
    """Give one model, to read what all share: their classes, and how their rows were drawn."""
    return next(iter(analysis.targets.values()))


def why_unpaired(analysis: Analysis) -> Message | None:
    return None if analysis.predictions.has_pairs else NO_PAIRS


def _paired_tests(
    analysis: Analysis, test: Callable[[list[Subject], Progress], list[Difference]], progress: Progress
) -> Tests:
    """Test all models at once, or each pair on the rows that it shares where those differ."""
    pairs = pairs_of(analysis)
    if not analysis.predictions.has_own_rows:
        found = test([target.subject for target in analysis.targets.values()], progress)
        return dict(zip(pairs, found, strict=True))
    found = []
    for pair, share in in_stages(pairs, progress):
        subjects = shared_subjects(analysis, pair)
        can_test = subjects[0].ranking.has_both_classes
        found += test(subjects, share) if can_test else [Difference(reason=TOO_FEW_SHARED)]
    return dict(zip(pairs, with_holm(found), strict=True))


def _why_no_test(analysis: Analysis) -> Message | None:
    if analysis.predictions.has_own_rows:
        return None  # each pair has its own reason
    return why_unpaired(analysis) or first_target(analysis).why_undefined("roc_auc")


def auc_tests(analysis: Analysis, progress: Progress = unwatched) -> Tests:
    """Compare the AUCs of every two models by DeLong's test."""
    if reason := _why_no_test(analysis):
        return _untested(analysis, "roc_auc", reason)
    confidence = analysis.choices.uncertainty.confidence

    def test(subjects: list[Subject], share: Progress) -> list[Difference]:
        models = [one.scored_model for one in subjects]
        return compare_aucs(subjects[0].actual, models, subjects[0].sample, confidence, share)

    key = "paired_auc", _directions(analysis), confidence
    tests = first_target(analysis).subject.memo(key, lambda: _paired_tests(analysis, test, progress))
    return with_nested_tests(analysis, tests)


def precision_tests(analysis: Analysis, progress: Progress = unwatched) -> Tests:
    """Compare the average precisions of every two models by the paired bootstrap."""
    plan, reason = analysis.choices.uncertainty.plan, _why_no_test(analysis)
    if reason or (plan is None and not analysis.predictions.has_own_rows):
        return _untested(analysis, "average_precision", reason or NEEDS_BOOTSTRAP)
    prevalence = rescaled_to(analysis)

    def precision_of(subject: Subject) -> float:
        if analysis.predictions.has_own_rows:
            return Target(subject, {}, prevalence).areas.average_precision
        return analysis.targets[subject.name].areas.average_precision

    def test(subjects: list[Subject], share: Progress) -> list[Difference]:
        values = [precision_of(subject) for subject in subjects]
        if plan is None:
            return [Difference(a - b, reason=NEEDS_BOOTSTRAP) for a, b in combinations(values, 2)]
        return compare_precisions([subject.sample for subject in subjects], values, prevalence, plan, share)

    key = "paired_precision", _directions(analysis), prevalence, plan
    tests = first_target(analysis).subject.memo(key, lambda: _paired_tests(analysis, test, progress))
    return without_flattered(analysis, tests)


def rescaled_to(analysis: Analysis) -> float | None:
    """The share of positives that the models are rescaled to. One that lacks a class is not rescaled."""
    return next((target.prevalence for target in analysis.targets.values() if target.prevalence), None)


def _directions(analysis: Analysis) -> tuple[bool, ...]:
    return tuple(target.subject.lower_is_positive for target in analysis.targets.values())


def _untested(analysis: Analysis, area: str, reason: Message) -> Tests:
    values = {name: getattr(target.areas, area) for name, target in analysis.targets.items()}
    return {(a, b): Difference(values[a] - values[b], reason=reason) for a, b in pairs_of(analysis)}


def flagged_by(analysis: Analysis, name: str) -> Booleans:
    return analysis.nearest_outcome(name).deciding.flags


def were_tuned(analysis: Analysis) -> bool:
    return any(tuned_by(analysis, name) for name in analysis.targets)


def flags_state(analysis: Analysis, name: str) -> Hashable:
    """Give a key that changes whenever the rows that a model flags do."""
    target, threshold = analysis.nearest_outcome(name).deciding
    return target.subject, analysis.outcome_of(name) and target.ranking.cut_at(threshold)


def threshold_tests(analysis: Analysis, progress: Progress = unwatched) -> Discords:
    """Run McNemar's test on the file's own rows, with each model at its own threshold."""
    return analysis.memo("threshold_tests", lambda: _threshold_tests(analysis, progress))


def _threshold_tests(analysis: Analysis, progress: Progress) -> Discords:
    first, pairs = first_target(analysis).subject, pairs_of(analysis)
    reason, confidence = why_unpaired(analysis), analysis.choices.uncertainty.confidence
    usable = [name for name in analysis.targets if not reason and analysis.outcome_of(name)]
    flags = {name: flagged_by(analysis, name) for name in usable}

    def flags_of(subject: Subject) -> Booleans:
        own = analysis.predictions.of(subject.name)
        return flags[subject.name][shared_rows(own, subject.predictions)]

    def test(index: int) -> dict[Among, Discord]:
        progress(index / len(pairs))
        a, b = pairs[index]
        if a not in flags or b not in flags:
            return dict.fromkeys(AMONG, Discord(test=Difference(reason=reason or NO_THRESHOLD)))
        both, other = shared_subjects(analysis, (a, b))
        if not both.predictions.size:
            return dict.fromkeys(AMONG, Discord(test=Difference(reason=TOO_FEW_SHARED)))
        totals = both.ranking.positives.total, both.ranking.negatives.total
        return discords(both.actual, flags_of(both), flags_of(other), both.design, totals, confidence)

    found = in_parallel(test, range(len(pairs)), first.predictions.size)
    results: Discords = {among: {} for among in AMONG}
    for among, by_pair in results.items():
        tests = dict(zip(pairs, with_holm([one[among].test for one in found]), strict=True))
        adjusted = without_flattered(analysis, tests).values()
        for pair, one, holm in zip(pairs, found, adjusted, strict=True):
            by_pair[pair] = one[among]._replace(test=holm)
    return results
