"""The closed forms, against scipy, scikit-learn and their definitions."""

import math

import numpy as np
import pytest
from scipy import stats
from sklearn.metrics import roc_auc_score

from evalgui.core.areas import areas
from evalgui.core.metrics import Parameters
from evalgui.core.ranking import Ranking
from evalgui.core.uncertainty import delong, distributions, partial, sample
from evalgui.core.uncertainty.cell_sums import CellSums, cells_at, cells_of
from evalgui.core.uncertainty.partial import PartialRange, partial_auc
from evalgui.core.uncertainty.rates import RateIntervals
from evalgui.core.uncertainty.sample import Design, Sample


def rows(seed, size=150, share=0.3, places=1):
    random = np.random.default_rng(seed)
    actual = random.random(size) < share
    return actual, (random.normal(size=size) + 1.2 * actual).round(places), random


def rates(*cells, prevalence=None):
    return RateIntervals(CellSums(cells, cells), prevalence, Parameters())


@pytest.fixture
def short_blocks(monkeypatch):
    for module in (delong, sample, partial):
        monkeypatch.setattr(module, "CACHE_BLOCK", 16)


@pytest.mark.parametrize(
    ("k", "n", "p"), [(0, 59, 0.05), (3, 10, 0.5), (9, 10, 0.99), (135, 1568, 0.1), (99_990_000, 10**9, 0.1)]
)
def test_binomial_tails(k, n, p):
    assert distributions.binomial_cdf(k, n, p) == pytest.approx(stats.binom.cdf(k, n, p), rel=1e-8)


@pytest.mark.parametrize("freedom", [1, 2, 3, 5, 29, 1000])
@pytest.mark.parametrize("confidence", [0.8, 0.95, 0.99])
def test_student_quantiles(confidence, freedom):
    exact = stats.t.ppf((1 + confidence) / 2, freedom)
    assert distributions.student_quantile(confidence, freedom) == pytest.approx(exact, rel=1e-8)


@pytest.mark.parametrize("freedom", [0, 0.4, 1, 1.5, 1.99, 2.7, 3, 41.3, 9e4, 2e5])
def test_the_p_value_at_the_limit_of_an_interval_is_its_risk(freedom):
    for confidence in (0.5, 0.95, 0.9999):
        t = distributions.student_quantile(confidence, freedom)
        assert distributions.student_tails(t, freedom) == pytest.approx(1 - confidence, rel=1e-7)


@pytest.mark.parametrize("freedom", [1, 2, 3, 8, 49, 3000])
def test_chi_square_tails(freedom):
    for value in (0, 1e-9, 0.7, freedom, 1.3 * freedom + 9, 400, float("inf")):
        exact = stats.chi2.sf(value, freedom)
        assert distributions.chi_square_tail(value, freedom) == pytest.approx(exact, rel=1e-9, abs=0)


@pytest.mark.parametrize("cells", [(26, 14, 15, 58), (10, 0, 0, 7), (1, 3, 9, 10**9)])
def test_rates_have_wilson_intervals(cells):
    tp, fp, fn, tn = cells
    shares = {
        "precision": (tp, fp),
        "recall": (tp, fn),
        "specificity": (tn, fp),
        "fpr": (fp, tn),
        "fnr": (fn, tp),
        "npv": (tn, fn),
        "accuracy": (tp + tn, fp + fn),
        "flagged_share": (tp + fp, fn + tn),
    }
    for key, (hits, misses) in shares.items():
        expected = stats.binomtest(hits, hits + misses).proportion_ci(method="wilson")
        assert rates(*cells).of(key)[:2] == pytest.approx(tuple(expected), rel=1e-9, abs=1e-15), key


def test_likelihood_ratios_follow_the_log_method():
    found, z = rates(26, 14, 15, 58), stats.norm.ppf(0.975)
    for key, (a, b) in {"lr_positive": (26, 14), "lr_negative": (15, 58)}.items():
        value, factor = (a / 41) / (b / 72), math.exp(z * math.sqrt(1 / a - 1 / 41 + 1 / b - 1 / 72))
        assert found.of(key)[:2] == pytest.approx((value / factor, value * factor))


def test_an_interval_without_errors_is_open_and_says_so():
    for key, found in rates(40, 0, 0, 60).all().items():
        assert not found.exists or found.high > found.low, key
    assert rates(40, 0, 0, 60).of("recall").caveat.code == "few_errors"
    assert rates(40, 9, 8, 60).of("recall").caveat is None


