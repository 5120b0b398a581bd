"""Turns a column's cells into levels, and levels back into the conditions that pick the same rows."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from evalgui.core.arrays import Floats, Integers
from evalgui.core.spots.terms import Feature
from evalgui.predictions.cell_matching import CellMatcher, ColumnKind, comparable, keys_of
from evalgui.predictions.conditions import BLANK, Condition
from evalgui.predictions.segments.number_bins import edge_text, roundest
from evalgui.tables import buffers
from evalgui.tables.class_columns import texts_of
from evalgui.tables.moments import DAY, span_of
from evalgui.tables.table import numbered_row
from evalgui.tables.values import class_key

MOST_CATEGORIES = 254
_MOST_LEVELS, _FEW_LEVELS = 64, 31  # of a number; where they are few, each is also tried alone
_OPEN_SHARES = (0.02, 0.05, *np.arange(1, 10) / 10, 0.95, 0.98)


class Coder(ABC):
    """It is made from a sample of the column, and then codes all of it, a part at a time."""

    def __init__(self, kind: ColumnKind) -> None:
        self.kind, self.name = kind, kind.name

    @abstractmethod
    def code(self, cells: pa.Array) -> Integers:
        """(features, cells) bytes. It raises InputError for a cell that a filter would refuse too."""

    @abstractmethod
    def features(self, codes: Integers) -> list[Feature]: ...

    @abstractmethod
    def conditions(self, feature: int, levels: frozenset[int]) -> tuple[Condition, ...]:
        """The conditions that pick these levels of one of its own features."""

    def _are_blank(self, cells: pa.Array) -> Integers:
        return np.flatnonzero(
            CellMatcher(Condition(self.name, "=", (BLANK,)), self.kind).meets(cells, numbered_row)
        )


class Categories(Coder):
    """The levels are the blanks, the commonest values, and then all other values."""

    def __init__(self, kind: ColumnKind, sample: pa.Array) -> None:
        super().__init__(kind)
        coded = pc.dictionary_encode(sample)
        counts = np.bincount(buffers.integers(coded.indices) + 1, minlength=len(coded.dictionary) + 1)[1:]
        counts[self._are_blank(coded.dictionary)] = 0
        common = np.argsort(-counts, kind="stable")[: min(np.count_nonzero(counts), MOST_CATEGORIES)]
        names: dict[str, str] = {}
        for text in texts_of(coded.dictionary.take(buffers.index_array(common))):
            names.setdefault(class_key(text), text.strip())
        self._keys, self._names = buffers.text_array(list(names)), [BLANK, *names.values()]

    def code(self, cells: pa.Array) -> Integers:
        coded = cells if pa.types.is_dictionary(cells.type) else pc.dictionary_encode(comparable(cells))
        values = comparable(coded.dictionary)
        levels = buffers.integers(pc.index_in(keys_of(values), value_set=self._keys)) + 1
        levels[levels == 0] = len(self._names)
        levels[self._are_blank(values)] = 0
        return np.append(levels, 0).astype(np.uint8)[buffers.integers(coded.indices)][None]

    def features(self, codes: Integers) -> list[Feature]:
        terms = np.eye(len(self._names), len(self._names) + 1)
        return [Feature(self.name, codes[0], terms[1:] if codes.all() else terms, can_list=True)]

    def conditions(self, feature: int, levels: frozenset[int]) -> tuple[Condition, ...]:
        values = sorted((self._names[level] for level in levels), key=lambda name: (not name, name))
        return (Condition(self.name, "=", tuple(values)),)


class _Ordered(Coder):
    """The levels are the ranges between edges, then the blanks, and then the cells that cannot be read."""

    def __init__(self, kind: ColumnKind, edges: Sequence[float], sample: Floats) -> None:
        super().__init__(kind)
        self._edges, self._size = np.array(edges, float), len(edges) + 1
        self._shares = np.searchsorted(np.sort(sample), self._edges) / len(sample)  # under each edge

    def _levels(self, numbers: Floats, if_none: int) -> Integers:
        levels = self._edges.searchsorted(numbers, "right").astype(np.uint8)
        levels[np.isnan(numbers)] = if_none
        return levels

    def features(self, codes: Integers) -> list[Feature]:
        size = self._size

        def cuts(shares: Sequence[float]) -> list[int]:
            if size <= len(_OPEN_SHARES):
                return list(range(1, size))
            return sorted({1 + int(np.abs(self._shares - share).argmin()) for share in shares})

        inner = cuts(_OPEN_SHARES[1:-1])
        ranges = [(size, size + 1)] if (codes == size).any() else []
        ranges += [ends for cut in cuts(_OPEN_SHARES) for ends in ((0, cut), (cut, size))]
        ranges += [ends for width in (1, 2, 4) for ends in zip(inner, inner[width:], strict=False)]
        ranges += list(pairwise(range(size + 1))) if size <= _FEW_LEVELS else []
        levels = np.arange(size + 2)
        terms = [(levels >= start) & (levels < stop) for start, stop in dict.fromkeys(ranges)]
        return [Feature(self.name, codes[0], np.array(terms, float), size, can_list=self._can_list)]

    def conditions(self, feature: int, levels: frozenset[int]) -> tuple[Condition, ...]:
        start, stop = min(levels), max(levels) + 1
        if len(levels) == 1 or len(levels) < stop - start or stop > self._size:
            names = [BLANK if level == self._size else self._name_of(level) for level in sorted(levels)]
            if None not in names:
                return (Condition(self.name, "=", tuple(map(str, names))),)
        low = (Condition(self.name, ">=", (self._start_of(start),)),) if start else ()
        return (*low, self._before(stop)) if stop < self._size else low

    @property
    def _can_list(self) -> bool:
        return False

    @abstractmethod
    def _name_of(self, level: int) -> str | None:
        """The value that all cells of a level have, if there is one."""

    @abstractmethod
    def _start_of(self, level: int) -> str: ...

    @abstractmethod
    def _before(self, level: int) -> Condition: ...


class Ranges(_Ordered):
    def __init__(self, kind: ColumnKind, sample: Floats) -> None:
        sample = sample[np.isfinite(sample)]
        values = np.unique(sample)
        if len(values) > _MOST_LEVELS:
            values = np.unique(np.quantile(sample, np.linspace(0, 1, _MOST_LEVELS), method="lower"))
        # The one number of each level, as long as no cell has another. `hour=3` is plainer than a range.
        self._only = np.append(values, np.nan) if len(values) <= _FEW_LEVELS else None
        if pa.types.is_float32(kind.sample.type):
            values = values.astype(np.float32).astype(str).astype(float)
        self._values = values.tolist()
        self._round_edges = [roundest(low, high) for low, high in pairwise(self._values)]
        super().__init__(kind, list(map(kind.as_stored, self._round_edges)), sample)

    def code(self, cells: pa.Array) -> Integers:
        if pa.types.is_dictionary(cells.type):
            levels = np.append(self.code(cells.dictionary), np.uint8(self._size))
            return levels[buffers.integers(cells.indices)][None]
        numbers = self.kind.numbers(comparable(cells), numbered_row)
        levels = self._levels(numbers, self._size)
        if self._only is not None and not np.array_equal(self._only[levels], numbers, equal_nan=True):
            self._only = None
        return levels[None]

    @property
    def _can_list(self) -> bool:
        return self._only is not None

    def _name_of(self, level: int) -> str | None:
        return edge_text(self._values[level]) if self._can_list else None

    def _start_of(self, level: int) -> str:
        return self._name_of(level) or edge_text(self._round_edges[level - 1])

    def _before(self, level: int) -> Condition:
        last = self._name_of(level - 1)
        return Condition(self.name, "<=" if last else "<", (last or self._start_of(level),))


class Periods(_Ordered):
    """A level for each day, week, month or year, whichever is the finest that gives few enough."""

    def __init__(self, kind: ColumnKind, sample: Floats) -> None:
        sample = sample[~np.isnan(sample)]
        days = np.unique(sample // DAY).astype(np.int64).astype("datetime64[D]")
        mondays = days - ((days.astype(np.int64) + 3) % 7).astype("timedelta64[D]")
        each = (days, mondays, days.astype("datetime64[M]"), days.astype("datetime64[Y]"))
        periods = [np.unique(one).astype("datetime64[D]") for one in each]
        self._starts = next((one for one in periods if len(one) <= _MOST_LEVELS), periods[-1][-_MOST_LEVELS:])
        if self._starts is periods[1]:  # things change with the month more often than on a Monday
            self._starts = np.union1d(periods[1], periods[2][1:])
        self._digits = 7 if all(str(day).endswith("-01") for day in self._starts) else 10
        self._earliest, self._latest = np.inf, -np.inf
        super().__init__(kind, (self._starts[1:].astype(np.int64) * DAY).tolist(), sample)

    def code(self, cells: pa.Array) -> Integers:
        cells = comparable(cells)
        moments = self.kind.moments(cells)
        self._earliest = np.fmin.reduce(moments, initial=self._earliest)
        self._latest = np.fmax.reduce(moments, initial=self._latest)
        levels = self._levels(moments, self._size + 1)
        if len(unread := np.flatnonzero(levels > self._size)):
            levels[unread[self._are_blank(cells.take(buffers.index_array(unread)))]] = self._size
        return levels[None]

    def _name_of(self, level: int) -> str | None:
        ends = [self._earliest, *self._edges, self._latest + 1]
        span = span_of(name := self._start_of(level))
        return name if span and span[0] <= ends[level] and ends[level + 1] <= span[1] else None

    def _start_of(self, level: int) -> str:
        return str(self._starts[level])[: self._digits]

    def _before(self, level: int) -> Condition:
        return Condition(
            self.name, "<=", (str(self._starts[level] - np.timedelta64(1, "D"))[: self._digits],)
        )
