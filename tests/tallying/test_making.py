"""`evalgui tally`: its sources, its refusals, and what it leaves on disk."""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet as pq
import pytest

from evalgui import InputError
from evalgui.cli import run
from evalgui.predictions.column_roles import Roles
from evalgui.progress import Cancelled
from evalgui.report.exports.tally_file import save_tally
from evalgui.tables.opening import open_table
from evalgui.tables.table import FileSource
from evalgui.tallying import counting
from evalgui.tallying.request import Request
from tests.examples import ANIMALS, PAYMENTS, POSTS
from tests.running import analysed
from tests.tallying.reports import assert_same, report, saved, synthetic

SHARED = {
    "asah.csv": {"label": "outcome", "positive": "Poor", "score": ["s100b", "ndka", "wfns"], "by": "gender"},
    "dcurves_binary.csv": {
        "label": "cancer",
        "score": "cancerpredmarker",
        "by": "risk_group",
        "weight": "age",
    },
    "delong_1988_ovarian.csv": {
        "label": "popind",
        "score": ["alb", "totscore"],
        "lower_is_positive_for": "totscore",
    },
    "hanley_mcneil_1982.csv": {},
    "headerless_y_and_p.csv": {},
    "mljar_income_xgboost.csv": {},
    "mlnet_breast_cancer.txt": {},
    "suicide.csv": {"label": "suicide", "score": "dsi", "by": "age"},
    "two_class_example.csv": {"positive": "Class1"},
}
FORMAT_1 = Path(__file__).with_name("synthetic_format_1.parquet")


@pytest.mark.parametrize("name", SHARED)
def test_the_report_equals_the_direct_one_on_public_data(shared_data, tallied, name):
    tally = tallied(shared_data / name, **SHARED[name])
    for goal in ({}, {"maximize": "f1", "prevalence": 0.05}):
        direct = report(shared_data / name, **SHARED[name], **goal)
        # Of a model's two columns, a tally keeps only the positive class's.
        assert_same(report(tally, **goal), direct, without=["columns/scores/1"])


def test_the_command_infers_the_roles_and_the_report_needs_no_flags(write, tmp_path, capsys):
    out = str(tmp_path / "out.parquet")
    assert run(["tally", str(write(PAYMENTS)), "--cost", "fp=1,fn=amount", "-o", out]) == 0
    assert "10 rows in 10 entries, exact" in capsys.readouterr().out
    assert run(["report", out, "--format", "json"]) == 0
    model = json.loads(capsys.readouterr().out)["models"]["score"]
    assert (model["roc_auc"], model["metrics"]["cost"]) == (pytest.approx(20 / 24), 2 + 4)
    assert run(["report", out]) == 0
    assert "Tally of 10 rows" in capsys.readouterr().out


def test_a_pattern_over_text_files_with_partitions_and_an_empty_part(tallied, tmp_path):
    rows = synthetic().select(["label", "first"])
    for day in range(3):
        (tmp_path / "rows" / f"day={day}").mkdir(parents=True)
        pyarrow.csv.write_csv(rows.slice(300 * day, 300), tmp_path / "rows" / f"day={day}" / "part.csv")
    for source in (tmp_path / "rows", tmp_path / "rows" / "*" / "*.csv", tmp_path / "rows" / "**"):
        found = report(tallied(source, score="first", by="day"))
        assert {name: segment["rows"] for name, segment in found["segments"].items()} == {"0": 300, "1": 300}


def test_the_first_rows_may_lack_the_positive_class(tallied, write):
    path = write("kind,p\n" + "fine,0.2\n" * 2100 + "odd,0.7\n")
    assert report(tallied(path, label="kind", score="p", positive="odd"))["positives"] == 1
    with pytest.raises(InputError, match="has no class “other”"):
        tallied(path, label="kind", score="p", positive="other")


def test_many_classes_open_one_against_the_rest(tallied, write):
    path = write(ANIMALS)
    tally, direct = tallied(path), report(path)["per_class"]
    found = report(tally, positive="fox")
    assert (found["confusion"], list(found["models"])) == (None, ["p_fox"])
    assert "tally_no_confusion" in [notice["code"] for notice in found["notices"]]
    for name, own in direct.items():
        assert found["per_class"][name] == pytest.approx({key: own[key] for key in found["per_class"][name]})


@pytest.mark.parametrize(
    ("text", "options", "words"),
    [
        (POSTS, {}, "holds one label"),
        ("label,predicted\n1,1\n0,1\n", {}, "only predicted classes"),
        (PAYMENTS, {"by": "absent"}, "no column “absent”"),
        (PAYMENTS, {"coarsen": 1}, "not a number of groups"),
        (PAYMENTS, {"coarsen": True, "exact": True}, "either exact or coarsened"),
        (PAYMENTS, {"memory_limit": "lots"}, "not an amount of memory"),
        (PAYMENTS, {"temp_dir": "absent/folder"}, "Temporary files cannot be written"),
        (
            "label,score,w\n1,0.5,0\n0,0.4,0\n",
            {"label": "label", "score": "score", "weight": "w"},
            "weight of zero",
        ),
    ],
)
def test_refusals_leave_no_file(tallied, write, tmp_path, text, options, words):
    path = write(text)
    with pytest.raises(InputError, match=words):
        tallied(path, **options)
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"cluster": "id"}, "has no clusters"),
        ({"task": "multiclass"}, "one class at a time"),
        ({"weight": "amount"}, "fixed when it was made"),
        ({"cost": "fn=amount"}, "no sums of “amount”"),
        ({"by": "score"}, "not split by “score”"),
    ],
)
def test_what_a_tally_cannot_offer_is_refused_with_the_reason(tallied, write, options, words):
    with pytest.raises(InputError, match=words):
        report(tallied(write(PAYMENTS)), **options)


