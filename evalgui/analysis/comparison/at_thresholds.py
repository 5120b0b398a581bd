"""Two models at their thresholds: McNemar's test where these were fixed beforehand, else a bootstrap."""

import math

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.comparison.choosing import matching_goals
from evalgui.analysis.comparison.fitted import FLATTERED
from evalgui.analysis.comparison.pairs import Discords, pairs_of, threshold_tests
from evalgui.analysis.comparison.shared_rows import Pair, shared_subjects
from evalgui.analysis.subject import Subject
from evalgui.analysis.uncertainty.intervals import is_about_a_column
from evalgui.analysis.uncertainty.tuning import tuned_by
from evalgui.core.arrays import Floats
from evalgui.core.comparison.differences import Difference, with_holm_by_key
from evalgui.core.comparison.mcnemar import AMONG, Among
from evalgui.core.comparison.threshold_test import Thresholded, resampled_difference
from evalgui.core.goals import Goal
from evalgui.core.uncertainty.optimism import plan_for
from evalgui.core.uncertainty.whole_draws import Plan
from evalgui.messages import Message
from evalgui.progress import Progress, in_stages, stage, unwatched

TUNED_NEEDS_BOOTSTRAP = Message(
    "needs_bootstrap",
    "Thresholds were tuned on these rows, so McNemar's test does not apply; the test that does needs the "
    "bootstrap.",
)
TUNED_BY_SEGMENT = Message(
    "not_repeatable", "Each segment's threshold was tuned on these rows; compare the models on another set."
)
NOT_REPEATABLE = Message(
    "not_repeatable",
    "Thresholds were tuned on other rows than the two models are tested on, with costs or weights that the "
    "bootstrap cannot follow.",
)


def is_tuned(analysis: Analysis, pair: Pair) -> bool:
    return any(tuned_by(analysis, name) for name in pair)


def plan_at_thresholds(analysis: Analysis) -> Plan | None:
    """The bootstrap that all pairs share. A guarantee allows fewer samples."""
    plan = analysis.choices.uncertainty.plan
    for name in analysis.targets:
        if plan and (goal := tuned_by(analysis, name)):
            plan = plan_for(goal, plan)
    return plan


def rate_tests(analysis: Analysis, progress: Progress = unwatched) -> Discords:
    """As `threshold_tests`, but a pair with a tuned threshold is tested by the bootstrap."""
    return analysis.memo("rate_tests", lambda: _rate_tests(analysis, progress))


def _rate_tests(analysis: Analysis, progress: Progress) -> Discords:
    fixed = threshold_tests(analysis, stage(progress, 0, 0.2))
    tests = {pair: {among: fixed[among][pair].test for among in AMONG} for pair in pairs_of(analysis)}
    tuned = [pair for pair in tests if is_tuned(analysis, pair) and not math.isnan(tests[pair]["all"].value)]
    tuned = [pair for pair in tuned if tests[pair]["all"].reason is not FLATTERED]
    known: dict[object, dict[Among, Floats]] = {}
    for pair, part in in_stages(tuned, stage(progress, 0.2, 1)):
        values = {among: test.value for among, test in tests[pair].items() if not math.isnan(test.value)}
        tests[pair] |= _resampled_tests(analysis, pair, values, known, part)
    return {
        among: {
            pair: fixed[among][pair]._replace(test=test)
            for pair, test in with_holm_by_key({pair: one[among] for pair, one in tests.items()}).items()
        }
        for among in AMONG
    }


def _resampled_tests(
    analysis: Analysis,
    pair: Pair,
    values: dict[Among, float],
    known: dict[object, dict[Among, Floats]],
    progress: Progress,
) -> dict[Among, Difference]:
    """Test a pair's differences. `known` keeps each model's samples for its other pairs."""
    plan, goals = plan_at_thresholds(analysis), _goals_of(analysis, pair)
    if any(analysis.nearest_outcome(name).segment_rule for name in pair):
        return {among: Difference(value, reason=TUNED_BY_SEGMENT) for among, value in values.items()}
    if plan is None or not can_repeat(analysis, pair[0], goals):
        reason = NOT_REPEATABLE if plan else TUNED_NEEDS_BOOTSTRAP
        return {among: Difference(value, reason=reason) for among, value in values.items()}
    subjects, rates = shared_subjects(analysis, pair), []
    for (subject, goal), part in in_stages(list(zip(subjects, goals, strict=True)), progress):
        key = subject.name, goal, pair if analysis.predictions.has_own_rows else None
        if key not in known:
            known[key] = thresholded(analysis, subject, goal).resampled(plan, part)
        rates.append(known[key])
    # The spread of either rate comes from both classes, since both move the thresholds.
    cases = subjects[0].sample.fewest_cases
    return {
        among: resampled_difference(value, rates[0][among] - rates[1][among], cases, plan.confidence)
        for among, value in values.items()
    }


def _goals_of(analysis: Analysis, pair: Pair) -> list[Goal | None]:
    """Where one model's goal was made to match the other model, the two are matched in every sample."""
    goals = [tuned_by(analysis, name) for name in pair]
    for goal, other in zip(goals, reversed(pair), strict=True):
        if goal and goal in matching_goals(analysis.whole.nearest_outcome(other)):
            return [goal, goal]
    return goals


def can_repeat(analysis: Analysis, name: str, goals: list[Goal | None]) -> bool:
    """Models on rows of their own share their draws, which leaves no room for own weights or row costs."""
    if not analysis.predictions.has_own_rows:
        return True
    is_by_row = any(goal and is_about_a_column(goal, analysis.targets[name]) for goal in goals)
    return not (is_by_row or analysis.choices.roles.correct_verification)


def thresholded(analysis: Analysis, judged: Subject, goal: Goal | None) -> Thresholded:
    outcome = analysis.whole.nearest_outcome(judged.name)
    target, rows = outcome.target, analysis.whole.predictions
    samples = target.subject.sample_within(rows), judged.sample_within(rows)
    return Thresholded(
        *samples,
        target.ranking,
        outcome.threshold,
        goal,
        target.prevalence,
        target.costs,
        outcome.parameters,
        target.amounts,
    )
