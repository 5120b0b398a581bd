"""Common goals in plain words."""

from dataclasses import dataclass

from evalgui.analysis.choices import Choices
from evalgui.core.goals import Goal, Requirement
from evalgui.messages import N_


@dataclass(frozen=True)
class Preset:
    name: str
    goal: Goal


def _budget(choices: Choices) -> Requirement:
    if choices.volume:
        return Requirement("flagged_per_day", False, max(round(choices.volume / 100), 1))
    return Requirement("flagged_share", False, 0.05)


def presets(choices: Choices) -> list[Preset]:
    budget = _budget(choices)
    return [
        Preset(
            N_("Screening (rule out): high sensitivity, few misses"),
            Goal("specificity", True, (Requirement("recall", True, 0.95),)),
        ),
        Preset(
            N_("Confirmation (rule in): high specificity, few false alarms"),
            Goal("recall", True, (Requirement("specificity", True, 0.95),)),
        ),
        Preset(
            N_("High precision: flags that can be trusted"),
            Goal("recall", True, (Requirement("precision", True, 0.9),)),
        ),
        Preset(N_("Best F1: balance precision and recall"), Goal("f1")),
        Preset(N_("Best F-beta: weigh recall against precision"), Goal("f_beta")),
        Preset(N_("Best Youden's J: balance both classes"), Goal("youden")),
        Preset(N_("Least cost"), Goal("cost", False)),
        Preset(N_("Least cost within a review budget"), Goal("cost", False, (budget,))),
        Preset(N_("Review budget: catch most within a workload"), Goal("recall", True, (budget,))),
    ]


def next_requirement(goal: Goal, choices: Choices) -> Requirement:
    """A first draft for one more requirement: on a metric that the goal does not yet mention."""
    used = {goal.metric, *(requirement.metric for requirement in goal.requirements)}
    if choices.volume and not any(key.startswith("flagged") for key in used):
        return _budget(choices)
    return Requirement(
        next((key for key in ("recall", "precision", "specificity") if key not in used), "npv"), True, 0.9
    )
