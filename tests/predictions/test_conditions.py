"""How a condition is written, and which cells meet it."""

import datetime as dt

import numpy as np
import pyarrow as pa
import pytest

from evalgui.messages import InputError
from evalgui.predictions.conditions import Condition, parse_condition
from evalgui.predictions.filtering import rows_meeting
from evalgui.progress import unwatched
from evalgui.tables.table import HEAD_ROWS, MemoryTable

TIMES = [
    dt.datetime(2025, 1, 30, 23, 59),
    dt.datetime(2025, 1, 31),
    dt.datetime(2025, 1, 31, 18, 30),
    dt.datetime(2025, 2, 1, 0, 5),
    None,
]


def meeting(cells, text):
    column = cells if isinstance(cells, pa.Array | pa.ChunkedArray) else pa.array(cells)
    meets, unknown = rows_meeting(MemoryTable("t", pa.table({"x": column})), parse_condition(text), unwatched)
    if unknown:
        raise unknown
    return np.flatnonzero(meets).tolist()


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ("site=A|b c", ("site", "=", ("A", "b c"))),
        (" Age (years) >= 18 ", ("Age (years)", ">=", ("18",))),
        ("stage!=", ("stage", "!=", ("",))),
        ("stage=I|", ("stage", "=", ("I", ""))),
        ("a==1", ("a", "=", ("1",))),
        ("年龄≥18", ("年龄", ">=", ("18",))),
        ("band=<30", ("band", "=", ("<30",))),
        ('"age>=65"="a|b"|c', ("age>=65", "=", ("a|b", "c"))),
        ("x=__import__('os')", ("x", "=", ("__import__('os')",))),
    ],
)
def test_a_condition_is_read(text, parts):
    assert parse_condition(text) == Condition(*parts)


@pytest.mark.parametrize(
    "text", ["", "site", "=A", "a>", "a>b", "a>1|2", "a>1 and b<2", "a>=2025-02-30", "a>nan"]
)
def test_a_malformed_condition_is_refused(text):
    with pytest.raises(InputError) as refusal:
        parse_condition(text)
    assert refusal.value.code in ("bad_condition", "bad_bound")


def test_any_names_survive_being_written():
    random = np.random.default_rng(0)

    def awkward(shortest):
        return "".join(random.choice(list('ab |"=<>!≥！＝\n'), random.integers(shortest, 5)))

    for comparison in ["=", "!="] * 2000:
        condition = Condition(awkward(1), comparison, tuple(dict.fromkeys([awkward(0), awkward(0)])))
        assert parse_condition(str(condition)) == condition


@pytest.mark.parametrize(
    ("cells", "text", "rows"),
    [
        (["Test", " test ", "ＴＥＳＴ", "train", None], "x=TEST", [0, 1, 2]),
        (["a", "b", "", None, "N/A"], "x=", [2, 3, 4]),
        (["a", "b", "", None], "x!=a", [1, 2, 3]),
        (["a", "b", "", None], "x!=a|", [1]),
        (["EU", "NA", ""], "x=", [2]),
        (["EU", "NA", ""], "x=NA", [1]),
        (["1", "1.0", "2", ""], "x=1", [0, 1]),
        (["1", "1.0", "2", "X", "3"], "x=1|x", [0, 1, 3]),
        (["01", "1", "001"], "x=01", [0]),
        (["0.50", "0.5", "0.25"], "x=.5", [0, 1]),
        (["1", "-", "none", "2"], "x=", [1, 2]),
        (["1", "2"], "x!=7", [0, 1]),
        ([2**60, 2**60 + 1], f"x={2**60 + 1}", [1]),
        ([True, False, None], "x=False", [1]),
        (["True", "False"], "x=1", [0]),
        ([1.0, 0.0, float("nan"), None], "x=", [2, 3]),
        (["9", "10", "", "NA", "100"], "x>=10", [1, 4]),
        (["9", "10", "", "NA", "100"], "x<10", [0]),
        (["$1,499.50", "$1,500.00", "$20.00"], "x>=1,500", [1]),
        (["0,5", "1,25", "2"], "x>1.2", [1, 2]),
        (["5%", "7%", "9%"], "x<=7%", [0, 1]),
        (pa.array([0.6, 0.7, 0.8], pa.float32()), "x>=0.7", [1, 2]),
        (pa.array(["b", None, "a"]).dictionary_encode(), "x!=b", [1, 2]),
        ([5, 10, 19, 20, None], "x=10..<20", [1, 2]),
        ([5, 10, 19, 20, None], "x!=..<10|20..", [1, 2, 4]),
        ([None] * HEAD_ROWS + ["2025-01-02", "2024-01-02"], "x>=2025-01-01", [HEAD_ROWS]),
        ([20250130, 20250131, 20250201], "x=2025-01", [0, 1]),
        (["01/02/2025"] * HEAD_ROWS + ["13/01/2025"], "x<2025-02-01", [HEAD_ROWS]),
    ],
)
def test_the_cells_that_meet_a_condition(cells, text, rows):
    assert meeting(cells, text) == rows


