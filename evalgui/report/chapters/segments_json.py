"""The JSON keys `split`, `segments` and `second_file`. They are public: docs/segments.md lists them."""

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.choices import Choices
from evalgui.analysis.outcome import OperatingPoint
from evalgui.analysis.overview import Overview
from evalgui.analysis.segments.class_summaries import segment_overviews, summary_of
from evalgui.analysis.segments.results import Group, partition_of, segment_results
from evalgui.analysis.segments.second_file import second_file_of
from evalgui.core.uncertainty.rates import CLOSED_FORMS
from evalgui.progress import Progress, stage
from evalgui.report.json_values import (
    Json,
    counts_and_metrics,
    message_keys,
    number,
    numbers,
    threshold_of,
    total,
)
from evalgui.views.segments.findings import findings


def _intervals(group: Group, keys: dict[str, str]) -> Json:
    found = {name: group.estimate(key).limits for name, key in keys.items()}
    return {name: list(limits) if limits else None for name, limits in found.items()}


def _target(group: Group, point: OperatingPoint, choices: Choices, fixed: float | None) -> Json:
    is_reached = point.is_reached
    areas = ["roc_auc", "average_precision"] if choices.uncertainty.bootstrap else ["roc_auc"]
    rates = [metric.key for metric in choices.metrics if is_reached and metric.key in CLOSED_FORMS]
    entry: Json = {
        key: number(group.value(key)) for key in ("roc_auc", "average_precision", "prevalence", "psi")
    }
    entry |= {"threshold": threshold_of(point), "small": group.is_small}
    entry |= counts_and_metrics(group.counts if is_reached else None, choices)
    entry["intervals"] = _intervals(group, {key: key for key in ("prevalence", *areas, *rates)})
    if fixed:
        keys = {"average_precision": "fixed_average_precision"}
        if is_reached:
            keys["precision"] = "fixed_precision"
        values = {"prevalence": fixed, "precision": None} | {
            name: number(group.value(key)) for name, key in keys.items()
        }
        entry["at_fixed_prevalence"] = values | {"intervals": _intervals(group, keys)}
    return entry


def _classes(overview: Overview) -> Json:
    analysis = overview.analysis
    per_class = {
        name: {
            "support": total(target.subject.ranking.positives.total),
            **{key: number(overview.values[key][index]) for key in ("roc_auc", "average_precision")},
            "threshold": None,
            **counts_and_metrics(overview.counts_of(index), analysis.choices),
        }
        for index, (name, target) in enumerate(analysis.targets.items())
    }
    summary = summary_of("", overview)
    return {
        "rows": summary.rows,
        "small": summary.is_small,
        "per_class": per_class,
        "averages": {kind: numbers(values) for kind, values in overview.averages.items()},
        "overall": numbers(overview.overall()),
    }


def _add(entry: Json, name: str, group: Group, target: Json, analysis: Analysis) -> None:
    task, standing = analysis.predictions.task, group.standing
    if task == "binary":
        entry |= {
            "rows": group.rows,
            "positives": total(standing.positives),
            "negatives": total(standing.negatives),
        }
        entry |= {"small": group.is_small}
        entry.setdefault("models", {})[name] = target
    elif task == "multilabel":
        entry["per_class"][name] |= target
    else:
        entry["per_class"][name]["one_vs_rest"] = target


def segments_json(analysis: Analysis, progress: Progress) -> Json:
    choices, names = analysis.choices, analysis.decided
    partition = partition_of(analysis, stage(progress, 0, 0.2))
    entries: Json = {name: {} for name in partition.names}
    if analysis.basis.classes:
        overviews = segment_overviews(analysis, stage(progress, 0.2, 0.5))
        entries = {name: _classes(overview) for name, overview in overviews}
    split: Json = {"column": partition.segments.column, "grouping": partition.segments.grouping}
    split |= {"segment": choices.segment, "psi_baseline": None, "findings": {}}
    for index, name in enumerate(names):
        share = stage(stage(progress, 0.5, 1), index / len(names), (index + 1) / len(names))
        results = segment_results(analysis, name, share)
        for group in (group for group in results.groups if group.name in entries):
            target = _target(group, results.outcome.main, choices, results.fixed)
            _add(entries[group.name], name, group, target, analysis)
        split["psi_baseline"] = None if results.baseline is None else partition.names[results.baseline]
        split["findings"][name] = [message_keys(one) for one in findings(results)]
    return {"split": split, "segments": entries}


def second_file_json(analysis: Analysis, progress: Progress) -> Json:
    second_file = second_file_of(analysis, stage(progress, 0, 0.6))
    second = second_file.second
    entry: Json = {"file": second.basis.table.name, "rows_skipped": second.predictions.rows_left_out}
    if second.basis.classes:
        entry |= _classes(Overview(second))
    for name in (name for name in analysis.decided if name in second_file.names):
        group = second_file.groups(name, stage(progress, 0.6, 1))[1]
        point = second_file.outcomes(name)[1].main
        target = _target(group, point, analysis.choices, None)
        if point.rule.goal:
            target["requirements_met"] = not point.fails
        _add(entry, second_file.names[name] if second.basis.classes else name, group, target, analysis)
    return entry
