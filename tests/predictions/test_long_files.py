"""A long file is read by another way than a short one, and must give the same."""

import gzip

import numpy as np
import psutil
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from evalgui.core import repeats
from evalgui.messages import InputError
from evalgui.predictions import identifiers
from evalgui.predictions.column_roles import Roles, Truth
from evalgui.predictions.further_columns import read_amounts
from evalgui.predictions.loading import load_predictions
from evalgui.progress import Cancelled
from evalgui.tables import limits, memory
from evalgui.tables.formats import delimited, parquet, spool
from evalgui.tables.opening import open_table
from evalgui.tables.table import FileSource

ROWS = 3000
NUMBERS = np.arange(ROWS)
SCORES = np.random.default_rng(0).random(ROWS).round(4)
PLAIN = {"id": NUMBERS.tolist(), "label": (NUMBERS % 3 == 0).astype(int).tolist(), "score": SCORES.tolist()}


def ending(name, *last):
    return {name: [*PLAIN[name][: -len(last)], *last]}


@pytest.fixture(autouse=True)
def small_batches(monkeypatch):
    monkeypatch.setattr(delimited, "BLOCK_BYTES", 4096)
    monkeypatch.setattr(delimited, "_BLOCK_BYTES_A_COLUMN", 1)
    monkeypatch.setattr(parquet, "_BATCH_ROWS", 500)
    monkeypatch.setattr(repeats, "_BAND_ROWS", 500)


@pytest.fixture
def saved(tmp_path):
    def save(suffix, changes):
        path, columns = tmp_path / f"in{suffix}", PLAIN | changes
        if suffix == ".parquet":
            pq.write_table(pa.table(columns), path, row_group_size=700)
            return path
        rows = [columns, *zip(*columns.values(), strict=True)]
        text = "".join(";".join("" if cell is None else str(cell) for cell in row) + "\n" for row in rows)
        path.write_bytes(gzip.compress(text.encode()) if suffix == ".csv.gz" else text.encode())
        return path

    return save


def outcome(path, roles):
    try:
        found = load_predictions(open_table(FileSource(path)), roles)
        amounts = read_amounts(found, "amount") if "amount" in found.table.names else None
    except InputError as error:
        return error.code, error.option, str(error)
    arrays = (found.actual, found.scores["score"], found.skipped, found.weights, amounts)
    findings = [(str(f.message), None if f.rows is None else f.rows.tolist()) for f in found.findings]
    return found.classes, findings, [None if array is None else array.tolist() for array in arrays]


def compare(path, monkeypatch, **roles):
    short = outcome(path, Roles(**roles))
    monkeypatch.setattr(limits, "MANY_ROWS", 0)
    assert outcome(path, Roles(**roles)) == short
    return short


