"""The comparison in one plain sentence, and what qualifies it."""

import math
from collections.abc import Iterable

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.comparison.at_thresholds import TUNED_NEEDS_BOOTSTRAP, is_tuned, plan_at_thresholds
from evalgui.analysis.comparison.fitted import FLATTERED, fit_in_view
from evalgui.analysis.comparison.pairs import (
    Tests,
    first_target,
    pairs_of,
    rescaled_to,
)
from evalgui.analysis.comparison.shared_rows import Pair, rows_of_pair, shared_subjects
from evalgui.analysis.number_text import area_text, percent_text
from evalgui.analysis.subject import Subject
from evalgui.analysis.uncertainty.intervals import is_reversed
from evalgui.core.comparison.differences import ALIKE, FEW_ERRORS, Difference
from evalgui.core.comparison.mcnemar import is_exact
from evalgui.core.uncertainty.sample import FEW_CASES
from evalgui.messages import N_, Message, _, listed, paragraph, quoted
from evalgui.views.comparison.fitted_verdict import fitted_verdict, nested_method
from evalgui.views.difference_table import p_clause

ON_SHARED_ROWS = N_("Each pair is tested on the rows that both have, and its difference is of those rows.")


_BEATS = N_("{best} ranks better than {names}.")
_LOSES = N_("{best} ranks worse than {names}.")
_CLOSE = N_("Too close to tell {best} from {names}.")
_UNTESTED = N_("{best} could not be tested against {names}.")


def reversed_models(analysis: Analysis) -> list[str]:
    confidence = analysis.choices.uncertainty.confidence
    return [name for name, target in analysis.targets.items() if is_reversed(target.subject, confidence)]


def _reversal(analysis: Analysis, names: list[str]) -> Message:
    if len(names) > 1:
        return Message(
            "direction_reversed",
            "The directions of {names} look reversed (worse than chance); reverse them before comparing.",
            names=listed(map(analysis.title_of, names)),
        )
    return Message(
        "direction_reversed",
        "The direction of {name} looks reversed (AUC {auc}, worse than chance); reverse it before comparing.",
        name=quoted(analysis.title_of(names[0])),
        auc=area_text(analysis.targets[names[0]].areas.roc_auc),
    )


def verdict(analysis: Analysis, tests: Tests) -> Message:
    """Say whether the model with the highest AUC beats the others, by DeLong's tests adjusted by Holm."""
    if fitted := fitted_verdict(analysis, tests):
        return fitted
    if names := reversed_models(analysis):
        return _reversal(analysis, names)
    if all(math.isnan(test.p) for test in tests.values()):
        first = next(iter(tests.values()))
        return Message("not_tested", "There is no conclusion. {reason}", reason=first.reason)
    if analysis.predictions.has_own_rows:
        return _on_shared_rows(analysis, tests)
    aucs = {name: target.areas.roc_auc for name, target in analysis.targets.items()}
    best, *others = sorted(aucs, key=lambda name: -aucs[name])
    against = {name: tests.get((best, name)) or tests[name, best] for name in others}
    confidence = analysis.choices.uncertainty.confidence
    words = {"best": quoted(analysis.title_of(best)), "auc": area_text(aucs[best])}
    if len(others) == 1:
        words |= {"other": quoted(analysis.title_of(others[0])), "other_auc": area_text(aucs[others[0]])}
        return _of_two(against[others[0]], confidence, words)
    beaten = [name for name in others if against[name].is_significant(confidence)]
    close = [analysis.title_of(name) for name in others if name not in beaten]
    beaten = [*map(analysis.title_of, beaten)]
    code = "too_close" if close else "better"
    return Message(code, _of_many(close, beaten), close=listed(close), beaten=listed(beaten), **words)


def _on_shared_rows(analysis: Analysis, tests: Tests) -> Message:
    """AUCs of different rows cannot be set against each other, so only the pairs' differences count."""
    confidence = analysis.choices.uncertainty.confidence
    if len(tests) == 1:
        ((pair, test),) = tests.items()
        best, other = sorted(shared_subjects(analysis, pair), key=lambda one: -one.areas.roc_auc)
        words = {"best": quoted(analysis.title_of(best.name)), "auc": area_text(best.areas.roc_auc)}
        words |= {"other": quoted(analysis.title_of(other.name)), "other_auc": area_text(other.areas.roc_auc)}
        found = _of_two(test, confidence, words)
        template = N_("{text} This is on the {count:,} rows that both have.")
        return Message(found.code, template, count=rows_of_pair(analysis, pair), text=found)
    tested = {pair: test for pair, test in tests.items() if not math.isnan(test.p)}
    wins = [_winner_first(pair, test) for pair, test in tested.items() if test.is_significant(confidence)]
    leads = [_winner_first(pair, test)[0] for pair, test in tested.items()]
    leader = max(analysis.targets, key=lambda name: (sum(a == name for a, _b in wins), leads.count(name)))
    groups: dict[str, list[str]] = {template: [] for template in (_BEATS, _LOSES, _CLOSE, _UNTESTED)}
    for name in (name for name in analysis.targets if name != leader):
        if (leader, name) in wins or (name, leader) in wins:
            groups[_BEATS if (leader, name) in wins else _LOSES].append(name)
        else:
            groups[_CLOSE if {(leader, name), (name, leader)} & tested.keys() else _UNTESTED].append(name)
    parts = [
        Message(
            "pairs", key, best=quoted(analysis.title_of(leader)), names=listed(map(analysis.title_of, one))
        )
        for key, one in groups.items()
        if one
    ]
    code = "better" if len(groups[_BEATS]) == len(analysis.targets) - 1 else "too_close"
    return Message(
        code, "{text} Each pair is tested on the rows that both have.", text=Message.joined(parts, " ")
    )


