"""Scores in one column of lists and their classes in another, as zero-shot classifiers and fastText write."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pyarrow as pa

from evalgui.core.arrays import blocks_of
from evalgui.messages import InputError, quoted
from evalgui.tables.buffers import Column
from evalgui.tables.label_lists import to_label_lists
from evalgui.tables.name_hints import ANY_SCORE, MODEL_OUTPUT, Hint, hint_of
from evalgui.tables.sketch import Sketch
from evalgui.tables.values import CellSource, class_key
from evalgui.tables.vectors import Vectors, to_vectors

# The candidates that a model was given are not in the order of its scores.
_CLASS_LIST = re.compile(r"(?!.*candidate).*(labels|classes|names)\s*", re.IGNORECASE)
_FLAT_LIST = re.compile(r"""\(['"]|\[(?!\s*([\[{]|-?\d*\.\d))""")  # of names, and not of fractions


def class_list_column(head: pa.Table) -> str | None:
    """The column whose cells name the classes of each row's scores. It is no truth, then."""
    found = [name for name in head.column_names if _lists_classes(head, name)]
    return found[0] if len(found) == 1 else None


def _lists_classes(head: pa.Table, name: str) -> bool:
    is_prediction = hint_of(name) & MODEL_OUTPUT == Hint.PREDICTED
    if not (is_prediction or _CLASS_LIST.fullmatch(name)):
        return False
    sample = Sketch(head[name]).sample
    if len(sample) < 2 or not all(map(_is_flat_list, sample)):
        return False
    lists = to_label_lists(head[name])
    filled = [names for names in lists.lists if names]
    sets = {frozenset(map(class_key, names)) for names in filled}
    lists_all = len(sets) == 1 and len(filled[0]) > 1
    if lists_all and lists.flag_count is None and _CLASS_LIST.fullmatch(name):
        return True
    # [1, 0] may be a one-hot truth, and [1] a prediction beside the probability of class 1.
    is_text = any(mark in str(sample[0]) for mark in "'\"")
    sizes = {*map(len, sets), *map(len, filled)}
    if len(sizes) != 1 or (sizes == {1} and "__label__" not in str(sample[0])):
        return False
    return (is_prediction or (lists_all and is_text)) and _has_sorted_scores(head, sizes.pop())


def _is_flat_list(cell: object) -> bool:
    if isinstance(cell, list):
        return not any(isinstance(item, list | dict | float) for item in cell)
    return isinstance(cell, str) and _FLAT_LIST.match(cell) is not None


def _has_sorted_scores(head: pa.Table, size: int) -> bool:
    """Whether some column has `size` scores in each row, the highest first."""
    for name in head.column_names:
        if hint_of(name) & ANY_SCORE and Sketch(head[name]).is_vector:
            with suppress(InputError):
                vectors = to_vectors(head[name], CellSource(name))
                values = vectors.values
                if vectors.names is None and len(values) == size and not (values[1:] > values[:-1]).any():
                    return True
    return False


def with_names(vectors: Vectors, cells: Column, names_column: str, origin: CellSource) -> Vectors:
    """The scores moved so that each class has one place in every row."""
    lists, size = to_label_lists(cells), len(vectors.values)
    classes = sorted(lists.names, key=class_key)
    index_of = {class_key(name): index for index, name in enumerate(classes)}

    def places_of(names: Sequence[str]) -> list[int]:
        found = [index_of[class_key(name)] for name in names]
        return found if len(found) == len(set(found)) == size else [-1] * size

    places = np.array([*map(places_of, lists.lists), [-1] * size])
    is_named = (places[:, 0] >= 0)[lists.codes]
    if (unnamed := ~is_named & ~np.isnan(vectors.values).all(axis=0)).any():
        raise InputError(
            "unnamed_scores",
            "Column {names}, {place}, does not name one class for each of the {size} scores in {column}; "
            "correct that row.",
            names=quoted(names_column),
            place=origin.place(int(unnamed.argmax())),
            size=size,
            column=quoted(origin.column),
        )
    values = np.full((len(classes), len(is_named)), np.nan)
    for block in blocks_of(len(is_named)):
        rows = np.flatnonzero(is_named[block]) + block.start
        values[places[lists.codes[rows]].T, rows] = vectors.values[:, rows]
    return replace(vectors, names=tuple(classes), values=values)
