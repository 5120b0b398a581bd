"""The AUC's interval and test, exact limits, the odds ratio, unseen heavy rows and skewed costs."""

import json

import numpy as np
import pandas as pd
import pytest
from scipy import optimize, stats

from evalgui.cli import run
from evalgui.core.uncertainty.amounts import total_interval
from evalgui.core.uncertainty.rates import clopper_pearson
from evalgui.core.uncertainty.sample import Design
from evalgui.core.uncertainty.whole_draws import Plan

Z = stats.norm.ppf(0.975)


@pytest.fixture
def report(tmp_path, capsys):
    def of(frame, flags="", form="json"):
        frame.to_csv(tmp_path / "in.csv", index=False)
        flags = f"--label y --score score {flags} --format {form}"
        assert run(["report", str(tmp_path / "in.csv"), *flags.split()]) == 0
        text = capsys.readouterr().out
        return json.loads(text) if form == "json" else text

    return of


def model(found):
    return found["models"]["score"]


def normals(positives, negatives, gap, seed=0):
    y = np.repeat([1, 0], [positives, negatives])
    return pd.DataFrame({"y": y, "score": np.random.default_rng(seed).normal(gap * y)})


def auc_and_error(frame):
    ones, zeros = (frame.score[frame.y == side].to_numpy() for side in (1, 0))
    wins = ones[:, None] > zeros
    return wins.mean(), np.sqrt(wins.mean(1).var(ddof=1) / len(ones) + wins.mean(0).var(ddof=1) / len(zeros))


def test_few_errors_get_the_outer_limits_of_logit_and_newcombe_everywhere(report):
    frame = normals(20, 60, 2.5, seed=1).assign(site="a")
    auc, _error = auc_and_error(frame)

    def excess(a):
        return (a - auc) ** 2 - Z**2 * a * (1 - a) * (1 + 39 * ((1 - a) / (2 - a) + a / (1 + a))) / 1200

    newcombe = optimize.brentq(excess, 0.01, auc), optimize.brentq(excess, auc, 1 - 1e-12)
    found = report(frame, "--by site")
    limits = model(found)["intervals"]
    logit = limits["roc_auc_logit"]
    assert newcombe[0] < logit[0]
    low, high = limits["roc_auc_recommended"]
    assert (low, high) == pytest.approx((newcombe[0], max(logit[1], newcombe[1])))
    in_segment = model(found["segments"]["a"])
    assert all(in_segment["intervals"][key] == limits[key] for key in ("roc_auc", "roc_auc_recommended"))
    assert in_segment["interval_notes"]["roc_auc"] == "few_errors"
    text = report(frame, "--by site", "text")
    assert f"{low:.4f}–" in text
    assert "Outer limits of logit and Newcombe" in text
    assert f"{limits['roc_auc'][0]:.4f}" not in text


def test_many_errors_get_delong_and_its_test_against_chance(report):
    frame = normals(150, 200, 0.2)
    found, (auc, error) = model(report(frame)), auc_and_error(frame)
    assert found["intervals"]["roc_auc_recommended"] == pytest.approx([auc - Z * error, auc + Z * error])
    p = 2 * stats.norm.sf(abs(auc - 0.5) / error)
    assert found["roc_auc_test"] == {
        "standard_error": pytest.approx(error),
        "p": pytest.approx(p),
        "note": None,
    }
    assert f"{error:.4f}" in report(frame, form="text")


def test_clusters_test_the_auc_by_students_t(report):
    frame = normals(60, 60, 0.5).assign(ward=np.arange(120) % 6)
    found = model(report(frame, "--cluster ward"))
    test = found["roc_auc_test"]
    assert test["p"] == pytest.approx(2 * stats.t.sf((found["roc_auc"] - 0.5) / test["standard_error"], 5))


def test_a_p_is_missing_without_spread_and_in_doubt_against_its_interval(report):
    assert model(report(normals(9, 9, 50)))["roc_auc_test"] == {
        "standard_error": 0,
        "p": None,
        "note": "no_spread",
    }
    frame = pd.DataFrame({"y": [1, 1, 0, 1, 0, 0], "score": [6, 5, 4, 3, 2, 1]})
    found = model(report(frame))
    assert found["roc_auc_test"]["p"] < 0.05
    assert found["intervals"]["roc_auc_recommended"][0] < 0.5
    assert found["roc_auc_test"]["note"] == "few_rows"


@pytest.mark.parametrize(("k", "n"), [(0, 7), (7, 7), (1, 2), (26, 41), (0.03, 4.5), (3, 1e7), (4e6, 1e7)])
@pytest.mark.parametrize("confidence", [0.5, 0.95, 0.9999])
def test_exact_limits_are_quantiles_of_the_beta_distribution(k, n, confidence):
    tail = (1 - confidence) / 2
    expected = (
        stats.beta.ppf(tail, k, n - k + 1) if k else 0,
        stats.beta.isf(tail, k + 1, n - k) if k < n else 1,
    )
    assert clopper_pearson(k / n, n, confidence) == pytest.approx(expected, rel=1e-6)


