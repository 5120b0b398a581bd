"""The embedded engine. The usual readers supply the rows, so that cells mean the same; DuckDB counts."""

from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from functools import partial, reduce

import numpy as np
import pyarrow as pa

from evalgui.core.arrays import Floats
from evalgui.progress import Progress
from evalgui.tables import buffers, dates
from evalgui.tables.buffers import Column
from evalgui.tables.column_use import Use
from evalgui.tables.values import CellSource
from evalgui.tables.vectors import to_vectors
from evalgui.tallying import cells, queries
from evalgui.tallying.batch_filter import BatchFilter
from evalgui.tallying.cells import Spellings
from evalgui.tallying.database import STREAM, Database
from evalgui.tallying.engine import NO_OTHER_SCORE, NO_SCORE, SAMPLED_SCORES
from evalgui.tallying.recipe import Factor, Recipe
from evalgui.tallying.score_edges import ScoreGrid
from evalgui.tallying.sources import Batch, Files


class SpacedScores:
    """Evenly spaced scores of a stream whose length is not known."""

    def __init__(self) -> None:
        self._parts: list[Floats] = []
        self._stride, self._skip, self._size = 1, 0, 0

    def add(self, scores: Floats) -> None:
        self._parts.append(scores[self._skip :: self._stride].copy())
        self._skip = (self._skip - len(scores)) % self._stride
        self._size += len(self._parts[-1])
        if self._size > 2 * SAMPLED_SCORES:
            self._parts = [np.concatenate(self._parts)[::2].copy()]
            self._stride, self._size = 2 * self._stride, len(self._parts[0])

    def quantiles(self, levels: Floats) -> Floats:
        scores = np.sort(np.concatenate(self._parts))
        return scores[(levels * (len(scores) - 1)).round().astype(np.intp)]


class DuckDBEngine:
    _filter: BatchFilter  # made by the survey

    def __init__(self, files: Files, database: Database) -> None:
        self.head, self._files, self._database = files.head, files, database
        self._samples: list[SpacedScores] = []
        self.rows_filtered = 0

    def survey(self, recipe: Recipe, estimate: bool, progress: Progress) -> pa.Table:
        self._samples = [SpacedScores() for _model in recipe.roles.scores]
        self._filter = BatchFilter(self._files, recipe.where, progress)
        rows = _RowStream(self._files, self._filter, recipe, None, self._samples)
        query = queries.survey(recipe, STREAM, "hash", estimate)
        found = pa.concat_tables(self._database.run(query, rows.stream, progress))
        self.rows_filtered = self._filter.removed
        return found.set_column(0, "label", rows.spellings[0].texts(found["label"]))

    def quantiles(self, recipe: Recipe, levels: Floats, rows: int) -> list[Floats]:
        return [sample.quantiles(levels) for sample in self._samples]

    def count(
        self, recipe: Recipe, grids: Sequence[ScoreGrid] | None, progress: Progress
    ) -> Generator[pa.Table]:
        rows = _RowStream(self._files, self._filter, recipe, grids, [])
        query = queries.count(recipe, STREAM, grids is not None)
        with closing(self._database.run(query, rows.stream, progress)) as parts:
            yield from map(partial(with_texts, rows.spellings), parts)


def with_texts(spellings: Sequence[Spellings], entries: pa.Table) -> pa.Table:
    """Turn the codes of the label and the segments, which follow the model's column, back into text."""
    for index, spelt in enumerate(spellings, 1):
        entries = entries.set_column(index, entries.column_names[index], spelt.texts(entries[index]))
    return entries


class _RowStream:
    """Streams the rows of the files with the columns that `queries` describes."""

    def __init__(
        self,
        files: Files,
        rows: BatchFilter,
        recipe: Recipe,
        grids: Sequence[ScoreGrid] | None,
        samples: Sequence[SpacedScores],
    ) -> None:
        self._files, self._recipe, self._grids, self._samples = files, recipe, grids, samples
        self._filter = rows
        self.spellings = [Spellings(recipe.label, Use.LABEL)]
        self.spellings += [Spellings(name, Use.SEGMENT) for name in recipe.segments]

    def stream(self, progress: Progress) -> Generator[pa.RecordBatch]:
        recipe = self._recipe
        written = [recipe.label, *recipe.segments, *filter(None, [recipe.roles.count]), *self._filter.written]
        numeric = [*recipe.roles.scores, *(one.column for one in recipe.factors), *self._filter.columns]
        names = list(dict.fromkeys([*written, *numeric]))
        with closing(self._files.batches(names, set(names) - set(written), progress)) as batches:
            for batch in self._filter.kept_of(batches):
                yield from self._for_each_model(batch)

    def _for_each_model(self, batch: Batch) -> Iterator[pa.RecordBatch]:
        recipe = self._recipe
        texts = [batch.cells[recipe.label], *(self._segment(batch, name) for name in recipe.segments)]
        aliases = ["label", *queries.segment_aliases(len(recipe.segments))]
        shared: dict[str, Column] = {
            alias: spelt.codes(text)
            for alias, spelt, text in zip(aliases, self.spellings, texts, strict=True)
        }
        shared |= {factor.alias: _factor(batch, factor) for factor in recipe.factors}
        models = [self._scores(batch, name) for name in recipe.roles.scores]
        gaps = [np.isnan(scores) for scores in models]
        unscored = reduce(np.logical_or, gaps)
        has_gaps = unscored.any()
        for index, (scores, gap) in enumerate(zip(models, gaps, strict=True)):
            own = {"model": np.full(len(scores), index, np.int32), "score": scores}
            if has_gaps:
                own["score"] = pa.array(np.where(unscored, np.nan, scores), mask=gap)
            if self._samples:
                self._samples[index].add(scores[~unscored] if has_gaps else scores)
            if self._grids:
                own["cell"] = found = self._grids[index].cells(scores)
                if has_gaps:
                    found[unscored], found[gap] = NO_OTHER_SCORE, NO_SCORE
            yield pa.record_batch(own | shared)

    def _segment(self, batch: Batch, name: str) -> Column:
        if name not in self._recipe.dated:
            return batch.cells[name]
        return dates.clock_remover(self._files.head.head[name])(buffers.decoded(batch.cells[name]))

    def _scores(self, batch: Batch, name: str) -> Floats:
        if name in self._recipe.positions:
            vectors = to_vectors(batch.cells[name], CellSource(name, batch.place, Use.SCORE))
            return vectors.values[self._recipe.positions[name]] + 0.0
        return _numbers(batch, name, Use.SCORE) + 0.0  # which leaves no negative zero


def _numbers(batch: Batch, name: str, use: Use) -> Floats:
    origin = CellSource(name, batch.place, use)
    return cells.numbers(batch.cells[name], batch.first_cells(name), origin, batch.place_in_file)


def _factor(batch: Batch, factor: Factor) -> Floats:
    values = _numbers(batch, factor.column, factor.use)
    sound = np.isfinite(values)
    if factor.use is not Use.AMOUNT:
        sound &= values >= 0
    if factor.use is Use.COUNT:
        sound &= values == np.floor(values)
    return values if sound.all() else np.where(sound, values, np.nan)
