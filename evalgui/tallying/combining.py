"""Several tallies, such as one a day, become one."""

from collections import Counter
from collections.abc import Callable, Generator, Hashable, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from evalgui.core.arrays import Floats, Numbers
from evalgui.core.coarse import Groups
from evalgui.messages import N_, InputError, Message
from evalgui.predictions.column_roles import Roles
from evalgui.predictions.conditions import filter_key, parse_condition
from evalgui.predictions.roles.conventions import counterparts
from evalgui.progress import Progress, stage
from evalgui.tables import buffers, tally_format
from evalgui.tables.access import reading
from evalgui.tables.column_use import Use
from evalgui.tables.tally_format import HIGHEST, LABEL, MODEL, ROWS, SCORE, Description
from evalgui.tables.tally_table import numbers_in
from evalgui.tallying import queries, score_edges
from evalgui.tallying.cells import Spellings
from evalgui.tallying.database import STREAM, Database
from evalgui.tallying.duckdb_engine import SpacedScores, with_texts
from evalgui.tallying.request import Request

Cutter = Callable[[Floats], Numbers]  # gives one model's scores the same value where they share a group

_BATCH_ROWS = 2**18
_MUST_AGREE = {
    "label": N_("the true class"),
    "scores": N_("the scores"),
    "classes": N_("the classes"),
    "count": N_("the count"),
    "weight": N_("the weight"),
    "segments": N_("the segments"),
    "amounts": N_("the amounts"),
    "lower_is_positive": N_("the direction of the scores"),
}


def _are_same_classes(one: Sequence[str], other: Sequence[str]) -> bool:
    return len(one) == len(other) and None not in counterparts(one, other)


def _filter_of(description: Description) -> set[Hashable]:
    return {filter_key(parse_condition(text)) for text in description.where}


def common_description(tallies: dict[Path, Description], request: Request) -> Description:
    asked = (request.lower_is_positive, request.costs, request.amounts, request.segments)
    if request.roles.where:
        raise InputError(
            "filter_of_tallies",
            "Tallies are combined whole; give the filter when you make them or when you open the result.",
            option="--where",
        )
    if request.roles != Roles() or any(asked):
        raise InputError(
            "roles_of_tallies",
            "Tallies are combined with the columns that they already have; do not give other columns.",
        )
    (first_path, first), *others = tallies.items()

    def compared(description: Description, name: str) -> object:
        value = getattr(description, name)
        return set(value) if isinstance(value, tuple) and not description.classes else value

    for path, other in others:
        differing = [
            words for name, words in _MUST_AGREE.items() if compared(first, name) != compared(other, name)
        ]
        if not _are_same_classes(other.positive_classes, first.positive_classes) and not first.classes:
            differing.append(N_("the positive class"))
        if not _are_same_classes(other.negatives, first.negatives):
            differing.append(N_("the negative classes"))
        if _filter_of(other) != _filter_of(first):
            differing.append(N_("the filter"))
        if differing:
            raise InputError(
                "tallies_differ",
                "{file} and {first} differ in {what}; only tallies of the same columns can be combined.",
                file=path.name,
                first=first_path.name,
                what=Message("role", differing[0]),
            )
    parts = Counter(part for description in tallies.values() for part in description.parts)
    for part in (part for part, times in parts.items() if times > 1):
        one, another, *_more = (path.name for path, found in tallies.items() if part in found.parts)
        raise InputError(
            "counted_twice",
            "{first} and {second} hold the same counts, which would be added twice; leave one out.",
            first=one,
            second=another,
        )
    # Where the days' rules for further classes differ, all rows together decide.
    rules = {description.other_classes for description in tallies.values()}
    rule = rules.pop() if len(rules) == 1 else None
    removed = sum(description.rows_filtered for description in tallies.values())
    return replace(first, parts=tuple(parts), other_classes=rule, rows_filtered=removed)


