"""What every installed evalgui must do. A new feature adds a line to one of the tables, or a check."""

import json
import math
import os
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import screen
from installed import Installed, close_dialog, expect, opened_window
from smoke_files import COUNTS, ROC_AUC, TABLE, WRITERS, write_parquet_folder
from smoke_imports import library_imports, own_files_absent_from
from tools import PROJECT, WORK, run

from evalgui import __version__
from evalgui.files.opening import ENCODINGS, SUFFIXES
from evalgui.gui.licences import FOLDER_NAME
from evalgui.model.samples import SAMPLES
from evalgui.report.formats import ENDINGS

# What a report of each kind must hold. One with no line here fails.
REPORT_CHECKS: dict[str, Callable[[Path], bool]] = {
    ".json": lambda path: is_known_answer(path.read_text(encoding="utf-8")),
    ".txt": lambda path: f"{ROC_AUC:.4f}" in path.read_text(encoding="utf-8"),
}
# Each runs in the installed Python and must not raise: for what no command reaches yet.
PROBES = (
    "from PySide6.QtSvg import QSvgGenerator",
    "from PySide6.QtGui import QPdfWriter",
    "from PySide6.QtGui import QImageReader as R; assert b'svg' in R.supportedImageFormats()",
    "from PySide6.QtCore import QLibraryInfo as L, QTranslator as T\n"
    "assert T().load('qtbase_zh_CN', L.path(L.LibraryPath.TranslationsPath))",
    "import duckdb; assert duckdb.sql(\"select sum(label) from 'parts/*/*.parquet'\").fetchall() == [(4,)]",
    "import pandas; pandas.Timestamp(0, tz='Asia/Shanghai')",
)
LICENSED = ("Qt", "PySide6_Essentials", "python", "numpy", "pandas", "pyarrow", "pyqtgraph", "duckdb")
# Windows and spreadsheets in China give files such names.
NAME = "预测 结果"


def is_known_answer(report: str) -> bool:
    (model,) = json.loads(report)["models"].values()
    return math.isclose(model["roc_auc"], ROC_AUC) and model["counts"] == COUNTS


def smoke(program: Installed) -> None:
    expect(program.output("--version").strip() == f"evalgui {__version__}", "it tells its version")
    for check in (
        opens_every_format,
        writes_every_report,
        sets_exit_status,
        keeps_what_features_need,
        ignores_other_python_code,
        shows_window_and_licences,
        reports_unexpected_errors,
    ):
        check(program)


def opens_every_format(program: Installed) -> None:
    def opens(name: str, *flags: str) -> None:
        expect(is_known_answer(program.output("report", name, "--format", "json", *flags)), f"opens {name}")

    for ending in SUFFIXES:
        if ending not in WRITERS:
            raise SystemExit(f"smoke_files.py has no writer for {ending}.")
        WRITERS[ending](program.folder / f"{NAME}{ending}")
        opens(f"{NAME}{ending}")
    write_parquet_folder(program.folder / "parts")
    opens("parts")
    for encoding in ENCODINGS:
        table = TABLE.assign(note="中文 é я ő")
        table.to_csv(program.folder / f"{encoding}.csv", index=False, encoding=encoding, errors="ignore")
        opens(f"{encoding}.csv", "--encoding", encoding)
    for sample in SAMPLES:
        report = json.loads(program.output("report", "--sample", sample, "--format", "json"))
        expect(report["rows"] > 0, f"opens the sample {sample}")


def writes_every_report(program: Installed) -> None:
    for ending in ENDINGS:
        if ending not in REPORT_CHECKS:
            raise SystemExit(f"REPORT_CHECKS has no line for {ending}.")
        program.output("report", f"{NAME}.csv", "-o", f"报告{ending}")
        expect(REPORT_CHECKS[ending](program.folder / f"报告{ending}"), f"writes a {ending} report")


def sets_exit_status(program: Installed) -> None:
    unmet = program.attempt("report", f"{NAME}.csv", "--threshold", "0.5", "--require", "recall>=0.9")
    expect(unmet.returncode == 1 and unmet.stdout, "an unmet requirement gives status 1")
    absent = program.attempt("report", "没有.csv")
    expect(absent.returncode == 2 and "没有.csv".encode() in absent.stderr, "a missing file gives status 2")


def keeps_what_features_need(program: Installed) -> None:
    absent = own_files_absent_from(next(program.runtime.rglob("site-packages/evalgui")))
    expect(not absent, f"every module and resource is inside {absent or ''}")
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


def _photograph(program: Installed, subject: str) -> None:
    time.sleep(2)  # the panels fill one after another
    path = WORK / f"{program.name}-{subject}.png"
    screen.save_screenshot(path)
    print(f"screenshot: {path}")


def shows_window_and_licences(program: Installed) -> None:
    with opened_window([*program.window, "--sample", "fraud"], program.folder, ". evalgui$") as window:
        # An empty window has a few hundred, from its smoothed letters.
        screen.wait_for("the plots", lambda: screen.colours_on_screen() > 1500)
        _photograph(program, "window")
        screen.press(window, "alt+h", "a")
        screen.wait_for("About", lambda: screen.find_window("^About evalgui"))
        _photograph(program, "about")
        close_dialog("^About evalgui")
    expect(not program.error_log.exists(), "the window and About open and close with no error")


@contextmanager
def _lacking(program: Installed, module: str) -> Iterator[None]:
    (path,) = program.runtime.rglob(f"site-packages/evalgui/{module}.pyc")
    hidden = path.rename(path.with_suffix(".hidden"))
    try:
        yield
    finally:
        hidden.rename(path)


def reports_unexpected_errors(program: Installed) -> None:
    with _lacking(program, "files/formats/arff"):
        with opened_window([*program.window, f"{NAME}.arff"], program.folder, "^Unexpected error"):
            _photograph(program, "error")
            close_dialog("^Unexpected error")
        log = program.error_log.read_text(encoding="utf-8")
        expect("ModuleNotFoundError" in log and NAME not in log, "an unexpected error is shown and logged")
        program.error_log.unlink()
        status = program.attempt("report", f"{NAME}.arff").returncode
        expect(status == 3 and program.error_log.exists(), "in a report it is logged, and gives status 3")
        program.error_log.unlink()
    with _lacking(program, "gui/main_window"), screen.running(program.window, stderr=subprocess.PIPE) as app:
        screen.close(screen.wait_for("a dialog", lambda: screen.find_window("^(Unexpected error|evalgui)$")))
        status = app.wait(screen.PATIENCE_SECONDS)
    expect(status == 3 and program.error_log.exists(), "one that comes before the window is shown and logged")
