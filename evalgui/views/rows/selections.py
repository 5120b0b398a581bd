"""The rows behind a number. A selection names them; they follow the threshold where the number does."""

from abc import ABC, abstractmethod
from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.choices import Pin
from evalgui.analysis.outcome import BandName
from evalgui.core.arrays import Integers, sorted_by, stable_order
from evalgui.core.counts import Cell
from evalgui.core.ranking import FLAG_NOTHING, Ranking
from evalgui.messages import N_, _, ngettext, using_field
from evalgui.predictions.predictions import Predictions
from evalgui.views.wording import BAND_NAMES, CELL_NAMES, current_name, field_of_rows

WORST_FIRST = N_("worst first")
_NEAREST_FIRST = N_("nearest the threshold first")
_SUREST_FIRST = N_("most confident first")
LIKELIEST_FIRST = N_("most likely positive first")
FILE_ORDER = N_("in the file's order")
_REVERSED = {
    _NEAREST_FIRST: N_("farthest from the threshold first"),
    _SUREST_FIRST: N_("least confident first"),
    LIKELIEST_FIRST: N_("least likely positive first"),
}


def counted_title(name: str, count: int, analysis: Analysis) -> str:
    with using_field(field_of_rows(analysis.predictions)):
        template = ngettext("{name}: {count:,} row", "{name}: {count:,} rows", count)
    return template.format(name=name, count=count)


class Selection(ABC):
    order = _NEAREST_FIRST

    @abstractmethod
    def title(self, analysis: Analysis) -> str: ...

    @abstractmethod
    def rows(self, analysis: Analysis) -> Integers:
        """Positions that `table_rows` takes, in the selection's own order. May be slow."""

    def orders(self, analysis: Analysis) -> tuple[str, ...]:
        """Name the selection's own order, and then the reverse order if that has a meaning."""
        return self.order, _REVERSED[self.order]

    def targets(self, analysis: Analysis) -> list[str]:
        """Name the models, classes or labels whose scores put a row into this selection."""
        return [] if analysis.choices.target is None else [analysis.choices.target]

    def hidden_columns(self, analysis: Analysis) -> set[str]:
        return set()

    def after_reload(self, before: Analysis, after: Analysis) -> "Selection | None":
        """Return the same selection in the file as it is now, or None if it has gone."""
        return self

    def table_rows(self, analysis: Analysis, rows: Integers) -> Integers:
        in_view = analysis.rows_in_view
        ranked = in_view if in_view.has_labels else in_view.unlabelled
        assert ranked is not None
        return ranked.table_rows(rows, analysis.choices.target)

    def applies(self, analysis: Analysis) -> bool:
        return analysis.target is not None

    def state(self, analysis: Analysis) -> Hashable:
        """A value that changes whenever the selected rows may have changed."""
        outcome = analysis.outcome
        cuts = (outcome.target.ranking.cut_at(point.threshold) for point in outcome.points)
        return outcome.deciding.target.subject, *cuts

    def size(self, analysis: Analysis) -> int | None:
        """The number of rows, where that is known at once."""
        return None

    def added_names(self, analysis: Analysis) -> list[str]:
        """Name the columns that its list has beyond the file's own."""
        return []

    def added_cells(self, analysis: Analysis, numbers: Integers) -> list[pa.Array]:
        """Give those columns for these rows of the table."""
        return []


@dataclass(frozen=True)
class CellRows(Selection):
    cell: Cell

    def title(self, analysis: Analysis) -> str:
        return _(CELL_NAMES[self.cell])

    def applies(self, analysis: Analysis) -> bool:
        return analysis.target is not None and analysis.rows_in_view.has_labels

    def orders(self, analysis: Analysis) -> tuple[str, ...]:
        if not analysis.outcome.target.has_scores:
            return (N_("in no special order"),)
        return self.order, WORST_FIRST if self.cell in ("fp", "fn") else _SUREST_FIRST

    def rows(self, analysis: Analysis) -> Integers:
        target, threshold = analysis.outcome.deciding
        return target.ranking.rows(self.cell, threshold)

    def size(self, analysis: Analysis) -> int:
        target, threshold = analysis.outcome.deciding
        _rows, start, stop = target.ranking.span(self.cell, threshold)
        return stop - start


