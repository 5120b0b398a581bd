"""Which class each score of a vector is for. The numbers suggest an order, and the file checks it."""

import re
from collections.abc import Sequence

import numpy as np

from evalgui.core.arrays import Floats
from evalgui.messages import InputError, Message, listed, quoted
from evalgui.predictions.column_roles import PredictedAs
from evalgui.predictions.questions import Question
from evalgui.predictions.reading import Reading
from evalgui.predictions.roles import conventions, evidence
from evalgui.predictions.roles.predicted_column import predicted_candidates
from evalgui.predictions.roles.spelling import with_given_meanings
from evalgui.tables.class_columns import Classes
from evalgui.tables.name_hints import Hint, words_of

Order = tuple[str, ...]  # the class at each position

_INDEX_WORDS = frozenset({"indexed", "index", "idx", "encoded"})
_NUMBERED = re.compile(r"(\D*)(\d+)(\D*)")
_NEARLY_ALL = 0.98  # of the rows: rounding can change which score is the highest
_ENOUGH_ROWS = 20  # with fewer, a disagreement may be chance
_MOST_CANDIDATES = 5


def usual_order(size: int, known: Sequence[str]) -> Order | None:
    """The order that numbered classes suggest, or two conventional ones."""
    usual = _usual(size, known)
    keys = [conventions.plain_key(name) for name in usual]
    weka = [conventions.weka_position(name) for name in usual]
    first = 0
    if None not in weka:
        at, first = dict(zip(weka, usual, strict=True)), 1
    elif all(key.isdecimal() for key in keys) and max(map(int, keys)) <= size:
        first = int(max(map(int, keys)) == size and "0" not in keys)
        at = {int(key) - first: name for key, name in zip(keys, usual, strict=True)}
    elif size == 2 and conventions.are_conventional(usual) and all(map(str.isascii, keys)):
        at = {int(bool(conventions.polarity(name))): name for name in usual}
    else:
        return None
    return tuple(at.get(position, str(position + first)) for position in range(size))


class OrderQuestion(Question):
    """Asks in which order the `classes` are scored."""

    classes: Order


def unnamed_vector(names: Sequence[str], size: int, known: Sequence[str], option: str) -> InputError:
    return InputError(
        "unnamed_vector",
        "Column {column} does not say which of its {size} scores belongs to which of {classes}; "
        "number the classes from 0, or give each class its own named column.",
        option=option,
        column=listed(names),
        size=size,
        classes=listed(known),
    )


def in_number_order(names: Sequence[str]) -> list[str] | None:
    """Sort columns such as `p0` and `p1`, which differ only in a number that counts from 0 or 1."""
    found = [match for name in names if (match := _NUMBERED.fullmatch(name))]
    if len(found) < len(names) or len({(match[1], match[3]) for match in found}) != 1:
        return None
    found.sort(key=lambda match: int(match[2]))
    first = min(int(found[0][2]), 1)
    is_series = [int(match[2]) for match in found] == list(range(first, first + len(found)))
    return [match[0] for match in found] if is_series else None


