"""Which columns are counted. Roles that are left out are inferred from the first rows."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np
import pyarrow as pa

from evalgui.messages import N_, InputError, Message, quoted
from evalgui.predictions.column_roles import Roles
from evalgui.predictions.conditions import Condition
from evalgui.predictions.filtering import with_exact_column
from evalgui.predictions.hidden_rows import hidden_row_doubts
from evalgui.predictions.loading import NOT_SHOWN_BY_FIRST_ROWS, load_first_rows
from evalgui.predictions.predictions import Predictions
from evalgui.predictions.questions import CellsQuestion, Question
from evalgui.predictions.roles.positive import refuse_positive_of_high_scores
from evalgui.predictions.segments.grouping import refuse_nested
from evalgui.tables import buffers, dates
from evalgui.tables.column_use import Use
from evalgui.tables.multiples import columns_of
from evalgui.tables.named_vectors import class_list_column
from evalgui.tables.sketch import Sketch
from evalgui.tables.table import Table
from evalgui.tables.values import CellSource
from evalgui.tables.vectors import is_spark_vector, to_vectors
from evalgui.tallying.request import Request

_DOUBTS = (
    "positive_from_predictions",
    "may_lack_truth",
    "score_from_truth",
    "other_scores",
    "label_guessed",
    "confidence_of_predicted",
    "may_be_confidence",
    "logits",
    "class_order",
    "several_levels",
    "score_names_other_class",
    "unused_weights",
    "missing_code",
    "positive_from_name",
    "positive_from_meaning",
)


@dataclass(frozen=True)
class Factor:
    """A column of numbers that is summed, under the name that the queries know it by."""

    alias: str
    column: str
    use: Use


@dataclass(frozen=True)
class Recipe:
    roles: Roles  # with one label, and one score a model
    classes: tuple[str, ...] = ()  # where the scores are one model's for many classes
    positions: Mapping[str, int] = field(default_factory=dict)  # of the score, where cells hold lists
    segments: tuple[str, ...] = ()
    dated: frozenset[str] = frozenset()  # the segment columns whose times are cut to the day
    amounts: tuple[str, ...] = ()
    doubts: tuple[Message, ...] = ()
    where: tuple[Condition, ...] = ()

    @property
    def label(self) -> str:
        return self.roles.labels[0]

    @property
    def factors(self) -> list[Factor]:
        named = [("cases", self.roles.count, Use.COUNT), ("weight", self.roles.weight, Use.WEIGHT)]
        named += [(f"amount{index}", name, Use.AMOUNT) for index, name in enumerate(self.amounts)]
        return [Factor(alias, name, use) for alias, name, use in named if name is not None]


def recipe_for(head: Table, request: Request) -> Recipe:
    if request.roles.truth or request.roles.joined or request.roles.first_of:
        raise InputError(
            "cannot_tally",
            "A tally counts all rows of one table; join the files or drop repeated rows first.",
        )
    costs = (head.find(name, Use.COST) for name in columns_of(request.costs.values(), head.names))
    amounts = tuple(dict.fromkeys([*(head.find(name, Use.AMOUNT) for name in request.amounts), *costs]))
    segments = tuple(dict.fromkeys(head.find(name, Use.SEGMENT) for name in request.segments))
    where = tuple(dict.fromkeys(with_exact_column(one, head) for one in request.roles.where))
    for name in segments:
        refuse_nested(head, name)
    try:
        first = load_first_rows(head, request.roles)
        recipe = _from_predictions(first)
    except CellsQuestion as error:
        # A tally can neither order grades nor pass over cells, so it advises neither.
        template = N_(
            "{value} in column {column}, {place}, is not a number; correct it or choose another column."
        )
        said = error.message.parameters
        raise InputError(error.code, template, option="--score", value=said["first"], **said) from None
    except InputError as error:
        recipe = _as_named(head, request.roles, error)
    else:
        if request.lower_is_positive:
            refuse_positive_of_high_scores(first)
    dated = frozenset(name for name in segments if _holds_dates(buffers.whole(head.head[name])))
    doubts = (*recipe.doubts, *hidden_row_doubts(head, where))
    return replace(recipe, segments=segments, dated=dated, amounts=amounts, where=where, doubts=doubts)


def _holds_dates(cells: pa.Array) -> bool:
    if not buffers.is_text(cells.type) or Sketch(cells).is_numeric:
        return pa.types.is_timestamp(cells.type)
    filled = buffers.text_array([str(cell) for cell in Sketch(cells).sample])
    return len(filled) > 0 and 2 * dates.count_dates(dates.clock_remover(filled)(filled)) > len(filled)


def _refusal(template: str, option: str, column: str = "") -> InputError:
    return InputError("cannot_tally", template, option=option, column=quoted(column))


def _from_predictions(predictions: Predictions) -> Recipe:
    roles = predictions.roles
    if predictions.task == "multilabel":
        raise _refusal(N_("A tally holds one label; make one for each label, with its score."), "--label")
    if predictions.rivals:
        raise _refusal(N_("A tally holds one model of many classes; make one for each model."), "--score")
    if not predictions.scores:
        raise _refusal(N_("A tally counts scores, and there are only predicted classes."), "--score")
    if predictions.terms:
        raise _refusal(
            N_("{column} holds grades or limits, and a tally needs plain numbers; open the file itself."),
            "--score",
            next(iter(predictions.terms)),
        )
    if roles.confidence_of_predicted:
        raise _refusal(
            N_(
                "{column} looks like the confidence of the predicted class, and a tally needs the positive "
                "class's own score; add such a column, or use this one as written."
            ),
            "--score-is probability",
            roles.scores[0],
        )
    if roles.score_is == "logits":
        raise _refusal(
            N_(
                "{column} looks like logits, and a tally cannot apply a softmax; add columns of "
                "probabilities, or use the scores as written."
            ),
            "--score-is raw",
            roles.scores[0],
        )
    doubts = tuple(one.message for one in predictions.findings if one.message.code in _DOUBTS)
    if predictions.task == "multiclass":
        if len(roles.scores) < len(predictions.classes):
            template = N_("{column} holds the scores of many classes; choose the one class to tally.")
            raise _refusal(template, "--positive", roles.scores[0])
        roles = replace(roles, positives=predictions.classes[:1], other_classes="negative")
        return Recipe(roles, predictions.classes, doubts=doubts)
    vectors = (name for name in predictions.scores if Sketch(predictions.table.head[name]).is_vector)
    positions = {name: _position(predictions, name) for name in vectors}
    given = predictions.given_roles or roles
    roles = replace(roles, scores=tuple(predictions.scores), other_classes=given.other_classes)
    if given.negatives:  # the first rows may not show all of the other classes
        roles = replace(roles, positives=given.positives)
    return Recipe(roles, positions=positions, doubts=doubts)


def _position(predictions: Predictions, column: str) -> int:
    cells = predictions.table.head[column]
    is_typed = hasattr(cells.type, "value_type") and buffers.is_number(cells.type.value_type)
    # Beside a list of classes, each row has its own order.
    if not (is_typed or is_spark_vector(cells.type)) or class_list_column(predictions.table.head):
        raise _refusal(
            N_(
                "{column} holds several scores in a cell; put the score of the positive class in its own "
                "column."
            ),
            "--score",
            column,
        )
    rows = predictions.table_rows(np.arange(predictions.size))
    values = to_vectors(cells, CellSource(column)).values[:, rows]
    return int((values == predictions.scores[column]).all(axis=1).argmax())


def _as_named(head: Table, given: Roles, error: InputError) -> Recipe:
    """The roles as far as they are known, where only the first rows stand in the way."""
    roles = error.guess if isinstance(error, Question) else given
    roles = replace(roles, positives=given.positives, negatives=given.negatives)
    if error.code not in NOT_SHOWN_BY_FIRST_ROWS or len(roles.labels) != 1 or not roles.scores:
        raise error
    label = head.find(roles.labels[0], Use.LABEL)
    scores = tuple(dict.fromkeys(head.find(name, Use.SCORE) for name in roles.scores))
    is_plain = error.code == "which_positive" and len(Sketch(head.head[label]).class_names) > 1
    if is_plain or any(Sketch(head.head[name]).is_vector for name in scores):
        raise error
    count = roles.count and head.find(roles.count, Use.COUNT)
    weight = roles.weight and head.find(roles.weight, Use.WEIGHT)
    return Recipe(replace(roles, labels=(label,), scores=scores, count=count, weight=weight))
