"""What the rows in view say about the next study."""

import math
from dataclasses import dataclass, field, replace
from functools import partial

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.comparison.fitted import is_fitted_here
from evalgui.analysis.comparison.pairs import has_models, why_unpaired
from evalgui.analysis.comparison.shared_rows import shared_subjects
from evalgui.analysis.estimate import validated_estimates
from evalgui.analysis.number_text import rate_text, rates_as_decimals
from evalgui.analysis.planning.assumptions import ASSUMPTIONS, RATES, Values
from evalgui.analysis.subject import Subject
from evalgui.analysis.uncertainty.interval_sample import sample_of
from evalgui.core.planning.auc_power import Parts, obuchowski_parts, standing_covariances
from evalgui.progress import Progress, unwatched

# With less misranking than this in the smaller class, a pilot's variance is too uncertain to plan on.
_FEWEST_MISRANKED = 5
_AUC_KEYS = ("auc", "second_auc")
# The requirements that bound a rate from below, and whether they are written as its complement.
_BOUNDS = {
    ("recall", True): ("min_sensitivity", False),
    ("fnr", False): ("min_sensitivity", True),
    ("specificity", True): ("min_specificity", False),
    ("fpr", False): ("min_specificity", True),
}


@dataclass(frozen=True)
class PilotAreas:
    names: tuple[str, ...]  # of one model, or of a pair
    positives: float
    negatives: float
    values: Values = field(default_factory=dict)
    scales: tuple[Parts, ...] = ()  # each model's variance over the formula's; none where it is not used
    validated: tuple[str, ...] = ()  # the keys of the values that are cross-validated


@dataclass(frozen=True)
class Pilot:
    values: Values  # all but those of the areas
    alone: PilotAreas
    pair: PilotAreas | None  # on the rows that both models have
    is_tuned: bool  # the threshold was chosen on these rows
    is_clustered: bool
    is_fitted: bool  # the model in view was fitted on these rows

    def areas_for(self, question: str) -> PilotAreas:
        return self.pair if self.pair and question == "paired" else self.alone

    def values_for(self, question: str) -> Values:
        return self.values | self.areas_for(question).values


def pairable_models(analysis: Analysis) -> list[str]:
    """The models that the one in view can be paired with."""
    can_pair = has_models(analysis) and not why_unpaired(analysis)
    return [name for name in analysis.targets if can_pair and name != analysis.choices.target]


def pilot_of(analysis: Analysis, rival: str | None = None, progress: Progress = unwatched) -> Pilot:
    """Read the target in view, and `rival` as the second model. Values are rounded as they are shown."""
    outcome = analysis.outcome
    target, subject = outcome.target, outcome.target.subject
    positives, negatives = (float(rows.total) for rows in subject.ranking.classes)
    values: Values = {}
    if outcome.parameters.confidence != ASSUMPTIONS["confidence"].default:
        values["confidence"] = outcome.parameters.confidence
    if analysis.choices.uncertainty.exact_binomial:
        values["exact_binomial"] = 1.0
    if target.prevalence:
        values["prevalence"] = target.prevalence
    elif positives and negatives:
        values["ratio"] = round(ratio, 1) if (ratio := negatives / positives) > 10 else float(f"{ratio:.3g}")
    for key, metric in zip(RATES, ("recall", "specificity"), strict=True):
        if outcome.main.is_reached and not math.isnan(rate := outcome.value(metric)):
            values[key] = _rounded(rate)
    for wanted in outcome.main.rule.requirements:
        if bound := _BOUNDS.get((wanted.metric, wanted.at_least)):
            values[bound[0]] = round(1 - wanted.value, 12) if bound[1] else wanted.value
    pair = None
    if rival is not None:
        asked = "pilot", rival, analysis.targets[rival].subject.lower_is_positive
        pair = subject.memo(asked, lambda: _areas(shared_subjects(analysis, (target.name, rival)), progress))
    alone = subject.memo("pilot", partial(_areas, [subject], progress))
    alone, pair = _as_offered(alone, analysis), pair and _as_offered(pair, analysis)
    is_tuned = outcome.main.is_tuned and not analysis.is_held_out
    is_clustered = subject.design.clusters is not None
    return Pilot(values, alone, pair, is_tuned, is_clustered, is_fitted_here(analysis, target.name))


def _as_offered(areas: PilotAreas, analysis: Analysis) -> PilotAreas:
    """Give the models their titles, and one that was fitted on these rows its cross-validated AUC."""
    validated: Values = {
        key: _rounded(estimate.value)
        for key, name in zip(_AUC_KEYS, areas.names, strict=False)
        for estimate in validated_estimates(analysis.targets[name])
        if not math.isnan(estimate.value)
    }
    titles = tuple(map(analysis.title_of, areas.names))
    return replace(areas, names=titles, values=areas.values | validated, validated=tuple(validated))


def _rounded(value: float) -> float:
    with rates_as_decimals():
        return float(rate_text(value, 3))


def _areas(subjects: list[Subject], progress: Progress) -> PilotAreas:
    first, names = subjects[0], tuple(subject.name for subject in subjects)
    positives, negatives = (float(rows.total) for rows in first.ranking.classes)
    if not (first.has_scores and first.ranking.has_both_classes):
        return PilotAreas(names, positives, negatives)
    models = [one.scored_model for one in subjects]
    values: Values = {key: _rounded(one.auc) for key, one in zip(_AUC_KEYS, models, strict=False)}
    parts = standing_covariances(first.actual, models, first.design.weights, progress)
    covariance = parts[0] / positives + parts[1] / negatives
    if len(models) == 2 and (product := covariance[0, 0] * covariance[1, 1]) > 1e-60:
        values["correlation"] = _rounded(covariance[0, 1] / math.sqrt(product))
    misranked = sample_of(first, progress).fewest_cases * min(min(one.auc, 1 - one.auc) for one in models)
    if misranked < _FEWEST_MISRANKED or parts.diagonal(axis1=1, axis2=2).sum(axis=0).min() < 1e-12:
        return PilotAreas(names, positives, negatives, values)
    scales = []
    for index, model in enumerate(models):
        of_positives, of_negatives = parts[:, index, index] / obuchowski_parts(model.auc)
        scales.append((float(of_positives), float(of_negatives)))
    return PilotAreas(names, positives, negatives, values, tuple(scales))
