"""The report as JSON. Its keys are public: docs/reference.md lists them."""

import json
from collections.abc import Mapping

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.choices import Choices
from evalgui.analysis.class_comparison.paired import all_models
from evalgui.analysis.estimate import validated_estimates
from evalgui.analysis.number_text import rates_as_decimals, score_text
from evalgui.analysis.options.table import OPTIONS
from evalgui.analysis.outcome import OperatingPoint, Outcome
from evalgui.analysis.overview import Overview
from evalgui.analysis.parsing import requirement_text
from evalgui.analysis.quantities import AREAS
from evalgui.messages import GENERAL, using_field
from evalgui.progress import Progress, in_stages, unwatched
from evalgui.report import json_values
from evalgui.report.chapters.contents import chapters_of, report_notices
from evalgui.report.json_values import Json, attributes, counts_and_metrics, numbers, threshold_of, total

SCHEMA = 1


def as_text(report: Json, is_ascii: bool = False) -> str:
    """ASCII is for printing, since a shell may decode the output in the wrong code page."""
    return json.dumps(report, indent=2, ensure_ascii=is_ascii, allow_nan=False) + "\n"


@using_field(GENERAL)  # programs read it, so its sentences are the same in every field
@rates_as_decimals()
def json_report(analysis: Analysis, progress: Progress = unwatched) -> Json:
    predictions, choices, roles = analysis.predictions, analysis.choices, analysis.choices.roles
    report: Json = {
        "schema": SCHEMA,
        "task": predictions.task,
        "label": list(roles.labels) if len(roles.labels) != 1 else roles.labels[0],
        "columns": _choices_in("columns", choices),
        **json_values.row_counts(predictions),
        "rows_filtered": predictions.filtered.removed,
        "settings": _choices_in("settings", choices),
        "notices": [],
    }
    report |= _filter_of(analysis)
    report |= _two_classes(analysis) if predictions.task == "binary" else _many_classes(analysis)
    if predictions.model:
        models = all_models(analysis)
        report["model"] = predictions.model
        report["models"] = {name: _many_classes(model) for name, model in models.items()}
    for chapter, step in in_stages(chapters_of(analysis), progress):
        step(0)
        chapter.add_json(analysis, report, step)
    # Last, since they rest on the chapters' slow results, and cannot be cancelled themselves.
    report["notices"] = [json_values.message_keys(notice) for notice in report_notices(analysis)]
    return report


def _filter_of(analysis: Analysis) -> Json:
    conditions = analysis.predictions.filtered.conditions
    return {"where": list(map(str, conditions))} if conditions else {}


def _choices_in(section: str, choices: Choices) -> Json:
    """The choices that the table of options places in this section of the report."""
    found = {}
    for option in OPTIONS.values():
        place, _, key = option.in_json.partition(".")
        if place == section:
            value = option.value(choices)
            if isinstance(value, Mapping):
                value = dict(value) or None
            found[key] = list(value) if isinstance(value, tuple) else value
    return found


def thresholds_report(analysis: Analysis) -> Json:
    """What an engineer needs to apply each label's threshold."""
    outcomes = {name: analysis.nearest_outcome(name) for name in analysis.targets}
    lower = next(iter(outcomes.values())).target.subject.lower_is_positive
    return {
        "schema": SCHEMA,
        "rule": "score <= threshold" if lower else "score >= threshold",
        "thresholds": {name: threshold_of(outcome.main) for name, outcome in outcomes.items()},
        **({"model": analysis.predictions.model} if analysis.predictions.model else {}),
        **_filter_of(analysis),
    }


