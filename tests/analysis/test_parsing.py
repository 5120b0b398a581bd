import math

import pytest

from evalgui.analysis import parsing
from evalgui.core.goals import Requirement
from evalgui.core.metrics import METRICS
from evalgui.messages import InputError


@pytest.mark.parametrize(
    ("text", "number"),
    [
        ("0.25", 0.25),
        (" .5 ", 0.5),
        ("7.3%", 0.073),
        ("0,25", 0.25),
        ("0,250", 0.25),
        ("200,000", 200_000),
        ("-1E-5", -1e-5),
        ("−inf", -math.inf),
        ("０。５", 0.5),
        ("９５％", 0.95),
        *((text, None) for text in ("", "nan", "1_000", "1.2.3", "0x10", "half", "%")),
    ],
)
def test_numbers_as_people_type_them(text, number):
    assert parsing.parse_number(text) == number


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("recall>=0.9", ("recall", True, 0.9)),
        (" Sensitivity ≥ 95% ", ("recall", True, 0.95)),
        ("PPV＞＝0.8", ("precision", True, 0.8)),
        ("flagged per day <= 1,500", ("flagged_per_day", False, 1500)),
        ("mcc>=-0.5", ("mcc", True, -0.5)),
    ],
)
def test_requirements_take_aliases_and_any_keyboard(text, expected):
    assert parsing.parse_requirement(text) == Requirement(*expected)


@pytest.mark.parametrize(
    "text", ["recall", "recall>0.9", "recall=0.9", "recal>=0.9", "recall>=90", "recall>=", "0.9<=recall"]
)
def test_a_malformed_requirement_is_shown_a_correct_one(text):
    with pytest.raises(InputError, match=r"recall>=0\.9"):
        parsing.parse_requirement(text)


@pytest.mark.parametrize(
    ("text", "costs"),
    [
        ("fp=1,fn=10", {"fp": 1, "fn": 10}),
        ("FP = 1,000， fn=amount", {"fp": 1000, "fn": "amount"}),
        ("tp=-2.5;tn=loss, net", {"tp": -2.5, "tn": "loss, net"}),
    ],
)
def test_costs_are_numbers_or_columns(text, costs):
    assert parsing.parse_costs(text) == costs


@pytest.mark.parametrize("text", ["", "10", "fp", "fp=", "miss=3", "fp=1,fp=2", "fn=inf"])
def test_a_malformed_cost_is_shown_a_correct_one(text):
    with pytest.raises(InputError, match="fp=1,fn=10"):
        parsing.parse_costs(text)


@pytest.mark.parametrize("text", ["0", "1", "100%", "-0.1", "2", "rare"])
def test_a_prevalence_lies_between_none_and_all(text):
    with pytest.raises(InputError, match="not a prevalence"):
        parsing.parse_prevalence(text)


def test_in_the_window_90_for_a_share_is_a_percentage():
    typed = [parsing.parse_typed_limit(METRICS["recall"], text) for text in ("90", "0.9", "90%", "1")]
    assert typed == [0.9, 0.9, 0.9, 1]
    assert parsing.parse_typed_limit(METRICS["flagged"], "90") == 90


def test_an_area_is_refused_as_a_goal_with_the_reason():
    with pytest.raises(InputError, match="same at every threshold"):
        parsing.parse_requirement("ROC AUC>=0.9")
