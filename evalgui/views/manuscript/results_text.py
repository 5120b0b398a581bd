"""The results in paragraphs that a paper can take over, with the numbers of its table."""

import math
from collections.abc import Iterator

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.assessment import Assessment, why_no_probabilities
from evalgui.analysis.comparison.fitted import is_nested
from evalgui.analysis.comparison.joint_rules import joint_rules
from evalgui.analysis.comparison.paper_groups import (
    PaperGroup,
    PaperSplit,
    class_sizes,
    reference_of,
    segment_groups,
    set_groups,
)
from evalgui.analysis.number_text import DOUBT, count_text
from evalgui.analysis.subsets.partition import shown_name
from evalgui.messages import _, paragraph, quoted, using_field
from evalgui.predictions.equation import COMBINED
from evalgui.predictions.left_out import reasons_message
from evalgui.predictions.predictions import Predictions
from evalgui.progress import Progress, in_stages, stage, unwatched
from evalgui.views.calibration.calibration_figures import calibration_estimates
from evalgui.views.combining.equation_texts import equation_line
from evalgui.views.grid import doubt_legend
from evalgui.views.manuscript.marker_figures import MarkerFigures, marker_figures
from evalgui.views.manuscript.paper_numbers import PaperNumbers
from evalgui.views.rows.joint_rows import joining_name
from evalgui.views.wording import field_of_rows

_RATES = ("recall", "specificity")


def results_paragraphs(analysis: Analysis, progress: Progress = unwatched) -> list[str]:
    """Give a paragraph on the rows, one on the models in each set, and one on each split."""
    groups, numbers = set_groups(analysis), PaperNumbers(analysis.choices)
    with using_field(field_of_rows(analysis.predictions)):
        found = [paragraph(_rows(analysis, groups))]
    if analysis.first_file.predictions.equation:
        found.append(_("The combined model was {equation}.").format(equation=equation_line(analysis)))
    for group, step in in_stages(groups, stage(progress, 0, 0.7)):
        sentences: list[str] = []
        for figures in marker_figures(group.analysis, step):
            sentences += _ranking(group, figures, numbers, analysis.choices.has_sets and not sentences)
            sentences += _at_threshold(group, figures, numbers)
        found.append(paragraph([*sentences, *_joined(group.analysis, numbers)]))
    for split, step in in_stages(segment_groups(analysis), stage(progress, 0.7, 1)):
        found.append(paragraph(_segments(analysis, split, numbers, step)))
    return _with_legend(found)


def summary_paragraphs(analysis: Analysis, progress: Progress = unwatched) -> list[str]:
    """Give the rows, and the results of the model in view in each set."""
    groups, numbers = set_groups(analysis), PaperNumbers(analysis.choices)
    with using_field(field_of_rows(analysis.predictions)):
        found = [paragraph(_rows(analysis, groups))]
    for group, step in in_stages(groups, progress):
        results = _in_view(analysis, group, numbers, analysis.choices.has_sets, stage(step, 0, 0.5))
        found.append(paragraph([*results, *_calibration(group.analysis, numbers, stage(step, 0.5, 1))]))
    return _with_legend(found)


def _calibration(analysis: Analysis, numbers: PaperNumbers, progress: Progress) -> Iterator[str]:
    """Only a validation set can tell whether the probabilities hold on other people."""
    target = analysis.target
    if target and analysis.is_held_out and not why_no_probabilities(analysis, target):
        found = {
            one.key: one
            for one in calibration_estimates(Assessment(analysis, target).compute(progress=progress))
        }
        texts = {key: numbers.in_sentence(found[key]) for key in ("slope", "intercept")}
        yield _("The calibration slope was {slope}, and the intercept was {intercept}.").format(**texts)


def _with_legend(texts: list[str]) -> list[str]:
    is_marked = any(DOUBT + end in text for text in texts for end in ")）")
    return [*texts, doubt_legend()] if is_marked else texts


def _rows(analysis: Analysis, groups: list[PaperGroup]) -> Iterator[str]:
    yield from _losses(analysis.first_file.predictions)
    for name, own in groups:
        if own.file_in_view is not own.first_file and (losses := paragraph(_losses(own.predictions))):
            yield _("{name}: {text}").format(name=name, text=losses)
        positives, negatives = class_sizes(own.predictions)
        text = _("The analysis included {total} rows: {positives} positives and {negatives} negatives.")
        if analysis.choices.has_sets:
            text = _("The set {name} included {total} rows: {positives} positives and {negatives} negatives.")
        sizes = {"total": positives + negatives, "positives": positives, "negatives": negatives}
        yield text.format(name=quoted(name), **{key: count_text(size) for key, size in sizes.items()})


