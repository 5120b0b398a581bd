"""Calibration, net benefit and lift in a report."""

import math
from collections.abc import Iterator
from dataclasses import replace

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.assessment import Assessment, mix_note, why_no_probabilities
from evalgui.analysis.outcome import Outcome
from evalgui.analysis.quantities import meaning_of, name_of
from evalgui.analysis.target import Target
from evalgui.core.arrays import in_parallel
from evalgui.core.calibration.benefit import gains_curve
from evalgui.messages import Message, _
from evalgui.progress import Progress
from evalgui.report.chapters.calibration_json import calibration_json, gains_json, losses_json
from evalgui.report.json_values import Json
from evalgui.report.parts import Part, Section
from evalgui.views.calibration import calibration_plots, gains
from evalgui.views.calibration.bins import bin_table
from evalgui.views.calibration.calibration_figures import (
    FIGURES,
    calibration_estimates,
    calibration_table,
    loss_estimates,
    meaning_for,
)
from evalgui.views.estimate_entries import value_entry
from evalgui.views.grid import Entry, Grid
from evalgui.views.plot import Figure

# Past this many classes or labels, each gets only its Brier score and log loss.
MOST_IN_DETAIL = 100


def _is_detailed(analysis: Analysis) -> bool:
    return analysis.predictions.task == "binary" or len(analysis.targets) <= MOST_IN_DETAIL


def _assessed(analysis: Analysis, progress: Progress) -> dict[str, Assessment]:
    """Assess the calibration of each target that has probabilities, on all cores."""
    targets = list(analysis.targets.values())
    if analysis.predictions.task == "multiclass":
        targets = [] if why_no_probabilities(analysis, targets[0]) else targets
    else:
        targets = [target for target in targets if not why_no_probabilities(analysis, target)]

    def assess(index: int) -> Assessment:
        assessment = Assessment(analysis, targets[index])
        work = assessment.compute if _is_detailed(analysis) else assessment.losses
        work(progress=lambda _share: progress(index / len(targets)))
        return assessment

    size = analysis.predictions.size * (len(targets) > 1)
    return {one.target.name: one for one in in_parallel(assess, range(len(targets)), size)}


def _reached(analysis: Analysis, name: str, decided: set[str]) -> Outcome | None:
    """The outcome at a target's threshold, where it has one."""
    return analysis.outcome_of(name) if name in decided else None


def add_json(analysis: Analysis, report: Json, progress: Progress) -> None:
    entries = report["models" if analysis.predictions.task == "binary" else "per_class"]
    assessments = _assessed(analysis, progress)
    decided, is_detailed = set(analysis.decided), _is_detailed(analysis)
    for name, target in analysis.targets.items():
        assessment, outcome = assessments.get(name), _reached(analysis, name, decided)
        entries[name]["calibration"] = assessment and (
            calibration_json(assessment, outcome) if is_detailed else losses_json(assessment)
        )
        if is_detailed:
            entries[name]["gains"] = None if gains.why_no_gains(target) else gains_json(target, outcome)


def sections(analysis: Analysis, progress: Progress) -> list[Section]:
    if not analysis.predictions.scores:
        return []
    assessments, decided = _assessed(analysis, progress), {*analysis.decided, analysis.choices.target or ""}
    found, shown = [], list(analysis.targets)
    if analysis.basis.classes:
        found.append(_side_by_side(analysis, assessments))
        shown = [name for name in shown if name == analysis.choices.target]
    elif len(assessments) > 1:
        found.append(_side_by_side(analysis, assessments))
    shown.sort(key=lambda name: name != analysis.choices.target)
    for name in shown:
        target, outcome = analysis.targets[name], _reached(analysis, name, decided)
        found.append(_calibration_section(analysis, target, assessments.get(name), outcome))
        found.append(_gains_section(target, outcome))
    return [replace(one, sheet=_("Calibration")) for one in found]


def notices(analysis: Analysis) -> list[Message]:
    """What qualifies these figures stands beside them, and concerns nothing else in the report."""
    return []


def _methods(assessment: Assessment) -> str:
    sentences = [
        _(
            "Calibration was assessed by the Brier score, the log loss without clipping, and logistic"
            " regression of the outcome on the predicted log-odds: its slope, and its intercept with the"
            " slope held at 1. The reliability diagram has ten bins of equal width, closed on the right."
        )
    ]
    if names := list(dict.fromkeys(str(one.method) for one in assessment.intervals() if one.method)):
        sentences.append(_("Calibration intervals: {methods}.").format(methods="; ".join(names)))
    sentences.append(
        _("Net benefit is (TP − FP × t / (1 − t)) / n, treating the probabilities of t or more.")
    )
    return " ".join(sentences)