def _point(point: OperatingPoint, outcome: Outcome, choices: Choices) -> Json:
    result: Json = {"threshold": threshold_of(point), "set_by": point.origin}
    if outcome.target.subject.terms and point.is_threshold:
        result["threshold_text"] = score_text(point.threshold, outcome.target.ranking)
    if point.own:
        result["segment_thresholds"] = {
            one.segment: json_values.threshold_value(one.threshold) for one in point.own.rule.thresholds
        }
    if goal := point.rule.goal:
        wanted = [requirement_text(requirement) for requirement in goal.requirements]
        result["goal"] = {"maximize" if goal.maximize else "minimize": goal.metric, "require": wanted}
        result["requirements_met"] = outcome.meets_requirements(point)
    return result | counts_and_metrics(
        point.counts if point.is_reached else None, choices, outcome.parameters
    )


def _outcome(analysis: Analysis, name: str) -> Json:
    outcome, choices = analysis.nearest_outcome(name), analysis.choices
    result = {
        "lower_is_positive": outcome.target.subject.lower_is_positive,
        **_point(outcome.main, outcome, choices),
    }
    if unlabelled := analysis.unlabelled_outcome(name):
        result["unlabelled"] = json_values.unlabelled_json(unlabelled)
    if not outcome.main.is_reached:
        return result
    if outcome.cost:
        savings = "saving_against_all", "saving_against_none"
        result["cost"] = attributes(outcome.cost, "total", "per_case", "per_day", *savings)
    if choices.volume:
        counts = outcome.counts
        daily = {"flagged": counts.flagged, "tp": counts.tp, "fn": counts.fn, "fp": counts.fp}
        result["per_day"] = {key: json_values.number(outcome.per_day(count)) for key, count in daily.items()}
    if outcome.review:
        bands = {
            band.name: {
                "share": json_values.number(band.share),
                "positives": total(band.positives),
                "negatives": total(band.negatives),
                "per_day": json_values.number(band.per_day),
            }
            for band in outcome.bands
        }
        reached = outcome.review.is_reached
        result["review"] = _point(outcome.review, outcome, choices) | {"bands": bands if reached else None}
        if costs := numbers(outcome.review_costs):
            result["review"]["cost"] = {"reviews": costs["review_cost"], "total": costs["cost_with_reviews"]}
    return result


def _model(analysis: Analysis, name: str) -> Json:
    areas = attributes(analysis.targets[name].areas, *AREAS)
    areas |= json_values.separation_of(analysis.targets[name].areas)
    areas |= attributes(analysis.targets[name], "equal_error_rate")
    areas |= {one.key: json_values.number(one.value) for one in validated_estimates(analysis.targets[name])}
    return {"rows": analysis.predictions.of(name).rows_used} | areas | _outcome(analysis, name)


def _two_classes(analysis: Analysis) -> Json:
    positives, negatives = analysis.basis.class_totals
    predictions, sides = analysis.predictions, {}
    if predictions.roles.groups_classes:
        sides["positive_classes"] = list(predictions.roles.positives)
        sides["negative_classes"] = list(predictions.negative_classes)
    return {
        "positive": predictions.classes[1],
        **sides,
        "positives": total(positives),
        "negatives": total(negatives),
        "models": {name: _model(analysis, name) for name in analysis.targets},
    }


def _many_classes(analysis: Analysis) -> Json:
    overview, choices, decided = Overview(analysis), analysis.choices, set(analysis.decided)
    report = json_values.classes_json(overview)
    for index, (name, entry) in enumerate(report["per_class"].items()):
        if overview.is_multilabel:
            entry |= _outcome(analysis, name)
        else:
            own = analysis.targets[name].own(choices.parameters)
            entry |= {"threshold": None, **counts_and_metrics(overview.counts_of(index), choices, own)}
            if name in decided:
                entry["one_vs_rest"] = _model(analysis, name)
    if overview.is_multilabel:
        report["any_label"] = {key: total(count) for key, count in overview.any_label().items()}
    else:
        names = overview.names
        report["confusion"] = {
            actual: {names[index]: total(row[index]) for index in row.nonzero()[0]}
            for actual, row in zip(names, overview.classes.matrix, strict=True)
        }
        if choices.min_confidence is not None and overview.classes.has_confidence:
            report["coverage"] = numbers(overview.classes.coverage(choices.min_confidence))
    return report
