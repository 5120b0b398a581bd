"""Calibration, net benefit and lift in a report. docs/calibration.md lists the public JSON keys."""

import math
from collections.abc import Iterator
from dataclasses import replace

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.assessment import Assessment, mix_note, why_no_probabilities
from evalgui.analysis.outcome import Outcome
from evalgui.analysis.quantities import meaning_of
from evalgui.analysis.target import Target
from evalgui.core.arrays import in_parallel
from evalgui.core.calibration.benefit import decision_curve, gain_of, gains_curve, top_thresholds
from evalgui.core.calibration.smooth import SmoothCurve
from evalgui.core.counts import Counts
from evalgui.messages import _, paragraph
from evalgui.progress import Progress, unwatched
from evalgui.report import json_values
from evalgui.report.json_values import Json, attributes, number, numbers, threshold_value, total
from evalgui.report.parts import Part, Section
from evalgui.views.calibration import calibration_figures, calibration_plots, gains
from evalgui.views.calibration.bins import bin_table, probability_span
from evalgui.views.grid import Grid, value_entry
from evalgui.views.own_rows import size_entry, size_header
from evalgui.views.plot import Figure
from evalgui.views.wording import TARGET_NAMES, about_common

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


def has_probabilities(analysis: Analysis) -> bool:
    targets = list(analysis.targets.values())
    own = targets[:1] if analysis.predictions.task == "multiclass" else targets  # a class answers for all
    return any(not why_no_probabilities(analysis, target) for target in own)


def _shown(analysis: Analysis) -> list[Target]:
    """The target in view, and then the other models."""
    in_view = analysis.choices.target
    shown = [one for name, one in analysis.targets.items() if name == in_view or not analysis.basis.classes]
    return sorted(shown, key=lambda target: target.name != in_view)


def with_gains(analysis: Analysis) -> list[Target]:
    return [target for target in _shown(analysis) if not gains.why_no_gains(target)]


def sections(analysis: Analysis, progress: Progress) -> list[Section]:
    assessments, found = _assessed(analysis, progress), []
    if analysis.basis.classes or len(assessments) > 1:
        found.append(_side_by_side(analysis, assessments))
    for target in (target for target in _shown(analysis) if target.name in assessments):
        outcome = analysis.outcome_of(target.name)
        found.append(_calibration_section(analysis, target, assessments[target.name], outcome))
    return [replace(one, sheet=_("Calibration")) for one in found]


def short_sections(analysis: Analysis, progress: Progress) -> list[Section]:
    """Give each model's figures and plots, without the tables behind the plots or what the figures mean."""
    found = []
    for name, assessment in _assessed(analysis, progress).items():
        section = _calibration_section(analysis, assessment.target, assessment, analysis.outcome_of(name))
        estimates = calibration_figures.calibration_estimates(assessment)
        said = [*calibration_figures.findings(assessment), *assessment.notes, assessment.why_no_smooth_curve]
        said += (one.reason for one in estimates if one.interval)
        parts: list[Part] = [
            paragraph(dict.fromkeys(map(str, filter(None, said)))),
            calibration_figures.calibration_table(assessment),
            *(one for one in section.parts if isinstance(one, Figure)),
        ]
        found.append(Section(section.title, parts, tuple(_methods(assessment))))
    return found


def gains_sections(analysis: Analysis, progress: Progress) -> list[Section]:
    """The models that are not in view get a sentence each, and their tables only in a workbook."""
    found = {
        one.name: _gains_section(analysis, one, analysis.outcome_of(one.name)) for one in with_gains(analysis)
    }
    own = [found.pop(name) for name in list(found) if name == analysis.choices.target]
    lines: list[Part] = [
        _("{name}: {text}").format(name=analysis.title_of(name), text=paragraph(one.in_brief))
        for name, one in found.items()
        if one.in_brief
    ]
    tables = [part for one in found.values() for part in (one.title, *one.parts)]
    others = Section(_("Gains and lift of the other models"), lines, in_full=lambda: tables)
    return [replace(one, sheet=_("Calibration")) for one in (*own, others)]


