"""The report as JSON. Its keys are public: docs/reference.md lists them."""

import json
import math
from dataclasses import asdict
from typing import Any

from evalgui.core.counts import CELLS, Counts
from evalgui.core.goals import Goal
from evalgui.model.analysis import Analysis
from evalgui.model.choices import Choices
from evalgui.model.notices import all_notices
from evalgui.model.numbers import exact_text
from evalgui.model.outcome import Outcome, Point
from evalgui.model.overview import Overview
from evalgui.model.wording import DAILY_NAMES

SCHEMA = 1
Json = dict[str, Any]


def as_text(report: Json) -> str:
    return json.dumps(report, indent=2, ensure_ascii=False, allow_nan=False) + "\n"


def json_report(analysis: Analysis) -> Json:
    predictions, choices, roles = analysis.predictions, analysis.choices, analysis.choices.roles
    report: Json = {
        "schema": SCHEMA,
        "task": predictions.task,
        "label": list(roles.labels) if len(roles.labels) != 1 else roles.labels[0],
        "columns": {
            "labels": list(roles.labels),
            "scores": list(roles.scores),
            "predicted": roles.predicted,
            "count": roles.count,
            "weight": roles.weight,
        },
        "rows": predictions.size,
        "rows_skipped": len(predictions.skipped),
        "settings": {
            "prevalence": choices.prevalence,
            "volume": choices.volume,
            "beta": choices.beta,
            "cost": dict(choices.costs) or None,
        },
        "notices": [{"code": n.message.code, "message": str(n.message)} for n in all_notices(analysis)],
    }
    return report | (_two_classes(analysis) if predictions.task == "binary" else _many_classes(analysis))


def thresholds_report(analysis: Analysis) -> Json:
    """What an engineer needs to apply each label's threshold."""
    outcomes = {name: analysis.outcome_of(name) for name in analysis.targets}
    lower = next(iter(outcomes.values())).target.subject.lower_is_positive
    return {
        "schema": SCHEMA,
        "rule": "score <= threshold" if lower else "score >= threshold",
        "thresholds": {name: _threshold(outcome.main) for name, outcome in outcomes.items()},
    }


def _number(value: float) -> float | None:
    return float(value) if math.isfinite(value) else None


def _total(value: float) -> float | None:
    return int(value) if math.isfinite(value) and value == int(value) else _number(value)


def _numbers(values: dict[str, float]) -> Json:
    return {key: _number(value) for key, value in values.items()}


def _threshold(point: Point) -> float | str | None:
    if point.origin in ("unreachable", "hard"):
        return None
    return point.threshold if math.isfinite(point.threshold) else exact_text(point.threshold)


def _counts_and_metrics(counts: Counts | None, choices: Choices) -> Json:
    if counts is None:
        return {"counts": None, "metrics": None}
    return {
        "counts": {cell: _total(counts[cell]) for cell in CELLS},
        "metrics": {metric.key: _number(metric(counts, choices.parameters)) for metric in choices.metrics},
    }


def _goal(goal: Goal) -> Json:
    wanted = [f"{r.metric}{'>=' if r.at_least else '<='}{exact_text(r.value)}" for r in goal.requirements]
    return {"maximize" if goal.maximize else "minimize": goal.metric, "require": wanted}


def _point(point: Point, choices: Choices) -> Json:
    result = {"threshold": _threshold(point), "set_by": point.origin}
    if point.rule.goal:
        result |= {"goal": _goal(point.rule.goal), "requirements_met": not point.fails}  # type: ignore[dict-item]
    return result | _counts_and_metrics(None if point.origin == "unreachable" else point.counts, choices)


def _outcome(outcome: Outcome, choices: Choices) -> Json:
    result = {"lower_is_positive": outcome.target.subject.lower_is_positive, **_point(outcome.main, choices)}
    if outcome.main.origin == "unreachable":
        return result
    if outcome.cost:
        result["cost"] = _numbers(asdict(outcome.cost))
    if choices.volume:
        result["per_day"] = {
            key: outcome.per_day(getattr(outcome.counts, key)) for key in (*DAILY_NAMES, "fp")
        }
    if outcome.review:
        bands = {
            band.name: {
                "share": band.share,
                "positives": _total(band.positives),
                "negatives": _total(band.negatives),
                "per_day": _number(band.per_day),
            }
            for band in outcome.bands
        }
        reached = outcome.review.origin != "unreachable"
        result["review"] = _point(outcome.review, choices) | {"bands": bands if reached else None}
    return result


def _two_classes(analysis: Analysis) -> Json:
    ranking = next(iter(analysis.targets.values())).subject.ranking
    return {
        "positive": analysis.predictions.classes[1],
        "positives": _total(ranking.positives.total),
        "negatives": _total(ranking.negatives.total),
        "models": {
            name: _numbers(asdict(target.areas)) | _outcome(analysis.outcome_of(name), analysis.choices)
            for name, target in analysis.targets.items()
        },
    }


def _many_classes(analysis: Analysis) -> Json:
    overview, choices, decided = Overview(analysis), analysis.choices, set(analysis.decided)
    per_class: Json = {}
    for index, (name, target) in enumerate(analysis.targets.items()):
        entry: Json = {"support": _total(target.subject.ranking.positives.total)}
        entry |= {key: _number(overview.values[key][index]) for key in asdict(target.areas)}
        if overview.is_multilabel:
            entry |= _outcome(analysis.outcome_of(name), choices)
        else:
            entry |= {"threshold": None, **_counts_and_metrics(overview.counts_of(index), choices)}
            if name in decided:
                entry["one_vs_rest"] = _numbers(asdict(target.areas)) | _outcome(
                    analysis.outcome_of(name), choices
                )
        per_class[name] = entry
    report: Json = {
        "per_class": per_class,
        "averages": {kind: _numbers(values) for kind, values in overview.averages.items()},
        "overall": _numbers(overview.overall()),
    }
    if not overview.is_multilabel:
        names = overview.names
        report["confusion"] = {
            actual: {names[index]: _total(row[index]) for index in row.nonzero()[0]}
            for actual, row in zip(names, overview.classes.matrix, strict=True)
        }
        if choices.min_confidence is not None and overview.classes.has_confidence:
            report["coverage"] = _numbers(overview.classes.coverage(choices.min_confidence))
    return report
