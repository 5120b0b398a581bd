import numpy as np
import pytest

from evalgui.core import arrays, class_sorting
from evalgui.core.class_sorting import class_values, sorted_class_values

ROWS = 2 * arrays.CACHE_BLOCK + 7
VALUES = {
    "spread": lambda random: random.normal(size=ROWS),
    "tied": lambda random: random.choice([-np.inf, -0.0, 0.0, 1.0, np.inf], ROWS),
    "one value": lambda random: np.full(ROWS, 0.5),
    "sorted": lambda random: np.arange(ROWS, dtype=float),
}


@pytest.fixture(autouse=True)
def on_two_cores(monkeypatch):
    monkeypatch.setattr(arrays, "WORTH_THREADS", 1)
    monkeypatch.setattr(arrays, "_WORKERS", 2)


@pytest.mark.parametrize("kind", VALUES)
@pytest.mark.parametrize("share", [0, 0.001, 0.5])
@pytest.mark.parametrize("negate", [False, True])
def test_the_two_halves_make_the_sorted_class(kind, share, negate):
    random = np.random.default_rng(0)
    parts = [(random.random(ROWS) < share, VALUES[kind](random)) for _ in range(2)]
    for wanted in (True, False):
        expected = np.concatenate([values[actual == wanted] for actual, values in parts]) * (-1) ** negate
        np.testing.assert_array_equal(class_values(parts, wanted, negate), expected)
        np.testing.assert_array_equal(sorted_class_values(parts, wanted, negate), np.sort(expected))


def test_a_class_that_the_sample_misses_is_still_sorted(monkeypatch):
    monkeypatch.setattr(class_sorting, "_SAMPLE", 1)
    parts = [(np.array([False, True, True, False, True]), np.array([9.0, 2, -1, 9, 1]))]
    assert sorted_class_values(parts, True, False).tolist() == [-1, 1, 2]


def test_extremes_leave_out_gaps_even_where_a_whole_block_is_one(monkeypatch):
    monkeypatch.setattr(arrays, "WORTH_THREADS", 2)
    assert arrays.extremes(np.array([np.nan, np.nan, 3, np.nan, -1, 2, 7])) == (-1, 7)