def _methods(assessment: Assessment) -> Iterator[str]:
    yield _(
        "Calibration was assessed by the Brier score, the log loss without clipping, and logistic"
        " regression of the outcome on the predicted log-odds: its slope, and its intercept with the"
        " slope held at 1. The reliability diagram has ten bins of equal width, closed on the right."
    )
    yield _("Observed over expected is the number of positives divided by the sum of the probabilities.")
    if curve := assessment.smooth():
        yield _(
            "The smooth curve is a logistic regression on a restricted cubic spline of the log-odds with"
            " {count} knots, and its band is pointwise, from the robust variance."
        ).format(count=len(curve.knots))
    if names := dict.fromkeys(str(one.method) for one in assessment.intervals() if one.method):
        yield _("Calibration intervals: {methods}.").format(methods="; ".join(names))
    yield _("Net benefit is (TP − FP × t / (1 − t)) / n, treating the probabilities of t or more.")


def _calibration_section(
    analysis: Analysis, target: Target, assessment: Assessment, outcome: Outcome | None
) -> Section:
    title = _("Calibration of {name}").format(name=analysis.title_of(target.name))
    ranking, estimates = assessment.ranking, calibration_figures.calibration_estimates(assessment)
    notes, bins = [*map(str, assessment.notes)], bin_table(assessment).titled(_("Bins"))
    table = calibration_figures.calibration_table(assessment)
    benefit = []
    if outcome:
        interval = assessment.benefit_interval_at(outcome.threshold)
        benefit.append(
            about_common(calibration_plots.benefit_text(ranking, outcome.threshold, interval), outcome)
        )
    reasons = [str(one.reason) for one in estimates if one.reason and one.interval]
    diagram = Figure(_("Reliability diagram"), calibration_plots.reliability_plot(assessment))
    notes[:0] = calibration_figures.findings(assessment)
    parts: list[Part] = [*notes, diagram, *map(str, filter(None, [assessment.why_no_smooth_curve])), table]
    for one in estimates:
        # An infinite log loss is explained among the notes.
        said = one.reason if math.isnan(one.value) else calibration_figures.meaning_for(assessment, one.key)
        parts.append(_("{name}: {text}").format(name=one.name, text=said))
    markers = calibration_plots.decision_markers(outcome) if outcome else ()
    curve = Figure(_("Decision curve"), calibration_plots.decision_plot(ranking, assessment), markers)
    benefits = calibration_plots.benefit_table(assessment).titled(_("Net benefit"))
    parts += [bins, meaning_of("net_benefit"), *benefit, curve, benefits]
    brief: list[Part] = [*notes, table, bins, *benefit, *reasons]
    on_pages: list[Part] = (
        parts if target.name == analysis.choices.target else [*notes, diagram, table, *benefit]
    )
    return Section(title, on_pages, paragraph(_methods(assessment)), in_brief=brief, in_full=lambda: parts)


def _gains_section(analysis: Analysis, target: Target, outcome: Outcome | None) -> Section:
    title = _("Gains and lift of {name}").format(name=analysis.title_of(target.name))
    note, curve = mix_note(target), gains_curve(target.ranking)
    parts: list[Part] = [str(note)] if note else []
    if outcome:
        parts.append(gains.gain_text(outcome.counts))
    brief = [*parts] if outcome else None
    for kind, name in gains.GAINS_NAMES.items():
        markers = gains.gains_markers(outcome, kind) if outcome else ()
        parts.append(Figure(_(name), gains.gains_plot(target.ranking, curve, kind), markers))
    return Section(title, [*parts, gains.gains_table(target.ranking)], meaning_of("lift"), in_brief=brief)


def _side_by_side(analysis: Analysis, assessments: dict[str, Assessment]) -> Section:
    """Make a table with one line for each model, or for each class or label against the rest."""
    is_of_models = analysis.predictions.task == "binary"
    title = _("Calibration of each model") if is_of_models else _("Calibration of each against the rest")
    lacking = next((target for name, target in analysis.targets.items() if name not in assessments), None)
    parts: list[Part] = [str(why_no_probabilities(analysis, lacking))] if lacking else []
    is_detailed = _is_detailed(analysis)
    figures = calibration_figures.calibration_estimates if is_detailed else calibration_figures.loss_estimates
    found = [figures(one) for one in assessments.values()]
    lines = zip(assessments, found, strict=True)
    rows = [[*size_entry(analysis, name), *map(value_entry, estimates)] for name, estimates in lines]
    grid = Grid([*size_header(analysis), *(one.name for one in found[0])], rows)
    grid = grid.with_names(_(TARGET_NAMES[analysis.predictions.task]), map(analysis.title_of, assessments))
    if is_of_models:  # each has a section of its own, with its notes
        if calibration_plots.models_beside(analysis):
            curves = calibration_plots.models_decision_plot(analysis)
            parts.append(Figure(_("Decision curve of each model"), curves))
        return Section(title, [grid, *parts])
    parts.append(grid)
    names_of: dict[str, list[str]] = {}
    for name, assessment in assessments.items():
        for note in assessment.notes if is_detailed else filter(None, [assessment.mix_note]):
            names_of.setdefault(str(note), []).append(name)
    for text, names in names_of.items():
        is_of_all = len(names) == len(assessments)
        parts.append(
            text
            if is_of_all
            else _("{name}: {text}").format(name=", ".join(map(analysis.title_of, names)), text=text)
        )
    methods = _(
        "Each class's calibration was assessed against the rest. The log loss is not clipped,"
        " and the calibration intercept holds the slope at 1."
    )
    return Section(title, parts, methods)


