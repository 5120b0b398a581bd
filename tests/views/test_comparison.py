"""Several models: their tests, the verdict, the disagreements, and changes of the set."""

import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from evalgui.analysis.analysing import analyse
from evalgui.analysis.comparison import choosing
from evalgui.analysis.comparison.pairs import auc_tests, threshold_tests
from evalgui.core.goals import Goal
from evalgui.messages import InputError
from evalgui.tables.table import FileSource
from evalgui.views.comparison.model_pages import findings, table_notes
from evalgui.views.comparison.model_plots import among_others
from evalgui.views.comparison.verdict import verdict
from evalgui.views.difference_table import p_text
from evalgui.views.manuscript.paper_table import paper_table
from tests.models_example import BOTH, MODELS, flagged_only_by, scores_file
from tests.running import analysed, cells


@pytest.fixture
def both(write):
    return analysed(write(MODELS), **BOTH)


def changed(analysis, change, *arguments):
    return analyse(change(analysis, *arguments), analysis).compute()


def aucs(analysis):
    return {name: target.areas.roc_auc for name, target in analysis.targets.items()}


def texts(analysis, topic):
    return [[entry.text for entry in row] for row in findings(analysis, topic).table.grid.rows]


@pytest.mark.parametrize("name", ["asah", "delong_1988_ovarian"])
def test_delong_agrees_with_proc(shared_data, name):
    expected = json.loads((shared_data / f"{name}.expected.json").read_text())
    roles = {"label": expected["label"], "positive": expected["positive"], "score": list(expected["models"])}
    tests = auc_tests(analysed(shared_data / f"{name}.csv", **roles))
    for pair in expected["delong_paired"]:
        test = tests[pair["a"], pair["b"]]
        wanted = [pair["z"], pair["p"], *pair["difference_ci"]]
        assert [test.z, test.p, test.low, test.high] == pytest.approx(wanted, abs=1e-10)


@pytest.mark.parametrize(
    ("scores", "code", "start"),
    [
        (["weak", "strong"], "better", "“strong” ranks better than “weak”"),
        (["strong", "twin"], "too_close", "Too close to tell"),
        (["strong", "double"], "alike", "“strong” and “double” rank these rows equally well"),
        (["weak", "strong", "noise"], "better", "“strong” is the best"),
        (["weak", "strong", "twin"], "too_close", "Too close to tell"),
        (["weak", "falling"], "direction_reversed", "The direction of “falling” looks reversed"),
        (["strong", "noise"], "better", "“strong” ranks better than “noise”"),
    ],
)
def test_the_verdict(tmp_path, scores, code, start):
    random, label = np.random.default_rng(0), np.arange(2000) % 2
    strong, noise = 2 * label + random.normal(size=2000), random.normal(size=2000)
    frame = pd.DataFrame({"label": label, "strong": strong, "double": 2 * strong, "falling": -strong})
    frame = frame.assign(twin=2 * label + noise, weak=label / 2 + noise, noise=noise - 0.05 * label)
    frame.to_csv(tmp_path / "in.csv", index=False)
    analysis = analysed(tmp_path / "in.csv", score=scores)
    found = verdict(analysis, auc_tests(analysis))
    assert (found.code, str(found)[: len(start)]) == (code, start)


def test_a_p_value_is_never_rounded_across_the_limit():
    assert [p_text(p, 0.95) for p in (0.049996, 0.05, 1e-9)] == ["0.049996", "0.0500", "< 0.0001"]


@pytest.mark.parametrize("options", [{}, {"prevalence": 0.01}])
def test_each_count_of_disagreements_is_that_of_its_rows(write, options):
    analysis = analysed(write(MODELS), **BOTH, **options)
    assert [row[2:4] for row in texts(analysis, "swaps")[1:3]] == [["2", "1"], ["1", "2"]]
    table = findings(analysis, "swaps").table.swaps
    rows = [table.rows_at(row, column).rows(analysis) for row in (2, 1) for column in (2, 3)]
    assert [one.tolist() for one in rows] == [[1], [4, 5], [3, 2], [6]]


def test_a_goal_out_of_reach_leaves_no_test_and_no_disagreements(write):
    analysis = analysed(write(MODELS), **BOTH, maximize="f1", require=["recall>=0.75", "precision>=1"])
    assert threshold_tests(analysis)["all"]["old", "new"].test.reason.code == "no_threshold"
    assert not flagged_only_by("old", "new", "positives").applies(analysis)
    assert [row[5].text for row in paper_table(analysis)[0].rows] == ["—", "≥ 0.7"]


def test_a_segment_is_compared_on_its_own_rows(write):
    analysis = analysed(write(MODELS), **BOTH, by="ward", segment="x")
    assert auc_tests(analysis)["old", "new"].value == pytest.approx(5 / 6 - 1)
    assert [row[2:4] for row in texts(analysis, "swaps")[1:3]] == [["1", "1"], ["0", "1"]]


def test_one_class_has_no_verdict(write):
    analysis = analysed(write(MODELS.replace("yes", "no")), **BOTH, label="label", positive="yes")
    assert findings(analysis, "auc").verdict.startswith("There is no conclusion.")
    assert paper_table(analysis)[0].rows[0][3].text == "—"


