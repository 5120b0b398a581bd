"""Which cells of a column meet a condition. A column of any length is judged a part at a time."""

import operator
import re
from collections.abc import Callable, Iterable
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from evalgui.core.arrays import Booleans, Floats
from evalgui.core.terms import Terms
from evalgui.messages import InputError, Message, UnknownName, listed, quoted
from evalgui.predictions.conditions import BLANK, Condition, checked, number_of, range_of
from evalgui.predictions.roles import conventions
from evalgui.tables import buffers, dates, words
from evalgui.tables.buffers import Column
from evalgui.tables.class_columns import texts_of
from evalgui.tables.moments import DAY, MomentReader, Span, span_of
from evalgui.tables.score_cells import BadCells, CellRules, read_scores
from evalgui.tables.sketch import Sketch
from evalgui.tables.values import MISSING, NO_NUMBER, CellSource, class_key, missing_keys, to_numbers

Place = Callable[[int], Message]
AllParts = Callable[[], Iterable[pa.Array]]

COMPARE = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_GLANCE = 200
# Texts whose `class_key` may be more than their lower case.
_NOT_PLAIN = r"[^ -~]|^ | $|  |^\+|^-0$|^-?\d+([.,]0*$|[.,]?\d*[eE])"


def comparable(cells: pa.Array) -> pa.Array:
    """The cells in a type that Arrow can hash and compare."""
    cells, kind = buffers.decoded(cells), cells.type
    if pa.types.is_float16(kind):
        return cells.cast(pa.float32())
    return cells.cast(pa.large_string()) if pa.types.is_null(kind) or buffers.is_text(cells.type) else cells


def keys_of(values: pa.Array) -> pa.Array:
    """Each value's `class_key`. Python sees only the unusual texts, since IDs come in millions."""
    if not (buffers.is_text(values.type) or pa.types.is_integer(values.type)):
        return buffers.text_array([class_key(text) for text in texts_of(values)])
    texts = values.cast(pa.large_string())
    unusual = np.flatnonzero(buffers.flags(pc.match_substring_regex(texts, _NOT_PLAIN)))
    keys = [class_key(text) for text in texts.take(buffers.index_array(unusual)).to_pylist()]
    sources = np.arange(len(texts))
    sources[unusual] = len(texts) + np.arange(len(unusual))
    return pa.concat_arrays([pc.ascii_lower(texts), buffers.text_array(keys)]).take(
        buffers.index_array(sources)
    )


class ColumnKind:
    """What a column holds, going by its first filled cells. `all_parts` reads it all, if need be."""

    def __init__(self, name: str, head: Column, all_parts: AllParts) -> None:
        if pa.types.is_nested(head.type):
            raise InputError(
                "not_filterable",
                "Column {column} holds several values in a cell; choose another.",
                option="--where",
                column=quoted(name),
            )
        self.name, self._all_parts = name, all_parts
        self.sample = comparable(buffers.whole(head))
        if not Sketch(self.sample).sample:
            distinct = (pc.unique(comparable(cells)) for cells in all_parts())
            self.sample = next((one[:_GLANCE] for one in distinct if Sketch(one).sample), self.sample)
        self._values = pc.unique(self.sample).drop_null()
        self.texts = texts_of(self._values)
        self.has_numbers = Sketch(self.sample).is_numeric or pa.types.is_boolean(self.sample.type)

    @cached_property
    def may_have_dates(self) -> bool:
        """Whether the cells can be read as dates. Amounts of a certain size can, too."""
        values, kind = self._values[:_GLANCE], self._values.type
        if not (buffers.is_text(kind) or buffers.is_number(kind)):
            return pa.types.is_timestamp(kind) or pa.types.is_date(kind)
        filled = sum(text.casefold() not in NO_NUMBER for text in self.texts[:_GLANCE])
        return 2 * dates.count_dates(dates.clock_remover(self.sample)(values)) > filled

    @cached_property
    def has_codes(self) -> bool:
        """Whether the numbers are codes, among which `01` is not `1` and every digit counts."""
        return any(re.fullmatch(r"0\d+|\d{16,}", text) for text in self.texts)

    @cached_property
    def blank_keys(self) -> frozenset[str]:
        return missing_keys(self.texts)

    @cached_property
    def _reader(self) -> MomentReader:
        return MomentReader(self.name, self.sample, self._all_parts)

    def moments(self, values: pa.Array, with_clock: bool = False) -> Floats:
        return self._reader.moments(comparable(values), with_clock)

    def numbers(self, values: pa.Array, place: Place) -> Floats:
        """Raises InputError for a cell that is no number."""
        if not (buffers.is_text(values.type) and buffers.is_text(self.sample.type)):
            return to_numbers(values, CellSource(self.name, place))
        # The first cells say whether a comma marks the decimals.
        lead = self._values if Sketch(self._values).numbers is not None else self._values[:0]
        origin = CellSource(self.name, lambda index: place(max(index - len(lead), 0)))
        return to_numbers(pa.concat_arrays([lead, comparable(values)]), origin)[len(lead) :]

    def with_limits(self, values: pa.Array) -> tuple[Floats, Terms] | None:
        """Read texts as a score's are read, if they are numbers and limits such as `<0.6`."""
        if not (buffers.is_text(values.type) and buffers.is_text(self.sample.type)):
            return None
        cells = pa.concat_arrays([self._values, comparable(values)])
        try:
            found = read_scores(cells, CellSource(self.name), CellRules())
        except BadCells:
            return None
        if not (found.terms and found.terms.has_ranges):
            return None
        return found.numbers[len(self._values) :], found.terms

    def as_stored(self, number: float) -> float:
        """Round a typed number as the cells were, so that 0.7 equals a 0.7 that is stored in 32 bits."""
        with np.errstate(over="ignore"):
            return float(np.float32(number)) if pa.types.is_float32(self.sample.type) else number


