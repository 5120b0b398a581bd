"""Excel and OpenDocument workbooks."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from evalgui.messages import Message, quoted
from evalgui.progress import Progress, stage
from evalgui.tables.access import no_rows, protected
from evalgui.tables.buffers import plain_array, whole_if_possible
from evalgui.tables.column_marks import HIDDEN, SHEET_ROW, VISIBLE, Mark, with_marks
from evalgui.tables.formats.arrow_columns import checked_cells, column_of, written_out
from evalgui.tables.formats.header import SAMPLE_ROWS, Heading, declared_marks, find_heading, is_number
from evalgui.tables.formats.likely_sheet import SheetSample, likely_sheets
from evalgui.tables.formats.sheet_xml import SheetXml
from evalgui.tables.table import FileSource, MemoryTable, Table, choose_sheet, numbered_row


def _is_filled(cell: object) -> bool:
    return not isinstance(cell, str) or bool(cell.strip())


class _Merge(NamedTuple):
    rows: range  # among those that are not blank
    columns: range


class _SheetRows:
    """The rows of a sheet that are not blank, and which of them are data."""

    def __init__(self, workbook: CalamineWorkbook, xml: SheetXml, name: str) -> None:
        xml.check_size(name)
        sheet = workbook.get_sheet_by_name(name)
        top, edge = sheet.start or (0, 0)
        self.first_column = edge + 1
        rows = sheet.to_python()
        self.numbers = [top + at + 1 for at, row in enumerate(rows) if any(map(_is_filled, row))]
        self.rows = [rows[number - top - 1] for number in self.numbers]
        self.sample = [list(map(written_out, row)) for row in self.rows[:SAMPLE_ROWS]]
        # Empty columns on the left would pass for an unnamed index.
        firsts = (next(at for at, cell in enumerate(row) if cell.strip()) for row in self.sample)
        left = min(firsts, default=0)
        self.heading = find_heading([row[left:] for row in self.sample] or [[""]])
        self.merged = 0  # how many cells of the data were filled from the one that they are merged with
        merges = list(self._merges(sheet, edge))
        self._take_lower_header(merges)
        for merge in merges:
            self._fill(merge)
        # A single column of text is more likely notes than a table.
        widths = (sum(map(bool, row)) for row in self.sample[self.heading.first_data :])
        self.breadth = min(max(widths, default=0), 2)

    def first_rows(self) -> SheetSample:
        heading = self.heading
        header = self.sample[heading.titles] if heading.has_header else [""] * len(self.sample[0])
        return SheetSample(header, self.sample[heading.first_data :])

    def _merges(self, sheet: CalamineSheet, edge: int) -> Iterator[_Merge]:
        for (top, left), (bottom, right) in sheet.merged_cell_ranges or ():
            rows = range(bisect_left(self.numbers, top + 1), bisect_right(self.numbers, bottom + 1))
            if rows and self.numbers[rows.start] == top + 1 and 0 <= left - edge < sheet.width:
                yield _Merge(rows, range(left - edge, min(right - edge + 1, sheet.width)))

    def _take_lower_header(self, merges: list[_Merge]) -> None:
        """In a header of two rows, some names are merged downwards and one across the names below it."""
        upper = self.heading.titles
        shapes = {(len(one.rows), len(one.columns) > 1) for one in merges if one.rows.start == upper}
        if self.heading.has_header and {(2, False), (1, True)} <= shapes:
            above, below = self.sample[upper : upper + 2]
            if not any(map(is_number, below)):
                self.sample[upper + 1] = [own or other for own, other in zip(below, above, strict=True)]
                self.heading = Heading(upper + 1, has_header=True)

    def _fill(self, merge: _Merge) -> None:
        """Give a merged cell's value to all that it covers."""
        start, stop, left = merge.rows.start, merge.rows.stop, merge.columns.start
        value, heading = self.rows[start][left], self.heading
        if start < heading.first_data:
            # A name that stands beside a header of two rows is merged over both.
            if heading.has_header and start < heading.titles < stop:
                self.sample[heading.titles][left] = written_out(value)
            return
        is_a_note = stop - start == 1 and sum(map(_is_filled, self.rows[start])) == 1
        if is_a_note or not _is_filled(value):
            return
        for row in self.rows[start:stop]:
            for at in merge.columns:
                if not _is_filled(row[at]):
                    row[at] = value
                    self.merged += 1


class SheetTable(MemoryTable):
    def __init__(self, file: str, name: str, sheet: _SheetRows, hidden: set[int], progress: Progress) -> None:
        heading, body = sheet.heading, sheet.rows[sheet.heading.first_data :]
        if not body:
            raise no_rows(file)
        header = sheet.sample[heading.titles] if heading.has_header else [""] * len(body[0])
        names, columns, self._places = [], [], []
        for at, title in enumerate(header):
            progress(at / len(header))
            cells = column_of(row[at] if _is_filled(row[at]) else None for row in body)
            if title.strip() or cells.null_count < len(cells):
                names.append(title)
                self._places.append(sheet.first_column + at)
                columns.append(whole_if_possible(cells))
        self._numbers = sheet.numbers[heading.first_data :]
        hides_rows = not hidden.isdisjoint(self._numbers)
        if hides_rows:
            names.append(SHEET_ROW)
            columns.append(plain_array([HIDDEN if row in hidden else VISIBLE for row in self._numbers], str))
        cells = checked_cells(file, names, columns)
        marks = declared_marks(sheet.sample, [title.strip() for title in header])
        marks |= {cells.column_names[-1]: Mark.VISIBILITY} if hides_rows else {}
        super().__init__(file, with_marks(cells, marks))
        self.sheet = name
        self.has_header = heading.has_header
        self.written_names = dict(zip(self.names, names, strict=True))
        read_from = Message("sheet", "The table is read from the sheet {sheet}.", sheet=quoted(name))
        self.remarks = (read_from, *heading.remarks(sheet.sample))
        if sheet.merged:
            self.remarks += (Message("merged_cells", "A merged cell counts in every row that it covers."),)

    def place(self, row: int) -> Message:
        return numbered_row(self._numbers[row] - 1)

    def first_cell(self, name: str) -> tuple[int, int]:
        return self._numbers[0], self._places[self.names.index(name)]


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
    xml = SheetXml(source.path)
    try:
        with _workbook(source.path) as workbook:
            return _read_sheet(workbook, xml, source, progress)
    except PasswordError as error:
        raise protected(source.path.name) from error


def _read_sheet(workbook: CalamineWorkbook, xml: SheetXml, source: FileSource, progress: Progress) -> Table:
    file = source.path.name
    listing = [sheet for sheet in workbook.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    names = [sheet.name for sheet in listing]
    if source.sheet is not None:
        name = choose_sheet(file, names, source.sheet)
        sheet = _SheetRows(workbook, xml, name)
    else:
        visible = [sheet.name for sheet in listing if sheet.visible == SheetVisibleEnum.Visible]
        tables: dict[str, _SheetRows] = {}
        for done, name in enumerate(visible):
            progress(done / len(visible) / 2)
            tables[name] = _SheetRows(workbook, xml, name)
        breadth = max((sheet.breadth for sheet in tables.values()), default=0)
        if not breadth:
            raise no_rows(file)
        samples = {name: sheet.first_rows() for name, sheet in tables.items() if sheet.breadth == breadth}
        name = choose_sheet(file, likely_sheets(samples), None)
        sheet = tables[name]
    table = SheetTable(file, name, sheet, xml.hidden_rows(name), stage(progress, 0.5, 1))
    table.sheets = tuple(names)
    return table
