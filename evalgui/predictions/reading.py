"""A load under way: the roles settled so far, the rows to leave out and what the user should be told."""

from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from copy import copy
from dataclasses import replace
from functools import reduce
from itertools import cycle
from typing import Any, SupportsInt, cast

import numpy as np

from evalgui.core.arrays import Booleans, Floats, Integers, picked, picked_or_none, positions_of
from evalgui.core.terms import Terms
from evalgui.messages import N_, InputError, Message, listed
from evalgui.predictions.class_model import ClassModel, model_name, models_at
from evalgui.predictions.clusters import cluster_codes
from evalgui.predictions.column_roles import Roles, Task
from evalgui.predictions.columns import Columns
from evalgui.predictions.left_out import WEIGHTLESS, LeftOut, reasons_message
from evalgui.predictions.predictions import Finding, Predictions
from evalgui.predictions.questions import CellsQuestion, Question
from evalgui.predictions.score_findings import cell_notes, terms_by_target, unusable_cells, with_stored_orders
from evalgui.predictions.survey import Survey
from evalgui.predictions.weights import row_weights
from evalgui.tables.name_hints import Hint
from evalgui.tables.score_cells import BadCells

# The fields of `Roles` that only some columns can use, each with its flag and its value when not given.
_MEANINGS: dict[str, tuple[str, object]] = {
    "score_is": ("--score-is logits", None),
    "predicted_as": ("--predicted-as", ()),
    "class_order": ("--class-order", ()),
}


def _no_value(names: list[str]) -> Message:
    return Message("no_value", "no value in {columns}", columns=listed(names))


