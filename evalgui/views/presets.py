"""Common goals in plain words."""

from evalgui.analysis.choices import Choices
from evalgui.core.goals import Goal, Requirement
from evalgui.messages import N_


def _budget(choices: Choices) -> Requirement:
    if choices.volume:
        return Requirement("flagged_per_day", False, max(round(choices.volume / 100), 1))
    return Requirement("flagged_share", False, 0.05)


def _highest(metric: str, required: str, least: float) -> Goal:
    return Goal(metric, True, (Requirement(required, True, least),))


def presets(choices: Choices) -> dict[str, Goal]:
    """Return the goals by their names, which are not yet translated."""
    budget = _budget(choices)
    return {
        N_("Screening (rule out): high sensitivity, few misses"): _highest("specificity", "recall", 0.95),
        N_("Confirmation (rule in): high specificity, few false alarms"): _highest(
            "recall", "specificity", 0.95
        ),
        N_("High precision: flags that can be trusted"): _highest("recall", "precision", 0.9),
        N_("Best F1: balance precision and recall"): Goal("f1"),
        N_("Best F-beta: weigh recall against precision"): Goal("f_beta"),
        N_("Best Youden's J: balance both classes"): Goal("youden"),
        N_("Least cost"): Goal("cost", False),
        N_("Least cost within a review budget"): Goal("cost", False, (budget,)),
        N_("Review budget: catch most within a workload"): Goal("recall", True, (budget,)),
    }


def next_requirement(goal: Goal, choices: Choices) -> Requirement:
    """A first draft for one more requirement: on a metric that the goal does not yet mention."""
    used = {goal.metric, *(requirement.metric for requirement in goal.requirements)}
    if choices.volume and not any(key.startswith("flagged") for key in used):
        return _budget(choices)
    unused = (key for key in ("recall", "precision", "specificity") if key not in used)
    return Requirement(next(unused, "npv"), True, 0.9)
