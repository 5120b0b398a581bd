import json
import os
import subprocess
import sys

import pandas as pd
import pytest

from evalgui.cli import run
from tests.examples import PAYMENTS, POSTS


@pytest.fixture
def report(capsys, monkeypatch):
    """The exit status, and what was printed to standard output and standard error."""
    monkeypatch.setenv("LANGUAGE", "en")

    def command(*arguments):
        try:
            status = run(["report", *map(str, arguments)])
        except SystemExit as stop:
            status = stop.code
        return status, *capsys.readouterr()

    return command


def test_notices_go_to_standard_error_and_leave_the_json_whole(report, write):
    status, out, err = report(write(PAYMENTS + "k,,0.5,1,\n"), "--format", "json")
    assert status == 0
    assert err.splitlines() == [notice["message"] for notice in json.loads(out)["notices"]] != []


@pytest.mark.parametrize("flag", ["--predicted", "--by", "--weight"])
def test_a_repeated_flag_says_which_value_is_ignored(write, capsys, flag):
    path = write("label,score,a,b\n1,0.9,1,1\n0,0.4,1,1\n1,0.3,1,1\n0,0.2,1,0\n")
    printed = []
    for values in (["b"], ["b", "b"], ["a", "b"]):
        assert run(["report", str(path), "--format", "json", *(f"{flag}={value}" for value in values)]) == 0
        printed.append(capsys.readouterr())
    assert printed[0] == printed[1]
    assert printed[2].out == printed[0].out
    assert f"{flag} takes only one value, so “a” is ignored in favour of “b”." in printed[2].err


def test_a_report_to_a_file_prints_nothing(report, write, tmp_path):
    assert report(write(PAYMENTS), "-o", tmp_path / "out.json")[:2] == (0, "")
    assert json.loads((tmp_path / "out.json").read_text("utf-8"))["rows"] == 10


@pytest.mark.parametrize(
    ("table", "flags", "expected"),
    [
        (PAYMENTS, "--require recall>=0.75 --threshold 0.5", 0),
        (PAYMENTS, "--require recall>=0.76 --threshold 0.5", 1),
        (PAYMENTS, "--maximize f1 --require recall>=1 --require precision>=0.9", 1),
        (PAYMENTS, "--review-require recall>=1 --review-require precision>=0.9", 1),
        (POSTS, "--require recall>=1 --require precision>=0.75", 0),
        (POSTS, "--require recall>=1 --require precision>=0.9", 1),
    ],
)
def test_a_requirement_gates_a_release_and_the_report_is_still_printed(report, write, table, flags, expected):
    status, out, _err = report(write(table), *flags.split())
    assert (status, "AUC" in out) == (expected, True)


@pytest.mark.parametrize("threshold", ["-1e-5", "-inf", "-.5"])
def test_a_negative_threshold_is_not_taken_for_a_flag(report, write, threshold):
    _status, out, _err = report(write(PAYMENTS), "--threshold", threshold, "--format", "json")
    assert float(json.loads(out)["models"]["score"]["threshold"]) == float(threshold)


@pytest.mark.parametrize(
    ("table", "flags", "named"),
    [
        ("", "", "in.csv"),
        ("label,score\n", "", "in.csv"),
        (PAYMENTS, "--label truth", "“truth”"),
        (PAYMENTS, "--positive maybe", "“maybe”"),
        (PAYMENTS.replace("0.45", "high"), "--score score", "“high”"),
        (PAYMENTS, "--cost fn=loss", "“loss”"),
        (PAYMENTS, "--cost 10", "fp=1,fn=10"),
        (PAYMENTS, "--require recall", "recall>=0.9"),
        (PAYMENTS, "--maximize happiness", "--maximize f1"),
        (PAYMENTS, "--maximize profit", "--cost"),
        (PAYMENTS, "--treshold 0.5", "--treshold"),
        (PAYMENTS, "--format xml", "xml"),
        (PAYMENTS, "-o report.doc", ".json"),
        ("label,guess\n1,1\n0,1\n", "--predicted guess --threshold 0.5", "predicted classes"),
    ],
)
def test_bad_input_is_one_line_that_names_the_cause(report, write, table, flags, named):
    status, out, err = report(write(table), *flags.split())
    assert (status, out, len(err.splitlines())) == (2, "", 1)
    assert named in err