@pytest.mark.parametrize("suffix", [".csv", ".parquet"])
@pytest.mark.parametrize(
    ("changes", "roles"),
    [
        ({}, {}),
        ({"label": ["fraud", "legit", "legit", None] * (ROWS // 4)}, {}),
        (ending("label", 1000, None), {"positives": ("1",), "other_classes": "negative"}),
        (ending("score", None, float("inf")) | {"amount": [*range(ROWS - 2), None, 2**40]}, {}),
        ({"score": (SCORES * 100).astype(int).tolist(), "w": SCORES.tolist()}, {"weight": "w"}),
        ({"n": NUMBERS.tolist()}, {"count": "n"}),
        ({"amount": [*range(ROWS - 1), None]}, {}),
        (ending("id", 7, 5, 7), {}),
        (ending("id", 7, 5, 7), {"first_of": "id"}),
        (ending("id", None, None, 3), {}),
        ({"id": (NUMBERS[::-1] + 2**60).tolist()}, {}),
        ({"id": [f"{n % 1000}".zfill(4 + n // 1000) for n in range(ROWS)]}, {}),
        ({"id": [f"u{n % 900}" for n in range(ROWS)]}, {}),
        ({"score": [str(score).replace(".", ",") for score in SCORES]}, {}),
    ],
)
def test_both_ways_agree(saved, monkeypatch, suffix, changes, roles):
    compare(saved(suffix, changes), monkeypatch, **roles)


@pytest.mark.parametrize(
    ("changes", "first"),
    [
        (ending("score", "None", "-"), ("0", "1")),
        (ending("id", "x1"), ("0", "1")),
        (ending("score", "failed"), "not_a_number"),
        (ending("score", "0,5"), "mixed_numbers"),
    ],
)
def test_words_far_down_a_column_of_numbers(saved, monkeypatch, changes, first):
    assert compare(saved(".csv", changes), monkeypatch)[0] == first


def test_more_rows_than_the_first_ones_promised(saved, monkeypatch):
    path = saved(".csv", {"note": ["long " * 40] * 2000 + [""] * 1000})
    assert open_table(FileSource(path)).estimated_rows * 1.25 < ROWS
    assert compare(path, monkeypatch)[2][1] == SCORES.tolist()


def test_text_ids_of_a_long_file_are_compared_in_part_and_it_says_so(saved, monkeypatch):
    monkeypatch.setattr(limits, "MANY_ROWS", 0)
    monkeypatch.setattr(identifiers, "ALWAYS_CHECKED_ROWS", 1000)
    _, findings, _ = outcome(saved(".parquet", {"id": [f"u{n % 900}" for n in range(ROWS)]}), Roles())
    assert "at least" in findings[0][0]


@pytest.mark.parametrize("values", [NUMBERS, NUMBERS * 7919 % 1201, np.where(SCORES < 0.4, np.nan, SCORES)])
def test_repeated_numbers(values):
    expected = [value in values[:row] for row, value in enumerate(values)]
    assert repeats.repeated_numbers(values).tolist() == expected


@pytest.mark.parametrize("has_room", [True, False])
def test_a_gzipped_file_is_unpacked_once_where_the_disk_has_room(saved, monkeypatch, has_room):
    monkeypatch.setattr(spool, "_IN_MEMORY", 1000)
    monkeypatch.setattr(spool.Spool, "has_room", lambda size: has_room)
    table, shares = open_table(FileSource(saved(".csv.gz", {}))), []
    assert table.take(np.array([2999, 5]))["id"].to_pylist() == ["2999", "5"]
    assert table.take(np.array([2998]), shares.append)["id"].to_pylist() == ["2998"]
    assert (max(shares) == 0) == has_room != table.takes_a_pass


def test_only_the_row_groups_of_a_page_are_read(saved, monkeypatch):
    monkeypatch.setattr(limits, "LARGEST_CACHE", 0)
    table, shares = open_table(FileSource(saved(".parquet", {}))), []
    assert table.take(np.array([2900, 1400, 2900]), shares.append)["id"].to_pylist() == [2900, 1400, 2900]
    assert [round(share * ROWS) for share in shares] == [1900, 3000]


@pytest.mark.parametrize("suffix", [".csv", ".parquet"])
def test_a_long_read_can_be_cancelled(saved, monkeypatch, suffix):
    def progress(share):
        if share > 0.2:
            raise Cancelled(share)

    monkeypatch.setattr(limits, "MANY_ROWS", 0)
    with pytest.raises(Cancelled) as caught:
        load_predictions(open_table(FileSource(saved(suffix, {}))), Roles(), progress)
    assert caught.value.args[0] < 0.5


@pytest.mark.parametrize("suffix", [".csv", ".csv.gz", ".parquet"])
def test_what_cannot_fit_is_refused_before_it_is_read(saved, monkeypatch, suffix):
    monkeypatch.setattr(memory, "_ALWAYS_TRIED", 0)
    table, shares = open_table(FileSource(saved(suffix, {}))), []
    monkeypatch.setattr(memory, "available", lambda: 10 * ROWS)
    with pytest.raises(InputError, match="tally") as caught:
        load_predictions(table, Roles(), shares.append)
    assert (caught.value.code, shares) == ("too_large_for_memory", [])
    monkeypatch.setattr(memory, "available", lambda: 20 * ROWS)
    assert load_predictions(table, Roles()).size == ROWS


@pytest.mark.parametrize(
    ("line", "folder", "names"),
    [
        ("0::/job/step", "job", ("memory.max", "memory.current", "inactive_file")),
        (
            "4:memory:/docker/1",
            "memory",
            ("memory.limit_in_bytes", "memory.usage_in_bytes", "total_inactive_file"),
        ),
    ],
)
def test_a_container_has_less_than_its_machine(tmp_path, monkeypatch, line, folder, names):
    (tmp_path / "own").write_text(f"1:cpu:/\n{line}\n")
    (tmp_path / folder).mkdir()
    monkeypatch.setattr(memory, "_OWN_GROUPS", tmp_path / "own")
    monkeypatch.setattr(memory, "_GROUPS", tmp_path)
    for name, text in ((names[0], "9000\n"), (names[1], "5000\n"), ("memory.stat", f"{names[2]} 300\n")):
        (tmp_path / folder / name).write_text(text)
    assert memory.available() == 4300
    (tmp_path / folder / names[0]).write_text("max\n")
    assert 4300 < memory.available() <= psutil.virtual_memory().total


def test_labels_from_a_second_file_do_not_skip_the_memory_check(tmp_path, write, monkeypatch):
    main = write("id,score\n" + "".join(f"{index},{score}\n" for index, score in enumerate(SCORES)))
    pq.write_table(pa.table(PLAIN).drop_columns("score"), tmp_path / "labels.parquet")
    table, roles = open_table(FileSource(main)), Roles(truth=Truth(FileSource(tmp_path / "labels.parquet")))
    monkeypatch.setattr(memory, "_ALWAYS_TRIED", 0)
    monkeypatch.setattr(memory, "available", lambda: 12 * ROWS)  # enough for the IDs, not for the scores
    with pytest.raises(InputError) as caught:
        load_predictions(table, roles)
    assert caught.value.code == "too_large_for_memory"
    monkeypatch.setattr(memory, "available", lambda: 30 * ROWS)
    assert load_predictions(table, roles).size == ROWS


@pytest.mark.parametrize("suffix", [".csv", ".parquet"])
@pytest.mark.parametrize("unmatched", ["skip", "negative"])
def test_a_long_file_takes_its_labels_from_a_second_one(saved, write, monkeypatch, suffix, unmatched):
    labels = write("id,truth,amount\n" + "".join(f"{n},{n % 2},{n / 4}\n" for n in NUMBERS[:9:-1]), "b.csv")
    truth = Truth(FileSource(labels), unmatched=unmatched)
    found = compare(saved(suffix, {"amount": [1.5] * ROWS}), monkeypatch, truth=truth, scores=("score",))
    _classes, _findings, (actual, *_others) = found
    assert actual == [False] * (10 if unmatched == "negative" else 0) + (NUMBERS[10:] % 2 == 1).tolist()
