"""Common goals in plain words."""

from dataclasses import dataclass

from evalgui.core.goals import Goal, Requirement
from evalgui.messages import N_
from evalgui.model.choices import Choices


@dataclass(frozen=True)
class Preset:
    name: str
    goal: Goal


def presets(choices: Choices) -> list[Preset]:
    budget = (
        Requirement("flagged_per_day", False, max(round(choices.volume / 100), 1))
        if choices.volume
        else Requirement("flagged_share", False, 0.05)
    )
    return [
        Preset(
            N_("Screening (rule out): miss few positives"),
            Goal("specificity", True, (Requirement("recall", True, 0.95),)),
        ),
        Preset(
            N_("Confirmation (rule in): raise few false alarms"),
            Goal("recall", True, (Requirement("specificity", True, 0.95),)),
        ),
        Preset(N_("Flags that can be trusted"), Goal("recall", True, (Requirement("precision", True, 0.9),))),
        Preset(N_("Best F1: balance precision and recall"), Goal("f1")),
        Preset(N_("Best F-beta: weigh recall against precision"), Goal("f_beta")),
        Preset(N_("Best Youden's J: balance both classes"), Goal("youden")),
        Preset(N_("Least cost"), Goal("cost", False)),
        Preset(N_("Review budget: catch most within a workload"), Goal("recall", True, (budget,))),
    ]


def next_requirement(goal: Goal | None) -> Requirement:
    """A first draft for one more requirement: on a metric that the goal does not yet mention."""
    used = {goal.metric, *(requirement.metric for requirement in goal.requirements)} if goal else set()
    return Requirement(
        next((key for key in ("recall", "precision", "specificity") if key not in used), "npv"), True, 0.9
    )
