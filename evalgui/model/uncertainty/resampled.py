"""The bootstrap's larger results, each computed only when it is shown: curve bands and optimism."""

import math
from dataclasses import replace

from evalgui.core.uncertainty.bands import curve_bands
from evalgui.core.uncertainty.groups import Plan
from evalgui.core.uncertainty.optimism import Optimism, optimism
from evalgui.messages import _
from evalgui.model.analysis import Analysis
from evalgui.model.numbers import percent_text
from evalgui.model.plots import Plot, Series, band
from evalgui.model.target import CurveKind, Target
from evalgui.model.uncertainty.evidence import evidence_of
from evalgui.model.uncertainty.intervals import lacks_cost_spread
from evalgui.progress import Progress, unwatched


def curve_bands_of(target: Target, plan: Plan, progress: Progress = unwatched) -> dict[CurveKind, Series]:
    """Empty with too few cases of a class."""
    sample, prevalence = evidence_of(target, progress)
    if math.isnan(target.areas.roc_auc) or sample.fewest_cases < 2:
        return {}
    bands = target.memo(("bands", plan), lambda: curve_bands(sample, prevalence, plan, progress))
    name = _("{confidence} band, pointwise").format(confidence=percent_text(plan.confidence))
    return {"roc": band(*bands["roc"], name=name), "pr": band(*bands["pr"], name=name)}


def with_band(plot: Plot, series: Series | None) -> Plot:
    """In the colour of the plot's own curve, which is drawn last."""
    if series is None or not plot.series:
        return plot
    return replace(plot, series=(*plot.series, replace(series, colour=plot.series[-1].colour)))


def is_tuned(analysis: Analysis, name: str) -> bool:
    """Whether a goal has found a threshold on the rows in view, in a way that can be repeated."""
    outcome = analysis.outcome_of(name)
    goal, solution = outcome.main.rule.goal, outcome.main.solution
    if analysis.basis.focus or not (goal and solution) or solution.threshold is None:
        return False
    uses_cost = "cost" in (goal.metric, *(wanted.metric for wanted in goal.requirements))
    is_repeatable = outcome.target.ranking.has_both_classes and not (
        uses_cost and lacks_cost_spread(outcome.target)
    )
    return outcome.target.has_scores and is_repeatable


def optimism_of(analysis: Analysis, name: str, progress: Progress = unwatched) -> Optimism | None:
    """Of the goal's threshold, even where another has since been set by hand."""
    plan, outcome = analysis.choices.uncertainty.plan, analysis.outcome_of(name)
    if plan is None or not is_tuned(analysis, name):
        return None
    target, goal, solution = outcome.target, outcome.main.rule.goal, outcome.main.solution
    assert goal is not None
    assert solution is not None
    threshold, parameters = solution.threshold, outcome.parameters
    assert threshold is not None
    (sample, prevalence), ranking = evidence_of(target, progress), target.ranking
    return target.memo(
        ("optimism", goal, parameters, plan),
        lambda: optimism(
            sample, ranking, goal, threshold, prevalence, target.costs, parameters, plan, progress
        ),
    )
