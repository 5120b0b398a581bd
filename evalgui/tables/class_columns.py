"""A column as classes. The work is done on its distinct values, never row by row."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from evalgui.core.arrays import Booleans, Integers
from evalgui.messages import InputError, quoted
from evalgui.tables import buffers
from evalgui.tables.buffers import Column
from evalgui.tables.values import MISSING, CellSource, class_key
from evalgui.tables.zones import with_usable_zone

_CACHED_ROWS = 1 << 15
_FEW = 8
MOST_CLASSES = 50_000


@dataclass(frozen=True, eq=False)
class Classes:
    """The classes that occur, in the file's own spelling, and each row's: -1 where it is missing."""

    names: tuple[str, ...]
    counts: tuple[int, ...]
    codes: Integers

    @cached_property
    def keys(self) -> tuple[str, ...]:
        return tuple(map(class_key, self.names))

    @property
    def missing(self) -> Booleans | None:
        return self.codes < 0 if sum(self.counts) < len(self.codes) else None

    def commonest_first(self) -> list[tuple[str, int]]:
        """Return the names with their numbers of rows."""
        return sorted(zip(self.names, self.counts, strict=True), key=lambda pair: -pair[1])

    def weighted(self, rows: Integers) -> "Classes":
        """Count again, where each row stands for several, as an entry of a tally does."""
        sizes = np.bincount(self.codes.astype(np.intp) + 1, rows, len(self.names) + 1)[1:]
        return Classes(self.names, tuple(map(int, sizes)), self.codes)

    def rows_of(self, names: Iterable[str]) -> Booleans:
        """Mark the rows that have one of these classes."""
        wanted = set(names)
        chosen = [name in wanted for name in self.names]
        if sum(chosen) == 1:
            return self.codes == chosen.index(True)
        return np.array([*chosen, False])[self.codes]

    def positions_in(self, names: Sequence[str]) -> Integers:
        """Return the position of each row's class in `names`, or -1."""
        position_of = {name: position for position, name in enumerate(names)}
        return self.recoded([position_of.get(name, -1) for name in self.names])

    def renamed(self, new_names: Mapping[str, str]) -> "Classes":
        """Give some classes other names. Those that then share one become one class."""
        if not new_names:
            return self
        names = [new_names.get(name, name) for name in self.names]
        code_of = {name: code for code, name in enumerate(dict.fromkeys(names))}
        codes = [code_of[name] for name in names]
        counts = np.bincount(codes, self.counts)
        return Classes(tuple(code_of), tuple(map(int, counts)), self.recoded(codes))

    def recoded(self, new_codes: list[int]) -> Integers:
        return np.array([*new_codes, -1], np.int32)[self.codes]


def to_classes(column: Column, origin: CellSource) -> Classes:
    if pa.types.is_null(column.type) or not len(column):
        return Classes((), (), np.full(len(column), -1, np.int8))
    if pa.types.is_nested(column.type):
        raise InputError(
            "not_classes",
            "Column {column} holds several values in a cell, not one class; choose another column.",
            option=origin.option,
            column=quoted(origin.column),
        )
    names, codes = _from_small_numbers(column) or _from_distinct_values(column, origin)
    if len(names) <= _FEW:
        counts = [int(np.count_nonzero(codes == code)) for code in range(len(names))]
    else:
        counts = np.bincount(codes.astype(np.intp) + 1, minlength=len(names) + 1)[1:].tolist()
    classes = Classes(tuple(names), tuple(counts), codes)
    if all(counts):
        return classes
    used = tuple(compress(names, counts))
    return Classes(used, tuple(filter(None, counts)), classes.positions_in(used))


def spelling(value: object) -> str:
    """A typed cell as a text file would hold it."""
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace").strip()
    return "" if value is None else str(value).strip()


def texts_of(values: pa.Array) -> list[str]:
    """Spell each value. Cast to text, a float32 keeps its short form, and a time needs no pandas."""
    if pa.types.is_temporal(values.type) or pa.types.is_float32(values.type):
        values = with_usable_zone(values).cast(pa.string())
    return [spelling(value) for value in buffers.python_values(values)]


def _from_small_numbers(column: Column) -> tuple[list[str], Integers] | None:
    """Booleans and labels such as 0/1 or -1/1 need no hashing."""
    if column.null_count or not (buffers.is_number(column.type) or pa.types.is_boolean(column.type)):
        return None
    codes = np.empty(len(column), np.int8)
    if pa.types.is_boolean(column.type):
        buffers.copy_into(codes.view(np.bool_), column, False)
        return ["false", "true"], codes
    done = 0
    with np.errstate(invalid="ignore"):
        for values in map(buffers.view, buffers.chunks_of(column)):
            for start in range(0, len(values), _CACHED_ROWS):
                block = values[start : start + _CACHED_ROWS]
                small = codes[done : done + len(block)]
                np.copyto(small, block, casting="unsafe")
                if not np.array_equal(small, block):
                    return None
                done += len(block)
    low, high = int(codes.min()), int(codes.max())
    if high - low > np.iinfo(np.int8).max:
        return None
    if low:
        codes -= low
    if high - low == 2 and not (codes == 1).any():
        codes >>= 1
        return [str(low), str(high)], codes
    return [str(value) for value in range(low, high + 1)], codes


def _from_distinct_values(column: Column, origin: CellSource) -> tuple[list[str], Integers]:
    if not pa.types.is_dictionary(column.type):
        if column.type in (pa.float16(), pa.string_view()):
            column = column.cast(pa.float64() if column.type == pa.float16() else pa.large_string())
        column = pc.dictionary_encode(column)
    names: list[str] = []
    code_of_key: dict[str, int] = {}
    code_of_text: dict[str, int] = {}

    def code(text: str) -> int:
        if text not in code_of_text:
            key = class_key(text)
            found = -1 if key in MISSING else code_of_key.setdefault(key, len(names))
            if found == len(names):
                names.append(text)
                if len(names) > MOST_CLASSES:
                    raise InputError(
                        "too_many_classes",
                        "Column {column} has over {limit:,} different values, too many to be classes; "
                        "choose another column.",
                        option=origin.option,
                        column=quoted(origin.column),
                        limit=MOST_CLASSES,
                    )
            elif found >= 0 and len(text) < len(names[found]):
                names[found] = text
            code_of_text[text] = found
        return code_of_text[text]

    chunks = buffers.chunks_of(column)
    lookups: list[list[int]] = []
    for index, chunk in enumerate(chunks):
        same = index > 0 and chunk.dictionary.equals(chunks[index - 1].dictionary)
        lookups.append(
            lookups[-1] if same else [code(spelling(one)) for one in buffers.python_values(chunk.dictionary)]
        )
    codes: Integers = np.empty(len(column), np.int8 if len(names) <= np.iinfo(np.int8).max else np.int32)
    start = 0
    for chunk, lookup in zip(chunks, lookups, strict=True):
        part = codes[start : start + len(chunk)]
        start += len(chunk)
        if lookup in ([0], [0, 1], [1, 0]) and not chunk.indices.null_count:
            np.copyto(part, buffers.view(chunk.indices), casting="unsafe")
            part ^= lookup[0]
        else:
            part[:] = np.array([*lookup, -1], codes.dtype)[buffers.integers(chunk.indices)]
    return names, codes
