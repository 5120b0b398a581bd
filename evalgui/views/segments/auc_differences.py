"""The tests of the AUC between segments or sets, as a table and in sentences."""

import math
from collections.abc import Iterator

from evalgui.analysis.number_text import area_text, percent_text
from evalgui.analysis.quantities import short_name_of
from evalgui.analysis.segments.group_tests import MOST_COMPARED, GroupTests, homogeneity, pair_tests
from evalgui.analysis.segments.results import SegmentResults
from evalgui.core.comparison.between_groups import FEWEST_FOR_HOMOGENEITY
from evalgui.messages import N_, Message, _, paragraph, quoted
from evalgui.views.difference_table import difference_estimate, p_clause, with_tests
from evalgui.views.grid import Entry, Grid

_DIFFERS = N_("AUC differs among the segments ({p}), from {low} in {lowest} to {high} in {highest}.")
_SLIGHT = N_("AUC differs among the segments ({p}), but only slightly: from {low} to {high}.")


def pairs_table(tests: GroupTests, confidence: float) -> Grid | None:
    """Give the table of the pairs, unless none of them has an AUC on both sides."""
    named = {(a.title, b.title): test for (a, b), test in tests.items() if not math.isnan(test.value)}
    names = Grid([_("Group A"), _("Group B")], [[*map(Entry, pair)] for pair in named])
    title = _("Differences in {figure}").format(figure=short_name_of("roc_auc"))
    return with_tests(names, named, "roc_auc", confidence).titled(title) if named else None


def pair_sentences(tests: GroupTests, confidence: float) -> Iterator[Message]:
    for (a, b), test in tests.items():
        if math.isfinite(test.low):
            difference = difference_estimate("roc_auc", test)
            yield Message(
                "auc_difference",
                "The AUC in {first} minus that in {second} is {value} ({level} interval {limits}; {p}).",
                first=quoted(a.title),
                second=quoted(b.title),
                value=difference.text,
                level=percent_text(confidence),
                limits=difference.interval_text,
                p=p_clause(test.p_holm, confidence),
            )


def overall_finding(results: SegmentResults, least: float) -> Iterator[Message]:
    """Say what the test of one AUC in all segments shows. A range under `least` is called slight."""
    (p, tested), confidence = homogeneity(results.groups), results.outcome.parameters.confidence
    if math.isnan(p):
        return
    low, *_others, high = sorted(tested, key=lambda group: group.value("roc_auc"))
    words = {"count": len(tested), "p": p_clause(p, confidence)}
    differing = [pair for pair, test in pair_tests(results.groups).items() if test.is_significant(confidence)]
    if p < 1 - confidence:
        is_slight = high.value("roc_auc") - low.value("roc_auc") <= least
        yield Message(
            "ranks_differ",
            _SLIGHT if is_slight else _DIFFERS,
            low=area_text(low.value("roc_auc")),
            high=area_text(high.value("roc_auc")),
            lowest=quoted(low.title),
            highest=quoted(high.title),
            **words,
        )
    elif differing:
        yield Message(
            "ranks_unclear",
            "AUC may differ between {first} and {second}, but the test of all segments together does not "
            "confirm it ({p}).",
            first=quoted(differing[0][0].title),
            second=quoted(differing[0][1].title),
            **words,
        )
    else:
        yield Message(
            "ranks_alike",
            "AUC does not clearly differ among the {count:,} segments that are large enough to judge ({p}).",
            **words,
        )


def method_of_segments(results: SegmentResults) -> str:
    """Name the tests, and give the p-value of all segments together."""
    (p, tested), confidence = homogeneity(results.groups), results.outcome.parameters.confidence
    sentences = []
    if not math.isnan(p):
        template = _(
            "Cochran's Q on the logit scale tests for one AUC in the {count:,} segments with at least "
            "{least} cases of each class: {p}."
        )
        sentences.append(
            template.format(count=len(tested), least=FEWEST_FOR_HOMOGENEITY, p=p_clause(p, confidence))
        )
    if pairs_table(pair_tests(results.groups), confidence):
        sentences.append(method_of_pairs())
    elif sentences:
        sentences.append(_("Pairs are tested for up to {most} segments.").format(most=MOST_COMPARED))
    if sentences and any(group.standing.auc.direction is not None for group in results.groups):
        sentences.append(_("The tests allow for the clusters or rows that segments share."))
    return paragraph(sentences)


def method_of_pairs() -> str:
    return _("Pairs of AUCs are compared by DeLong's unpaired test with Welch's t, adjusted by Holm.")
