import csv
import json
import os
import subprocess
import sys
from contextlib import nullcontext
from itertools import count
from pathlib import Path

import pandas as pd
import pytest

import evalgui
from evalgui.messages import InputError
from evalgui.progress import Cancelled
from evalgui.report import drafts, json_report
from evalgui.report.formats import save_report
from evalgui.report.saving import save_csv, saving
from tests.examples import PAYMENTS
from tests.running import analysed, chosen
from tests.tallying.reports import saved, synthetic


@pytest.fixture
def data(write):
    return write(PAYMENTS)


def names(folder):
    return sorted(path.name for path in folder.iterdir())


def test_the_ending_sets_the_kind_and_an_old_report_is_replaced(data, write, tmp_path):
    for path in (write("old", "报告.JSON"), tmp_path / "report.txt"):
        save_report(analysed(data), path)
    assert json.loads((tmp_path / "报告.JSON").read_text("utf-8"))["rows"] == 10
    assert "score ≥ 0.5" in (tmp_path / "report.txt").read_text("utf-8")
    assert names(tmp_path) == ["in.csv", "report.txt", "报告.JSON"]


@pytest.mark.parametrize(
    ("failure", "raised"), [(Cancelled, Cancelled), (OSError(28, "No space"), InputError)]
)
def test_a_failure_halfway_leaves_the_old_file_and_no_draft(data, write, tmp_path, failure, raised):
    old = write("old", "report.txt")
    with pytest.raises(raised), saving(old, chosen(data), "utf-8") as file:
        file.write("half")
        raise failure
    assert (old.read_text(), names(tmp_path)) == ("old", ["in.csv", "report.txt"])


@pytest.mark.parametrize(
    ("name", "code"), [("absent/report.json", "cannot_save"), ("report.doc", "unknown_ending")]
)
def test_a_bad_name_writes_nothing(data, tmp_path, name, code):
    with pytest.raises(InputError) as refusal:
        save_report(analysed(data), tmp_path / name)
    assert (refusal.value.code, names(tmp_path)) == (code, ["in.csv"])


@pytest.mark.parametrize("name", ["in.csv", "folder/../in.csv", "linked.csv", "truth.csv"])
def test_the_data_is_never_written_over_by_any_name(data, write, tmp_path, name):
    (tmp_path / "folder").mkdir()
    (tmp_path / "linked.csv").hardlink_to(data)
    choices = chosen(data, truth=write(PAYMENTS, "truth.csv"))
    with pytest.raises(InputError, match="would change your data"):
        save_csv(tmp_path / name, choices, ["a"], [])
    assert (tmp_path / name).read_text("utf-8") == PAYMENTS


def test_nothing_is_written_into_a_folder_of_data(data, tmp_path):
    (folder := tmp_path / "parts").mkdir()
    pd.read_csv(data).to_parquet(folder / "part-0.parquet")
    with pytest.raises(InputError, match="would change your data"):
        save_report(analysed(folder), folder / "report.json")


def test_a_spreadsheet_reads_text_as_text_and_numbers_as_numbers(data, tmp_path):
    path = tmp_path / "rows.csv"
    save_csv(path, chosen(data), ["=name"], [["=1+1", "@a", "-0.5", "+1e-3", "中文", "two\nlines"]])
    assert path.read_bytes().startswith(b"\xef\xbb\xbf")
    with path.open(encoding="utf-8-sig", newline="") as file:
        assert list(csv.reader(file)) == [["'=name"], ["'=1+1", "'@a", "-0.5", "+1e-3", "中文", "two\nlines"]]


def save_text(path, data, text="new"):
    with saving(path, chosen(data), "utf-8") as file:
        file.write(text)


@pytest.fixture(params=["nameless", "named"])
def either_draft(request, monkeypatch):
    """Windows and macOS have only drafts with a name."""
    if request.param == "named":
        monkeypatch.setattr(drafts, "_nameless_file", lambda folder: None)


@pytest.mark.parametrize("mode", [0o600, 0o664])
def test_permissions_are_kept(data, write, either_draft, mode):
    (old := write("old", "report.txt")).chmod(mode)
    save_text(old, data)
    assert (old.read_text(), old.stat().st_mode & 0o777) == ("new", mode)


