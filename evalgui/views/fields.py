"""What each field of work is shown first. Its words are in its glossary; see `evalgui.glossary`."""

from collections.abc import Mapping
from dataclasses import dataclass

from evalgui import messages
from evalgui.core.goals import Goal, Requirement
from evalgui.messages import N_

# In a preset this stands for a workload, which is a number a day once the volume is known.
BUDGET = Requirement("flagged_share", False, 0.05)
RARE_ALARMS = Requirement("fpr", False, 0.001)


@dataclass(frozen=True)
class Field:
    name: str
    figures: tuple[str, ...]  # keys of `METRICS`, shown beside the threshold until the user picks others
    presets: Mapping[str, Goal]  # by their names, which are not yet translated


def _highest(metric: str, required: str, least: float) -> Goal:
    return Goal(metric, True, (Requirement(required, True, least),))


_SCREENING = {
    N_("Screening (rule out): high sensitivity, few misses"): _highest("specificity", "recall", 0.95),
    N_("Confirmation (rule in): high specificity, few false alarms"): _highest("recall", "specificity", 0.95),
}
_YOUDEN = {N_("Best Youden's J: balance both classes"): Goal("youden")}
_COSTS = {
    N_("Least cost"): Goal("cost", False),
    N_("Least cost within a review budget"): Goal("cost", False, (BUDGET,)),
    N_("Review budget: catch the most with limited work"): Goal("recall", True, (BUDGET,)),
}
_GENERAL = {
    **_SCREENING,
    N_("Rare false alarms: a false positive rate of 0.1% or less"): Goal("recall", True, (RARE_ALARMS,)),
    N_("High precision: flags that can be trusted"): _highest("recall", "precision", 0.9),
    N_("Best F1: balance precision and recall"): Goal("f1"),
    N_("Best F-beta: weigh recall against precision"): Goal("f_beta"),
    **_YOUDEN,
    N_("Equal error rate: both classes are wrong equally often"): Goal("larger_error_rate", False),
    **_COSTS,
}
_MEDICINE = {
    **_SCREENING,
    **_YOUDEN,
    N_("Nearest to the top left corner of the ROC curve"): Goal("corner_distance", False),
    N_("High PPV: a positive result can be trusted"): _highest("recall", "precision", 0.9),
    N_("High NPV: a negative result can be trusted"): _highest("specificity", "npv", 0.99),
    **_COSTS,
}
_CREDIT = {
    N_("Approve at least 80%, at the lowest bad rate"): Goal(
        "false_omission_rate", False, (Requirement("approval_rate", True, 0.8),)
    ),
    N_("Approve the most, at a bad rate of 5% or less"): Goal(
        "approval_rate", True, (Requirement("false_omission_rate", False, 0.05),)
    ),
    N_("Catch 80% of the bads, and decline the fewest goods"): _highest("specificity", "recall", 0.8),
    N_("Best separation of bads and goods (KS)"): Goal("youden"),
    **_COSTS,
}

FIELDS = {
    "general": Field(
        N_("General"), ("precision", "recall", "specificity", "accuracy", "f1", "flagged_share"), _GENERAL
    ),
    "medicine": Field(
        N_("Medicine"), ("recall", "specificity", "precision", "npv", "lr_positive", "lr_negative"), _MEDICINE
    ),
    "credit": Field(
        N_("Credit"),
        ("approval_rate", "false_omission_rate", "recall", "precision", "fpr", "youden"),
        _CREDIT,
    ),
}


def current_field() -> Field:
    return FIELDS[messages.field()]
