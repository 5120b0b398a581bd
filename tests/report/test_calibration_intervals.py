"""Observed over expected, the smooth curve, and the intervals of the Brier score and of net benefit."""

import numpy as np
import pandas as pd
import pytest
from scipy.interpolate import CubicSpline
from scipy.special import expit, logit
from sklearn.linear_model import LogisticRegression

import evalgui
from evalgui.views.calibration.calibration_plots import models_beside, models_decision_plot
from evalgui.views.sets.sets_view import sets_view
from tests.running import analysed

Z = 1.959963984540054


def drawn(size):
    random = np.random.default_rng(0)
    odds = random.normal(-0.5, 1.2, size)
    return random.random(size) < expit(0.7 * odds + 0.2 * odds**2 - 0.5), expit(odds)


def calibration(actual, scores, **options):
    (model,) = evalgui.evaluate(actual, scores, **options).report()["models"].values()
    return model["calibration"]


def limits(found):
    benefit = found["net_benefit"]["intervals"]
    ends = [found["smooth"][key][40] for key in ("low", "high")]
    return np.array([*found["intervals"].values(), benefit[9], benefit[49], ends])


@pytest.mark.parametrize("lower", [False, True])
def test_the_ratio_and_the_brier_score_count_certainties_and_weights(lower):
    y, p = drawn(500)
    p[:6], w = [0, 1] * 3, np.random.default_rng(1).uniform(0.5, 3, 500)
    found = calibration(y, 1 - p if lower else p, weight=w, lower_is_positive=lower)
    ratio, error = (w @ y) / (w @ p), np.linalg.norm(w * (y / (w @ y) - p / (w @ p)))
    assert found["observed_expected"] == pytest.approx(ratio)
    assert found["intervals"]["observed_expected"] == pytest.approx(ratio * np.exp([-Z * error, Z * error]))
    brier = np.average((y - p) ** 2, weights=w)
    reach = Z * np.linalg.norm(w * ((y - p) ** 2 - brier)) / w.sum() / (brier * (1 - brier))
    assert found["intervals"]["brier"] == pytest.approx(expit(logit(brier) + np.array([-reach, reach])))


def test_the_smooth_curve_is_a_regression_on_natural_splines():
    y, p = drawn(800)
    curve = calibration(y, p)["smooth"]
    knots = logit(curve["knots"])
    assert curve["knots"] == pytest.approx(np.quantile(p, [0.05, 0.35, 0.65, 0.95], method="inverted_cdf"))
    spline = CubicSpline(knots, np.eye(4), bc_type="natural")

    def terms(chances):
        inside = logit(chances).clip(knots[0], knots[-1])
        return spline(inside) + spline(inside, 1) * (logit(chances) - inside)[:, None]

    x, at = terms(p), terms(np.array(curve["predicted"]))
    fit = LogisticRegression(C=np.inf, fit_intercept=False, tol=1e-10, solver="newton-cholesky").fit(x, y)
    mean, centre = fit.predict_proba(x)[:, 1], fit.decision_function(at)
    moves = at @ np.linalg.inv(x.T * (mean * (1 - mean)) @ x) @ x.T * (y - mean)
    assert curve["observed"] == pytest.approx(expit(centre), abs=1e-6)
    assert curve["high"] == pytest.approx(expit(centre + Z * np.linalg.norm(moves, axis=1)), abs=1e-6)


@pytest.mark.parametrize("prevalence", [None, 0.1])
def test_net_benefit_has_the_interval_of_a_mean_in_large_samples(prevalence):
    y, p = drawn(20_000)
    benefit = calibration(y, p, threshold=0.2, prevalence=prevalence)["net_benefit"]
    gains = (p >= 0.2) * np.where(y, 1, -0.25)
    parts = [(prevalence, gains[y]), (1 - prevalence, gains[~y])] if prevalence else [(1, gains)]
    mean = sum(share * own.mean() for share, own in parts)
    reach = Z * sum(share**2 * own.var() / len(own) for share, own in parts) ** 0.5
    assert benefit["intervals"][19] == benefit["at_threshold"]["interval"]
    assert benefit["intervals"][19] == pytest.approx([mean - reach, mean + reach], abs=0.03 * reach)


def test_counts_add_evidence_and_clustered_copies_do_not():
    y, p = drawn(1500)
    copies, who = (y.repeat(3), p.repeat(3)), np.arange(1500).repeat(3)
    assert limits(calibration(y, p, count=np.full(1500, 3))) == pytest.approx(limits(calibration(*copies)))
    clustered = calibration(*copies, cluster=who, threshold=0.5)
    assert limits(clustered) == pytest.approx(limits(calibration(y, p)), abs=0.002)
    benefit = clustered["net_benefit"]
    assert benefit["intervals"][49] == pytest.approx(benefit["at_threshold"]["interval"])


def test_what_cannot_be_had_is_null():
    found = calibration([0, 1, 0, 1], [0.0] * 4)
    assert found["observed_expected"] is found["smooth"] is found["intervals"]["observed_expected"] is None
    assert "none_expected" in [note["code"] for note in found["notes"]]
    two_values = calibration([0, 1, 1, 0, 0, 1] * 20, [0.2, 0.2, 0.7, 0.7, 0.2, 0.7] * 20)["smooth"]
    assert [two_values["observed"][end] for end in (0, -1)] == pytest.approx([1 / 3, 2 / 3])


def test_models_and_sets_share_a_decision_curve(write):
    y, p = drawn(400)
    rows = pd.DataFrame(
        {"y": y.astype(int), "a": p, "b": p**2, "points": 100 * p, "part": ["old", "new"] * 200}
    )
    path = write(rows.to_csv(index=False))
    analysis = analysed(path, label="y", score=["a", "points", "b"])
    assert models_beside(analysis) == ["a", "b"]
    lines = {one.name: one for one in models_decision_plot(analysis).series}
    for name in "ab":
        assert lines[name].y[200] == pytest.approx(((rows[name] >= 0.2) * np.where(y, 1, -0.25)).mean())
    view = sets_view(analysed(path, label="y", score=["a"], sets="part", choose_on="old"), "a")
    lines = {one.name: one for one in view.figures[-1].plot.series}
    assert lines["new"].y[200] == pytest.approx(((p >= 0.2) * np.where(y, 1, -0.25))[1::2].mean())
    assert lines["new: treat all"].y[0] == pytest.approx(y[1::2].mean())
