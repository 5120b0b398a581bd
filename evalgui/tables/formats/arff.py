"""Weka's and OpenML's ARFF, dense or sparse."""

import re
from dataclasses import dataclass

import pyarrow as pa

from evalgui.messages import InputError, Message
from evalgui.progress import Progress, stage
from evalgui.tables import limits
from evalgui.tables.access import damaged
from evalgui.tables.buffers import whole_if_possible
from evalgui.tables.formats.arrow_columns import checked_cells
from evalgui.tables.formats.block_parsing import as_numbers
from evalgui.tables.formats.text import Text
from evalgui.tables.formats.text_layout import line
from evalgui.tables.table import FileSource, MemoryTable, Table

_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(.+)", re.I)
_VALUE = re.compile(rf"\s*((?:\d+\s+)?(?:{_QUOTED})\s*|[^,]*)(,|\Z)")
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}


def _split(text: str) -> list[str]:
    if "'" not in text and '"' not in text:
        return text.split("\t" if "," not in text else ",")
    values = []
    for match in _VALUE.finditer(text):
        values.append(match[1])
        if not match[2]:
            break
    return values


def _unquoted(value: str) -> str | None:
    value = value.strip()
    if len(value) > 1 and value[0] == value[-1] and value[0] in "'\"":
        return re.sub(r"\\(.)", lambda match: _ESCAPES.get(match[1], match[1]), value[1:-1])
    return None if value == "?" else value


@dataclass(frozen=True)
class _Attribute:
    name: str
    kind: str

    @property
    def omitted(self) -> str:
        """What a sparse row means by leaving it out: zero, or the first of the declared values."""
        return _split(self.kind.strip("{} "))[0] if self.kind.startswith("{") else "0"

    def column(self, values: tuple[str, ...]) -> pa.ChunkedArray:
        cells = pa.chunked_array([list(map(_unquoted, values))], pa.string())
        is_numeric = self.kind.lower().startswith(("numeric", "real", "integer"))
        return whole_if_possible(as_numbers(cells)) if is_numeric else cells


def _values(text: str, omitted: list[str]) -> list[str] | None:
    """A row's values, or None if they do not match the attributes."""
    if not text.startswith("{"):
        values = _split(text)
        return values if len(values) == len(omitted) else None
    if not text.endswith("}"):
        return None
    values = omitted.copy()
    for entry in filter(str.strip, _split(text[1:-1])):
        position, *value = entry.split(None, 1)
        if not value or not position.isdecimal() or int(position) >= len(values):
            return None
        values[int(position)] = value[0]
    return values


class ArffTable(MemoryTable):
    def __init__(self, name: str, cells: pa.Table, lines: list[int]) -> None:
        super().__init__(name, cells)
        self._lines = lines

    def place(self, row: int) -> Message:
        return line(self._lines[row])


def read(source: FileSource, progress: Progress) -> Table:
    name = source.path.name
    lines = Text.of_file(source.path, source.encoding).whole(stage(progress, 0, 0.1)).splitlines()
    stripped = ((number, text.decode().strip()) for number, text in enumerate(lines, 1))
    content = ((number, text) for number, text in stripped if text and not text.startswith("%"))
    attributes = []
    for _, text in content:
        if text.lower().startswith("@data"):
            break
        if match := _ATTRIBUTE.fullmatch(text):
            attributes.append(_Attribute(_unquoted(match[1]) or "", match[2]))
    else:
        raise damaged(name)
    limits.check_columns(name, len(attributes))
    limits.check_in_memory(name, 8 * len(attributes) * len(lines))
    omitted = [attribute.omitted for attribute in attributes]
    rows, numbers = [], []
    for number, text in content:
        if number % 10_000 == 0:
            progress(0.1 + 0.9 * number / len(lines))
        if (values := _values(text, omitted)) is None:
            raise InputError(
                "ragged",
                "{file}, {place}, does not have one value for each of the {count:,} attributes; "
                "correct or delete that line.",
                file=name,
                place=line(number),
                count=len(attributes),
            )
        rows.append(values)
        numbers.append(number)
    columns = list(map(_Attribute.column, attributes, zip(*rows, strict=True)))
    return ArffTable(
        name, checked_cells(name, [attribute.name for attribute in attributes], columns), numbers
    )
