"""One target's threshold, matrix, metrics and curves, for a readable report."""

import math
from collections.abc import Iterator

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.choices import Choices
from evalgui.analysis.estimate import Estimate
from evalgui.analysis.number_text import DOUBT, percent_text
from evalgui.analysis.outcome import Outcome
from evalgui.analysis.uncertainty.intervals import outcome_intervals
from evalgui.core.counts import CELLS, Cell
from evalgui.core.score_axis import ScoreAxis, suitable_scale
from evalgui.messages import _, paragraph, quoted
from evalgui.progress import Progress, unwatched
from evalgui.report.parts import Highlight, HighlightNote, Highlights, Matrix, Part
from evalgui.views import threshold_tables, wording
from evalgui.views.curve_plots import AREA_OF, CURVE_NAMES, area_label, curve_markers, curve_plot
from evalgui.views.fields import current_field
from evalgui.views.grid import Entry, Grid, brief_doubt_legend, count_entry, money_entry
from evalgui.views.own_rows import size_sentence
from evalgui.views.plot import Figure
from evalgui.views.prevalence_caution import assumed_prevalence, caution_on_paper, is_stressed, marked
from evalgui.views.score_plots import histogram_plot, score_markers
from evalgui.views.sides import sides_of
from evalgui.views.then_and_now import origin_in_project
from evalgui.views.uncertainty.curve_bands import curve_bands_of, with_band
from evalgui.views.uncertainty.interval_tables import area_estimates, metric_estimates, report_table
from evalgui.views.uncertainty.on_curve import claim_intervals, claim_note
from evalgui.views.unlabelled import shift_sentence, unlabelled_table

_HIGHLIGHTED = 3  # of the field's figures, beside the AUC


def decision_parts(analysis: Analysis, outcome: Outcome) -> Iterator[Part]:
    target, choices, settings = outcome.target, analysis.choices, analysis.choices.uncertainty
    yield from size_sentence(analysis, target.name)
    if not outcome.main.is_reached:
        yield wording.origin_text(outcome.main)
        yield wording.shortfall_text(outcome.main, outcome)
        return
    yield paragraph([wording.whole_rule_text(outcome, choices), origin_in_project(analysis, outcome)])
    yield wording.effect_sentence(outcome, choices)
    if not target.ranking.has_labels:
        if review := outcome.review:
            yield (
                wording.review_text(outcome) if review.is_reached else wording.shortfall_text(review, outcome)
            )
        yield from _unlabelled_parts(analysis, target.name)
        return
    yield binary_matrix(outcome, choices)
    if outcome.counts.amounts:
        yield from filter(None, [wording.money_sentence(outcome, choices)])
        yield money_matrix(outcome, choices)
    estimates = _estimates(analysis, outcome)
    highlighted = (*current_field().figures[:_HIGHLIGHTED], "roc_auc", "cross_validated_roc_auc")
    yield Highlights([_highlight(one, settings.confidence) for one in estimates if one.key in highlighted])
    yield from map(HighlightNote, claim_note(analysis, [target.name]))
    if is_stressed():
        yield from map(HighlightNote, caution_on_paper(analysis, target, is_marked=True))
    if figures := threshold_tables.consequences(outcome):
        yield Grid([], [[Entry(name), entry] for name, entry in figures], _("What it comes to"))
    if review := outcome.review:
        if not review.is_reached:
            yield f"{_('Review band')}: {wording.shortfall_text(review, outcome)}"
        else:
            yield paragraph([wording.review_text(outcome), wording.origin_text(review)])
            yield threshold_tables.band_table(outcome, choices).titled(_("Review band"))
            if outcome.review_costs and outcome.cost:
                yield _("The total with reviews assumes that each review decides correctly.")
    yield from _unlabelled_parts(analysis, target.name)


def metric_parts(analysis: Analysis, outcome: Outcome) -> Iterator[Part]:
    if outcome.target.ranking.has_labels or not outcome.main.is_reached:
        confidence = analysis.choices.uncertainty.confidence
        yield report_table(_estimates(analysis, outcome), confidence).titled(_("All metrics"))
        yield from claim_note(analysis, [outcome.target.name])
        if outcome.main.is_reached:
            yield from caution_on_paper(analysis, outcome.target, is_marked=is_stressed())