def test_exact_limits_and_the_odds_ratio_of_a_table(report):
    frame = pd.DataFrame({"y": [1, 1, 0, 0], "score": [0.9, 0.1] * 2, "n": [26, 15, 14, 58], "site": "a"})
    whole = report(frame, "--count n --exact-binomial --by site")
    odds, reach = 26 * 58 / (14 * 15), Z * np.sqrt(1 / 26 + 1 / 15 + 1 / 14 + 1 / 58)
    for found in (model(whole), model(whole["segments"]["a"])):
        assert found["intervals"]["npv"] == pytest.approx(list(stats.binomtest(58, 73).proportion_ci()))
        assert found["metrics"]["diagnostic_odds_ratio"] == pytest.approx(odds)
        assert found["intervals"]["diagnostic_odds_ratio"] == pytest.approx(odds * np.exp([-reach, reach]))
    assert "Clopper and Pearson" in report(frame, "--count n --exact-binomial", "text")


def rest_sampled():
    """200 positives and 300 negatives are flagged at 1; 100 negatives, each for 50, are not."""
    scores = np.concatenate([np.linspace(1.01, 4, 200), np.linspace(1, 2, 300), np.linspace(-2, 0.9, 100)])
    sizes = [200, 300, 100]
    return pd.DataFrame(
        {"y": np.repeat([1, 0, 0], sizes), "score": scores, "w": np.repeat([1, 1, 50], sizes)}
    )


@pytest.mark.parametrize("flags", ["", "--prevalence 0.1", "--by site"])
def test_limits_allow_for_misses_as_heavy_as_the_sampled_rows(report, flags):
    whole = report(rest_sampled().assign(site="a"), f"--weight w --threshold 1 --bootstrap 100 {flags}")
    found = model(whole["segments"]["a"] if "site" in flags else whole)["intervals"]
    caught = 200 / (200 + 50 * Z**2)
    assert found["recall"] == pytest.approx([caught, 1], abs=0.002)
    assert found["roc_auc_recommended"][0] == pytest.approx(caught + (1 - caught) / 2, abs=0.02)
    assert found["average_precision"][0] < 0.6


def test_the_mirror_and_a_threshold_away_from_the_sampling_cut(report):
    frame = rest_sampled()
    recall = model(report(frame, "--weight w --threshold 2.5"))["intervals"]["recall"]
    assert recall[0] < 0.3
    assert recall[1] < 0.58
    mirrored = model(report(frame.assign(y=1 - frame.y, score=-frame.score), "--weight w --threshold=-2.5"))
    assert mirrored["intervals"]["specificity"] == pytest.approx(recall)


def test_weights_by_class_widen_nothing(report):
    frame = rest_sampled()
    found = model(report(frame.assign(w=50 - 49 * frame.y), "--weight w --threshold 1 --bootstrap 100"))
    assert found["intervals"]["recall"] == pytest.approx([200 / (200 + Z**2), 1])
    assert "unseen_rows" not in found["interval_methods"].values()


def test_a_skewed_sum_gets_the_bootstrap_t_of_plain_resampling():
    random = np.random.default_rng(1)
    amounts = random.lognormal(0, 1.2, 150)
    drawn = random.choice(amounts, (20_000, 150))
    ts = (drawn.mean(1) - amounts.mean()) / drawn.std(1)
    expected = 150 * (amounts.mean() - np.quantile(ts, [0.975, 0.025]) * amounts.std())
    assert total_interval(amounts, Design(), Plan(20_000))[:2] == pytest.approx(expected, rel=0.02)


def test_counts_are_many_rows_and_a_cluster_is_one():
    amounts, plan = np.random.default_rng(1).gamma(2, size=200), Plan(5000)
    counts, copies = np.full(200, 9.0), amounts.repeat(9)

    def reach(values, design):
        found = total_interval(values, design, plan)
        return (found.high - found.low) / 2

    assert reach(amounts, Design(counts, counts)) == pytest.approx(reach(copies, Design()), rel=0.06)
    clustered = Design(clusters=np.arange(200).repeat(9))
    assert reach(copies, clustered) == pytest.approx(9 * reach(amounts, Design()))


@pytest.mark.parametrize("flags", ["", "--prevalence 0.1", "--weight w", "--lower-is-positive"])
def test_a_cost_column_of_one_amount_agrees_with_that_number(report, flags):
    frame = normals(500, 1500, 1).assign(amount=5, w=np.arange(2000) % 3 + 1)
    column, number = (
        model(report(frame, f"--threshold 0.5 --cost fp=1,fn={cost} --bootstrap 2000 {flags}"))
        for cost in ("amount", 5)
    )
    assert column["intervals"]["cost"] == pytest.approx(number["intervals"]["cost"], rel=0.02)
    assert "cost" not in column["interval_notes"]
