"""Further files of scores, alone and beside a file of labels."""

import numpy as np
import pytest

from evalgui.predictions.column_roles import Joined, Truth
from evalgui.predictions.further_columns import other_scores
from evalgui.tables.table import FileSource
from tests.predictions.reading_helpers import codes, finding, load, refusal, scores

MAIN = "id,label,score|a,yes,.9|b,no,.2|c,yes,.6|d,no,.5"


@pytest.fixture
def file(write):
    return lambda text, name="b.csv": FileSource(write(text.replace("|", "\n"), name))


@pytest.mark.parametrize("column", ["label", "y_true"])
def test_another_true_class_in_a_joined_file_is_reported_and_not_used(file, column):
    other = file(f"id,{column},p|d,no,.1|c,no,.7|b,no,.3|a,yes,.8")
    found = load(MAIN, joined=(Joined(other),))
    assert found.actual.tolist() == [1, 0, 1, 0]
    differing = finding(found, "labels_differ")
    assert differing.rows.tolist() == [2]
    assert f"“{column}” of b.csv gives some rows (1) another true class (the first is line 3)" in str(
        differing.message
    )


def test_a_joined_file_that_agrees_raises_no_notice(file):
    other = file("id,label,p|d,No,.1|c,Yes,.7|b,No,.3|a,Yes,.8")
    assert codes(load(MAIN, joined=(Joined(other),))) == []


def test_a_score_whose_name_is_taken_gets_its_file_s(file):
    found = load(MAIN, joined=(Joined(file("id,score|d,.1|c,.7|b,.3|a,.8")),))
    assert scores(found) == {"score": [0.9, 0.2, 0.6, 0.5], "score (b.csv)": [0.8, 0.3, 0.7, 0.1]}
    assert "is called “score (b.csv)”" in str(finding(found, "renamed_scores").message)


def test_rows_that_only_one_file_has_are_named(file):
    found = load(MAIN, joined=(Joined(file("id,p|d,.1|z,.7|b,.3|a,.8")),))
    assert finding(found, "unscored_rows").rows.tolist() == found.skipped.tolist() == [2]
    assert "“z”" in str(finding(found, "unmatched_scores").message)


@pytest.mark.parametrize(
    ("main", "other", "code"),
    [
        (MAIN, "id,note|a,x|b,y|c,z|d,w", "which_joined_score"),
        (MAIN, "key,p|a,.1|b,.2", "which_id"),
        (MAIN, "id,p|a,.1|a,.2", "repeated_id"),
        (
            "id,label,p_x,p_y,p_z|a,x,.8,.1,.1|b,y,.1,.8,.1|c,z,.1,.1,.8",
            "id,p|a,.1|b,.2|c,.4",
            "several_models",
        ),
    ],
)
def test_a_file_that_cannot_be_joined_says_why(file, main, other, code):
    assert refusal(main, joined=(Joined(file(other)),)).code == code


def test_a_file_of_labels_and_a_file_of_scores_make_one_table(file):
    labels = file("id,label,site|c,yes,x|a,yes,y|b,no,z|z,no,z", "labels.csv")
    other = file("id,label,p|c,no,.7|b,no,.3|a,yes,.8|d,no,.1")
    found = load("id,score|a,.9|b,.2|c,.6|d,.5", truth=Truth(labels), joined=(Joined(other),))
    assert scores(found) == {"score": [0.9, 0.2, 0.6], "p": [0.8, 0.3, 0.7]}
    assert {"unmatched_rows", "unmatched_labels", "labels_differ"} <= set(codes(found))
    assert other_scores(found) == []
    table, names = found.table, ["p", "id", "site", "label"]
    assert table.names == ["id", "score", "label", "site", "label (b.csv)", "p"]
    expected = {
        "p": [".8", ".3", ".7", ".1"],
        "id": ["a", "b", "c", "d"],
        "site": ["y", "z", "x", None],
        "label": ["yes", "no", "yes", None],
    }
    for cells in (table.read(names), *table.batches(names), table.take(np.arange(4)).select(names)):
        assert cells.to_pydict() == expected