def _estimates(analysis: Analysis, outcome: Outcome) -> list[Estimate]:
    """The field's own figures come first. A goal that is out of reach leaves only the areas."""
    settings, first = analysis.choices.uncertainty, current_field().figures
    intervals = outcome_intervals(outcome, settings, unwatched) | claim_intervals(
        analysis, outcome.target.name
    )
    found = [*metric_estimates(analysis, outcome)] if outcome.main.is_reached else []
    found += area_estimates(outcome.target, settings.partial)
    found.sort(key=lambda one: first.index(one.key) if one.key in first else len(first))
    if assumed_prevalence(analysis, outcome.target) is not None:
        found = [*map(marked, found)]
    return [one.with_interval_from(intervals) for one in found]


def _unlabelled_parts(analysis: Analysis, name: str) -> Iterator[Part]:
    if outcome := analysis.unlabelled_outcome(name):
        yield unlabelled_table(outcome).titled(_("Rows with no label"))
        if not math.isnan(outcome.shift.psi):
            yield shift_sentence(outcome)


def binary_matrix(outcome: Outcome, choices: Choices) -> Matrix:
    entries = {cell: count_entry(outcome.counts[cell]) for cell in CELLS}
    return _matrix(outcome, choices, entries, _("Confusion matrix"))


def money_matrix(outcome: Outcome, choices: Choices) -> Matrix:
    assert outcome.counts.amounts is not None
    entries = {cell: money_entry(outcome.counts.amounts[cell]) for cell in CELLS}
    title = _("Sums of {column}").format(column=quoted(choices.amount))
    return _matrix(outcome, choices, entries, title, corner=f"Σ {choices.amount}")


def _matrix(
    outcome: Outcome, choices: Choices, entries: dict[Cell, Entry], title: str, corner: str = ""
) -> Matrix:
    sides = sides_of(outcome.target.subject, choices)
    cells = {cell: entries[cell]._replace(tip=_(tip)) for cell, tip in wording.CELL_NAMES.items()}
    positive, negative = (Entry(_("Actual {name}").format(name=side.word)) for side in sides)
    rows = [[positive, cells["tp"], cells["fn"]], [negative, cells["fp"], cells["tn"]]]
    return Matrix([corner, *(side.predicted for side in sides)], rows, title)


def _highlight(estimate: Estimate, confidence: float) -> Highlight:
    detail = f"{percent_text(confidence)} CI {estimate.interval_text}" if estimate.limits else ""
    if estimate.doubt:  # the table that explains the mark may not be in the report
        detail = detail.removesuffix(DOUBT) + brief_doubt_legend()
    return Highlight(estimate.name, estimate.text, detail)


def curve_figures(analysis: Analysis, progress: Progress) -> Iterator[Part]:
    target = analysis.target
    if target is None or not target.has_scores:
        return
    outcome = analysis.outcome_of(target.name)
    plan = analysis.choices.uncertainty.plan if analysis.choices.figures.band else None
    bands = curve_bands_of(target, plan, progress) if plan and target.ranking.has_labels else {}
    for kind, area in AREA_OF.items():
        plot, curve = curve_plot(analysis, kind)
        if curve is not None:
            title = f"{_(CURVE_NAMES[kind])} · {area_label(target, area)} · {analysis.title_of(target.name)}"
            markers = curve_markers(outcome, kind) if outcome else ()
            yield Figure(title, with_band(plot, bands.get(kind)), markers)
    if outcome and analysis.choices.figures.thresholds:
        yield _("The black dots mark the threshold; dashed curves show chance.")


def score_figures(analysis: Analysis) -> Iterator[Part]:
    target = analysis.target
    assert target is not None
    outcome = analysis.outcome_of(target.name)
    axis = ScoreAxis(target.axis_ranking, suitable_scale(target.axis_ranking))
    plot = histogram_plot(analysis, axis, as_counts=False)
    markers = score_markers(outcome, axis) if outcome else ()
    yield Figure(_("Scores by actual class, each class scaled to its own size"), plot, markers)
    is_grey = analysis.choices.figures.lines == "grey"
    if outcome:
        yield _("The black line marks the threshold.")
    if outcome and outcome.review and is_grey:
        yield _("The grey line marks the threshold for review.")
    elif outcome and outcome.review:
        yield _("Purple marks the threshold for review.")
    if plot.regions and is_grey:
        yield _("Shading marks where the goal's requirements are met.")
    elif plot.regions:
        yield _("Green marks where the goal's requirements are met.")
