"""The names that the rule uses, what it refuses, and how the command gives it."""

import sqlite3
from contextlib import closing

import pandas as pd
import pyarrow as pa
import pytest
import xlsxwriter

from evalgui.cli import run
from evalgui.messages import InputError
from evalgui.report.exports.dialects import DIALECTS
from evalgui.report.exports.rule_code import rule_code
from tests.examples import PAYMENTS
from tests.report import engines
from tests.running import analysed

ROWS = "1,0.9\n0,0.1\n1,0.4\n"


@pytest.mark.parametrize("header", ["label, score", 'label,"the\nscore "', "# label,score "])
@pytest.mark.parametrize("options", [{}, {"where": "label>=0"}])
def test_the_files_own_names_are_used(write, header, options):
    path = write(f"{header}\n{ROWS}")
    jobs = [(pa.Table.from_pandas(pd.read_csv(path)), rule_code(analysed(path, **options)))]
    for engine in (engines.in_sqlite, engines.in_pandas, engines.in_duckdb):
        assert list(engine(jobs)) == [{"decision": ["flag", "pass", "pass"]}]


@pytest.mark.parametrize("dialect", ["standard", "sqlite"])
def test_sqlite_does_not_take_an_unknown_name_for_a_text(write, dialect):
    code = rule_code(analysed(write(f"label,score\n{ROWS}"))).code(dialect)
    with closing(sqlite3.connect(":memory:")) as database:
        database.execute('CREATE TABLE "in" (label, other)')
        with pytest.raises(sqlite3.OperationalError, match="no such column"):
            database.execute(code)


def test_a_column_that_the_file_does_not_name_or_hold_is_pointed_out(write):
    rule = rule_code(analysed(write(ROWS)))
    assert rule.sql.startswith("-- Column 2 of the file has no name. Call it “column 2” first.")
    assert rule.code("excel").startswith('=IF(ISERROR(VALUE($B1&"")), "",') and rule.first_row == 1
    other = write("id,later\na,0.8\nb,0.3\nc,0.6\n", "other.csv")
    path = write("id,label,score\na,1,0.9\nb,0,0.1\nc,1,0.4\n")
    assert "“later” is in other.csv" in rule_code(analysed(path, join=[str(other)], on="id")).python


def test_the_formula_points_at_the_sheets_own_cells(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "in.xlsx") as book:
        sheet = book.add_worksheet()
        for row, cells in enumerate([["label", None, "score "], [1, None, 0.9], [0, None, 0.1]], 3):
            sheet.write_row(row, 25, cells)
    rule = rule_code(analysed(tmp_path / "in.xlsx"))
    assert rule.code("excel").splitlines() == [
        '=IF(TRIM($AB$4) <> "score", NA(),',
        ' IF(ISERROR(VALUE($AB5&"")), "",',
        ' IF(VALUE($AB5) >= 0.5, "flag",',
        ' "pass")))',
    ]
    assert 't."score "' in rule.sql


def test_bigquery_is_written_as_its_documentation_says(write):
    number = r"SAFE_CAST(t.`a\`b` AS FLOAT64)"
    path = write("label,a`b\n" + "it's\\,0.9\nit's\\,0.8\nno,0.1\n")
    assert rule_code(analysed(path, positive="it's\\", score=["a`b"])).code("bigquery").splitlines()[3:5] == [
        f"    WHEN {number} IS NULL OR IS_NAN({number}) THEN NULL",
        r"    WHEN CAST(t.`a\`b` AS FLOAT64) >= 0.5 THEN 'flag'",
    ]
    assert DIALECTS["bigquery"].text("it's\\\n") == r"'it\'s\\\n'"


def many_classes(count):
    header = ",".join(f"p_c{number}" for number in range(count))
    lines = (f"c{row}," + ",".join(str(int(row == at)) for at in range(count)) for row in range(count))
    return "\n".join([f"label,{header}", *lines])


@pytest.mark.parametrize(
    ("text", "options", "refused", "why"),
    [
        ("label,Score,score\n1,0,0.9\n0,1,0.1\n", {"score": ["score"]}, "standard", "same name"),
        ("label,score,score\n1,0,0.9\n0,1,0.1\n", {"score": ["score (2)"]}, "python", "same name"),
        ("label,${a}\n1,0.9\n0,0.1\n", {"score": ["${a}"]}, "spark", "variable"),
        (
            "label,p_a,p_b,p_c\na,0,-inf,-9\nb,-2,-1,-3\nc,-2,-3,-1\n",
            {"score_is": "raw"},
            "sqlite",
            "cannot compare",
        ),
        (many_classes(30), {}, "excel", "too long"),
    ],
)
def test_a_form_that_could_decide_otherwise_is_refused_alone(write, text, options, refused, why):
    rule = rule_code(analysed(write(text), **options))
    with pytest.raises(InputError, match=why):
        rule.code(refused)
    assert "0.5" in rule.code("excel") if why == "same name" else "decision" in rule.sql


def test_twenty_classes_fit_in_a_formula(write):
    assert len(rule_code(analysed(write(many_classes(20)), min_confidence="0.5")).code("excel")) <= 8192


@pytest.mark.parametrize("dialect", DIALECTS)
def test_the_command_prints_or_saves_a_dialect(write, tmp_path, capsys, dialect):
    path = write(PAYMENTS)
    assert run(["report", str(path), "--dialect", dialect]) == 0
    assert run(["report", str(path), "--dialect", dialect, "-o", str(tmp_path / "rule.txt")]) == 0
    wanted = rule_code(analysed(path)).code(dialect) + "\n"
    assert capsys.readouterr().out == (tmp_path / "rule.txt").read_text("utf-8") == wanted


@pytest.mark.parametrize(
    "flags", ["--dialect excel -o x.sql", "--dialect mysql -o x.py", "--decisions", "--decisions -o x.pdf"]
)
def test_an_ending_that_does_not_suit_the_flag_is_refused(write, tmp_path, monkeypatch, capsys, flags):
    monkeypatch.chdir(tmp_path)
    assert run(["report", str(write(PAYMENTS)), *flags.split()]) == 2
    assert "name a file that ends with" in capsys.readouterr().err
    assert not list(tmp_path.glob("x.*"))
