"""How a report opens: the decision in a sentence, what it comes to, and on which data."""

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.number_text import share_text, value_text
from evalgui.analysis.overview import Overview
from evalgui.messages import _, quoted
from evalgui.views import wording
from evalgui.views.own_rows import size_sentence
from evalgui.views.sets.captions import set_sentence


def lead(analysis: Analysis) -> list[str]:
    is_of_one = analysis.target and (analysis.target.has_scores or not analysis.basis.classes)
    sentences = _of_target(analysis) if is_of_one else _of_classes(Overview(analysis))
    if filtered := wording.filter_sentence(analysis.file_in_view.predictions):
        sentences.append(filtered)
    if analysis.choices.has_sets:
        sentences.append(set_sentence(analysis))
    if analysis.basis.focus:
        sentences.append(
            _("The numbers are for the segment {name} only; thresholds were chosen on {rows}.").format(
                name=quoted(analysis.choices.segment), rows=wording.rows_chosen_on(analysis)
            )
        )
    return sentences


def _of_target(analysis: Analysis) -> list[str]:
    outcome, chosen = analysis.outcome, analysis.chosen.outcome
    if not chosen.main.is_reached:
        headline = _("No threshold meets the goal.")
        nearest = wording.shortfall_text(chosen.main, chosen).removeprefix(headline).strip()
        return [headline, nearest, wording.origin_text(chosen.main)]
    rule = wording.rule_text(chosen.target, chosen.threshold, analysis.choices)
    sentences = [rule, wording.origin_text(chosen.main), wording.effect_sentence(outcome, analysis.choices)]
    sentences += size_sentence(analysis, outcome.target.name)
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