def _losses(rows: Predictions) -> Iterator[str]:
    eligible = rows.rows_used + rows.rows_left_out
    if rows.filtered.removed:
        text = _("Of {total:,} rows, {count:,} met the inclusion criteria.")
        yield text.format(total=rows.rows_in_file, count=eligible)
    if rows.rows_left_out:
        reasons = [(one.why, len(one.rows)) for one in rows.left_out]
        text = _("Of {total:,} rows, {count:,} could not be analysed ({why}).")
        why = reasons_message(reasons) if reasons else _("missing or unusable data")
        yield text.format(total=eligible, count=rows.rows_left_out, why=why)


def _joined(analysis: Analysis, numbers: PaperNumbers) -> Iterator[str]:
    markers = analysis.choices.combining.markers if analysis.choices.combining.is_on else ()
    for joining, (outcome, intervals) in joint_rules(analysis, markers).items():
        rates = {
            key: numbers.in_sentence(outcome.estimate(key).with_interval_from(intervals)) for key in _RATES
        }
        text = _("With the rule {rule}, sensitivity was {recall} and specificity was {specificity}.")
        yield text.format(rule=quoted(joining_name(joining, len(markers))), **rates)


def _segments(
    analysis: Analysis, split: PaperSplit, numbers: PaperNumbers, progress: Progress
) -> Iterator[str]:
    """Only the model in view is put in words. The table has the others."""
    if analysis.choices.has_sets:
        yield _("The segments are of {name}.").format(name=quoted(shown_name(analysis.sets.in_view)))
    yield split.shortening_note
    for group, step in in_stages(split.groups, progress):
        yield from _in_view(analysis, group, numbers, True, step)


def _in_view(
    analysis: Analysis, group: PaperGroup, numbers: PaperNumbers, names_group: bool, progress: Progress
) -> Iterator[str]:
    for figures in marker_figures(group.analysis, progress):
        if figures.name == analysis.choices.target:
            yield from _ranking(group, figures, numbers, names_group)
            yield from _at_threshold(group, figures, numbers)


def _ranking(
    group: PaperGroup, figures: MarkerFigures, numbers: PaperNumbers, names_group: bool
) -> Iterator[str]:
    analysis, chance = group.analysis, figures.chance
    name, auc = analysis.title_of(figures.name), numbers.in_sentence(figures.auc)
    if name == COMBINED and analysis.predictions.is_combined(figures.name):
        name = _("the combined model")
    if analysis.predictions.has_own_rows or analysis.basis.focus:
        name = _("{name} (n = {count})").format(name=name, count=count_text(sum(figures.sizes)))
    if figures.auc.limits and not math.isnan(chance.p) and "p" in analysis.choices.report.columns:
        auc = numbers.in_sentence(figures.auc, numbers.p_clause(chance.p, bool(chance.caveat)))
    text = _("In {set}, the AUC of {name} was {auc}.") if names_group else _("The AUC of {name} was {auc}.")
    yield text.format(set=quoted(group.name), name=name, auc=auc)
    for validated in figures.validated:
        yield _("Its cross-validated AUC was {auc}.").format(auc=numbers.in_sentence(validated))
    if figures.versus and not math.isnan(figures.versus[1].p):
        (difference, test), reference = figures.versus, str(reference_of(analysis))
        is_found = test.is_significant(analysis.choices.uncertainty.confidence)
        if is_nested(test) and is_found:
            text = _("The combined model fitted significantly better than {marker} alone ({p}).")
        elif is_nested(test):
            text = _("The combined model did not fit significantly better than {marker} alone ({p}).")
        elif is_found:
            text = _("It differed from that of {name} by {difference}, which was significant ({p}).")
        else:
            text = _("It differed from that of {name} by {difference}, which was not significant ({p}).")
        yield text.format(
            name=analysis.title_of(reference),
            marker=analysis.title_of(
                figures.name if analysis.predictions.is_combined(reference) else reference
            ),
            difference=numbers.in_sentence(difference),
            p=numbers.p_clause(test.p_holm, bool(test.doubt)),
        )


def _at_threshold(group: PaperGroup, figures: MarkerFigures, numbers: PaperNumbers) -> Iterator[str]:
    if not figures.cutoff:
        yield _("No threshold met the goal.")
        return
    text = _("At a threshold of {cutoff}, sensitivity was {recall} and specificity was {specificity}.")
    if group.analysis.is_held_out:
        text = _(
            "At the fixed threshold of {cutoff}, sensitivity was {recall} and specificity was {specificity}."
        )
    rates = {key: numbers.in_sentence(figures.rates[key]) for key in _RATES}
    yield text.format(cutoff=figures.cutoff, **rates)
