"""The combined model, against scikit-learn and brute force, and together with the other choices."""

import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import special, stats
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss, roc_auc_score

from evalgui.analysis.analysing import analyse
from evalgui.analysis.assessment import Assessment
from evalgui.analysis.comparison import choosing
from evalgui.analysis.comparison.pairs import auc_tests
from evalgui.analysis.subject import design_of
from evalgui.cli import run
from evalgui.core.regression.cross_validation import Splitter
from evalgui.core.uncertainty.distributions import f_tail
from evalgui.messages import InputError
from evalgui.report.formats import save_report
from evalgui.report.json_report import json_report
from evalgui.views.notices import all_notices
from evalgui.views.rows.listing import Query, RowFinder
from evalgui.views.rows.selections import CellRows
from tests.combining_examples import markers
from tests.running import analysed

ROWS, BOTH = markers(), ["a", "b"]


@pytest.fixture
def combined(tmp_path):
    def combine(rows=ROWS, score=BOTH, **options):
        rows.to_csv(tmp_path / "in.csv", index=False)
        return analysed(tmp_path / "in.csv", label="label", score=score, combine=True, **options)

    return combine


def oracle(rows, names=BOTH, weights=None):
    model = LogisticRegression(C=np.inf, solver="newton-cholesky", tol=1e-12)
    return model.fit(rows[names], rows["label"], weights)


def numbers(model):
    return pytest.approx([*model.intercept_, *model.coef_[0]], rel=1e-6)


def codes(analysis):
    return {notice.message.code for notice in all_notices(analysis)}


def standard_errors(weights, groups=None):
    """Those of the model, or with `groups` from one Newton step after leaving out each of them."""
    terms, fitted = (
        np.c_[np.ones(len(ROWS)), ROWS[BOTH]],
        oracle(ROWS, weights=weights).predict_proba(ROWS[BOTH])[:, 1],
    )

    def information(used):
        return terms.T * (used * weights * fitted * (1 - fitted)) @ terms

    if groups is None:
        return np.sqrt(np.diag(np.linalg.inv(information(1))))
    residuals = weights * (ROWS["label"].to_numpy() - fitted)
    each = (np.asarray(groups == group) for group in set(groups))
    steps = [np.linalg.solve(information(~own), terms[own].T @ residuals[own]) for own in each]
    return np.sqrt(np.square(steps).sum(axis=0))


def test_the_equation_odds_ratios_and_likelihood_ratios(combined):
    report, model = json_report(combined()), oracle(ROWS)
    found, fitted = report["combination"], model.predict_proba(ROWS[BOTH])[:, 1]
    assert [found["intercept"], *found["coefficients"].values()] == numbers(model)
    assert report["models"]["combined"]["roc_auc"] == pytest.approx(roc_auc_score(ROWS["label"], fitted))
    error = standard_errors(np.ones(len(ROWS)))[1]
    limits = np.exp(stats.norm.interval(0.95, model.coef_[0, 0], error))
    assert found["terms"]["a"]["interval"] == pytest.approx(limits)
    alone = oracle(ROWS, ["a"]).predict_proba(ROWS[["a"]])
    statistic = 2 * len(ROWS) * (log_loss(ROWS["label"], alone) - log_loss(ROWS["label"], fitted))
    test = next(one for one in report["comparisons"] if (one["a"], one["b"]) == ("a", "combined"))
    assert test["p"] == pytest.approx(stats.chi2.sf(statistic, 1), rel=1e-4)
    assert (test["reason"]["code"], test["interval"], test["mcnemar"]["p"]) == (
        "likelihood_ratio",
        None,
        None,
    )
    assert report["models"]["combined"]["roc_auc_test"]["p"] is None


def test_a_logarithm_and_a_direction(combined):
    analysis = combined(log="B", lower_is_positive=True)
    assert analysis.predictions.equation.numbers == numbers(oracle(ROWS.assign(b=np.log(ROWS["b"]))))
    assert analysis.targets["combined"].areas.roc_auc > 0.8


def test_weights_and_clusters_get_a_sandwich_and_walds_test(combined):
    weights = ROWS["times"].to_numpy(float)
    fit = combined(weight="times").first_file.fit
    assert fit.equation.numbers == numbers(oracle(ROWS, weights=weights))
    assert fit.errors == pytest.approx(standard_errors(weights, ROWS.index), rel=1e-5)
    errors = standard_errors(weights, ROWS["ward"])
    analysis = combined(weight="times", cluster="ward")
    test = auc_tests(analysis)["a", "combined"]
    assert test.p == pytest.approx(2 * stats.t.sf(fit.equation.numbers[2] / errors[2], 39), rel=1e-4)
    assert test.reason.code == "robust_wald"
    assert [f_tail(value, 3, 17) for value in (0.2, 6)] == pytest.approx(stats.f.sf([0.2, 6], 3, 17))


