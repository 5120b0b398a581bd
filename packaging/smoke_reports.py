"""The smoke script's checks of reports and projects."""

import json
import re
import zipfile
from collections.abc import Callable
from pathlib import Path

import duckdb
import pandas as pd
from installed import Installed, expect
from python_calamine import CalamineWorkbook
from smoke_files import COUNTS, NAME, ROC_AUC, TABLE, is_known_answer
from tools import run

from evalgui.report.exports.dialects import DIALECTS
from evalgui.report.formats import ENDINGS

MOVED_PROJECT = "移动 之后/项目.evalgui"
_AUC_TEXT = f"{ROC_AUC:.4f}"


def _text(path: Path) -> str:
    return path.read_text(encoding="utf-8")


def _pdf_text(path: Path) -> str:
    return run("pdftotext", path, "-")


def _is_word_report(path: Path) -> bool:
    """The footer and the figures each need other files of python-docx."""
    with zipfile.ZipFile(path) as parts:
        has_all = {"word/footer1.xml", "word/media/image1.png"} <= set(parts.namelist())
        return has_all and _AUC_TEXT in parts.read("word/document.xml").decode()


def _cells(path: Path) -> list[object]:
    book = CalamineWorkbook.from_path(path)
    sheets = (book.get_sheet_by_name(name).to_python() for name in book.sheet_names)
    return [cell for sheet in sheets for row in sheet for cell in row]


def _flags_known_rows(rows: pd.DataFrame) -> bool:
    return (rows["decision"] == "flag").sum() == COUNTS["tp"] + COUNTS["fp"]


def _decided_by_sql(path: Path) -> pd.DataFrame:
    return duckdb.connect().register(NAME, TABLE).sql(_text(path)).df()


def _decided_by_python(path: Path) -> pd.DataFrame:
    rows = TABLE.copy()
    exec(_text(path), {"df": rows})
    return rows


# What a report of each kind must hold. One with no line here fails.
REPORT_CHECKS: dict[str, Callable[[Path], bool]] = {
    ".json": lambda path: is_known_answer(_text(path)),
    ".txt": lambda path: _AUC_TEXT in _text(path),
    ".html": lambda path: _AUC_TEXT in _text(path) and "svg" in _text(path),
    ".pdf": lambda path: _AUC_TEXT in _pdf_text(path),
    ".docx": _is_word_report,
    ".xlsx": lambda path: ROC_AUC in _cells(path),
    ".csv": lambda path: _flags_known_rows(pd.read_csv(path)),
    ".parquet": lambda path: _flags_known_rows(pd.read_parquet(path)),
    ".sql": lambda path: _flags_known_rows(_decided_by_sql(path)),
    ".py": lambda path: _flags_known_rows(_decided_by_python(path)),
}


def writes_every_report(program: Installed) -> None:
    program.outputs(["report", f"{NAME}.csv", "-o", f"报告{ending}"] for ending in ENDINGS)
    for ending in ENDINGS:
        if ending not in REPORT_CHECKS:
            raise SystemExit(f"REPORT_CHECKS has no line for {ending}.")
        expect(REPORT_CHECKS[ending](program.folder / f"报告{ending}"), f"writes a {ending} report")


def writes_every_dialect_and_decided_workbook(program: Installed) -> None:
    """Each dialect's rule runs on its own engine in the tests, so here it need only have its parts."""
    rules = program.outputs(["report", f"{NAME}.csv", "--dialect", dialect] for dialect in DIALECTS)
    for dialect, rule in zip(DIALECTS, rules, strict=True):
        expect("score" in rule and re.search(r">= ?0\.5", rule), f"writes the rule for {dialect}")
    program.output("report", f"{NAME}.csv", "--decisions", "-o", "决定.xlsx")
    decided = pd.read_excel(program.folder / "决定.xlsx", engine="calamine")
    expect(_flags_known_rows(decided), "writes the decided rows as a workbook")


def reopens_moved_project(program: Installed) -> None:
    moved, before = program.folder / MOVED_PROJECT, program.folder / "移动 之前"
    before.mkdir()
    before.chmod(0o777)  # the program runs as another user
    TABLE.to_csv(before / "data.csv", index=False)
    choices = (f"{before.name}/data.csv", "--threshold", "0.65", "--cost", "fp=1,fn=10")
    saved = json.loads(program.output("report", *choices, "--format", "json"))
    program.output("report", *choices, "-o", f"{before.name}/{moved.name}")
    before.rename(moved.parent)
    reopened = json.loads(program.output("report", MOVED_PROJECT, "--format", "json"))
    expect(reopened["models"] == saved["models"], "a project reopens after its folder is moved")


def reports_in_chinese(program: Installed) -> None:
    def is_chinese(text: str) -> bool:
        return len(re.findall("[一-鿿]", text)) > 50

    command = ("report", "--sample", "screening", "--language", "zh_CN")
    expect(is_chinese(program.output(*command)), "prints a report in Chinese")
    pdf = program.folder / "中文.pdf"
    program.output(*command, "-o", pdf.name)
    run("pdftoppm", "-png", "-singlefile", "-r", 100, pdf, program.picture("chinese-pdf").with_suffix(""))
    expect(is_chinese(_pdf_text(pdf)), "writes a PDF in Chinese")
