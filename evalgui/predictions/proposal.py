"""What would come of the roles that the user has picked so far, found before they ask for the result."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from evalgui.messages import InputError
from evalgui.predictions.column_roles import Roles
from evalgui.predictions.loading import NOT_SHOWN_BY_FIRST_ROWS, load_first_rows, load_predictions
from evalgui.predictions.predictions import Predictions
from evalgui.predictions.questions import Question
from evalgui.predictions.roles.positive import BY_MEANING
from evalgui.progress import Progress
from evalgui.tables.table import MemoryTable, Table

_MOST_CELLS = 3_000_000  # a larger file takes too long to read after every click


@dataclass(frozen=True)
class Proposal:
    roles: Roles  # the user's, with those that follow from them
    problem: InputError | None = None  # the first thing that stands in the way
    negative_classes: tuple[str, ...] = ()  # empty where all rows have not been read as two classes
    guesses_positive: bool = False  # it was chosen by what the classes mean, which gets a notice


def propose(table: Table, roles: Roles, progress: Progress) -> Proposal:
    """Try the roles on the table, or on its first rows if it is large. A problem is returned, not raised."""
    if table.estimated_rows * len(table.names) <= _MOST_CELLS:
        return _tried(partial(load_predictions, table, roles, progress), roles)
    if roles.truth or roles.joined or roles.negative_scores:
        return Proposal(roles)  # first rows say nothing of how two files match
    if roles.models_in:  # the first rows may hold one model only
        found = propose(table, replace(roles, models_in=None), progress)
        return replace(found, roles=replace(found.roles, models_in=roles.models_in))
    head = MemoryTable(table.name, table.head)
    head.has_header = table.has_header
    found = _tried(partial(load_first_rows, head, roles, progress), roles)
    problem = found.problem if isinstance(found.problem, Question) else None
    if problem and problem.code in NOT_SHOWN_BY_FIRST_ROWS and roles.names_a_side:
        return Proposal(replace(found.roles, positives=roles.positives, negatives=roles.negatives))
    return Proposal(found.roles, problem)


def _tried(load: Callable[[], Predictions], roles: Roles) -> Proposal:
    try:
        predictions = load()
    except Question as question:
        return Proposal(question.guess, question)
    except InputError as error:
        return Proposal(roles, error)
    guesses_positive = any(one.message.code == BY_MEANING for one in predictions.findings)
    return Proposal(predictions.roles, None, predictions.negative_classes, guesses_positive)
