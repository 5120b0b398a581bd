import json
import math
from dataclasses import replace

import pytest

from evalgui.analysis.analysing import analyse
from evalgui.analysis.assessment import Assessment
from evalgui.progress import unwatched
from evalgui.report.chapters import calibration
from evalgui.report.json_report import as_text, json_report
from evalgui.report.writers.text_report import text_report
from evalgui.views.calibration.bins import bin_rows
from evalgui.views.calibration.calibration_plots import decision_plot
from evalgui.views.plot import Figure
from evalgui.views.plot_points import points_table
from tests.examples import ANIMALS, PAYMENTS, POSTS
from tests.running import analysed

MARKER = "label,score\n0,40\n1,42\n0,41\n1,43\n0,44\n"


def reported(path, **options):
    return json.loads(as_text(json_report(analysed(path, **options))))


def model(path, **options):
    return next(iter(reported(path, **options)["models"].values()))


def codes(entry):
    return [note["code"] for note in entry["calibration"]["notes"]]


@pytest.mark.parametrize("name", ["dcurves_binary", "two_class_example"])
def test_public_data_gives_what_other_tools_do(shared_data, name):
    known = json.loads((shared_data / f"{name}.expected.json").read_text())
    for score, benefit in known["net_benefit"]["models"].items():
        roles = {"label": known["label"], "positive": known["positive"], "score": score}
        found, expected = model(shared_data / f"{name}.csv", **roles)["calibration"], known["models"][score]
        assert found["net_benefit"]["model"] == pytest.approx(benefit, abs=1e-12)
        for key in ("thresholds", "treat_all"):
            assert found["net_benefit"][key] == pytest.approx(known["net_benefit"][key], abs=1e-12)
        if bins := expected.get("calibration_10_uniform_bins"):
            assert (found["brier"], found["log_loss"]) == pytest.approx(
                (expected["brier"], expected["log_loss"])
            )
            for key in ("mean_predicted", "observed"):
                assert [one[key] for one in found["bins"]] == pytest.approx(bins[key], abs=1e-12)


def test_an_even_balance_is_a_net_benefit_of_zero(write):
    found = model(write("label,score\n" + "1,0.95\n" * 9 + "0,0.95\n0,0.1\n"), threshold="0.9")
    assert found["calibration"]["net_benefit"]["at_threshold"]["model"] == 0


def test_the_exported_points_of_the_decision_curve_are_true_far_below_the_plot(write):
    ranking = analysed(write(PAYMENTS)).outcome.target.ranking
    rows = points_table(Figure("", decision_plot(ranking))).rows
    points = {x.value: y.value for name, x, y in rows if name.text == "treat all"}
    assert min(points.values()) < -40
    assert points == pytest.approx({risk: 0.4 - 0.6 * risk / (1 - risk) for risk in points})


def test_the_figures_at_the_threshold(write):
    found = model(write(PAYMENTS), threshold=0.6)
    benefit = {"model": (3 - 1.5) / 10, "treat_all": (4 - 6 * 1.5) / 10}
    low, high = found["calibration"]["net_benefit"]["at_threshold"].pop("interval")
    assert found["calibration"]["net_benefit"]["at_threshold"] == pytest.approx(benefit)
    assert low < benefit["model"] < high
    assert found["gains"]["at_threshold"] == pytest.approx(
        {"flagged_share": 0.4, "gain": 0.75, "lift": 1.875}
    )
    assert found["gains"]["top"][0] == {"threshold": 0.95, "flagged_share": 0.1, "gain": 0.25, "lift": 2.5}


@pytest.mark.parametrize("options", [{"threshold": 1}, {"threshold": "none"}, {"threshold": -3}])
def test_a_threshold_that_sets_no_odds_has_no_net_benefit(write, options):
    assert model(write(PAYMENTS), **options)["calibration"]["net_benefit"]["at_threshold"]["model"] is None
    assert "needs a threshold probability" in text_report(analysed(write(PAYMENTS), **options))


def test_a_goal_out_of_reach_has_no_figures_at_a_threshold(write):
    found = model(write(PAYMENTS), require=["precision>=1", "recall>=1"])
    assert found["gains"]["at_threshold"] is found["calibration"]["net_benefit"]["at_threshold"] is None


def test_other_scores_have_gains_and_no_section_on_calibration(write):
    found = model(write(MARKER))
    assert (found["calibration"], found["gains"]["top"][-1]["lift"]) == (None, 1)
    text = text_report(analysed(write(MARKER)))
    assert "Gains and lift of score" in text and "Calibration" not in text


def test_an_infinite_score_is_a_threshold_in_words(write):
    assert model(write(MARKER + "1,inf\n"))["gains"]["top"][0]["threshold"] == "inf"


def test_hard_predictions_are_not_probabilities(write):
    found = model(write("label,guess\n0,0\n1,1\n1,0\n"), label="label", predicted="guess")
    assert found["calibration"] is found["gains"] is None


