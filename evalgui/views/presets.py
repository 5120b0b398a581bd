"""Common goals in plain words."""

from dataclasses import replace

from evalgui.analysis.choices import Choices
from evalgui.analysis.profit import has_gains
from evalgui.core.goals import Goal, Requirement
from evalgui.messages import N_
from evalgui.views.fields import BUDGET, RARE_ALARMS, current_field

_OF_MONEY = {
    N_("Catch the most money within a review budget"): Goal("amount_recall", True, (BUDGET,)),
    N_("Catch the most money at a false positive rate of 0.1%"): Goal("amount_recall", True, (RARE_ALARMS,)),
}
_OF_PROFIT = {
    "Least cost": N_("Highest profit"),
    "Least cost within a review budget": N_("Highest profit within a review budget"),
}


def _budget(choices: Choices) -> Requirement:
    if choices.volume:
        return Requirement("flagged_per_day", False, max(round(choices.volume / 100), 1))
    return BUDGET


def presets(choices: Choices) -> dict[str, Goal]:
    """Return the current field's goals by their names, which are not yet translated."""
    goals = {**current_field().presets, **(_OF_MONEY if choices.amount else {})}
    names = _OF_PROFIT if has_gains(choices.costs) else {}
    return {
        names.get(name, name): (
            replace(goal, requirements=(_budget(choices),)) if goal.requirements == (BUDGET,) else goal
        )
        for name, goal in goals.items()
    }


def next_requirement(goal: Goal, choices: Choices) -> Requirement:
    """A first draft for one more requirement: on a metric that the goal does not yet mention."""
    used = {goal.metric, *(requirement.metric for requirement in goal.requirements)}
    if choices.volume and not any(key.startswith("flagged") for key in used):
        return _budget(choices)
    unused = (key for key in ("recall", "precision", "specificity") if key not in used)
    return Requirement(next(unused, "npv"), True, 0.9)
