"""Cells that hold a list of labels, such as `spam;abuse` or `["spam", "abuse"]`."""

import ast
import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from evalgui.core.arrays import Booleans, Integers
from evalgui.tables import buffers
from evalgui.tables.buffers import Column
from evalgui.tables.class_columns import spelling
from evalgui.tables.values import MISSING, class_key

_SEPARATOR = re.compile(r"[;|,；，、]")
_BRACKETED = re.compile(r"\s*[\[{](.*)[\]}]\s*", re.DOTALL)
_TUPLE = re.compile(r"""\s*\((['"].*)\)\s*""", re.DOTALL)
_QUOTED = re.compile(r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\"""")


@dataclass(frozen=True, eq=False)
class LabelLists:
    """The distinct lists of a column, and which one each row has: -1 where it is missing."""

    lists: list[list[str]]
    codes: Integers

    @property
    def names(self) -> list[str]:
        return list({class_key(name): name for names in self.lists for name in names}.values())

    @property
    def flag_count(self) -> int | None:
        """The length of the lists, if each is a row of 0/1 flags rather than names."""
        sizes = {len(names) for names in self.lists}
        flags = {class_key(name) for name in self.names} <= {"0", "1", "true", "false"}
        return sizes.pop() if flags and len(sizes) == 1 and sizes != {1} else None

    def matrix(self, index_of: dict[str, int], size: int) -> Booleans:
        """Return a (K, n) array of whether each row has each label. `index_of` goes by class key."""
        table = np.zeros((size, len(self.lists) + 1), np.bool_)
        for code, names in enumerate(self.lists):
            table[[index_of[class_key(name)] for name in names], code] = True
        return table.take(self.codes, axis=1)

    def numbered(self) -> "LabelLists":
        """Turn each row of 0/1 flags into the list of the positions that are set."""
        lists = [
            [str(i) for i, one in enumerate(row) if class_key(one) in ("1", "true")] for row in self.lists
        ]
        return LabelLists(lists, self.codes)


def is_bracketed(text: str) -> bool:
    found = _BRACKETED.fullmatch(text)
    return found is not None and (not found[1].strip() or bool(re.search(r"""['",]|\d \d""", found[1])))


def split_labels(text: str) -> list[str]:
    if found := _BRACKETED.fullmatch(text) or _TUPLE.fullmatch(text):
        if quoted := _QUOTED.findall(found[1]):
            return _present(map(_unquoted, quoted))
        text = found[1] if _SEPARATOR.search(found[1]) else ",".join(found[1].split())
    return _present(_SEPARATOR.split(text))


def to_label_lists(column: Column) -> LabelLists:
    """Read cells as lists of labels. An empty text means no labels, and `NA` that they are not known."""
    cells = buffers.whole(buffers.decoded(column))
    if pa.types.is_nested(cells.type):
        code_of: dict[tuple[str, ...], int] = {}
        rows = (
            None if row is None else tuple(_present(map(spelling, row)))
            for row in buffers.python_values(cells)
        )
        codes = np.array([-1 if row is None else code_of.setdefault(row, len(code_of)) for row in rows])
        return LabelLists([list(names) for names in code_of], codes)
    if not buffers.is_text(cells.type):
        cells = buffers.text_array([spelling(cell) for cell in cells.to_pylist()])
    encoded = pc.dictionary_encode(cells.cast(pa.large_string()), null_encoding="encode")
    lists: list[list[str]] = []
    lookup = []
    for text in encoded.dictionary.to_pylist():
        key = class_key(text or "")
        lookup.append(-1 if key and key in MISSING else len(lists))
        if lookup[-1] >= 0:
            lists.append(split_labels(text or ""))
    return LabelLists(lists, np.array(lookup)[buffers.integers(encoded.indices)])


def _present(names: Iterable[str]) -> list[str]:
    return [name.strip() for name in names if name.strip()]


def _unquoted(text: str) -> str:
    with suppress(ValueError, SyntaxError):
        if "\\" in text:
            return str(ast.literal_eval(text))
    return text[1:-1]
