"""The rows that are not evaluated, and why."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import reduce

from evalgui.core.arrays import Integers
from evalgui.messages import N_, Message

ROWS_SKIPPED = "rows_skipped"
WEIGHTLESS = Message("weightless", "a count or weight of zero")


@dataclass(frozen=True, eq=False)
class LeftOut:
    """The table's rows that are left out for one reason. A row is only under its first reason."""

    why: Message
    rows: Integers


def reasons_message(counts: Iterable[tuple[Message, int]]) -> Message:
    reasons = (Message("reason", "{count:,} with {why}", count=count, why=why) for why, count in counts)
    return reduce(lambda one, rest: Message("reasons", "{first}; {rest}", first=one, rest=rest), reasons)


def left_out_message(counts: list[tuple[Message, int]], kept: int) -> Message:
    """Say how many rows are left out for each reason, beside the number that are `kept`."""
    count = sum(count for _why, count in counts)
    template = N_("Rows left out: {count:,} of {total:,} ({why}).")
    return Message(ROWS_SKIPPED, template, count=count, total=count + kept, why=reasons_message(counts))
