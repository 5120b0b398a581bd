import csv
import gzip
import io
import random
import threading

import numpy as np
import pyarrow as pa
import pytest

from evalgui.messages import InputError
from evalgui.progress import Cancelled
from evalgui.tables import limits
from evalgui.tables.formats import block_parsing, blocks, delimited
from evalgui.tables.formats.narrowing import narrowed
from evalgui.tables.opening import table_from_text

CLEAN = {"label": ["1", "0", "0"], "score": ["0.9", "0.2", "0.6"]}
BODY = "1,0.9\n0,0.2\n0,0.6\n"
PLAIN = "label,score\n" + BODY
LONG = "label,score\n" + BODY * 20_000


@pytest.fixture
def small_blocks(monkeypatch):
    monkeypatch.setattr(delimited, "BLOCK_BYTES", 200)
    monkeypatch.setattr(blocks, "_SEGMENT_BYTES", 40)


@pytest.mark.parametrize(
    "text",
    [
        *(PLAIN.replace(",", separator) for separator in (",", ";", "\t", "|", " ", "   ")),
        *(PLAIN.replace("\n", end) for end in ("\r\n", "\r", "\r\r\n", "\n\n", ",\n", ",,\n", "\n , \n")),
        *(
            title + PLAIN
            for title in (
                "\ufeff",
                "Validation run\n\n",
                "Run 3, March, final\n",
                "Model,xgb\n\n",
                "Title,\n,\n",
                "Threshold:,0.5\n",
                "# seed,42\n# made today\n",
                "验证结果\n导出时间：2024-01-01 10:00\n",
                'A 5" title\n',
                "# ",
                "\n\n",
            )
        ),
        PLAIN.rstrip(),
        PLAIN + ',\n"",""\n,,,\n\x1a',
        "\ufeffsep=;\r\n" + PLAIN.replace(",", ";"),
        "sep=~\n" + PLAIN.replace(",", "~"),
        "label,score\n" + BODY.replace("\n", ",\n"),
        "label,score,\n" + BODY,
        "label,score\n1,0.9,\n0,0.2\n0,0.6,,\n",
        " label , score \n" + BODY,
        '"label", "score"\n"1", "0.9"\n"0", "0.2"\n"0", "0.6"\n',
        "  label  score\n      1    0.9 \n      0    0.2\n      0    0.6\n",
    ],
)
def test_files_as_people_save_them_give_the_clean_table(saved, opened, cells, text):
    assert cells(opened(saved(text))) == CLEAN