def _calibration_section(
    analysis: Analysis, target: Target, assessment: Assessment | None, outcome: Outcome | None
) -> Section:
    title = _("Calibration of {name}").format(name=target.name)
    if assessment is None:
        return Section(title, [str(why_no_probabilities(analysis, target))])
    brief: list[Part] = [*map(str, assessment.notes), calibration_table(assessment), bin_table(assessment)]
    if outcome:
        brief.append(calibration_plots.benefit_text(assessment.ranking, outcome.threshold))
    brief += (str(one.reason) for one in calibration_estimates(assessment) if one.reason and one.interval)
    return Section(title, [*_calibration_parts(assessment, outcome)], _methods(assessment), in_brief=brief)


def _calibration_parts(assessment: Assessment, outcome: Outcome | None) -> Iterator[Part]:
    ranking = assessment.ranking
    yield from map(str, assessment.notes)
    yield Figure(_("Reliability diagram"), calibration_plots.reliability_plot(assessment))
    yield calibration_table(assessment)
    for estimate in calibration_estimates(assessment):
        # An infinite log loss is explained among the notes.
        said = estimate.reason if math.isnan(estimate.value) else meaning_for(assessment, estimate.key)
        yield _("{name}: {text}").format(name=estimate.name, text=said)
    yield bin_table(assessment)
    yield meaning_of("net_benefit")
    if outcome:
        yield calibration_plots.benefit_text(ranking, outcome.threshold)
    markers = tuple(calibration_plots.decision_markers(outcome)) if outcome else ()
    yield Figure(_("Decision curve"), calibration_plots.decision_plot(ranking), markers)
    yield calibration_plots.benefit_table(ranking)


def _gains_section(target: Target, outcome: Outcome | None) -> Section:
    title = _("Gains and lift of {name}").format(name=target.name)
    if reason := gains.why_no_gains(target):
        return Section(title, [str(reason)])
    note, curve = mix_note(target), gains_curve(target.ranking)
    parts: list[Part] = [str(note)] if note else []
    if outcome:
        parts.append(gains.gain_text(outcome.counts))
    brief = [*parts] if outcome else None
    for kind, name in gains.GAINS_NAMES.items():
        markers = tuple(gains.gains_markers(outcome, kind)) if outcome else ()
        parts.append(Figure(_(name), gains.gains_plot(target.ranking, curve, kind), markers))
    return Section(title, [*parts, gains.gains_table(target.ranking)], meaning_of("lift"), in_brief=brief)


def _side_by_side(analysis: Analysis, assessments: dict[str, Assessment]) -> Section:
    """One line a model, or a class or label against the rest."""
    is_of_models = analysis.predictions.task == "binary"
    title = _("Calibration of each model") if is_of_models else _("Calibration of each against the rest")
    lacking = next((target for name, target in analysis.targets.items() if name not in assessments), None)
    parts: list[Part] = [str(why_no_probabilities(analysis, lacking))] if lacking else []
    if not assessments:
        return Section(title, parts)
    estimates_of = calibration_estimates if _is_detailed(analysis) else loss_estimates
    found = {name: estimates_of(one) for name, one in assessments.items()}
    rows = [[Entry(name), *map(value_entry, estimates)] for name, estimates in found.items()]
    first = {"binary": _("Model"), "multiclass": _("Class"), "multilabel": _("Label")}
    grid = Grid([first[analysis.predictions.task], *map(name_of, FIGURES)][: len(rows[0])], rows)
    if is_of_models:  # each has a section of its own, with its notes
        return Section(title, [grid])
    parts.append(grid)
    names_of: dict[str, list[str]] = {}
    for name, assessment in assessments.items():
        for note in assessment.notes if _is_detailed(analysis) else filter(None, [assessment.mix_note]):
            names_of.setdefault(str(note), []).append(name)
    parts += [
        note
        if len(names) == len(assessments)
        else _("{name}: {text}").format(name=", ".join(names), text=note)
        for note, names in names_of.items()
    ]
    methods = _(
        "Each class's calibration was assessed against the rest. The log loss is not clipped,"
        " and the calibration intercept holds the slope at 1."
    )
    return Section(title, parts, methods)
