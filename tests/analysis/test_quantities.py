"""Laws that hold for every quantity."""

import math

import pytest

from evalgui.analysis.estimate import Estimate
from evalgui.analysis.number_text import set_percentages, value_text
from evalgui.analysis.quantities import QUANTITIES, meaning_of, name_of, paper_name_of, short_name_of
from evalgui.core.uncertainty import interval
from evalgui.core.uncertainty.interval import Interval
from evalgui.messages import LANGUAGES, set_language
from evalgui.views.grid import doubt_note, interval_entry, limit_entries, value_entry

BLANKS = {"share": "2%", "plain": "0.25"}
# A value and its limits.
ESTIMATES = [
    (0.0534, 0.0411, 0.0692),
    (0.5, 0.49999, 0.50001),
    (0.00002, 0.000003, 0.0004),
    (0.9991, 0.995, 0.999997),
    (1.0, 0.99996, 1.0),
    (0.0, 0.0, 0.00003),
    (0.3, 1e-9, 0.9),
    (-0.25, -1.5, 0.75),
    (3.0, 0.4, 6.2),
    (1234.5, 1000.126, 1500.0),
]


def number(text):
    return float(text.replace(",", "").removesuffix("%")) / (100 if text.endswith("%") else 1)


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_quantity_has_a_meaning_and_names_of_its_own(language):
    set_language(language)
    for names_of in (name_of, short_name_of):
        names = [names_of(key, **BLANKS) for key in QUANTITIES]
        assert all(names)
        assert len(set(names)) == len(names)
    assert all(meaning_of(key, **BLANKS).endswith((".", "。")) for key in QUANTITIES)
    assert paper_name_of("precision") != paper_name_of("npv")


@pytest.mark.parametrize("as_percentages", [False, True])
@pytest.mark.parametrize("key", QUANTITIES)
def test_a_value_and_its_limits_have_the_same_places_and_rounding_hides_nothing(key, as_percentages):
    set_percentages(as_percentages)
    for numbers in ESTIMATES:
        estimate = Estimate(key, numbers[0], interval=Interval(*numbers[1:]))
        if estimate.is_profit:
            estimate, numbers = estimate.as_read, (-numbers[0], -numbers[2], -numbers[1])
        texts = (estimate.text, *estimate.limit_texts)
        (places,) = {len(text.replace("%", "00").partition(".")[2]) for text in texts}
        assert {text.endswith("%") for text in texts} == {as_percentages and QUANTITIES[key].kind == "share"}
        assert texts[1] != texts[2]
        for text, exact in zip(texts, numbers, strict=True):
            assert abs(number(text) - exact) <= 0.51 * 10**-places
            assert (number(text) in (0, 1)) == (exact in (0, 1)), texts


@pytest.mark.parametrize("key", QUANTITIES)
def test_a_value_alone_is_written_by_its_kind(key):
    expected = {"count": "0.053", "money": "0.0534"}.get(QUANTITIES[key].kind, "0.0534")
    assert value_text(key, 0.05341) == Estimate(key, 0.05341).text == expected
    assert number(value_text(key, 1e-9)) > 0
    assert value_text(key, math.nan) == "—"


@pytest.mark.parametrize("key", QUANTITIES)
@pytest.mark.parametrize("caveat", [None, interval.FEW_ERRORS])
def test_every_form_of_an_interval_is_marked_just_when_it_is_in_doubt(key, caveat):
    estimate = Estimate(key, 0.5, interval=Interval(0.25, 0.75, interval.WILSON, caveat))
    for entry in (interval_entry(estimate), *limit_entries(estimate)):
        assert entry.text.endswith("*") == bool(doubt_note([[entry]])) == bool(caveat)
    assert value_entry(estimate).tip == str(caveat or "")


@pytest.mark.parametrize(
    ("found", "text"),
    [(None, ""), (interval.NEEDS_BOOTSTRAP, ""), (interval.NOT_YET, "…"), (interval.TOO_LITTLE, "—")],
)
def test_a_missing_interval_shows_no_numbers(found, text):
    estimate = Estimate("recall", 0.5, interval=found)
    assert (estimate.text, estimate.interval_text, estimate.limits) == ("0.5000", text, None)


def test_a_negative_limit_is_not_joined_by_a_dash():
    assert Estimate("mcc", -0.2, interval=Interval(-0.3, -0.1)).interval_text == "-0.3000 to -0.1000"


@pytest.mark.parametrize(
    ("numbers", "decimals", "percentages"),
    [
        ((0.0534, 0.0411, 0.0692), "0.0534 (0.0411–0.0692)", "5.34% (4.11–6.92%)"),
        ((0.00012, 0.00005, 0.0012), "0.00012 (0.00005–0.00120)", "0.012% (0.005–0.120%)"),
        ((0.0, 0.0, 0.00034), "0.00000 (0.00000–0.00034)", "0.000% (0.000–0.034%)"),
    ],
)
def test_a_rate_and_its_interval_are_written_in_the_chosen_form(numbers, decimals, percentages):
    estimate = Estimate("fpr", numbers[0], interval=Interval(*numbers[1:]))
    assert estimate.text_with_interval == decimals
    set_percentages(True)
    assert estimate.text_with_interval == percentages


def test_the_interval_beside_a_four_place_area_has_four_places():
    estimate = Estimate("roc_auc", 0.9991, interval=Interval(0.995, 0.999997))
    assert (estimate.interval_text, estimate.area_interval_text) == ("0.995000–0.999997", "0.9950–1.0000")