@pytest.mark.parametrize(
    ("text", "names", "first"),
    [
        ("label;score\n1;0,9\n0;0,2\n", ["label", "score"], ["1", "0,9"]),
        ("A, b\nC, d\nlabel;score\n1;0,9\n0;0,2\n", ["label", "score"], ["1", "0,9"]),
        ("label score\n1 0,9\n0 0,2\n", ["label", "score"], ["1", "0,9"]),
        ("1;0,9\n0;0,2\n", ["column 1", "column 2"], ["1", "0,9"]),
        ("1,0.9,a|b\n0,0.2,c|d\n", ["column 1", "column 2", "column 3"], ["1", "0.9", "a|b"]),
        ("y,p,tags\n1,0.9,a;b\n0,0.2,c;d\n", ["y", "p", "tags"], ["1", "0.9", "a;b"]),
        ("y\ttext\n1\ta, b, c\n0\td, e, f\n", ["y", "text"], ["1", "a, b, c"]),
        ("y\tp\n1\t[0.1,0.9]\n0\t[0.8,0.2]\n", ["y", "p"], ["1", "[0.1,0.9]"]),
        ("id,y,p\n1,1,[0.1,0.9]\n2,0,[0.8,0.2]\n", ["id", "y", "p"], ["1", "1", "[0.1,0.9]"]),
        ('"y" "p"\n"1" "a b" 0.9\n"2" "c" 0.2\n', ["column 1", "y", "p"], ["1", "a b", "0.9"]),
        ('"y","p"\n"7",1,0.9\n"3",0,0.2\n', ["column 1", "y", "p"], ["7", "1", "0.9"]),
        ("y\tp\nAnn\t1\t0.9\nBo\t0\t0.2\n", ["column 1", "y", "p"], ["Ann", "1", "0.9"]),
        (",y,p\n0,1,0.9\n1,0,0.2\n", ["column 1", "y", "p"], ["0", "1", "0.9"]),
        (",p\n0,0.9\n1,0.2\n", ["column 1", "p"], ["0", "0.9"]),
        (",0,1\n0,1,0.9\n1,0,0.2\n", ["column 1", "0", "1"], ["0", "1", "0.9"]),
        ("0,1\n1.0,0.9\n0.0,0.2\n", ["0", "1"], ["1.0", "0.9"]),
        ("y,0,1\ncat,0.1,0.9\ndog,0.8,0.2\n", ["y", "0", "1"], ["cat", "0.1", "0.9"]),
        ("0,1\n1,0.9\n0,0.2\n", ["column 1", "column 2"], ["0", "1"]),
        ("yes,NA\nno,0.2\nyes,0.7\n", ["column 1", "column 2"], ["yes", "NA"]),
        ("yes,\nno,0.2\nyes,0.7\n", ["column 1", "column 2"], ["yes", ""]),
        ("Results\nyes,0.9\nno,0.2\n", ["column 1", "column 2"], ["yes", "0.9"]),
        ("p,p,p (2)\n1,2,3\n", ["p", "p (3)", "p (2)"], ["1", "2", "3"]),
        ("#,y,p\n1,1,0.9\n2,0,0.2\n", ["#", "y", "p"], ["1", "1", "0.9"]),
        ("y,p\nyes,oops\nno,0.2\nyes,0.3\nno,0.1\n", ["y", "p"], ["yes", "oops"]),
        ("y,p\nNA,NA\n1,0.2\n0,0.3\n", ["y", "p"], ["NA", "NA"]),
        ("y,p\n1,\n1,0.2\n0,0.3\n", ["y", "p"], ["1", ""]),
        ("y,p\nrare,\nno,0.2\nno,0.3\n", ["y", "p"], ["rare", ""]),
        ("y,p\n1,0.5\ny,p\n1,0.2\n0,0.3\n0,0.4\n", ["y", "p"], ["1", "0.5"]),
        ("truth,guess\nant,bee\ncat,dog\ncat,cat\n", ["truth", "guess"], ["ant", "bee"]),
        ("cat,dog\ndog,dog\ncat,cat\n", ["column 1", "column 2"], ["cat", "dog"]),
        ("spam,guess\n" + "spam,ham\nham,spam\n" * 4, ["spam", "guess"], ["spam", "ham"]),
        ("y,p\n---,-----\n1,0.9\n0,0.2\n", ["y", "p"], ["1", "0.9"]),
        ("y,p,q\n-,-,\n1,0.9,3\n0,0.2,4\n", ["y", "p", "q"], ["1", "0.9", "3"]),
        ("y,guess\n-,-\n+,-\n-,+\n+,+\n", ["y", "guess"], ["-", "-"]),
        ("```csv\ny,p\n1,0.9\n0,0.2\n```\n", ["y", "p"], ["1", "0.9"]),
        ("| y | p |\n|---|--:|\n| 1 | 0.9 |\n| 0 | 0.2 |\n", ["column 1", "y", "p"], ["", " 1 ", " 0.9 "]),
        ("order id\nA1\nB2\n", ["order id"], ["A1"]),
        ("id\n01\n04\n", ["id"], ["01"]),
        ("Cut-off,0.5,,\nid,y,p,q\n1,1,0.9,3\n2,0,0.1,4\n", ["id", "y", "p", "q"], ["1", "1", "0.9", "3"]),
        (
            "a,distribution\n1:no,*0.8,0.2\n2:yes,0.1,*0.9\n",
            ["a", "distribution", "column 3"],
            ["1:no", "*0.8", "0.2"],
        ),
        ('y,text\n1,"a\n""b"",c"\n0,d\n', ["y", "text"], ["1", 'a\n"b",c']),
        ('y,text\n1,"say \\"hi\\", ok"\n0,d\n', ["y", "text"], ["1", 'say "hi", ok']),
        ('y,path\n1,"C:\\"\n0,d\n', ["y", "path"], ["1", "C:\\"]),
        ('y\ttext\n1\t"a\n0\tb\n1\tc"\n', ["y", "text"], ["1", '"a']),
        ('y,text\n1,"Hi" he said\n0,5" nail\n', ["y", "text"], ["1", '"Hi" he said']),
    ],
)
def test_structure(saved, opened, cells, text, names, first):
    table = opened(saved(text))
    assert table.names == names
    assert [column[0] for column in cells(table).values()] == first
    assert table.has_header == (names != [f"column {at + 1}" for at in range(len(names))])


