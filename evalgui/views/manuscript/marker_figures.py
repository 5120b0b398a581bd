"""What a paper says of one model on some rows. The table and the text both read it, so they agree."""

import math
from typing import NamedTuple

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.comparison.fitted import is_fitted_here
from evalgui.analysis.comparison.paper_groups import class_sizes, observed_counts, reference_tests
from evalgui.analysis.estimate import Estimate, area_estimate, validated_estimates
from evalgui.analysis.number_text import comparison_parts, threshold_text
from evalgui.analysis.uncertainty.intervals import auc_intervals, chance_test, rate_intervals
from evalgui.core.comparison.differences import Difference
from evalgui.core.counts import Counts
from evalgui.core.uncertainty.auc_interval import ChanceTest
from evalgui.progress import Progress, in_stages, stage
from evalgui.views.comparison import verdict
from evalgui.views.comparison.model_tables import cutoff_text
from evalgui.views.difference_table import difference_estimate
from evalgui.views.uncertainty.on_curve import claim_intervals
from evalgui.views.wording import all_thresholds_text

RATES = ("recall", "specificity", "precision", "npv", "lr_positive", "lr_negative")


class MarkerFigures(NamedTuple):
    name: str
    sizes: tuple[float, float]  # positives and negatives
    auc: Estimate
    validated: list[Estimate]
    chance: ChanceTest
    versus: tuple[Estimate, Difference] | None  # against the reference
    cutoff: str  # it is empty where the goal is out of reach, as are the rates and the counts
    rates: dict[str, Estimate]
    counts: Counts | None


def marker_figures(analysis: Analysis, progress: Progress) -> list[MarkerFigures]:
    tests = reference_tests(analysis, stage(progress, 0, 0.3))
    names = [name for name in analysis.targets if name in analysis.chosen.targets]
    return [
        _figures(analysis, name, tests.get(name), step)
        for name, step in in_stages(names, stage(progress, 0.3, 1))
    ]


def _figures(analysis: Analysis, name: str, test: Difference | None, progress: Progress) -> MarkerFigures:
    target, parameters = analysis.targets[name], analysis.choices.parameters
    intervals, rates = auc_intervals(target.subject, parameters.confidence, progress), {}
    if outcome := analysis.outcome_of(name):
        intervals |= rate_intervals(*outcome.deciding, parameters)
        intervals |= claim_intervals(analysis, name, progress)
        rates = {key: outcome.estimate(key).with_interval_from(intervals) for key in RATES}
        rates["youden"] = outcome.estimate("youden")
    return MarkerFigures(
        name,
        class_sizes(target.subject.predictions),
        area_estimate(target, "roc_auc").with_interval_from(intervals),
        validated_estimates(target),
        chance_test(target.subject, parameters.confidence, is_fitted_here(analysis, name)),
        (difference_estimate("roc_auc", test, verdict.caveat(analysis)), test) if test else None,
        _cutoff(analysis, name) if outcome else "",
        rates,
        observed_counts(analysis, name),
    )


def _cutoff(analysis: Analysis, name: str) -> str:
    outcome = analysis.chosen.nearest_outcome(name)
    if outcome.segment_rule:
        return all_thresholds_text(outcome, analysis.choices.has_sets)
    if math.isnan(outcome.threshold):
        return cutoff_text(outcome)
    return " ".join(comparison_parts(written_for_all_sets(analysis, name), outcome.target.ranking))


def written_for_all_sets(analysis: Analysis, name: str) -> str:
    """Write a threshold with the fewest digits that give the same counts in every set."""
    outcome, sets = analysis.chosen.nearest_outcome(name), analysis.sets
    targets = [sets.basis_of(one).targets.get(name) for one in sets.names if analysis.choices.has_sets]
    return threshold_text(outcome.threshold, outcome.target.ranking, [one.ranking for one in targets if one])
