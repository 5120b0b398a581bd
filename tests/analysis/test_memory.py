"""Work that will not fit is refused beforehand, by estimates that are near what the work then takes."""

import tracemalloc
from dataclasses import replace
from itertools import product

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from evalgui.analysis.analysing import analyse
from evalgui.analysis.choice_parts.split import Split
from evalgui.analysis.options import Options
from evalgui.analysis.segments.results import segment_results
from evalgui.messages import InputError
from evalgui.predictions.conditions import parse_condition
from evalgui.tables import limits, memory
from evalgui.tables.table import FileSource

ROWS = 1_000_000


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    random, path = np.random.default_rng(0), tmp_path_factory.mktemp("memory") / "in.parquet"
    shop = (random.random(ROWS) < 0.9).astype(np.int8)
    columns = {"label": random.random(ROWS) < 0.1, "score": random.random(ROWS), "shop": shop}
    pq.write_table(pa.table(columns | {"share": 1 + random.random(ROWS)}), path)
    return path


@pytest.fixture
def opened(path, monkeypatch):
    monkeypatch.setattr(limits, "MANY_ROWS", 0)
    monkeypatch.setattr(limits, "LARGEST_CELL_CACHE", 0)
    monkeypatch.setattr(memory, "_ALWAYS_TRIED", 0)
    monkeypatch.setattr("evalgui.analysis.subsets.partition._MOST_COPIED", 0)
    return lambda **more: analyse(Options(label="label", score="score", **more).choices(FileSource(path)))


def filtering(analysis):
    return analyse(analysis.choices.with_filter([parse_condition("shop=1")]), analysis).target.subject.sample


def weighting(analysis):
    roles = replace(analysis.choices.roles, weight="share")
    return analyse(replace(analysis.choices, roles=roles), analysis).target.subject.sample


def splitting(analysis):
    return segment_results(analyse(replace(analysis.choices, split=Split("shop")), analysis), "score")


def focusing(analysis):
    choices = replace(analysis.choices, split=Split("shop"), segment="1")
    return analyse(choices, analysis).target.subject.sample


def peak_of(work, analysis):
    tracemalloc.start()
    try:
        work(analysis)
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(
    ("work", "weight"), [(weighting, None), *product((filtering, splitting, focusing), (None, "share"))]
)
def test_work_is_refused_only_where_it_would_not_fit(opened, monkeypatch, work, weight):
    measured, roomy, cramped = (opened(weight=weight) for _copy in range(3))
    assert measured.target.subject.sample  # which the window has by then
    peak = peak_of(work, measured)
    monkeypatch.setattr(memory, "available", lambda: peak)
    work(roomy)
    monkeypatch.setattr(memory, "available", lambda: 0.5 * peak)
    with pytest.raises(InputError, match="GB is free"):
        work(cramped)
    assert cramped.target.areas.roc_auc == measured.target.areas.roc_auc