@pytest.mark.parametrize(
    "cells",
    [
        TIMES,
        pa.array([time and time - dt.timedelta(hours=8) for time in TIMES], pa.timestamp("s", "+08:00")),
        [time and time.isoformat() for time in TIMES],
        [time and time.strftime("%d/%m/%Y %I:%M %p") for time in TIMES],
        [time and f"{time.year}年{time.month}月{time.day}日 {time.hour}:{time.minute:02}" for time in TIMES],
    ],
    ids=["typed", "zoned", "iso", "day first", "chinese"],
)
@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("x<=2025-01-31", [0, 1, 2]),
        ("x<2025-01-31", [0]),
        ("x>2025-01-31", [3]),
        ("x>=2025/1/31", [1, 2, 3]),
        ("x=2025-01-31", [1, 2]),
        ("x!=2025-01", [3, 4]),
        ("x=2025-W05", [0, 1, 2, 3]),
        ("x<=2025", [0, 1, 2, 3]),
        ("x>=2025-01-31 18:30", [2, 3]),
        ("x>2025-01-31T18:30", [3]),
        ("x<2025-02-01 00:06", [0, 1, 2, 3]),
        ("x=", [4]),
    ],
)
def test_a_date_stands_for_its_whole_day(cells, text, rows):
    assert meeting(cells, text) == rows


@pytest.mark.parametrize(
    ("cells", "text", "code", "says"),
    [
        (["train", "test"], "x=train|tset", "unknown_value", "“tset”"),
        (["train", "test"], "x!=tset", "unknown_value", "“train”"),
        (["train", "test"], "x>3", "cannot_compare", "“train”"),
        ([1, 2], "x>2025-01-31", "cannot_compare", "2025-01-31"),
        (["2025-01-31"], "x>3", "cannot_compare", "“3”"),
        (["1", "2", "3", "n.d."], "x<1", "not_a_number", "row 4"),
        (["01/02/2025", "03/02/2025"], "x>2025-01-15", "unclear_dates", "01/02/2025"),
        ([20250130], "x>2025-01-15 10:00", "no_clock", "date alone"),
        ([[1, 2]], "x=1", "not_filterable", "several values"),
    ],
)
def test_what_cannot_be_compared_is_refused(cells, text, code, says):
    with pytest.raises(InputError) as refusal:
        meeting(cells, text)
    assert refusal.value.code == code
    assert says in str(refusal.value)


@pytest.mark.parametrize("lows", [1, 40])
def test_a_bound_outside_the_ranges_of_limits_is_decided(lows):
    cells = ["0.6", "5", ">100", "", *["<0.6"] * lows]
    table = MemoryTable("in.csv", pa.table({"psa": cells}))

    def kept(text):
        return set(np.array(cells)[rows_meeting(table, parse_condition(text), unwatched)[0]])

    assert kept("psa>1") == {"5", ">100"}
    assert kept("psa<0.6") == {"<0.6"}
    assert kept("psa<=100") == {"<0.6", "0.6", "5"}
    for text, limit in (("psa>0.3", "<0.6"), ("psa<200", ">100")):
        with pytest.raises(InputError, match=f"{limit}.*either side"):
            kept(text)


TEXTS = ["A party", "Modern ART.", None, "买art课", "申请退款了", "c++ (free gift)", "café", ""]


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("x~art", [1, 3]),
        ("x!~art", [0, 2, 4, 5, 6, 7]),
        ("x～退款|Free Gift", [4, 5]),
        ("x~c++", [5]),
        ("x~caf", []),
        ("x~CAFÉ", [6]),
    ],
)
def test_texts_contain_whole_words(text, rows):
    assert meeting(TEXTS, text) == meeting(pa.array(TEXTS).dictionary_encode(), text) == rows


def test_a_tilde_beside_another_sign_is_part_of_a_name_or_a_value():
    assert parse_condition("a~b=1") == Condition("a~b", "=", ("1",))
    assert parse_condition("age=20~30") == Condition("age", "=", ("20~30",))
    odd = Condition("a~b>c", "!~", ("x=1", "p|q", '"'))
    assert parse_condition(str(odd)) == odd
    with pytest.raises(InputError, match="Give a word"):
        parse_condition("text~")
