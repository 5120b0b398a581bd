"""The bootstrap's larger results, each computed only when it is shown: curve bands and optimism."""

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.uncertainty.interval_sample import evidence_of
from evalgui.analysis.uncertainty.intervals import lacks_cost_spread
from evalgui.core.uncertainty.optimism import Optimism, optimism
from evalgui.progress import Progress, unwatched


def is_tuned(analysis: Analysis, name: str) -> bool:
    """Whether a goal has found a threshold on the rows in view, in a way that can be repeated."""
    outcome = analysis.nearest_outcome(name)
    goal, solution = outcome.main.rule.goal, outcome.main.solution
    if analysis.chosen is not analysis or not (goal and solution) or solution.threshold is None:
        return False
    target = outcome.target
    lacks_costs = "cost" in goal.metrics and lacks_cost_spread(target)
    return target.has_scores and target.ranking.has_both_classes and not lacks_costs


def optimism_of(analysis: Analysis, name: str, progress: Progress = unwatched) -> Optimism | None:
    """Estimate how the goal's threshold does on new data, even if another has been set by hand."""
    plan, outcome = analysis.choices.uncertainty.plan, analysis.nearest_outcome(name)
    if plan is None or not is_tuned(analysis, name):
        return None
    target, goal, solution = outcome.target, outcome.main.rule.goal, outcome.main.solution
    assert goal and solution and solution.threshold is not None
    threshold, parameters, ranking = solution.threshold, outcome.parameters, target.ranking
    (sample, prevalence), costs = evidence_of(target, progress), target.costs
    return target.memo(
        ("optimism", goal, parameters, plan),
        lambda: optimism(sample, ranking, goal, threshold, prevalence, costs, parameters, plan, progress),
    )
