"""The command's output and exit status, where its streams and names are not the usual ones."""

import errno
import io
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from evalgui.cli import run
from evalgui.report.formats import DRAWN, ENDINGS
from tests.examples import PAYMENTS

OUT_OF_REACH = ["--require", "recall>=1", "--require", "precision>=1"]
LONG = "x" * 5000


def command(*arguments, **streams):
    return subprocess.run([sys.executable, "-m", "evalgui", *map(str, arguments)], text=True, **streams)


def test_closed_pipes_keep_the_exit_status(write):
    reader, writer = os.pipe()
    os.close(reader)
    done = command("report", write(PAYMENTS + "k,,0.5,1,\n"), *OUT_OF_REACH, stdout=writer, stderr=writer)
    os.close(writer)
    assert done.returncode == 1


@pytest.mark.parametrize(("flags", "status"), [([], 0), (OUT_OF_REACH, 1)])
def test_so_does_a_simulated_closed_pipe_of_windows(write, monkeypatch, flags, status):
    class Closed(io.StringIO):
        def write(self, text):
            raise OSError(errno.EINVAL, "Invalid argument")

    monkeypatch.setattr(sys, "stdout", Closed())
    assert run(["report", str(write(PAYMENTS)), *flags]) == status


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
@pytest.mark.parametrize("flag", ["--format=json", "--help"])
def test_a_full_output_gets_one_sentence(write, flag):
    with Path("/dev/full").open("w") as full:
        done = command("report", write(PAYMENTS), flag, "--language=en", stdout=full, stderr=subprocess.PIPE)
    assert done.returncode == 2
    assert done.stderr.startswith("The output cannot be written") and done.stderr.count("\n") == 1


def test_printed_json_is_ascii(write, capsys):
    assert run(["report", str(write("label,得分\n1,0.9\n0,0.2\n")), "--format", "json"]) == 0
    printed = capsys.readouterr().out
    assert printed.isascii() and list(json.loads(printed)["models"]) == ["得分"]


@pytest.mark.parametrize("ending", [*ENDINGS, ".evalgui"])
def test_a_goal_out_of_reach_exits_with_1_for_every_output(write, tmp_path, qapp, ending):
    assert run(["report", str(write(PAYMENTS)), *OUT_OF_REACH, "-o", str(tmp_path / f"out{ending}")]) == 1


@pytest.mark.parametrize(
    "words",
    [
        "report {long}.csv",
        "report {long}.evalgui",
        "report {data} -o {long}.json",
        "report {data} -o {long}/a.csv",
        "report {data} -o {long}.evalgui",
        "report {data} --truth {long}.csv",
        "report {data} --join {long}.csv",
        "report {data} --join a={long}.csv",
        "report {data} --try-on {long}.csv",
        "report {data} --by {long}",
        "report {project} --data {long}.csv",
        "tally {long}.csv -o a.parquet",
        "tally {data} -o {long}.parquet",
        "tally {data} -o a.parquet --temp-dir {long}",
    ],
)
def test_a_name_that_is_too_long_is_bad_input(write, tmp_path, monkeypatch, words):
    monkeypatch.chdir(tmp_path)
    data = write(PAYMENTS).name
    assert run(["report", data, "-o", "a.evalgui"]) == 0
    assert run(words.format(long=LONG, data=data, project="a.evalgui").split()) == 2


@pytest.mark.parametrize("ending", [*ENDINGS, ".evalgui"])
def test_the_longest_names_of_files_columns_and_classes_are_written(write, tmp_path, qapp, ending):
    name = "x" * (300 if ending in DRAWN else 40_000)  # more than a cell of a workbook holds
    data = write(f"label,score {name}\n{name},0.9\nno,0.2\n{name},0.4\nno,0.5\n", "d" * 251 + ".csv")
    output = tmp_path / ending.rjust(255, "o")
    assert (
        run(
            [
                "report",
                str(data),
                "--label=label",
                f"--score=score {name}",
                "--positive",
                name,
                "-o",
                str(output),
            ]
        )
        == 0
    )
    assert output.stat().st_size


def test_a_project_may_name_data_that_is_too_long_for_this_system(write, tmp_path):
    project = tmp_path / "a.evalgui"
    assert run(["report", str(write(PAYMENTS)), "-o", str(project)]) == 0
    project.write_text(project.read_text("utf-8").replace("in.csv", "长" * 200 + ".csv"), "utf-8")
    assert run(["report", str(project)]) == 2
