"""How code finds the rows of one segment, however the file and the program write its value."""

import math
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass

import pyarrow as pa

from evalgui.analysis.segment_rule import SegmentRule
from evalgui.messages import InputError, quoted
from evalgui.predictions.segments.column_codes import read_distinct
from evalgui.progress import unwatched
from evalgui.report.exports.dialects import Dialect
from evalgui.report.exports.own_columns import OwnColumn
from evalgui.report.exports.score_notations import pandas_series
from evalgui.tables.class_columns import texts_of
from evalgui.tables.column_marks import stored_names
from evalgui.tables.column_use import Use
from evalgui.tables.table import Table
from evalgui.tables.values import class_key


@dataclass(frozen=True)
class InSegment:
    column: OwnColumn
    spellings: Sequence[str]  # in lower case, and with no spaces around them

    def written(self, dialect: Dialect) -> str:
        return dialect.has_text(f"LOWER({dialect.as_text(dialect.cell(self.column))})", self.spellings)

    def python(self) -> str:
        return f"{pandas_series(self.column)}.astype(str).str.strip(' ').str.lower().isin({self.spellings!r})"


def segment_tests(rule: SegmentRule, column: OwnColumn, tables: Iterable[Table]) -> list[InSegment]:
    """Give a test for each of the rule's thresholds, which knows every spelling in these tables."""
    written: dict[str, list[str]] = {class_key(one.segment): [one.segment] for one in rule.thresholds}
    for table in tables:
        name = table.find(rule.column, Use.SEGMENT)
        values = read_distinct(table, name, unwatched).values
        if pa.types.is_temporal(values.type) or name not in stored_names(table.head):
            raise InputError(
                "no_rule_code",
                "Each program writes the values of column {column} in its own way; save them as plain text, "
                "or save the data with its decisions instead.",
                column=quoted(name),
            )
        for text in texts_of(values):
            written.setdefault(class_key(text), []).append(text)
    tests = []
    for key in (class_key(one.segment) for one in rule.thresholds):
        texts = [
            *written[key],
            *(one for one in _as_numbers(key) if class_key(one) not in written.keys() - {key}),
        ]
        # SQLite lowers only the letters of ASCII.
        lowered = {low for text in texts for low in (text.lower(), text.encode().lower().decode())}
        tests.append(InSegment(column, sorted({text.strip(" ") for text in lowered})))
    return tests


def _as_numbers(key: str) -> list[str]:
    """How a program may write a value that it has read as a number, or as true or false."""
    with suppress(ValueError):
        if math.isfinite(number := float({"true": "1", "false": "0"}.get(key, key))):
            return [repr(number), *([str(int(number))] if number.is_integer() else [])]
    return []
