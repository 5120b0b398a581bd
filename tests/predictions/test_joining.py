import numpy as np
import pytest

from evalgui.messages import InputError
from evalgui.predictions.column_roles import Truth
from evalgui.predictions.further_columns import read_cost
from evalgui.predictions.questions import Question
from evalgui.progress import unwatched
from evalgui.tables.table import FileSource
from tests.predictions.reading_helpers import finding, load, refusal, repaired, scores

MAIN = "id,score|03,.6|01,.9|04,.5|02,.2"


@pytest.fixture
def truth(tmp_path):
    def write(text, **settings):
        path = tmp_path / "truth.csv"
        path.write_text(text.replace("|", "\n"), encoding="utf-8")
        return Truth(FileSource(path), **settings)

    return write


def test_labels_are_joined_on_the_one_shared_id(truth):
    found = load(MAIN, truth=truth("ID,label|01,1| 02 ,0|03,0|4,1|09,1"))
    assert (found.roles.truth.on, found.actual.tolist(), found.skipped.tolist()) == ("id", [0, 1, 0], [2])
    assert finding(found, "unmatched_rows").rows.tolist() == [2]
    assert "(2)" in str(finding(found, "unmatched_labels").message)
    assert repaired(found, "unmatched_rows").actual.tolist() == [0, 1, 0, 0]


def test_the_joined_table_lists_the_label(truth):
    table = load(MAIN, truth=truth("id,label|01,yes|02,no|03,no")).table
    assert table.take(np.array([2, 1]))["label"].to_pylist() == [None, "yes"]
    for names in (["label"], ["label", "id"]):
        assert [v for part in table.batches(names) for v in part["label"].to_pylist()] == [
            "no",
            "yes",
            None,
            "no",
        ]


@pytest.mark.parametrize("labels", [(), ("Label",)])
def test_the_second_file_wins_a_shared_name(truth, labels):
    found = load("id,label,score|a,1,.9|b,0,.2|c,1,.6", truth=truth("id,label|a,1|b,1|c,0"), labels=labels)
    assert (found.roles.labels, found.actual.tolist()) == (("label (truth.csv)",), [1, 1, 0])


@pytest.mark.parametrize(
    "text", ["id|01|04", "id,label|01,1|04,1", "id,label|01,fraud|04,fraud", "id,reason|01,stolen|04,stolen"]
)
def test_a_list_of_positives_is_never_assumed_complete(truth, text):
    question = refusal(MAIN, truth=truth(text))
    assert isinstance(question, Question)
    assert question.option == "--unmatched negative"
    assert load(MAIN, truth=truth(text, unmatched="negative")).actual.tolist() == [0, 1, 1, 0]
    assert load(MAIN, truth=truth(text, unmatched="skip")).actual.tolist() == [1, 1]


def test_a_repeated_id_is_named(truth):
    assert "“03”" in str(refusal(MAIN, truth=truth("id,label|03,1|01,0|03,1")))
    sound = truth("id,label|03,1|01,0")
    assert "“01”" in str(refusal(MAIN + "|01,.3", truth=sound))
    assert scores(load(MAIN + "|01,.3", truth=sound, first_of="id")) == {"score": [0.6, 0.9]}


def test_ids_that_never_match_are_shown(truth):
    error = refusal(MAIN, truth=truth("id,label|3,1|1,0"))
    assert (error.code, "“03”" in str(error), "“3”" in str(error)) == ("no_shared_ids", True, True)


def test_two_shared_ids_are_a_question(truth):
    question = refusal("user_id,order_id,p|1,2,.5", truth=truth("user_id,order_id,y|1,2,1"))
    assert question.option == "--on, --match-by-position"


def test_numbers_from_a_spreadsheet_match_text(truth):
    found = load({"id": [1e15, 2.0], "score": [0.9, 0.1]}, truth=truth("id,y|2,0|1000000000000000,1"))
    assert found.actual.tolist() == [1, 0]


def test_multilabel_columns_named_alike_in_both_files(truth):
    found = load("id,spam,abuse|a,.9,.2|b,.1,.7", truth=truth("id,abuse,spam|b,1,0|a,1,1"))
    assert scores(found) == {"abuse": [0.2, 0.7], "spam": [0.9, 0.1]}
    assert found.actual.tolist() == [[1, 1], [1, 0]]


@pytest.mark.parametrize("named", [{}, {"labels": ("label",)}])
def test_the_second_file_s_other_columns_take_a_role_only_when_named(truth, named):
    second = truth("id,label,prob,w|01,1,.1,1.5|02,0,.2,2.5|03,0,.3,3.5|04,1,.4,4.5")
    found = load(MAIN, truth=second, weight="w", **named)
    assert (list(found.scores), found.weights.tolist()) == (["score"], [3.5, 1.5, 4.5, 2.5])
    assert found.table.take(np.array([3]))["w"].to_pylist() == ["2.5"]
    assert next(found.table.batches(["id", "w"]))["w"].to_pylist() == ["3.5", "1.5", "4.5", "2.5"]


def test_a_list_of_chargebacks_brings_its_amounts(truth):
    found = load(MAIN, truth=truth("id,amount|01,19.5|04,7.25", unmatched="negative"))
    assert read_cost(found, "amount", ["fn", "tp"], unwatched).tolist() == [0, 19.5, 7.25, 0]
    with pytest.raises(InputError, match="no number"):
        read_cost(found, "amount", ["fn", "fp"], unwatched)