class CellMatcher:
    def __init__(self, condition: Condition, column: ColumnKind) -> None:
        self.condition, self.column = checked(condition), column
        self._numbers = {value: number_of(value) for value in condition.values if not condition.is_on_words}
        self.spans: dict[str, Span] = {}  # of the values that are read as dates
        for value, number in self._numbers.items():
            span = span_of(value) if number is None or not column.has_numbers else None
            if span and column.may_have_dates:
                self.spans[value] = span
        self.needs_clock = any(end - start < DAY for start, end in self.spans.values())
        self._texts = set() if condition.is_bound else set(filter(self._is_text, self._numbers))
        self._unseen = self._texts
        if condition.is_bound and not self.spans:
            self._check_bound(condition.values[0])

    def _is_text(self, value: str) -> bool:
        is_number = self.column.has_numbers and (self._numbers[value] is not None or range_of(value))
        return not (value == BLANK or is_number or value in self.spans)

    def _check_bound(self, value: str) -> None:
        column = self.column
        has_numbers = column.has_numbers or column.with_limits(column.sample)
        if self._numbers[value] is None or (column.texts and not has_numbers):
            raise InputError(
                "cannot_compare",
                "Column {column} holds values such as {example}, which cannot be compared with {value}; "
                "choose another column or value.",
                option="--where",
                column=quoted(column.name),
                example=quoted(next(filter(None, column.texts), "")),
                value=quoted(value),
            )

    @property
    def bound(self) -> float | None:
        """The number that the cells are compared with, if they are compared with one."""
        number = (
            self._numbers[self.condition.values[0]] if self.condition.is_bound and not self.spans else None
        )
        return None if number is None else self.column.as_stored(number)

    def meets(self, cells: pa.Array, place: Place) -> Booleans:
        """Mark the cells of one part that meet the condition. `place` says where each is in the file."""
        if not pa.types.is_dictionary(cells.type):
            cells = comparable(cells)
            if self.condition.is_bound or not buffers.is_text(cells.type):
                return self._meet(cells, place)
            cells = pc.dictionary_encode(cells)
        codes = buffers.integers(cells.indices) if cells.null_count else buffers.view(cells.indices)
        values = comparable(cells.dictionary)
        values = pa.concat_arrays([values, pa.nulls(1, values.type)])
        return self._meet(values, lambda index: place(int((codes == index).argmax()))).take(codes)

    def _meet(self, values: pa.Array, place: Place) -> Booleans:
        comparison = self.condition.comparison
        if self.condition.is_on_words:
            texts = words.lowered(values)
            found = np.any([words.containing(texts, word) for word in self.condition.values], axis=0)
            return found == (comparison == "~")
        if self.bound is not None:
            return COMPARE[comparison](self._comparable_with(self.bound, values, place), self.bound)
        if not self.condition.is_bound:
            return self._equal(values, place) == (comparison == "=")
        # "Up to the 31st" takes in all of that day, and "after the 31st" none of it.
        ((start, end),) = self.spans.values()
        is_later = operator.ge if ">" in comparison else operator.lt
        return is_later(
            self.column.moments(values, self.needs_clock), start if comparison in ("<", ">=") else end
        )

    def _comparable_with(self, bound: float, values: pa.Array, place: Place) -> Floats:
        """The cells as numbers. A limit such as `<0.6` will do if all of its range is on one side."""
        try:
            return self.column.numbers(values, place)
        except InputError:
            if not (limited := self.column.with_limits(values)):
                raise
        numbers, terms = limited
        compare = COMPARE[self.condition.comparison]
        for end, far in ((terms.below, -np.inf), (terms.above, np.inf)):
            if compare(end, bound) != compare(far, bound):
                raise InputError(
                    "bound_in_range",
                    "Column {column} holds {limit}, which may be on either side of {value}; choose a value "
                    "outside that range.",
                    option="--where",
                    column=quoted(self.column.name),
                    limit=quoted(min(terms.numbers, key=lambda text: abs(terms.numbers[text] - end))),
                    value=self.condition.values[0],
                )
        return numbers

    def _equal(self, values: pa.Array, place: Place) -> Booleans:
        found = np.zeros(len(values), np.bool_)
        if BLANK in self.condition.values:
            found |= buffers.flags(values.is_null(nan_is_null=True))
        if self.spans:
            moments = self.column.moments(values, self.needs_clock)
            for start, end in self.spans.values():
                found |= (moments >= start) & (moments < end)
        if self.column.has_numbers:
            found |= self._equal_numbers(values, place)
        # Fractions and times may all differ, and are matched above.
        is_measured = pa.types.is_floating(values.type) or pa.types.is_timestamp(values.type)
        if self._texts or not is_measured:
            found |= self._equal_texts(values)
        return found

    def _equal_numbers(self, values: pa.Array, place: Place) -> Booleans:
        column, found = self.column, np.zeros(len(values), np.bool_)
        ranges = [ends for ends in map(range_of, self.condition.values) if ends]
        try:
            numbers = column.numbers(values, place)
        except InputError:  # such as stage X among the stages 1 to 4, which are then matched as texts
            if ranges:
                raise
            return found
        if BLANK in self.condition.values:
            found |= np.isnan(numbers)  # also "-" and "none"
        for low, high in ranges:
            is_above = ~np.isnan(numbers) if low is None else numbers >= column.as_stored(low)
            found |= is_above if high is None else is_above & (numbers < column.as_stored(high))
        if pa.types.is_floating(values.type) or not column.has_codes:
            found |= np.isin(
                numbers, [column.as_stored(one) for one in self._numbers.values() if one is not None]
            )
        return found

    @cached_property
    def _keys(self) -> dict[str, frozenset[str]]:
        """The keys that each value stands for. As among classes, `1` and `yes` both mean `True`."""
        classes = [text for text in self.column.texts if class_key(text) not in MISSING]
        if len(classes) == 1:
            classes.append(conventions.opposite(classes[0]))
        keys = {}
        for value in self.condition.values:
            same = conventions.respelt([value], classes) if conventions.are_conventional(classes) else []
            keys[value] = frozenset(map(class_key, [value, *same])) if value else self.column.blank_keys
        return keys

    def _equal_texts(self, values: pa.Array) -> Booleans:
        coded = pc.dictionary_encode(values)
        keys, wanted = keys_of(coded.dictionary), sorted(frozenset().union(*self._keys.values()))
        matches = buffers.flags(pc.is_in(keys, value_set=buffers.text_array(wanted)))
        if self._unseen:
            seen = set(keys.filter(buffers.flag_array(matches)).to_pylist())
            self._unseen = {value for value in self._unseen if seen.isdisjoint(self._keys[value])}
        return np.append(matches, False)[buffers.integers(coded.indices)]

    def unknown_value(self) -> InputError | None:
        """The error for a text of the condition that none of the parts so far has had."""
        if not self._unseen:
            return None
        unseen = [value for value in self.condition.values if value in self._unseen]
        return UnknownName(
            "unknown_value",
            "No row has {value} in column {column}, which holds values such as {examples}; check the "
            "spelling.",
            option="--where",
            value=listed(unseen),
            column=quoted(self.column.name),
            examples=listed(filter(None, self.column.texts)),
        ).about(unseen[0], filter(None, self.column.texts))