def test_counts_are_repeated_rows(combined):
    counted = combined(count="times").first_file.fit
    repeated = combined(ROWS.loc[ROWS.index.repeat(ROWS["times"])]).first_file.fit
    assert counted.errors == pytest.approx(repeated.errors)
    assert counted.against_chance == pytest.approx(repeated.against_chance)
    assert counted.validation.roc_auc == pytest.approx(repeated.validation.roc_auc, abs=0.003)


def test_cross_validation_is_seeded_and_sees_through_noise(combined):
    random, names = np.random.default_rng(1), [f"n{index}" for index in range(8)]
    noise = ROWS[:60].assign(**{name: random.normal(size=60) for name in names})
    first, again, other = (combined(noise, names, seed=seed) for seed in (0, 0, 1))
    aucs = [one.first_file.fit.validation.roc_auc for one in (first, again, other)]
    assert aucs[0] == aucs[1] != aucs[2]
    assert aucs[0] < first.targets["combined"].areas.roc_auc - 0.15
    assert {"fitted_here", "few_cases_to_combine"} <= codes(first)


def test_folds_keep_clusters_whole_and_classes_even(combined):
    def folds(**options):
        rows = combined(**options).predictions
        splitter = Splitter(rows.actual, np.ones(rows.size), design_of(rows))
        return pd.Series(np.argmax(list(splitter.shares(5, np.random.default_rng(0))), axis=0))

    assert (folds(cluster="ward").groupby(ROWS["ward"]).nunique() == 1).all()
    assert list(ROWS["label"].groupby(folds()).sum()) == [16] * 5


def test_with_sets_it_is_fitted_on_the_chosen_one_and_delong_judges_the_other(combined):
    north, south = (rows for _name, rows in ROWS.groupby("site"))
    analysis, model = combined(sets="site", choose_on="north", show_set="south"), oracle(north)
    assert analysis.predictions.scores["combined"] == pytest.approx(model.predict_proba(south[BOTH])[:, 1])
    test = auc_tests(analysis)["a", "combined"]
    assert test.reason is None and test.low < test.high
    assert analysis.targets["combined"].subject.validation is None and "fitted_here" not in codes(analysis)
    assert analysis.chosen.targets["combined"].subject.validation and "fitted_here" in codes(analysis.chosen)
    turned = analyse(analysis.choices.with_sets(chosen="south", shown=None), analysis)
    assert turned.predictions.equation.numbers == numbers(oracle(south))


def test_a_second_file_takes_the_first_ones_equation(combined, tmp_path):
    later = markers(seed=5)
    later.to_csv(tmp_path / "later.csv", index=False)
    report = json_report(combined(try_on=tmp_path / "later.csv"))
    wanted = roc_auc_score(later["label"], oracle(ROWS).predict_proba(later[BOTH])[:, 1])
    assert report["sets"]["later.csv"]["models"]["combined"]["roc_auc"] == pytest.approx(wanted)


@pytest.mark.parametrize("own_rows", [False, True])
def test_rows_without_a_marker_or_a_label(combined, tmp_path, own_rows):
    rows = ROWS.assign(a=ROWS["a"].mask(ROWS.index < 9), b=ROWS["b"].mask(ROWS.index % 20 == 5))
    rows["label"] = rows["label"].astype("Int64").mask(ROWS.index >= 230)
    analysis = combined(rows, own_rows=own_rows, decide_unlabelled=True, by="site")
    model, scored = oracle(rows.dropna().astype({"label": int})), rows.dropna(subset=BOTH)
    own = analysis.predictions.of("combined")
    assert (own.rows_used, own.rows_left_out) == (len(rows.dropna()), len(rows) - len(rows.dropna()))
    save_report(analysis, tmp_path / "out.csv")
    saved = pd.read_csv(tmp_path / "out.csv").dropna(subset=["combined", "decision_combined"])
    assert list(saved.index) == list(scored.index)
    assert list(saved["combined"]) == pytest.approx(model.predict_proba(scored[BOTH])[:, 1])
    assert json_report(analysis)["segments"]


def test_stacked_models_are_combined_by_case(combined, tmp_path):
    cases = ROWS.assign(id=[f"r{row}" for row in ROWS.index])
    stacked = pd.concat(cases[["id", "label"]].assign(model=name, score=ROWS[name]) for name in BOTH)
    analysis = combined(stacked, ["score"], models_in="model", on="id")
    save_report(analysis, tmp_path / "out.csv")
    saved = pd.read_csv(tmp_path / "out.csv")
    assert list(saved["combined"].dropna()) == pytest.approx(oracle(ROWS).predict_proba(ROWS[BOTH])[:, 1])
    assert saved["decision"].count() == 2 * saved["decision_combined"].count() == 480


def test_listed_rows_have_their_score_and_sort_by_it(combined):
    analysis = combined()
    analysis = analyse(replace(analysis.choices, target="combined"), analysis)
    rows = RowFinder(analysis.basis.table).find(analysis, Query(CellRows("tp"), "", "combined", True))
    scores = oracle(ROWS).predict_proba(ROWS[BOTH])[:, 1][ROWS["label"] == 1]
    assert [float(row[-1]) for row in rows.texts()] == pytest.approx(np.sort(scores[scores >= 0.5])[::-1])


