"""Segments in a report. docs/segments.md lists the public JSON keys."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.choices import Choices
from evalgui.analysis.comparison.pairs import first_target
from evalgui.analysis.number_text import percent_text
from evalgui.analysis.outcome import OperatingPoint
from evalgui.analysis.overview import Overview
from evalgui.analysis.quantities import AREAS
from evalgui.analysis.segments.class_summaries import segment_overviews, summary_of
from evalgui.analysis.segments.judged_subset import JudgedSubset
from evalgui.analysis.segments.results import Group, partition_of, segment_results
from evalgui.analysis.segments.standing import FEW_OF_A_CLASS
from evalgui.analysis.subsets.partition import subset
from evalgui.core.uncertainty.rates import CLOSED_FORMS
from evalgui.messages import Message, _
from evalgui.predictions.predictions import Predictions
from evalgui.predictions.segments.grouping import Segments, count_left_out
from evalgui.progress import Progress, in_stages, stage
from evalgui.report import json_values
from evalgui.report.json_values import Json, counts_and_metrics, message_keys, number, threshold_of, total
from evalgui.report.parts import Part, Section
from evalgui.views import wording
from evalgui.views.plot import Figure
from evalgui.views.segments import remarks
from evalgui.views.segments.findings import findings
from evalgui.views.segments.segment_figures import segment_table
from evalgui.views.segments.segment_plots import MOST_DOTS
from evalgui.views.segments.segment_views import SegmentsView, class_segments, segments_view

_WITHOUT_THRESHOLD = ("prevalence", *AREAS, "fixed_average_precision", "psi")
_WORKLOAD = ("fp", "fn", "flagged", "flagged_share", "flagged_per_day", "cost")
_PLOTTED = ("roc_auc", "recall", "precision", "accuracy", "macro_f1")


def sections(analysis: Analysis, progress: Progress) -> list[Section]:
    choices, found = analysis.choices, []
    if analysis.basis.focus:
        found.append(Section(_("One segment"), [*map(str, remarks.focus_notices(analysis))]))
    # None stands for all classes together.
    names = [None, *analysis.decided] if analysis.basis.classes else [*analysis.decided]
    for name, part in in_stages(names, progress):
        if choices.split:
            found.append(_segments_section(analysis, name, part))
    return [replace(one, sheet=_("Segments")) for one in found]


def _rule(analysis: Analysis, name: str | None) -> list[Part]:
    if name is None:
        return []
    outcome = analysis.whole.outcome_of(name)
    if outcome is None:
        return [_("No threshold meets the goal, so there are no figures at a threshold.")]
    return [wording.rule_text(outcome.target, outcome.threshold, analysis.choices)]


def _segments_section(analysis: Analysis, name: str | None, progress: Progress) -> Section:
    view = segments_view(analysis, name, progress, needs_reach=True)
    template = _("All classes by {column}") if name is None else _("{name} by {column}")
    title = template.format(name=name, column=view.segments.title)
    words: list[Part] = [*_rule(analysis, name), *map(str, view.sentences)]
    groups, parts = view.listed(), list(words)
    if len(groups) > MOST_DOTS and view.segments.grouping == "values":
        cut = _(
            "These are the {shown} largest of {total:,} segments; a workbook or JSON report has them all."
        )
        parts.append(cut.format(shown=MOST_DOTS, total=len(groups)))
        groups = groups[:MOST_DOTS]
    elif not view.over_time:
        parts += map(str, view.left_off_the_plot)
    parts += _tables(view, groups)
    if name is None or not analysis.basis.classes or name == analysis.choices.target:
        charts = view.over_time or [view.dots(key) for key in _PLOTTED if key in view.keys]
        parts += [Figure(chart.title, chart.plot) for chart in charts]
    methods = _(
        "Every segment is judged at the threshold chosen on {rows}. Its {confidence} intervals use the "
        "methods of the whole file, and are not adjusted for the number of segments. A segment is small if "
        "it has fewer than {least} independent cases of a class. PSI compares the shares of the scores in "
        "the baseline's deciles, counting an empty one as 0.01%. A segment is reported as different only if "
        "it differs from the median segment after a Bonferroni adjustment."
    ).format(
        confidence=percent_text(analysis.choices.uncertainty.confidence),
        least=FEW_OF_A_CLASS,
        rows=wording.rows_chosen_on(analysis),
    )
    return Section(title, parts, methods, in_full=lambda: [*words, view.exported()])


def _tables(view: SegmentsView, groups: Sequence[JudgedSubset]) -> Iterator[Part]:
    """The figures in up to three tables, so that each fits a page."""
    rates = [key for key in view.keys if key not in (*_WITHOUT_THRESHOLD, *_WORKLOAD)]
    for offered in (_WITHOUT_THRESHOLD, rates, _WORKLOAD):
        if keys := [key for key in offered if key in view.keys]:
            yield segment_table(view.segments.title, groups, keys, view.fixed)


def notices(analysis: Analysis) -> list[Message]:
    found, choices = list(remarks.focus_notices(analysis)), analysis.choices
    if choices.split:
        found += partition_of(analysis).segments.remarks
        if analysis.basis.classes:
            found += remarks.small_segments(class_segments(analysis))
        else:
            results = segment_results(analysis, first_target(analysis).name)
            found += [
                *remarks.small_segments(results.groups),
                *remarks.rescaling(results),
                *remarks.sharing(results),
            ]
    return list({str(notice): notice for notice in found}.values())


def add_json(analysis: Analysis, report: Json, progress: Progress) -> None:
    if analysis.choices.split:
        report |= _segments_json(analysis, progress)


def _intervals(group: Group, keys: dict[str, str]) -> Json:
    found = {name: group.estimate(key).limits for name, key in keys.items()}
    return {name: list(limits) if limits else None for name, limits in found.items()}


def _target_json(group: Group, point: OperatingPoint, choices: Choices, fixed: float | None) -> Json:
    areas = AREAS if choices.uncertainty.bootstrap else ["roc_auc"]
    rates = [metric.key for metric in choices.metrics if point.is_reached and metric.key in CLOSED_FORMS]
    entry: Json = {"rows": group.rows}
    entry |= {key: number(group.value(key)) for key in (*AREAS, "prevalence", "psi")}
    entry |= {"threshold": threshold_of(point), "small": group.is_small}
    entry |= counts_and_metrics(group.counts if point.is_reached else None, choices, group.parameters)
    entry["intervals"] = _intervals(group, {key: key for key in ("prevalence", *areas, *rates)})
    if fixed:
        keys = {"average_precision": "fixed_average_precision"}
        if point.is_reached:
            keys["precision"] = "fixed_precision"
        at_fixed: Json = {"prevalence": fixed, "precision": None}
        at_fixed |= {name: number(group.value(key)) for name, key in keys.items()}
        entry["at_fixed_prevalence"] = at_fixed | {"intervals": _intervals(group, keys)}
    return entry


def _classes_json(overview: Overview) -> Json:
    found, summary = json_values.classes_json(overview), summary_of("", overview)
    choices = overview.analysis.choices
    for index, (name, entry) in enumerate(found["per_class"].items()):
        own = overview.analysis.targets[name].own(choices.parameters)
        entry["threshold"] = None
        entry |= counts_and_metrics(overview.counts_of(index), choices, own)
    return {"rows": summary.rows, "small": summary.is_small, **found}


def _place_target(entry: Json, name: str, group: Group, target: Json, analysis: Analysis) -> None:
    task, standing = analysis.predictions.task, group.standing
    if task == "binary":
        sizes = {"positives": total(standing.positives), "negatives": total(standing.negatives)}
        entry |= {"rows": group.rows, **sizes, "small": group.is_small}
        entry.setdefault("models", {})[name] = target
    elif task == "multilabel":
        entry["per_class"][name] |= target
    else:
        entry["per_class"][name]["one_vs_rest"] = target


def _sizes_together(entry: Json, predictions: Predictions) -> Json:
    """Where each model has its own rows, a subset's totals are of the rows that any of them uses."""
    positives, negatives = map(total, predictions.class_totals)
    is_small = any(model["small"] for model in entry["models"].values())
    return {"rows": predictions.rows_used, "positives": positives, "negatives": negatives, "small": is_small}


