"""What to know when reading the figures of segments."""

from collections.abc import Iterator, Sequence

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.number_text import percent_text
from evalgui.analysis.segments.judged_subset import JudgedSubset
from evalgui.analysis.segments.results import SegmentResults
from evalgui.analysis.segments.standing import FEW_OF_A_CLASS
from evalgui.analysis.subsets.partition import shown_name
from evalgui.core.coarse import CoarseRanking
from evalgui.messages import Message, quoted


def small_segments(groups: Sequence[JudgedSubset]) -> Iterator[Message]:
    if small := [group for group in groups if group.is_small]:
        yield Message(
            "small_segments",
            "Small segments ({count:,} of {total:,}) have fewer than {least} cases of a class, so their "
            "figures can differ just by chance.",
            count=len(small),
            total=len(groups),
            least=FEW_OF_A_CLASS,
        )


def rescaling(results: SegmentResults) -> Iterator[Message]:
    if share := results.outcome.target.prevalence:
        yield Message(
            "segments_rescaled",
            "The whole file is rescaled to {share} positives, and each segment's rows are rescaled with it.",
            share=percent_text(share),
        )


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
        "Only the rows where {column} is {name} are evaluated, at the threshold chosen on all rows.",
        column=quoted(focus.partition.segments.column),
        name=quoted(shown_name(focus.partition.names[focus.segment])),
    )
    if choices.volume:
        yield Message(
            "segment_volume", "Daily figures are for a whole day of cases like those in this segment."
        )