def rows_between(ranking: Ranking, first: float, second: float) -> Integers:
    """The rows that one threshold flags and the other does not, from the strictest down."""
    cuts = sorted((ranking.cut(ranking.turn(threshold)) for threshold in (first, second)), key=sum)
    spans = zip(ranking.classes, *cuts, strict=True)
    between = np.concatenate([rows.order_between(start, stop) for rows, start, stop in spans])
    return sorted_by(between, ranking.positives.levels_of)[::-1]


def count_between(ranking: Ranking, first: float, second: float) -> int:
    return abs(int(sum(ranking.cut_at(first)) - sum(ranking.cut_at(second))))


@dataclass(frozen=True)
class BandRows(Selection):
    band: BandName

    def title(self, analysis: Analysis) -> str:
        return _("Band “{name}”").format(name=_(BAND_NAMES[self.band]))

    def applies(self, analysis: Analysis) -> bool:
        return analysis.target is not None and analysis.outcome.review is not None

    def _ranking(self, analysis: Analysis) -> Ranking:
        return analysis.outcome.target.ranking

    def _ends(self, analysis: Analysis) -> tuple[float, float]:
        ranking = self._ranking(analysis)
        upper, review = analysis.outcome.deciding.threshold, analysis.outcome.review
        lower = review.threshold if review else upper
        if self.band == "flag":
            return upper, FLAG_NOTHING
        return lower, upper if self.band == "review" else ranking.turn(ranking.lowest_level)

    def rows(self, analysis: Analysis) -> Integers:
        rows = rows_between(self._ranking(analysis), *self._ends(analysis))
        return rows[::-1] if self.band == "flag" else rows

    def size(self, analysis: Analysis) -> int:
        return count_between(self._ranking(analysis), *self._ends(analysis))


@dataclass(frozen=True)
class UnlabelledRows(BandRows):
    """The rows with no label that get one decision. Their positions are among the unlabelled rows."""

    def title(self, analysis: Analysis) -> str:
        return _("No label, “{name}”").format(name=_(BAND_NAMES[self.band]))

    def applies(self, analysis: Analysis) -> bool:
        if analysis.target is None or analysis.target.subject.predictions.unlabelled is None:
            return False
        outcome = analysis.outcome
        return outcome.main.is_reached and (self.band != "review" or outcome.review is not None)

    def _unlabelled(self, analysis: Analysis) -> Predictions:
        rows = analysis.outcome.deciding.target.subject.predictions.unlabelled
        assert rows is not None
        return rows

    def _ranking(self, analysis: Analysis) -> Ranking:
        return analysis.outcome.deciding.target.subject.ranking_of_unlabelled(self._unlabelled(analysis))

    def table_rows(self, analysis: Analysis, rows: Integers) -> Integers:
        return self._unlabelled(analysis).table_rows(rows, analysis.choices.target)

    def state(self, analysis: Analysis) -> Hashable:
        return analysis.outcome.deciding.target.subject, *map(
            self._ranking(analysis).cut_at, self._ends(analysis)
        )


@dataclass(frozen=True)
class ChangedRows(Selection):
    """The rows whose decision differs between two pins. None stands for the current threshold."""

    first: Pin | None
    second: Pin | None
    order = LIKELIEST_FIRST

    def title(self, analysis: Analysis) -> str:
        first, second = (
            pin.name if pin else current_name(analysis.outcome) for pin in (self.first, self.second)
        )
        return _("Changed between “{first}” and “{second}”").format(first=first, second=second)

    def applies(self, analysis: Analysis) -> bool:
        pins = (None, *analysis.choices.decision.pins)
        return analysis.target is not None and self.first in pins and self.second in pins

    def _ends(self, analysis: Analysis) -> tuple[float, float]:
        return (self.first or analysis.outcome).threshold, (self.second or analysis.outcome).threshold

    def rows(self, analysis: Analysis) -> Integers:
        return rows_between(analysis.outcome.target.ranking, *self._ends(analysis))

    def size(self, analysis: Analysis) -> int:
        return count_between(analysis.outcome.target.ranking, *self._ends(analysis))


