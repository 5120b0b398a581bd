"""Changes of the choices that concern the sets."""

from dataclasses import replace

from evalgui.analysis.choices import Choices
from evalgui.analysis.sets.set_bases import SetBases
from evalgui.analysis.sets.set_names import second_file_name
from evalgui.tables.table import FileSource


def with_second_file(
    choices: Choices, sets: SetBases, source: FileSource | None, name: str | None
) -> Choices:
    """A second file that is only renamed stays in view. Another one may not fit, so it does not."""
    changed = replace(choices, second_file=source, sets=replace(choices.sets, second_name=name or None))
    if sets.in_view != sets.second:
        return changed
    is_same = source == choices.second_file
    return changed.with_sets(shown=second_file_name(changed, sets.names[:-1]) if is_same else None)


def with_sets_column(choices: Choices, column: str | None, chosen: str | None = None) -> Choices:
    """Segments by the same column would each be a whole set, so they go."""
    split = None if choices.split and choices.split.column == column else choices.split
    return replace(choices.with_sets(column=column, chosen=chosen, shown=None), split=split)
