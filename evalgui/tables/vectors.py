"""Cells that hold a score for each class: vectors, and lists of `{label, score}`."""

import ast
import json
import re
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from evalgui.core.arrays import Floats, Integers
from evalgui.messages import InputError, quoted
from evalgui.tables import buffers
from evalgui.tables.buffers import Column
from evalgui.tables.class_columns import Classes, spelling, to_classes
from evalgui.tables.values import MISSING, CellSource, class_key, to_numbers

_NAME_FIELDS = ("label", "class", "name", "class_name", "category")
_SCORE_FIELDS = ("score", "probability", "prob", "confidence", "value")
_SPARK_FIELDS = {"type", "size", "indices", "values"}
# A list of classes beside the list of their scores: Hugging Face's, and two of Vertex AI's.
_PAIRED_FIELDS = (("labels", "scores"), ("classes", "scores"), ("displayNames", "confidences"))
_WRAPPERS = r"np\.float\d+\(|(?:DenseVector|array|tensor|c)\(|, *dtype=[\w.]+|[\[\](){}]"
_SPARSE = re.compile(r"\s*\(\d+, *\[")  # Spark prints a sparse vector as (size,[indices],[values])
_VECTOR_TEXT = re.compile(
    r"""\s*(DenseVector\(|array\(|tensor\(|c(?=\())?[\[({]+\s*([-+.\d]|np\.|['"][^'"]*['"]\s*:).*[\])}]\s*""",
    re.DOTALL,
)


@dataclass(frozen=True, eq=False)
class Vectors:
    """`values` is (K, n), with NaN where a cell has no score; `names` is None for bare numbers."""

    names: tuple[str, ...] | None
    values: Floats

    @cached_property
    def is_partial(self) -> bool:
        """Whether cells hold only their highest scores, as a pipeline's top-k output does."""
        if self.names is None:
            return False
        absent = np.isnan(self.values)
        some = absent.any(axis=0) & ~absent.all(axis=0)
        return len(self.names) == 1 or 2 * some.sum() > (~absent.all(axis=0)).sum()

    @property
    def is_one_score(self) -> bool:
        return len(self.values) == 1 or self.is_partial

    def highest_scores(self) -> Floats:
        return np.fmax.reduce(self.values, axis=0)

    def highest_classes(self) -> Classes:
        best = self.highest_scores()
        codes = np.where(np.isnan(best), -1, (self.values == best).argmax(axis=0))
        return to_classes(buffers.text_array(self.names or ()).take(buffers.index_array(codes)), CellSource())


def looks_like_vector(cell: object) -> bool:
    if isinstance(cell, str):
        return _VECTOR_TEXT.fullmatch(cell) is not None
    return isinstance(cell, dict) or (isinstance(cell, list) and bool(cell) and not isinstance(cell[0], str))


def names_one_score(keys: Collection[str]) -> bool:
    """Whether a record with these keys is read as a score, alone or with its class."""
    has_score = any(field in keys for field in _SCORE_FIELDS)
    return has_score and (len(keys) == 1 or any(field in keys for field in _NAME_FIELDS))


def is_only_scores(kind: pa.DataType) -> bool:
    """Whether it is a record whose fields mean nothing apart, such as Spark's vector."""
    keys = {field.name for field in kind} if pa.types.is_struct(kind) else set()
    return any(keys >= set(pair) for pair in (("type", "values"), *_PAIRED_FIELDS))


def is_spark_vector(kind: pa.DataType) -> bool:
    return pa.types.is_struct(kind) and {field.name for field in kind} == _SPARK_FIELDS


def to_vectors(column: Column, origin: CellSource) -> Vectors:
    cells = buffers.whole(buffers.decoded(column))
    if buffers.is_text(cells.type):
        cells = cells.cast(pa.large_string())
        if buffers.flags(pc.match_substring_regex(cells, f":|^{_SPARSE.pattern}")).any():
            parsed = [_parsed(text, row, origin) for row, text in enumerate(cells.to_pylist())]
            return _from_objects(parsed, origin)
        return _from_text(cells, origin)
    if is_spark_vector(cells.type):
        if pc.struct_field(cells, "indices").null_count < len(cells):
            return _from_objects(cells.to_pylist(), origin)
        cells = pc.struct_field(cells, "values")
    if pa.types.is_struct(cells.type) or pa.types.is_map(cells.type):
        return _from_objects(cells.to_pylist(maps_as_pydicts="lossy"), origin)
    if not pa.types.is_nested(cells.type):
        raise _unreadable(cells[0].as_py(), 0, origin)
    if pa.types.is_nested(cells.type.value_type):
        return _from_objects(cells.to_pylist(), origin)
    return _from_lists(cells, origin)


