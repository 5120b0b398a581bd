"""What the cells of the score columns show: rows to leave out, limits, grades and likely codes."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from evalgui.core.arrays import Booleans, Integers, extremes, positions_of
from evalgui.core.terms import Terms
from evalgui.messages import N_, Message, listed, quoted
from evalgui.predictions.cell_rules import cell_rules
from evalgui.predictions.column_roles import Roles
from evalgui.predictions.columns import Columns
from evalgui.predictions.grade_order import GradeOrder
from evalgui.predictions.missing_codes import likely_codes
from evalgui.tables.score_cells import ScoreCells
from evalgui.tables.table import name_key


class CellNote(NamedTuple):
    message: Message
    button: Message | None
    rows: Integers | None
    repair: dict[str, Any]


def _read(columns: Columns, roles: Roles) -> dict[str, ScoreCells]:
    return {name: columns.score_cells[name] for name in roles.scores if name in columns.score_cells}


def unusable_cells(columns: Columns, roles: Roles) -> Iterator[tuple[str, Booleans | None, Message]]:
    """Yield each score column with the rows that it leaves out, and the reason."""
    for name, cells in _read(columns, roles).items():
        coded = Message("coded", "a value in {column} that means missing", column=quoted(name))
        yield name, cells.coded, coded
        yield name, cells.bad, Message("bad_cell", "text in {column} that is no score", column=quoted(name))


def terms_by_target(columns: Columns, roles: Roles, targets: Sequence[str]) -> dict[str, Terms]:
    """The terms of each model or label. A score that was calculated from a column has not its terms."""
    if roles.task == "multiclass" or (roles.task == "multilabel" and len(targets) != len(roles.scores)):
        return {}
    found = {name: cells.terms for name, cells in _read(columns, roles).items() if cells.terms}
    if roles.confidence_of_predicted:
        found = {name: terms for name, terms in found.items() if terms.grades}
    pairs = zip(targets, targets if roles.task == "binary" else roles.scores, strict=True)
    return {target: found[name] for target, name in pairs if name in found}


def with_stored_orders(columns: Columns, roles: Roles) -> Roles:
    """Put the order of a file's own categories in the roles, so that another file is read alike."""
    stored = (name for name in _read(columns, roles) if not cell_rules(roles, name).order)
    orders = [GradeOrder(name, (*order,)) for name in stored if (order := columns.rules_of(name).order)]
    return replace(roles, orders=(*roles.orders, *orders))


def cell_notes(columns: Columns, roles: Roles) -> Iterator[CellNote]:
    for name, cells in _read(columns, roles).items():
        if cells.terms and cells.limited is not None:
            message = Message(
                "detection_limits",
                "{column} has values given only as a limit ({count:,} in all): {values}. They rank just "
                "beyond their limits, and no threshold is placed inside those ranges.",
                column=quoted(name),
                count=int(np.count_nonzero(cells.limited)),
                values=listed(sorted(cells.terms.numbers, key=cells.terms.numbers.__getitem__)),
            )
            yield CellNote(message, None, positions_of(cells.limited), {})
        if not (cells.terms and cells.terms.grades) and (codes := likely_codes(cells.numbers)):
            yield _about_codes(name, cells, codes, roles)
    scores = set(map(name_key, roles.scores))
    if unused := [one for one in roles.orders if name_key(one.column) not in scores]:
        template = N_("The order of {columns} is not used, because that is not a score.")
        message = Message("order_unused", template, columns=listed(one.column for one in unused))
        kept = tuple(one for one in roles.orders if one not in unused)
        yield CellNote(message, Message("forget_order", "Remove the order"), None, {"orders": kept})


def _about_codes(name: str, cells: ScoreCells, codes: list[float], roles: Roles) -> CellNote:
    is_code, texts = np.isin(cells.numbers, codes), [f"{code:.7g}" for code in codes]
    low, high = extremes(cells.numbers[~is_code])
    message = Message(
        "missing_code",
        "{column} has the value {values} ({count:,} in all), and its other scores run from {low:.4g} to "
        "{high:.4g}. If that is a code for a missing score, these results are wrong.",
        column=quoted(name),
        values=listed(texts, str),
        count=int(np.count_nonzero(is_code)),
        low=low,
        high=high,
    )
    button = Message("treat_as_missing", "Treat {values} as missing", values=listed(texts, str))
    missing = (*roles.missing, *(f"{name}={text}" for text in texts))
    return CellNote(message, button, positions_of(is_code), {"missing": missing})