def test_a_missing_or_truncated_file_is_named(report, write, tmp_path):
    cut = tmp_path / "cut.parquet"
    cut.write_bytes(pd.read_csv(write(PAYMENTS)).to_parquet()[:-100])
    for path in (cut, tmp_path / "absent.csv"):
        status, _out, err = report(path)
        assert (status, len(err.splitlines()), path.name in err) == (2, 1, True)


@pytest.mark.parametrize("sample", ["screening", "news", "tickets", "moderation"])
def test_a_sample_is_seeded_and_says_that_it_is_synthetic(report, sample):
    status, out, _err = first = report("--sample", sample)
    assert (status, "synthetic" in out.lower()) == (0, True)
    assert report("--sample", sample) == first


@pytest.mark.parametrize("kind", ["text", "json"])
def test_the_real_command_writes_utf8_and_never_imports_qt(write, kind):
    path = write(PAYMENTS.replace("yes", "欺诈"))
    command = [sys.executable, "-X", "importtime", "-m", "evalgui", "report", path, "--positive", "欺诈"]
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    done = subprocess.run([*command, "--format", kind], capture_output=True, env=environment, check=True)
    printed = done.stdout.decode()
    assert "欺诈" in (str(json.loads(printed)) if "json" in done.args else printed)
    imported = {
        line.rpartition("|")[2].strip().partition(".")[0] for line in done.stderr.decode().splitlines()
    }
    assert "numpy" in imported and not imported & {"PySide6", "shiboken6", "pyqtgraph", "scipy"}


def test_no_thread_starts_before_pyside_has_loaded(write):
    script = (
        "import os, sys, threading\n"
        "threading.Thread.start = lambda _: os._exit(7 if 'shiboken6' in sys.modules else 8)\n"
        "from evalgui.__main__ import main\n"
        "main()"
    )
    assert subprocess.run([sys.executable, "-c", script, write(PAYMENTS)], timeout=120).returncode == 7


def test_an_output_without_report_is_pointed_to_it(write, capsys):
    with pytest.raises(SystemExit, match="2"):
        run([str(write(PAYMENTS)), "-o", "out.html"])
    assert "-o belongs to `evalgui report`" in capsys.readouterr().err


def test_an_encoding_given_with_a_project_replaces_the_saved_one(report, tmp_path):
    data, project, text = tmp_path / "in.csv", tmp_path / "p.evalgui", "标签,分数\n阳性,0.9\n阴性,0.1\n"
    data.write_text(text, "gb18030")
    report(data, "--encoding", "gb18030", "-o", project)
    data.write_text(text, "utf-8")
    status, out, _err = report(project, "--encoding", "utf-8", "--format", "json")
    assert (status, json.loads(out)["positive"]) == (0, "阳性")


@pytest.mark.parametrize(("review", "is_empty"), [(0.8, True), (0.1, False)])
def test_a_review_threshold_on_the_wrong_side_is_pointed_out(report, write, review, is_empty):
    _status, _out, err = report(write(PAYMENTS), "--threshold", 0.3, "--review-threshold", review)
    assert ("the review band is empty" in err) == is_empty


@pytest.mark.parametrize("flag", ["--negatives=controls", "--match-by-position"])
def test_a_tally_says_which_choices_are_only_for_reports(flag, capsys):
    assert run(["tally", "in.csv", "-o", "out.parquet", flag]) == 2
    assert f"A tally cannot be made with {flag.partition('=')[0]};" in capsys.readouterr().err
