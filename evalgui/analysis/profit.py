"""A negative cost is read as a profit. The numbers that programs read keep their sign."""

from collections.abc import Mapping

from evalgui.core.counts import Cell
from evalgui.tables.multiples import multiple_of

PROFIT_KEYS = {
    "cost": "profit",
    "cost_per_case": "profit_per_case",
    "cost_per_day": "profit_per_day",
    "cost_with_reviews": "profit_with_reviews",
}


def as_read(key: str, value: float) -> tuple[str, float]:
    """The quantity and the value that people read: a cost of −5 is a profit of 5."""
    return (PROFIT_KEYS[key], -value) if key in PROFIT_KEYS and value < 0 else (key, value)


def column_key(key: str, costs: Mapping[Cell, float | str]) -> str:
    """The quantity that a table shows. It goes by the costs, so that no heading changes during a drag."""
    return PROFIT_KEYS[key] if key in PROFIT_KEYS and has_gains(costs) else key


def has_gains(costs: Mapping[Cell, float | str]) -> bool:
    """Whether some cell's cost is written with a minus sign."""
    return any((multiple_of(cost).factor if isinstance(cost, str) else cost) < 0 for cost in costs.values())
