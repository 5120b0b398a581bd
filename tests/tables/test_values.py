import decimal
import math

import numpy as np
import pyarrow as pa
import pytest

from evalgui.messages import InputError
from evalgui.tables.class_columns import to_classes
from evalgui.tables.values import CellSource, class_key, numbers_or_none, to_numbers
from evalgui.tables.vectors import to_vectors

ORIGIN = CellSource("score")


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["0,9", "1", ",5", "1,5e-3"], [0.9, 1, 0.5, 0.0015]),
        (["0,125", "1,000"], [0.125, 1]),
        (["7%", "0.07 %", "0", "1e1%", "５０％"], [0.07, 0.0007, 0, 0.1, 0.5]),
        (["12,5%", "100%"], [0.125, 1]),
        ([" 0.5\t", "\u00a00.25", "\u200b1"], [0.5, 0.25, 1]),
        (["1,234.5", "2,000", "1,23,456.5"], [1234.5, 2000, 123456.5]),
        (["1.234,5", "2.000", "0,5"], [1234.5, 2000, 0.5]),
        (["1,234,567", "2,000"], [1234567, 2000]),
        (["1 234,5", "1\u202f000", "1'000"], [1234.5, 1000, 1000]),
        (["−1.5", "－２．５", "+3"], [-1.5, -2.5, 3]),
        (["Inf", "-Infinity", "∞", " 1"], [math.inf, -math.inf, math.inf, 1]),
        (["$1,200.50", "($3.00)", "-$4"], [1200.5, -3, -4]),
        (["*0.9", "'0.5", '="0.25"'], [0.9, 0.5, 0.25]),
        (["0,5000000000000001", "0,5"], [0.5000000000000001, 0.5]),
        (["NA", "?", "#N/A", "#DIV/0!", "", " ", None, "null", "None", "-", "1"], [math.nan] * 10 + [1]),
        ([True, None, False], [1, math.nan, 0]),
        ([decimal.Decimal("0.07"), None], [0.07, math.nan]),
        ([None, None], [math.nan] * 2),
    ],
)
def test_numbers_as_typed(cells, expected):
    np.testing.assert_array_equal(to_numbers(pa.array(cells), ORIGIN), expected)


@pytest.mark.parametrize(
    ("cells", "code", "words"),
    [
        (["0.9", "about0.6"], "not_a_number", ["about0.6", "score", "row 2"]),
        (["0.9", "<0.01"], "not_a_number", ["<0.01"]),
        (["0.9", "1 2"], "not_a_number", ["1 2"]),
        (["0,9", "1,2,3"], "not_a_number", ["1,2,3"]),
        (["0.9", "0,6"], "mixed_numbers", ["0.9", "0,6", "row 1", "row 2"]),
        (["0,9", "1.234"], "mixed_numbers", ["1.234"]),
        (["0.95", "1,234"], "mixed_numbers", ["1,234"]),
        (["90%", "0.6"], "mixed_numbers", ["90%"]),
        (["$5", "€6"], "mixed_numbers", ["€6"]),
        (["1,234", "567"], "ambiguous_number", ["1,234", "row 1"]),
        ([[1.0]], "not_a_number", ["row 1"]),
    ],
)
def test_doubtful_numbers_are_refused(cells, code, words):
    with pytest.raises(InputError) as caught:
        to_numbers(pa.array(cells), ORIGIN)
    assert caught.value.code == code
    assert all(word in str(caught.value) for word in words)
    assert numbers_or_none(pa.array(cells)) is None


@pytest.mark.parametrize(
    ("cells", "expected"),
    [(["1,234", "5"], [1234, 5]), (["2.000", "250"], [2000, 250]), (["2.000", "5.000"], [2, 5])],
)
def test_counts_settle_the_separator(cells, expected):
    assert to_numbers(pa.array(cells), ORIGIN, counting=True).tolist() == expected


