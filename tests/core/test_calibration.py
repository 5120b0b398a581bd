"""Losses, bins, the fit and net benefit, against sums over the rows and scikit-learn."""

import math

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from evalgui.core.calibration import reliability
from evalgui.core.calibration.benefit import decision_curve, gain_of, gains_curve, lift_line, top_thresholds
from evalgui.core.calibration.calibration_intervals import bin_intervals, estimate_interval
from evalgui.core.calibration.fit import class_runs, fit
from evalgui.core.ranking import Ranking
from evalgui.core.uncertainty.sample import Design, Sample
from evalgui.progress import Cancelled

Z = 1.959963984540054


def drawn(size, seed=0):
    random = np.random.default_rng(seed)
    odds = random.normal(-0.5, 1.5, size)
    return random.random(size) < 1 / (1 + np.exp(0.3 - 0.7 * odds)), 1 / (1 + np.exp(-odds))


def ranked(actual, scores, weights=None, lower=False):
    weights = None if weights is None else np.array(weights, float)
    return Ranking.build(np.array(actual, bool), np.array(scores, float), weights, lower)


def fitted(ranking):
    return fit(ranking, class_runs(ranking))


@pytest.fixture(params=range(8))
def case(request):
    """Every mix of weights, prevalence and direction, on whole percentages, many of them on a bin's edge."""
    is_weighted, is_rescaled, lower = (bool(request.param & bit) for bit in (1, 2, 4))
    actual, scores = drawn(400, request.param)
    percents = np.clip(np.round(100 * scores), 1, 99)
    weights = np.random.default_rng(1).integers(0, 5, 400) / 3 if is_weighted else np.ones(400)
    ranking = ranked(
        actual, (100 - percents if lower else percents) / 100, weights if is_weighted else None, lower
    )
    if is_rescaled:
        ranking = ranking.with_prevalence(0.04)
        shares = np.where(actual, 0.04 / weights[actual].sum(), 0.96 / weights[~actual].sum())
        weights = weights * shares * weights.sum()
    return ranking, actual, percents / 100, weights


def test_losses_are_the_weighted_means(case):
    ranking, actual, p, weights = case
    brier = np.average((p - actual) ** 2, weights=weights)
    log_loss = np.average(-np.log(np.where(actual, p, 1 - p)), weights=weights)
    assert reliability.losses(ranking) == pytest.approx((brier, log_loss), rel=1e-12)


def test_bins_are_closed_on_the_right(case):
    ranking, actual, p, weights = case
    members = [(p > index / 10) & (p <= (index + 1) / 10) for index in range(10)]
    expected = [
        (weights[rows].sum(), *(np.average(values[rows], weights=weights[rows]) for values in (p, actual)))
        for rows in members
        if weights[rows].any()
    ]
    found = reliability.bins(ranking, reliability.equal_widths(ranking))
    np.testing.assert_allclose(
        [(one.total, one.predicted, one.observed) for one in found], expected, atol=1e-10
    )


def test_the_fit_is_logistic_regression(case):
    ranking, actual, p, weights = case
    odds = np.log(p / (1 - p))
    peer = LogisticRegression(C=1e15, solver="newton-cholesky", tol=1e-12).fit(odds[:, None], actual, weights)
    found = fitted(ranking)
    assert (found.slope.value, found.intercept_with_slope) == pytest.approx(
        (peer.coef_[0, 0], peer.intercept_[0])
    )
    shifted = 1 / (1 + np.exp(-odds - found.intercept.value))
    assert np.average(shifted - actual, weights=weights) == pytest.approx(0, abs=1e-12)


def test_net_benefit_treats_a_probability_at_the_threshold(case):
    ranking, actual, p, weights = case
    curve = decision_curve(ranking)
    for risk, model, treat_all in zip(*curve[:3], strict=True):
        worth = np.where(actual, 1, -risk / (1 - risk))
        assert model == pytest.approx(np.average(worth * (p >= risk), weights=weights), abs=1e-12)
        assert treat_all == pytest.approx(np.average(worth, weights=weights), abs=1e-12)


def test_gains_never_split_ties_or_pass_their_share(case):
    ranking, actual, p, weights = case
    thresholds = top_thresholds(ranking)
    for threshold in thresholds:
        flagged = p >= round(1 - threshold if ranking.lower_is_positive else threshold, 2)
        share, gain = np.average(flagged, weights=weights), np.average(flagged, weights=weights * actual)
        assert gain_of(ranking.counts(threshold)) == pytest.approx((share, gain, gain / share))
    assert gain_of(ranking.counts(thresholds[-1])) == pytest.approx((1, 1, 1))


def test_lift_across_a_tie_is_that_of_picking_at_random():
    shares, lifts = lift_line(gains_curve(ranked([1, 1, 0, 0], [9, 5, 5, 5])))
    assert np.interp([0.1, 0.25, 0.5, 1], shares, lifts) == pytest.approx([2, 2, 4 / 3, 1], abs=1e-4)


def test_equal_counts_keep_ties_together():
    ranking = ranked(*drawn(1000))
    assert [one.total for one in reliability.bins(ranking, reliability.equal_counts(ranking))] == [100] * 10
    ranking = ranked([0] * 17 + [1] * 3, [0.1] * 16 + [0.5, 0.5, 0.7, 0.9])
    assert [one.total for one in reliability.bins(ranking, reliability.equal_counts(ranking))] == [16, 2, 2]


def test_a_large_class_is_pooled_without_moving_the_fit():
    actual, p = drawn(200_000)
    odds = np.log(p / (1 - p))[:, None]
    peer = LogisticRegression(C=1e15, solver="newton-cholesky", tol=1e-12).fit(odds, actual)
    ranking = ranked(actual, p)
    assert fitted(ranking).slope.value == pytest.approx(peer.coef_[0, 0], rel=1e-7)
    assert reliability.losses(ranking).brier == pytest.approx(np.mean((p - actual) ** 2), rel=1e-12)


