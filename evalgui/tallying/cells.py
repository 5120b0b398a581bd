"""Cells become numbers and text by the rules for any file, a part at a time."""

from collections.abc import Callable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from evalgui.core.arrays import Floats, Integers
from evalgui.messages import InputError, Message, quoted
from evalgui.tables import buffers
from evalgui.tables.buffers import Column
from evalgui.tables.class_columns import texts_of
from evalgui.tables.column_use import Use
from evalgui.tables.values import CellSource, to_numbers

MOST_VALUES = 20_000


def too_many_values(column: str, use: Use) -> InputError:
    return InputError(
        "too_many_values",
        "Column {column} has over {limit:,} different values, too many to count separately; choose another "
        "column, or add one that groups them into ranges or days.",
        option=use.flag,
        column=quoted(column),
        limit=MOST_VALUES,
    )


def _coded(column: Column) -> pa.DictionaryArray:
    if pa.types.is_null(column.type):
        column = column.cast(pa.string())
    return buffers.whole(column if pa.types.is_dictionary(column.type) else pc.dictionary_encode(column))


def numbers(
    column: Column, first: Column, origin: CellSource, place_of_first: Callable[[int], Message]
) -> Floats:
    """Read a part of a column. `first` are its first cells, which say if a comma marks the decimals."""
    counting = origin.use is Use.COUNT
    kind = column.type.value_type if pa.types.is_dictionary(column.type) else column.type
    if not (buffers.is_text(kind) and buffers.is_text(first.type)):
        return to_numbers(column, origin, counting=counting)
    coded = _coded(column)
    codes = buffers.integers(coded.indices)

    def place(index: int) -> Message:
        if index < len(first):
            return place_of_first(index)
        return origin.place(int((codes == index - len(first)).argmax()))

    texts = pa.concat_arrays(
        [buffers.whole(one).cast(pa.large_string()) for one in (first, coded.dictionary)]
    )
    try:
        found = to_numbers(texts, CellSource(origin.column, place, origin.use), counting=counting)
    except InputError as error:
        if error.code != "not_a_number" or not len(first):
            raise
        # The faulty cell may be among the first, in a row that a filter has removed.
        return numbers(column, first.slice(0, 0), origin, place_of_first)
    return np.append(found[len(first) :], np.nan)[codes]


class Spellings:
    """Numbers the values of a column as they are met. Which of them mean the same is settled on opening."""

    def __init__(self, column: str, use: Use) -> None:
        self._column, self._use = column, use
        self._codes: dict[str | None, int] = {None: 0}

    def codes(self, column: Column) -> Integers:
        coded = _coded(column)
        texts = (text or None for text in texts_of(coded.dictionary.slice(0, 2 * MOST_VALUES)))
        lookup = [self._codes.setdefault(text, len(self._codes)) for text in texts]
        if len(self._codes) > MOST_VALUES or len(lookup) < len(coded.dictionary):
            raise too_many_values(self._column, self._use)
        indices = buffers.integers(coded.indices) if coded.null_count else buffers.view(coded.indices)
        return np.array([*lookup, 0], np.int32)[indices]

    def texts(self, codes: Column) -> Column:
        return pa.array(list(self._codes), pa.string()).take(codes)
