"""The rows behind the numbers of all classes or labels, and those that changed between two such models."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import compress

import numpy as np
import pyarrow as pa

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.class_comparison.changes import Change, Decided, changes_between
from evalgui.analysis.class_comparison.models import analysis_of, rules_state
from evalgui.analysis.comparison.shared_rows import Pair
from evalgui.analysis.overview import ANY_LABEL, Overview
from evalgui.core.arrays import Booleans, Floats, Integers, stable_order
from evalgui.core.counts import Cell
from evalgui.messages import N_, _, listed, quoted
from evalgui.predictions.predictions import Predictions
from evalgui.tables import buffers
from evalgui.tables.table import unused_name
from evalgui.views.rows.selections import FILE_ORDER, WORST_FIRST, Selection
from evalgui.views.wording import BAND_NAMES, CELL_NAMES, WRONG_LABELS

CHANGE_NAMES: dict[Change, str] = {
    "mended": N_("Mended"),
    "broken": N_("Broken"),
    "still_wrong": N_("Changed but still wrong"),
}


class _ClassRows(Selection):
    """Rows in the file's order, which do not depend on the class in view."""

    def orders(self, analysis: Analysis) -> tuple[str, ...]:
        return (FILE_ORDER,)

    def applies(self, analysis: Analysis) -> bool:
        return analysis.basis.classes is not None and set(self.targets(analysis)) <= analysis.targets.keys()

    def state(self, analysis: Analysis) -> Hashable:
        return analysis.basis.classes, rules_state(analysis)

    def table_rows(self, analysis: Analysis, rows: Integers) -> Integers:
        return self._among(analysis).table_rows(rows)

    def _among(self, analysis: Analysis) -> Predictions:
        return analysis.predictions


@dataclass(frozen=True)
class ClassErrors(_ClassRows):
    """One class's misses or false alarms, as the table of classes counts them."""

    name: str
    cell: Cell

    def title(self, analysis: Analysis) -> str:
        return _("{rows} for {name}").format(rows=_(CELL_NAMES[self.cell]), name=quoted(self.name))

    def targets(self, analysis: Analysis) -> list[str]:
        return [self.name]

    def applies(self, analysis: Analysis) -> bool:
        is_multiclass = analysis.predictions.task == "multiclass"
        return super().applies(analysis) and bool(is_multiclass or analysis.outcome_of(self.name))

    def _among(self, analysis: Analysis) -> Predictions:
        return analysis.predictions.of(self.name)

    def rows(self, analysis: Analysis) -> Integers:
        subject = analysis.targets[self.name].subject.for_one_use()
        flagged = Overview(analysis).flagged_rows(subject.index)
        return np.flatnonzero(subject.actual & ~flagged if self.cell == "fn" else flagged & ~subject.actual)


@dataclass(frozen=True)
class AnyLabelRows(_ClassRows):
    key: str  # of `ANY_LABEL`

    def title(self, analysis: Analysis) -> str:
        return _(ANY_LABEL[self.key])

    def targets(self, analysis: Analysis) -> list[str]:
        return list(analysis.targets)

    def applies(self, analysis: Analysis) -> bool:
        return analysis.predictions.task == "multilabel" and all(map(analysis.outcome_of, analysis.targets))

    def rows(self, analysis: Analysis) -> Integers:
        return np.flatnonzero(Overview(analysis).any_label_rows()[self.key])


@dataclass(frozen=True)
class AnyLabelErrors(AnyLabelRows):
    """The rows with a miss, or with a false alarm. A row stands where the model's surest error puts it."""

    def title(self, analysis: Analysis) -> str:
        title = super().title(analysis)
        lacking = [name for name in analysis.targets if not analysis.outcome_of(name)]
        return _("{rows}, apart from {names}").format(rows=title, names=listed(lacking)) if lacking else title

    def applies(self, analysis: Analysis) -> bool:
        """A label whose goal is out of reach has no errors to list, and must not hide those of the others."""
        return analysis.predictions.task == "multilabel" and any(map(analysis.outcome_of, analysis.targets))

    def orders(self, analysis: Analysis) -> tuple[str, ...]:
        return (WORST_FIRST if analysis.predictions.scores else FILE_ORDER,)

    def targets(self, analysis: Analysis) -> list[str]:
        return []  # a column for each label would leave no room for the text

    def _sign(self, analysis: Analysis) -> int:
        """What turns a score so that the worst error has the lowest."""
        is_lower = next(iter(analysis.targets.values())).subject.lower_is_positive
        return -1 if is_lower == (self.key == "fn") else 1

    def _turned_scores(self, analysis: Analysis) -> Iterator[Floats]:
        """Give each label's turned scores for all rows, with NaN where it does not make this error."""
        overview, rows = Overview(analysis), analysis.predictions
        for index, subject in enumerate(overview.classes.subjects):
            flagged = overview.flagged_rows(index)
            is_error = subject.actual & ~flagged if self.key == "fn" else flagged & ~subject.actual
            turned = np.full(rows.size, np.nan, np.result_type(subject.scores, np.float32))
            own = overview.classes.places_of(subject) if rows.by_model else slice(None)
            if analysis.outcome_of(subject.name):
                turned[own] = np.where(is_error, subject.scores, np.nan)
            yield turned * self._sign(analysis)

    def rows(self, analysis: Analysis) -> Integers:
        worst = reduce(np.fmin, self._turned_scores(analysis))
        rows = np.flatnonzero(~np.isnan(worst))
        return rows[stable_order(worst[rows])]

    def added_names(self, analysis: Analysis) -> list[str]:
        rows = analysis.predictions
        names = [_(WRONG_LABELS[self.key]), *([_("Score")] if rows.scores and not rows.terms else [])]
        return [unused_name(name, rows.table.names) for name in names]

    def added_cells(self, analysis: Analysis, numbers: Integers) -> list[pa.Array]:
        places = _positions(analysis.predictions, numbers)
        turned = np.array([own[places] for own in self._turned_scores(analysis)])
        labels = _label_lists(analysis.predictions.classes, ~np.isnan(turned))
        worst = buffers.number_array(np.fmin.reduce(turned) * self._sign(analysis))
        return [labels, worst][: len(self.added_names(analysis))]


