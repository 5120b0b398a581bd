"""Options for a tally, as the command line and the Python function both take them, become a request."""

import os
import re
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, get_args

from evalgui.analysis.options import Options
from evalgui.analysis.options.option import SWITCH, Option, given_among
from evalgui.analysis.options.table import OPTIONS
from evalgui.messages import N_, InputError, quoted
from evalgui.tables.table import FileSource
from evalgui.tallying.request import MOST_GROUPS, USUAL_GROUPS, EngineName, Request

_SIZE = re.compile(r"(\d+(?:\.\d+)?) ?([mgt])(i?)b?")
_FEWEST_GROUPS = 2


def _usage(template: str, option: str | None, value: object = "") -> InputError:
    return InputError("tally_usage", template, option=option, value=quoted(value), most=MOST_GROUPS)


def _paths(source: Any) -> tuple[str, ...]:
    sources = source if isinstance(source, list | tuple) else [source]
    if not sources or not all(isinstance(one, str | os.PathLike) and os.fspath(one) for one in sources):
        raise _usage(N_("A tally is made from a path, a list of paths or a Spark DataFrame."), None)
    return tuple(map(os.fspath, sources))


def _groups(coarsen: bool | int | str) -> int | None:
    if isinstance(coarsen, bool):
        return USUAL_GROUPS if coarsen else None
    if not (str(coarsen).isdecimal() and _FEWEST_GROUPS <= int(coarsen) <= MOST_GROUPS):
        raise _usage(N_("{value} is not a number of groups from 2 to {most:,}."), "--coarsen", coarsen)
    return int(coarsen)


def _size(text: str) -> int:
    found = _SIZE.fullmatch(str(text).strip().lower())
    if not found or not float(found[1]):
        raise _usage(N_("{value} is not an amount of memory such as 2GiB or 500MB."), "--memory-limit", text)
    return int(float(found[1]) * (1024 if found[3] else 1000) ** (2 + "mgt".index(found[2])))


# A record that has a field, or that acts together with others, is read as `evalgui report` reads it.
# fmt: off
TALLY_GROUPS: dict[str, list[Option]] = {
    N_("columns (those not given are found from the first rows)"): [
        replace(OPTIONS["--label"], help=N_("the true class")),
        replace(OPTIONS["--score"], help=N_("repeat it for several models, or one per class")),
        OPTIONS["--positive"],
        OPTIONS["--negative"],
        OPTIONS["--lower-is-positive"],
        OPTIONS["--lower-is-positive-for"],
        OPTIONS["--count"],
        OPTIONS["--weight"],
        OPTIONS["--where"],
        Option("--by", "COL", N_("count each segment of this column separately; repeatable"), repeats=True),
        Option("--amount", "COL", N_("sum this column, to be an amount or a cost; repeatable"), repeats=True),
        replace(OPTIONS["--cost"], takes="fp=1,fn=amount", help=N_("record costs, and sum their columns")),
        OPTIONS["--other-classes"],
        replace(OPTIONS["--score-is"], takes=("probability", "raw"),
                help=N_("use a score as written, even if it looks like a confidence or a logit")),
        OPTIONS["--encoding"],
        OPTIONS["--sheet"],
    ],
    N_("when almost all scores are different"): [
        Option("--coarsen", "N",
               N_("group close scores into about N groups, smallest at the two ends (default: 10000)"),
               parse=_groups, if_bare=True),
        Option("--exact", SWITCH, N_("keep every score, however many there are")),
    ],
    N_("engine"): [
        Option("--engine", get_args(EngineName), N_("default: duckdb")),
        Option("--memory-limit", "SIZE", N_("such as 2GiB (default: half of the free memory)"), parse=_size),
        Option("--temp-dir", "FOLDER", N_("for what does not fit in memory"), parse=Path),
        Option("--master", "URL", N_("the Spark cluster (default: this computer)")),
        Option("--table", SWITCH, N_("SOURCE names a table that Spark knows")),
    ],
}
# fmt: on
TALLY_OPTIONS = [option for group in TALLY_GROUPS.values() for option in group]


def tally_request(source: Any, values: Mapping[str, Any]) -> Request:
    """`source` is a path, several, or a Spark DataFrame. `values` holds the options by their keywords."""
    frame = source if hasattr(source, "sparkSession") else None
    sources = () if frame is not None else _paths(source)
    shared = [option for option in TALLY_OPTIONS if option.field or option.together]
    choices = Options(**given_among(shared, values)).choices(FileSource(Path()))
    given = given_among((option for option in TALLY_OPTIONS if option not in shared), values)
    own = {one.keyword: one.read(given[one.keyword]) for one in TALLY_OPTIONS if one.keyword in given}
    if own.get("coarsen") and "exact" in own:
        raise _usage(
            N_("A tally is either exact or coarsened (with close scores grouped); choose one."),
            "--coarsen, --exact",
        )
    if "table" in own and len(sources) != 1:
        raise _usage(N_("Name one table."), "--table")
    needs_spark = frame is not None or own.get("master") or "table" in own
    if needs_spark and own.get("engine") == "duckdb":
        raise _usage(N_("Only Spark reads from a cluster, a table or a Spark DataFrame."), "--engine")
    return Request(
        sources=sources,
        frame=frame,
        is_table="table" in own,
        encoding=values.get("encoding"),
        sheet=values.get("sheet"),
        roles=choices.roles,
        lower_is_positive=choices.lower_is_positive,
        costs=choices.costs,
        amounts=own.get("amount", ()),
        segments=own.get("by", ()),
        groups=own.get("coarsen"),
        if_too_many="keep" if "exact" in own else "refuse",
        engine=own.get("engine", "spark" if needs_spark else "duckdb"),
        master=own.get("master"),
        memory_limit=own.get("memory_limit"),
        temp_dir=own.get("temp_dir"),
    )
