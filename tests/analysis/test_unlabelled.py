"""Rows with a score and no label are decided."""

import numpy as np
import pandas as pd
import pytest

import evalgui
from evalgui.cli import run
from evalgui.predictions.questions import Question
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


def test_weights_count_in_the_share_and_the_workload(write):
    found = unlabelled_json(write(MIXED), weight="n", threshold=0.5, review_threshold=0.3, volume=100)
    del found["psi"], found["psi_floor"]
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


def test_a_review_band_that_holds_only_unlabelled_rows_is_kept(write):
    found = unlabelled_json(write(MIXED), threshold=0.6, review_threshold=0.45)
    assert (found["flagged"], found["review"]) == (1, 1)


def decisions(*words):
    out = words[0].with_name("out.csv")
    assert run(["report", *map(str, words), "-o", str(out)]) == 0
    return pd.read_csv(out)["decision"].fillna("").tolist()


def test_the_export_decides_them_only_when_asked(write):
    path = write("id,label,score\n1,1,0.9\n2,,0.7\n3,0,0.2\n4,,\n5,,0.1\n")
    assert decisions(path) == ["flag", "", "pass", "", ""]
    assert decisions(path, "--decide-unlabelled") == ["flag", "flag", "pass", "", "pass"]


def test_the_export_gives_them_their_winning_class(write):
    path = write("label,p_a,p_b,p_c\na,.8,.1,.1\n,.1,.2,.7\nb,.1,.8,.1\nc,.1,.1,.8\n,.3,.4,.3\n")
    assert decisions(path, "--decide-unlabelled", "--min-confidence", 0.5) == ["a", "c", "b", "c", "abstain"]


TODAY = "id,score\n1,0.9\n2,0.3\n3,0.45\n4,0.1\n"


@pytest.mark.parametrize("text", [TODAY, "label,score\n,0.9\nNA,0.3\n,0.45\n,0.1\n"])
def test_a_file_with_no_labels_is_decided_and_has_no_other_figures(write, text):
    report = json_report(analysed(write(text), threshold=0.4, bootstrap=100, volume=10))
    result = report["models"]["score"]
    known = {key: value for key, value in result["metrics"].items() if value is not None}
    assert known == {"flagged": 2, "flagged_share": 0.5, "approval_rate": 0.5, "flagged_per_day": 5}
    assert {*result["counts"].values(), result["roc_auc"], report["negatives"]} == {None}
    assert [notice["code"] for notice in report["notices"]] == ["no_labels"]
    assert decisions(write(text), "--threshold", 0.4) == ["flag", "pass", "flag", "pass"]


@pytest.mark.parametrize(
    "text",
    [
        "a,b,score\nx,u,0.9\ny,v,0.2\nx,v,0.4\ny,u,0.3\n",
        "sex,amount,score\nM,1.5,0.9\nF,2.5,0.2\nM,3.5,0.1\n",
        "target,score\n0.31,0.9\n0.52,0.2\n",
        "a,b\n0.1,0.2\n0.3,0.4\n",
    ],
)
def test_a_file_whose_label_cannot_be_told_still_asks(write, text):
    with pytest.raises(Question):
        analysed(write(text))


def test_without_labels_a_goal_can_only_be_about_the_workload(write, capsys):
    path = write(TODAY)
    assert analysed(path, maximize="flagged", require=["flagged_share<=0.5"]).outcome.threshold == 0.45
    assert run(["report", str(path), "--threshold", "0.2", "--require", "flagged_share<=0.5"]) == 1
    for goal in (["--maximize", "f1"], ["--threshold", "0.2", "--require", "recall>=0.5"]):
        assert run(["report", str(path), *goal]) == 2
        assert "The goal needs labels" in capsys.readouterr().err


def test_python_gives_no_counts_without_labels():
    point = evalgui.evaluate(None, [0.9, 0.2, 0.1, 0.3]).at(0.5)
    assert (point.tp, point.tn, point.specificity, point.flagged_share) == (None, None, None, 0.25)


def test_a_project_lends_the_threshold_that_it_has_on_its_own_data(write, tmp_path, capsys):
    own, project = (
        write("truth,score\nok,0.1\nok,0.2\nfraud,0.25\nfraud,0.8\n", "own.csv"),
        tmp_path / "a.evalgui",
    )
    assert run(["report", str(own), "--maximize", "f1", "--require", "recall>=1", "-o", str(project)]) == 0
    assert decisions(project, "--data", write(TODAY)) == ["flag", "flag", "flag", "pass"]
    assert decisions(project, "--data", write(TODAY), "--threshold", 0.8) == ["flag", "pass", "pass", "pass"]
    # A label column under another name is a slip, and no file without labels.
    assert run(["report", str(project), "--data", str(write("label,score\nok,0.1\nfraud,0.9\n"))]) == 2
    own.unlink()
    assert decisions(project, "--data", write(TODAY)) == ["flag", "flag", "flag", "pass"]
    # Format 1 recorded no threshold, so it needs its own data.
    project.write_text(project.read_text("utf-8").replace('"format": 2', '"format": 1'), "utf-8")
    assert run(["report", str(project), "--data", str(write(TODAY))]) == 2
    assert "found on own.csv, which is missing" in capsys.readouterr().err


def test_a_second_file_needs_no_label_column(write):
    report = json_report(analysed(write(MIXED, "own.csv"), threshold=0.4, try_on=write(TODAY)))
    assert report["second_file"]["models"]["score"]["unlabelled"]["flagged"] == 2


@pytest.mark.parametrize("ending", [".txt", ".json", ".xlsx", ".html", ".sql"])
@pytest.mark.parametrize("rows", ["--sets site --choose-on a --show-set b", "--where site=b"])
def test_rows_with_no_label_at_all_go_into_every_report(write, tmp_path, rows, ending, qapp):
    path = write("site,label,score,n\na,1,0.9,1\na,0,0.2,2\nb,,0.5,3\nb,,0.1,4\n")
    flags = "--label label --count n --cost fn=n --bootstrap 100 --review-threshold 0.1 --volume 7 --by n"
    assert run(["report", str(path), *rows.split(), *flags.split(), "-o", str(tmp_path / f"a{ending}")]) == 0
    if ending == ".txt":
        assert "Flags 3 of 7 rows (42.9%)" in (tmp_path / "a.txt").read_text("utf-8")
