"""Corrected labels give the numbers of a file that was corrected by hand, and never reach other rows."""

import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import evalgui
from evalgui.analysis.analysing import analyse
from evalgui.analysis.checking import marking
from evalgui.analysis.checking.queue import all_estimates, draw_of, queue_of
from evalgui.analysis.options import Options
from evalgui.analysis.projects.project_opening import analyse_project, read_project
from evalgui.cli import run
from evalgui.core.uncertainty.strata import Bounded, share_of
from evalgui.predictions.corrections.placing import LabelCell
from evalgui.report.exports.project_file import save_project
from evalgui.report.json_report import json_report
from evalgui.tables.opening import table_from_frame
from tests.running import analysed

SIZE, WRONG = 120, [3, 10, 11, 58, 117]


def rows():
    random = np.random.default_rng(1)
    label = random.integers(0, 2, SIZE)
    return pd.DataFrame(
        {
            "id": [f"-c{row}" for row in range(SIZE)],
            "label": label,
            "score": (0.3 * label + 0.7 * random.random(SIZE)).round(4),
            "rival": np.where(np.arange(SIZE) % 9 == 1, np.nan, random.random(SIZE).round(4)),
            "site": ["a", "b", "c"] * (SIZE // 3),
            "n": random.integers(1, 5, SIZE),
        }
    )


def flipped(frame, column="label"):
    return frame.assign(**{column: np.where(frame.index.isin(WRONG), 1 - frame[column], frame[column])})


@pytest.fixture(autouse=True)
def in_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    flipped(rows()).loc[WRONG, ["id", "label"]].to_csv("checked.csv", index=False)


@pytest.fixture
def report(capsys):
    def report(command):
        assert run(["report", *command.split(), "--format", "json"]) == 0, capsys.readouterr().err
        return json.loads(capsys.readouterr().out)

    return report


def figures(found):
    return {key: value for key, value in found.items() if key not in ("notices", "corrections")}


def codes(found):
    return [one["code"] for one in found["notices"]]


def stacked(frame):
    blocks = [frame.assign(model="old"), frame.assign(model="new", score=frame.score**2)[::-1]]
    return pd.concat(blocks)[["id", "model", "label", "score"]]


@pytest.mark.parametrize(
    ("flags", "shape"),
    [
        ("--score score", None),
        ("--score score --where site!=a --count n --maximize f1", None),
        ("--score score --sets site --choose-on b --show-set a", None),
        ("--score score --by site --segment b --weight n", None),
        ("--score score --score rival --own-rows", None),
        ("--score score --score rival --combine", None),
        ("--score score --positive 0 --lower-is-positive", None),
        ("--score score --try-on other.csv", None),
        ("--score score --threshold-by site --maximize f1", None),
        ("--models-in model", stacked),
        ("--score score --truth labels.csv --on id", lambda frame: frame.drop(columns="label")),
    ],
)
def test_corrections_give_the_numbers_of_a_corrected_file(flags, shape, report):
    def on(frame, more=""):
        (shape(frame) if shape else frame).to_csv("in.csv", index=False)
        frame[["id", "label"]][::-1].to_csv("labels.csv", index=False)
        return report(f"in.csv {flags} {more}")

    rows().to_csv("other.csv", index=False)  # it has the same IDs, and must stay as it is
    found, before = on(rows(), "--corrections checked.csv"), on(rows())
    assert figures(found) == figures(on(flipped(rows()))) != figures(before)
    assert "labels_corrected" in codes(found)
    for name, old in found["corrections"]["before"]["results"].items():
        assert (old["roc_auc"], old["counts"]) == (
            before["models"][name]["roc_auc"],
            before["models"][name]["counts"],
        )


def test_classes_and_labels_are_corrected(report):
    frame = rows().assign(truth=rows().site, p_a=rows().score, p_b=0.5, p_c=1 - rows().score)
    frame = frame.assign(spam=frame.label, spam_score=frame.score, rude=frame.n % 2, rude_score=frame.rival)
    classes = frame[["id", "truth", "p_a", "p_b", "p_c"]]
    labels = frame[["id", "spam", "spam_score", "rude", "rude_score"]]
    for given, fixed, table, flags in (
        (
            classes,
            classes.assign(truth=classes.truth.mask(classes.index.isin([0, 3]), "c")),
            classes.loc[[0, 3], ["id"]].assign(label="C"),
            "",
        ),
        (
            labels,
            flipped(labels, "rude"),
            flipped(labels, "rude")[["id"]].assign(column="rude", label=flipped(labels, "rude").rude),
            "",
        ),
        (
            labels,
            flipped(labels, "rude"),
            flipped(labels, "rude")[["id"]].assign(column="rude", label=flipped(labels, "rude").rude),
            "--own-rows",
        ),
    ):
        given.to_csv("in.csv", index=False)
        fixed.to_csv("fixed.csv", index=False)
        table.to_csv("checked.csv", index=False)
        found = report(f"in.csv {flags} --corrections checked.csv")
        assert figures(found) == figures(report(f"fixed.csv {flags}"))
        before = report(f"in.csv {flags}")["averages"]["macro"]
        assert found["corrections"]["before"]["averages"]["macro"].items() <= before.items()


def marked(analysis, numbers):
    """Flip these rows' labels, tied to their numbers alone."""
    spots = [LabelCell(row) for row in numbers]
    found = [marking.correction_of(analysis, one, 1 - marking.class_in_file(analysis, one)) for one in spots]
    return analyse(marking.with_all_applied(marking.with_new(analysis.choices, found)), analysis)


def test_without_an_id_changed_data_gets_no_correction_and_none_is_lost(tmp_path, report):
    frame = rows()[["label", "score"]]
    frame.to_csv("in.csv", index=False)
    save_project(marked(analysed(tmp_path / "in.csv"), WRONG), tmp_path / "work.evalgui")
    assert run(["report", "work.evalgui", "--export-corrections", "-o", "out.csv"]) == 0
    assert report("in.csv --corrections out.csv")["corrections"] == report("work.evalgui")["corrections"]
    frame.assign(score=frame.score[::-1].to_numpy()).to_csv("in.csv", index=False)
    found = report("work.evalgui")
    assert (found["corrections"]["rows_changed"], found["corrections"]["held"]) == (0, 5)
    assert found["positives"] == frame.label.sum() and "corrections_held" in codes(found)
    assert run(["report", "work.evalgui", "-o", "again.evalgui"]) == 0
    frame.to_csv("in.csv", index=False)
    assert report("again.evalgui")["corrections"]["rows_changed"] == 5


def test_ids_follow_their_rows_unless_they_are_in_doubt(report):
    rows().to_csv("in.csv", index=False)
    table = flipped(rows()).loc[WRONG, ["id", "label"]].assign(file_label=rows().label, column="label")
    table.to_csv("checked.csv", index=False)
    assert (
        run(["report", "in.csv", "--score", "score", "--corrections", "checked.csv", "-o", "work.evalgui"])
        == 0
    )
    assert run(["report", "work.evalgui", "--export-corrections", "-o", "out.csv"]) == 0
    later = pd.concat([rows().drop(index=3), rows().loc[[10]]]).sample(frac=1, random_state=0)
    later.to_csv("in.csv", index=False)
    for command in ("work.evalgui", "in.csv --score score --corrections out.csv"):
        found = report(command)
        assert (found["corrections"]["rows_changed"], found["corrections"]["held"]) == (3, 2)
        assert found["positives"] == later.label.sum() + (1 - 2 * rows().label[WRONG[2:]]).sum()
    rows().assign(second=rows().label).to_csv("in.csv", index=False)
    found = report("in.csv --score score --label second --corrections out.csv")["corrections"]
    assert (found["rows_changed"], found["held"]) == (0, 5)


def test_data_with_no_file_keeps_its_corrections_in_a_project(tmp_path):
    table = table_from_frame(rows()[["label", "score", "site"]].astype({"site": "category"}), "pasted")
    save_project(marked(analyse(Options().choices(table)), WRONG), tmp_path / "work.evalgui")
    opened = analyse_project(read_project(tmp_path / "work.evalgui"))
    assert opened.predictions.actual.tolist() == flipped(rows()).label.tolist()


def test_python_finds_the_rows_by_ids():
    frame, table = rows(), pd.read_csv("checked.csv").rename(columns={"id": "case"})
    result = evalgui.evaluate(frame.label, frame.score, ids=frame.id, corrections=table)
    assert result.roc_auc == evalgui.evaluate(flipped(frame).label, frame.score).roc_auc
    assert [one["id"] for one in result.corrections()] == list(table.case)
    with pytest.raises(evalgui.InputError, match="no ID"):
        evalgui.evaluate(frame.label, frame.score, corrections=pd.DataFrame({"row": [1], "label": [0]}))


@pytest.mark.parametrize("ending", ["txt", "xlsx"])
@pytest.mark.parametrize("sections", ["metrics", "committee"])
def test_every_report_says_that_labels_were_changed(ending, sections, tmp_path):
    rows().to_csv("in.csv", index=False)
    command = f"report in.csv --score score --corrections checked.csv --sections {sections} -o out.{ending}"
    assert run(command.split()) == 0
    path = tmp_path / f"out.{ending}"
    text = (
        path.read_text()
        if ending == "txt"
        else str(pd.read_excel(path, header=None, engine="calamine").to_numpy().tolist())
    )
    assert "Labels were changed by hand in 5 of the rows" in text


def read_blind(analysis, truth, count, is_unlabelled):
    queue = queue_of(analysis, draw_of(analysis, is_unlabelled))
    drawn = {"is_blind": True, "model": queue.draw.model, "threshold": queue.draw.threshold}
    unread = queue.unread(marking.marks_of(analysis))[:count].tolist()
    found = [
        replace(marking.correction_of(analysis, LabelCell(row), int(truth[row])), **drawn) for row in unread
    ]
    return analyse(marking.with_all_applied(marking.with_new(analysis.choices, found)), analysis), unread


def test_the_share_of_wrong_labels_weighs_each_stratum_by_its_size(tmp_path):
    frame = rows()
    frame.to_csv("in.csv", index=False)
    truth = np.where(frame.index % 4 == 0, 1 - frame.label, frame.label)
    is_wrong, is_error = truth != frame.label, (frame.score >= 0.5) != frame.label
    analysis, read = read_blind(analysed(tmp_path / "in.csv", score="score", threshold=0.5), truth, 30, False)
    assert is_error[read].sum() == 15
    expected = sum(part.mean() * is_wrong[read][part[read]].mean() for part in (is_error, ~is_error))
    for threshold in (0.5, 0.8):  # the strata stay those that the rows were drawn from
        (found,) = all_estimates(analysis.with_thresholds(analysis.choices.with_threshold(threshold)))
        assert (found.read, found.figures["wrong_share"].value) == (30, pytest.approx(expected))
    assert "only_errors_read" not in codes(json_report(analysis))
    (found,) = all_estimates(read_blind(analysis, truth, SIZE, False)[0])
    assert found.figures["wrong_share"] == pytest.approx([0.25] * 3)


def test_rows_drawn_under_a_filter_do_not_stand_for_all_rows(tmp_path):
    rows().to_csv("in.csv", index=False)
    analysis = analysed(tmp_path / "in.csv", score="score", threshold=0.5, where="site=a")
    analysis = read_blind(analysis, rows().label, 40, False)[0]
    assert all_estimates(analysis)[0].read == 40
    assert sum(one.read for one in all_estimates(analyse(analysis.choices.with_filter([])))) < 6


@pytest.mark.parametrize("options", [{}, {"count": "n"}, {"lower_is_positive": True}])
def test_a_file_with_no_labels_gets_estimates_that_end_at_the_truth(options, tmp_path):
    frame = rows()
    frame[["score", "n"]].to_csv("in.csv", index=False)
    analysis = analysed(tmp_path / "in.csv", score="score", no_labels=True, threshold=0.5, **options)
    widths = []
    for count in (20, 50, 50):
        analysis = read_blind(analysis, frame.label, count, True)[0]
        recall = all_estimates(analysis)[0].figures["recall"]
        widths.append(recall.high - recall.low)
    assert widths[0] > widths[1] > widths[2] == pytest.approx(0, abs=1e-6)
    given = {"count": frame.n} if "count" in options else options
    for threshold in (0.5, 0.37):
        point = evalgui.evaluate(frame.label, frame.score, **given).at(threshold)
        found = json_report(analysis.with_thresholds(analysis.choices.with_threshold(threshold)))
        (sample,) = found["corrections"]["samples"]
        share = (point.tp + point.fn) / (point.tp + point.fn + point.fp + point.tn)
        values = [sample[key]["value"] for key in ("precision", "recall", "prevalence")]
        assert values == pytest.approx([point.precision, point.recall, share])


def test_the_limits_of_a_share_solve_their_equation():
    part, rest = Bounded(30, 20, 45), Bounded(10, 2, 40)
    _value, low, high = share_of(part, rest)
    assert (1 - low) * 30 - low * 10 == pytest.approx(np.hypot((1 - low) * 10, low * 30))
    assert high * 10 - (1 - high) * 30 == pytest.approx(np.hypot((1 - high) * 15, high * 8))


def test_several_models_of_many_classes_share_the_corrections(report):
    frame = rows()[["id"]].assign(truth=rows().site, old=rows().site.shift(1, fill_value="a"))
    frame = frame.assign(new=frame.truth.where(rows().label == 1, "b"))
    frame.to_csv("in.csv", index=False)
    frame.assign(truth=frame.truth.mask(frame.index < 2, "c")).to_csv("fixed.csv", index=False)
    frame[["id"]][:2].assign(label="c").to_csv("checked.csv", index=False)
    flags = "--label truth --predicted old --also-predicted new"
    found = report(f"in.csv {flags} --corrections checked.csv")
    assert figures(found) == figures(report(f"fixed.csv {flags}")) != figures(report(f"in.csv {flags}"))
