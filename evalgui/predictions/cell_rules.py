"""What the roles say of each column's cells: the order of its grades, and the values that are missing."""

from collections.abc import Iterable
from dataclasses import replace

from evalgui.predictions.column_roles import Roles
from evalgui.predictions.missing_codes import codes_for, column_and_code
from evalgui.tables.score_cells import CellRules
from evalgui.tables.table import Table, name_key


def cell_rules(roles: Roles, column: str, file: Table | None = None) -> CellRules:
    """Where the user gives no order, the `file` may have stored one."""
    orders = (one.grades for one in reversed(roles.orders) if name_key(one.column) == name_key(column))
    order = next(orders, None) or (file.ordered_categories.get(column, ()) if file else ())
    codes, own_codes = codes_for(column, roles.missing), codes_for(column, roles.missing, bare=False)
    labels = file.value_labels(column) if file and not order else {}
    return CellRules(order, codes, own_codes, roles.skips_bad_cells, labels)


def check_columns(roles: Roles, table: Table) -> None:
    """Raise InputError if an order or a missing value names a column that the table lacks."""
    for name in filter(None, (column_and_code(text)[0] for text in roles.missing)):
        table.find(name)
    for order in roles.orders:
        table.find(order.column)


def with_rules_for(roles: Roles, columns: Iterable[str]) -> Roles:
    """Keep only what is said of these columns, or of all."""
    present = set(map(name_key, columns))
    named = ((text, column_and_code(text)[0]) for text in roles.missing)
    return replace(
        roles,
        orders=tuple(one for one in roles.orders if name_key(one.column) in present),
        missing=tuple(text for text, name in named if name is None or name_key(name) in present),
    )
