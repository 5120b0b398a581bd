"""Solving a goal on 10M rows, beside one call of scikit-learn's `precision_recall_curve`."""

from functools import partial

import numpy as np
from common import ROWS, SHARES, best_of, describe, predictions
from sklearn.metrics import precision_recall_curve

from evalgui.core.goals import Goal, GoalSearch, Requirement
from evalgui.core.metrics import METRICS, Parameters
from evalgui.core.ranking import Ranking

PARAMETERS = Parameters(volume=200_000)
USUAL = {
    "best F1": Goal("f1"),
    "most precision, recall ≥ 95%": Goal("precision", True, (Requirement("recall", True, 0.95),)),
    "most recall, precision ≥ 80%": Goal("recall", True, (Requirement("precision", True, 0.8),)),
    "least cost, a miss costs its amount": Goal("cost", False),
}


def solve(ranking: Ranking, goal: Goal) -> float | None:
    return GoalSearch(ranking, PARAMETERS).solve(goal)


def main() -> None:
    describe("scikit-learn")
    for share in SHARES:
        labels, scores = predictions(ROWS, share)
        peer, (precision, recall, _) = best_of(2, partial(precision_recall_curve, labels, scores))
        sorting, plain = best_of(3, partial(Ranking.build, labels, scores))
        amounts = np.random.default_rng(1).lognormal(3, 1, ROWS)
        costing, ranking = best_of(1, partial(plain.with_costs, {"fp": 5.0, "fn": amounts}))
        ranking = ranking.with_amounts(amounts)
        found = METRICS["precision"](ranking.counts(solve(ranking, USUAL["most precision, recall ≥ 95%"])))
        np.testing.assert_allclose(found, precision[recall >= 0.95].max())
        print(
            f"{share:.0%} positives: scikit-learn {peer:.2f} s; sort {sorting:.2f} s, costs {costing:.2f} s"
        )
        times = {name: best_of(3, partial(solve, ranking, goal))[0] for name, goal in USUAL.items()}
        every = [Goal(key, maximize) for key in METRICS for maximize in (True, False)]
        seconds, goal = max(
            ((best_of(2, partial(solve, ranking, goal))[0], goal) for goal in every), key=lambda pair: pair[0]
        )
        times[f"slowest of {len(every)}: {'most' if goal.maximize else 'least'} {goal.metric}"] = seconds
        for name, seconds in times.items():
            print(f"  {name:40} {seconds * 1000:6.1f} ms  {peer / seconds:6.0f}×")


if __name__ == "__main__":
    main()