class ClassOrder:
    """Finds the order of one model's `scores`, which come from a vector or from numbered columns, `names`."""

    def __init__(
        self, reading: Reading, names: Sequence[str], scores: list[Floats], known: list[str]
    ) -> None:
        self._reading, self._names, self._scores, self._known = reading, names, scores, known
        self._size = len(scores)

    def find(self, usual: Order | None) -> Order:
        """`usual` is the order that holds unless the file shows another."""
        reading = self._reading
        if reading.roles.class_order:
            return self._given()
        labels = reading.roles.labels
        if usual and labels and _is_index(labels[0]) and "0" in self._known:
            return usual
        shown = {name: self._shown_by(name, usual) for name in self._prediction_columns(usual)}
        agreeing = [name for name, at in shown.items() if at and usual and _fits(at, usual)]
        others = {name: at for name, at in shown.items() if len(at) > bool(usual) and name not in agreeing}
        for name, order in self._indexed_truths():
            if all(_fits(at, order) for at in others.values()):
                self._read_indexes_as(order, usual, agreeing)
                return self._settled(order, usual, name)
        if others:
            name = next(iter(others))
            if agreeing:
                raise self._conflict([*agreeing, *others])
            order = self._completed(others[name])
            if usual is None or not self._has_every_class(usual) or self._is_higher_likelier():
                return self._settled(order, usual, name)
            self._doubt(usual, name, order)
        elif usual is None:
            raise self._which_order()
        elif not agreeing:
            self._check_unconfirmed(usual, list(shown))
        return usual

    def _given(self) -> Order:
        given = self._reading.roles.class_order
        order = tuple(conventions.respelt(given, self._known))
        if not len(order) == len(set(order)) == self._size:
            raise InputError(
                "bad_class_order",
                "There are {size} scores in {columns}; name {size} different classes, in their order.",
                option="--class-order",
                size=self._size,
                columns=listed(self._names),
            )
        self._reading.apply(class_order=given)
        return order

    def _prediction_columns(self, usual: Order | None) -> list[str]:
        """Only a column that is plainly the prediction can overrule the usual order."""
        reading = self._reading
        names = predicted_candidates(reading, self._known)[:_MOST_CANDIDATES]
        if usual is None or reading.roles.predicted:
            return names
        return [name for name in names if reading.columns.hint(name) & Hint.PREDICTED]

    def _shown_by(self, column: str, usual: Order | None) -> dict[int, str]:
        """The classes at those positions that a column of predictions reveals."""
        head = self._reading.columns.sketch(column).classes
        if usual and head and not self._reading.roles.predicted_as:
            at = positions_shown([one[: len(head.codes)] for one in self._scores], head, self._known)
            if len(at) >= max(2, self._size - 1) and _fits(at, usual):
                return at  # which spares reading the column
        return positions_shown(self._scores, with_given_meanings(self._reading, column), self._known)

    def _indexed_truths(self) -> list[tuple[str, Order]]:
        """Columns that hold the truth again as positions, as Spark's `indexedLabel` does."""
        columns, labels, found = self._reading.columns, self._reading.roles.labels, []
        for name in filter(
            _is_index, self._reading.free_columns(Hint.LABEL | Hint.OUTCOME) if labels else ()
        ):
            head = columns.sketch(name).class_names
            if not head or not set(head) <= set(map(str, range(self._size))):
                continue
            label, indexes = columns.classes(labels[0]), columns.classes(name)
            if set(indexes.names) == set(map(str, range(self._size))) and evidence.are_relabelled(
                label, indexes
            ):
                rows = [(indexes.codes == indexes.names.index(str(at))).argmax() for at in range(self._size)]
                found.append((name, tuple(label.names[code] for code in label.codes[rows])))
        return found

    def _read_indexes_as(self, order: Order, usual: Order | None, agreeing: list[str]) -> None:
        """The chosen predictions may be positions too."""
        if usual and order != usual and self._reading.roles.predicted in agreeing:
            self._reading.settle(predicted_as=tuple(map(PredictedAs, usual, order)))

    def _completed(self, at: dict[int, str]) -> Order:
        """Fill in the positions that are never predicted."""
        from_one = self._counted_from_one()
        if len(at) < self._size and _fits(at, from_one) and set(self._known) <= set(from_one):
            return from_one
        unplaced = [name for name in _usual(self._size, self._known) if name not in at.values()]
        if len(unplaced) == 1 and len(at) == self._size - 1:
            at = at | {min(set(range(self._size)) - set(at)): unplaced[0]}
        if len(at) < self._size:
            raise self._which_order()
        return tuple(at[position] for position in range(self._size))

    def _counted_from_one(self) -> Order:
        return tuple(conventions.respelt([str(at + 1) for at in range(self._size)], self._known))

    def _is_higher_likelier(self) -> bool:
        """Of two distances, the prediction is the lower one, and that looks like the other order."""
        is_negative = any((one < 0).any() for one in self._scores)
        return self._size > 2 or is_negative or evidence.sum_to_one(self._scores)

    def _settled(self, order: Order, usual: Order | None, witness: str) -> Order:
        reading = self._reading
        if usual is None or order == usual:
            return order
        if set(reading.roles.scores) == set(self._names):  # a second file may lack the witness
            reading.apply(class_order=order)
        message = Message(
            "class_order",
            "The scores in {columns} are read as those of {classes}, in that order, as {column} shows.",
            columns=listed(self._names),
            classes=listed(order),
            column=quoted(witness),
        )
        self._offer(message, usual if self._has_every_class(usual) else None)
        return order

    def _check_unconfirmed(self, usual: Order, predictions: list[str]) -> None:
        if predictions and self._contradicts(predictions[0], usual):
            self._doubt(usual, predictions[0], None)
            return
        from_one, is_vector = self._counted_from_one(), len(self._names) == 1
        if is_vector and usual[0] == "0" and len(self._known) > 1 and set(self._known) <= set(from_one):
            message = Message(
                "class_order",
                "The scores in {columns} are read as those of {classes}, but no row has the class 0; if the "
                "classes are counted from 1, these results are wrong.",
                columns=listed(self._names),
                classes=listed(usual),
            )
            self._offer(message, from_one)

    def _contradicts(self, column: str, usual: Order) -> bool:
        """Whether most predictions are not the highest score, or vary though each row's scores are sorted."""
        predicted = with_given_meanings(self._reading, column)
        position_of = [-1 if at is None else at for at in conventions.counterparts(predicted.names, usual)]
        rows = np.arange(0, len(predicted.codes), max(1, len(predicted.codes) // 10_000))
        top = np.stack([one[rows] for one in self._scores]).argmax(axis=0)
        positions = predicted.recoded(position_of)[rows]
        agrees = (top == positions)[positions >= 0]
        is_sorted = not top.any() and len(set(positions[positions >= 0])) > 1
        return len(agrees) >= _ENOUGH_ROWS and bool(is_sorted or agrees.mean() < 1 / 2)

    def _doubt(self, usual: Order, column: str, other: Order | None) -> None:
        message = Message(
            "class_order",
            "The scores in {columns} are read as those of {classes}, in that order, but the predictions in "
            "{column} are often not the class with the highest score; check the order and the direction.",
            columns=listed(self._names),
            classes=listed(usual),
            column=quoted(column),
        )
        self._offer(message, other)

    def _offer(self, message: Message, order: Order | None) -> None:
        if order:
            self._reading.note(message, Message("use_order", "Use the other order"), class_order=order)
        else:
            self._reading.note(message)

    def _has_every_class(self, order: Order) -> bool:
        return set(_usual(self._size, self._known)) <= set(order)

    def _which_order(self) -> InputError:
        classes = _usual(self._size, self._known)
        if len(classes) != self._size:
            return unnamed_vector(self._names, self._size, self._known, "--class-order")
        question = OrderQuestion(
            "unnamed_vector",
            "Column {column} does not say which of its {size} scores belongs to which of {classes}; put the "
            "classes in order, or choose a column of predictions.",
            option="--class-order, --predicted",
            column=listed(self._names),
            size=self._size,
            classes=listed(classes),
        )
        question.classes = tuple(sorted(classes))  # as scikit-learn has them
        return question

    def _conflict(self, predictions: list[str]) -> Question:
        return Question(
            "which_prediction",
            "The predictions in {predictions} give different orders to the scores in {columns}; choose the "
            "one that numbers the classes as the true class does.",
            option="--predicted",
            predictions=listed(predictions),
            columns=listed(self._names),
        )


def _usual(size: int, known: Sequence[str]) -> list[str]:
    return [name for name in known if len(known) <= size or not conventions.is_stray_name(name)]


def _is_index(column: str) -> bool:
    return bool(_INDEX_WORDS.intersection(words_of(column)))


def _fits(at: dict[int, str], order: Order) -> bool:
    return conventions.counterparts(list(at.values()), order) == list(at)


def positions_shown(scores: list[Floats], predicted: Classes, known: Sequence[str]) -> dict[int, str]:
    """The class that is predicted where each position has the highest score, if the two go together."""
    names = conventions.respelt(predicted.names, known)
    if len(scores) == len(names) == 2:  # the threshold need not be a half
        with np.errstate(invalid="ignore"):
            lead = scores[1] - scores[0]
        sides = [(predicted.codes == code) & ~np.isnan(lead) for code in (0, 1)]
        if all(side.any() for side in sides) and evidence.is_cut(lead, *sides):
            lower = int(lead[sides[1]].min() < lead[sides[0]].min())
            return {0: names[lower], 1: names[1 - lower]}
    values = np.stack(scores)
    clear = (predicted.codes >= 0) & ((values == values.max(axis=0)).sum(axis=0) == 1)
    pairs = values.argmax(axis=0)[clear] * len(names) + predicted.codes[clear]
    pairs, counts = np.unique(pairs, return_counts=True)
    commonest = {int(pairs[i]) // len(names): int(i) for i in counts.argsort()}  # the last one stays
    at = {position: names[pairs[i] % len(names)] for position, i in commonest.items()}
    is_regular = counts[list(commonest.values())].sum() >= _NEARLY_ALL * counts.sum()
    return at if is_regular and len(set(at.values())) == len(at) else {}
