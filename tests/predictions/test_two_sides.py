"""Positives and negatives in two columns or two files. All data here is synthetic."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from evalgui.analysis.command import command_words
from evalgui.cli import run
from evalgui.messages import InputError
from evalgui.progress import unwatched
from evalgui.report.exports.decided_rows import save_decided_rows
from tests.predictions.reading_helpers import codes
from tests.running import analysed

SICK, WELL = [9, 5.5, 7], [2, 6, 1, 4, 3]


@pytest.fixture(autouse=True)
def in_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def written(name, text):
    Path(name).write_text(text.replace("|", "\n") + "\n")
    return Path(name)


def sides(analysis):
    predictions = analysis.predictions
    scores = next(iter(predictions.scores.values()))
    return scores[predictions.actual].tolist(), scores[~predictions.actual].tolist()


def reported(capsys, *words):
    capsys.readouterr()
    assert run(["report", *map(str, words), "--format", "json"]) == 0, capsys.readouterr().err
    return json.loads(capsys.readouterr().out)


@pytest.mark.parametrize(
    "text",
    [
        "Well,Sick|2,9|6,5.5|1,7|4,|3,",
        "Well,Sick|2,9|6,5.5|1,7|4,NA|3,NA",
        "id,Well,Sick|1,2,9|2,6,5.5|3,1,7|4,4,|5,3,",
        "Well,Sick|,9|,5.5|,7|2,|6,|1,|4,|3,",
        "Well,Sick|2,|,9|6,|,5.5|1,|4,|,7|3,",
        "Well;Sick|2;9|6;5,5|1;7|4;|3;",
    ],
    ids=["blank tail", "R's tail", "numbered", "one under the other", "in turns", "decimal comma"],
)
def test_two_columns(text):
    analysis = analysed(written("a.csv", text), negatives="well")
    assert sides(analysis) == (SICK, WELL) and not codes(analysis.predictions)


@pytest.mark.parametrize("ending", ["xlsx", "parquet", "csv"])
def test_a_long_blank_tail(ending):
    well = np.arange(5000) % 97
    frame = pd.DataFrame({"Sick": pd.Series(SICK), "Well": pd.Series(well)})
    getattr(frame, {"xlsx": "to_excel"}.get(ending, f"to_{ending}"))(f"a.{ending}", index=False)
    analysis = analysed(Path(f"a.{ending}"), negatives="Well")
    assert sides(analysis) == (SICK, well.tolist()) and not codes(analysis.predictions)


def test_an_export_has_a_row_for_each_score():
    path = written("a.csv", "id,Well,Sick|a,2,9|b,6,5.5|c,1,")
    save_decided_rows(analysed(path, negatives="Well", threshold=6), Path("out.csv"), unwatched)
    assert pd.read_csv("out.csv")[["class", "id", "Sick", "decision"]].to_numpy().tolist() == [
        ["positive", "a", 9, "flag"],
        ["positive", "b", 5.5, "pass"],
        ["negative", "a", 2, "pass"],
        ["negative", "b", 6, "flag"],
        ["negative", "c", 1, "pass"],
    ]


def test_detection_limits_and_grades_are_read_on_both_sides():
    limits = analysed(written("a.csv", "Well,Sick|<0.6,9|6,>1000|0.6,0.6|4,"), negatives="Well")
    assert limits.targets["Sick"].areas.roc_auc == pytest.approx(9.5 / 12)
    grades = written("b.csv", "Well,Sick|low,high|mid,mid|low,")
    assert (
        analysed(grades, negatives="Well", order="Sick=low,mid,high").targets["Sick"].areas.roc_auc == 11 / 12
    )


@pytest.mark.parametrize("start", ["2,9|6,", "2,|6,9"])
def test_a_gap_within_a_column_is_counted(start):
    analysis = analysed(written("a.csv", f"Well,Sick|{start}|1,7|4,|3,"), negatives="Well")
    assert sides(analysis) == ([9, 7], WELL) and analysis.predictions.rows_left_out == 1


@pytest.mark.parametrize(
    ("positives", "negatives"),
    [
        ("9|5.5|7", "2|6|1|4|3"),
        ("Sick|9|5.5|7", "Well|2|6|1|4|3"),
        ("score|9|5.5|7", "2|6|1|4|3"),
        ("id,score,age|1,9,50|2,5.5,61|3,7,44", "Score,id|2,1|6,2|1,3|4,4|3,5"),
        ("a b 9|a c 5.5|a d 7", "a x 2|b x 6|c x 1|d x 4|e x 3"),
    ],
)
def test_two_files(positives, negatives):
    analysis = analysed(written("p.txt", positives), negatives=written("n.txt", negatives))
    assert sides(analysis) == (SICK, WELL) and not codes(analysis.predictions)


def test_two_sheets_with_several_markers_and_a_filter(capsys):
    with pd.ExcelWriter("a.xlsx") as book:
        sick = pd.DataFrame({"CRP": SICK, "PCT": [1, 2, 3], "sex": list("ffm")})
        sick.to_excel(book, sheet_name="Sick", index=False)
        well = pd.DataFrame({"sex": list("fffmm"), "PCT": [0, 0, 9, 0, 0], "CRP": WELL})
        well.to_excel(book, sheet_name="Well", index=False)
    options = {"negatives": "a.xlsx", "per_file": "negatives:sheet=Well", "where": "sex=f"}
    analysis = analysed(Path("a.xlsx"), sheet="Sick", score=["CRP", "PCT"], **options)
    assert [one.areas.roc_auc for one in analysis.targets.values()] == pytest.approx([5 / 6, 4 / 6])
    assert str(analysis.predictions.table.place(3)).endswith("2 of “Well”")
    again = reported(capsys, *command_words(analysis)[1:])
    assert again["models"]["PCT"]["roc_auc"] == pytest.approx(4 / 6)


def test_files_of_different_types():
    np.save("p.npy", np.array(SICK))
    np.save("n.npy", np.array(WELL))
    for negatives in ("n.npy", written("n.txt", "2|6|1|4|3")):
        assert sides(analysed(Path("p.npy"), negatives=negatives)) == (SICK, WELL)


@pytest.mark.parametrize(
    ("options", "says"),
    [
        ({"negatives": "nowhere.txt"}, "neither a file nor a column"),
        ({"negatives": "a.csv"}, "cannot be the file of negatives"),
        ({"negatives": "Well"}, "choose the one column with the positives'"),
        ({"negatives": "Well", "score": "Well"}, "choose the one column with the positives'"),
        ({"negatives": "Well", "score": "Sick", "label": "Other"}, "remove the other true class"),
        ({"negatives": "n.csv", "score": "Sick"}, "n.csv has no column “Sick”"),
        ({"negatives": "n.csv", "score": "Other"}, "line 3 of n.csv"),
    ],
)
def test_refusals(options, says):
    written("n.csv", "Well,Other|1,2|2,oops|3,4|5,6")
    with pytest.raises(InputError, match=says):
        analysed(written("a.csv", "Well,Sick,Other|2,9,1.5|6,5.5,0.5|1,7,2.5"), **options)


@pytest.mark.parametrize(
    "text",
    [
        "Well,Sick|2,9|6,5.5|1,7|4,|3,",
        "pos_score,neg_score|0.9,0.1|0.8,0.3|0.6,0.7",
        "Healthy,Disease|1,3|2,4|3,3|1,5|2,4|2,|1,",
    ],
)
def test_two_columns_and_no_true_class_name_the_flag(text, capsys):
    assert run(["report", str(written("a.csv", text))]) == 2
    assert "--negatives" in capsys.readouterr().err


def test_a_true_class_that_ends_early_is_not_taken_for_a_group():
    analysis = analysed(written("a.csv", "sick,CRP|1,9.5|0,2.5|1,7|0,1|,4|,3"))
    assert sides(analysis) == ([9.5, 7], [2.5, 1])


def test_other_data_has_its_own_negatives_or_none(capsys):
    columns, later = written("a.csv", "Well,Sick|2,9|6,5.5|1,7"), written("b.csv", "Sick,Well|1,2|3,")
    second = analysed(columns, negatives="Well", try_on=later).sets.second_file().basis
    assert second.targets["Sick"].areas.roc_auc == 0.5
    assert run(["report", "a.csv", "--negatives", "Well", "-o", "a.evalgui"]) == 0
    assert reported(capsys, "a.evalgui", "--data", later)["models"]["Sick"]["roc_auc"] == 0.5

    files, new = [written("p.txt", "9|5.5|7"), written("n.txt", "2|6|1")], written("new.txt", "1.5|8")
    second = analysed(files[0], negatives=files[1], try_on=new).sets.second_file().basis
    assert not second.predictions.has_labels
    assert run(["report", "p.txt", "--negatives", "n.txt", "--threshold", "5", "-o", "p.evalgui"]) == 0
    assert "no_labels" in [one["code"] for one in reported(capsys, "p.evalgui", "--data", new)["notices"]]
    written("p.txt", "9|5.5|7|8")
    assert reported(capsys, "p.evalgui")["rows"] == 7
