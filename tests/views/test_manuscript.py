"""The table, the text and the flow for a paper. All data is synthetic."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from evalgui.analysis.analysing import analyse
from evalgui.analysis.comparison.pairs import auc_tests
from evalgui.analysis.options import Options
from evalgui.messages import InputError, paragraph
from evalgui.report.readable import whole_report
from evalgui.report.writers.text_report import plain_text
from evalgui.tables.table import FileSource
from evalgui.views.manuscript.flow import flows
from evalgui.views.manuscript.paper_table import paper_table
from evalgui.views.manuscript.results_text import results_paragraphs
from evalgui.views.uncertainty.doubts import doubts
from evalgui.views.uncertainty.methods import paper_methods

RANDOM, ROW = np.random.default_rng(3), np.arange(300)
ILL = ROW % 5 < 2
DATA = pd.DataFrame(
    {
        "ill": ILL.astype(int),
        "a": np.where(ROW % 11 == 0, np.nan, (RANDOM.normal(size=300) + 1.5 * ILL).round(2)),
        "b": (RANDOM.normal(size=300) + ILL).round(2),
        "c": (RANDOM.normal(size=300) - 0.7 * ILL).round(2),
        "cohort": np.where(ROW < 180, "first", "second"),
        "sex": np.where(ROW % 2, "F", "M"),
        "age": 20 + ROW % 47,
        "times": 1 + ROW % 3,
    }
)
SETS = {"sets": "cohort", "choose_on": "first"}


@pytest.fixture
def analysed(tmp_path):
    DATA.to_csv(tmp_path / "in.csv", index=False)

    def make(score=("a", "b"), **options):
        return analyse(
            Options(label="ill", score=[*score], **options).choices(FileSource(tmp_path / "in.csv"))
        )

    return make


def lines(analysis):
    grid = paper_table(analysis)[0]
    names = [header.split(" (95")[0] for header in grid.headers]
    return [dict(zip(names, (entry.text for entry in row), strict=True)) for row in grid.rows]


def cells(rows, flagged):
    ill = rows.ill == 1
    return [int(one.sum()) for one in (ill & flagged, ~ill & flagged, ill & ~flagged, ~ill & ~flagged)]


def test_each_set_and_segment_has_its_own_numbers_at_the_chosen_threshold(analysed):
    found, used = lines(analysed(["a"], by="sex", **SETS)), DATA.dropna()
    first = used[used.cohort == "first"]
    groups = [first, used[used.cohort == "second"], first[first.sex == "F"], first[first.sex == "M"]]
    assert [line["a"] for line in found] == ["first", "second", "first, sex: F", "first, sex: M"]
    assert len({line["Threshold"] for line in found}) == 1
    for line, rows in zip(found, groups, strict=True):
        tp, fp, fn, tn = counts = cells(rows, rows.a >= float(line["Threshold"].removeprefix("≥")))
        assert [int(line[key]) for key in ("TP", "FP", "FN", "TN")] == counts
        assert (int(line["Positives"]), int(line["Negatives"])) == (tp + fn, fp + tn)
        recall, specificity = tp / (tp + fn), tn / (tn + fp)
        shares = {"Sensitivity": recall, "Specificity": specificity, "PPV": tp / (tp + fp)}
        shares |= {"NPV": tn / (tn + fn), "AUC": roc_auc_score(rows.ill, rows.a)}
        for key, value in (shares | {"Youden's J": recall + specificity - 1}).items():
            assert line[key].startswith(f"{value:.3f}")
        assert line["LR+"].startswith(f"{recall / (1 - specificity):.2f}")
        assert line["LR−"].startswith(f"{(1 - recall) / specificity:.2f}")


def test_a_prevalence_changes_the_predictive_values_but_not_the_counts(analysed):
    (plain,), (rescaled,) = (
        lines(analysed(["b"], threshold=0.5, **one)) for one in ({}, {"prevalence": 0.05})
    )
    assert {key for key in plain if plain[key] != rescaled[key]} >= {"PPV", "NPV"}
    assert [int(rescaled[key]) for key in ("TP", "FP", "FN", "TN")] == cells(DATA, DATA.b >= 0.5)


def test_the_user_picks_columns_places_and_percentages(analysed):
    options = {"table_columns": "sensitivity,auc", "table_places": 4, "table_rates": "percent"}
    analysis = analysed(["b"], threshold=0.5, model_name="b=CRP", **options)
    (line,) = lines(analysis)
    assert [*line] == ["Model", "Sensitivity, %", "AUC"] and line["Model"] == "CRP"
    assert line["Sensitivity, %"].startswith(f"{100 * (DATA.b[ILL] >= 0.5).mean():.2f} (")
    said = paragraph(paper_methods(analysis))
    assert "set by the investigators" in said
    assert not any(
        words in said for words in ("Likelihood", "against 0.5", "significant", "excluded", "Holm")
    )


@pytest.mark.parametrize("bad", [{"table_columns": "f1"}, {"table_places": 9}, {"compare_with": "z"}])
def test_a_choice_that_cannot_apply_is_refused(analysed, bad):
    with pytest.raises(InputError):
        analysed(**bad)


def test_each_is_compared_with_the_reference_and_only_those_tests_are_adjusted(analysed):
    analysis = analysed(["a", "b", "c"], lower_is_positive_for=["c"], compare_with="b")
    (a, b, c), used = lines(analysis), DATA.dropna()
    auc = roc_auc_score(used.ill, used.b)
    assert b["ΔAUC"] == "Reference"
    for line, scores in ((a, used.a), (c, -used.c)):
        assert line["ΔAUC"].startswith(f"{roc_auc_score(used.ill, scores) - auc:.3f}".replace("-", "−"))
    small, large = sorted(auc_tests(analysis)[pair].p for pair in (("a", "b"), ("b", "c")))
    adjusted = sorted(row[-1].value for row in paper_table(analysis)[0].rows if row[-1].text)
    assert adjusted == pytest.approx([2 * small, max(2 * small, large)])
    assert "For c, lower scores" in paragraph(paper_methods(analysis))


def test_mixed_ways_and_a_fit_on_its_own_rows_are_named(analysed):
    analysis = analysed(combine=True, compare_with="a")
    said, combined = paragraph(paper_table(analysis)[1]), lines(analysis)[-1]
    assert "for a, b was chosen to maximise Youden's J. The threshold for combined was fixed at 0.5." in said
    assert f"cross-validated AUC is {analysis.first_file.fit.validation.roc_auc:.3f}" in said
    assert combined["Cross-validated AUC"] == f"{analysis.first_file.fit.validation.roc_auc:.3f}"
    assert (combined["AUC"][-1], combined["P"], combined["P (ΔAUC)"][-1]) == ("†", "—", "‡")
    assert "fitted significantly better than a alone" in paragraph(results_paragraphs(analysis))


@pytest.mark.parametrize("options", [{}, SETS, {"own_rows": True, **SETS}, {"prevalence": 0.1}])
def test_the_flow_adds_up(analysed, options):
    found = flows(analysed(where="age>=30", threshold=0.5, **options))
    used = DATA[DATA.age >= 30].dropna()
    sets = [rows for _name, rows in used.groupby("cohort")] if "sets" in options else [used]
    for flow, rows in zip(found, sets, strict=True):
        assert flow.steps[0][0].count == 300 and flow.steps[0][1][0].count == (DATA.age < 30).sum()
        for (before, gone), (after, _next) in zip(flow.steps, flow.steps[1:], strict=False):
            assert before.count - sum(one.count for one in gone) == after.count
            assert all(one.count > 0 for one in gone)
        assert flow.steps[-1][0].count == len(rows) == sum(one.count for one in flow.results)
        assert [one.count for one in flow.cells] == cells(rows, rows.a >= 0.5)


def test_counted_rows_become_cases_in_the_flow(analysed):
    (flow,) = flows(analysed(["b"], count="times"))
    assert [kept.count for kept, _gone in flow.steps] == [300, 300, DATA.times.sum()]


def test_the_text_says_who_was_left_out_and_where_thresholds_come_from(analysed):
    analysis = analysed(where="age>=30", **SETS)
    eligible = DATA[DATA.age >= 30]
    rows, first, second = results_paragraphs(analysis)[:3]
    assert f"Of 300 rows, {len(eligible)} met" in rows and f"{eligible.a.isna().sum()} could not be" in rows
    assert "fixed threshold" in second and "fixed threshold" not in first
    said = paragraph(paper_methods(analysis))
    assert "determined in “first” only" in said and "no score for “a”" in said and "overstate" not in said
    assert "overstate" in paragraph(paper_methods(analysed()))


def test_a_paper_says_each_thing_once(analysed):
    text = plain_text(whole_report(analysed(sections="paper", **SETS)))
    assert text.count("Wilson 1927") == text.count("Diagnostic performance") == 1
    assert text.count("Records in the file") == 2


def test_a_threshold_set_by_hand_has_its_caveat_in_the_methods_and_under_the_table(analysed):
    typed, tuned = analysed(["b"], threshold=0.5), analysed(["b"])
    for said in (paragraph(paper_methods(typed)), paragraph(paper_table(typed)[1])):
        assert "unless it was prespecified" in said
    assert "prespecified" not in paragraph(paper_methods(tuned))


def test_the_text_has_each_segment_of_the_model_in_view(analysed):
    text = results_paragraphs(analysed(["b", "c"], threshold=0.5, by="sex", **SETS))[3]
    assert text.startswith("The segments are of “first”.") and "AUC of c" not in text
    for sex, rows in DATA[DATA.cohort == "first"].groupby("sex"):
        own = text.partition(f"In “sex: {sex}”, ")[2].partition("In “")[0]
        assert own.startswith(f"the AUC of b (n = 90) was {roc_auc_score(rows.ill, rows.b):.3f}")
        assert f"sensitivity was {(rows.b[rows.ill == 1] >= 0.5).mean():.3f}" in own


def test_the_text_has_the_rules_that_join_the_markers_in_each_set(analysed):
    analysis = analysed(combine=True, threshold=0.5, **SETS)
    ill = DATA.dropna().query("ill == 1")
    for text, (_name, rows) in zip(results_paragraphs(analysis)[2:4], ill.groupby("cohort"), strict=True):
        a, b = rows.a >= 0.5, rows.b >= 0.5
        assert f"“Both positive”, sensitivity was {(a & b).mean():.3f}" in text
        assert f"“Either positive”, sensitivity was {(a | b).mean():.3f}" in text
    assert "Two further rules" in paragraph(paper_methods(analysis))


def test_a_paper_has_the_curves_and_tests_of_the_validation_set_with_its_own_intervals(analysed):
    analysis = analysed(sections="paper", **SETS)
    sections = {one.title: one for one in whole_report(analysis, with_figures=True).sections}
    _verdict, figure, _method, tests = sections[
        "Models compared (chosen on “first”, judged on “second”)"
    ].parts
    a, b = lines(analysis)[-2:]
    assert [texts for _series, texts in figure.legend.rows] == [(a["AUC"],), (b["AUC"],)]
    rows = DATA.dropna().query("cohort == 'second'")
    difference = roc_auc_score(rows.ill, rows.a) - roc_auc_score(rows.ill, rows.b)
    assert tests.rows[0][2].value == pytest.approx(difference)


@pytest.mark.parametrize("names", [["c"], "c", {"c"}])
def test_names_given_as_the_direction_reverse_only_those_models(analysed, names):
    targets = analysed(["b", "c"], lower_is_positive=names).targets
    assert [one.subject.lower_is_positive for one in targets.values()] == [False, True]


def test_a_notice_of_few_clusters_uses_the_given_name(analysed):
    notices = doubts(analysed(["b"], cluster="times", model_name="b=CRP"))
    assert "“CRP”" in str({one.code: one for one in notices}["few_clusters"])


def test_a_paper_s_tables_have_the_cross_validated_auc_beside_the_apparent_one(analysed):
    analysis = analysed(combine=True, sections="paper", **SETS)
    report = whole_report(analysis.with_thresholds(replace(analysis.choices, target="combined")))
    sections = {one.title.partition(" (")[0]: one for one in report.sections}
    for title in ("combined in each set", "Uncertainty"):
        names = [row[0].text for part in sections[title].parts for row in getattr(part, "rows", ())]
        assert any("Cross-validated" in name for name in names), title


def test_a_combined_model_is_not_tested_against_chance_in_a_segment_of_its_own_rows(analysed):
    found = [line for line in lines(analysed(combine=True, by="sex", **SETS)) if line["Model"] == "combined"]
    marks = [(line["AUC"].endswith("†"), line["P"] == "—") for line in found]
    assert marks == [(True, True), (False, False), (True, True), (True, True)]
