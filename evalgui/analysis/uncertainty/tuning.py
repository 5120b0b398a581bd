"""Whether a threshold was tuned on the rows in view, and what choosing it again on resamples shows."""

from typing import NamedTuple

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.target import DEFAULT_GOAL
from evalgui.analysis.uncertainty.interval_sample import evidence_of
from evalgui.analysis.uncertainty.intervals import is_about_a_column
from evalgui.core.goals import Goal
from evalgui.core.uncertainty.optimism import Optimism, optimism
from evalgui.progress import Progress, unwatched


class Tuning(NamedTuple):
    """A goal, and the threshold that it found."""

    goal: Goal
    threshold: float


def tuned_by(analysis: Analysis, name: str) -> Goal | None:
    """The goal that chose a target's threshold on the rows in view. The default Youden's J is one too.

    It is None for a threshold that was set by hand, is the default 0.5, or was chosen on another set.
    A segment's rows had their part in the choice, which was made on `analysis.whole`.
    """
    if analysis.chosen_for(name) not in (analysis, analysis.whole):
        return None
    point = analysis.nearest_outcome(name).main
    return DEFAULT_GOAL if point.origin == "youden" else point.rule.goal if point.origin == "goal" else None


def repeatable_tuning(analysis: Analysis, name: str, review: bool = False) -> Tuning | None:
    """The choice that resamples of the rows in view can repeat. A goal's stays while a hand overrules it."""
    outcome = analysis.nearest_outcome(name)
    target, point = outcome.target, outcome.points[-1 if review else 0]
    if analysis.chosen is not analysis or not (target.has_scores and target.ranking.has_both_classes):
        return None
    if outcome.segment_rule:  # resamples choose one threshold; `threshold_gain.py` judges these
        return None
    if point.origin == "youden":
        return Tuning(DEFAULT_GOAL, point.threshold)
    goal, threshold = point.rule.goal, point.solution.threshold if point.solution else None
    if goal is None or threshold is None or (review and outcome.weighs_reviews(goal)):
        return None
    if is_about_a_column(goal, target) and not target.subject.predictions.has_rows:
        return None  # a tally does not know how its sums vary
    return Tuning(goal, threshold)


def curve_goal(analysis: Analysis, name: str, review: bool = False) -> Goal | None:
    """The goal, where the figures at its threshold make a claim such as "specificity at 90% recall"."""
    outcome = analysis.nearest_outcome(name)
    point = outcome.review if review else outcome.main
    if point is None or point.origin != "goal" or not point.rule.requirements:
        return None
    return point.rule.goal if repeatable_tuning(analysis, name, review) else None


def optimism_of(
    analysis: Analysis, name: str, progress: Progress = unwatched, review: bool = False
) -> Optimism | None:
    """Estimate how the goal's threshold does on new data, even if another has been set by hand."""
    plan, outcome = analysis.choices.uncertainty.plan, analysis.nearest_outcome(name)
    if plan is None or (tuning := repeatable_tuning(analysis, name, review)) is None:
        return None
    target, (goal, threshold) = outcome.target, tuning
    parameters, ranking = outcome.parameters, target.ranking
    (sample, prevalence), costs = evidence_of(target, progress), target.costs
    return target.memo(
        ("optimism", goal, parameters, plan),
        lambda: optimism(
            sample, ranking, goal, threshold, prevalence, costs, parameters, plan, progress, target.amounts
        ),
    )
