"""Each layout gets one offer that mends it, and an ordinary file gets none."""

import numpy as np
import pandas as pd
import pytest

from evalgui.analysis.analysing import analyse
from evalgui.analysis.samples import SAMPLES
from evalgui.views.notices import data_notices
from tests.running import analysed
from tests.stacked_examples import cases, in_folds, in_sets, repeated, two_models, two_tasks

CODES = {"mixed_sets", "stacked_rows", "repeated_folds"}
RANDOM = np.random.default_rng(0)


@pytest.fixture
def opened(tmp_path):
    def of(rows, **options):
        rows.to_csv(tmp_path / "in.csv", index=False)
        return analysed(tmp_path / "in.csv", label="label", score="score", **options)

    return of


def codes(analysis):
    return [notice.message.code for notice in data_notices(analysis)]


def repaired(analysis):
    (notice,) = data_notices(analysis)
    return analyse(notice.repair(analysis.choices), analysis)


@pytest.mark.parametrize(
    ("rows", "chosen", "shown"),
    [
        (in_sets("train", "test"), "train", "test"),
        (in_sets("Training set", "val", "TEST"), "val", "TEST"),
        (in_sets("derivation", "validation", column="group"), "derivation", "validation"),
        (in_sets("训练集", "测试集", column="来源"), "训练集", "测试集"),
        (in_sets("train", "2024", column="dataset"), "train", "2024"),
        (in_sets("1", "0", column="is_train"), "1", "0"),
        (pd.concat([cases(2500).assign(x="train")[120:], cases().assign(x="test")]), "train", "test"),
    ],
)
def test_mixed_sets(opened, rows, chosen, shown):
    before = opened(rows)
    after = repaired(before)
    assert (codes(before), codes(after)) == (["mixed_sets"], [])
    assert (after.sets.chosen, after.sets.in_view) == (chosen, shown)


@pytest.mark.parametrize("column", ["model", ".config", "mtry", "模型"])
def test_stacked_models(opened, column):
    before = opened(two_models(column=column))
    after = repaired(before)
    assert (codes(before), codes(after)) == (["stacked_rows"], [])
    assert list(after.targets) == ["forest", "net"]


def test_a_second_block_is_found_beyond_the_first_rows(opened):
    assert repaired(opened(two_models(cases(2500)))).predictions.size == 2500


@pytest.mark.parametrize(
    ("rows", "column", "then"),
    [
        (two_tasks(), "task", ["possible_clusters"]),
        (two_tasks().rename(columns={"task": "target_gene"}), "target_gene", ["possible_clusters"]),
        (two_models().drop(columns="patient_id"), "model", []),
    ],
)
def test_what_cannot_be_paired_becomes_segments(opened, rows, column, then):
    before = opened(rows)
    after = repaired(before)
    assert (codes(before), codes(after), after.choices.split.column) == (["stacked_rows"], then, column)


def in_two_columns(rows):
    return rows.assign(repeat=rows.fold.str[-1], fold=rows.fold.str[4])


@pytest.mark.parametrize("rows", [repeated(), in_two_columns(repeated())])
def test_repeated_folds(opened, rows):
    before = opened(rows, threshold=0.3)
    after = repaired(before)
    assert (codes(before), codes(after)) == (["repeated_folds"], [])
    assert "“patient_id” is there 3 times" in str(data_notices(before)[0].message)
    assert (after.choices.roles.cluster, after.choices.roles.folds) == ("patient_id", "fold")
    assert after.outcome.threshold == 0.3


def test_a_repeated_grid_is_mended_in_two_steps(opened):
    models = repaired(opened(two_models(repeated())))
    assert (list(models.targets), codes(models)) == (["forest", "net"], ["repeated_folds"])
    assert codes(repaired(models)) == []


@pytest.mark.parametrize(
    ("rows", "where"),
    [
        (in_sets("train", "test"), "split=test"),
        (in_sets("train", "val", "test"), "split!=train"),
        (two_models(), "model=net"),
        (two_tasks(), "task=G2"),
        (in_two_columns(repeated()), "repeat=2"),
    ],
)
def test_a_filter_mends_it_too(opened, rows, where):
    assert codes(opened(rows, where=where)) == []


def visits(**columns):
    rows = pd.concat([cases(60)] * 4, ignore_index=True)
    return rows.assign(score=RANDOM.uniform(size=240) + rows.label / 4, **columns)


ORDINARY = {
    "plain folds": in_folds(),
    "a way to travel": in_sets("train", "bus", column="mode"),
    "test accounts": in_sets("live", "test", column="account"),
    "each case on one device": in_sets("X1", "X2", column="model"),
    "a phone's model, and no ID": cases()
    .assign(model=RANDOM.choice(["A", "B"], 120))
    .drop(columns="patient_id"),
    "visits": visits(visit=np.repeat([1, 2, 3, 4], 60)),
    "eyes": visits(eye=np.repeat(["left", "right"], 120)),
    "a trait by chance": visits(
        category=RANDOM.choice(["a", "b"], 240), model=RANDOM.choice(["x", "y"], 240)
    ),
    "folds of whole patients": in_folds(visits()),
    "a number that starts anew in each fold": in_folds()
    .assign(row=np.arange(120) // 5)
    .drop(columns="patient_id"),
}


@pytest.mark.parametrize("name", ORDINARY)
def test_an_ordinary_file_is_left_alone(opened, name):
    found = codes(opened(ORDINARY[name]))
    assert not CODES.intersection(found)
    assert ("possible_clusters" in found) == (len(ORDINARY[name]) == 240)


@pytest.mark.parametrize("key", SAMPLES)
def test_the_samples_are_left_alone(key):
    assert not CODES.intersection(codes(analyse(SAMPLES[key].choices())))
