"""The caution on precision and NPV, which hold only at the prevalence of the rows that they come from."""

from evalgui import messages
from evalgui.analysis.analysis import Analysis
from evalgui.analysis.estimate import Estimate
from evalgui.analysis.number_text import share_text
from evalgui.analysis.target import Target
from evalgui.messages import _

MARK = "†"
PREDICTIVE_VALUES = ("precision", "npv", "false_omission_rate")


def assumed_prevalence(analysis: Analysis, target: Target) -> float | None:
    """The share of positives in a target's rows, until the user has confirmed it or given another."""
    choices, ranking = analysis.choices, target.subject.ranking
    if choices.prevalence or choices.is_prevalence_confirmed or not ranking.has_both_classes:
        return None
    return ranking.prevalence


def is_stressed() -> bool:
    """Medical studies often choose how many cases and controls to take, so there the caution says more."""
    return messages.field() == "medicine"


def marked(estimate: Estimate) -> Estimate:
    is_marked = is_stressed() and estimate.key in PREDICTIVE_VALUES
    return estimate._replace(own_name=f"{estimate.name} {MARK}") if is_marked else estimate


def caution_text(share: float) -> str:
    return _(
        "Precision and NPV hold only where {share} are positive, as here. If the classes were sampled"
        " separately, as in a case-control study, they say nothing about real use."
    ).format(share=share_text(share))


def caution_on_paper(analysis: Analysis, target: Target, is_marked: bool = False) -> list[str]:
    """The note that goes under a table with these figures, if they need one."""
    if (share := assumed_prevalence(analysis, target)) is None:
        return []
    note = caution_text(share)
    return [f"{MARK} {note}" if is_marked else note]
