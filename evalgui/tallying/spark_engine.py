"""The engine for a cluster. Only the first rows, which tell the roles, and the counts come back."""

from collections.abc import Generator, Sequence
from functools import reduce
from operator import or_
from typing import Any

import numpy as np
import pyarrow as pa
from pyspark.ml.feature import Bucketizer
from pyspark.ml.functions import vector_to_array
from pyspark.sql import functions as sql
from pyspark.sql import types

from evalgui.core.arrays import Floats
from evalgui.messages import InputError, Message, quoted
from evalgui.predictions.cell_matching import COMPARE, CellMatcher, ColumnKind
from evalgui.predictions.conditions import Condition
from evalgui.predictions.filtering import no_rows_left
from evalgui.progress import Progress
from evalgui.tables import buffers, dates
from evalgui.tables.column_use import Use
from evalgui.tables.formats.arrow_columns import table_of
from evalgui.tables.formats.header import unique_names
from evalgui.tables.multiples import columns_of
from evalgui.tables.named_vectors import _CLASS_LIST
from evalgui.tables.table import HEAD_ROWS, Table
from evalgui.tables.values import CellSource, class_key
from evalgui.tallying import cells, queries
from evalgui.tallying.cells import MOST_VALUES, Spellings, too_many_values
from evalgui.tallying.engine import NO_OTHER_SCORE, NO_SCORE, SAMPLED_SCORES
from evalgui.tallying.recipe import Factor, Recipe
from evalgui.tallying.request import Request
from evalgui.tallying.score_edges import ScoreGrid

_PLAIN_NUMBER = r"^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?\z"
_PLAIN_COUNT = r"^[0-9]+\z"
_MOST_ODD_NUMBERS = 100_000
_MOST_FILTERED_VALUES = 1_000_000
_QUANTILE_ERROR = 1e-5
_NAN = float("nan")


def _somewhere(_row: int) -> Message:
    return Message("some_row", "one of its rows")