def _from_text(cells: pa.Array, origin: CellSource) -> Vectors:
    bare = pc.utf8_trim_whitespace(pc.replace_substring_regex(cells, _WRAPPERS, " "))
    missing = buffers.flags(pc.is_in(pc.utf8_lower(bare), value_set=buffers.text_array(sorted(MISSING))))
    bare = buffers.with_nulls(bare, missing)
    # With semicolons between the numbers, a comma marks decimals.
    semicolons = buffers.flags(pc.match_substring(bare, ";")).any()
    return _from_lists(pc.split_pattern_regex(bare, r"\s*;\s*" if semicolons else r"\s*,\s*|\s+"), origin)


def _from_lists(cells: pa.Array, origin: CellSource) -> Vectors:
    lengths = buffers.integers(pc.list_value_length(cells))
    rows = np.flatnonzero(lengths > 0)
    size = _one_size(lengths, rows, origin)
    inner = CellSource(origin.column, lambda index: origin.place(int(rows[index // size])), origin.use)
    flat = to_numbers(pc.list_flatten(cells), inner).reshape(len(rows), size)
    values = np.full((size, len(cells)), np.nan)
    step = max(1, (1 << 16) // size)  # a transposition in cached blocks
    for start in range(0, len(rows), step):
        values[:, rows[start : start + step]] = flat[start : start + step].T
    return Vectors(None, values)


def _one_size(lengths: Integers, rows: Integers, origin: CellSource) -> int:
    size = int(lengths[rows[0]]) if len(rows) else 1
    uneven = rows[lengths[rows] != size]
    if len(uneven):
        raise InputError(
            "uneven_vectors",
            "Column {column} holds {found} scores in {place} but {size} in {first}; "
            "give every row one score for each class.",
            column=quoted(origin.column),
            found=int(lengths[uneven[0]]),
            place=origin.place(int(uneven[0])),
            size=size,
            first=origin.place(int(rows[0])),
        )
    return size


def _parsed(text: str | None, row: int, origin: CellSource) -> Any:
    if text is None or (len(text) < 20 and class_key(text) in MISSING):
        return None
    with suppress(ValueError, RecursionError):
        return json.loads(text)
    try:
        # What pandas writes for a list of dictionaries is Python, not JSON.
        python = re.sub(r"np\.(?:float\d+|str_)\(([^()]*)\)", r"\1", text.strip())
        return ast.literal_eval(re.sub(r"}\s+{", "}, {", python))
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        raise _unreadable(text, row, origin) from None


def _from_objects(cells: list[Any], origin: CellSource) -> Vectors:
    scores: dict[str | int, Floats] = {}
    names: dict[str, str] = {}
    key_of: dict[str, str] = {}
    for row, cell in enumerate(cells):
        try:
            for name, score in _entries(cell):
                if isinstance(name, str):
                    if name not in key_of:
                        key_of[name] = class_key(name)
                        names.setdefault(key_of[name], name)
                    name = key_of[name]
                if name not in scores:
                    scores[name] = np.full(len(cells), np.nan)
                scores[name][row] = np.nan if score is None else float(score)
        except (ValueError, TypeError, KeyError, AttributeError):
            raise _unreadable(cell, row, origin) from None
    if not scores:
        return Vectors(None, np.full((1, len(cells)), np.nan))
    return Vectors(tuple(names.values()) or None, np.stack(list(scores.values())))


def _entries(cell: Any) -> list[tuple[str | int, Any]]:
    """Return a cell's scores, each with its class name or else its position."""
    if cell is None:
        return []
    if isinstance(cell, tuple):
        size, indices, values = cell
        cell = {"type": 0, "size": size, "indices": indices, "values": values}
    if isinstance(cell, list) and cell and all(isinstance(item, int | float) for item in cell):
        return list(enumerate(cell))
    if isinstance(cell, list):
        return [entry for item in cell for entry in _entries(item)]
    if cell.keys() >= {"type", "values"}:
        if cell.get("indices") is None:
            return list(enumerate(cell["values"]))
        stored = dict(zip(cell["indices"], cell["values"], strict=True))
        return [(position, stored.get(position, 0.0)) for position in range(cell["size"])]
    for names, scores in _PAIRED_FIELDS:
        if cell.keys() >= {names, scores}:
            return list(zip(map(spelling, cell[names] or ()), cell[scores] or (), strict=True))
    if len(cell) == 1 and isinstance(inner := next(iter(cell.values())), list | dict):
        return _entries(inner)  # BigQuery's CSV wraps a cell in the name of its column
    name = next((field for field in _NAME_FIELDS if field in cell), None)
    score = next((field for field in _SCORE_FIELDS if field in cell), None)
    if name and score:
        return [(spelling(cell[name]), cell[score])]
    if score and len(cell) == 1:
        return [(0, cell[score])]
    return [(spelling(key), value) for key, value in cell.items()]


def _unreadable(cell: object, row: int, origin: CellSource) -> InputError:
    return InputError(
        "not_a_vector",
        "{value} in column {column}, {place}, is not a list of scores; correct it or choose another column.",
        option=origin.option,
        value=quoted(cell),
        column=quoted(origin.column),
        place=origin.place(row),
    )
