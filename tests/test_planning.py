"""`evalgui plan`, against scipy, brute force and the product's own guarantee. All data is synthetic."""

import json

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from evalgui.analysis.planning.study_plan import plan_study
from evalgui.cli import run
from evalgui.core.goals import Requirement
from evalgui.core.metrics import Parameters
from evalgui.core.planning.auc_power import obuchowski_parts
from evalgui.core.planning.sizes import draws_for
from evalgui.core.ranking import Ranking
from evalgui.core.uncertainty.guarantees import certify_all, lies_within


@pytest.fixture
def plan(capsys):
    def planned(flags, *file):
        assert run(["plan", *map(str, file), *flags.split(), "--format", "json"]) == 0
        return json.loads(capsys.readouterr().out)

    return planned


def size(report):
    return report["positives"], report["negatives"]


def codes(report):
    return {notice["code"] for notice in report["notices"]}


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        ("--auc 0.7 --power 0.9", (41, 41)),
        ("--auc 0.7 --power 90 --one-sided", (33, 33)),
        ("--sensitivity 90%", (139, 139)),
        ("--sensitivity 90% --prevalence 10%", (139, 1251)),
        ("--specificity 90% --ratio 2", (70, 139)),
        ("--sensitivity 90% --specificity 80% --ratio 0.5", (492, 246)),
    ],
)
def test_the_usual_formulas_give_the_usual_sizes(plan, flags, expected):
    assert size(plan(flags)) == expected


def test_two_aucs_need_what_the_variance_of_their_difference_says(plan):
    first, second = (sum(obuchowski_parts(auc)) for auc in (0.8, 0.7))
    variance = first + second - 2 * 0.3 * (first * second) ** 0.5
    expected = np.ceil(variance * (stats.norm.ppf([0.975, 0.8]).sum() / 0.1) ** 2)
    assert size(plan("--auc 0.7 --second-auc 0.8 --correlation 0.3")) == (expected, expected)


def test_width_is_not_power(plan):
    report = plan("--sensitivity 0.9 --margin 0.05 --prevalence 0.1 --dropout 0.1")
    hits = np.arange(140)
    lows = np.array([stats.binomtest(k, 139).proportion_ci(method="wilson").low for k in hits])
    assert report["power"] == pytest.approx(stats.binom.pmf(hits, 139, 0.9)[lows >= 0.85].sum())
    assert report["recruit"] == {"positives": 155, "negatives": 1390, "total": 1545}
    assert size(report["for_power"]) == (378, 3402)
    for words in ("139 positives", "35.8%", "1,545", "378 positives", "dropout of 10%"):
        assert words in report["protocol"]


@pytest.mark.parametrize(
    ("expected", "bound", "power"), [(0.95, 0.9, 0.8), (0.6, 0.5, 0.9), (0.999, 0.98, 0.5), (0.3, 0.1, 0.99)]
)
def test_the_size_is_past_the_last_tooth_that_dips(expected, bound, power):
    sizes = np.arange(1, 3000)
    most_errors = stats.binom.ppf(0.05, sizes, 1 - bound) - 1
    chances = stats.binom.cdf(most_errors, sizes, 1 - expected)
    found = plan_study("guarantee", {"sensitivity": expected, "min_sensitivity": bound, "power": power})
    assert found.count == sizes[chances < power][-1] + 1
    assert found.chance == pytest.approx(chances[found.count - 1])


def test_a_planned_guarantee_allows_just_the_errors_that_the_real_one_does():
    typed = {"sensitivity": 0.9, "min_sensitivity": 0.8, "specificity": 0.8, "min_specificity": 0.7}
    found = plan_study("guarantee", typed | {"ratio": 2})
    wanted = [Requirement("recall", True, 0.8), Requirement("specificity", True, 0.7)]
    positives, negatives = found.size
    most = [claim.most_errors(found.size[claim.side]) for claim in found.study.claims]

    def is_guaranteed(misses, alarms):
        scores = np.append(np.arange(positives) - misses + 0.5, alarms - 0.25 - np.arange(negatives))
        ranking = Ranking.build(np.arange(len(scores)) < positives, scores)
        return lies_within(certify_all(ranking, wanted, None, Parameters()).allowed, ranking, 0.0)

    assert is_guaranteed(*most)
    assert not is_guaranteed(most[0] + 1, most[1])
    assert not is_guaranteed(most[0], most[1] + 1)
    assert found.chance == pytest.approx(stats.binom.cdf(most, found.size, [0.1, 0.2]).prod())


def test_enough_are_drawn_to_be_sure_of_the_positives():
    total = draws_for(139, 0.09, 0.9)
    assert stats.binom.sf(138, total - 1, 0.09) < 0.9 <= stats.binom.sf(138, total, 0.09)


def test_the_protocol_of_a_small_study_recruits_the_size_that_has_the_power(plan, capsys):
    report = plan("--auc 0.9 --prevalence 10%")
    assert (size(report), size(report["for_interval"])) == ((4, 36), (12, 108))
    assert "asks for 4 positives and 36 negatives" in report["protocol"]
    assert report["protocol"].endswith("The total sample size is 120.")
    assert "until there are 12 positives" in report["notices"][-1]["message"]
    run(["plan", "--auc", "0.9", "--prevalence", "10%"])
    assert capsys.readouterr().out.startswith("12 positives and 108 negatives: recruit 120 in all.")


def test_it_says_where_the_formula_is_off(plan):
    assert plan("--auc 0.9")["for_interval"]["positives"] == 16
    assert "plan_high_auc" in codes(plan("--auc 0.95 --null-auc 0.9"))
    assert "plan_lopsided" in codes(plan("--sensitivity 0.99"))
    assert not codes(plan("--auc 0.6"))