def combined(
    paths: Sequence[Path],
    description: Description,
    groups: int | None,
    database: Database,
    progress: Progress,
) -> Generator[pa.Table]:
    cutters = _cutters(paths, description, groups, stage(progress, 0, 0.3))
    spellings = [Spellings(name, Use.SEGMENT) for name in (description.label, *description.segments)]
    weight_at = bool(description.count) + bool(description.weight)
    query = queries.add_up(STREAM, len(description.segments), len(description.sums), weight_at)
    stream = partial(_stream, paths, description, cutters, spellings)
    with closing(database.run(query, stream, stage(progress, 0.3, 1))) as parts:
        yield from map(partial(with_texts, spellings), parts)


def _entries(paths: Sequence[Path], description: Description, progress: Progress) -> Generator[pa.Table]:
    """Yield the tallies' entries, with the model as a number and the highest score filled in."""
    for index, path in enumerate(paths):
        with reading(path.name), pa.OSFile(str(path)) as file:
            parquet = pq.ParquetFile(file, page_checksum_verification=True)
            for batch in parquet.iter_batches(_BATCH_ROWS, columns=description.schema.names):
                progress(index / len(paths))
                found = dict(zip(batch.schema.names, batch.columns, strict=True))
                found[MODEL] = pc.index_in(found[MODEL], pa.array(description.scores))
                found[HIGHEST] = pc.coalesce(found[HIGHEST], found[SCORE])
                yield pa.table(found)


def _ranges(entries: pa.Table, model: int) -> tuple[Floats, Floats]:
    lows, highs = numbers_in(entries, SCORE), numbers_in(entries, HIGHEST)
    own = (buffers.integers(entries[MODEL]) == model) & ~np.isnan(lows)
    return lows[own], highs[own]


def _cutters(
    paths: Sequence[Path], description: Description, groups: int | None, progress: Progress
) -> list[Cutter]:
    models = range(len(description.scores))
    samples = [SpacedScores() for _model in models]
    merged = [Groups(np.array([np.inf]), np.array([np.inf])) for _model in models]  # never empty
    for entries in _entries(paths, description, progress):
        for model in models:
            lows, highs = _ranges(entries, model)
            samples[model].add(lows)
            wide, known = highs > lows, merged[model]
            lows, highs = np.append(known.lows, lows[wide]), np.append(known.highs, highs[wide])
            merged[model] = Groups.covering(lows, highs)
    if groups:
        return [
            score_edges.ScoreGrid.around(sample.quantiles(score_edges.levels(groups))).cells
            for sample in samples
        ]
    return [partial(_start_of_group, found) for found in merged]


def _start_of_group(groups: Groups, scores: Floats) -> Floats:
    """Replace each score by the lowest of its group. A score that is in no group stays exact."""
    lows, highs = groups.ends(scores), groups.ends(scores, highest=True)
    return np.where((lows <= scores) & (scores <= highs), lows, scores)


def _stream(
    paths: Sequence[Path],
    description: Description,
    cutters: Sequence[Cutter],
    spellings: Sequence[Spellings],
    progress: Progress,
) -> Generator[pa.RecordBatch]:
    texts = [LABEL, *map(tally_format.segment_column, description.segments)]
    aliases = ["label", *queries.segment_aliases(len(description.segments))]
    for entries in _entries(paths, description, progress):
        found = {"model": entries[MODEL], "score": entries[SCORE], "highest": entries[HIGHEST]}
        for alias, spelt, name in zip(aliases, spellings, texts, strict=True):
            found[alias] = spelt.codes(entries[name])
        found |= {f"sum{index}": entries[name] for index, name in enumerate([ROWS, *description.sums])}
        yield from pa.table(found | {"cell": _cells(entries, cutters)}).to_batches()


def _cells(entries: pa.Table, cutters: Sequence[Cutter]) -> pa.Array:
    """The group of each entry's score. It is null or NaN where the score is."""
    cells = numbers_in(entries, SCORE).copy()
    models = buffers.integers(entries[MODEL])
    for model, cut in enumerate(cutters):
        own = (models == model) & ~np.isnan(cells)
        cells[own] = cut(cells[own])
    return pa.array(cells, mask=buffers.flags(entries[SCORE].is_null()))
