"""Labels that were checked by hand: the results before and after, and what the blind samples show."""

from collections.abc import Iterator
from dataclasses import replace

from evalgui.analysis.analysing import analyse
from evalgui.analysis.analysis import Analysis
from evalgui.analysis.checking.marking import before_corrections, has_changes
from evalgui.analysis.checking.queue import Sampled, all_estimates
from evalgui.analysis.overview import Overview
from evalgui.analysis.quantities import AREAS
from evalgui.messages import _, quoted
from evalgui.progress import Progress
from evalgui.report import json_values
from evalgui.report.json_values import Json, attributes, counts_and_metrics, threshold_of
from evalgui.report.parts import Part, Section
from evalgui.views.errors import corrections


def _samples(analysis: Analysis) -> Iterator[tuple[str | None, Sampled]]:
    """Those of the target in view. In the overview of all classes, those of each that has any."""
    yield from ((analysis.choices.target, one) for one in all_estimates(analysis))
    if analysis.target is None:
        drawn_by = {one.model for one in analysis.choices.all_corrections if one.is_blind}
        for name in (name for name in analysis.targets if name in drawn_by):
            own = analyse(replace(analysis.choices, target=name), analysis)
            is_multilabel = analysis.predictions.task == "multilabel"
            yield from (
                (name, one) for one in all_estimates(own) if is_multilabel or "prevalence" in one.figures
            )


def sections(analysis: Analysis, progress: Progress) -> list[Section]:
    parts: list[Part] = [corrections.marks_sentence(analysis.choices.all_corrections)]
    if has_changes(analysis) and analysis.predictions.has_labels:
        table = corrections.before_and_after(before_corrections(analysis, progress), analysis, progress)
        parts += [table, corrections.flattery_note()]
    methods = ""
    for name, sampled in _samples(analysis):
        text = corrections.estimate_sentences(sampled, analysis.choices.uncertainty.confidence)
        if name and analysis.basis.classes:
            text = _("{name}: {text}").format(name=quoted(name), text=text)
        parts.append(text)
        methods = _(
            "Labels were checked blind on a stratified random sample. Each stratum is weighted by its size, "
            "and the strata's Wilson limits are combined (MOVER), allowing for the rows that were read."
        )
    return [Section(_("Labels checked by hand"), parts, methods)]


def _results(analysis: Analysis, progress: Progress) -> Json:
    found: Json = {"results": {}}
    for name in analysis.decided:
        outcome = analysis.nearest_outcome(name)
        counts = outcome.counts if outcome.main.is_reached else None
        found["results"][name] = {
            **attributes(outcome.target.areas, *AREAS),
            "threshold": threshold_of(outcome.main),
            **counts_and_metrics(counts, analysis.choices, outcome.parameters),
        }
    if analysis.basis.classes:
        overview = Overview(analysis)
        found["overall"] = json_values.numbers(overview.overall(progress))
        found["averages"] = {kind: json_values.numbers(values) for kind, values in overview.averages.items()}
    return found


def add_json(analysis: Analysis, report: Json, progress: Progress) -> None:
    if not (marks := analysis.choices.all_corrections):
        return
    file = analysis.first_file
    found: Json = {
        "marks": corrections.mark_counts(marks),
        "rows_changed": len(file.corrections.changed_rows(file.predictions)) if file.corrections else 0,
        "held": sum(file.corrections.held.values()) if file.corrections else 0,
        "samples": [
            {
                "name": name,
                "read": sampled.read,
                "unsure": sampled.unsure,
                **{key: json_values.numbers(one._asdict()) for key, one in sampled.figures.items()},
            }
            for name, sampled in _samples(analysis)
        ],
    }
    if has_changes(analysis) and analysis.predictions.has_labels:
        found["before"] = _results(before_corrections(analysis, progress), progress)
        found["after"] = _results(analysis, progress)
    report["corrections"] = found
