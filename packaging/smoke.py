"""What every installed evalgui must do. A new feature adds a line to one of the tables, or a check."""

import json
import os
import subprocess
from pathlib import Path

from installed import Installed, expect
from smoke_choices import (
    answers_every_choice,
    compares_models_of_many_classes,
    corrects_labels,
    plans_a_study,
    takes_a_project_to_new_data,
    writes_choices_to_word,
    writes_for_a_committee_and_a_paper,
)
from smoke_files import NAME, TABLE, WRITERS, is_known_answer, write_parquet_folder
from smoke_imports import library_imports, own_files_absent_from
from smoke_reports import (
    reopens_moved_project,
    reports_in_chinese,
    writes_every_dialect_and_decided_workbook,
    writes_every_report,
)
from smoke_window import (
    opens_project_by_double_click,
    reads_pictures_and_writes_tiff,
    reports_unexpected_errors,
    shows_every_tab,
    shows_manual,
    shows_window_and_licences,
    shows_window_in_chinese,
)
from tools import PROJECT, run

from evalgui import __version__
from evalgui.analysis.samples import SAMPLES
from evalgui.gui.licences import FOLDER_NAME
from evalgui.tables.opening import ENCODINGS, SUFFIXES

# Each runs in the installed Python and must not raise: for what only a mouse would reach.
PROBES = (
    "from PySide6.QtGui import QImageWriter as W; assert b'png' in W.supportedImageFormats()",
    "from PySide6.QtGui import QImageReader as R; assert b'svg' in R.supportedImageFormats()",
    "from PySide6.QtCore import QLibraryInfo as L, QTranslator as T\n"
    "assert T().load('qtbase_zh_CN', L.path(L.LibraryPath.TranslationsPath))",
    "import psutil; assert psutil.virtual_memory().available",
    "import pandas; pandas.Timestamp(0, tz='Asia/Shanghai')",
)
LICENSED = (
    *("Qt", "PySide6_Essentials", "python", "numpy", "pandas", "pyarrow", "pyqtgraph", "duckdb"),
    *("python-docx", "lxml"),
)


def smoke(program: Installed) -> None:
    expect(program.output("--version").strip() == f"evalgui {__version__}", "it tells its version")
    for check in (
        opens_every_format,
        opens_every_sample,
        writes_every_report,
        writes_every_dialect_and_decided_workbook,
        answers_every_choice,
        writes_choices_to_word,
        writes_for_a_committee_and_a_paper,
        corrects_labels,
        takes_a_project_to_new_data,
        compares_models_of_many_classes,
        plans_a_study,
        reopens_moved_project,
        reports_in_chinese,
        tallies,
        sets_exit_status,
        keeps_what_features_need,
        ignores_other_python_code,
        shows_window_and_licences,
        shows_every_tab,
        shows_manual,
        reads_pictures_and_writes_tiff,
        shows_window_in_chinese,
        opens_project_by_double_click,
        reports_unexpected_errors,
    ):
        try:
            check(program)
        except (SystemExit, subprocess.TimeoutExpired) as stop:
            expect(False, f"{check.__name__}: {stop}")
        if program.error_log.exists():
            expect(False, f"{check.__name__} logs no error:\n{program.error_log.read_text(encoding='utf-8')}")
            program.error_log.unlink()


def opens_every_format(program: Installed) -> None:
    sources = [["parts"]]
    write_parquet_folder(program.folder / "parts")
    for ending in SUFFIXES:
        if ending not in WRITERS:
            raise SystemExit(f"smoke_files.py has no writer for {ending}.")
        WRITERS[ending](program.folder / f"{NAME}{ending}")
        sources.append([f"{NAME}{ending}"])
    for encoding in ENCODINGS:
        table = TABLE.assign(note="中文 é я ő")
        table.to_csv(program.folder / f"{encoding}.csv", index=False, encoding=encoding, errors="ignore")
        sources.append([f"{encoding}.csv", "--encoding", encoding])
    reports = program.outputs(["report", *source, "--format", "json"] for source in sources)
    for source, report in zip(sources, reports, strict=True):
        expect(is_known_answer(report), f"opens {source[0]}")


def opens_every_sample(program: Installed) -> None:
    reports = program.outputs(["report", "--sample", sample, "--format", "json"] for sample in SAMPLES)
    for sample, report in zip(SAMPLES, reports, strict=True):
        expect(json.loads(report)["rows"] > 0, f"opens the sample {sample}")


def tallies(program: Installed) -> None:
    for source in (f"{NAME}.csv", "parts"):
        tally = f"{Path(source).stem} 计数.parquet"
        program.output("tally", source, "--output", tally)
        report = program.output("report", tally, "--format", "json")
        expect(is_known_answer(report), f"a tally of {source} gives the same answer")
    program.output("tally", "parts", "--by", "seen", "--output", "segments.parquet")
    report = json.loads(program.output("report", "segments.parquet", "--format", "json", "--by", "seen"))
    expect(sum(part["rows"] for part in report["segments"].values()) == len(TABLE), "a tally keeps segments")
    spark = program.attempt("tally", "parts", "--engine", "spark", "--output", "spark.parquet")
    expect(spark.returncode == 2 and b"Spark" in spark.stderr, "it says that Spark is not there")


def sets_exit_status(program: Installed) -> None:
    unmet = program.attempt("report", f"{NAME}.csv", "--threshold", "0.5", "--require", "recall>=0.9")
    expect(unmet.returncode == 1 and unmet.stdout, "an unmet requirement gives status 1")
    absent = program.attempt("report", "没有.csv")
    expect(absent.returncode == 2 and "没有.csv".encode() in absent.stderr, "a missing file gives status 2")


def keeps_what_features_need(program: Installed) -> None:
    absent = own_files_absent_from(next(program.runtime.rglob("site-packages/evalgui")))
    expect(not absent, f"every module, resource and page is inside {absent or ''}".strip())
    imports = library_imports(PROJECT / "evalgui")
    (program.folder / "imports.py").write_text("\n".join(imports))
    run(*program.python, "-I", "-B", "imports.py", cwd=program.folder)
    print(f"ok: all {len(imports)} ways in which the source imports a library work")
    for probe in PROBES:
        run(*program.python, "-I", "-B", "-c", probe, cwd=program.folder)
        print(f"ok: {probe.splitlines()[0]}")
    titles = {path.name.split()[0] for path in (program.runtime / FOLDER_NAME).iterdir()}
    expect(titles >= set(LICENSED), "the licences are inside")


def ignores_other_python_code(program: Installed) -> None:
    decoys = [program.folder / f"{name}.py" for name in ("numpy", "json", "evalgui_launch", "sitecustomize")]
    for decoy in decoys:
        decoy.write_text("import os; os._exit(9)")
    settings = {**os.environ, "PYTHONPATH": ".", "PYTHONHOME": "."}
    report = program.output("report", f"{NAME}.csv", "--format", "json", env=settings)
    expect(is_known_answer(report), "it ignores PYTHONPATH, PYTHONHOME and modules in the current folder")
    for decoy in decoys:
        decoy.unlink()
