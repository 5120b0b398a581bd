"""Which of the first rows of a text file or a sheet are titles, the header and data."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from evalgui.messages import N_, Message, quoted
from evalgui.tables.column_marks import Mark
from evalgui.tables.formats import orange

SAMPLE_ROWS = 200
_MOST_TITLES = 60
_COLUMNS_JUDGED = 200

Row = Sequence[str]

_NUMBER = re.compile(r"[*<>]?[-+−]?(?:(?:\d[\d.,]*|[.,]\d+)(?:e[-+]?\d+)?|inf|infinity|∞)\s?[%％]?", re.I)
_MISSING = re.compile(r"|na|n/a|<na>|nan|null|none|\\n|[-?.—]|#n/a|#[a-z/0]+[!?]", re.I)
_RULE = re.compile(r"|:?[-—][-—+]*:?")


def is_number(cell: str) -> bool:
    return _NUMBER.fullmatch(cell.strip()) is not None


def unique_names(written: Iterable[str]) -> list[str]:
    """Column names that are trimmed, non-empty and distinct."""
    names = [" ".join(name.strip().splitlines()) for name in written]
    taken = set(names)
    seen: Counter[str] = Counter()
    for position, written_name in enumerate(names):
        if written_name and not seen[written_name]:
            seen[written_name] = 1
            continue
        name = stem = written_name or f"column {position + 1}"
        while name in taken:
            seen[stem] = max(seen[stem], 1) + 1
            name = f"{stem} ({seen[stem]})"
        taken.add(name)
        names[position] = name
    return names


def declared_marks(rows: Sequence[Row], names: Sequence[str]) -> dict[str, Mark]:
    """Mark the true class, if the first rows declare one. `names` are those of their columns."""
    return {names[at]: Mark.TRUTH for at in orange.class_positions(rows) if at < len(names)}


@dataclass(frozen=True)
class Heading:
    titles: int  # how many rows come before the header, or before the data where there is none
    has_header: bool
    is_underlined: bool = False  # by a row of dashes, as SQL tools and Markdown write
    annotations: int = 0  # Orange's rows of types and flags, under the header

    @property
    def first_data(self) -> int:
        return self.titles + self.has_header + self.is_underlined + self.annotations

    def remarks(self, rows: Sequence[Row]) -> list[Message]:
        remarks = []
        if self.titles:
            template = N_("Lines above the table were skipped: {count}, starting with {title}.")
            title = quoted(" ".join(rows[0]).strip())
            remarks.append(Message("title_skipped", template, count=self.titles, title=title))
        if self.is_underlined:
            remarks.append(Message("rule_skipped", "The row of dashes below the header was skipped."))
        if self.annotations:
            remarks.append(
                Message("orange_header", "Orange's types and roles below the header are not data.")
            )
        if not self.has_header:
            remarks.append(Message("no_header", "The first row is read as data, not as column names."))
        return remarks


class _FirstRows:
    """The first rows, with what their later half shows of each column."""

    def __init__(self, rows: Sequence[Row]) -> None:
        self.rows = [[cell.strip() for cell in row[:_COLUMNS_JUDGED]] for row in rows[:SAMPLE_ROWS]]
        body = self.rows[len(self.rows) // 2 :]
        self.length = Counter(map(len, body)).most_common(1)[0][0]
        self.columns = [
            [row[at] for row in body if len(row) == self.length and not _MISSING.fullmatch(row[at])]
            for at in range(self.length)
        ]
        self.width = sum(map(bool, self.columns))
        self.numeric = {
            at for at, cells in enumerate(self.columns) if 2 * sum(map(is_number, cells)) > len(cells)
        }

    def filled(self, index: int) -> int:
        return sum(map(bool, self.rows[index]))

    def is_comment(self, index: int) -> bool:
        first = self.rows[index][0]
        usual = any(cell.startswith("#") for cell in self.columns[0]) and len(self.rows) > 2
        return first.startswith("#") and not _MISSING.fullmatch(first) and not usual

    def is_rule(self, index: int) -> bool:
        """Whether the row is only dashes, in a table that has no `-` for a class or a gap."""
        row = self.rows[index] if index + 1 < len(self.rows) else []
        return any(row) and all(map(_RULE.fullmatch, row)) and not self.recurs(index)

    def is_title(self, index: int) -> bool:
        """Whether the row can be neither the header nor data."""
        row = self.rows[index]
        if self.is_comment(index) and len(row) != self.length:
            return True
        first = next(filter(None, row), "")
        if first.endswith((":", "：")) and self.filled(index) <= 2:
            return True
        names_a_column = not row[0] and self.width <= 2  # beside an unnamed index
        return self.filled(index) == 1 < self.width and not is_number(first) and not names_a_column

    def words(self, index: int) -> int:
        """How many columns of numbers hold a word in this row."""
        return sum(
            at in self.numeric and not is_number(cell) and not _MISSING.fullmatch(cell)
            for at, cell in enumerate(self.rows[index])
        )

    def recurs(self, index: int) -> bool:
        """Whether a word of this row stands again further down its column."""
        later = [row for row in self.rows[index + 1 :] if row != self.rows[index] or not self.words(index)]
        return any(
            cell and not is_number(cell) and any(row[at : at + 1] == [cell] for row in later)
            for at, cell in enumerate(self.rows[index])
        )

    def stands_out(self, index: int) -> bool:
        """Whether a column of few values holds one of its own in this row, as a name above classes is."""
        later = self.rows[index + 1 :]
        return any(
            0 < 2 * len(set(column)) <= len(column)
            and not _MISSING.fullmatch(cell)
            and not any(row[at : at + 1] == [cell] for row in later)
            for at, (cell, column) in enumerate(zip(self.rows[index], self.columns, strict=False))
        )

    def has_numbered_names(self, index: int) -> bool:
        """Whether this is a header such as pandas' `,0,1` or a `label,0,1` above probabilities."""
        row = self.rows[index]
        below = [later[0] for later in self.rows[index + 1 : index + 4]]
        if not row[0] and row[1:] == [str(at) for at in range(len(row) - 1)] and all(map(str.isdigit, below)):
            return len(set(below)) == len(below) > 1
        numbers = {at: cell for at, cell in enumerate(row[: self.length]) if is_number(cell)}
        counted = row == [str(at) for at in range(len(row))]
        if len(set(numbers.values())) < max(len(numbers), 2) or not all(map(str.isdigit, numbers.values())):
            return False
        unlike = [2 * sum(map(str.isdigit, self.columns[at])) < len(self.columns[at]) for at in numbers]
        # `0,1` alone may be a negative that scored 1; `0,1,2` above fractions is hardly data.
        return (all(unlike) or (counted and len(row) > 2 and unlike[-1])) and not self.recurs(index)

    def is_data(self, index: int) -> bool:
        row = self.rows[index]
        if self.words(index) or self.is_comment(index) or self.has_numbered_names(index):
            return False
        has_number = any(at in self.numeric for at in range(len(row)) if row[at])
        return has_number or (self.recurs(index) and not self.stands_out(index))

    def outranks(self, later: int, earlier: int) -> bool:
        """Whether a later row is the header, which makes an earlier candidate a title."""
        if self.filled(later) == self.filled(earlier) and any(map(is_number, self.rows[later])):
            return False
        is_named = self.words(later) > 0 or self.is_comment(earlier) or self.filled(earlier) < self.width - 1
        is_as_full = self.filled(later) >= min(self.filled(earlier), self.width)
        return is_named and is_as_full and not self.recurs(later)


