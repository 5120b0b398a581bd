"""A request becomes a tally: a survey of all rows first, and then the count."""

import importlib.util
import uuid
import warnings
from collections.abc import Generator, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path

import numpy as np
import pyarrow as pa

from evalgui.messages import N_, InputError, Message, quoted
from evalgui.predictions.columns import Columns
from evalgui.predictions.predictions import unknown_target
from evalgui.predictions.reading import Reading
from evalgui.predictions.tally_loading import TallyClasses
from evalgui.predictions.weights import no_weight
from evalgui.progress import Progress, stage, unwatched
from evalgui.tables import buffers
from evalgui.tables.column_use import Use
from evalgui.tables.multiples import find_multiple
from evalgui.tables.places import refuse_overwriting
from evalgui.tables.table import Table
from evalgui.tables.tally_format import Description, description_of
from evalgui.tables.tally_table import numbers_in
from evalgui.tallying import queries, score_edges
from evalgui.tallying.cells import MOST_VALUES, too_many_values
from evalgui.tallying.engine import Engine
from evalgui.tallying.recipe import Recipe, recipe_for
from evalgui.tallying.request import MOST_ENTRIES, USUAL_GROUPS, Request
from evalgui.tallying.sources import Files, find_paths

_FAULTS = {
    Use.COUNT: N_("Column {column} is empty, negative or not a whole number in some rows; correct them."),
    Use.WEIGHT: N_("Column {column} is empty, negative or infinite in some rows; correct them."),
    Use.AMOUNT: N_("Column {column} is empty or infinite in some rows; correct them."),
}


@dataclass(frozen=True)
class CountedTally:
    description: Description
    entries: Generator[pa.Table]  # counted already, and waiting to be written
    doubts: Sequence[Message] = ()
    notices: Sequence[Message] = ()


@contextmanager
def counting(request: Request, output: Path, progress: Progress) -> Iterator[CountedTally]:
    """Count the sources. The engine and its temporary files last as long as the context."""
    with ExitStack() as stack:
        if request.engine == "spark":
            counted = _count(_spark(request, output, stack), request, progress)
        else:
            counted = _count_here(request, output, stack, progress)
        description, parts = counted.description, stack.enter_context(closing(counted.entries))
        models = pa.array(description.scores)
        named = (
            part.set_column(0, "model", models.take(part[0])).rename_columns(description.schema.names)
            for part in chain([next(parts)], parts)
        )
        yield replace(counted, entries=named)


def _spark(request: Request, output: Path, stack: ExitStack) -> Engine:
    if importlib.util.find_spec("pyspark") is None:
        raise InputError(
            "no_spark", "Spark is not installed; install evalgui[spark] with pip, or use the default engine."
        )
    stack.enter_context(warnings.catch_warnings())
    warnings.filterwarnings("ignore", "PySpark does not yet fully support pandas")  # only Arrow is used
    from evalgui.tallying.spark_engine import SparkEngine
    from evalgui.tallying.spark_sources import spark_frame

    return SparkEngine(*stack.enter_context(spark_frame(request, output)), request)


def _count_here(request: Request, output: Path, stack: ExitStack, progress: Progress) -> CountedTally:
    from evalgui.tallying.combining import combined, common_description
    from evalgui.tallying.database import database
    from evalgui.tallying.duckdb_engine import DuckDBEngine

    paths = find_paths(request.sources)
    refuse_overwriting(output, paths)
    duckdb = stack.enter_context(database(request))
    tallies = {}
    for path in paths:
        if (found := description_of(path)) is None:
            return _count(DuckDBEngine(Files(paths, request), duckdb), request, progress)
        tallies[path] = found
    description = common_description(tallies, request)
    return CountedTally(description, combined(paths, description, request.groups, duckdb, progress))