def _segments_json(analysis: Analysis, progress: Progress) -> Json:
    choices, partition = analysis.choices, partition_of(analysis, stage(progress, 0, 0.2))
    entries: Json = {name: {} for name in partition.names}
    if analysis.basis.classes:
        overviews = segment_overviews(analysis, stage(progress, 0.2, 0.5))
        entries = {name: _classes_json(overview) for name, overview in overviews}
    split: Json = {"column": partition.segments.column, "grouping": partition.segments.grouping}
    if crossing := partition.segments.crossing:
        split["cross"] = crossing.second.column
    if partition.segments.shared:
        split["against_all"] = partition.segments.shared
    split |= {"segment": choices.segment, "psi_baseline": None, "findings": {}}
    for name, share in in_stages(analysis.decided, stage(progress, 0.5, 1)):
        results = segment_results(analysis, name, share)
        for group in (group for group in results.groups if group.name in entries):
            target = _target_json(group, results.outcome.main, choices, results.fixed)
            _place_target(entries[group.name], name, group, target, analysis)
        split["psi_baseline"] = None if results.baseline is None else partition.names[results.baseline]
        split["findings"][name] = [message_keys(one) for one in findings(results)]
    whole = partition.predictions
    if whole.task == "binary" and whole.has_own_rows:
        for segment, name in enumerate(partition.names):
            part = subset(whole, partition.members(whole)[segment], {})
            entries[name] |= _sizes_together(entries[name], part)
    return {
        "split": split,
        "segments": _with_left_out(entries, partition.segments, analysis.whole.predictions),
    }


def _with_left_out(entries: Json, segments: Segments, whole: Predictions) -> Json:
    """A tally knows how many rows it left out, but not of which segment they were."""
    is_unknown, found = bool(whole.tally and whole.tally.left_out), {}
    for name, count in zip(segments.names, count_left_out(segments, whole).tolist(), strict=True):
        if name in entries or count:
            no_rows = {"rows": 0, "small": True, "per_class": {}, "averages": {}, "overall": {}}
            found[name] = entries.get(name, no_rows) | {"rows_skipped": None if is_unknown else count}
    return found
