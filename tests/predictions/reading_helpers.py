"""Small tables written as text, with `|` between rows."""

import csv

import numpy as np
import pyarrow as pa
import pytest

from evalgui.messages import InputError
from evalgui.predictions.column_roles import Roles
from evalgui.predictions.loading import load_predictions
from evalgui.tables.table import MemoryTable


def table(source):
    if isinstance(source, str):
        header, *rows = csv.reader(source.split("|"))
        source = {name: [row[index] for row in rows] for index, name in enumerate(header)}
    return MemoryTable("in.csv", pa.table(source)) if isinstance(source, dict) else source


def load(source, **roles):
    """Every load also checks that its resolved roles give the same predictions again."""
    source = table(source)
    first = load_predictions(source, Roles(**roles))
    again = load_predictions(source, first.roles)
    assert (again.roles, again.task, again.classes) == (first.roles, first.task, first.classes)
    assert scores(again) == scores(first)
    for field in ("actual", "predicted", "confidence", "weights", "rows", "skipped"):
        np.testing.assert_array_equal(getattr(again, field), getattr(first, field))
    assert all(str(found.message) for found in first.findings)
    return first


def refusal(source, **roles):
    with pytest.raises(InputError) as caught:
        load_predictions(table(source), Roles(**roles))
    return caught.value


def scores(predictions):
    return {name: values.tolist() for name, values in predictions.scores.items()}


def codes(predictions):
    return [found.message.code for found in predictions.findings]


def finding(predictions, code):
    return predictions.findings[codes(predictions).index(code)]


def repaired(predictions, code):
    return load_predictions(predictions.table, finding(predictions, code).repair)
