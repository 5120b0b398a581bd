"""Coarsened scores never give a wrong count, and the bounds on the areas hold."""

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from sklearn.metrics import average_precision_score, roc_auc_score

from evalgui.analysis.number_text import threshold_text
from evalgui.core.coarse import area_bounds
from evalgui.tallying.score_edges import ScoreGrid, levels
from tests.running import analysed, cells
from tests.tallying.reports import report, saved

ODD = [-np.inf, -1.7e308, -1.0, -5e-324, 0.0, 5e-324, 0.5, np.nextafter(0.5, 1), 1.0, 1.7e308, np.inf]
SHAPES = {
    "probabilities": lambda z: 1 / (1 + np.exp(-4 * z)),
    "margins": lambda z: z,
    "points": lambda z: 600 + 40 * z,
    "mostly zero": lambda z: np.maximum(z - 1, 0),
    "infinite": lambda z: np.where(abs(z) > 2.5, np.inf * z, z),
}


def rows_of(shape, size=2000, seed=0):
    random = np.random.default_rng(seed)
    labels = random.random(size) < 0.2
    return labels, SHAPES[shape](random.normal(size=size) + labels)


@pytest.mark.parametrize("shape", SHAPES)
def test_the_quick_lookup_agrees_with_a_search(shape):
    _labels, scores = rows_of(shape, 50_000)
    for grid in (
        ScoreGrid.around(np.quantile(scores, levels(500), method="lower")),
        ScoreGrid.around(np.array(ODD * 2)),
    ):
        with np.errstate(over="ignore"):
            probes = np.concatenate([scores, ODD, grid.edges, np.nextafter(grid.edges, -np.inf)]) + 0.0
        assert np.array_equal(grid.cells(probes), grid.edges.searchsorted(probes, "right"))


@pytest.mark.parametrize("shape", ["probabilities", "margins", "points"])
def test_groups_are_finest_in_both_tails(shape):
    _labels, scores = rows_of(shape, 200_000)
    sizes = np.bincount(ScoreGrid.around(np.quantile(scores, levels(200), method="lower")).cells(scores))
    sizes = sizes[sizes > 0]
    assert max(*sizes[:3], *sizes[-3:]) < np.median(sizes) / 5


def assert_exact(tally, labels, scores, lower):
    analysis = analysed(tally, lower_is_positive=lower)
    ranking = analysis.outcome.target.ranking
    for asked in [*np.quantile(scores, np.linspace(0, 1, 60), method="lower"), 0.5, 0.0]:
        outcome = analysis.with_thresholds(analysis.choices.with_threshold(float(asked))).outcome
        shown = threshold_text(outcome.threshold, ranking)
        for threshold in (outcome.threshold, np.nan if shown == "none" else float(shown)):
            flagged = scores <= threshold if lower else scores >= threshold
            assert cells(outcome.counts)[:2] == ((flagged & labels).sum(), (flagged & ~labels).sum())
    ranks = np.unique(-scores if lower else scores, return_inverse=True)[1]
    bounds = area_bounds(ranking)
    for key, area in (("roc_auc", roc_auc_score), ("average_precision", average_precision_score)):
        low, high = bounds[key]
        assert low <= area(labels, ranks) <= high
        assert low <= getattr(analysis.outcome.target.areas, key) <= high
    return bounds["roc_auc"][1] - bounds["roc_auc"][0]


@pytest.mark.parametrize("shape", SHAPES)
def test_every_threshold_gives_true_counts_in_both_directions(tallied, tmp_path, shape):
    labels, scores = rows_of(shape)
    tally = tallied(
        saved(pa.table({"label": labels, "score": scores}), tmp_path / "rows.parquet"), coarsen=30
    )
    assert pq.read_metadata(tally).num_rows < 70
    for lower in (False, True):
        assert assert_exact(tally, labels, scores, lower) < 0.06


def test_days_with_grids_of_their_own_combine(tallied, tmp_path):
    days = [rows_of("margins", seed=seed) for seed in range(4)]
    days = [(labels, scores + 0.1 * index) for index, (labels, scores) in enumerate(days)]
    tallies = [
        tallied(saved(pa.table({"label": labels, "score": scores}), tmp_path / "day.parquet"), coarsen=groups)
        for (labels, scores), groups in zip(days, (100, 100, 80, None), strict=True)
    ]
    labels, scores = map(np.concatenate, zip(*days, strict=True))
    assert assert_exact(tallied(tallies), labels, scores, False) < 0.04
    assert assert_exact(tallied(tallies, coarsen=10), labels, scores, True) < 0.3


def test_the_report_tells_the_bounds_and_a_moved_threshold(tallied, tmp_path):
    labels, scores = rows_of("probabilities")
    tally = tallied(
        saved(pa.table({"label": labels, "score": scores}), tmp_path / "rows.parquet"), coarsen=10
    )
    found = report(tally, threshold=0.7)
    assert {"tally_coarse", "threshold_moved"} <= {notice["code"] for notice in found["notices"]}
    assert found["models"]["score"]["threshold"] > 0.7
    assert found["models"]["score"]["threshold"] in scores
