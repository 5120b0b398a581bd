"""The user's order of a column's grades."""

import re
from dataclasses import dataclass

from evalgui.messages import InputError, quoted
from evalgui.tables.values import class_key


@dataclass(frozen=True)
class GradeOrder:
    column: str
    grades: tuple[str, ...]  # from lowest to highest

    def __str__(self) -> str:
        has_commas = any(re.search("[,，、]", grade) for grade in self.grades)
        return f"{self.column}={('|' if has_commas else ',').join(self.grades)}"


def parse_order(text: str) -> GradeOrder:
    """Read `COL=low,medium,high`. Where bars part the grades, a comma is part of a grade."""
    column, _, rest = text.partition("=")
    grades = tuple(grade.strip() for grade in re.split(r"\|" if "|" in rest else "[,，、]", rest))
    if not (column.strip() and all(grades) and 1 < len(grades) == len(set(map(class_key, grades)))):
        raise InputError(
            "bad_order",
            "{text} is not an order; name the column and then each grade once, from lowest to highest, as in "
            "grade=low,medium,high.",
            text=quoted(text),
        )
    return GradeOrder(column.strip(), grades)