def add_json(analysis: Analysis, report: Json, progress: Progress) -> None:
    entries = report["models" if analysis.predictions.task == "binary" else "per_class"]
    assessments = _assessed(analysis, progress)
    decided, is_detailed = set(analysis.decided), _is_detailed(analysis)
    for name, target in analysis.targets.items():
        outcome = analysis.outcome_of(name) if name in decided else None
        entries[name]["calibration"] = calibration_entry(analysis, name, assessments.get(name))
        if is_detailed:
            entries[name]["gains"] = None if gains.why_no_gains(target) else _gains_json(target, outcome)


def calibration_entry(
    analysis: Analysis, name: str, assessment: Assessment | None, progress: Progress = unwatched
) -> Json | None:
    if assessment is None:
        return None
    work = assessment.compute if _is_detailed(analysis) else assessment.losses
    work(progress=progress)
    if not _is_detailed(analysis):
        return _losses_json(assessment)
    return _calibration_json(assessment, analysis.outcome_of(name) if name in analysis.decided else None)


def _losses_json(assessment: Assessment) -> Json:
    return attributes(assessment.losses(), "brier", "log_loss") | {"rescaled": assessment.target.is_rescaled}


def _gain_json(counts: Counts) -> Json:
    return attributes(gain_of(counts), "flagged_share", "gain", "lift")


def _calibration_json(assessment: Assessment, outcome: Outcome | None) -> Json:
    ranking, (fit, intervals) = assessment.ranking, assessment.fit()
    curve = decision_curve(ranking)
    means, smooth = assessment.means(), assessment.smooth()
    undefined = (one.reason for one in calibration_figures.calibration_estimates(assessment) if one.interval)
    reasons = dict.fromkeys(undefined)
    at_threshold = None
    if outcome:
        model, treat_all = calibration_plots.benefits_at(ranking, outcome.threshold)
        at_threshold = numbers({"model": model, "treat_all": treat_all})
        at_threshold["interval"] = json_values.limits(assessment.benefit_interval_at(outcome.threshold))
        at_threshold |= {"at_common_threshold": True} if outcome.segment_rule else {}
    return _losses_json(assessment) | {
        "slope": number(fit.slope.value),
        "intercept": number(fit.intercept.value),
        "intercept_with_slope": number(fit.intercept_with_slope),
        "observed_expected": number(means.observed_expected),
        **json_values.interval_keys(intervals | means.intervals),
        "smooth": smooth and _smooth_json(smooth),
        "notes": [json_values.message_keys(note) for note in (*assessment.notes, *reasons) if note],
        "bins": [
            {
                "range": list(probability_span(ranking, one.low, one.high)),
                "total": total(one.total),
                "positives": total(one.positives),
                "mean_predicted": one.predicted,
                "observed": one.observed,
                "interval": json_values.limits(interval),
            }
            for one, interval in assessment.bins()
        ],
        "net_benefit": {
            "at_threshold": at_threshold,
            "thresholds": curve.risks.tolist(),
            "model": curve.model.tolist(),
            "treat_all": curve.treat_all.tolist(),
            "intervals": [json_values.limits(one) for one in assessment.benefit_intervals()],
        },
    }


def _smooth_json(curve: SmoothCurve) -> Json:
    keys = ("predicted", "observed", "low", "high", "knots")
    found: Json = {key: list(map(number, getattr(curve, key))) for key in keys}
    return found | {"interval_note": curve.caveat and curve.caveat.code}


def _gains_json(target: Target, outcome: Outcome | None) -> Json:
    ranking = target.ranking
    return {
        "rescaled": target.is_rescaled,
        "at_threshold": _gain_json(outcome.counts) if outcome else None,
        "top": [
            {"threshold": threshold_value(threshold)} | _gain_json(ranking.counts(threshold))
            for threshold in top_thresholds(ranking)
        ],
    }
