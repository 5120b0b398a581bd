"""Logits, orders and spellings in projects, second files, tallies and rules. The data is synthetic."""

import json

import pandas as pd
import pytest

import evalgui
from evalgui.analysis.projects.project_opening import analyse_project, read_project
from evalgui.analysis.sets.second_file import choices_for
from evalgui.cli import run
from evalgui.messages import InputError
from evalgui.predictions.loading import load_predictions
from evalgui.report.exports.rule_code import rule_code
from evalgui.report.json_report import json_report
from evalgui.tables.opening import open_table
from evalgui.tables.table import FileSource
from evalgui.views.notices import data_notices
from tests.running import analysed, cells

LOGITS = 'label,logits\n1,"[3, 5]"\n0,"[4, 2.5]"\n1,"[-1, 0.25]"\n0,"[1, -1.5]"\n'
WORDS = "label,predicted,confidence\n1,toxic,.9\n1,ok,.6\n0,ok,.8\n0,toxic,.7\n"


def notice_codes(analysis):
    return [notice.message.code for notice in data_notices(analysis)]


@pytest.mark.parametrize(
    ("text", "kind", "code", "counts"),
    [
        (LOGITS, "raw", "logits", (1, 1, 1, 1)),
        (WORDS, "probability", "confidence_of_predicted", (1, 1, 1, 1)),
    ],
)
def test_an_older_project_keeps_its_threshold_on_the_scores_as_written(write, text, kind, code, counts):
    path = write(text)
    saved = path.with_suffix(".evalgui")
    assert run(["report", str(path), "--score-is", kind, "--threshold", "0.75", "-o", str(saved)]) == 0
    document = json.loads(saved.read_text())
    for roles in (document["choices"]["roles"], document["given_roles"]):
        roles.pop("score_is", None)
        roles["confidence_of_predicted"] = None
    saved.write_text(json.dumps(document))
    opened = analyse_project(read_project(saved)).compute()
    assert cells(opened.outcome.counts) == counts and code in notice_codes(opened)


def test_a_project_keeps_the_softmax(write):
    path = write(LOGITS)
    assert run(["report", str(path), "--threshold", "0.75", "-o", str(path.with_suffix(".evalgui"))]) == 0
    opened = analyse_project(read_project(path.with_suffix(".evalgui"))).compute()
    assert cells(opened.outcome.counts) == (2, 0, 0, 2) and "logits" in notice_codes(opened)


def test_scores_where_lower_is_positive_are_no_logits(write):
    analysis = analysed(write(LOGITS), lower_is_positive=True)
    assert analysis.predictions.scores["logits"].tolist() == [5, 2.5, 0.25, -1.5]
    assert "logits" not in notice_codes(analysis)


@pytest.mark.parametrize(
    ("first", "second", "scores"),
    [
        (LOGITS, 'label,logits\n1,"[0.5, 0.5]"\n0,"[2, 2]"\n', [0.5, 0.5]),
        (WORDS, "label,predicted,confidence\n1,ok,.9\n0,ok,.6\n", [0.1, 0.4]),
        ('label,pred,p\n1,1,"[0.8, 0.2]"\n0,0,"[0.1, 0.9]"\n', 'label,p\n1,"[0.7, 0.3]"\n', [0.7]),
    ],
    ids=["logits", "one prediction only", "no predictions to show the order"],
)
def test_a_second_file_is_read_as_the_first(write, first, second, scores):
    table = open_table(FileSource(write(second, "second.csv")))
    choices, _lacking = choices_for(analysed(write(first)).choices, table)
    assert [own.tolist() for own in load_predictions(table, choices.roles).scores.values()] == [scores]


def test_no_rule_is_written_for_a_softmax_that_would_overflow(write):
    with pytest.raises(InputError, match="softmax"):
        rule_code(analysed(write("label,logit_0,logit_1\n1,-1,2\n0,900,1\n")))


def test_a_tally_refuses_logits_and_follows_the_order(tmp_path):
    data, tally = tmp_path / "in.parquet", tmp_path / "tally.parquet"
    pd.DataFrame({"label": [1, 0], "logits": [[-1.0, 2.0], [3.0, 1.0]]}).to_parquet(data)
    with pytest.raises(InputError, match="softmax"):
        evalgui.tally(data, tally)
    with pytest.warns(UserWarning, match="as written"):
        evalgui.tally(data, tally, score_is="raw")
    assert sorted(analysed(tally).predictions.scores["logits"]) == [1, 2]

    pd.DataFrame({"label": [1, 0], "pred": [1, 0], "p": [[0.8, 0.2], [0.1, 0.9]]}).to_parquet(data)
    assert run(["tally", str(data), "-o", str(tally)]) == 0
    assert sorted(analysed(tally).predictions.scores["p"]) == [0.1, 0.8]


@pytest.mark.parametrize("lower", [False, True])
def test_a_probability_may_be_a_rounding_error_past_an_end(write, lower):
    def report(low, high):
        text = f"label,p\n{1 - lower},{high}\n{+lower},{low}\n1,0.55\n0,0.6\n0,0.3\n1,0.2\n"
        return json_report(analysed(write(text), lower_is_positive=lower))["models"]["p"]

    exact, rounded = report(0, 1), report(-1e-17, 1.0000001)
    assert rounded["threshold"] == 0.5 and rounded["calibration"]["brier"] == exact["calibration"]["brier"]
    counted = [[one["total"] for one in found["calibration"]["bins"]] for found in (exact, rounded)]
    assert counted[0] == counted[1]
    assert report(0, 1.01).get("calibration") is None