class SparkEngine:
    def __init__(self, frame: Any, name: str, request: Request) -> None:
        # Spark parses a column's name, so the user's are replaced before any is used.
        aliases = [f"column{index}" for index in range(len(frame.columns))]
        self._aliases = dict(zip(unique_names(frame.columns), aliases, strict=True))
        frame = frame.toDF(*aliases)
        for field in frame.schema.fields:
            if type(field.dataType).__name__ == "VectorUDT":
                frame = frame.withColumn(field.name, vector_to_array(sql.col(field.name)))
        self._frame = frame
        names = _needed(list(self._aliases), request)
        first = frame.select(*map(self._aliases.get, names)).limit(HEAD_ROWS).toArrow()
        self.head: Table = table_of(name, names, first.columns)
        self._prepared: Any = None
        self.rows_filtered = 0

    def survey(self, recipe: Recipe, estimate: bool, progress: Progress) -> pa.Table:
        progress(0)
        whole = self._frame
        self._frame = reduce(self._meeting, enumerate(recipe.where), whole)
        self._prepared = self._prepare(recipe)
        query = queries.survey(recipe, "{rows}", "xxhash64", estimate)
        found = self._run(query, recipe, None).limit(MOST_VALUES + 1).toArrow()
        if len(found) > MOST_VALUES:
            raise too_many_values(recipe.label, Use.LABEL)
        if recipe.where:
            if not len(found):
                raise no_rows_left(recipe.where)
            self.rows_filtered = whole.count() - sum(found["all_rows"].to_pylist())
        return found.set_column(0, "label", _as_text(found["label"], recipe.label, Use.LABEL))

    def quantiles(self, recipe: Recipe, levels: Floats, rows: int) -> list[Floats]:
        scores = _numbered("score", recipe)
        sample = self._prepared.select(*scores).dropna().sample(min(SAMPLED_SCORES / rows, 1.0), seed=0)
        return [np.array(found) for found in sample.approxQuantile(scores, levels.tolist(), _QUANTILE_ERROR)]

    def count(
        self, recipe: Recipe, grids: Sequence[ScoreGrid] | None, progress: Progress
    ) -> Generator[pa.Table]:
        progress(0)
        entries = self._run(queries.count(recipe, "{rows}", grids is not None), recipe, grids).toArrow()
        for index, name in enumerate((recipe.label, *recipe.segments), 1):
            entries = entries.set_column(
                index, entries.column_names[index], _as_text(entries[index], name, Use.SEGMENT)
            )
        progress(1)
        yield entries

    def _run(self, query: str, recipe: Recipe, grids: Sequence[ScoreGrid] | None) -> Any:
        """Run a query on the rows as `queries` describes them."""
        frame, scores, cell_names = self._prepared, _numbered("score", recipe), _numbered("cell", recipe)
        if grids:
            splits = [[-np.inf, *grid.edges.tolist(), np.inf] for grid in grids]
            cutter = Bucketizer(
                splitsArray=splits, inputCols=scores, outputCols=cell_names, handleInvalid="keep"
            )
            frame = cutter.transform(frame)
        unscored = reduce(or_, map(sql.isnan, scores))
        models = []
        for index, (score, cell) in enumerate(zip(scores, cell_names, strict=True)):
            value = sql.when(sql.isnan(score), None).when(unscored, _NAN).otherwise(sql.col(score))
            own = [sql.lit(index).alias("model"), value.alias("score")]
            if grids:
                group = sql.when(sql.isnan(score), NO_SCORE).when(unscored, NO_OTHER_SCORE)
                own.append(group.otherwise(sql.col(cell)).alias("cell"))
            models.append(sql.struct(*own))
        return frame.sparkSession.sql(query, rows=frame.select("*", sql.inline(sql.array(*models))))

    def _prepare(self, recipe: Recipe) -> Any:
        """The columns in use under the names of `queries`, with a score for each model: NaN if missing."""
        frame, columns = self._frame, [sql.col(self._aliases[recipe.label]).alias("label")]
        for alias, name in zip(queries.segment_aliases(len(recipe.segments)), recipe.segments, strict=True):
            cell = sql.col(self._aliases[name])
            if name in recipe.dated:
                cell = (
                    sql.regexp_replace(cell, dates._CLOCK, " ") if self._is_text(name) else sql.to_date(cell)
                )
            columns.append(cell.alias(alias))
        scores = zip(_numbered("score", recipe), recipe.roles.scores, strict=True)
        for wanted in (*(Factor(alias, name, Use.SCORE) for alias, name in scores), *recipe.factors):
            cell = sql.col(self._aliases[wanted.column])
            if wanted.use is Use.SCORE and wanted.column in recipe.positions:
                cell = sql.get(cell, recipe.positions[wanted.column])
            elif self._is_text(wanted.column):
                frame, cell = self._parsed(frame, wanted)
            columns.append(_sound(cell.cast("double"), wanted.use).alias(wanted.alias))
        return frame.select(*columns)

    def _meeting(self, frame: Any, numbered: tuple[int, Condition]) -> Any:
        """Keep the rows that meet a condition. Spark compares numbers; other values are judged here."""
        index, condition = numbered
        name = condition.column
        cell = sql.col(self._aliases[name])
        day = sql.regexp_replace(cell, dates._CLOCK, " ") if self._is_text(name) else cell
        column = ColumnKind(name, self.head.head[name], lambda: [self._values_of(day)])
        matcher = CellMatcher(condition, column)
        if matcher.bound is not None:
            if self._is_text(name):
                frame, cell = self._parsed(frame, Factor(f"filter{index}", name, Use.FILTER))
            number = cell.cast("double")
            return frame.where(COMPARE[condition.comparison](number, matcher.bound) & ~sql.isnan(number))
        if matcher.spans and not matcher.needs_clock:
            cell = sql.to_date(cell) if pa.types.is_timestamp(column.sample.type) else day
        if len(values := self._values_of(cell)) > _MOST_FILTERED_VALUES:
            raise InputError(
                "too_many_to_filter",
                "Column {column} has too many different values for this condition in Spark; give a range of "
                "numbers or days, or use the default engine.",
                option="--where",
                column=quoted(name),
            )
        meeting = values.filter(buffers.flag_array(matcher.meets(values, _somewhere)))
        if error := matcher.unknown_value():
            raise error
        known = frame.sparkSession.createDataFrame(pa.table({"meeting": meeting}))
        return frame.join(sql.broadcast(known), cell.eqNullSafe(sql.col("meeting")), "left_semi")

    def _values_of(self, cell: Any) -> pa.Array:
        return buffers.whole(
            self._frame.select(cell).distinct().limit(_MOST_FILTERED_VALUES + 1).toArrow()[0]
        )

    def _is_text(self, name: str) -> bool:
        kind = self._frame.schema[self._aliases[name]].dataType
        return isinstance(kind, types.StringType | types.VarcharType | types.CharType)

    def _parsed(self, frame: Any, wanted: Factor) -> tuple[Any, Any]:
        """Spark reads plain numbers. The other spellings, such as NA or 7%, are few, and are read here."""
        cell = sql.col(self._aliases[wanted.column])
        plain = cell.rlike(_PLAIN_COUNT if wanted.use is Use.COUNT else _PLAIN_NUMBER)
        odd = self._distinct(cell, ~plain, wanted)
        if any("," in text for text in odd.to_pylist()):
            # Beside 1.234,5 the plain 1.000 is a thousand.
            plain = plain & ~cell.rlike(r"^[+-]?[1-9][0-9]{0,2}\.[0-9]{3}\z")
            odd = self._distinct(cell, ~plain, wanted)
        parsed = sql.when(plain, cell.try_cast("double"))
        if not len(odd):
            return frame, parsed
        origin = CellSource(wanted.column, _somewhere, wanted.use)
        values = cells.numbers(odd, self.head.head[wanted.column], origin, self.head.place)
        text, number = f"{wanted.alias}_text", f"{wanted.alias}_number"
        known = frame.sparkSession.createDataFrame(pa.table({text: odd, number: values}))
        return frame.join(sql.broadcast(known), cell == sql.col(text), "left"), parsed.otherwise(
            sql.col(number)
        )

    def _distinct(self, cell: Any, condition: Any, wanted: Factor) -> pa.ChunkedArray:
        found = self._frame.where(condition).select(cell).distinct().limit(_MOST_ODD_NUMBERS + 1).toArrow()[0]
        if len(found) > _MOST_ODD_NUMBERS:
            raise InputError(
                "not_plain_numbers",
                "Spark needs plain numbers such as 0.25 in column {column}, not {value}; rewrite them, or "
                "use the default engine.",
                option=wanted.use.flag,
                column=quoted(wanted.column),
                value=quoted(found[0].as_py()),
            )
        return found


