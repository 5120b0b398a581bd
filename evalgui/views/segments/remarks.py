"""What to know when reading the figures of segments."""

from collections.abc import Iterator, Sequence

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.number_text import count_text, percent_text
from evalgui.analysis.segments.judged_subset import JudgedSubset
from evalgui.analysis.segments.results import SegmentResults
from evalgui.analysis.subsets.partition import shown_name
from evalgui.analysis.subsets.smallness import FEW_OF_A_CLASS
from evalgui.core.coarse import CoarseRanking
from evalgui.messages import N_, Message, quoted
from evalgui.views.wording import rows_chosen_on

_SHARED = {
    "negatives": N_(
        "Every segment has all the negatives, so segments are not independent and do not add up."
    ),
    "positives": N_(
        "Every segment has all the positives, so segments are not independent and do not add up."
    ),
}
_ONE_SEGMENT = {
    None: N_("Only the rows where {column} is {name} are evaluated, at the threshold chosen on {rows}."),
    "negatives": N_(
        "The positives where {column} is {name} are evaluated against all negatives, at the threshold chosen "
        "on {rows}."
    ),
    "positives": N_(
        "The negatives where {column} is {name} are evaluated against all positives, at the threshold chosen "
        "on {rows}."
    ),
}
_APART = {
    "negatives": N_("All negatives have {name} in {column}. Each other value can be set against them all."),
    "positives": N_("All positives have {name} in {column}. Each other value can be set against them all."),
}


def small_segments(groups: Sequence[JudgedSubset]) -> Iterator[Message]:
    if small := [group for group in groups if group.is_small and group.rows]:
        yield Message(
            "small_segments",
            "Small segments ({count:,} of {total:,}) have fewer than {least} cases of a class, so their "
            "figures can differ just by chance.",
            count=len(small),
            total=sum(1 for group in groups if group.rows),
            least=FEW_OF_A_CLASS,
        )


def rescaling(results: SegmentResults) -> Iterator[Message]:
    if share := results.outcome.target.prevalence:
        yield Message(
            "segments_rescaled",
            "The whole file is rescaled to {share} positives, and each segment's rows are rescaled with it.",
            share=percent_text(share),
        )


def sharing(results: SegmentResults) -> Iterator[Message]:
    """Say that a class is shared by all segments, or that it could be."""
    if shared := results.segments.shared:
        yield Message("class_shared", _SHARED[shared])
    elif found := results.class_apart:
        words = {"column": quoted(results.segments.column), "name": quoted(found[1].title)}
        yield Message("class_in_one_segment", _APART[found[0]], **words)


def notes_of(results: SegmentResults) -> Iterator[Message]:
    """Yield all that stands under the table of one target's segments."""
    yield from (*results.segments.remarks, *rescaling(results))
    if isinstance(results.outcome.target.ranking, CoarseRanking):
        yield Message(
            "segments_coarse", "This tally groups close scores, so AUC, AP and PSI are approximate."
        )
    yield from small_segments(results.groups)
    if results.baseline is None:
        yield Message("shift_from_all", "The shift in scores is measured against all rows.")
    else:
        name = quoted(results.groups[results.baseline].title)
        yield Message("shift_from_period", "The shift in scores is measured against {name}.", name=name)


def focus_notices(analysis: Analysis) -> Iterator[Message]:
    focus, choices = analysis.basis.focus, analysis.choices
    if focus is None:
        return
    yield Message(
        "one_segment",
        _ONE_SEGMENT[focus.partition.segments.shared],
        column=quoted(focus.partition.segments.title),
        name=quoted(shown_name(focus.partition.names[focus.segment])),
        rows=rows_chosen_on(analysis),
    )
    if choices.volume:
        target = analysis.target or next(iter(analysis.targets.values()))
        yield Message(
            "segment_volume",
            "Daily figures are for this segment's {own} of the {volume} cases a day.",
            own=count_text(target.own(choices.parameters).volume or 0),
            volume=count_text(choices.volume),
        )