@pytest.mark.parametrize(
    ("text", "code", "words"),
    [
        ("", "empty", "in.csv"),
        ("\n,,\n", "empty", "in.csv"),
        ("label,score\n,\n", "no_rows", "rows"),
        ("Title\nlabel,score\n", "no_rows", "rows"),
        (PLAIN + "1,0.5,7\n", "ragged", "line 5"),
        (PLAIN + "\n1", "ragged", "line 6"),
        ("label,score\n1,0,9\n0,0,2\n0,0,6\n", "ragged", "line 2"),
        ("id,label,score\n1,1,0,9\n2,0,0,2\n", "ragged", "line 2"),
        (PLAIN + '1,"0.5\n0,0.1\n', "unclosed_quote", "line 5"),
        (LONG + "1,0.5,7\n", "ragged", "line 60,002"),
        ("y\ttext\n" + "0\tplain\n" * 20_000 + '1\t"a\n0\tb"\n', "quoted_rows", "line 20,002"),
        ("<html><table><tr><td>1</td></tr></table>", "markup", "CSV"),
    ],
    ids=lambda value: value[:30],
)
def test_refusals(saved, refusal, text, code, words):
    error = refusal(saved(text))
    assert (error.code, words in str(error)) == (code, True)


@pytest.mark.parametrize("seed", range(30))
def test_random_tables_come_back_whatever_the_block_ends(saved, opened, cells, small_blocks, seed):
    choose = random.Random(seed).choice
    separator, end = choose(",;\t|"), choose(["\n", "\r\n", "\r"])
    pieces = ["a", "字", " ", '"', "\r\n", "\n", separator]
    out = io.StringIO(newline="")
    out.write(separator.join(["id", "score", "text"]) + end)
    rows, lines = [], []
    for number in range(300):
        text = "".join(choose(pieces) for _ in range(choose(range(6))))
        lines.append(len(out.getvalue().splitlines()) + 1)
        rows.append([f"0{number}", choose(["", "0.25", "1e-3"]), text])
        if seed % 2 and number % 7 == 6:
            rows[-1][2] = '5" nail'
            out.write(separator.join(rows[-1]) + end)
        else:
            record = io.StringIO(newline="")
            csv.writer(record, delimiter=separator).writerow(rows[-1])
            out.write(record.getvalue().removesuffix("\r\n") + end)
        out.write(choose(["", "", "", end, separator * 2 + end, " " + end]))
    data = out.getvalue().encode(encoding := choose(["utf-8", "utf-8-sig", "gb18030", "utf-16"]))
    table = opened(saved(choose([data, gzip.compress(data)])), encoding=encoding)
    assert list(map(list, zip(*cells(table).values(), strict=True))) == rows
    scores = table.read(["score"], ["score"])["score"].to_pylist()
    assert scores == [float(row[1]) if row[1] else None for row in rows]
    assert [str(table.place(row)) for row in (0, 150, 299)] == [f"line {lines[row]}" for row in (0, 150, 299)]


def test_a_stray_quotation_mark_swallows_no_rows(saved, opened, cells, small_blocks):
    texts = ['"open', "plain", '"quoted" start', 'mid"dle', "plain"] * 40
    table = opened(saved("y\ttext\n" + "".join(f"1\t{text}\n" for text in [*texts, '"last'])))
    assert cells(table)["text"] == [*texts, '"last']


def test_rows_far_below_the_header(saved, opened, cells):
    assert cells(opened(saved("label,score\n" + ",\n" * 100_000 + BODY))) == CLEAN


def test_a_first_cell_of_very_many_lines(saved, opened, cells):
    text = "x y, z\n" * 200_000
    assert cells(opened(saved(f'y,text\n1,"{text}"\n0,a\n'))) == {"y": ["1", "0"], "text": [text, "a"]}


def test_rows_are_streamed_from_a_packed_file_too_large_to_keep(saved, opened, cells, monkeypatch):
    monkeypatch.setattr(delimited.Spool, "has_room", lambda size: False)
    monkeypatch.setattr(limits, "MEGABYTE", 1000)
    text = "id\n" + "".join(f"{number}\n" for number in range(9000))
    assert len(cells(opened(saved(gzip.compress(text.encode()), "in.csv.gz")))["id"]) == 9000