def test_the_data_is_never_overwritten(tmp_path, capsys):
    path = saved(synthetic(), tmp_path / "rows" / "part.parquet")
    before = path.read_bytes()
    for source, out in ((path, path), (path.parent, path.with_name("new.parquet")), (tmp_path / "*/*", path)):
        assert run(["tally", str(source), "--score", "first", "-o", str(out)]) == 2
        assert "would change your data" in capsys.readouterr().err
    assert (list(path.parent.iterdir()), path.read_bytes()) == ([path], before)


@pytest.mark.parametrize("stop_at", [0.0, 0.39, 0.9, 0.98])
def test_an_interrupted_tally_leaves_the_earlier_file_and_nothing_else(write, tmp_path, stop_at):
    path, out = write(PAYMENTS), write("earlier", "out.parquet")

    def progress(share):
        if share >= stop_at:
            raise Cancelled

    with pytest.raises(Cancelled):
        save_tally(Request((str(path),), temp_dir=tmp_path), out, progress)
    assert (set(tmp_path.iterdir()), out.read_text()) == ({path, out}, "earlier")


def test_too_many_scores_are_told_before_the_count(tallied, tmp_path, monkeypatch):
    monkeypatch.setattr(counting, "MOST_ENTRIES", 1000)
    path = saved(synthetic(5000, places=None).select(["label", "first"]), tmp_path / "rows.parquet")
    with pytest.raises(InputError, match=r"about [3-7],\d00 entries") as refusal:
        tallied(path, score="first")
    assert "--coarsen" in refusal.value.option
    assert pq.read_metadata(tallied(path, score="first", exact=True)).num_rows == 5000
    request = Request((str(path),), roles=Roles(scores=("first",)), if_too_many="coarsen")
    assert save_tally(request, tmp_path / "out.parquet").rows == 5000


def test_more_scores_than_fit_in_the_memory_limit(tallied, tmp_path):
    random = np.random.default_rng(0)
    rows = pa.table({"label": random.random(1_500_000) < 0.1, "score": random.random(1_500_000)})
    entries = pq.read_table(tallied(saved(rows, tmp_path / "rows.parquet"), memory_limit="100MB"))
    assert np.array_equal(np.sort(entries["tally_score"].to_numpy()), np.sort(rows["score"].to_numpy()))


def test_days_combine_into_the_tally_of_all_rows(tallied, tmp_path):
    rows, options = (
        synthetic(),
        {"score": ["first", "second"], "weight": "w", "by": "region", "amount": "amount"},
    )
    days = [
        tallied(saved(rows.slice(start, 200), tmp_path / "day.parquet"), **options) for start in (0, 200, 400)
    ]
    whole = tallied(saved(rows, tmp_path / "all.parquet"), **options)
    combined = tallied([tallied(days[:2]), days[2]])
    assert_same(report(combined, cost="fn=amount"), report(whole, cost="fn=amount"))
    assert pq.read_metadata(combined).num_rows == pq.read_metadata(whole).num_rows
    for sources, words in (
        ([combined, days[0]], "added twice"),
        ([days[0], tallied(tmp_path / "all.parquet", score="first", weight="w")], "differ in the scores"),
        ([tmp_path / "all.parquet", days[0]], "tally those first"),
    ):
        with pytest.raises(InputError, match=words):
            tallied(sources, **({"score": "first"} if "first" in words else {}))


def test_a_folder_of_tallies_is_combined_but_never_opened_as_rows(tallied, write, tmp_path):
    (tmp_path / "days").mkdir()
    for day in "ab":
        tallied(write(PAYMENTS)).rename(tmp_path / "days" / f"{day}.parquet")
    assert report(tallied(tmp_path / "days"))["rows"] == 20
    with pytest.raises(InputError, match="without its description"):
        analysed(tmp_path / "days")


def test_class_sizes_are_rows_and_not_entries(tallied, write):
    path = write("y,a,b\n" + "1,0.5,0.1\n" * 5 + "0,0.4,0.2\n0,0.3,0.2\n")
    assert open_table(FileSource(tallied(path, score=["a", "b"]))).known_class_sizes() == [("1", 5), ("0", 2)]


def test_format_1_opens():
    """The file is synthetic: the rows of `PAYMENTS`, each with a weight of 2, in two segments."""
    found = report(FORMAT_1)
    model = found["models"]["score"]
    assert (found["rows"], found["positive"], list(found["segments"])) == (10, "yes", ["east", "west"])
    assert model["counts"] == {"tp": 6, "fp": 4, "fn": 2, "tn": 8}
    assert (model["roc_auc"], model["metrics"]["cost"]) == pytest.approx((20 / 24, 2 * (2 + 4)))


@pytest.mark.parametrize(
    ("description", "words"),
    [('{"format": 2}', "format 2.*install a newer"), ('{"format": 1}', "damaged"), ("{", "damaged")],
)
def test_a_newer_or_damaged_tally_is_refused(tmp_path, description, words):
    entries = pq.read_table(FORMAT_1).replace_schema_metadata({"evalgui.tally": description})
    with pytest.raises(InputError, match=words):
        analysed(saved(entries, tmp_path / "tally.parquet"))


def test_opening_a_tally_loads_no_engine():
    code = "import sys; from evalgui.cli import run; run(['report', sys.argv[1]]); print(*sys.modules)"
    modules = subprocess.run(
        [sys.executable, "-c", code, FORMAT_1], capture_output=True, check=True
    ).stdout.split()
    assert b"evalgui.tables.tally_table" in modules
    assert not {b"duckdb", b"pyspark", b"pandas"} & set(modules)
