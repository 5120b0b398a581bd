"""How a report opens: the decision in a sentence, what it comes to, and on which data."""

import math

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.number_text import share_text, value_text
from evalgui.analysis.overview import Overview
from evalgui.messages import _, quoted
from evalgui.report.chapters.contents import report_notices
from evalgui.report.parts import text_width
from evalgui.views import wording
from evalgui.views.combining.equation_texts import equation_line
from evalgui.views.errors.corrections import changed_message
from evalgui.views.notice import Notice
from evalgui.views.notice_order import as_shown, casts_doubt
from evalgui.views.own_rows import size_sentence
from evalgui.views.sets.captions import set_sentence
from evalgui.views.sets.set_findings import with_shifts_joined
from evalgui.views.then_and_now import origin_in_project

_ROOM_FOR_DOUBTS = 16  # lines of the first page
_LETTERS_IN_A_LINE = 100


def lead(analysis: Analysis) -> list[str]:
    is_of_one = analysis.target and (analysis.target.has_scores or not analysis.basis.classes)
    sentences = _of_target(analysis) if is_of_one else _of_classes(Overview(analysis))
    sentences += scope(analysis)
    if analysis.choices.has_sets:
        sentences.append(set_sentence(analysis))
    if analysis.basis.focus:
        sentences.append(
            _("The numbers are for the segment {name} only; thresholds were chosen on {rows}.").format(
                name=quoted(analysis.choices.segment), rows=wording.rows_chosen_on(analysis)
            )
        )
    return sentences


def scope(analysis: Analysis) -> list[str]:
    """Say which labels were changed, and which rows were filtered out."""
    said = changed_message(analysis), wording.filter_sentence(analysis.file_in_view.predictions)
    return [*map(str, filter(None, said))]


def rows_sentence(analysis: Analysis) -> list[str]:
    """Count the rows. Where none has a label, the decision's own sentence does that."""
    rows = analysis.predictions
    if not rows.has_labels:
        return []
    whole = analysis.file_in_view.predictions
    (unlabelled, left_out), (all_unlabelled, all_left_out) = rows.rows_unused, whole.rows_unused
    template = _("Rows used: {used:,}. Rows left out: {left_out:,}.")
    sentences = [template.format(used=rows.rows_used, left_out=left_out)]
    if unlabelled:
        sentences.append(_("Rows with a decision but no label: {count:,}.").format(count=unlabelled))
    total = whole.rows_used + whole.rows_left_out
    if all_left_out != left_out:
        template = _("In the whole file, {left_out:,} of {total:,} rows were left out.")
        sentences.append(template.format(left_out=all_left_out, total=total))
    if all_unlabelled != unlabelled:
        template = _("In the whole file, {count:,} of {total:,} rows have a decision but no label.")
        sentences.append(template.format(count=all_unlabelled, total=total))
    return sentences


def notices_in_place(analysis: Analysis) -> tuple[list[str], list[str]]:
    """Return the lines for the first page, worst first, and the notices that follow the results."""
    notices = as_shown([*map(Notice, with_shifts_joined(report_notices(analysis)))], analysis)
    in_doubt = {str(notice.message): casts_doubt(notice, analysis) for notice in notices}
    doubts = [text for text, is_doubt in in_doubt.items() if is_doubt]
    first, lines = [], 0
    for text in doubts:
        lines += math.ceil(text_width(text) / _LETTERS_IN_A_LINE)
        if lines <= _ROOM_FOR_DOUBTS:
            first.append(text)
    others = [text for text in in_doubt if text not in first]
    if more := len(doubts) - len(first):
        first.append(_("Further notices of this kind, too many for this page: {count:,}.").format(count=more))
    return [_("Read this before relying on these numbers:"), *first] if first else [], others


def _of_target(analysis: Analysis) -> list[str]:
    outcome, chosen = analysis.outcome, analysis.chosen.outcome
    if not chosen.main.is_reached:
        headline = _("No threshold meets the goal.")
        nearest = wording.shortfall_text(chosen.main, chosen).removeprefix(headline).strip()
        return [headline, nearest, wording.origin_text(chosen.main)]
    rule = wording.whole_rule_text(chosen, analysis.choices)
    sentences = [
        rule,
        origin_in_project(analysis, chosen),
        wording.effect_sentence(outcome, analysis.choices),
    ]
    sentences += size_sentence(analysis, outcome.target.name)
    if analysis.predictions.is_combined(outcome.target.name):  # the rule means nothing without it
        sentences.append(_("The equation is {equation}.").format(equation=equation_line(analysis)))
    return [*sentences, *cautions(analysis)]


def cautions(analysis: Analysis) -> list[str]:
    """What a reader must know beside a threshold that meets its goal."""
    outcome, chosen, sentences = analysis.outcome, analysis.chosen.outcome, []
    if chosen.review and chosen.review.is_reached:
        sentences.append(wording.review_text(chosen))
    if outcome.main.unmet:
        sentences.append(wording.shortfall_text(outcome.main, outcome))
    if (found := analysis.verification(outcome.target.name)) and found.gap:
        sentences.append(_("Recall cannot be known, because a range of scores has no labels."))
    if caveat := wording.counts_caveat(analysis):
        sentences.append(_("Counts: {how}.").format(how=caveat))
    return sentences


def _of_classes(overview: Overview) -> list[str]:
    averages = {kind: value_text("f1", values["f1"]) for kind, values in overview.averages.items()}
    sentences = [str(overview.rule)]
    if not overview.analysis.predictions.has_labels:
        return [*sentences, *map(str, filter(None, [overview.shortfall()]))]
    if not overview.is_multilabel:
        accuracy = share_text(overview.classes.agreement["accuracy"])
        sentences.append(_("It predicts the right class for {share} of the rows.").format(share=accuracy))
    sentences.append(
        _("F1 is {micro} on the micro average and {macro} on the macro average.").format(**averages)
    )
    least = overview.analysis.choices.min_confidence
    if least is not None and overview.classes.has_confidence:
        sentences.append(wording.coverage_sentence(overview.classes, least))
    return [*sentences, *map(str, filter(None, [overview.shortfall()]))]
