"""Writes files whole or not at all, and never over the user's data."""

import csv
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from evalgui.analysis.choices import Choices
from evalgui.messages import InputError
from evalgui.tables.table import FileSource

# Arrow reads these patterns too.
STARTS_A_FORMULA = re.compile("^(?:[\\s\u00a0\u3000]*[=+\\-@＝＋－＠]|[\\t\\r])")
PLAIN_NUMBER = re.compile(r"^\s*[+-]?[\d.,]*\d[\d.,]*(?:[eE][+-]?\d+)?%?\s*$")


@contextmanager
def saving(path: Path, choices: Choices, encoding: str | None = None) -> Iterator[IO[Any]]:
    """A file that replaces `path` once it is complete. Binary unless an encoding is given."""
    refuse_data_files(path, choices)
    draft = path.parent / f".{os.urandom(6).hex()}.part"
    try:
        with draft.open("x", encoding=encoding, newline="") if encoding else draft.open("xb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    except OSError as error:
        raise InputError(
            "cannot_save",
            "{file} cannot be written ({cause}); close it in other programs, or choose another place.",
            option="-o",
            file=path.name or path,
            cause=error.strerror or error,
        ) from error
    finally:
        if draft.exists():
            draft.unlink()


def refuse_data_files(path: Path, choices: Choices) -> None:
    for source in choices.sources:
        if isinstance(source, FileSource) and source.path.exists():
            places = (place for place in (path, *path.resolve().parents) if place.exists())
            if any(place.samefile(source.path) for place in places):
                raise InputError(
                    "would_overwrite",
                    "Writing {file} would change your data; choose another name or folder.",
                    option="-o",
                    file=path.name,
                )


def as_spreadsheet_text(text: str) -> str:
    """Text that a spreadsheet would run as a formula gets the apostrophe that keeps it text."""
    return f"'{text}" if STARTS_A_FORMULA.match(text) and not PLAIN_NUMBER.match(text) else text


def write_rows(file: IO[str], rows: Iterable[Sequence[str]], dialect: str = "excel") -> None:
    csv.writer(file, dialect).writerows(map(as_spreadsheet_text, row) for row in rows)


def save_csv(path: Path, choices: Choices, headers: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    # Excel reads a CSV file as UTF-8 only if it starts with a byte order mark.
    with saving(path, choices, "utf-8-sig") as file:
        write_rows(file, [headers])
        write_rows(file, rows)
