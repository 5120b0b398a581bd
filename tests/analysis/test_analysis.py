"""What an analysis keeps of the one before it, and what it tells the user about the data."""

import math
from dataclasses import replace

import pytest

from evalgui.analysis.analysing import analyse
from evalgui.analysis.choices import Rule
from evalgui.core.goals import Goal
from evalgui.messages import InputError
from evalgui.progress import Cancelled
from evalgui.views.notices import all_notices
from tests.examples import PAYMENTS
from tests.running import analysed, cells, chosen


@pytest.fixture
def payments(write):
    return analysed(write(PAYMENTS))


def notices(analysis):
    return {notice.message.code: notice for notice in all_notices(analysis)}


def test_plain_columns_need_no_options(payments):
    areas = payments.target.areas
    assert (areas.roc_auc, areas.average_precision) == pytest.approx((20 / 24, (2 + 3 / 4 + 4 / 7) / 4))
    assert (payments.outcome.main.origin, cells(payments.outcome.counts)) == ("half", (3, 2, 1, 4))
    assert not notices(payments)


def test_thresholds_and_pins_need_no_new_analysis(payments):
    moved = payments.choices.with_threshold(0.8).with_pin("a", 0.1)
    assert payments.covers(moved)
    assert cells(payments.with_thresholds(moved).outcome.counts) == (2, 0, 2, 6)
    assert cells(payments.outcome.counts) == (3, 2, 1, 4)


@pytest.mark.parametrize(
    "change",
    [
        lambda choices: replace(choices, prevalence=0.1),
        lambda choices: replace(choices, costs={"fp": 1.0}),
        lambda choices: choices.with_rule(Rule(goal=Goal("f1"))),
    ],
)
def test_goals_costs_and_prevalence_neither_read_nor_sort_again(payments, change):
    choices = change(payments.choices)
    payments.choices.source.path.unlink()
    assert not payments.covers(choices)
    assert analyse(choices, payments).compute().target.subject is payments.target.subject


def test_nothing_of_the_old_direction_or_class_survives(payments):
    reversed_ = analyse(payments.choices.with_direction(True), payments)
    assert reversed_.predictions is payments.predictions
    assert (reversed_.target.areas.roc_auc, cells(reversed_.outcome.counts)) == (4 / 24, (1, 4, 3, 2))
    other = analyse(payments.choices.with_roles(replace(payments.choices.roles, positives=("no",))), payments)
    assert (other.target.areas.roc_auc, cells(other.outcome.counts)) == (4 / 24, (2, 3, 4, 1))


def test_a_goal_stays_live_when_the_costs_change(write):
    analysis = analysed(write(PAYMENTS), minimize="cost", cost="fp=1,fn=10")
    dearer_alarms = analyse(replace(analysis.choices, costs={"fp": 10.0, "fn": 1.0}), analysis)
    assert (analysis.outcome.threshold, dearer_alarms.outcome.threshold) == (0.35, 0.85)


def test_a_threshold_for_an_unknown_model_names_the_known_ones(write):
    assert analysed(write(PAYMENTS), threshold=" SCORE=0.8").outcome.threshold == 0.8
    with pytest.raises(InputError, match=r"“xgb”.*“score”"):
        analysed(write(PAYMENTS), threshold="xgb=0.8")


def test_reading_can_be_cancelled(write):
    def cancel(_share):
        raise Cancelled

    with pytest.raises(Cancelled):
        analyse(chosen(write(PAYMENTS)), progress=cancel).compute(cancel)


def test_an_auc_under_half_is_kept_and_the_reversal_offered(write):
    analysis = analysed(write(PAYMENTS + 3 * PAYMENTS.partition("\n")[2]), positive="no")
    assert analysis.target.areas.roc_auc == 4 / 24
    repaired = analyse(notices(analysis)["worse_than_chance"].repair(analysis.choices), analysis)
    assert repaired.target.areas.roc_auc == 20 / 24


def test_rows_without_a_label_or_score_are_counted_and_viewable(write):
    analysis = analysed(write(PAYMENTS + "k,,0.5,1,\nl,yes,,1,\n"))
    assert cells(analysis.outcome.counts) == (3, 2, 1, 4)
    assert list(notices(analysis)["rows_skipped"].rows) == [10, 11]


def test_one_class_leaves_the_auc_undefined_and_the_prevalence_unapplied(write):
    analysis = analysed(write("label,score\n1,3\n1,5\n1,9\n"), prevalence=0.1)
    assert math.isnan(analysis.target.areas.roc_auc)
    assert "no negative rows" in str(analysis.target.why_undefined("roc_auc"))
    assert {"one_class", "not_rescaled"} <= set(notices(analysis))
    assert (analysis.outcome.main.origin, cells(analysis.outcome.counts)) == ("middle", (2, 0, 1, 0))


def test_constant_scores_rank_nothing(write):
    analysis = analysed(write("label,score\n1,0.3\n0,0.3\n0,0.3\n0,0.3\n"))
    assert (analysis.target.areas.roc_auc, analysis.target.areas.average_precision) == (0.5, 0.25)
    assert "few_distinct_scores" in notices(analysis)