def any_label_selection(key: str) -> AnyLabelRows:
    return AnyLabelErrors(key) if key in WRONG_LABELS else AnyLabelRows(key)


@dataclass(frozen=True)
class ChangedAnswers(_ClassRows):
    """The rows that the second model of a pair answers otherwise, with a column of each model's answers."""

    pair: Pair
    change: Change
    decided: Decided | None = None

    def title(self, analysis: Analysis) -> str:
        old, new = (quoted(analysis.title_of(name)) for name in self.pair)
        text = _("{change}, from {old} to {new}").format(
            change=_(CHANGE_NAMES[self.change]), old=old, new=new
        )
        return (
            _("{rows} for {name}").format(rows=text, name=quoted(self.decided.name)) if self.decided else text
        )

    def targets(self, analysis: Analysis) -> list[str]:
        return [self.decided.name] if self.decided else list(analysis.targets)

    def applies(self, analysis: Analysis) -> bool:
        return super().applies(analysis) and set(self.pair) <= set(analysis.predictions.class_models)

    @property
    def _label(self) -> str | None:
        return self.decided.name if self.decided and self.decided.at_threshold else None

    def _among(self, analysis: Analysis) -> Predictions:
        assert analysis.basis.classes is not None
        return analysis.predictions.of(self._label) if self._label else analysis.basis.classes.complete

    def rows(self, analysis: Analysis) -> Integers:
        old, new = (analysis_of(analysis, name) for name in self.pair)
        changes = changes_between(old, new, self.decided)
        return np.flatnonzero(changes.marks.get(self.change, False) if changes else False)

    def added_names(self, analysis: Analysis) -> list[str]:
        names = (_("Answer of {model}").format(model=analysis.title_of(name)) for name in self.pair)
        return [unused_name(name, analysis.predictions.table.names) for name in names]

    def added_cells(self, analysis: Analysis, numbers: Integers) -> list[pa.Array]:
        return [self._answers(analysis, analysis_of(analysis, name), numbers) for name in self.pair]

    def _answers(self, in_view: Analysis, model: Analysis, numbers: Integers) -> pa.Array:
        def flags(name: str) -> Booleans:
            outcome, places = model.nearest_outcome(name), _positions(in_view.predictions.of(name), numbers)
            return outcome.target.ranking.flags(outcome.target.subject.scores[places], outcome.threshold)

        assert model.basis.classes is not None
        names = model.basis.classes.names
        codes: Integers
        if self._label:
            texts, codes = [_(BAND_NAMES["pass"]), _(BAND_NAMES["flag"])], flags(self._label).astype(np.int32)
        elif model.predictions.task == "multiclass":
            texts, codes = names, model.basis.classes.answers[0][_positions(in_view.predictions, numbers)]
        else:
            return _label_lists(names, np.array([flags(name) for name in names]))
        return buffers.text_array(texts).take(buffers.index_array(codes))


def _label_lists(names: Sequence[str], marks: Booleans) -> pa.Array:
    """Name the marked labels of each row. `marks` has a line for each label."""
    kinds, codes = np.unique(marks, axis=1, return_inverse=True)
    texts = [_(", ").join(compress(names, kind)) or _("no label") for kind in kinds.T]
    return buffers.text_array(texts).take(buffers.index_array(codes.reshape(-1)))


def _positions(rows: Predictions, numbers: Integers) -> Integers:
    """The reverse of `table_rows`. A stacked model's rows may be in any order."""
    if rows.rows is None:
        return numbers
    if rows.model_rows is None:
        return rows.rows.searchsorted(numbers.astype(rows.rows.dtype))
    own = rows.table_rows(np.arange(rows.size))
    order = own.argsort()
    return order[own.searchsorted(numbers, sorter=order)]
