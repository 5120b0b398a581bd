"""Orange's header: under the names stand a row of types and a row of flags, or else `cD#name` holds both."""

import re
from collections.abc import Sequence

Row = Sequence[str]

_TYPE_WORD = re.compile(r"continuous|discrete|string|time|numeric|text|[cdstn]")
_CLASS_LIST = re.compile(r"\S+( \S+)+")
_FLAG = re.compile(r"class|meta|ignore|weight|[cmiw]|.+=.*")


def _flags(cell: str) -> list[str]:
    return list(filter(None, re.split(r"(?<!\\) ", cell.strip())))


def annotation_rows(rows: Sequence[Row]) -> int:
    """How many rows under the first are Orange's. A blank row of flags may be gone already."""
    if len(rows) < 3 or len(rows[1]) < 2:
        return 0
    types = [cell.strip() for cell in rows[1] if cell.strip()]
    if not types or not all(_TYPE_WORD.fullmatch(cell) or _CLASS_LIST.fullmatch(cell) for cell in types):
        return 0
    flags = [flag for cell in rows[2] for flag in _flags(cell)]
    has_flags = all(map(_FLAG.fullmatch, flags))
    # Single letters and phrases could be data, so one of its words must be spelt out.
    is_plain = "continuous" in types or (has_flags and bool({"class", "meta"} & set(flags)))
    if not is_plain or any(list(row) == list(rows[1]) for row in rows[2:]):
        return 0
    return 1 + has_flags


def class_positions(rows: Sequence[Row]) -> list[int]:
    """Where the columns are that the header declares to be the true class."""
    if annotation_rows(rows) == 2:
        return [at for at, cell in enumerate(rows[2]) if {"class", "c"} & set(_flags(cell))]
    return [at for at, name in enumerate(rows[0]) if name.startswith("cD#")]