@pytest.fixture
def pilot(write):
    random = np.random.default_rng(1)
    actual = np.arange(300) < 100
    old = (random.normal(size=300) + actual).round(1)
    new = (old + random.normal(size=300) + actual).round(1)
    counts = random.integers(1, 3, 300)
    lines = "".join(f"{int(a)},{b},{c},{d}\n" for a, b, c, d in zip(actual, old, -new, counts, strict=True))
    return write("y,old,new,n\n" + lines), *(np.repeat(one, counts) for one in (actual, old, new))


def test_a_pilot_gives_delongs_variances_and_correlation(plan, pilot):
    path, actual, *models = pilot
    flags = "--label y --score old --score new --lower-is-positive-for new --count n --question paired"
    report = plan(flags, path)
    wins = np.array([(np.sign(one[actual, None] - one[~actual]) + 1) / 2 for one in models])
    parts = [np.cov(wins.mean(axis=axis), bias=True) for axis in (2, 1)]
    covariance, aucs = parts[0] / actual.sum() + parts[1] / (~actual).sum(), wins.mean(axis=(1, 2))
    used = report["assumptions"]
    correlation = covariance[0, 1] / covariance.diagonal().prod() ** 0.5
    assert [used["auc"], used["second_auc"], used["correlation"]] == pytest.approx(
        [*aucs, correlation], abs=6e-4
    )
    of_one = (parts[0] + parts[1] / used["ratio"]) * [[1, -1], [-1, 1]]
    expected = of_one.sum() * (stats.norm.ppf([0.975, 0.8]).sum() / np.diff(aucs)[0]) ** 2
    assert report["positives"] == pytest.approx(expected, rel=0.03)
    assert report["pilot"]["taken"] == ["auc", "second_auc", "correlation", "ratio", "variance"]
    assert "plan_pilot_flatters" in codes(report)


def test_a_pilot_gives_its_rates_and_goal_and_typed_values_count_first(plan, pilot):
    path, actual, old, _new = pilot
    flags = "--label y --score old --count n"
    report = plan(f"{flags} --threshold 0.5 --specificity 0.9 --prevalence 0.2", path)
    assert report["pilot"]["taken"] == []
    assert size(report) == (35, 139)
    report = plan(f"{flags} --threshold 0.5 --question width", path)
    assert report["assumptions"]["sensitivity"] == round((old[actual] >= 0.5).mean(), 3)
    assert "plan_tuned_pilot" not in codes(report)
    report = plan(f"{flags} --maximize specificity --require fnr<=0.2 --guarantee", path)
    assert (report["question"], report["assumptions"]["min_sensitivity"]) == ("guarantee", 0.8)
    assert "plan_tuned_pilot" in codes(report)


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("", "--auc"),
        ("--auc 1", "from 0.5 to 0.9999"),
        ("--auc nan", "--auc"),
        ("--auc 0.5", "must be above"),
        ("--auc 0.5001", "over 1,000,000"),
        ("--auc 0.8 --second-auc 0.8", "are the same"),
        ("--auc 0.8 --margin 0.1", "--auc has no part"),
        ("--auc 0.8 --dropout 100%", "--dropout"),
        ("--auc 0.8 --ratio 2 --prevalence 0.1", "only one"),
        ("--auc 0.8 --label y", "--label is about a pilot"),
        ("--sensitivity 0.9 --min-sensitivity 0.95", "must be above"),
        ("--sensitivity 0.9 --min-sensitivity 0.89999", "over 1,000,000"),
        ("--sensitivity 0.9 --min-sensitivity 0.8 --specificity 0.9", "--min-specificity"),
        ("--sample tickets", "--view"),
    ],
)
def test_impossible_input_gets_one_sentence(capsys, flags, words):
    assert run(["plan", *flags.split()]) == 2
    printed = capsys.readouterr()
    assert words in printed.err
    assert (printed.out, printed.err.count("\n")) == ("", 1)


def test_the_protocol_is_written_in_chinese_with_a_clinicians_words(capsys):
    assert run(["plan", "--auc", "0.7", "--power", "0.9", "--lang", "zh", "--field", "medicine"]) == 0
    assert "的公式需要 41 例病例和 41 例对照" in capsys.readouterr().out


def test_a_pair_is_read_on_the_rows_that_both_models_have(plan, write):
    lines = (f"{i % 2},{i % 7 + i % 2},{i % 5 + 2 * (i % 2) if i < 60 else ''}\n" for i in range(100))
    path = write("y,a,b\n" + "".join(lines))
    assert size(plan("--score a --score b --own-rows --question paired", path)["pilot"]) == (30, 30)


def test_a_combined_pilot_gives_its_cross_validated_auc(plan, write, capsys):
    random = np.random.default_rng(1)
    ill = np.arange(80) % 2
    frame = pd.DataFrame({name: 0.5 * ill + random.normal(size=80) for name in "abcd"}).assign(ill=ill)
    path = str(write(frame.to_csv(index=False)))
    flags = f"{path} --label ill --score a --score b --score c --score d --combine --view combined"
    run(["report", *flags.split(), "--format", "json"])
    report = json.loads(capsys.readouterr().out)
    validated = round(report["combination"]["cross_validated_roc_auc"], 3)
    planned = plan(flags)
    assert planned["assumptions"]["auc"] == validated and "plan_validated_pilot" in codes(planned)
    paired = plan(flags.replace("--view combined", "--view a --against combined"))
    assert paired["assumptions"]["second_auc"] == validated
    assert "plan_validated_pilot" not in codes(plan(f"{flags} --auc 0.7"))
    assert "plan_fitted_pilot" in codes(plan(f"{flags} --question width"))
