"""Loose arrays, each given for a role, become one table."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
import pyarrow as pa

from evalgui.messages import N_, InputError, quoted
from evalgui.tables import memory
from evalgui.tables.buffers import flag_array, number_array
from evalgui.tables.indexes import other_order
from evalgui.tables.opening import table_from_frame
from evalgui.tables.table import MemoryTable, Table

_BYTES_A_CELL = 48  # of a matrix, over all the copies that are made until its scores are sorted


def table_of_arrays(given: Mapping[str, Any]) -> tuple[Table, dict[str, list[str]]]:
    """The table, and the names of each role's columns. A role is one array, or a mapping or frame of them."""
    columns: dict[str, pa.ChunkedArray] = {}
    names: dict[str, list[str]] = {}
    orders: dict[str, tuple[str, ...]] = {}
    for role, values in given.items():
        if values is None:
            continue
        if hasattr(values, "toarray"):
            values = _dense(values, role)
        if _is_unnamed_frame(values):
            values = values[0]
        if not _is_array(values):
            raise InputError(
                "not_an_array",
                "{name} must be an array with one value for each row, not {value}.",
                name=quoted(role),
                value=quoted(values),
            )
        is_several = isinstance(values, Mapping) or hasattr(values, "columns")
        for key in values if isinstance(values, Mapping) else values.columns if is_several else [role]:
            # A label and its score often share a name.
            name = str(key)
            if role == "score" and is_several and _has_column(given.get("label"), key):
                name = f"{key}_score"
            name = f"{name} ({role})" if name in columns else name
            columns[name], orders[name] = _column(values[key] if is_several else values, name)
            names.setdefault(role, []).append(name)
    if len({len(column) for column in columns.values()}) > 1:
        lengths = ", ".join(f"{quoted(name)} {len(column):,}" for name, column in columns.items())
        raise InputError(
            "lengths_differ", "The arrays must have the same length, but have {lengths}.", lengths=lengths
        )
    if not any(map(len, columns.values())):
        raise InputError("no_rows", "The arrays have no rows.")
    table = MemoryTable("the data", pa.table(columns))
    table.ordered_categories = orders
    table.doubts = other_order(given)
    return table, names


def _dense(matrix: Any, name: str) -> Any:
    """Write out a sparse matrix, in which a cell that is not stored is 0."""
    template = N_(
        "{name} needs {needed:,.1f} GB of memory with its zeros written out, and {free:,.1f} GB is free; "
        "pass fewer rows or labels at a time."
    )
    needed = math.prod(matrix.shape) * _BYTES_A_CELL
    memory.require(needed, "too_large_for_memory", template, name=quoted(name))
    return matrix.toarray()


def _is_array(values: Any) -> bool:
    return np.iterable(values) and not isinstance(values, str)


def _is_unnamed_frame(values: Any) -> bool:
    """`pd.DataFrame(scores)` calls its one column 0, which must not be taken for the class 0."""
    return list(getattr(values, "columns", ())) == [0]


def _has_column(values: Any, key: object) -> bool:
    return key in (values if isinstance(values, Mapping) else getattr(values, "columns", ()))


def _column(values: Any, name: str) -> tuple[pa.ChunkedArray, tuple[str, ...]]:
    """The cells, and their categories if those are ordered."""
    if isinstance(getattr(values, "dtype", None), np.dtype) and values.dtype.kind in "biuf":
        if not np.ma.is_masked(values) and (array := np.asarray(values)).shape[1:] in ((), (1,)):
            # A copy: results are computed later, and must not follow the caller's changes.
            return pa.chunked_array([_from_numbers(array.reshape(-1))]), ()
        values = values.tolist() if np.ma.is_masked(values) or values.ndim != 2 else np.asarray(values)
    values = values if hasattr(values, "dtype") else list(values)
    if not len(values):
        return pa.chunked_array([], pa.float64()), ()
    column = table_from_frame({name: values}, name)
    return column.read([column.names[-1]]).column(0), column.ordered_categories.get(column.names[-1], ())


def _from_numbers(array: Any) -> pa.Array:
    """Copy numbers or Booleans into Arrow without `pa.array`, which would import pandas."""
    if array.dtype.kind == "b":
        return flag_array(array)
    copy = array.astype(np.float64 if array.dtype.kind == "f" else array.dtype.newbyteorder("="))
    return number_array(copy)
