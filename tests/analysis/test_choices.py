"""Options become choices, and choices change without leaving anything stale behind."""

from dataclasses import replace
from pathlib import Path

import pytest

from evalgui.analysis.choices import Decision, Pin, Rule
from evalgui.core.goals import Goal, Requirement
from evalgui.messages import InputError
from evalgui.predictions.column_roles import Roles
from tests.running import chosen

FILE = Path("in.csv")
F1 = Goal("f1")


def test_options_name_the_roles_goal_and_circumstances():
    choices = chosen(
        FILE, label="y", score=["a", "b"], positive=1, maximize="PPV", require="tpr>=90%", cost="fn=amount"
    )
    assert (choices.roles.labels, choices.roles.scores, choices.roles.positives) == (
        ("y",),
        ("a", "b"),
        ("1",),
    )
    assert choices.rule() == Rule(goal=Goal("precision", True, (Requirement("recall", True, 0.9),)))
    assert choices.costs == {"fn": "amount"}


@pytest.mark.parametrize("threshold", [["0.3", "a=b=0.7"], ["a=b=70%", 0.3]])
def test_a_named_threshold_wins_over_the_one_for_all(threshold):
    choices = chosen(FILE, threshold=threshold)
    assert [choices.decision_for(name).rule.threshold for name in ("a=b", "other")] == [0.7, 0.3]


@pytest.mark.parametrize(
    ("options", "code"),
    [
        ({"threshold": 0.5, "maximize": "f1"}, "two_rules"),
        ({"maximize": "f1", "minimize": "fpr"}, "two_rules"),
        ({"review_capacity": 5, "review_threshold": 0.2, "volume": 9}, "two_rules"),
        ({"minimize": "cost"}, "no_costs"),
        ({"require": "flagged_per_day<=500"}, "no_volume"),
        ({"review_capacity": 500}, "no_volume"),
        ({"volume": 0}, "bad_amount"),
        ({"beta": -1}, "bad_amount"),
        ({"task": "regression"}, "bad_value"),
        ({"on": "id"}, "no_truth"),
    ],
)
def test_options_that_cannot_hold_are_refused_with_the_flag_that_settles_it(options, code):
    with pytest.raises(InputError) as refusal:
        chosen(FILE, **options)
    assert (refusal.value.code, refusal.value.option[:2]) == (code, "--")


def test_a_threshold_by_hand_leaves_the_goal_to_return_to():
    choices = chosen(FILE, maximize="f1")
    assert choices.with_threshold(0.2).rule() == Rule(0.2, F1)
    assert choices.with_threshold(0.2).with_threshold(None) == choices


def test_a_decision_is_the_targets_own_unless_set_for_all():
    choices = replace(chosen(FILE), target="spam").with_threshold(0.2)
    assert [choices.decision_for(name).rule.threshold for name in ("spam", "rude")] == [0.2, None]
    assert choices.shared_rule == Rule()
    for_all = choices.with_rule_for_all(Rule(0.6))
    assert (for_all.target, for_all.decision.rule, for_all.shared_rule) == ("spam", Rule(0.6), Rule(0.6))


def test_pins_take_free_numbers_and_a_name_is_used_once():
    choices = chosen(FILE).with_pin("2", 0.1).with_pin("", 0.2).with_pin(" ", 0.3).with_pin("2", 0.4)
    assert choices.decision.pins == (Pin("1", 0.2), Pin("3", 0.3), Pin("2", 0.4))


@pytest.fixture
def tuned():
    options = {"label": "y", "score": "a", "maximize": "f1", "prevalence": 0.1, "review_threshold": 0.1}
    return chosen(FILE, **options).with_threshold(0.4).with_pin("old", 0.3)


def test_other_roles_keep_the_goal_and_nothing_that_was_set_on_the_old_scores(tuned):
    other_score = tuned.with_roles(Roles(labels=("y",), scores=("b",)))
    assert (other_score.decision, other_score.prevalence) == (Decision(Rule(goal=F1), Rule()), 0.1)
    assert tuned.with_roles(replace(tuned.roles, positives=("0",))).prevalence is None


def test_the_other_direction_keeps_the_goal_and_drops_the_thresholds(tuned):
    assert tuned.with_direction(True).decision_for("a") == Decision(Rule(goal=F1), Rule())
    assert tuned.with_direction(False) == tuned


def test_reversing_one_model_leaves_the_others_threshold():
    choices = chosen(FILE, score=["a", "b"], task="binary", threshold=0.3).with_direction(frozenset("b"))
    assert [choices.decision_for(name).rule.threshold for name in "ab"] == [0.3, None]
