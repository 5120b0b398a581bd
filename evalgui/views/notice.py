"""Something the user should know before trusting the numbers, with a repair where there is one."""

from collections.abc import Callable
from dataclasses import dataclass

from evalgui.analysis.choices import Choices
from evalgui.core.arrays import Integers
from evalgui.messages import Message


@dataclass(frozen=True, eq=False)
class Notice:
    message: Message
    repair_name: Message | None = None
    repair: Callable[[Choices], Choices] | None = None
    rows: Integers | None = None  # the table's rows that it is about
    doubts_columns: bool = False  # the cure is to choose other columns
