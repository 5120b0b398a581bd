"""What each field of work is shown first. Its words are in the catalogues; see `messages`."""

from dataclasses import dataclass

from evalgui import messages
from evalgui.messages import N_


@dataclass(frozen=True)
class Field:
    name: str
    figures: tuple[str, ...]  # keys of `METRICS`, shown beside the threshold until the user picks others


FIELDS = {
    "general": Field(
        N_("General"), ("precision", "recall", "specificity", "accuracy", "f1", "flagged_share")
    ),
    "medicine": Field(
        N_("Medicine"), ("recall", "specificity", "precision", "npv", "lr_positive", "lr_negative")
    ),
    "credit": Field(N_("Credit"), ("flagged_share", "recall", "precision", "fpr", "npv", "youden")),
}


def current_field() -> Field:
    return FIELDS[messages.field()]