class Reading:
    def __init__(self, columns: Columns, roles: Roles) -> None:
        self.columns = columns
        self.roles = roles
        self.lacks_all_labels = False
        self.survey = Survey()
        self._rivals: list[tuple[tuple[str, ...], ClassModel]] = []  # each with its columns
        self._applied: set[str] = set()  # those of `_MEANINGS` that have had an effect
        self._notes: list[tuple[Finding, dict[str, Any]]] = []  # with the changes that repair each
        self._left_out: list[tuple[Booleans, Message]] = []
        self._lacks_of_label: list[Message] = []  # those of the reasons above that leave a row its decision
        self._only_for: dict[Message, Collection[str]] = {}  # those that concern some models or labels only
        self._last_notes: list[tuple[int, Callable[[Booleans], None]]] = []  # with their places in `_notes`

    def free_columns(self, hint: Hint | None = None) -> list[str]:
        """Return the columns that have no role yet, or those of them whose names give this hint."""
        roles = self.roles
        taken = {*roles.labels, *roles.scores, roles.predicted, roles.count, roles.weight, roles.first_of}
        taken |= {roles.cluster, roles.truth.on if roles.truth else None}
        taken |= {roles.folds, roles.models_in.column if roles.models_in else None}
        taken |= {*self.columns.only_if_named, *roles.also_predicted}
        free = [name for name in self.columns.names if name not in taken]
        return free if hint is None else [name for name in free if self.columns.hint(name) & hint]

    def settle(self, **changes: Any) -> None:
        self.roles = replace(self.roles, **changes)

    def apply(self, **meanings: Any) -> None:
        """Settle what the scores or predictions mean, and remember that it is in use."""
        self.settle(**meanings)
        self._applied.update(meanings)

    def _note_unapplied(self) -> None:
        for field, (option, unset) in _MEANINGS.items():
            value = getattr(self.roles, field)
            is_given = value == "logits" if field == "score_is" else bool(value)
            if is_given and field not in self._applied:
                self.settle(**{field: unset})
                template = N_("{choice} does not apply to these columns, so it is not used.")
                self.note(Message("unused_choice", template, choice=option))

    @contextmanager
    def asking(self) -> Iterator[None]:
        """Give any Question the roles that are settled so far, for the dialog to start from."""
        try:
            yield
        except Question as question:
            question.guess = self.roles
            raise
        except BadCells as bad:
            raise CellsQuestion.about(bad, self.roles) from None

    def note(
        self,
        message: Message,
        button: Message | None = None,
        /,
        rows: Integers | None = None,
        counts_rows_used: bool = False,
        **repair: Any,
    ) -> None:
        """Tell the user something. `button` offers to change the roles as `repair` says."""
        self._notes.append((Finding(message, button, None, rows, counts_rows_used), repair))

    def note_last(self, note: Callable[[Booleans], None]) -> None:
        """Put off a note about the rows in use until they are known. It is given those that are left out."""
        self._last_notes.append((len(self._notes), note))

    def leave_out(self, rows: Booleans | None, why: Message) -> None:
        if rows is not None and rows.any():
            self._left_out.append((rows, why))

    @contextmanager
    def only_for(self, names: Collection[str]) -> Iterator[None]:
        """The rows that are left out within this block are still of use to other models or labels."""
        start = len(self._left_out)
        yield
        self._only_for |= {why: names for _rows, why in self._left_out[start:]}

    def leave_out_missing(self, rows: Booleans | None, names: list[str]) -> None:
        self.leave_out(rows, _no_value(names))

    def leave_out_unlabelled(self, rows: Booleans | None, why: Message | str) -> None:
        """Leave out rows that have no label. `why` is the reason, or the name of the column that is blank."""
        self._lacks_of_label.append(_no_value([why]) if isinstance(why, str) else why)
        self.leave_out(rows, self._lacks_of_label[-1])

    def leave_out_unscored(self, rows: Booleans, names: Iterable[str]) -> None:
        self.leave_out(rows, Message("no_score", "no score for {names}", names=listed(names)))

    def add_rival(self, columns: Iterable[str], model: ClassModel) -> None:
        """Add a further model of many classes or labels. The first one is given to `finish`."""
        columns = tuple(dict.fromkeys(columns))
        self._rivals.append((columns, model))
        for (label, values), column in zip(model.scores.items(), cycle(columns)):
            if np.isnan(values.min()):
                with self.only_for([label]):
                    self.leave_out_unscored(np.isnan(values), [column])

    def _with_rivals(self, whole: Predictions) -> Predictions:
        """Name the models, if there are several, and give each the terms of its own columns."""

        def terms(columns: tuple[str, ...], scores: Iterable[str]) -> dict[str, Terms]:
            return terms_by_target(self.columns, replace(self.roles, scores=columns), list(scores))

        theirs = {name for columns, _model in self._rivals for name in columns}
        own = tuple(name for name in self.roles.scores if name not in theirs)
        whole = replace(whole, terms=terms(own, whole.scores))
        if not self._rivals:
            return whole
        own = own if whole.scores else (str(self.roles.predicted),)
        first = model_name(own, [])
        named, rivals = {first: own}, {}
        for columns, model in self._rivals:
            name = model_name(columns, list(named))
            named[name] = columns
            rivals[name] = replace(model, terms=terms(columns, model.scores)) if model.scores else model
        self._rivals = []  # the arrays of all rows can go once they are cut
        return replace(whole, model=first, rivals=rivals, score_columns=named)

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
        self._note_unapplied()
        self._note_cells()
        table = self.columns.table
        whole = Predictions(table, self.roles, task, classes, actual, scores, None, predicted, confidence)
        whole = self._with_rivals(replace(whole, survey=self.survey))
        each = self._reading_of_each(scores) if task != "multiclass" and len(scores) > 1 else {}
        self._leave_out_gaps(scores, confidence)
        if each and self.roles.own_rows:
            return self._finish_each(whole, each)
        spare_rows = {} if self.lacks_all_labels else self._spare_rows(each, whole.size)
        return replace(self._conclude(whole), spare_rows=spare_rows)

    def _note_cells(self) -> None:
        self.roles = with_stored_orders(self.columns, self.roles)
        for name, rows, why in unusable_cells(self.columns, self.roles):
            # A label's own rows follow from its gaps, which these rows are among.
            if self.roles.task == "multilabel" and len(self.roles.scores) > 1:
                continue
            with self.only_for([name]):
                self.leave_out(rows, why)
        for note in cell_notes(self.columns, self.roles):
            self.note(note.message, note.button, note.rows, note.rows is not None, **note.repair)

    def _conclude(self, whole: Predictions) -> Predictions:
        usable = self._usable(whole)
        for place, note in reversed(self._last_notes):
            self._notes, later = self._notes[:place], self._notes[place:]
            gone = self._gone(whole.size)
            if usable.weightless:
                gone[usable.weightless.rows] = True
            note(gone)
            self._notes += later
        self.columns.forget()
        predictions = replace(self._cut(usable), findings=self.findings())
        return predictions.with_findings_recounted().with_left_out(usable.left_out)

    def _usable(self, whole: Predictions) -> Predictions:
        """Add to the arrays of all rows which of them are used, and the weights and clusters of those."""
        unlabelled = self._unlabelled(whole, self._lacking_only_a_label())
        only_decides = self.lacks_all_labels and unlabelled is not None
        rows, left_out = self.usable_rows(whole.size, may_be_none=only_decides)
        found = replace(whole, rows=rows, left_out=left_out, unlabelled=unlabelled)
        if only_decides:
            return found
        weights, counts = row_weights(self.columns, self.roles, rows)
        found = replace(found, weights=weights, counts=counts)
        if weights is not None and not weights.all():
            found = self._without_weightless(found, weights > 0)
        clusters = cluster_codes(self.columns, self.roles.cluster, found.rows) if self.roles.cluster else None
        return replace(found, clusters=clusters)

    def _without_weightless(self, found: Predictions, weighs: Booleans) -> Predictions:
        """Leave out the rows that weigh nothing, so that their scores and clusters move no figure."""
        kept, gone = (positions_of(weighs, wanted) for wanted in (True, False))
        weights, counts = picked_or_none(found.weights, kept), picked_or_none(found.counts, kept)
        if found.rows is not None:
            kept, gone = picked(found.rows, kept), picked(found.rows, gone)
        others = replace(found, rows=gone, scores=dict(found.scores), left_out=(), unlabelled=None)
        return replace(
            found,
            rows=kept,
            weights=weights,
            counts=counts,
            left_out=(*found.left_out, LeftOut(WEIGHTLESS, gone)),
            weightless=self._cut(replace(others, weights=None, counts=None)),
        )

    def _cut(self, usable: Predictions) -> Predictions:
        """Keep only the rows in use. The scores are replaced one by one, which spares a copy of them all."""
        if (rows := usable.rows) is not None:
            arrays = {key: getattr(usable, key) for key in ("actual", "predicted", "confidence")}
            cut: dict[str, Any] = {key: picked(one, rows) for key, one in arrays.items() if one is not None}
            cut["rivals"] = models_at(usable.rivals, rows)
            usable, scores = replace(usable, **cut), cast(dict[str, Floats], usable.scores)
            for name in scores:
                scores[name] = picked(scores[name], rows)
        return usable

    def _reading_of_each(self, scores: dict[str, Floats]) -> dict[str, "Reading"]:
        """What each model or label would leave out alone. It is empty if they have no gaps of their own."""
        # A joined file that only gives weights concerns every model.
        only_for = {why: names for why, names in self._only_for.items() if scores.keys() & names}
        if not only_for and not any(np.isnan(values.min()) for values in scores.values()):
            return {}
        each = {name: copy(self) for name in scores}
        for name, own in each.items():
            own._left_out = [one for one in self._left_out if name in only_for.get(one[1], [name])]
            own._leave_out_gaps({name: scores[name]}, None)
        return each

    def _gone(self, size: int) -> Booleans:
        return reduce(np.logical_or, (rows for rows, _why in self._left_out), np.zeros(size, np.bool_))

    def _spare_rows(self, each: dict[str, "Reading"], size: int) -> dict[str, Integers]:
        if not each:
            return {}
        gone = self._gone(size)
        spare = {name: positions_of(gone & ~own._gone(size)) for name, own in each.items()}
        if gone.all() and all(map(len, spare.values())):
            raise InputError(
                "no_shared_rows",
                "No row of {file} can be used for all of {names}; judge each on its own rows, or choose "
                "fewer columns.",
                option="--own-rows",
                file=self.columns.table.name,
                names=listed(spare),
            )
        return {name: rows for name, rows in spare.items() if len(rows)}

    def _finish_each(self, whole: Predictions, each: dict[str, "Reading"]) -> Predictions:
        """Give each model or label its own rows. The result has the rows that any of them uses."""
        usable, unused = {}, np.ones(whole.size, np.bool_)
        for index, (name, own) in enumerate(each.items()):
            alone = replace(whole, scores={name: whole.scores[name]})
            if whole.task == "multilabel":
                rivals = {model: one.of_label(name, index) for model, one in whole.rivals.items()}
                alone = replace(alone, actual=whole.actual[index], predicted=None, rivals=rivals)
            usable[name] = own._usable(alone)
            unused &= own._gone(whole.size)
        undecided = unused.copy()
        for unlabelled in filter(None, (own.unlabelled for own in usable.values())):
            undecided[unlabelled.rows] = False
        reasons, self._left_out = self._left_out, []
        for rows, why in reasons:
            self.leave_out(rows & (unused if why in self._lacks_of_label else undecided), why)
        together = self._conclude(replace(whole, scores={}))
        return together.with_models({name: self._cut(own) for name, own in usable.items()})

    def _lacking_only_a_label(self) -> Integers:
        lacking: list[Booleans] = []
        unusable: list[Booleans] = []
        for rows, why in self._left_out:
            (lacking if any(why is lack for lack in self._lacks_of_label) else unusable).append(rows)
        if not lacking:
            return np.empty(0, np.intp)
        marked = reduce(np.logical_or, lacking)
        for rows in unusable:
            marked = marked & ~rows
        return positions_of(marked)

    def _unlabelled(self, whole: Predictions, positions: Integers) -> Predictions | None:
        if not len(positions):
            return None
        roles = replace(self.roles, cluster=None)
        try:
            weights, counts = row_weights(self.columns, roles, positions)
        except InputError:
            if self.lacks_all_labels:
                raise
            # Surveys often weigh only the rows that have an outcome, and the file must still open.
            message = Message(
                "unlabelled_unweighted",
                "The rows with no label count once each, because {columns} has no usable numbers for them.",
                columns=listed(filter(None, (roles.count, roles.weight))),
            )
            self.note(message, rows=positions)
            weights, counts, roles = None, None, replace(roles, count=None, weight=None)
        part = whole.at(positions)
        return replace(part, roles=roles, actual=np.zeros_like(part.actual), weights=weights, counts=counts)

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
        self, size: int, count_rows: Callable[[Integers], SupportsInt] = len, may_be_none: bool = False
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
        if left_out and not count_rows(kept) and not may_be_none:
            raise InputError(
                "no_usable_rows",
                "None of the rows of {file} can be used ({why}); fill them in or choose other columns.",
                file=self.columns.table.name,
                why=reasons_message((one.why, int(count_rows(one.rows))) for one in left_out),
            )
        return kept, tuple(left_out)
