"""Swap sets as a table, in which each number leads to its rows."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.comparison.pairs import rescaled_to
from evalgui.analysis.comparison.swaps import SWAP_SETS, Swap, SwapSet, rows_of, swap_sets, why_no_swap
from evalgui.analysis.quantities import name_of
from evalgui.messages import _, quoted
from evalgui.progress import Progress, in_stages, unwatched
from evalgui.views.grid import (
    Entry,
    Grid,
    count_entry,
    doubt_note,
    interval_entry,
    money_entry,
    unlabelled_money_entry,
    value_entry,
)
from evalgui.views.rows.swap_rows import SwapPart, SwapRows, cutoff_names, set_name
from evalgui.views.sides import sides_of


class _Column(NamedTuple):
    header: str
    among: SwapPart
    entry: Callable[[SwapSet], Entry]
    is_detail: bool = False  # a single page has no room for it


@dataclass(frozen=True)
class SwapTable:
    grid: Grid | None  # None where the notes say why there is no table
    notes: list[str]
    swaps: Sequence[Swap] = ()
    kinds: Sequence[SwapPart] = ()  # of the rows behind each column

    @property
    def notes_on_screen(self) -> list[str]:
        if self.grid is None:
            return self.notes
        return [
            *filter(None, [doubt_note(self.grid.rows)]),
            *self.notes,
            _("Click a count to list its rows below."),
        ]

    def rows_at(self, row: int, column: int) -> SwapRows:
        index, number = divmod(row, len(SWAP_SETS))
        return SwapRows(self.swaps[index], number, self.kinds[column])


def swap_title(analysis: Analysis, swap: Swap) -> str:
    first, second = map(quoted, cutoff_names(analysis, swap))
    return _("{first} against {second}").format(first=first, second=second)


def _columns(analysis: Analysis, swaps: Sequence[Swap]) -> list[_Column]:
    columns, amount = [], analysis.choices.amount
    of_amount = _("{column}, {rows}")
    if analysis.predictions.has_labels:
        positives, negatives = sides_of(analysis.targets[swaps[0][0].model].subject, analysis.choices)
        columns += [
            _Column(_("Total"), "labelled", lambda one: count_entry(one.positives + one.negatives)),
            _Column(positives.title, "positives", lambda one: count_entry(one.positives)),
            _Column(negatives.title, "negatives", lambda one: count_entry(one.negatives), is_detail=True),
            _Column(name_of("prevalence"), "labelled", lambda one: value_entry(one.rate)),
            _Column(_("Interval"), "labelled", lambda one: interval_entry(one.rate)),
        ]
        if amount:
            header = of_amount.format(column=amount, rows=positives.title)
            columns += [
                _Column(amount, "labelled", lambda one: money_entry(one.amount)),
                _Column(header, "positives", lambda one: money_entry(one.positive_amount), is_detail=True),
            ]
    if any(rows_of(analysis, first, is_labelled=False) for first, _second in swaps):
        columns.append(_Column(_("No label"), "unlabelled", lambda one: count_entry(one.unlabelled)))
        if amount:
            header = of_amount.format(column=amount, rows=_("No label"))
            columns.append(
                _Column(
                    header,
                    "unlabelled",
                    lambda one: unlabelled_money_entry(one.unlabelled_amount),
                    is_detail=True,
                )
            )
    return columns


def swap_table(
    analysis: Analysis, swaps: Sequence[Swap], progress: Progress = unwatched, is_compact: bool = False
) -> SwapTable:
    """Give four lines for each swap. Of one that cannot be counted, the notes give the reason."""
    reasons = [why_no_swap(analysis, swap) for swap in swaps]
    notes = list(dict.fromkeys(str(reason) for reason in reasons if reason))
    counted = [swap for swap, reason in zip(swaps, reasons, strict=True) if reason is None]
    if not counted:
        return SwapTable(None, notes)
    columns = [one for one in _columns(analysis, counted) if not (is_compact and one.is_detail)]
    rows = [
        [Entry(set_name(analysis, swap, number)), *(column.entry(one) for column in columns)]
        for swap, part in in_stages(counted, progress)
        for number, one in enumerate(swap_sets(analysis, swap, part))
    ]
    headers = [column.header for column in columns]
    if len(swaps) == 1:
        grid = Grid([swap_title(analysis, counted[0]), *headers], rows)
    else:
        titles = (swap_title(analysis, swap) for swap in counted for _number in SWAP_SETS)
        grid = Grid([_("Swap set"), *headers], rows).with_names(_("Pair"), titles)
    kinds = [columns[0].among] * (len(grid.headers) - len(columns)) + [column.among for column in columns]
    return SwapTable(grid, [*notes, *_notes(analysis, counted, is_compact)], counted, kinds)


def _notes(analysis: Analysis, swaps: Sequence[Swap], is_compact: bool) -> list[str]:
    notes, rows = [], analysis.predictions.of(swaps[0][0].model)
    if rows.has_labels and rows.unlabelled and not is_compact:
        notes.append(_("The rows with no label are counted apart, and are in no other column."))
    if analysis.predictions.has_own_rows and any(first.model != second.model for first, second in swaps):
        notes.append(_("Only the rows that both models have are counted."))
    if rows.weights is not None and rows.has_rows:
        notes.append(_("The counts are sums of the rows' counts or weights."))
    if rescaled_to(analysis):
        notes.append(_("Only the rate is rescaled to the prevalence; the other figures are the file's own."))
    return notes
