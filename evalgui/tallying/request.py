"""What the user asks of a tally."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from evalgui.core.counts import Cell
from evalgui.predictions.column_roles import Roles

EngineName = Literal["duckdb", "spark"]
# What to do where an exact tally would be very large.
IfTooMany = Literal["refuse", "keep", "coarsen"]

USUAL_GROUPS = 10_000
MOST_GROUPS = 1_000_000
MOST_ENTRIES = 5_000_000  # past these, a tally takes as long to open as a file of its rows


@dataclass(frozen=True)
class Request:
    sources: tuple[str, ...] = ()  # files, folders or patterns
    frame: Any = None  # a Spark DataFrame, in place of the sources
    is_table: bool = False  # the one source names a table that Spark knows
    encoding: str | None = None
    sheet: str | None = None
    roles: Roles = field(default_factory=Roles)
    lower_is_positive: bool | frozenset[str] = False
    costs: Mapping[Cell, float | str] = field(default_factory=dict)
    amounts: tuple[str, ...] = ()
    segments: tuple[str, ...] = ()
    groups: int | None = None  # coarsen each model's scores to about this many, however few they are
    if_too_many: IfTooMany = "refuse"
    engine: EngineName = "duckdb"
    master: str | None = None
    memory_limit: int | None = None  # bytes
    temp_dir: Path | None = None
