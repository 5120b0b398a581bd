"""How large a file may be. The limits lie well above real files and stop runaway ones early."""

from evalgui.messages import InputError, quoted

MEGABYTE = 2**20
GIGABYTE = 2**30

MOST_COLUMNS = 50_000
LARGEST_CELL = 32 * MEGABYTE
MOST_SHEET_CELLS = 100_000_000
MOST_SPARSE_SHEET_CELLS = 10_000_000  # a cell takes 40 bytes while it is read, even an empty one
SPARSEST_SHEET = 20  # cells for each filled one
LARGEST_IN_MEMORY = 4 * GIGABYTE  # for formats that can only be read whole
# A compressed file may unpack to the larger of these two.
ALWAYS_UNPACKED = GIGABYTE
MOST_EXPANSION = 200

# The nested fields that are offered as columns.
MOST_FIELDS = 500
DEEPEST_FIELD = 8
MOST_LIST_ITEMS = 10

# Not refusals: how much a table keeps of its first rows, and of all its rows to answer pages quickly.
LARGEST_HEAD = 8 * MEGABYTE
LARGEST_CACHE = 768 * MEGABYTE
LARGEST_CELL_CACHE = 256 * MEGABYTE  # of whole columns, for a change of filter
# With more rows, a file's columns are converted batch by batch.
MANY_ROWS = 2_000_000


def check_columns(file: str, count: int) -> None:
    if count > MOST_COLUMNS:
        raise InputError(
            "too_many_columns",
            "{file} has {count:,} columns and the limit is {limit:,}; save only the columns you need.",
            file=file,
            count=count,
            limit=MOST_COLUMNS,
        )


def check_cell(file: str, place: object, size: int) -> None:
    if size > LARGEST_CELL:
        raise InputError(
            "cell_too_large",
            "{file}, {place}, holds more than the limit of {limit} MB in one row; "
            "shorten that text, or close its quotation marks.",
            file=file,
            place=place,
            limit=LARGEST_CELL // MEGABYTE,
        )


def most_sheet_cells(filled: int) -> int:
    return min(max(MOST_SPARSE_SHEET_CELLS, SPARSEST_SHEET * filled), MOST_SHEET_CELLS)


def check_sheet(file: str, sheet: str, corner: str, cells: int, filled: int) -> None:
    if cells > most_sheet_cells(filled):
        raise InputError(
            "sheet_too_large",
            "The sheet {sheet} of {file} reaches to {corner}, which makes {cells:,} cells, too many to read; "
            "delete any cells far from the table, or save it as CSV.",
            file=file,
            sheet=quoted(sheet),
            corner=corner,
            cells=cells,
        )


def check_unpacked(file: str, packed: int, unpacked: int) -> None:
    limit = max(ALWAYS_UNPACKED, MOST_EXPANSION * packed)
    if unpacked > limit:
        raise InputError(
            "unpacked_too_large",
            "{file} unpacks to more than {limit:,} MB, the limit for a file of its size; "
            "save it without compression.",
            file=file,
            limit=limit // MEGABYTE,
        )


def check_in_memory(file: str, size: int) -> None:
    if size > LARGEST_IN_MEMORY:
        raise InputError(
            "too_large_for_format",
            "{file} holds more than {limit:,} MB, the limit for its format; save it as Parquet or CSV.",
            file=file,
            limit=LARGEST_IN_MEMORY // MEGABYTE,
        )
