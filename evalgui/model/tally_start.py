"""What the first rows suggest for a tally, for a dialog to start from."""

from typing import NamedTuple

from evalgui.files.loading import load_predictions
from evalgui.files.predictions import Question, Roles
from evalgui.files.sketch import Sketch
from evalgui.files.table import Table
from evalgui.messages import InputError
from evalgui.tallying.sources import Head

_MOST_CLASSES_OFFERED = 200


class Start(NamedTuple):
    head: Table
    roles: Roles


def tally_start(table: Table, roles: Roles) -> Start:
    head = Head(table, table.head)
    try:
        return Start(head, load_predictions(head, roles).roles)
    except InputError as error:  # making the tally tells it, if it still holds
        return Start(head, error.guess if isinstance(error, Question) else Roles())


def classes_at_start(head: Table, label: str | None) -> tuple[str, ...]:
    return Sketch(head.head[label]).class_names[:_MOST_CLASSES_OFFERED] if label else ()
