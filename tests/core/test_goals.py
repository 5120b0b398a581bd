import math

import numpy as np
import pytest

from evalgui.core.goals import Goal, GoalSearch, Requirement
from evalgui.core.metrics import METRICS, Parameters
from tests import brute_force
from tests.brute_force import Case, random_case

PARAMETERS = Parameters(beta=2, volume=1000)


def meets(requirements, values):
    return all(
        values[r.metric] >= r.value - 1e-12 if r.at_least else values[r.metric] <= r.value + 1e-12
        for r in requirements
    )


def best_by_brute_force(goal, table):
    usable = [
        row for row in table if meets(goal.requirements, row[2]) and not math.isnan(row[2][goal.metric])
    ]
    if not usable:
        return None
    best = (max if goal.maximize else min)(values[goal.metric] for _, _, values in usable)
    tied = [(threshold, c) for threshold, c, values in usable if abs(values[goal.metric] - best) <= 1e-12]
    return next(
        threshold
        for threshold, c in tied
        if not any(
            (o["fp"] == c["fp"] and o["fn"] < c["fn"]) or (o["fn"] == c["fn"] and o["fp"] < c["fp"])
            for _, o in tied
        )
    )


@pytest.mark.parametrize("seed", range(120))
def test_the_search_equals_brute_force(seed):
    case, random = random_case(seed, largest=60), np.random.default_rng(seed)
    table = [(t, counts := case.counts(t), brute_force.metrics(counts)) for t in case.candidates()]
    search = GoalSearch(case.ranking(), PARAMETERS, stride=int(random.choice([1, 3, 8, 1024])))
    for key in METRICS:
        # Limits that a candidate meets exactly try the tolerance too.
        limits = [(str(k), table[random.integers(len(table))][2][k]) for k in random.choice(list(METRICS), 2)]
        requirements = tuple(
            Requirement(k, bool(random.random() < 0.6), value)
            for k, value in limits[: random.integers(3)]
            if not math.isnan(value)
        )
        goal = Goal(key, bool(random.random() < 0.7), requirements)
        np.testing.assert_equal(search.solve(goal), best_by_brute_force(goal, table), str(goal))

        ranking, runs = case.ranking(), search.allowed(requirements)
        for threshold, _, values in table:
            place = sum(ranking.cut(ranking.turn(threshold)))
            inside = any(sum(ranking.cut(low)) <= place <= sum(ranking.cut(high)) for low, high in runs)
            assert inside == meets(requirements, values)


@pytest.mark.parametrize("key", METRICS)
def test_pruning_changes_nothing_on_many_rows(key):
    random = np.random.default_rng(1)
    actual = random.random(60_000) < 0.1
    amounts = random.lognormal(3, 1, len(actual))
    ranking = Case(
        actual, random.normal(size=len(actual)) + actual, costs={"fp": 5.0, "fn": amounts}
    ).ranking()
    goal = Goal(key, METRICS[key].higher_is_better, (Requirement("recall", True, 0.2),))
    pruned, whole = (GoalSearch(ranking, PARAMETERS, stride=stride).solve(goal) for stride in (16, 10**6))
    assert pruned == whole


def test_a_near_miss_says_how_far_each_requirement_gets_while_the_others_hold():
    ranking = Case(np.array([False, True, False, True]), np.array([0.9, 0.8, 0.7, 0.6])).ranking()
    wanted = (Requirement("recall", True, 1), Requirement("flagged", False, 2))
    misses = GoalSearch(ranking, PARAMETERS).near_misses(wanted)
    assert [(miss.value, miss.threshold, miss.others_met) for miss in misses] == [
        (0.5, 0.8, True),
        (4, 0.6, True),
    ]
