"""A tally file becomes predictions."""

from evalgui.files.predictions import Predictions, Roles
from evalgui.files.table import Table
from evalgui.progress import Progress


def is_tally(table: Table) -> bool:
    return False


def read_tally(table: Table, roles: Roles, progress: Progress) -> Predictions:
    raise NotImplementedError
