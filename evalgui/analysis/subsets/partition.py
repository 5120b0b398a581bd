"""Which rows are in which segment. It is read once, and shared by every analysis of the same data."""

import threading
from collections.abc import Hashable, Iterator
from dataclasses import replace
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from evalgui.analysis.subject import Subject
from evalgui.core.arrays import (
    Booleans,
    Floats,
    Integers,
    blocks_of,
    in_parallel,
    index_type,
    picked,
    positions_of,
)
from evalgui.messages import N_, _
from evalgui.predictions.clusters import numbered_in_order
from evalgui.predictions.left_out import LeftOut
from evalgui.predictions.predictions import Predictions
from evalgui.predictions.segments.grouping import CROSS, MISSING_NAME, REST_NAME, Segments, count_codes
from evalgui.tables import buffers, memory
from evalgui.tables.values import class_key

_MOST_COPIED = 1 << 25  # rows: beyond this, memory matters more than the time that a grouped copy saves
_MOST_SCANNED = 32  # segments


def check_room_to_split(needed: int) -> None:
    template = N_(
        "Splitting these rows needs {needed:,.1f} GB of memory, and {free:,.1f} GB is free; "
        "close other programs, or filter the rows first."
    )
    memory.require(needed, "too_many_to_split", template)


def bytes_a_copied_row(predictions: Predictions, models: int) -> int:
    """What a row of a `subset` takes by the time that the scores of so many models or classes are ranked."""
    is_ordered = predictions.weights is not None or predictions.clusters is not None
    each = 17 + 4 * is_ordered + 9 * (predictions.weights is not None)
    others = predictions.rows, predictions.weights, predictions.counts, predictions.correction
    clusters = 0 if predictions.clusters is None else 24
    return 4 + models * each + sum(one.itemsize for one in others if one is not None) + clusters


def shown_name(name: str) -> str:
    own = {MISSING_NAME: _("(missing)"), REST_NAME: _("(the rest)")}
    return CROSS.join(own.get(part, part) for part in name.split(CROSS))


class Members:
    """The rows of one `Predictions`, grouped by segment."""

    def __init__(self, codes: Integers, size: int) -> None:
        self.codes = codes
        self.sizes = count_codes(codes, size).astype(np.int64)
        self._starts = np.append(0, np.cumsum(self.sizes))
        self.is_huge = len(codes) > _MOST_COPIED
        # A huge file's rows are not worth four bytes each, where a few quick passes find them all.
        is_scanned = self.is_huge and size <= _MOST_SCANNED
        self._places = [] if self.is_huge else list(self._placed())
        self._order = None if is_scanned else self._ordered()

    def _placed(self) -> Iterator[tuple[slice, Integers]]:
        """Where each block's rows go once grouped. One argsort of all would take far more memory."""
        free = self._starts[:-1].copy()
        for span in blocks_of(len(self.codes)):
            block = self.codes[span]
            sizes = np.bincount(block, minlength=len(free))
            places = np.empty(len(block), index_type(len(self.codes)))
            first = np.repeat(free - np.cumsum(sizes) + sizes, sizes)
            places[block.argsort(kind="stable")] = first + np.arange(len(block))
            free += sizes
            yield span, places

    def _ordered(self) -> Integers:
        check_room_to_split(4 * len(self.codes))
        order = np.empty(len(self.codes), index_type(len(self.codes)))
        for span, places in self._places or self._placed():
            order[places.astype(np.intp)] = np.arange(span.start, span.stop, dtype=order.dtype)
        return order

    def grouped(self, values: NDArray[Any]) -> NDArray[Any]:
        """Reorder one value for each row, so that each segment's values lie together. Not if `is_huge`."""
        result = np.empty_like(values)

        def place(block: tuple[slice, Integers]) -> None:
            span, places = block
            result[places.astype(np.intp)] = values[span]

        in_parallel(place, self._places, len(values))
        return result

    def span(self, segment: int) -> slice:
        return slice(self._starts[segment], self._starts[segment + 1])

    def __getitem__(self, segment: int) -> Integers:
        """The positions of a segment's rows among the predictions, ascending."""
        if self._order is None:
            return positions_of(self.codes == int(segment))
        return self._order[self.span(segment)]


