"""What to know when reading the figures of segments."""

from collections.abc import Iterator, Sequence

from evalgui.core.coarse import CoarseRanking
from evalgui.messages import Message, quoted
from evalgui.model.numbers import percent_text
from evalgui.model.segments.figures import Judged
from evalgui.model.segments.results import Results
from evalgui.model.segments.standing import FEW_OF_A_CLASS


def small_segments(groups: Sequence[Judged]) -> Iterator[Message]:
    if small := [group for group in groups if group.is_small]:
        yield Message(
            "small_segments",
            "Small segments ({count:,} of {total:,}) have under {least} cases of a class, so their figures "
            "can differ by chance alone.",
            count=len(small),
            total=len(groups),
            least=FEW_OF_A_CLASS,
        )


def rescaling(results: Results) -> Iterator[Message]:
    if share := results.outcome.target.prevalence:
        yield Message(
            "segments_rescaled",
            "The whole file is rescaled to {share} positives, and each segment's rows are rescaled with it.",
            share=percent_text(share),
        )


def coarseness(results: Results) -> Iterator[Message]:
    if isinstance(results.outcome.target.ranking, CoarseRanking):
        yield Message(
            "segments_coarse", "This tally groups close scores, so AUC, AP and PSI are approximate."
        )


def baseline(results: Results) -> Message:
    if results.baseline is None:
        return Message("shift_from_all", "The shift in scores is measured from all rows.")
    name = quoted(results.groups[results.baseline].title)
    return Message("shift_from_period", "The shift in scores is measured from {name}.", name=name)
