"""The paired tests of every two models. Those of the areas are kept until a direction changes."""

from collections.abc import Hashable
from itertools import combinations

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.target import Target
from evalgui.core.arrays import Booleans, in_parallel
from evalgui.core.comparison.auc_test import ScoredModel, compare_aucs
from evalgui.core.comparison.differences import Difference, with_holm
from evalgui.core.comparison.mcnemar import AMONG, Among, Discord, discords
from evalgui.core.comparison.precision_test import compare_precisions
from evalgui.messages import Message
from evalgui.progress import Progress, unwatched
from evalgui.tables.tally_table import NO_PAIRS

Pair = tuple[str, str]
Tests = dict[Pair, Difference]
Discords = dict[Among, dict[Pair, Discord]]

NEEDS_BOOTSTRAP = Message("needs_bootstrap", "The test of average precision needs the bootstrap.")
NO_THRESHOLD = Message("no_threshold", "No threshold meets the goal for one of the two models.")


def has_models(analysis: Analysis) -> bool:
    """Whether the targets are models with scores, as opposed to classes or hard predictions."""
    return analysis.predictions.task == "binary" and bool(analysis.predictions.scores)


def pairs_of(analysis: Analysis) -> list[Pair]:
    """List every two models, in the order of their columns."""
    return list(combinations(analysis.targets, 2)) if has_models(analysis) else []


def first_target(analysis: Analysis) -> Target:
    """Give one model, to read what all share: the rows, their classes and how they were drawn."""
    return next(iter(analysis.targets.values()))


def why_unpaired(analysis: Analysis) -> Message | None:
    return None if analysis.predictions.has_pairs else NO_PAIRS


def auc_tests(analysis: Analysis, progress: Progress = unwatched) -> Tests:
    """Compare the AUCs of every two models by DeLong's test."""
    first, confidence = first_target(analysis).subject, analysis.choices.uncertainty.confidence
    if reason := why_unpaired(analysis) or first_target(analysis).why_undefined("roc_auc"):
        return _untested(analysis, "roc_auc", reason)

    def compute() -> Tests:
        subjects = [target.subject for target in analysis.targets.values()]
        models = [ScoredModel(one.scores, one.ranking, one.areas.roc_auc) for one in subjects]
        tests = compare_aucs(first.actual, models, first.sample, confidence, progress)
        return dict(zip(pairs_of(analysis), tests, strict=True))

    return first.memo(("paired_auc", _directions(analysis), confidence), compute)


def precision_tests(analysis: Analysis, progress: Progress = unwatched) -> Tests:
    """Compare the average precisions of every two models by the paired bootstrap."""
    first, plan = first_target(analysis), analysis.choices.uncertainty.plan
    reason = why_unpaired(analysis) or first.why_undefined("roc_auc")
    if reason or plan is None:
        return _untested(analysis, "average_precision", reason or NEEDS_BOOTSTRAP)

    def compute() -> Tests:
        samples = [target.subject.sample for target in analysis.targets.values()]
        values = [target.areas.average_precision for target in analysis.targets.values()]
        tests = compare_precisions(samples, values, first.prevalence, plan, progress)
        return dict(zip(pairs_of(analysis), tests, strict=True))

    return first.subject.memo(("paired_precision", _directions(analysis), first.prevalence, plan), compute)


def _directions(analysis: Analysis) -> tuple[bool, ...]:
    return tuple(target.subject.lower_is_positive for target in analysis.targets.values())


def _untested(analysis: Analysis, area: str, reason: Message) -> Tests:
    values = {name: getattr(target.areas, area) for name, target in analysis.targets.items()}
    return {(a, b): Difference(values[a] - values[b], reason=reason) for a, b in pairs_of(analysis)}


def flagged_by(analysis: Analysis, name: str) -> Booleans:
    outcome = analysis.nearest_outcome(name)
    return outcome.target.ranking.flags(outcome.target.subject.scores, outcome.threshold)


def were_tuned(analysis: Analysis) -> bool:
    return any(analysis.nearest_outcome(name).main.origin in ("goal", "youden") for name in analysis.targets)


def flags_state(analysis: Analysis, name: str) -> Hashable:
    """Give a key that changes whenever the rows that a model flags do."""
    target, outcome = analysis.targets[name], analysis.outcome_of(name)
    return target.subject, outcome and target.ranking.cut_at(outcome.threshold)


def threshold_tests(analysis: Analysis, progress: Progress = unwatched) -> Discords:
    """Run McNemar's test on the file's own rows, with each model at its own threshold."""
    first, pairs = first_target(analysis).subject, pairs_of(analysis)
    reason = why_unpaired(analysis)
    usable = [name for name in analysis.targets if not reason and analysis.outcome_of(name)]
    flags = {name: flagged_by(analysis, name) for name in usable}
    totals = first.ranking.positives.total, first.ranking.negatives.total

    def test(index: int) -> dict[Among, Discord]:
        progress(index / len(pairs))
        a, b = pairs[index]
        if a in flags and b in flags:
            return discords(first.actual, flags[a], flags[b], first.design, totals)
        return dict.fromkeys(AMONG, Discord(test=Difference(reason=reason or NO_THRESHOLD)))

    found = in_parallel(test, range(len(pairs)), first.predictions.size)
    results: Discords = {among: {} for among in AMONG}
    for among, by_pair in results.items():
        adjusted = with_holm([one[among].test for one in found])
        for pair, one, holm in zip(pairs, found, adjusted, strict=True):
            by_pair[pair] = one[among]._replace(test=holm)
    return results