def test_one_class_has_losses_and_neither_slope_nor_gains(write):
    path = write("label,score\n0,0.1\n0,0.3\n")
    found = model(path)
    assert (found["calibration"]["brier"], found["calibration"]["slope"]) == (pytest.approx(0.05), None)
    assert (found["gains"], codes(found)) == (None, ["fit_one_class"])
    assert "There are no positive rows." in text_report(analysed(path))


def test_a_wrong_certainty_is_never_clipped(write):
    path = write(PAYMENTS + "k,yes,0,1,\n")
    assert model(path)["calibration"]["log_loss"] is None
    assert codes(model(path)) == ["infinite_log_loss", "certainties_left_out"]
    assert "The log loss is infinite" in text_report(analysed(path))


def test_rescaled_figures_say_so(write):
    found = model(write(PAYMENTS), prevalence=0.1)
    assert (found["calibration"]["rescaled"], found["gains"]["rescaled"]) == (True, True)
    assert sum(one["positives"] for one in found["calibration"]["bins"]) == pytest.approx(1)
    assert found["gains"]["top"][0]["lift"] == pytest.approx(10)
    assert text_report(analysed(write(PAYMENTS), prevalence=0.0534)).count("classes rescaled to 5.34%") == 2


def test_where_lower_is_positive_the_score_is_the_other_classs(write):
    turned = model(write(PAYMENTS), positive="no", lower_is_positive=True)
    plain = model(write(PAYMENTS))["calibration"]
    for key in ("brier", "log_loss", "slope"):
        assert turned["calibration"][key] == pytest.approx(plain[key])
    assert [one["range"] for one in turned["calibration"]["bins"][:2]] == [[0, 0.1], [0.1, 0.2]]
    assert codes(turned) == ["one_minus_score"]


def test_counts_are_repeated_rows(write):
    rows = [("0,0.2", 5), ("1,0.2", 1), ("0,0.7", 2), ("1,0.7", 4), ("1,0.4", 0)]
    counted = model(write("label,score,n\n" + "".join(f"{row},{n}\n" for row, n in rows)), count="n")
    repeated = model(write("label,score\n" + "".join(f"{row}\n" * n for row, n in rows)))
    for key in ("brier", "log_loss", "slope", "intercept"):
        assert counted["calibration"][key] == pytest.approx(repeated["calibration"][key])
    assert [one["interval"] for one in counted["calibration"]["bins"]] == [
        pytest.approx(one["interval"]) for one in repeated["calibration"]["bins"]
    ]


def test_each_class_and_label_is_judged_against_the_rest(write):
    fox = reported(write(ANIMALS))["per_class"]["fox"]
    assert fox["calibration"]["brier"] == pytest.approx((3 * 0.1**2 + 3 * 0.2**2 + 0.65**2) / 7)
    assert fox["gains"]["at_threshold"] is None
    spam = reported(write(POSTS))["per_class"]["spam"]
    assert spam["calibration"]["log_loss"] == pytest.approx(-math.log(0.9 * 0.8 * 0.3 * 0.4 * 0.8 * 0.9) / 6)
    assert "Calibration of each against the rest" in text_report(analysed(write(POSTS)))


def test_one_class_of_logits_means_that_none_has_probabilities(write):
    classes = reported(write(ANIMALS.replace("0.8,", "3.8,")))["per_class"]
    assert [entry["calibration"] for entry in classes.values()] == [None] * 3


def test_very_many_classes_get_their_losses_alone(write, monkeypatch):
    monkeypatch.setattr(calibration, "MOST_IN_DETAIL", 2)
    fox = reported(write(ANIMALS))["per_class"]["fox"]
    assert set(fox["calibration"]) == {"brier", "log_loss", "rescaled"}
    assert "Calibration slope" not in text_report(analysed(write(ANIMALS)))


def test_the_class_in_view_has_its_plots_and_methods(write):
    analysis = analysed(write(ANIMALS))
    of_dogs = analyse(replace(analysis.choices, target="dog"), analysis)
    sections = [*calibration.sections(of_dogs, unwatched), *calibration.gains_sections(of_dogs, unwatched)]
    titles = [part.title for section in sections for part in section.parts if isinstance(part, Figure)]
    assert titles == ["Reliability diagram", "Decision curve", "Cumulative gains", "Lift"]
    assert all(section.methods for section in sections if section.parts)


@pytest.mark.parametrize("binning", ["width", "count"])
@pytest.mark.parametrize("lower", [False, True])
def test_every_row_is_listed_under_one_bin(write, binning, lower):
    scores = [0, 0.1, 0.1, 0.15, 0.3, 0.7, 0.9, 1]
    text = "label,score\n" + "".join(f"{index % 2},{score}\n" for index, score in enumerate(scores))
    analysis = analysed(write(text), lower_is_positive=lower)
    assessment, listed = Assessment(analysis, analysis.target), []
    for one, _limits in assessment.bins(binning):
        selection = bin_rows(assessment.ranking, one)
        rows = list(selection.rows(analysis))
        assert len(rows) == one.total == selection.size(analysis)
        listed += rows
    assert sorted(listed) == list(range(len(scores)))
