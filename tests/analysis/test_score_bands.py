"""KS, Gini, score bands and the approval rate, against sums over the rows."""

from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from scipy.stats import binomtest, ks_2samp
from sklearn.metrics import roc_auc_score

import evalgui
from evalgui.analysis.analysing import analyse
from evalgui.analysis.options import Options
from evalgui.core import areas as areas_module
from evalgui.core.areas import areas
from evalgui.core.coarse import Groups, area_bounds, with_groups
from evalgui.core.ranking import Ranking
from evalgui.messages import InputError
from evalgui.report.json_report import json_report
from evalgui.tables.table import FileSource, MemoryTable
from tests.brute_force import random_case

COLUMNS = {"label": "bad", "positive": "1", "score": "points", "lower_is_positive": True}


@pytest.fixture(scope="module")
def loans():
    random, size = np.random.default_rng(3), 900
    bad = random.random(size) < 0.25
    frame = pd.DataFrame(
        {"bad": bad.astype(int).astype(str), "sample": random.choice(["train", "test"], size)}
    )
    frame["points"] = (random.normal(640 - 50 * bad, 40) + 20 * (frame["sample"] == "test")).round(-1)
    frame["channel"], frame["weight"] = random.choice(["web", "shop"], size), random.integers(1, 4, size) / 2
    frame["amount"], frame["n"] = random.integers(1, 100, size), random.integers(1, 4, size)
    frame.loc[:149, "bad"], frame.loc[:149, "points"] = None, frame.points[:150] - 35
    return frame


def report(frame, **options):
    table = (
        FileSource(frame) if isinstance(frame, Path) else MemoryTable("loans", pa.Table.from_pandas(frame))
    )
    return json_report(analyse(Options(**COLUMNS, **options).choices(table)).compute())


def result(frame, **options):
    return report(frame, **options)["models"]["points"]


@pytest.mark.parametrize("seed", range(60))
def test_ks_is_the_widest_gap_at_any_threshold_however_the_rows_fall_into_blocks(seed, monkeypatch):
    monkeypatch.setattr(areas_module, "CACHE_BLOCK", 3)
    case = random_case(seed)
    ranking, weights = case.ranking(), np.ones(len(case.scores)) if case.weights is None else case.weights
    found = areas(ranking)
    if not ranking.has_both_classes:
        assert np.isnan([found.ks, found.gini, found.ks_threshold]).all()
        return

    def gap(threshold):
        flags = ranking.flags(case.scores, threshold)
        shares = [np.average(flags[side], weights=weights[side]) for side in (case.actual, ~case.actual)]
        return abs(shares[0] - shares[1])

    assert found.ks == pytest.approx(max(map(gap, case.scores)), abs=1e-12)
    assert found.ks == pytest.approx(gap(found.ks_threshold), abs=1e-12)


def test_each_set_and_segment_has_its_own_ks_and_gini(loans):
    found, known = report(loans, sets="sample", choose_on="train", by="channel"), loans.dropna()
    train = known[known["sample"] == "train"]
    for entry, rows in (
        (found, train),
        (found["sets"]["test"], known[known["sample"] == "test"]),
        (found["segments"]["web"], train[train.channel == "web"]),
    ):
        own, bad = entry["models"]["points"], rows.bad == "1"
        test = ks_2samp(rows.points[bad], rows.points[~bad], method="asymp")
        assert (own["ks"], own["ks_threshold"]) == pytest.approx((test.statistic, test.statistic_location))
        assert own["gini"] == pytest.approx(2 * roc_auc_score(bad, -rows.points) - 1)


def test_a_band_has_the_figures_of_its_rows_and_a_score_on_an_edge_is_flagged(loans):
    first, band, last = result(loans, band_edges=[590, 630], amount="amount")["score_bands"]
    inside, passes = loans[(loans.points > 590) & (loans.points <= 630)], loans[loans.points > 630]
    bads, goods = (int((inside.bad == value).sum()) for value in "10")
    assert (first["threshold"], band["threshold"], last["threshold"]) == (590, 630, None)
    assert (band["rows"], band["positives"], band["unlabelled"]) == (
        bads + goods,
        bads,
        inside.bad.isna().sum(),
    )
    assert band["intervals"]["rate"] == pytest.approx(
        binomtest(bads, bads + goods).proportion_ci(method="wilson")
    )
    assert band["likelihood_ratio"] == pytest.approx(
        bads / (loans.bad == "1").sum() / goods * (loans.bad == "0").sum()
    )
    assert band["amounts"]["positives"] == inside.amount[inside.bad == "1"].sum()
    assert band["at_threshold"]["approval_rate"] == pytest.approx(len(passes) / len(loans))
    assert band["at_threshold"]["false_omission_rate"] == pytest.approx((passes.dropna().bad == "1").mean())


def test_weights_move_the_positives_but_only_counts_move_the_rows(loans):
    low = loans.dropna().query("points <= 600")
    for options, repeats in (({}, 1 + 0 * low.n), ({"count": "n"}, low.n)):
        band = result(loans, band_edges=[600], weight="weight", **options)["score_bands"][0]
        assert (band["rows"], band["positives"]) == (
            repeats.sum(),
            (repeats * low.weight)[low.bad == "1"].sum(),
        )


