"""A column as other programs find it in the user's file, where nothing has tidied its name."""

from dataclasses import dataclass

from evalgui.messages import _, quoted
from evalgui.predictions.joins.joined_table import main_table, score_file_with
from evalgui.tables.table import Table, name_key


@dataclass(frozen=True)
class OwnColumn:
    name: str
    row: int = 2  # of its first value in a spreadsheet, counted from 1
    position: int = 1
    heading: str | None = None  # what stands above that value, if that is known
    twins: tuple[str, ...] = ()  # earlier columns whose names differ in case or outer spaces at most
    remark: str = ""  # what to do first, where the file has no column of this name


def own_column(table: Table, name: str) -> OwnColumn:
    file = main_table(table).cut_from or main_table(table)
    if name not in file.names:
        remark = _("Column {column} is in {file}. Add it to the table first.")
        other = joined.table.name if (joined := score_file_with(table, name)) else file.name
        remark = remark.format(column=quoted(name), file=other)
        return OwnColumn(name, 2, 1 + table.names.index(name), name, remark=remark)
    written, (row, position) = written_name(file, name), file.first_cell(name)
    if not file.written_names.get(name, name).strip():
        remark = _("Column {number} of the file has no name. Call it {column} first.")
        return OwnColumn(name, row, position, remark=remark.format(number=position, column=quoted(name)))
    earlier = (written_name(file, other) for other in file.names[: file.names.index(name)])
    twins = tuple(other for other in earlier if name_key(other) == name_key(written))
    return OwnColumn(written, row, position, written if file.has_header else None, twins)


def written_name(table: Table, name: str) -> str:
    """A column's name in the file. One that has none there keeps the name that it was given."""
    written = (main_table(table).cut_from or main_table(table)).written_names.get(name, "")
    return written if written.strip() else name