def test_a_float_column_is_shared_and_cannot_be_written():
    values = np.array([0.1, 0.2, 0.3])
    numbers = to_numbers(pa.chunked_array([pa.array(values)[1:]]), ORIGIN)
    assert numbers.tolist() == [0.2, 0.3]
    assert np.shares_memory(numbers, values)
    assert not numbers.flags.writeable


@pytest.mark.parametrize(
    ("one", "other"),
    [("Yes ", "yes"), ("1.0", "1"), ("1,0", "+1"), ("1.000000e+00", "１"), ("é", "e\u0301"), ("−1", "-1.0")],
)
def test_one_class(one, other):
    assert class_key(one) == class_key(other)


@pytest.mark.parametrize(("one", "other"), [("01", "1"), ("1.1", "1.10"), ("1e1", "10"), ("1,000", "1")])
def test_two_classes(one, other):
    assert class_key(one) != class_key(other)


@pytest.mark.parametrize(
    ("column", "expected"),
    [
        (pa.array(["None", " Some", "NA", "", None, "SOME"]), ["None", "Some", None, None, None, "Some"]),
        (pa.array([1.0, math.nan, 0.0, 0.5]), ["1", None, "0", "0.5"]),
        (pa.array([1, -1, 1]), ["1", "-1", "1"]),
        (pa.array([127, -128, 256]), ["127", "-128", "256"]),
        (pa.array([255, 0], pa.uint8()), ["255", "0"]),
        (pa.array([7, 3, 100]), ["7", "3", "100"]),
        (pa.array([True] * 9 + [False, None, True])[9:], ["false", None, "true"]),
        (pa.array([False] * 9 + [True, True])[9:], ["true", "true"]),
        (
            pa.chunked_array(
                [pa.array(part).dictionary_encode() for part in (["b", "a"], ["a", "b"], ["b"])]
            ),
            ["b", "a", "a", "b", "b"],
        ),
        (pa.array(["x", "y", "z"]).dictionary_encode()[2:], ["z"]),
    ],
)
def test_classes(column, expected):
    classes = to_classes(column, ORIGIN)
    assert [classes.names[code] if code >= 0 else None for code in classes.codes] == expected
    assert list(classes.counts) == [expected.count(name) for name in classes.names]
    assert all(classes.counts)


@pytest.mark.parametrize(
    ("cell", "names"),
    [
        ("[0.0,1.0]", None),
        ("[0.  1.]", None),
        ("DenseVector([0.0, 1.0])", None),
        ("[np.float32(0.0), np.float32(1.0)]", None),
        ("[0,0; 1,0]", None),
        ([0.0, 1.0], None),
        ({"type": 1, "size": None, "indices": None, "values": [0.0, 1.0]}, None),
        ({"type": 0, "size": 2, "indices": [1], "values": [1.0]}, None),
        ('[{"label": "a", "score": 0}, {"label": "b", "score": 1}]', ("a", "b")),
        ("[[{'label': 'a', 'score': 0.0}, {'label': 'b', 'score': 1.0}]]", ("a", "b")),
        ([{"label": "a", "score": 0.0}, {"label": "b", "score": 1.0}], ("a", "b")),
        ("{'a': 0, 'b': 1}", ("a", "b")),
        ({"a": 0.0, "b": 1.0}, ("a", "b")),
    ],
)
def test_vectors(cell, names):
    vectors = to_vectors(pa.array([None, cell]), ORIGIN)
    assert vectors.names == names
    np.testing.assert_array_equal(vectors.values, [[math.nan, 0], [math.nan, 1]])


@pytest.mark.parametrize("faulty", ["[0.1, 0.2, 0.7]", "[0.1, high]", "{'a': "])
def test_a_faulty_vector_is_placed(faulty):
    with pytest.raises(InputError, match="row 3"):
        to_vectors(pa.array(["[0.5, 0.5]", "", faulty]), ORIGIN)