def _winner_first(pair: Pair, test: Difference) -> Pair:
    return pair if test.value >= 0 else (pair[1], pair[0])


def _of_many(close: list[str], beaten: list[str]) -> str:
    if not close:
        return N_(
            "{best} is the best at ranking (AUC {auc}): its lead over every other model is too large to be "
            "chance."
        )
    if len(beaten) > 1:
        return N_(
            "Too close to tell {best} (AUC {auc}) from {close}, but {best} does rank better than the rest."
        )
    if beaten:
        return N_(
            "Too close to tell {best} (AUC {auc}) from {close}, but {best} does rank better than {beaten}."
        )
    return N_("Too close to tell: the lead of {best} (AUC {auc}) over {close} could be chance.")


def _of_two(test: Difference, confidence: float, words: dict[str, str]) -> Message:
    if test.reason is ALIKE:
        return Message("alike", "{best} and {other} rank these rows equally well (AUC {auc}).", **words)
    p = p_clause(test.p, confidence)
    if test.p < 1 - confidence:
        template = N_(
            "{best} ranks better than {other}: AUC {auc} against {other_auc}, which is unlikely to be chance "
            "({p})."
        )
        return Message("better", template, p=p, **words)
    return Message(
        "too_close",
        "Too close to tell: the gap between {best} (AUC {auc}) and {other} ({other_auc}) "
        "could be chance ({p}).",
        p=p,
        **words,
    )


def doubt(analysis: Analysis, tests: Tests) -> Message | None:
    """Warn of a lead that rests on too few errors."""
    leaders = dict.fromkeys(_winner_first(pair, test)[0] for pair, test in tests.items() if test.doubt)
    if not leaders:
        return None
    return Message(
        FEW_ERRORS.code, "{name}: {text}", name=listed(map(analysis.title_of, leaders)), text=FEW_ERRORS
    )


def caveat(analysis: Analysis) -> Message | None:
    """Warn where there are too few cases to trust the tests. This may be slow under weights or clusters."""
    first = first_target(analysis).subject
    if not (analysis.predictions.has_pairs and first.memo("few_to_compare", lambda: _has_few(analysis))):
        return None
    return Message(
        "few_to_compare",
        "One class has fewer than {least} independent cases, so the p-values of the areas are approximate.",
        least=FEW_CASES,
    )


def _has_few(analysis: Analysis) -> bool:
    subjects: Iterable[Subject] = [first_target(analysis).subject]
    if analysis.predictions.has_own_rows:
        subjects = (shared_subjects(analysis, pair)[0] for pair in pairs_of(analysis))
    return any(subject.ranking.has_both_classes and subject.sample.caveat for subject in subjects)


def auc_method(analysis: Analysis) -> str:
    return paragraph([_delong_method(analysis), nested_method(analysis)])


def _delong_method(analysis: Analysis) -> str:
    design = first_target(analysis).subject.design
    if design.clusters is not None:
        return _("AUCs are compared by DeLong's paired test for clusters, with Student's t.")
    if design.is_weighted:
        return _("AUCs are compared by DeLong's paired test with sampling weights.")
    return _("AUCs are compared by DeLong's paired test.")


def precision_method(analysis: Analysis) -> str:
    first, settings = first_target(analysis), analysis.choices.uncertainty
    if not settings.bootstrap:
        return ""
    sentences = [
        _("Average precisions are compared by a paired bootstrap ({samples:,} samples, seed {seed}).").format(
            samples=settings.bootstrap, seed=settings.seed
        )
    ]
    if first.subject.design.clusters is not None:
        sentences.append(_("Whole clusters are resampled."))
    if prevalence := rescaled_to(analysis):
        rescaled = _("Every sample is rescaled to {share} positives.")
        sentences.append(rescaled.format(share=percent_text(round(prevalence, 6) or prevalence)))
    return paragraph(sentences)


def threshold_method(analysis: Analysis) -> str:
    design, plan = first_target(analysis).subject.design, plan_at_thresholds(analysis)
    tuned, sentences = [is_tuned(analysis, pair) for pair in pairs_of(analysis)], []
    if not all(tuned):
        sentences.append(
            _("Errors at fixed thresholds are compared by McNemar's exact test, with Bonett–Price intervals.")
            if is_exact(design)
            else _("Errors at fixed thresholds are compared by McNemar's test for weights and clusters.")
        )
    if any(tuned) and plan is None:
        sentences.append(str(TUNED_NEEDS_BOOTSTRAP))
    elif any(tuned) and plan:
        template = _(
            "Rates at tuned thresholds are compared by a paired bootstrap that chooses the thresholds afresh "
            "in each sample ({samples:,} samples, seed {seed}), with Student's t."
        )
        sentences.append(template.format(samples=plan.samples, seed=plan.seed))
        if design.clusters is not None:
            sentences.append(_("Whole clusters are resampled."))
    if fit_in_view(analysis):
        sentences.append(str(FLATTERED))
    if rescaled_to(analysis):
        sentences.append(_("It counts the file's own rows, and they are not rescaled to the prevalence."))
    return paragraph(sentences)