class SharingMembers(Members):
    """Each segment also has all the shared rows, whose code is one past the last segment's."""

    def __init__(self, codes: Integers, size: int, is_shared: Booleans) -> None:
        super().__init__(np.where(is_shared, size, codes), size + 1)
        self.sizes, self._shared = self.sizes[:size] + self.sizes[size], super().__getitem__(size)

    def __getitem__(self, segment: int) -> Integers:
        return np.sort(np.concatenate([super().__getitem__(segment), self._shared]), kind="stable")


class Partition:
    def __init__(self, segments: Segments, predictions: Predictions) -> None:
        self.segments, self.predictions, self.names = segments, predictions, segments.names
        self._members: dict[Predictions, Members] = {}
        self._lock = threading.Lock()
        # The latest slow results of each subject, with the settings that they were computed for.
        self.measured: WeakKeyDictionary[Subject, tuple[Hashable, Any]] = WeakKeyDictionary()

    def members(self, predictions: Predictions) -> Members:
        with self._lock:
            if predictions not in self._members:
                self._members[predictions] = self._group(predictions)
            return self._members[predictions]

    def _group(self, predictions: Predictions) -> Members:
        codes, size, shared = self.segments.of(predictions), len(self.names), self.segments.shared
        if shared is None:
            return Members(codes, size)
        return SharingMembers(codes, size, predictions.actual == (shared == "positives"))

    def find(self, name: str) -> int | None:
        """The segment that `name` means, however it is typed."""
        if name in self.names:
            return self.names.index(name)
        typed = str.maketrans({" ": "", "≥": ">=", "×": "x"})
        keys = [class_key(text).translate(typed) for text in (*self.names, name)]
        return keys.index(keys[-1]) if keys[-1] in keys[:-1] else None

    def left_out_in(self, segment: int, whole: Predictions) -> list[LeftOut]:
        """Where a class is shared, so are the left-out rows of the values that only that class has."""
        codes, own = self.segments.codes, [segment, len(self.names)] if self.segments.shared else [segment]
        return [replace(one, rows=one.rows[np.isin(picked(codes, one.rows), own)]) for one in whole.left_out]

    def _others_in(self, segment: int, others: Predictions | None) -> Predictions | None:
        if others is None:
            return None
        positions = positions_of(self.segments.of(others) == segment)
        return subset(others, positions) if len(positions) else None

    def predictions_in(self, segment: int) -> Predictions:
        def part_of(whole: Predictions) -> Predictions:
            part = subset(whole, self.members(whole)[segment], {} if whole.by_model else None)
            if whole.tally:
                return part
            codes = self.segments.codes
            spare = {name: rows[picked(codes, rows) == segment] for name, rows in whole.spare_rows.items()}
            unlabelled, weightless = (
                self._others_in(segment, one) for one in (whole.unlabelled, whole.weightless)
            )
            part = replace(part, unlabelled=unlabelled, weightless=weightless, spare_rows=spare)
            return part.with_findings_recounted().with_left_out(self.left_out_in(segment, whole))

        whole = self.predictions
        check_room_to_split(self.members(whole).sizes[segment] * bytes_a_copied_row(whole, len(whole.scores)))
        part = part_of(whole)
        by_model = {name: part_of(own) for name, own in self.predictions.by_model.items()}
        return part.with_models(by_model) if by_model else part


def subset(
    predictions: Predictions, positions: Integers, scores: dict[str, Floats] | None = None
) -> Predictions:
    """Take the rows at `positions`. Pass their `scores` if you have them, or want only some models."""
    assert not predictions.by_model or scores == {}, "each model has its own positions"
    part = predictions.at(positions, scores)
    return replace(
        part,
        clusters=None if part.clusters is None else numbered_in_order(buffers.index_array(part.clusters)),
        tally=predictions.tally and replace(predictions.tally, left_out=0),
        left_out=(),
        unlabelled=None,
        weightless=None,
        by_model={},
        spare_rows={},
    )