@pytest.mark.parametrize("options", [{}, {"prevalence": 0.013}, {"weight": "falling"}])
def test_matching_the_recall_or_the_workload(write, options):
    analysis = analysed(write(MODELS), **BOTH, threshold=0.4, **options)
    before = analysis.outcome
    same = changed(analysis, choosing.with_goal_for_all, choosing.same_recall(analysis))
    assert (
        same.outcome.value("recall") == before.value("recall") <= same.nearest_outcome("new").value("recall")
    )
    same = changed(analysis, choosing.with_goal_for_all, choosing.same_workload(analysis))
    assert same.outcome.value("recall") == before.value("recall")
    assert same.nearest_outcome("new").counts.flagged <= before.counts.flagged + 0.01


def test_dropping_the_goal_keeps_each_threshold(both):
    tuned = changed(both, choosing.with_goal_for_all, Goal("f1"))
    assert choosing.shared_goal(tuned) == Goal("f1")
    loose = changed(tuned, choosing.with_goal_for_all, None)
    assert [loose.nearest_outcome(name).threshold for name in BOTH["score"]] == [0.2, 0.45]
    assert choosing.shared_goal(loose) is None


@pytest.mark.parametrize(
    ("more", "is_fair"),
    [({}, True), ({"maximize": "f1"}, True), ({"threshold": {"old": 50}}, False), ({"threshold": 50}, False)],
)
def test_one_goal_is_asked_for_unless_the_models_have_one_or_share_the_default(write, more, is_fair):
    points = pd.read_csv(write(MODELS)).eval("old = old * 100").eval("new = new * 100")
    analysis = analysed(write(points.to_csv(index=False)), **BOTH, bootstrap=200, **more)
    for notes in (table_notes(analysis), findings(analysis, "positives").table.notes):
        assert any("fair comparison" in note for note in notes) != is_fair


def test_reversing_one_model_leaves_the_others_threshold(write):
    analysis = analysed(write(MODELS), score=["old", "falling"], threshold=0.75)
    turned = changed(analysis, choosing.with_reversed, ["falling"])
    assert aucs(turned) == pytest.approx({"old": 19 / 24, "falling": 19 / 24})
    assert [turned.nearest_outcome(name).threshold for name in turned.targets] == [0.75, 0.5]


def test_an_added_model_takes_the_goal_but_neither_threshold_nor_direction(write):
    one = analysed(write(MODELS), score="falling", lower_is_positive=True, threshold=0.25)
    two = changed(one, choosing.with_column, "new")
    assert cells(two.nearest_outcome("falling").counts) == (2, 0, 2, 6)
    assert cells(two.nearest_outcome("new").counts) == (3, 1, 1, 5)
    tuned = changed(analysed(write(MODELS), score="old", maximize="f1"), choosing.with_column, "new")
    assert tuned.nearest_outcome("new").threshold == 0.45


def test_all_models_lose_the_rows_that_a_joined_file_lacks(write):
    other = write(scores_file(header="id,score", without="dj") + "z,0.5\n", "b.csv")
    analysis = analysed(write(MODELS), score="old", join=other)
    assert aucs(analysis) == pytest.approx({"old": 13 / 15, "score": 14 / 15})
    codes = {finding.message.code for finding in analysis.predictions.findings}
    assert {"unscored_rows", "unmatched_scores"} <= codes


def test_a_repeated_id_is_refused(write):
    with pytest.raises(InputError, match=r"“a” is repeated in column “id” of b\.csv"):
        analysed(write(MODELS), score="old", join=write(scores_file() + "a,0.1\n", "b.csv"))


def test_choices_stay_with_a_model_whose_name_changes(write):
    analysis = analysed(write(MODELS), score="old")
    for column, name in (("new", "b.csv"), ("falling", "c.csv")):
        analysis = changed(analysis, choosing.with_file, FileSource(write(scores_file(column, "id,p"), name)))
    assert list(analysis.targets) == ["old", "p", "p (c.csv)"]
    analysis = changed(analysis, choosing.with_reversed, ["p (c.csv)"])
    analysis = analyse(replace(analysis.choices, target="p (c.csv)").with_threshold(0.25), analysis)
    analysis = changed(analysis, choosing.without_model, "p")
    assert (list(analysis.targets), len(analysis.choices.roles.joined)) == (["old", "p"], 1)
    assert (analysis.choices.target, cells(analysis.outcome.counts)) == ("p", (2, 0, 2, 6))


def test_a_model_with_a_column_for_each_class_is_removed_whole(write):
    rows = (line.split(",") for line in MODELS.splitlines()[1:])
    lines = "".join(f"{row[1]},{row[4]},{row[2]},{row[3]}\n" for row in rows)
    analysis = analysed(write(f"label,p_no,p_yes,new\n{lines}"), score=["p_no", "p_yes", "new"])
    assert changed(analysis, choosing.without_model, "p_yes").choices.roles.scores == ("new",)


def test_a_model_keeps_its_colour_whichever_is_in_view(both):
    for name in both.targets:
        plot, _curve = among_others(analyse(replace(both.choices, target=name), both), "roc")
        assert {one.name: one.colour for one in plot.series if one.name} == {"old": 0, "new": 1}
        assert plot.series[-1].name == name