@pytest.mark.parametrize("link", [Path.symlink_to, Path.hardlink_to])
@pytest.mark.parametrize("text", ["a", "longer than before"])
def test_a_link_still_leads_to_the_same_file(data, write, tmp_path, either_draft, link, text):
    old, other = write("old", "report.txt"), tmp_path / "link.txt"
    link(other, old)
    with pytest.raises(Cancelled), saving(other, chosen(data)) as file:
        file.write(b"half")
        raise Cancelled
    assert old.read_text() == "old"
    save_text(other, data, text)
    assert old.read_text() == text and other.samefile(old)
    assert names(tmp_path) == ["in.csv", "link.txt", "report.txt"]


def test_a_file_that_is_read_only_is_not_replaced(data, write, monkeypatch):
    old = write("old", "report.txt")
    monkeypatch.setattr(os, "access", lambda path, mode: False)  # simulated, since root may write anything
    with pytest.raises(InputError, match="cannot be written"):
        save_text(old, data)
    assert old.read_text() == "old"


@pytest.mark.parametrize(("refusals", "content"), [(3, "new"), (100, "old")])
def test_a_simulated_virus_scanner_is_waited_for(data, write, tmp_path, monkeypatch, refusals, content):
    old, tries, replace = write("old", "report.txt"), count(), Path.replace

    def held(draft, target):
        if next(tries) < refusals:
            raise PermissionError(13, "Access is denied")
        return replace(draft, target)

    monkeypatch.setattr(Path, "replace", held)
    monkeypatch.setattr(drafts.time, "sleep", lambda seconds: None)
    with pytest.raises(InputError) if content == "old" else nullcontext():
        save_text(old, data)
    assert (old.read_text(), names(tmp_path)) == (content, ["in.csv", "report.txt"])


def test_a_simulated_drive_with_no_inodes_takes_saves_and_guards_the_data(data, tmp_path, monkeypatch):
    stat = os.stat

    def without_inode(*arguments, **options):
        status = stat(*arguments, **options)
        return os.stat_result((status[0], 0, *status[2:]), {"st_mtime_ns": status.st_mtime_ns})

    monkeypatch.setattr(os, "stat", without_inode)
    save_text(tmp_path / "report.txt", data)
    evalgui.tally(data, tmp_path / "tally.parquet")
    with pytest.raises(InputError, match="would change your data"):
        save_text(data, data)
    assert names(tmp_path) == ["in.csv", "report.txt", "tally.parquet"]


def test_a_killed_program_leaves_no_draft(tmp_path):
    if (probe := drafts._nameless_file(tmp_path)) is None:
        pytest.skip("this drive has no nameless files")
    probe.close()
    program = (
        "import os, pathlib\nfrom evalgui.report.drafts import replacing\n"
        "with replacing(pathlib.Path('a.txt')) as file: file.write(b'half'); os.kill(os.getpid(), 9)"
    )
    assert subprocess.run([sys.executable, "-c", program], cwd=tmp_path).returncode == -9
    assert names(tmp_path) == []


def test_only_our_own_old_drafts_are_cleared_away(data, write, tmp_path, monkeypatch):
    monkeypatch.setattr(drafts, "_nameless_file", lambda folder: None)
    write("in use", ".evalgui-aaaaaaaaaaaa.part")
    for name in (".evalgui-0123456789ab.part", "film.part"):
        os.utime(write("old", name), (0, 0))
    save_text(tmp_path / "a.txt", data)
    assert names(tmp_path) == [".evalgui-aaaaaaaaaaaa.part", "a.txt", "film.part", "in.csv"]


@pytest.mark.parametrize("options", [{"by": "region"}, {"folds": "n"}])
def test_a_json_report_can_be_cancelled_before_its_slow_work(tmp_path, monkeypatch, options):
    path = saved(synthetic(), tmp_path / "in.parquet")
    analysis = analysed(path, label="label", score="first", bootstrap=200, **options)
    monkeypatch.setattr(json_report, "report_notices", lambda _: pytest.fail("these cannot be cancelled"))

    def cancel_halfway(share):
        if share > 0.5:
            raise Cancelled

    with pytest.raises(Cancelled):
        save_report(analysis, tmp_path / "report.json", cancel_halfway)
    assert names(tmp_path) == ["in.parquet"]