def test_rescaling_adds_no_evidence():
    own, rescaled = rates(26, 14, 15, 58), rates(26, 14, 15, 58, prevalence=0.9)
    for key in ("recall", "specificity", "lr_positive"):
        assert rescaled.of(key) == own.of(key)
    random = np.random.default_rng(0)
    recall, fpr = random.beta(26.5, 15.5, 50_000), random.beta(14.5, 58.5, 50_000)
    expected = np.quantile(recall * 0.9 / (recall * 0.9 + fpr * 0.1), [0.025, 0.975])
    assert rescaled.of("precision")[:2] == pytest.approx(expected, abs=0.003)


@pytest.mark.parametrize("design", ["plain", "counts", "weights", "clusters"])
@pytest.mark.parametrize("share", [0.1, 0.5, 0.9])
def test_the_variance_of_the_auc_is_that_of_all_pairs(design, share, short_blocks):
    actual, scores, random = rows(1, 300, share)
    weights = {"counts": random.integers(1, 5, 300) * 1.0, "weights": random.lognormal(size=300)}.get(design)
    clusters = np.arange(300) // 3 if design == "clusters" else None
    drawn = Design(weights, weights if design == "counts" else None, clusters, design == "weights")
    ranking = Ranking.build(actual, scores, weights)
    auc, weights = areas(ranking).roc_auc, np.ones(300) if weights is None else weights
    wins = (np.sign(scores[actual, None] - scores[~actual]) + 1) / 2
    terms = np.empty(300)
    for own, pairs in ((actual, wins), (~actual, wins.T)):
        squares = weights[own] if design == "counts" else weights[own] ** 2
        units = squares if clusters is None else np.bincount(clusters[own]) ** 2
        cases = weights[own].sum() ** 2 / units.sum()
        influence = (np.average(pairs, axis=1, weights=weights[~own]) - auc) / weights[own].sum()
        terms[own] = influence * np.sqrt(squares * cases / (cases - 1))
    terms = terms if clusters is None else np.bincount(clusters, terms)
    assert delong.auc_variance(Sample(ranking, drawn), auc) == pytest.approx(terms @ terms, rel=1e-10)


@pytest.mark.parametrize("lower", [False, True])
def test_cells_at_a_threshold_are_those_of_the_rows(lower, short_blocks):
    actual, scores, random = rows(2)
    counts = random.integers(1, 4, 150) * 1.0
    design = Design(counts * random.lognormal(size=150), counts, np.arange(150) % 40, True)
    drawn = Sample(Ranking.build(actual, scores, design.weights, lower), design)
    for threshold in (-9.0, *np.unique(scores), 9.0):
        found = cells_at(drawn, threshold)
        expected = cells_of(actual, scores <= threshold if lower else scores >= threshold, design)
        for part in ("totals", "squares", "products"):
            np.testing.assert_allclose(getattr(found, part), getattr(expected, part), atol=1e-8)


@pytest.mark.parametrize("places", [0, 1, 9])
def test_the_standardised_partial_area_is_scikit_learns(places, short_blocks):
    actual, scores, random = rows(3, places=places)
    weights = random.lognormal(size=150)
    for most in (0.05, 0.3, 1.0):
        span = PartialRange("specificity", 1 - most, 1.0)
        found = span.standardised(partial_auc(Ranking.build(actual, scores, weights), span))
        assert found == pytest.approx(roc_auc_score(actual, scores, sample_weight=weights, max_fpr=most))
        # A range of recall is one of specificity with the classes exchanged.
        mirrored = PartialRange("recall", 1 - most, 1.0)
        raw = partial_auc(Ranking.build(~actual, -scores, weights), mirrored)
        assert mirrored.standardised(raw) == pytest.approx(found)


@pytest.mark.parametrize("metric", ["specificity", "recall"])
def test_partial_areas_add_up_to_the_whole(metric):
    ranking = Ranking.build(*rows(4, places=0)[:2])
    parts = [PartialRange(metric, *ends) for ends in ((0, 0.33), (0.33, 0.71), (0.71, 1))]
    assert sum(partial_auc(ranking, part) for part in parts) == pytest.approx(areas(ranking).roc_auc)