def test_both_and_either_use_each_markers_own_threshold_and_direction(combined):
    rows = ROWS.assign(b=-ROWS["b"])
    rules = json_report(combined(rows, threshold=["a=0.5", "b=-150"], lower_is_positive_for="b"))
    a, b, positive = rows["a"] >= 0.5, rows["b"] <= -150, rows["label"] == 1
    for name, flagged in (("both", a & b), ("either", a | b)):
        counts = rules["combination"]["rules"][name]["counts"]
        assert (counts["tp"], counts["fp"]) == ((flagged & positive).sum(), (flagged & ~positive).sum())


@pytest.mark.parametrize(
    ("b", "options", "code"),
    [
        (ROWS["b"] + 1e4 * ROWS["label"], {}, "markers_separate"),
        (ROWS["label"] * (ROWS.index < 30), {}, "markers_separate"),
        (ROWS["label"] / 10 - ROWS["a"] + ROWS["b"] / 1e5, {}, "markers_separate"),
        (ROWS["label"] * (ROWS.index < 30) - ROWS["a"], {}, "markers_separate"),
        (2 * ROWS["a"] + 1, {}, "markers_repeat"),
        (7, {}, "marker_constant"),
        (ROWS["b"].mask(ROWS.index == 3, 0), {"log": "b"}, "marker_out_of_range"),
        (ROWS["b"], {"where": "ward=w1"}, "too_few_to_combine"),
        (ROWS["b"], {"equation": "1,2"}, "bad_equation"),
        (ROWS["b"], {"log": "noise"}, "unknown_target"),
    ],
)
def test_what_cannot_be_fitted_is_refused(combined, b, options, code):
    with pytest.raises(InputError) as error:
        combined(ROWS.assign(b=b), **options)
    assert error.value.code == code


def test_an_extreme_value_is_no_separation(combined):
    rows = ROWS.assign(b=ROWS["b"].mask(ROWS.index == 0, 1e9))
    assert combined(rows).predictions.equation.numbers == numbers(oracle(ROWS[1:]))


def test_recalibration_is_judged_on_rows_that_were_left_out(combined):
    rows = ROWS.assign(p=special.expit(3 * ROWS["a"]))
    plain = combined(rows, ["p"])
    plain = analyse(choosing.without_model(plain, "combined"), plain)
    analysis = analyse(choosing.recalibrated(plain), plain)
    assert analysis.predictions.equation.numbers == numbers(oracle(rows.assign(a=3 * rows["a"]), ["a"]))
    assessment = Assessment(analysis, analysis.target)
    apparent = np.mean((analysis.predictions.scores["combined"] - rows["label"]) ** 2)
    assert apparent < assessment.losses().brier < Assessment(plain, plain.target).losses().brier
    assert "cross_validated" in {note.code for note in assessment.notes}


def test_a_removed_marker_makes_another_model_without_the_old_threshold(combined):
    analysis = combined(score=[*BOTH, "noise"], threshold="combined=0.3")
    fewer = analyse(choosing.without_model(analysis, "noise"), analysis)
    assert fewer.predictions.equation.numbers == numbers(oracle(ROWS))
    assert fewer.choices.decision_for("combined").rule.threshold is None
    more = analyse(choosing.with_column(fewer, "noise"), fewer)
    assert more.predictions.equation == fewer.predictions.equation


def test_a_project_keeps_its_equation_on_new_data_until_asked(tmp_path, monkeypatch, capsys):
    def report(command):
        assert run(["report", *command.split(), "--format", "json"]) == 0
        found = json.loads(capsys.readouterr().out)
        equation = [found["combination"]["intercept"], *found["combination"]["coefficients"].values()]
        return equation, {notice["code"] for notice in found["notices"]}

    monkeypatch.chdir(tmp_path)
    new = markers(seed=7)
    for name, rows in {"old": ROWS, "new": new, "bare": new[BOTH]}.items():
        rows.to_csv(f"{name}.csv", index=False)
    saving = "report old.csv --label label --score a --score b --combine --maximize f1"
    assert run([*saving.split(), "-o", "p.evalgui"]) == 0
    assert run([*saving.split(), "--view", "combined", "--lock", "-o", "locked.evalgui"]) == 0
    capsys.readouterr()
    for flags in ("", "--keep-threshold", "--move-threshold"):
        equation, notices = report(f"p.evalgui --data new.csv {flags}")
        assert equation == numbers(oracle(ROWS))
        assert notices & {"equation_kept", "fitted_here"} == {"equation_kept"}
    assert report("p.evalgui --data bare.csv")[0] == numbers(oracle(ROWS))
    assert report("p.evalgui --data new.csv --refit")[0] == numbers(oracle(new))
    assert "fitted_here" in report("p.evalgui --keep-threshold")[1]
    assert report("locked.evalgui --where site=north")[0] == numbers(oracle(ROWS))
    assert run(["report", "locked.evalgui", "--data", "new.csv", "--refit"]) == 2
