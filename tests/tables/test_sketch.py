import pyarrow as pa
import pytest

from evalgui.tables.sketch import Sketch
from evalgui.tables.table import HEAD_ROWS

LONG = "Complaint about a late delivery of garden furniture, kind"


@pytest.mark.parametrize(
    ("stem", "kinds", "rows", "classes"),
    [
        (LONG, HEAD_ROWS, HEAD_ROWS, 0),
        (LONG, 1000, HEAD_ROWS, 1000),
        (LONG, 20, 20, 20),
        ("kind", HEAD_ROWS, HEAD_ROWS, HEAD_ROWS),
        (LONG * 3, 2, 20, 0),
    ],
)
def test_sentences_are_no_classes_but_long_names_that_repeat_are(stem, kinds, rows, classes):
    cells = pa.chunked_array([[f"{stem} {row % kinds}" for row in range(rows)]])
    assert len(Sketch(cells).class_names) == classes
