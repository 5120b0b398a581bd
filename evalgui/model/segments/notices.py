"""What to know while the workbench is focused on one segment."""

from collections.abc import Iterator

from evalgui.messages import Message, quoted
from evalgui.model.analysis import Analysis
from evalgui.model.segments.partition import shown_name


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
        yield Message("segment_volume", "Daily figures are for a whole day of cases like this segment's.")
