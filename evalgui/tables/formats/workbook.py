"""Excel and OpenDocument workbooks."""

import re
import zipfile
from collections.abc import Sequence
from pathlib import Path

from python_calamine import CalamineError, CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

from evalgui.messages import Message, quoted
from evalgui.progress import Progress, stage
from evalgui.tables import limits
from evalgui.tables.access import check_archive, no_rows, protected
from evalgui.tables.buffers import whole_if_possible
from evalgui.tables.formats.arrow_columns import checked_cells, column_of, written_out
from evalgui.tables.formats.header import SAMPLE_ROWS, find_heading
from evalgui.tables.formats.likely_sheet import SheetSample, likely_sheets
from evalgui.tables.table import FileSource, MemoryTable, Table, choose_sheet, numbered_row

_DIMENSION = re.compile(rb'<(?:\w+:)?dimension ref="[A-Z]+\d+:([A-Z]+)(\d+)"')
_FILLED_CELL = re.compile(rb'<(?:\w+:)?c r="([A-Z]+)(\d+)"[^>]*(?<!/)>')


def _area(corners: Sequence[tuple[bytes, bytes]]) -> int:
    """The cells from A1 to the furthest of these (column letters, row number) references."""
    letters = max((column for column, _ in corners), key=lambda column: (len(column), column), default=b"")
    width = sum((code - ord("A") + 1) * 26**power for power, code in enumerate(reversed(letters)))
    return width * max((int(row) for _, row in corners), default=0)


def _check_size(path: Path) -> None:
    """calamine reserves a sheet's whole rectangle, and ends the process if that fails."""
    with zipfile.ZipFile(path) as archive:
        check_archive(path, archive)
        for name in archive.namelist():
            if name.startswith("xl/worksheets/") and name.endswith(".xml"):
                with archive.open(name) as sheet:
                    start = sheet.read(4096)
                    # The stated dimension also counts cells that are only formatted.
                    if not 0 < _area(_DIMENSION.findall(start)) <= limits.MOST_SHEET_CELLS:
                        limits.check_sheet(path.name, _area(_FILLED_CELL.findall(start + sheet.read())))


def _is_filled(cell: object) -> bool:
    return not isinstance(cell, str) or bool(cell.strip())


class _SheetRows:
    """The rows of a sheet that are not blank, and which of them are data."""

    def __init__(self, workbook: CalamineWorkbook, name: str) -> None:
        sheet = workbook.get_sheet_by_name(name)
        top = sheet.start[0] if sheet.start else 0
        rows = sheet.to_python()
        self.numbers = [top + at + 1 for at, row in enumerate(rows) if any(map(_is_filled, row))]
        self.rows = [rows[number - top - 1] for number in self.numbers]
        self.sample = [list(map(written_out, row)) for row in self.rows[:SAMPLE_ROWS]]
        # Empty columns on the left would pass for an unnamed index.
        firsts = (next(at for at, cell in enumerate(row) if cell.strip()) for row in self.sample)
        left = min(firsts, default=0)
        self.heading = find_heading([row[left:] for row in self.sample] or [[""]])
        # A single column of text is more likely notes than a table.
        widths = (sum(map(bool, row)) for row in self.sample[self.heading.first_data :])
        self.breadth = min(max(widths, default=0), 2)

    def first_rows(self) -> SheetSample:
        heading = self.heading
        header = self.sample[heading.titles] if heading.has_header else [""] * len(self.sample[0])
        return SheetSample(header, self.sample[heading.first_data :])


class SheetTable(MemoryTable):
    def __init__(self, file: str, name: str, sheet: _SheetRows, progress: Progress) -> None:
        heading, body = sheet.heading, sheet.rows[sheet.heading.first_data :]
        if not body:
            raise no_rows(file)
        header = sheet.sample[heading.titles] if heading.has_header else [""] * len(body[0])
        names, columns = [], []
        for at, title in enumerate(header):
            progress(at / len(header))
            cells = column_of(row[at] if _is_filled(row[at]) else None for row in body)
            if title.strip() or cells.null_count < len(cells):
                names.append(title)
                columns.append(whole_if_possible(cells))
        super().__init__(file, checked_cells(file, names, columns))
        self.sheet = name
        self.has_header = heading.has_header
        read_from = Message("sheet", "The table is read from the sheet {sheet}.", sheet=quoted(name))
        self.remarks = (read_from, *heading.remarks(sheet.sample))
        self._numbers = sheet.numbers[heading.first_data :]

    def place(self, row: int) -> Message:
        return numbered_row(self._numbers[row] - 1)


def _workbook(path: Path) -> CalamineWorkbook:
    try:
        return CalamineWorkbook.from_path(path)
    except PasswordError:
        raise
    except CalamineError:
        # The name may be wrong. From a file object calamine goes by the content, but hides a password.
        with path.open("rb") as file:
            return CalamineWorkbook.from_filelike(file)


def read(source: FileSource, progress: Progress) -> Table:
    if zipfile.is_zipfile(source.path):
        _check_size(source.path)
    try:
        with _workbook(source.path) as workbook:
            return _read_sheet(workbook, source, progress)
    except PasswordError as error:
        raise protected(source.path.name) from error


def _read_sheet(workbook: CalamineWorkbook, source: FileSource, progress: Progress) -> Table:
    file = source.path.name
    listing = [sheet for sheet in workbook.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    names = [sheet.name for sheet in listing]
    if source.sheet is not None:
        name = choose_sheet(file, names, source.sheet)
        sheet = _SheetRows(workbook, name)
    else:
        visible = [sheet.name for sheet in listing if sheet.visible == SheetVisibleEnum.Visible]
        tables: dict[str, _SheetRows] = {}
        for done, name in enumerate(visible):
            progress(done / len(visible) / 2)
            tables[name] = _SheetRows(workbook, name)
        breadth = max((sheet.breadth for sheet in tables.values()), default=0)
        if not breadth:
            raise no_rows(file)
        samples = {name: sheet.first_rows() for name, sheet in tables.items() if sheet.breadth == breadth}
        name = choose_sheet(file, likely_sheets(samples), None)
        sheet = tables[name]
    table = SheetTable(file, name, sheet, stage(progress, 0.5, 1))
    table.sheets = tuple(names)
    return table