@pytest.mark.parametrize("equal", ["count", "width"])
def test_edges_are_fixed_on_the_chosen_set(loans, equal):
    sets = report(loans, sets="sample", choose_on="train", bands=4, bands_of_equal=equal)["sets"]
    train = np.sort(loans.dropna().query("sample == 'train'").points)
    edges = np.linspace(train[0], train[-1], 5)[1:-1].tolist()
    if equal == "count":
        edges = [max(one for one in train if (train <= one).mean() <= share) for share in (0.25, 0.5, 0.75)]
    for name, rows in loans.dropna().groupby("sample"):
        bands = sets[name]["models"]["points"]["score_bands"]
        assert [band["threshold"] for band in bands] == [*edges, None]
        assert [band["rows"] for band in bands] == np.bincount(np.searchsorted(edges, rows.points)).tolist()


def test_a_segment_keeps_the_edges_of_all_rows(loans):
    found, web = report(loans, by="channel", bands=3), loans.dropna().query("channel == 'web'")
    edges = [band["threshold"] for band in found["models"]["points"]["score_bands"][:-1]]
    bands = found["segments"]["web"]["models"]["points"]["score_bands"]
    assert [band["rows"] for band in bands] == np.bincount(np.searchsorted(edges, web.points)).tolist()


def test_a_band_is_out_of_order_against_the_last_one_that_has_rows():
    frame = pd.DataFrame({"bad": list("10001100"), "points": [1, 1, 1, 1, 3, 3, 3, 4]})
    bands = result(frame, band_edges=[1, 2, 3])["score_bands"]
    assert [band["out_of_order"] for band in bands] == [False, False, True, False]
    assert bands[1]["rate"] is None


def test_a_tie_larger_than_a_band_is_a_band():
    frame = pd.DataFrame({"bad": list("11010"), "points": [1, 1, 1, 1, 2]})
    assert [band["rows"] for band in result(frame, bands=2)["score_bands"]] == [4, 1]


def test_grouped_scores_give_bounds_on_ks_that_are_reached():
    actual, scores = np.array([1, 1, 0, 0, 1, 0], bool), np.array([9.0, 5, 4, 3, 1, 0])
    groups = Groups(np.array([0.0, 3, 9]), np.array([1.0, 5, 9]))
    coarse = with_groups(Ranking.build(actual, groups.ends(scores)), groups)
    exact = areas(Ranking.build(actual, scores))
    assert area_bounds(coarse)["ks"] == pytest.approx((1 / 3, exact.ks))


def test_a_tally_gives_the_same_bands_and_ks(loans, tmp_path):
    known = loans.dropna()
    known[["bad", "points"]].to_parquet(tmp_path / "loans.parquet")
    tally = evalgui.tally(tmp_path / "loans.parquet", tmp_path / "t.parquet", label="bad", score="points")
    ours, theirs = (result(data, bands=5) for data in (known, tally))
    assert (ours["score_bands"], ours["ks"]) == (theirs["score_bands"], theirs["ks"])


@pytest.mark.parametrize(
    "options", [{"bands": 1}, {"bands": 2.5}, {"band_edges": "630,590"}, {"bands": 4, "band_edges": "600"}]
)
def test_bands_that_cannot_be_made_are_refused(loans, options):
    with pytest.raises(InputError):
        report(loans, **options)


def test_goals_and_segments_count_the_unlabelled_in_the_approval_rate(loans):
    cuts = sorted(set(loans.dropna().points))[:-1]
    approved = {cut: (loans.points > cut).mean() for cut in cuts}
    bad_rate = {cut: (loans[loans.points > cut].dropna().bad == "1").mean() for cut in cuts}
    most = report(loans, maximize="approval_rate", require="bad_rate<=0.08", by="channel")
    best = max((cut for cut in cuts if bad_rate[cut] <= 0.08), key=approved.get)
    assert most["models"]["points"]["threshold"] == best
    web = most["segments"]["web"]["models"]["points"]["metrics"]
    assert web["approval_rate"] == pytest.approx((loans.points[loans.channel == "web"] > best).mean())
    assert web["flagged_share"] == pytest.approx(
        (loans.dropna().query("channel == 'web'").points <= best).mean()
    )
    for least in (0.5, 0.6, 0.7, 0.8):
        found = result(loans, minimize="bad_rate", require=f"approval_rate>={least}")
        assert found["threshold"] == min((cut for cut in cuts if approved[cut] >= least), key=bad_rate.get)


def test_a_ceiling_on_the_bad_rate_is_guaranteed_as_a_floor_on_npv_is(loans):
    ceiling, floor = (
        result(loans, maximize="approval_rate", require=wanted, guarantee=True)["threshold"]
        for wanted in ("bad_rate<=0.125", "npv>=0.875")
    )
    assert ceiling == floor
    assert ceiling > result(loans, maximize="approval_rate", require="bad_rate<=0.125")["threshold"]
