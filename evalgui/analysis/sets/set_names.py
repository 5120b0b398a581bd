"""What the sets are called, and which of them the user means."""

from evalgui.analysis.choices import Choices
from evalgui.analysis.subsets.partition import Partition
from evalgui.messages import InputError, UnknownName, listed, quoted
from evalgui.tables.table import FileSource
from evalgui.tables.values import class_key

MOST_SETS = 50


def check_set_count(partition: Partition) -> None:
    if len(partition.names) > MOST_SETS:
        raise InputError(
            "too_many_sets",
            "Column {column} has {count:,} values, and there can be {most} sets at most; choose another.",
            option="--sets",
            column=quoted(partition.segments.column),
            count=len(partition.names),
            most=MOST_SETS,
        )


def unknown_set(name: str, names: list[str], option: str) -> InputError:
    return UnknownName(
        "unknown_set",
        "There is no set {name} among the rows in use; choose one of {names}.",
        option=option,
        name=quoted(name),
        names=listed(names),
    ).about(name, names)


def first_file_name(choices: Choices, table_name: str, sheet: str | None) -> str:
    """The name of the first file as a set, where no column splits it."""
    return sheet if sheet and _is_one_workbook(choices) else table_name


def second_file_name(choices: Choices, taken: list[str]) -> str:
    """The name of the second file as a set. It differs from those that are `taken`, and names no folder."""
    source = choices.second_file
    assert source is not None
    name = choices.sets.second_name or (_is_one_workbook(choices) and source.sheet) or source.path.name
    while class_key(name) in map(class_key, taken):
        name += " (2)"
    return name


def _is_one_workbook(choices: Choices) -> bool:
    first, second = choices.source, choices.second_file
    return isinstance(first, FileSource) and second is not None and first.path == second.path
