"""Tables that a Python program hands over."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from evalgui.messages import InputError
from evalgui.tables.buffers import Column
from evalgui.tables.formats.arrow_columns import column_of, column_of_array, table_of
from evalgui.tables.table import Table


def _copied(cells: Column) -> Column:
    """Copy the cells, since they may be a view of a numpy array that its owner goes on to change."""
    chunks = cells.chunks if isinstance(cells, pa.ChunkedArray) else [cells]
    return pa.chunked_array([pa.concat_arrays([chunk]) for chunk in chunks], cells.type)


def _column(values: Any) -> Column:
    if isinstance(values, pa.Array | pa.ChunkedArray):
        return _copied(values)
    if isinstance(values, pd.Series | pd.Index | pd.api.extensions.ExtensionArray):
        series = pd.Series(values)
        if not pd.api.types.is_object_dtype(series.dtype):
            with suppress(pa.ArrowException, TypeError):
                cells = pa.array(series, from_pandas=True)
                if not isinstance(getattr(cells.type, "value_type", cells.type), pa.BaseExtensionType):
                    return _copied(cells)
        pairs = zip(series.tolist(), series.isna().tolist(), strict=True)
        return column_of(None if is_missing else value for value, is_missing in pairs)
    if hasattr(values, "__array__"):
        return column_of_array(np.atleast_1d(np.asanyarray(values)))
    return column_of(None if value is pd.NA or value is pd.NaT else value for value in values)


def _name(key: object) -> str:
    if isinstance(key, tuple):
        return " ".join(filter(None, map(_name, key)))
    return "" if key is None else str(key)


def read(frame: Any, name: str) -> Table:
    if isinstance(frame, pd.DataFrame):
        levels = (at for at, key in enumerate(frame.index.names) if key is not None and key not in frame)
        named = [(frame.index.names[at], frame.index.get_level_values(at)) for at in levels]
        named += frame.items()
    elif isinstance(frame, Mapping) and not any(np.isscalar(one) or one is None for one in frame.values()):
        named = list(frame.items())
    elif hasattr(frame, "__arrow_c_stream__") and not isinstance(frame, pd.Series | pa.ChunkedArray):
        cells = pa.table(frame)
        named = list(zip(cells.column_names, cells.columns, strict=True))
    else:
        raise InputError(
            "not_a_table", "{file} is not a table; pass a DataFrame or a dictionary of columns.", file=name
        )
    return table_of(name, [_name(key) for key, _ in named], [_column(values) for _, values in named])
