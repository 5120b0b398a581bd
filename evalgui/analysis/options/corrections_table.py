"""Corrections as a table, to be saved and loaded. docs/errors.md gives its columns."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, cast, get_args

from evalgui.analysis.number_text import exact_text
from evalgui.analysis.parsing import parse_file, parse_threshold
from evalgui.messages import InputError, _, quoted
from evalgui.predictions.corrections.correction import NO_LABEL, Correction, Verdict, merged
from evalgui.tables.opening import open_table, table_from_frame
from evalgui.tables.table import Table, name_key
from evalgui.tables.values import to_ids

HEADERS = ["id_column", "id", "row", "column", "file_label", "verdict", "label"]
HEADERS += ["model_agreed", "blind", "model", "threshold", "data_hash"]
USUAL_NAME = "corrections.csv"
_MOST_ROWS = 100_000  # more would not fit into a project
_SAID = {None: "", True: "yes", False: "no"}
_UNLABELLED = "(no label)"


def table_rows(corrections: Sequence[Correction]) -> Iterator[list[str]]:
    for one in corrections:
        threshold = None if one.threshold is None else exact_text(one.threshold)
        was = _UNLABELLED if one.was == NO_LABEL else one.was
        cells = [one.id_column, one.id, one.row, one.column, was, one.verdict, one.label]
        cells += [_SAID[one.model_agreed], _SAID[one.is_blind], one.model, threshold, one.data]
        yield ["" if cell is None else str(cell) for cell in cells]


def file_name(corrections: Sequence[Correction]) -> str:
    """The file that a command has to name. Corrections that no file holds yet must be exported first."""
    return _loaded_from(corrections) or USUAL_NAME


def export_reminder(corrections: Sequence[Correction]) -> str:
    """What must be done before the command can run. It is empty if its file is there already."""
    if not corrections or _loaded_from(corrections):
        return ""
    return _("Before you run it, export the corrections as {file}.").format(file=USUAL_NAME)


def _loaded_from(corrections: Sequence[Correction]) -> str:
    names = {one.loaded_from for one in corrections}
    return names.pop() if len(names) == 1 else ""


def check_corrections(corrections: Sequence[Correction]) -> None:
    for number, one in enumerate(corrections, 1):
        if not (one.id and one.id_column) and not (one.row and one.row > 0 and one.data):
            raise InputError(
                "correction_without_row",
                "Correction {number:,} has no ID, and no row number with the hash of its data; add an ID.",
                number=number,
            )
        if one.verdict not in get_args(Verdict) or (one.verdict == "wrong") != bool(one.label):
            raise InputError(
                "bad_correction",
                "Correction {number:,} needs the verdict right or unsure, or else the true class under "
                "{column}.",
                number=number,
                column=quoted("label"),
            )


def read_corrections(source: Any) -> tuple[Correction, ...]:
    """Read a file or a DataFrame. A table that was made by hand needs only an ID and the true class."""
    is_file = isinstance(source, str | os.PathLike)
    table = open_table(parse_file(source)) if is_file else table_from_frame(source, "corrections")
    titles = _titles(table)
    cells = table.read(list(titles.values())) if table.head.num_rows else table.head
    if len(cells) > _MOST_ROWS:
        raise InputError(
            "too_many_corrections",
            "{file} has more than {most:,} rows; join it as a file of labels instead.",
            file=table.name,
            most=_MOST_ROWS,
        )
    columns = (map(_as_written, to_ids(cells[title], title).to_pylist()) for title in titles.values())
    lines = (dict(zip(titles, line, strict=True)) for line in zip(*columns, strict=True))
    found = [_correction(line, titles.get("id")) for line in lines if any(line.values())]
    check_corrections(found)
    return merged((), (replace(one, loaded_from=table.name if is_file else "") for one in found))


def _titles(table: Table) -> dict[str, str]:
    """The table's own title for each of `HEADERS` that it has. Other titles are the ID and the class."""
    titles = {name_key(name): name for name in table.names if name_key(name) in HEADERS}
    others = [name for name in table.names if name not in titles.values()]
    if "id" not in titles and others:
        titles["id"] = others.pop(0)
    if not titles.keys() & {"label", "verdict"} and len(others) == 1:
        titles["label"] = others[0]
    return titles


def _as_written(text: str | None) -> str | None:
    """Take off the apostrophe that kept a spreadsheet from running the text."""
    return text[1:] if text and text[0] == "'" and text[1:2] in tuple("=+-@＝＋－＠") else text


def _correction(line: dict[str, str | None], id_title: str | None) -> Correction:
    row, label, was, threshold = (line.get(key) for key in ("row", "label", "file_label", "threshold"))
    answers = {text: value for value, text in _SAID.items()}
    return Correction(
        cast(Verdict, (line.get("verdict") or "wrong").lower()),
        label,
        NO_LABEL if was == _UNLABELLED else was,
        line.get("column") or "",
        (line.get("id_column") or id_title) if line.get("id") else None,
        line.get("id"),
        int(row) if row and row.isdecimal() and len(row) < 10 else None,
        line.get("data_hash"),
        answers.get(line.get("model_agreed") or ""),
        bool(answers.get(line.get("blind") or "")),
        line.get("model"),
        parse_threshold(threshold) if threshold else None,
    )
