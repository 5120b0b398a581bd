"""Intervals, guarantees and optimism in a report."""

from collections.abc import Iterator

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.overview import Overview
from evalgui.analysis.target import Target
from evalgui.analysis.uncertainty.class_intervals import class_intervals
from evalgui.analysis.uncertainty.intervals import outcome_intervals, partial_area
from evalgui.analysis.uncertainty.tuning import optimism_of
from evalgui.analysis.uncertainty_settings import Settings
from evalgui.core.uncertainty.optimism import Optimism
from evalgui.messages import Message, _
from evalgui.progress import Progress, stage
from evalgui.report.json_values import Json, interval_keys, number, numbers, threshold_value
from evalgui.report.parts import Part, Section
from evalgui.views.uncertainty import interval_tables, interval_wording
from evalgui.views.uncertainty.doubts import doubts
from evalgui.views.uncertainty.methods import methods_text


def sections(analysis: Analysis, progress: Progress) -> list[Section]:
    settings = analysis.choices.uncertainty
    parts: list[Part] = [interval_wording.meaning_text(settings.confidence)]
    points = [point for name in analysis.decided for point in analysis.nearest_outcome(name).points]
    if analysis.basis.classes:
        parts += _class_parts(Overview(analysis), stage(progress, 0, 0.5))
    if any(point.origin == "goal" for point in points):
        parts.append(
            _("A threshold tuned on these rows tends to do worse on new ones than its intervals say.")
        )
    for name, own in _each(analysis.decided, stage(progress, 0.5, 1)):
        parts += (f"{name}: {text}" for text in _about_threshold(analysis, name, own) if text)
    if any(point.guarantee and not point.fails for point in points):
        parts.append(interval_wording.one_sided_text())
    if not settings.bootstrap:
        parts.append(
            _(
                "The intervals that are left blank, and what to expect on new data, need the bootstrap:"
                " tick it in the Uncertainty tab, or add --bootstrap 1000."
            )
        )
    return [Section(_("Uncertainty"), parts, methods_text(analysis))]


def _each(names: list[str], progress: Progress) -> Iterator[tuple[str, Progress]]:
    for index, name in enumerate(names):
        yield name, stage(progress, index / len(names), (index + 1) / len(names))


def _class_parts(overview: Overview, progress: Progress) -> Iterator[Part]:
    found, settings = class_intervals(overview, progress), overview.analysis.choices.uncertainty
    yield interval_tables.class_interval_table(overview, found)
    yield interval_tables.report_table(interval_tables.other_estimates(overview, found), settings.confidence)


def _about_threshold(analysis: Analysis, name: str, progress: Progress) -> Iterator[str]:
    outcome = analysis.nearest_outcome(name)
    yield from (
        interval_wording.guarantee_text(point, outcome) for point in outcome.points if not point.fails
    )
    if outcome.main.origin == "goal" and (found := optimism_of(analysis, name, progress)):
        yield interval_wording.expectation_text(found, outcome.main)
        yield interval_wording.wander_text(found, outcome.target.ranking, outcome.parameters.confidence)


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
        entries[name] |= _partial(target, settings)
    for name, own in _each(analysis.decided, progress):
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
        if outcome.main.origin == "goal" and (optimism := optimism_of(analysis, name, stage(own, 0.6, 1))):
            entry["optimism"] = _optimism(optimism)


def _partial(target: Target, settings: Settings) -> Json:
    if (span := settings.partial) is None:
        return {}
    area = partial_area(target.subject, span)
    values = {"raw": number(area), "standardised": number(span.standardised(area))}
    return {"partial_auc": {"metric": span.metric, "from": span.low, "to": span.high, **values}}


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
