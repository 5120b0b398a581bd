"""Which rows are in which segment. It is read once, and shared by every analysis of the same data."""

import threading
from collections.abc import Hashable
from dataclasses import replace
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from evalgui.analysis.subject import Subject
from evalgui.core.arrays import (
    CACHE_BLOCK,
    Booleans,
    Floats,
    Integers,
    blocks_of,
    in_parallel,
    index_type,
    picked,
    positions_of,
)
from evalgui.messages import _
from evalgui.predictions.class_model import models_at
from evalgui.predictions.clusters import numbered_in_order
from evalgui.predictions.left_out import LeftOut
from evalgui.predictions.predictions import Predictions
from evalgui.predictions.segments.grouping import CROSS, MISSING_NAME, REST_NAME, Segments, count_codes
from evalgui.tables import buffers
from evalgui.tables.values import class_key


def shown_name(name: str) -> str:
    own = {MISSING_NAME: _("(missing)"), REST_NAME: _("(the rest)")}
    return CROSS.join(own.get(part, part) for part in name.split(CROSS))


class Members:
    """The rows of one `Predictions`, grouped by segment."""

    def __init__(self, codes: Integers, size: int) -> None:
        self.codes = codes
        self.sizes = count_codes(codes, size).astype(np.int64)
        self._starts = np.append(0, np.cumsum(self.sizes))
        self._places: Integers = np.empty(len(codes), index_type(len(codes)))  # of each row, once grouped
        free = self._starts[:-1].copy()
        # A counting sort in blocks: one argsort of all rows would take three times the memory.
        for span in blocks_of(len(codes)):
            block = codes[span]
            sizes = np.bincount(block, minlength=size)
            places = np.repeat(free - np.cumsum(sizes) + sizes, sizes) + np.arange(len(block))
            self._places[span][block.argsort(kind="stable")] = places
            free += sizes
        self._order = self.grouped(np.arange(len(codes), dtype=self._places.dtype))

    def grouped(self, values: NDArray[Any]) -> NDArray[Any]:
        """Reorder one value for each row, so that each segment's values lie together."""
        result = np.empty_like(values)

        def place(block: slice) -> None:
            result[self._places[block].astype(np.intp)] = values[block]

        in_parallel(place, blocks_of(len(values), 4 * CACHE_BLOCK), len(values))
        return result

    def span(self, segment: int) -> slice:
        return slice(self._starts[segment], self._starts[segment + 1])

    def __getitem__(self, segment: int) -> Integers:
        """The positions of a segment's rows among the predictions, ascending."""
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

        part = part_of(self.predictions)
        by_model = {name: part_of(own) for name, own in self.predictions.by_model.items()}
        return part.with_models(by_model) if by_model else part


def subset(
    predictions: Predictions, positions: Integers, scores: dict[str, Floats] | None = None
) -> Predictions:
    """Take the rows at `positions`. Pass their `scores` if you have them, or want only some models."""

    def taken(values: Any) -> Any:
        return None if values is None else picked(values, positions)

    assert not predictions.by_model or scores == {}, "each model has its own positions"
    clusters = taken(predictions.clusters)
    return replace(
        predictions,
        actual=taken(predictions.actual),
        scores={name: taken(own) for name, own in predictions.scores.items()} if scores is None else scores,
        rows=positions if predictions.rows is None else taken(predictions.rows),
        predicted=taken(predictions.predicted),
        confidence=taken(predictions.confidence),
        rivals=models_at(predictions.rivals, positions) if scores is None else {},
        weights=taken(predictions.weights),
        correction=taken(predictions.correction),
        counts=taken(predictions.counts),
        clusters=None if clusters is None else numbered_in_order(buffers.index_array(clusters)),
        source_rows=taken(predictions.source_rows),
        squared_weights=taken(predictions.squared_weights),
        tally=predictions.tally and replace(predictions.tally, left_out=0),
        left_out=(),
        unlabelled=None,
        weightless=None,
        by_model={},
        spare_rows={},
    )
