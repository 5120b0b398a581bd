"""Options for a tally, as the command line and the Python function both take them, become a request."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any, get_args

from evalgui.analysis.options import Names, Options
from evalgui.messages import N_, InputError, listed, quoted
from evalgui.tables.table import FileSource
from evalgui.tallying.request import MOST_GROUPS, USUAL_GROUPS, EngineName, IfTooMany, Request

_SIZE = re.compile(r"(\d+(?:\.\d+)?) ?([mgt])(i?)b?")
_FEWEST_GROUPS = 2


@dataclass(frozen=True, kw_only=True)
class TallyOptions:
    """One field a flag."""

    label: Names = None
    score: Names = None
    positive: object = None
    other_classes: str | None = None
    score_is: str | None = None
    lower_is_positive: bool = False
    lower_is_positive_for: Names = None
    count: str | None = None
    weight: str | None = None
    cost: Any = None
    encoding: str | None = None
    sheet: str | None = None
    by: Names = None
    amount: Names = None
    coarsen: bool | int | str | None = None
    exact: bool = False
    engine: EngineName | None = None
    master: str | None = None
    table: bool = False
    memory_limit: str | None = None
    temp_dir: str | Path | None = None

    def request(self, source: Any) -> Request:
        """`source` is a path, several, or a Spark DataFrame."""
        frame = source if hasattr(source, "sparkSession") else None
        sources = () if frame is not None else _paths(source)
        shared = {option.name for option in fields(Options)} & {option.name for option in fields(self)}
        options = Options(**{name: getattr(self, name) for name in shared - {"by"}})
        choices = options.choices(FileSource(Path()))
        groups = _groups(self.coarsen)
        if groups and self.exact:
            raise _usage(N_("A tally is either exact or coarsened; ask for one."), "--coarsen, --exact")
        if self.table and len(sources) != 1:
            raise _usage(N_("Name one table."), "--table")
        if_too_many: IfTooMany = "keep" if self.exact else "refuse"
        return Request(
            sources=sources,
            frame=frame,
            is_table=self.table,
            encoding=self.encoding,
            sheet=self.sheet,
            roles=choices.roles,
            lower_is_positive=choices.lower_is_positive,
            costs=choices.costs,
            amounts=_names(self.amount),
            segments=_names(self.by),
            groups=groups,
            if_too_many=if_too_many,
            engine=self._engine(needs_spark=frame is not None or bool(self.master or self.table)),
            master=self.master,
            memory_limit=None if self.memory_limit is None else _size(self.memory_limit),
            temp_dir=None if self.temp_dir is None else Path(self.temp_dir),
        )

    def _engine(self, needs_spark: bool) -> EngineName:
        if self.engine not in (None, *get_args(EngineName)):
            raise InputError(
                "bad_value",
                "{value} is not one of {allowed}.",
                option="--engine",
                value=quoted(self.engine),
                allowed=listed(get_args(EngineName)),
            )
        if needs_spark and self.engine == "duckdb":
            raise _usage(N_("Only Spark reads from a cluster, a table or a Spark DataFrame."), "--engine")
        return self.engine or ("spark" if needs_spark else "duckdb")


def _usage(template: str, option: str | None, value: object = "") -> InputError:
    return InputError("tally_usage", template, option=option, value=quoted(value), most=MOST_GROUPS)


def _paths(source: Any) -> tuple[str, ...]:
    sources = source if isinstance(source, list | tuple) else [source]
    if not sources or not all(isinstance(one, str | os.PathLike) and os.fspath(one) for one in sources):
        raise _usage(N_("A tally is made from a path, a list of paths or a Spark DataFrame."), None)
    return tuple(map(os.fspath, sources))


def _names(names: str | Sequence[str] | None) -> tuple[str, ...]:
    return (names,) if isinstance(names, str) else tuple(names or ())


def _groups(coarsen: bool | int | str | None) -> int | None:
    if coarsen is None or isinstance(coarsen, bool):
        return USUAL_GROUPS if coarsen else None
    if not (str(coarsen).isdecimal() and _FEWEST_GROUPS <= int(coarsen) <= MOST_GROUPS):
        raise _usage(N_("{value} is not a number of groups from 2 to {most:,}."), "--coarsen", coarsen)
    return int(coarsen)


def _size(text: str) -> int:
    found = _SIZE.fullmatch(str(text).strip().lower())
    if not found or not float(found[1]):
        raise _usage(N_("{value} is not an amount of memory such as 2GiB or 500MB."), "--memory-limit", text)
    return int(float(found[1]) * (1024 if found[3] else 1000) ** (2 + "mgt".index(found[2])))