@dataclass(frozen=True)
class ConfusionRows(Selection):
    """The rows in one cell of the K × K matrix."""

    actual: int
    predicted: int

    def title(self, analysis: Analysis) -> str:
        actual, predicted = (analysis.predictions.classes[index] for index in (self.actual, self.predicted))
        return _("“{actual}” predicted as “{predicted}”").format(actual=actual, predicted=predicted)

    def applies(self, analysis: Analysis) -> bool:
        is_overview = analysis.target is None and analysis.predictions.task == "multiclass"
        return is_overview and max(self.actual, self.predicted) < len(analysis.predictions.classes)

    def orders(self, analysis: Analysis) -> tuple[str, ...]:
        if not (analysis.basis.classes and analysis.basis.classes.has_confidence):
            return (FILE_ORDER,)
        return _SUREST_FIRST if self.actual == self.predicted else WORST_FIRST, _REVERSED[_SUREST_FIRST]

    def targets(self, analysis: Analysis) -> list[str]:
        return [analysis.predictions.classes[index] for index in (self.actual, self.predicted)]

    def after_reload(self, before: Analysis, after: Analysis) -> Selection | None:
        names, classes = self.targets(before), after.predictions.classes
        return ConfusionRows(*map(classes.index, names)) if set(names) <= set(classes) else None

    def size(self, analysis: Analysis) -> int | None:
        classes = analysis.basis.classes
        if classes is None or analysis.predictions.weights is not None:
            return None
        return int(classes.matrix[self.actual, self.predicted])

    def state(self, analysis: Analysis) -> Hashable:
        return analysis.basis.classes

    def rows(self, analysis: Analysis) -> Integers:
        classes = analysis.basis.classes
        assert classes is not None
        predicted, confidence = classes.answers
        rows = np.flatnonzero((analysis.predictions.actual == self.actual) & (predicted == self.predicted))
        if confidence is None:
            return rows
        return rows[stable_order(confidence[rows] * (1 if classes.subjects[0].lower_is_positive else -1))]


@dataclass(frozen=True)
class WrongAnswers(Selection):
    """Multiclass: the rows that the model is sure enough to answer, and gets wrong."""

    def title(self, analysis: Analysis) -> str:
        return _("Answered wrongly")

    def applies(self, analysis: Analysis) -> bool:
        classes = analysis.basis.classes
        return analysis.target is None and classes is not None and classes.has_confidence

    def state(self, analysis: Analysis) -> Hashable:
        return analysis.basis.classes, analysis.choices.min_confidence

    def orders(self, analysis: Analysis) -> tuple[str, ...]:
        return self.order, WORST_FIRST

    def targets(self, analysis: Analysis) -> list[str]:
        return list(analysis.targets)

    def rows(self, analysis: Analysis) -> Integers:
        classes = analysis.basis.classes
        assert classes is not None
        return classes.sureness.rows("fp", classes.least_confidence(analysis.choices.min_confidence))


@dataclass(frozen=True, eq=False)
class NoticeRows(Selection):
    """The table's rows that a notice is about, such as those left out."""

    numbers: Integers

    def title(self, analysis: Analysis) -> str:
        return _("Rows in the notice")

    def applies(self, analysis: Analysis) -> bool:
        return any(finding.rows is self.numbers for finding in analysis.predictions.findings)

    def state(self, analysis: Analysis) -> Hashable:
        return None

    def orders(self, analysis: Analysis) -> tuple[str, ...]:
        return (FILE_ORDER,)

    def after_reload(self, before: Analysis, after: Analysis) -> Selection | None:
        codes = [one.message.code for one in before.predictions.findings if one.rows is self.numbers]
        for finding in after.predictions.findings:
            if finding.message.code in codes and finding.rows is not None:
                return NoticeRows(finding.rows)
        return None

    def size(self, analysis: Analysis) -> int:
        return len(self.numbers)

    def rows(self, analysis: Analysis) -> Integers:
        return self.numbers

    def table_rows(self, analysis: Analysis, rows: Integers) -> Integers:
        return rows


def first_selection(analysis: Analysis) -> Selection | None:
    """What is listed before anything is clicked: the misses, or the commonest confusion."""
    if not analysis.rows_in_view.has_labels:
        return UnlabelledRows("flag") if UnlabelledRows("flag").applies(analysis) else None
    if analysis.target:
        return CellRows("fn")
    classes = analysis.basis.classes
    pairs = classes.most_confused if classes and analysis.predictions.task == "multiclass" else []
    return ConfusionRows(*pairs[0]) if pairs else None