def test_scores_keep_every_digit_and_labels_are_coded(saved, opened):
    scores = [*np.random.default_rng(0).random(999).tolist(), 0.5000000000000001, 5e-324, float("-inf")]
    table = opened(saved("y,p\n" + "".join(f"01,{score!r}\n" for score in scores)))
    read = table.read(["y", "p"], ["p"])
    assert read["p"].to_pylist() == scores
    assert pa.types.is_dictionary(read["y"].type)
    assert read["y"][0].as_py() == "01"


def test_a_late_word_makes_only_its_own_column_text(saved, opened, monkeypatch):
    monkeypatch.setattr(delimited, "BLOCK_BYTES", 5000)
    table = opened(saved("p,q\n" + "0.50,1\n" * 9000 + "about 1, NA \n"))
    read = table.read(["p", "q"], ["p", "q"])
    assert read["p"].to_pylist() == ["0.50"] * 9000 + ["about 1"]
    assert read["q"].to_pylist() == [1.0] * 9000 + [None]


@pytest.mark.parametrize(
    "data",
    [
        "标签,分数\n1,0.9\n".encode("gbk"),
        PLAIN.encode("utf-16"),
        PLAIN.encode("utf-16-le"),
        PLAIN.encode("utf-16-be"),
        LONG.encode() + "是,0.5\n".encode("gbk"),
    ],
    ids=["gbk", "utf-16", "little-endian", "big-endian", "late"],
)
def test_text_that_is_not_utf8_asks_for_its_encoding(saved, refusal, data):
    error = refusal(saved(data))
    assert (error.code, error.option) == ("encoding", "--encoding")


@pytest.mark.parametrize("name", ["klingon", "zip"])
def test_an_unknown_encoding(saved, refusal, name):
    assert refusal(saved(PLAIN), encoding=name).code == "unknown_encoding"


def test_a_changed_file_is_not_read(saved, opened):
    table = opened(saved(PLAIN))
    table.take(np.array([0]))
    saved(PLAIN + "1,0.1\n")
    for read in (lambda: table.read(["score"]), lambda: table.take(np.array([0])), lambda: table.place(0)):
        with pytest.raises(InputError, match="has changed"):
            read()


def test_a_file_that_grows_during_a_read(saved, opened):
    path = saved(PLAIN)
    with pytest.raises(InputError, match="still being written"):
        opened(path).read(["score"], progress=lambda share: saved(PLAIN + "1,"))


def test_progress_is_told_on_the_calling_thread_and_cancels(saved, opened, monkeypatch):
    monkeypatch.setattr(delimited, "BLOCK_BYTES", 20_000)
    table, shares, threads = opened(saved(LONG)), [], threading.active_count()

    def progress(share):
        assert threading.current_thread() is threading.main_thread()
        shares.append(share)
        if share > 0.5:
            raise Cancelled

    with pytest.raises(Cancelled):
        table.read(["score"], progress=progress)
    assert len(shares) > 3
    assert shares == sorted(shares)
    assert threading.active_count() == threads


def test_remarks_say_how_the_file_was_read(saved, opened):
    remarks = opened(saved("Run 7\n1;0,9\n0;0,2\n")).remarks
    assert [remark.code for remark in remarks] == ["separator", "title_skipped", "no_header"]
    assert "semicolons" in str(remarks[0])
    assert "Run 7" in str(remarks[1])


def test_pasted_cells(cells):
    table = table_from_text(PLAIN.replace(",", "\t").replace("\n", "\r\n"), "Clipboard")
    assert (cells(table), table.path, table.name) == (CLEAN, None, "Clipboard")


@pytest.mark.parametrize("separator", [",", ";", "\t"])
@pytest.mark.parametrize(("longer", "shorter"), [(8, 6), (40, 6), (900, 300)])
def test_the_second_of_two_lists_may_end_first(separator, longer, shorter):
    controls, patients = [f"{n}.5" for n in range(longer)], [f"{n}.25" for n in range(shorter)]
    lines = map(separator.join, zip(["Controls", *controls], ["Patients", *patients], strict=False))
    head = table_from_text("\n".join([*lines, *controls[shorter:]]), "in.csv").head
    assert head.to_pydict() == {"Controls": controls, "Patients": patients + [""] * (longer - shorter)}