@pytest.mark.parametrize("lower", [False, True])
def test_a_certainty_costs_nothing_when_right_and_everything_when_wrong(lower):
    def scored(actual, p, weights=None):
        return ranked(actual, 1 - np.array(p) if lower else p, weights, lower)

    assert reliability.losses(scored([0, 1, 1], [0, 1, 0.5])) == pytest.approx((0.25 / 3, math.log(2) / 3))
    wrong = scored([1, 1, 0], [0, 1, 0.5])
    assert reliability.losses(wrong) == (1.25 / 3, math.inf)
    assert reliability.certainties(wrong) == (1, 1)
    assert reliability.losses(scored([1, 1], [0, 1], [0, 2])) == (0, 0)
    assert [one.total for one in reliability.bins(wrong, reliability.equal_widths(wrong))] == [1, 1, 1]


def test_the_fit_leaves_certainties_out():
    actual, p = drawn(50)
    with_them = ranked([*actual, 1, 0, 0], [*p, 0, 0, 1])
    assert fitted(with_them).slope.value == fitted(ranked(actual, p)).slope.value


@pytest.mark.parametrize(
    ("actual", "p", "weights", "code"),
    [
        ([0, 0, 1, 1], [0.1, 0.2, 0.8, 0.9], None, "fit_separated"),
        ([0, 0, 1, 1], [0.1, 0.5, 0.5, 0.9], None, "fit_separated"),
        ([1, 1, 0, 0], [0.1, 0.2, 0.8, 0.9], None, "fit_separated"),
        ([1, 0, 0, 1], [0.05, 0.1, 0.2, 0.9], [0, 1, 1, 1], "fit_separated"),
        ([0, 1, 0, 1], [0.3] * 4, None, "fit_constant"),
        ([1, 1], [0.2, 0.9], None, "fit_one_class"),
        ([0, 1, 0, 1], [0, 1, 1, 0], None, "fit_one_class"),
    ],
)
def test_a_slope_that_does_not_exist_has_a_reason(actual, p, weights, code):
    found = fitted(ranked(actual, p, weights))
    assert (math.isnan(found.slope.value), found.slope.reason.code) == (True, code)
    assert math.isnan(found.intercept.value) == (code == "fit_one_class")


@pytest.mark.parametrize("stretch", [1e-6, 1e-2, 5, 60])
def test_the_fit_settles_however_far_off_the_probabilities_are(stretch):
    actual, p = drawn(300)
    odds = stretch * (np.log(p / (1 - p)) - 6)
    slope = fitted(ranked(actual, 1 / (1 + np.exp(-odds))))
    assert slope.slope.value * stretch == pytest.approx(fitted(ranked(actual, p)).slope.value, rel=1e-6)
    shifted = 1 / (1 + np.exp(-odds - slope.intercept.value))
    assert shifted.mean() == pytest.approx(actual.mean())


def limits(actual, p, design, prevalence=None):
    """Of the slope, then of each bin."""
    own = ranked(actual, p, design.weights)
    ranking, sample = own.with_prevalence(prevalence) if prevalence else own, Sample(own, design)
    runs, found = class_runs(ranking), reliability.bins(ranking, reliability.equal_widths(ranking))
    slope = estimate_interval(fit(ranking, runs).slope, runs, sample, ranking.scale, 0.95)
    return np.array([one[:2] for one in (slope, *bin_intervals(sample, found, prevalence, 0.95))])


def test_plain_intervals_are_sandwiches_and_wilsons():
    actual, p = drawn(500)
    found, estimate = limits(actual, p, Design()), fitted(ranked(actual, p))
    terms = np.column_stack([np.ones(500), np.log(p / (1 - p))])
    mean = 1 / (1 + np.exp(-terms @ [estimate.intercept_with_slope, estimate.slope.value]))
    bread = np.linalg.inv(terms.T * (mean * (1 - mean)) @ terms)
    error = math.sqrt((bread @ (terms.T * (actual - mean) ** 2 @ terms) @ bread)[1, 1])
    assert found[0] == pytest.approx([estimate.slope.value - Z * error, estimate.slope.value + Z * error])
    n, share = (p <= 0.1).sum(), actual[p <= 0.1].mean()
    assert (found[1] - share) ** 2 == pytest.approx(Z**2 * found[1] * (1 - found[1]) / n)


def test_counts_add_evidence_and_weights_and_clustered_copies_do_not():
    actual, p = drawn(3000)
    four, copies = np.full(3000, 4.0), (actual.repeat(4), p.repeat(4))
    once = limits(actual, p, Design())
    np.testing.assert_allclose(limits(actual, p, Design(four, four)), limits(*copies, Design()))
    np.testing.assert_allclose(limits(actual, p, Design(four, is_weighted=True)), once, atol=0.01)
    np.testing.assert_allclose(limits(*copies, Design(clusters=np.arange(3000).repeat(4))), once, atol=0.01)


def test_intervals_under_a_prevalence_are_as_wide_as_repeated_samples_vary():
    found = np.array([limits(*drawn(1500, seed), Design(), 0.05)[[0, 5]] for seed in range(60)])
    errors = np.diff(found).mean(axis=0).ravel() / (2 * Z)
    assert errors == pytest.approx(found.mean(axis=2).std(axis=0), rel=0.25)


def test_each_pass_can_be_cancelled():
    def cancel(_share):
        raise Cancelled

    for work in (reliability.losses, class_runs):
        with pytest.raises(Cancelled):
            work(ranked(*drawn(10)), cancel)
