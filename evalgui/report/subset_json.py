"""The JSON of a named set of rows. Segments, sets and folds all have this shape."""

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.choices import Choices
from evalgui.analysis.outcome import OperatingPoint
from evalgui.analysis.overview import Overview
from evalgui.analysis.quantities import AREAS
from evalgui.analysis.segments.class_summaries import segment_overviews, summary_of
from evalgui.analysis.segments.group_tests import GroupTests, homogeneity, pair_tests
from evalgui.analysis.segments.ratios import reference_ratios
from evalgui.analysis.segments.results import Group, partition_of, segment_results
from evalgui.analysis.subsets.partition import subset
from evalgui.core.uncertainty.rates import CLOSED_FORMS
from evalgui.predictions.predictions import Predictions
from evalgui.predictions.segments.grouping import Segments, count_left_out, count_weightless
from evalgui.progress import Progress, in_stages, stage
from evalgui.report import json_values
from evalgui.report.json_values import Json, counts_and_metrics, message_keys, number, threshold_of, total
from evalgui.views.segments.findings import findings
from evalgui.views.segments.ratio_views import ratio_findings, unasked_findings


def _intervals(group: Group, keys: dict[str, str]) -> Json:
    found = {name: group.estimate(key).limits for name, key in keys.items()}
    return {name: list(limits) if limits else None for name, limits in found.items()}


def target_json(group: Group, point: OperatingPoint, choices: Choices, fixed: float | None) -> Json:
    areas = AREAS if choices.uncertainty.bootstrap else ["roc_auc"]
    rates = [metric.key for metric in choices.metrics if point.is_reached and metric.key in CLOSED_FORMS]
    entry: Json = {"rows": group.rows}
    entry |= {key: number(group.value(key)) for key in (*AREAS, "prevalence", "psi", "psi_floor")}
    entry |= json_values.separation_json(*map(group.value, ("ks", "gini", "ks_threshold")))
    entry |= {"threshold": threshold_of(point), "small": group.is_small}
    entry |= counts_and_metrics(group.counts if point.is_reached else None, choices, group.parameters)
    entry["intervals"] = _intervals(group, {key: key for key in ("prevalence", *areas, *rates)})
    notes = {key: group.estimate(key).doubt for key in entry["intervals"]}
    if delong := group.standing.intervals.get("roc_auc_delong"):
        shown = entry["intervals"]["roc_auc"]
        entry["intervals"] |= {"roc_auc": json_values.limits(delong), "roc_auc_recommended": shown}
        notes |= {"roc_auc": delong.caveat, "roc_auc_recommended": notes["roc_auc"]}
    entry["interval_notes"] = json_values.note_codes(notes)
    if fixed:
        keys = {"average_precision": "fixed_average_precision"}
        if point.is_reached:
            keys["precision"] = "fixed_precision"
        at_fixed: Json = {"prevalence": fixed, "precision": None}
        at_fixed |= {name: number(group.value(key)) for name, key in keys.items()}
        entry["at_fixed_prevalence"] = at_fixed | {"intervals": _intervals(group, keys)}
    return entry


def pairs_json(tests: GroupTests) -> list[Json]:
    return [{"a": a.name, "b": b.name, **json_values.difference_json(test)} for (a, b), test in tests.items()]


def all_classes_json(overview: Overview) -> Json:
    found, summary = json_values.classes_json(overview), summary_of("", overview)
    choices = overview.analysis.choices
    for index, (name, entry) in enumerate(found["per_class"].items()):
        own = overview.analysis.targets[name].own(choices.parameters)
        entry["threshold"] = None
        entry |= counts_and_metrics(overview.counts_of(index), choices, own)
    return {"rows": summary.rows, "small": summary.is_small, **found}


def place_target(entry: Json, name: str, group: Group, target: Json, analysis: Analysis) -> None:
    task, standing = analysis.predictions.task, group.standing
    if task == "binary":
        sizes = {"positives": total(standing.positives), "negatives": total(standing.negatives)}
        entry.setdefault("rows", group.rows)
        entry |= sizes | {"small": group.is_small}
        entry.setdefault("models", {})[name] = target
    elif task == "multilabel":
        entry["per_class"][name] |= target
    else:
        entry["per_class"][name]["one_vs_rest"] = target


def sizes_together(entry: Json, predictions: Predictions) -> Json:
    """Where each model has its own rows, a subset's totals are of the rows that any of them uses."""
    positives, negatives = map(total, predictions.class_totals)
    is_small = any(model["small"] for model in entry["models"].values())
    return {"rows": predictions.rows_used, "positives": positives, "negatives": negatives, "small": is_small}


def segments_json(analysis: Analysis, progress: Progress) -> Json:
    choices, partition = analysis.choices, partition_of(analysis, stage(progress, 0, 0.2))
    entries: Json = {name: {} for name in partition.names}
    if analysis.basis.classes:
        overviews = segment_overviews(analysis, stage(progress, 0.2, 0.5))
        entries = {name: all_classes_json(overview) for name, overview in overviews}
    split: Json = {"column": partition.segments.column, "grouping": partition.segments.grouping}
    if partition.segments.where:
        split["where"] = list(map(str, partition.segments.where))
    if crossing := partition.segments.crossing:
        split["cross"] = crossing.second.column
    if partition.segments.shared:
        split["against_all"] = partition.segments.shared
    split |= {"segment": choices.segment, "psi_baseline": None, "findings": {}}
    split |= {"homogeneity": {}, "comparisons": {}}
    for name, share in in_stages(analysis.decided, stage(progress, 0.5, 1)):
        results = segment_results(analysis, name, share)
        for group in (group for group in results.groups if group.name in entries):
            target = target_json(group, results.outcome.main, choices, results.fixed)
            place_target(entries[group.name], name, group, target, analysis)
        split["psi_baseline"] = None if results.baseline is None else partition.names[results.baseline]
        ratios = reference_ratios(analysis, name)
        found = [
            *(ratio_findings(ratios) if ratios else ()),
            *findings(results),
            *unasked_findings(analysis, name),
        ]
        split["findings"][name] = [message_keys(one) for one in found]
        split["homogeneity"][name] = number(homogeneity(results.groups)[0])
        split["comparisons"][name] = pairs_json(pair_tests(results.groups))
    whole = partition.predictions
    if whole.task == "binary" and whole.has_own_rows:
        for segment, name in enumerate(partition.names):
            part = subset(whole, partition.members(whole)[segment], {})
            entries[name] |= sizes_together(entries[name], part)
    return {
        "split": split,
        "segments": _with_left_out(entries, partition.segments, analysis.whole.predictions),
    }


def _with_left_out(entries: Json, segments: Segments, whole: Predictions) -> Json:
    """A tally knows how many rows it left out, but not of which segment they were."""
    is_unknown, found = bool(whole.tally and whole.tally.left_out), {}
    weightless = dict(zip(segments.names, count_weightless(segments, whole).tolist(), strict=True))
    for name, count in zip(segments.names, count_left_out(segments, whole).tolist(), strict=True):
        if name in entries or count:
            no_rows = {"rows": 0, "small": True, "per_class": {}, "averages": {}, "overall": {}}
            found[name] = entries.get(name, no_rows) | {"rows_skipped": None if is_unknown else count}
            found[name]["rows"] += weightless[name]
    return found
