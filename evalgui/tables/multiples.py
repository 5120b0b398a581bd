"""A cost that is a column, or a multiple of one such as `0.45*amount`."""

import re
from collections.abc import Iterable
from decimal import Decimal
from typing import NamedTuple

from evalgui.tables.column_use import Use
from evalgui.tables.table import Table, name_key

_FACTOR = r"[-+−]?\s*(?:\d{1,15}(?:[.,]\d*)?|\.\d+)(?:[eE][-+]?\d{1,2})?\s*[%％]?"
_TIMES = r"\s*[*×＊]\s*"
_FORMS = (
    rf"(?P<before>(?P<factor>{_FACTOR}){_TIMES})(?P<column>.+)(?P<after>)",
    rf"(?P<before>)(?P<column>.+?)(?P<after>{_TIMES}(?P<factor>{_FACTOR}))",
    r"(?P<before>(?P<factor>[-−])\s*)(?P<column>.+)(?P<after>)",
)
_PLAIN = str.maketrans("−,％", "-.%", " \t")


class Multiple(NamedTuple):
    column: str
    factor: float = 1.0
    before: str = ""  # the factor stays as the user wrote it, on either side of the column
    after: str = ""

    def __str__(self) -> str:
        return f"{self.before}{self.column}{self.after}"


def multiple_of(cost: str, names: Iterable[str] = ()) -> Multiple:
    """Split a cost into its column and its factor. One of `names` that is the whole text wins."""
    parts = next(filter(None, (re.fullmatch(form, cost) for form in _FORMS)), None)
    if parts is None or name_key(cost) in map(name_key, names):
        return Multiple(cost)
    text = "".join(parts["factor"].translate(_PLAIN).split())
    factor = Decimal("-1" if text == "-" else text.removesuffix("%")).scaleb(-2 * text.endswith("%"))
    return Multiple(parts["column"], float(factor), parts["before"], parts["after"])


def find_multiple(table: Table, cost: str) -> Multiple:
    """The same, with the column as the table spells it. Raises InputError if there is none."""
    multiple = multiple_of(cost, table.names)
    return multiple._replace(column=table.find(multiple.column, Use.COST))


def columns_of(costs: Iterable[float | str], names: Iterable[str]) -> list[str]:
    """The columns that these costs are read from."""
    names = list(names)
    return list(dict.fromkeys(multiple_of(cost, names).column for cost in costs if isinstance(cost, str)))
