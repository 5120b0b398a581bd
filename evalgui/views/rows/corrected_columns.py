"""Corrected labels as further columns of the file's rows, in lists and in exports."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from evalgui.analysis.analysis import Analysis
from evalgui.core.arrays import Integers
from evalgui.predictions.corrections.placing import Placed
from evalgui.predictions.predictions import Predictions
from evalgui.tables import buffers
from evalgui.tables.table import unused_name


def corrected_name(predictions: Predictions, label: str | None = None) -> str:
    own = label if predictions.task == "multilabel" else "label"
    return unused_name(f"corrected_{own}", predictions.table.names)


def corrected_columns(analysis: Analysis) -> dict[str, dict[int, str]]:
    """Give a column for each label with a change. It holds the new classes, by the table's row."""
    placed = analysis.file_in_view.corrections
    return analysis.memo((_columns, placed), lambda: _columns(placed)) if placed else {}


def _columns(placed: Placed) -> dict[str, dict[int, str]]:
    as_read, found = placed.as_read, {}
    for label in dict.fromkeys(spot.label for spot in placed.changes):
        spots = [spot for spot in placed.changes if spot.label == label]
        first, stacked = np.array([spot.row for spot in spots]), as_read.model_rows
        blocks = [stacked.own(model, first) for model in stacked.by_model] if stacked else [first]
        found[corrected_name(as_read, label)] = {
            row: str(placed.marks[spot].label)
            for rows in blocks
            for row, spot in zip(rows.tolist(), spots, strict=True)
        }
    return found


def corrected_to(analysis: Analysis, text: str) -> Integers:
    """The table's rows whose corrected label holds `text`, whatever its case."""
    labels = (one for by_row in corrected_columns(analysis).values() for one in by_row.items())
    return np.array([row for row, label in labels if text.lower() in label.lower()], np.int64)


def with_corrected_columns(cells: pa.Table, analysis: Analysis, numbers: Integers) -> pa.Table:
    """`cells` are those of the table's rows `numbers`. A row whose label stands gets a blank."""
    for name, by_row in corrected_columns(analysis).items():
        changed = buffers.index_array(np.array([*by_row], np.int64))
        places = pc.index_in(buffers.index_array(numbers), changed)
        cells = cells.append_column(name, buffers.text_array([*by_row.values()]).take(places))
    return cells
