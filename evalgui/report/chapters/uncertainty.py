"""Intervals, guarantees and optimism in a report."""

from collections.abc import Iterator

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.comparison.fitted import is_fitted_here
from evalgui.analysis.overview import Overview
from evalgui.analysis.uncertainty.class_intervals import class_intervals
from evalgui.analysis.uncertainty.intervals import chance_test, outcome_intervals, partial_area
from evalgui.analysis.uncertainty.tuning import curve_goal, optimism_of, tuned_by
from evalgui.core.uncertainty.optimism import Optimism
from evalgui.messages import Message, _
from evalgui.progress import Progress, in_stages, stage
from evalgui.report.json_values import (
    Json,
    attributes,
    interval_keys,
    limits,
    number,
    numbers,
    threshold_value,
)
from evalgui.report.parts import Part, Section
from evalgui.views.uncertainty import interval_wording
from evalgui.views.uncertainty.against_chance import chance_parts
from evalgui.views.uncertainty.doubts import doubts
from evalgui.views.uncertainty.interval_tables import class_interval_table, other_estimates, report_table
from evalgui.views.uncertainty.methods import all_points, rate_method_text
from evalgui.views.uncertainty.on_curve import claim_text


def sections(analysis: Analysis, progress: Progress) -> list[Section]:
    return [Section(_("Uncertainty"), [*_parts(analysis, progress)])]


def tuning_caution(analysis: Analysis) -> Iterator[str]:
    if any(point.is_tuned for point in all_points(analysis)) and not analysis.is_held_out:
        yield _("A threshold tuned on these rows tends to do worse on new ones than its intervals suggest.")


def _parts(analysis: Analysis, progress: Progress) -> Iterator[Part]:
    settings, points = analysis.choices.uncertainty, all_points(analysis)
    yield interval_wording.meaning_text(settings.confidence)
    if settings.exact_binomial:
        yield rate_method_text(analysis)
    yield from chance_parts(analysis)
    if analysis.basis.classes:
        overview = Overview(analysis)
        found = class_intervals(overview, stage(progress, 0, 0.5))
        yield class_interval_table(overview, found)
        yield report_table(other_estimates(overview, found), settings.confidence)
    yield from tuning_caution(analysis)
    for name, own in in_stages(analysis.decided, stage(progress, 0.5, 1)):
        yield from (
            f"{analysis.title_of(name)}: {text}" for text in _about_threshold(analysis, name, own) if text
        )
    if any(point.guarantee and not point.fails for point in points):
        yield _("A guarantee is one-sided, so a two-sided interval may go a little past its limit.")
    if not settings.bootstrap:
        yield _("No bootstrap was run, so the intervals that need one are left blank.")


def _about_threshold(analysis: Analysis, name: str, progress: Progress) -> Iterator[str]:
    outcome = analysis.nearest_outcome(name)
    for point in outcome.points:
        if not point.fails:
            yield interval_wording.guarantee_text(point, outcome)
    if tuned_by(analysis, name) and (found := optimism_of(analysis, name, progress)):
        yield interval_wording.expectation_text(found, outcome.main)
        yield interval_wording.wander_text(found, outcome.target.ranking, outcome.parameters.confidence)
    for claim in filter(None, _claims(analysis, name, progress)):
        yield claim_text(claim, outcome.parameters.confidence)


def _claims(analysis: Analysis, name: str, progress: Progress) -> Iterator[Optimism | None]:
    """For the main and the review threshold, the resampled goal if it has a requirement."""
    for review in (False, True):
        yield optimism_of(analysis, name, progress, review) if curve_goal(analysis, name, review) else None


def add_json(analysis: Analysis, report: Json, progress: Progress) -> None:
    settings, task = analysis.choices.uncertainty, analysis.predictions.task
    entries = report["models" if task == "binary" else "per_class"]
    if task != "binary":
        found = class_intervals(Overview(analysis), stage(progress, 0, 0.5))
        progress = stage(progress, 0.5, 1)
        for name, intervals in zip(analysis.targets, found.per_class, strict=True):
            entries[name] |= interval_keys(intervals)
        for kind, intervals in found.averages.items():
            report["averages"][kind] |= interval_keys(intervals)
        report["overall"] |= interval_keys(found.overall)
    for name, target in analysis.targets.items():
        test = chance_test(target.subject, settings.confidence, is_fitted_here(analysis, name))
        note = test.reason or test.caveat
        entries[name]["roc_auc_test"] = attributes(test, "standard_error", "p") | {"note": note and note.code}
    if span := settings.partial:
        for name, target in analysis.targets.items():
            area = partial_area(target.subject, span)
            entry = entries[name]["partial_auc"] = {"metric": span.metric, "from": span.low, "to": span.high}
            entry |= numbers({"raw": area, "standardised": span.standardised(area)})
    for name, own in in_stages(analysis.decided, progress):
        entry = entries[name]["one_vs_rest"] if task == "multiclass" else entries[name]
        outcome = analysis.nearest_outcome(name)
        if task != "multilabel":
            entry |= interval_keys(outcome_intervals(outcome, settings, stage(own, 0, 0.6)))
        for place, point in zip((entry, entry.get("review")), outcome.points, strict=False):
            if place and (guarantee := point.guarantee):
                place["guarantee"] = {
                    "holds": not point.fails and guarantee.is_about(outcome.target.ranking),
                    "confidence": guarantee.confidence,
                    "method": guarantee.method and guarantee.method.code,
                    "message": interval_wording.guarantee_text(point, outcome),
                }
        if tuned_by(analysis, name) and (optimism := optimism_of(analysis, name, stage(own, 0.6, 1))):
            entry["optimism"] = _optimism(optimism)
        claims = _claims(analysis, name, stage(own, 1, 1))
        for place, claim in zip((entry, entry.get("review")), claims, strict=True):
            if place and claim:
                place["on_curve"] = _on_curve(claim)


def _on_curve(found: Optimism) -> Json:
    key, interval = found.goal.metric, found.on_curve
    assert interval is not None
    note = interval.reason or interval.caveat
    return {
        "metric": key,
        "value": number(found.seen[key]),
        "interval": limits(interval),
        "note": note and note.code,
    }


def _optimism(found: Optimism) -> Json:
    return {
        "seen": numbers(found.seen),
        "expected": numbers(found.expected),
        "threshold_range": [*map(threshold_value, found.wander)] if found.reached else None,
        "samples": found.samples,
        "samples_with_a_threshold": found.reached,
    }


def notices(analysis: Analysis) -> list[Message]:
    return list(doubts(analysis))
