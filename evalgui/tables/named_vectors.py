"""Scores in one column of lists and their classes in another, as zero-shot classifiers write them."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa

from evalgui.core.arrays import blocks_of
from evalgui.messages import InputError, quoted
from evalgui.tables.buffers import Column
from evalgui.tables.label_lists import to_label_lists
from evalgui.tables.sketch import Sketch
from evalgui.tables.values import CellSource, class_key
from evalgui.tables.vectors import Vectors

# The candidates that a model was given are not in the order of its scores.
_CLASS_LIST = re.compile(r"(?!.*candidate).*(labels|classes|names)\s*", re.IGNORECASE)


def class_list_column(head: pa.Table) -> str | None:
    """The column whose cells each list all the classes, in whatever order. It is no truth, then."""
    found = [name for name in head.column_names if _CLASS_LIST.fullmatch(name) and _lists_all(head[name])]
    return found[0] if len(found) == 1 else None


def _lists_all(cells: Column) -> bool:
    sample = Sketch(cells).sample
    if len(sample) < 2 or not all(isinstance(cell, list) or str(cell)[:1] == "[" for cell in sample):
        return False
    lists = to_label_lists(cells)
    sets = {frozenset(map(class_key, names)) for names in lists.lists if names}
    return len(sets) == 1 and len(sets.pop()) > 1 and lists.flag_count is None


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
