"""Rows with a score and no label are decided."""

import numpy as np
import pandas as pd
import pytest

from evalgui.report.json_report import json_report
from tests.running import analysed

MIXED = """id,site,label,score,n
1,a,1,0.9,1
2,a,0,0.2,2
3,a,,0.5,3
4,b,,,4
5,b,unknown,0.8,5
3,b,,0.7,6
6,b,,0.1,7
7,b,0,0.35,8
8,b,,0.4,9
"""


def unlabelled_json(path, **options):
    (result,) = json_report(analysed(path, **options))["models"].values()
    return result.get("unlabelled")


def test_only_rows_that_lack_nothing_but_a_label_are_unlabelled(write):
    rows = analysed(write(MIXED), first_of="id").predictions.unlabelled
    assert rows.rows.tolist() == [2, 6, 8]
    assert rows.scores["score"].tolist() == [0.5, 0.1, 0.4]
    assert not rows.actual.any()


def test_a_file_with_every_label_has_no_such_key(write):
    assert unlabelled_json(write("label,score\n1,0.9\n0,0.2\n1,\n")) is None


def test_counts_weigh_the_share_and_the_workload(write):
    found = unlabelled_json(write(MIXED), count="n", threshold=0.5, review_threshold=0.3, volume=100)
    del found["psi"]
    assert found == {
        "rows": 4,
        "total": 25,
        "flagged": 9,
        "flagged_share": 0.36,
        "review": 9,
        "review_share": 0.36,
        "per_day": {"flagged": 36, "review": 36},
    }


def test_a_segment_decides_its_own_rows(write):
    found = unlabelled_json(write(MIXED), by="site", segment="b", threshold=0.4, lower_is_positive=True)
    assert (found["rows"], found["flagged"]) == (3, 2)


def test_a_goal_out_of_reach_flags_an_undefined_share(write):
    found = unlabelled_json(write(MIXED), maximize="recall", require=["flagged_share<=0.1", "recall>=1"])
    assert (found["rows"], found["flagged"], found["flagged_share"]) == (4, None, None)


def test_rows_without_a_match_in_the_file_of_labels_are_unlabelled(write):
    scores, truth = write("id,score\n1,0.9\n2,0.2\n3,0.7\n4,0.1\n"), write("id,label\n1,1\n2,0\n", "y.csv")
    assert unlabelled_json(scores, truth=truth)["flagged_share"] == 0.5
    assert unlabelled_json(scores, truth=truth, unmatched="negative") is None


def test_rows_that_have_no_weight_either_count_once_and_the_user_is_told(write):
    report = json_report(analysed(write("label,score,w\n1,0.9,2\n0,0.2,3\n,0.7,\n,0.1,\n"), weight="w"))
    assert report["models"]["score"]["unlabelled"]["total"] == 2
    assert "unlabelled_unweighted" in [notice["code"] for notice in report["notices"]]


def test_psi_is_measured_at_the_deciles_of_the_labelled_rows(tmp_path):
    random = np.random.default_rng(1)
    labelled, others = random.normal(0, 1, 1000), random.normal(0.5, 1, 700)
    labels = [*random.integers(0, 2, 1000), *[None] * 700]
    pd.DataFrame({"label": labels, "score": [*labelled, *others]}).to_csv(tmp_path / "in.csv", index=False)
    shares = np.bincount(np.sort(labelled)[100::100].searchsorted(others, "right")) / 700
    expected = ((shares - 0.1) * np.log(shares / 0.1)).sum()
    assert unlabelled_json(tmp_path / "in.csv")["psi"] == pytest.approx(expected)
