import math

import numpy as np
import pytest

from evalgui.analysis import number_text
from evalgui.analysis.parsing import parse_threshold
from evalgui.core.ranking import Ranking
from tests.running import cells

RANDOM = np.random.default_rng(0)
SCORES = {
    "continuous": RANDOM.random(60),
    "single precision": RANDOM.random(60).astype(np.float32).astype(float),
    "adjacent": 0.3 + np.arange(-4, 5) * math.ulp(0.3),
    "piled up near 1": 1 - 10.0 ** -RANDOM.uniform(3, 15, 40),
    "tiny and huge": np.array([0, 5e-324, 1e-323, 1e-300, 2.5e-5, -1e300, 1.7976931348623157e308]),
    "infinite": np.array([-math.inf, -1.5, -0.0, 123456789012.5, math.inf]),
}


@pytest.mark.parametrize("lower", [False, True])
@pytest.mark.parametrize("kind", SCORES)
def test_a_threshold_as_shown_gives_the_same_counts_when_typed_back(kind, lower):
    scores = SCORES[kind]
    ranking = Ranking.build(np.arange(len(scores)) % 2 == 0, scores, None, lower)
    for threshold in (*scores.tolist(), ranking.turn(ranking.level_past_end), 1 / 3):
        for text in (number_text.threshold_text(threshold, ranking), number_text.exact_text(threshold)):
            assert cells(ranking.counts(parse_threshold(text))) == cells(ranking.counts(threshold)), text


def test_a_threshold_has_no_more_digits_than_it_needs():
    ranking = Ranking.build(np.array([False, True]), np.array([0.1, 0.123456789012345]))
    assert number_text.threshold_text(0.123456789012345, ranking) == "0.123456"
    assert number_text.threshold_text(0.1, ranking) == "0.1"


@pytest.mark.parametrize(
    ("write", "value", "text"),
    [
        (number_text.decimal_text, 0.58724, "0.5872"),
        (number_text.decimal_text, 0.00002, "0.00002"),
        (number_text.decimal_text, 0.999996, "0.999996"),
        (number_text.decimal_text, -0.0, "0.0000"),
        (number_text.share_text, 0.0001, "0.01%"),
        (number_text.share_text, 0.9999, "99.99%"),
        (number_text.count_text, 2**40 + 1, "1,099,511,627,777"),
        (number_text.count_text, 12.34, "12.3"),
        (number_text.count_text, 0.004, "0.004"),
        (number_text.amount_text, -1234.5, "-1,234.50"),
        (number_text.percent_text, 0.073, "7.3%"),
        (number_text.exact_text, math.nan, "none"),
        (number_text.exact_text, -math.inf, "-inf"),
    ],
)
def test_rounding_never_makes_a_little_nothing_or_nearly_all_everything(write, value, text):
    assert write(value) == text


def test_undefined_is_a_dash():
    writers = (
        number_text.decimal_text,
        number_text.area_text,
        number_text.count_text,
        number_text.amount_text,
        number_text.share_text,
    )
    assert {write(math.nan) for write in writers} == {"—"}


@pytest.mark.parametrize(
    ("rate", "decimal", "percentage", "in_a_sentence"),
    [
        (0.0534, "0.0534", "5.34%", "5.3%"),
        (0.0054, "0.0054", "0.54%", "0.54%"),
        (0.00012, "0.00012", "0.012%", "0.012%"),
        (0.000344, "0.00034", "0.034%", "0.034%"),
        (0.0005, "0.0005", "0.05%", "0.05%"),
        (0.99988, "0.99988", "99.988%", "99.988%"),
        (1.2e-8, "1.2e-08", "1.2e-06%", "0.0000012%"),
        (0.0, "0.0000", "0.00%", "0.0%"),
        (1 - 1e-16, "1.0000", "100.00%", "100.0%"),
    ],
)
def test_a_rate_keeps_two_digits_of_its_distance_from_0_or_1(rate, decimal, percentage, in_a_sentence):
    for as_percentages, text in ((False, decimal), (True, percentage)):
        number_text.set_percentages(as_percentages)
        assert number_text.value_text("fpr", rate) == text
        assert number_text.share_text(rate) == in_a_sentence
