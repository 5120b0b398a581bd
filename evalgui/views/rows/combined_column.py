"""The combined model's scores as one more column of the file's rows, in lists and in exports."""

import numpy as np
import pyarrow as pa

from evalgui.core.arrays import Floats, Integers
from evalgui.predictions.corrections.row_identity import positions_among
from evalgui.predictions.equation import COMBINED
from evalgui.predictions.predictions import Predictions
from evalgui.tables import buffers
from evalgui.tables.table import unused_name


def combined_column(predictions: Predictions) -> list[str]:
    """The column's name, in a list that is empty where there is no combined model."""
    return [unused_name(COMBINED, predictions.table.names)] if predictions.equation else []


def combined_at(predictions: Predictions, numbers: Integers) -> Floats:
    """The scores of these rows of the table, and NaN for a row that has none."""
    found, labelled = np.full(len(numbers), np.nan), predictions.of(COMBINED)
    for own in (rows for rows in (labelled, labelled.unlabelled) if rows and rows.size):
        places = positions_among(own, numbers)
        found = np.where(places >= 0, own.scores[COMBINED][places], found)
    return found


def with_combined_column(cells: pa.Table, predictions: Predictions, numbers: Integers) -> pa.Table:
    """`cells` are those of the table's rows `numbers`."""
    for name in combined_column(predictions):
        scores = combined_at(predictions, numbers)
        present = buffers.index_array(np.where(np.isnan(scores), -1, np.arange(len(scores))))
        cells = cells.append_column(name, buffers.number_array(scores).take(present))
    return cells
