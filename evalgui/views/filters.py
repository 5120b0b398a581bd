"""A filter as chips, and the conditions that pick out a cell's value or a segment."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from evalgui.predictions.conditions import BLANK, SIGNS, Condition
from evalgui.predictions.segments.grouping import MISSING_NAME, REST_NAME, Segments
from evalgui.tables.values import class_key

Conditions = tuple[Condition, ...]
_DAY_AND_CLOCK = re.compile(r"(\d{4}[-/]\d\d?[-/]\d\d?)[ T]\d\d?:\d\d.*")
_BIN = re.compile(r"≥?(?P<low>[^<∞ ]+)?(?: – )?(?:<(?P<high>.+))?")


def chips_of(where: Sequence[Condition]) -> list[Conditions]:
    """Each condition is a chip, except that the two ends of a range share one, with the lower end first."""
    chips: list[Conditions] = []
    for condition in where:
        partners = (index for index, chip in enumerate(chips) if _make_a_range(chip, condition))
        if (index := next(partners, None)) is None:
            chips.append((condition,))
        else:
            chips[index] = tuple(sorted((*chips[index], condition), key=lambda one: "<" in one.comparison))
    return chips


def _make_a_range(chip: Conditions, other: Condition) -> bool:
    signs = {one.comparison[0] for one in (*chip, other)}
    return len(chip) == 1 and chip[0].column == other.column and signs == {"<", ">"}


def chip_text(chip: Conditions) -> str:
    if len(chip) == 1:
        return chip[0].text
    low, high = chip
    return f"{low.values[0]} {SIGNS['<=' if low.comparison == '>=' else '<']} {high.text}"


def with_chip(where: Conditions, old: Conditions, new: Conditions) -> Conditions:
    """Put a chip in place of another, or at the end."""
    place = min((where.index(one) for one in old if one in where), default=len(where))
    return (*where[:place], *new, *(one for one in where[place:] if one not in old))


def narrowed(where: Conditions, added: Conditions) -> Conditions:
    """Add conditions. Values go into the chip that their column has, where that means the same."""
    for new in added:
        alike = (one for one in where if (one.column, one.comparison) == (new.column, new.comparison))
        old = next(alike, None)
        if old and new.comparison == "!=":
            where = with_chip(
                where, (old,), (replace(old, values=tuple(dict.fromkeys(old.values + new.values))),)
            )
        elif old and new.comparison == "=" and {*map(class_key, new.values)} <= {*map(class_key, old.values)}:
            where = with_chip(where, (old,), (new,))
        else:
            where = (*where, new)
    return where


class Picked(NamedTuple):
    """The conditions that keep some rows only, and those that leave them out. Empty where there are none."""

    only: Conditions = ()
    without: Conditions = ()


def _of_values(column: str, values: Sequence[str]) -> Picked:
    return Picked((Condition(column, "=", tuple(values)),), (Condition(column, "!=", tuple(values)),))


def of_cell(column: str, text: str) -> Picked:
    """A time stands for its whole day: few rows share a second."""
    time = _DAY_AND_CLOCK.fullmatch(text.strip())
    return _of_values(column, [time[1] if time else text.strip()])


def of_segment(segments: Segments, name: str) -> Picked:
    if crossing := segments.crossing:
        sides = zip((crossing.first, crossing.second), crossing.pairs[name], strict=True)
        first, second = (of_segment(side, side.names[index]).only for side, index in sides)
        # A row must meet all conditions, so none can leave out just one pair.
        return Picked(first + second if first and second else ())
    picked = _of_own_rows(segments, name)
    return picked._replace(only=()) if segments.shared else picked  # the shared rows have other values


def _of_own_rows(segments: Segments, name: str) -> Picked:
    column = segments.column
    if segments.where:  # a row must meet all conditions of a filter, so none can keep just the rest
        return Picked(() if name == REST_NAME else segments.where)
    if name == MISSING_NAME and segments.remarks:
        return Picked()  # it also holds the cells that could not be read
    if segments.grouping != "bins" or name == MISSING_NAME:
        values = segments.merged.get(name, (name,))
        return _of_values(column, [BLANK if value == MISSING_NAME else value for value in values])
    if not (edges := _BIN.fullmatch(name)):
        return Picked(*reversed(_of_values(column, [BLANK])))  # the one bin of all numbers
    low, high = edges["low"], edges["high"]
    bounds = [Condition(column, ">=", (low,))] if low else []
    bounds += [Condition(column, "<", (high,))] if high else []
    value = f"{low or ''}..<{high}" if high else f"{low}.."
    return Picked(tuple(bounds), (Condition(column, "!=", (value,)),))
