"""What calamine does not tell of an .xlsx sheet: how far its cells reach, and which rows are hidden."""

import re
import zipfile
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree

from evalgui.tables import limits
from evalgui.tables.access import check_archive

_DIMENSION = re.compile(rb'<(?:\w+:)?dimension ref="[A-Z]+\d+:([A-Z]+)(\d+)"')
_FILLED_CELL = re.compile(rb'<(?:\w+:)?c (?:[^>]*? )??r="([A-Z]+)(\d+)"[^>]*(?<!/)>')
_HIDDEN_ROW = re.compile(rb'<(?:\w+:)?row(?=[^>]*\shidden="(?:1|true)")[^>]*?\sr="(\d+)"')
_CHUNK_BYTES = limits.MEGABYTE
_QUICKLY_SEARCHED = 4 * limits.MEGABYTE
_LISTINGS = ("xl/workbook.xml", "xl/_rels/workbook.xml.rels")

Reference = tuple[bytes, bytes]  # a cell's column letters and row number


def _corner(cells: list[Reference]) -> Reference:
    letters = max({column for column, _ in cells}, key=lambda column: (len(column), column), default=b"A")
    return letters, max((row for _, row in cells), key=int, default=b"0")


def _area(corner: Reference) -> int:
    """The cells from A1 to this one."""
    letters, row = corner
    return int(row) * sum((code - ord("A") + 1) * 26**power for power, code in enumerate(reversed(letters)))


def _sheet_parts(archive: zipfile.ZipFile) -> dict[str, str]:
    """Each sheet's file in the archive."""
    files = {name.lower(): name for name in archive.namelist()}
    try:
        book, links = (ElementTree.fromstring(archive.read(files[name])) for name in _LISTINGS)
    except (KeyError, ElementTree.ParseError):  # another format, or damage that calamine reports
        return {}
    targets = {
        link.get("Id"): link.get("Target", "").lower().lstrip("/").removeprefix("xl/") for link in links
    }
    return {
        sheet.get("name", ""): files[part]
        for sheet in book.iterfind("{*}sheets/{*}sheet")
        for key, link in sheet.items()
        if key.endswith("}id") and (part := f"xl/{targets.get(link)}") in files
    }


class SheetXml:
    """It finds nothing in a workbook of another format."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._parts: dict[str, str] = {}
        if zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as archive:
                check_archive(path, archive)
                self._parts = _sheet_parts(archive)

    def _chunks(self, sheet: str) -> Iterator[bytes]:
        """The sheet's XML, cut between tags."""
        if sheet not in self._parts:
            return
        with zipfile.ZipFile(self._path) as archive, archive.open(self._parts[sheet]) as file:
            rest = b""
            while chunk := file.read(_CHUNK_BYTES):
                tags, end, after = chunk.rpartition(b">")
                yield rest + tags + end
                rest = after

    def check_size(self, sheet: str) -> None:
        """calamine reserves a sheet's whole rectangle, and ends the process if that fails."""
        corners, filled = [], 0
        for index, chunk in enumerate(self._chunks(sheet)):
            if index == 0:
                stated = _area(_corner(_DIMENSION.findall(chunk)))
            # The stated dimension also counts cells that are only formatted, and some programs write any.
            if index * _CHUNK_BYTES >= _QUICKLY_SEARCHED and 0 < stated <= limits.most_sheet_cells(filled):
                break
            cells = _FILLED_CELL.findall(chunk)
            corners.append(_corner(cells))
            filled += len(cells)
        corner = _corner(corners)
        limits.check_sheet(self._path.name, sheet, b"".join(corner).decode(), _area(corner), filled)

    def hidden_rows(self, sheet: str) -> set[int]:
        """The numbers of the rows that are hidden, by a filter or by hand."""
        chunks = (chunk for chunk in self._chunks(sheet) if b'hidden="1' in chunk or b'hidden="t' in chunk)
        return {int(number) for chunk in chunks for number in _HIDDEN_ROW.findall(chunk)}