def _needed(names: list[str], request: Request) -> list[str]:
    """The columns to fetch from the cluster: all of them, unless every role is given."""
    roles = request.roles
    costs = columns_of(request.costs.values(), names)
    asked = (
        *roles.labels,
        *roles.scores,
        roles.count,
        roles.weight,
        *request.segments,
        *request.amounts,
        *costs,
        *(condition.column for condition in roles.where),
    )
    keys = {class_key(name) for name in asked if name}
    is_settled = roles.labels and roles.scores and keys <= set(map(class_key, names))
    # A list of classes gives the order of a list of scores.
    return [
        name for name in names if not is_settled or class_key(name) in keys or _CLASS_LIST.fullmatch(name)
    ]


def _numbered(prefix: str, recipe: Recipe) -> list[str]:
    return [f"{prefix}{index}" for index in range(len(recipe.roles.scores))]


def _sound(number: Any, use: Use) -> Any:
    if use is Use.SCORE:
        return sql.when(number == 0, 0.0).otherwise(sql.coalesce(number, sql.lit(_NAN)))  # no negative zero
    sound = sql.abs(number) < float("inf")  # in Spark, NaN is above infinity
    if use is not Use.AMOUNT:
        sound &= number >= 0
    if use is Use.COUNT:
        sound &= number == sql.rint(number)
    return sql.when(sound, number).otherwise(_NAN)


def _as_text(column: pa.ChunkedArray, name: str, use: Use) -> pa.Array:
    spellings = Spellings(name, use)
    codes = spellings.codes(column)
    return spellings.texts(codes)
