"""Writes files whole or not at all, and never over the user's data."""

import codecs
import csv
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from evalgui.analysis.choices import Choices
from evalgui.analysis.options import corrections_table
from evalgui.messages import InputError
from evalgui.report.drafts import replacing
from evalgui.tables.places import refuse_overwriting
from evalgui.tables.table import FileSource

# Arrow reads these patterns too.
STARTS_A_FORMULA = re.compile("^(?:[\\s\u00a0\u3000]*[=+\\-@＝＋－＠]|[\\t\\r])")
_AN_ENDING = re.compile(r"\.[A-Za-z]{1,8}")
PLAIN_NUMBER = re.compile(r"^\s*[+-]?[\d.,]*\d[\d.,]*(?:[eE][+-]?\d+)?%?\s*$")


@contextmanager
def saving(path: Path, choices: Choices | None, encoding: str | None = None) -> Iterator[IO[Any]]:
    """A file that replaces `path` once it is complete. Binary unless an encoding is given."""
    if choices:  # a study can be planned with no data open
        refuse_data_files(path, choices)
    try:
        with replacing(path) as file:
            yield codecs.getwriter(encoding)(file) if encoding else file  # type: ignore[misc]
    except OSError as error:
        raise InputError(
            "cannot_save",
            "{file} cannot be written ({cause}); close it in other programs, or choose another place.",
            option="-o",
            file=path.name or path,
            cause=error.strerror or error,
        ) from error


def refuse_data_files(path: Path, choices: Choices) -> None:
    refuse_overwriting(path, (source.path for source in choices.sources if isinstance(source, FileSource)))


def refuse_other_ending(path: Path, endings: Collection[str]) -> None:
    """A name with no ending, such as "model 0.5", is given one later. One such as .pptx is a wish."""
    if path.suffix.lower() not in endings and _AN_ENDING.fullmatch(path.suffix):
        raise InputError(
            "unknown_ending",
            "This cannot be saved as {file}; end its name with one of {endings}.",
            file=path.name,
            endings=", ".join(endings),
        )


def as_spreadsheet_text(text: str) -> str:
    """Text that a spreadsheet would run as a formula gets the apostrophe that keeps it text."""
    return f"'{text}" if STARTS_A_FORMULA.match(text) and not PLAIN_NUMBER.match(text) else text


def write_rows(file: IO[str], rows: Iterable[Sequence[str]], dialect: str = "excel") -> None:
    csv.writer(file, dialect).writerows(map(as_spreadsheet_text, row) for row in rows)


def save_csv(
    path: Path, choices: Choices | None, headers: Sequence[str], rows: Iterable[Sequence[str]]
) -> None:
    # Excel reads a CSV file as UTF-8 only if it starts with a byte order mark.
    with saving(path, choices, "utf-8-sig") as file:
        write_rows(file, [headers])
        write_rows(file, rows)


def save_corrections(choices: Choices, path: Path) -> None:
    save_csv(path, choices, corrections_table.HEADERS, corrections_table.table_rows(choices.all_corrections))