def find_heading(rows: Sequence[Row]) -> Heading:
    """Find the titles and the header among the first rows that are not blank. There must be one or more."""
    if annotations := orange.annotation_rows(rows):
        return Heading(0, has_header=True, annotations=annotations)
    sample = _FirstRows(rows)
    header: int | None = None
    first_data: int | None = None
    for index in range(min(len(rows), _MOST_TITLES)):
        if header == index - 1 and first_data is None and sample.is_rule(index) and sample.is_data(index + 1):
            return Heading(header, has_header=True, is_underlined=True)
        if sample.is_title(index):
            continue
        if sample.is_data(index):
            first_data = index if first_data is None else first_data
            # A sparse row may yet be a line such as "Threshold, 0.5" above the header.
            if sample.filled(index) >= min(sample.width, 3):
                break
        elif first_data is not None:
            above = max(map(sample.filled, range(index)))
            if sample.words(index) and sample.filled(index) > above and not sample.recurs(index):
                header, first_data = index, None
        elif header is None or sample.outranks(index, header):
            header = index
        else:
            first_data = index
    if header is not None:
        return Heading(header, has_header=True)
    if first_data is None:
        return Heading(0, has_header=True)
    # A row that lacks only its numbers, such as "yes,", looks like a title but is data.
    while first_data and len(rows[first_data - 1]) == len(rows[first_data]) and sample.recurs(first_data - 1):
        first_data -= 1
    return Heading(first_data, has_header=False)