def _count(engine: Engine, request: Request, progress: Progress) -> CountedTally:
    head = engine.head
    recipe = recipe_for(head, request)
    lower = _lower_is_positive(head, recipe, request)
    estimate = request.groups is None and request.if_too_many != "keep"
    survey = engine.survey(recipe, estimate, stage(progress, 0, 0.4))
    classes = _checked(head, recipe, survey)
    groups, entries = request.groups, int(numbers_in(survey, "entries").sum())
    if entries > MOST_ENTRIES:
        if request.if_too_many == "refuse":
            raise InputError(
                "too_many_scores",
                "Almost all scores are different, so an exact tally would have about {entries:,} entries. "
                "Group close scores, with the smallest groups at the two ends: the counts stay exact at "
                "every threshold offered, and AUC gets bounds. Or ask for an exact tally.",
                option="--coarsen, --exact",
                entries=round(entries, 2 - len(str(entries))),
            )
        groups = USUAL_GROUPS
    grids = None
    if groups:
        scored = int(numbers_in(survey, "scored_rows").sum())
        grids = list(
            map(score_edges.ScoreGrid.around, engine.quantiles(recipe, score_edges.levels(groups), scored))
        )
    roles = recipe.roles
    costs = {
        cell: str(find_multiple(head, cost)) if isinstance(cost, str) else cost
        for cell, cost in request.costs.items()
    }
    description = Description(
        label=recipe.label,
        scores=roles.scores,
        positive=classes.names[1],
        classes=recipe.classes,
        other_classes=roles.other_classes,
        count=roles.count,
        weight=roles.weight,
        segments=recipe.segments,
        amounts=recipe.amounts,
        lower_is_positive=lower,
        costs=costs,
        parts=(uuid.uuid4().hex,),
        positives=classes.roles.positives if classes.roles.groups_classes else (),
        negatives=classes.roles.negatives,
        where=tuple(map(str, recipe.where)),
        rows_filtered=engine.rows_filtered,
    )
    notices = [] if recipe.classes else [one.message for one in classes.findings]
    counted = engine.count(recipe, grids, stage(progress, 0.4, 1))
    return CountedTally(description, counted, recipe.doubts, notices)


def _lower_is_positive(head: Table, recipe: Recipe, request: Request) -> tuple[str, ...]:
    scores, lower = recipe.roles.scores, request.lower_is_positive
    if isinstance(lower, bool):
        return scores if lower else ()
    named = {head.find(name, Use.REVERSED_SCORE) for name in lower}
    for name in named.difference(scores):
        raise unknown_target(name, scores, Use.REVERSED_SCORE.flag)
    return tuple(name for name in scores if name in named)


def _checked(head: Table, recipe: Recipe, survey: pa.Table) -> TallyClasses:
    """Raise now, before the long count, whatever would keep the tally from opening."""
    for name, alias in zip(recipe.segments, queries.segment_aliases(len(recipe.segments)), strict=True):
        if numbers_in(survey, alias).max() > 1.5 * MOST_VALUES:  # the estimate is rough
            raise too_many_values(name, Use.SEGMENT)
    scored, rows = (buffers.integers(survey[name]) for name in ("scored_rows", "all_rows"))
    # Each label is there twice: first with its scored rows, then with the others.
    labels, sizes = pa.chunked_array(survey["label"].chunks * 2), np.append(scored, rows - scored)
    unscored = np.arange(2 * len(rows)) >= len(rows)
    reading = Reading(Columns(head, unwatched), recipe.roles)
    classes = TallyClasses(reading, labels, sizes, unscored, recipe.roles.scores)
    used = classes.used[: len(rows)] & (scored > 0)
    for factor in recipe.factors:
        if np.isnan(numbers_in(survey, factor.alias)[used]).any():
            raise InputError(
                "unsound_number", _FAULTS[factor.use], option=factor.use.flag, column=quoted(factor.column)
            )
    if not numbers_in(survey, "total_weight")[used].any():
        roles = recipe.roles
        raise no_weight(roles.weight or roles.count, Use.WEIGHT if roles.weight else Use.COUNT)
    return classes
