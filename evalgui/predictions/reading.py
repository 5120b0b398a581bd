"""A load under way: the roles settled so far, the rows to leave out and what the user should be told."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import reduce
from typing import Any, SupportsInt

import numpy as np

from evalgui.core.arrays import Booleans, Floats, Integers, picked, positions_of
from evalgui.messages import InputError, Message, listed
from evalgui.predictions.clusters import cluster_codes
from evalgui.predictions.columns import Columns
from evalgui.predictions.left_out import LeftOut, reasons_message
from evalgui.predictions.predictions import Finding, Predictions, Question, Roles, Task
from evalgui.predictions.weights import row_weights
from evalgui.tables.name_hints import Hint


def _no_value(names: list[str]) -> Message:
    return Message("no_value", "no value in {columns}", columns=listed(names))


class Reading:
    def __init__(self, columns: Columns, roles: Roles) -> None:
        self.columns = columns
        self.roles = roles
        self._notes: list[tuple[Finding, dict[str, Any]]] = []  # with the changes that repair each
        self._left_out: list[tuple[Booleans, Message]] = []
        self._lacks_of_label: list[Message] = []  # those of the reasons above that leave a row its decision

    def free_columns(self, hint: Hint | None = None) -> list[str]:
        """Return the columns that have no role yet, or those of them whose names give this hint."""
        roles = self.roles
        taken = {*roles.labels, *roles.scores, roles.predicted, roles.count, roles.weight, roles.first_of}
        taken |= {roles.cluster, roles.truth.on if roles.truth else None}
        free = [name for name in self.columns.names if name not in taken]
        return free if hint is None else [name for name in free if self.columns.hint(name) & hint]

    def settle(self, **changes: Any) -> None:
        self.roles = replace(self.roles, **changes)

    @contextmanager
    def asking(self) -> Iterator[None]:
        """Give any Question the roles that are settled so far, for the dialog to start from."""
        try:
            yield
        except Question as question:
            question.guess = self.roles
            raise

    def note(
        self, message: Message, button: Message | None = None, /, rows: Integers | None = None, **repair: Any
    ) -> None:
        """Tell the user something. `button` offers to change the roles as `repair` says."""
        self._notes.append((Finding(message, button, rows=rows), repair))

    def leave_out(self, rows: Booleans | None, why: Message) -> None:
        if rows is not None and rows.any():
            self._left_out.append((rows, why))

    def leave_out_missing(self, rows: Booleans | None, names: list[str]) -> None:
        self.leave_out(rows, _no_value(names))

    def leave_out_unlabelled(self, rows: Booleans | None, why: Message | str) -> None:
        """Leave out rows that have no label. `why` is the reason, or the name of the column that is blank."""
        self._lacks_of_label.append(_no_value([why]) if isinstance(why, str) else why)
        self.leave_out(rows, self._lacks_of_label[-1])

    def leave_out_unscored(self, rows: Booleans, names: Iterable[str]) -> None:
        self.leave_out(rows, Message("no_score", "no score for {names}", names=listed(names)))

    def finish(
        self,
        task: Task,
        classes: tuple[str, ...],
        actual: Booleans | Integers,
        scores: dict[str, Floats],
        predicted: Booleans | Integers | None = None,
        confidence: Floats | None = None,
    ) -> Predictions:
        """Cut the arrays of all rows down to the usable rows. `scores` is changed in place."""
        self.settle(task=task)
        self._leave_out_gaps(scores, confidence)
        rows, left_out = self.usable_rows(actual.shape[-1])
        weights, counts = row_weights(self.columns, self.roles, rows)
        clusters = cluster_codes(self.columns, self.roles.cluster, rows) if self.roles.cluster else None
        whole = Predictions(self.columns.table, self.roles, task, classes, actual, scores, None, predicted)
        unlabelled = self._unlabelled(replace(whole, confidence=confidence))
        self.columns.forget()
        if rows is not None:
            actual = picked(actual, rows)
            predicted = None if predicted is None else picked(predicted, rows)
            confidence = None if confidence is None else picked(confidence, rows)
            for name in scores:
                scores[name] = picked(scores[name], rows)
        predictions = Predictions(
            table=self.columns.table,
            roles=self.roles,
            task=task,
            classes=classes,
            actual=actual,
            scores=scores,
            rows=rows,
            predicted=predicted,
            confidence=confidence,
            weights=weights,
            findings=self.findings(),
            counts=counts,
            clusters=clusters,
            unlabelled=unlabelled,
        )
        return predictions.with_left_out(left_out)

    def _unlabelled(self, whole: Predictions) -> Predictions | None:
        """The rows of `whole` that lack nothing but a label."""
        lacking, unusable = [], []
        for rows, why in self._left_out:
            (lacking if any(why is lack for lack in self._lacks_of_label) else unusable).append(rows)
        if not lacking:
            return None
        marked = reduce(np.logical_or, lacking)
        for rows in unusable:
            marked = marked & ~rows
        if not len(positions := positions_of(marked)):
            return None
        roles = replace(self.roles, cluster=None)
        try:
            weights, counts = row_weights(self.columns, roles, positions)
        except InputError:
            # Surveys often weigh only the rows that have an outcome, and the file must still open.
            message = Message(
                "unlabelled_unweighted",
                "The rows with no label count once each, because {columns} has no usable numbers for them.",
                columns=listed(filter(None, (roles.count, roles.weight))),
            )
            self.note(message, rows=positions)
            weights, counts, roles = None, None, replace(roles, count=None, weight=None)
        return replace(
            whole,
            roles=roles,
            actual=np.zeros((*whole.actual.shape[:-1], len(positions)), whole.actual.dtype),
            scores={name: picked(scores, positions) for name, scores in whole.scores.items()},
            rows=positions,
            predicted=None if whole.predicted is None else picked(whole.predicted, positions),
            confidence=None if whole.confidence is None else picked(whole.confidence, positions),
            weights=weights,
            counts=counts,
        )

    def findings(self) -> tuple[Finding, ...]:
        """Return what the user should be told. Each repair starts from the roles as they are now."""
        return tuple(
            replace(finding, repair=replace(self.roles, **changes)) if changes else finding
            for finding, changes in self._notes
        )

    def _leave_out_gaps(self, scores: dict[str, Floats], confidence: Floats | None) -> None:
        named = scores if confidence is None else {self.roles.scores[0]: confidence}
        # The minimum is NaN if any value is, and takes no memory to find.
        gaps = [name for name, values in named.items() if np.isnan(values.min())]
        if gaps:
            self.leave_out_unscored(reduce(np.logical_or, (np.isnan(named[name]) for name in gaps)), gaps)

    def usable_rows(
        self, size: int, count_rows: Callable[[Integers], SupportsInt] = len
    ) -> tuple[Integers | None, tuple[LeftOut, ...]]:
        """Return the rows to use, or None for all, and the others by reason. Raises InputError if none."""
        if not self._left_out:
            return None, ()
        gone, left_out = np.zeros(size, np.bool_), []
        for rows, why in self._left_out:
            if count_rows(new := positions_of(rows & ~gone)):
                left_out.append(LeftOut(why, new))
            gone |= rows
        kept = positions_of(gone, False)
        if left_out and not count_rows(kept):
            raise InputError(
                "no_usable_rows",
                "None of the rows of {file} can be used ({why}); fill them in or choose other columns.",
                file=self.columns.table.name,
                why=reasons_message((one.why, int(count_rows(one.rows))) for one in left_out),
            )
        return kept, tuple(left_out)