def test_one_list_with_decimal_commas_is_not_two_lists():
    with pytest.raises(InputError, match="line 10"):
        assert table_from_text("".join(f"{n},{n}5\n" for n in range(9)) + "7\n", "in.csv").head


def random_rows(seed, separator):
    """Rows of six cells, of which the third is long."""
    draw = random.Random(seed)
    pieces = ["a", "0.5", " ", "欺诈", '"', "\n", "\r\n", "\r", separator]
    return [
        ["".join(draw.choices(pieces, k=draw.randrange(400 if at == 2 else 4))) for at in range(5)]
        + [str(row)]
        for row in range(40)
    ]


@pytest.fixture
def narrowed_blocks(monkeypatch):
    """Says of each block that was offered for narrowing whether it was narrowed."""
    outcomes = []

    def watched(*arguments):
        narrow = narrowed(*arguments)
        outcomes.append(narrow is not None)
        return narrow

    monkeypatch.setattr(block_parsing, "narrowed", watched)
    monkeypatch.setattr(delimited, "HEAD_ROWS", 3)
    monkeypatch.setattr(delimited, "BLOCK_BYTES", 1000)
    monkeypatch.setattr(delimited, "_BLOCK_BYTES_A_COLUMN", 1)
    return outcomes


@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
@pytest.mark.parametrize(("separator", "end"), [(",", "\n"), (",", "\r\n"), (";", "\r")])
def test_a_few_columns_of_long_rows(saved, opened, narrowed_blocks, quoting, separator, end):
    rows, lines = random_rows(quoting, separator), []
    for row in [list("abcdef"), *rows]:
        line = io.StringIO()
        csv.writer(line, delimiter=separator, quoting=quoting).writerow(row)
        lines.append(line.getvalue().removesuffix("\r\n"))
    table = opened(saved(f"sep={separator}\n" + end.join(lines)))
    for names in ("a", "b", "c", "f", "ab", "af", "ed", "bdf"):
        expected = {name: [row["abcdef".index(name)] for row in rows] for name in names}
        assert table.read(list(names)).to_pydict() == expected
    assert any(narrowed_blocks) == (end != "\r")


LONG_ROW = f'1,0.5,"{"word, " * 60}",x\n'
LONG_ROWS = "label,score,text,more\n" + LONG_ROW * 30


@pytest.mark.parametrize(
    "odd",
    [LONG_ROW.replace("x", "x,y") + LONG_ROW.replace(",x", ""), "1,0.5,a\rb,x\n", "1,0.5\n"],
    ids=["one more and one fewer", "a lone return", "short"],
)
def test_a_ragged_row_is_refused_though_its_last_cells_are_not_read(saved, opened, narrowed_blocks, odd):
    table = opened(saved(LONG_ROWS + odd + LONG_ROW * 9))
    with pytest.raises(InputError, match="line 32, has a different number of cells"):
        table.read(["label", "score"], ["score"])
    assert any(narrowed_blocks)


def test_blank_lines_among_long_rows_are_no_rows(saved, opened, narrowed_blocks):
    table = opened(saved(LONG_ROWS + ",,,\n" + LONG_ROW * 20 + "\n" + ",,a,\n" + LONG_ROW))
    assert table.read(["score"], ["score"])["score"].to_pylist() == [0.5] * 50 + [None, 0.5]
    assert any(narrowed_blocks)


def test_the_encoding_of_a_cell_that_is_not_read_is_checked(saved, opened):
    table = opened(saved((LONG_ROWS + LONG_ROW * 5000).encode() + "1,0.5,是,x\n".encode("gbk")))
    with pytest.raises(InputError, match="encoding"):
        table.read(["label"])


@pytest.mark.parametrize("late", [["0"] * 90, ["0", "1", "2"], ["", "10"], ["是"], ["1", "x"] * 90])
def test_labels_of_one_character_may_be_followed_by_any_others(saved, opened, monkeypatch, late):
    monkeypatch.setattr(delimited, "BLOCK_BYTES", 200)
    monkeypatch.setattr(delimited, "_BLOCK_BYTES_A_COLUMN", 1)
    monkeypatch.setattr(delimited, "HEAD_ROWS", 30)
    labels = ["1", "0", "0"] * 20 + late
    table = opened(saved("label,score\n" + "".join(f"{label},0.5\n" for label in labels)))
    read = table.read(["label", "score"], ["score"])["label"]
    assert pa.types.is_dictionary(read.type)
    assert read.to_pylist() == labels
