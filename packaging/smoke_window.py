"""The smoke script's checks of the real window."""

import shutil
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager

import screen
from installed import Installed, close_dialog, expect, opened_window, title_showing
from smoke_files import NAME
from smoke_reports import MOVED_PROJECT
from tools import HERE, run

# Flags, and a tab that must come with them.
_TOURS = {
    "--sample fraud --score score --score old_score --by month": "Models",
    "--sample credit --field credit --amount amount --bands 5 --threshold-by channel": "Score bands",
    "--sample screening --score risk --score marker --combine --find-failures": "Weak spots",
    "--sample tickets": "Confusion",
    "--sample moderation": "Check labels",
}
_PICTURES = [f"图片.{ending}" for ending in ("png", "jpg", "gif", "bmp", "webp", "tiff")]


def _photograph(program: Installed, subject: str) -> None:
    screen.wait_until_still()  # the panels fill one after another
    screen.save_screenshot(program.picture(subject))


def _wait_for_plots() -> None:
    # An empty window has a few hundred, from its smoothed letters.
    screen.wait_for("the plots", lambda: screen.colours_on_screen() > 1500)


def shows_window_and_licences(program: Installed) -> None:
    with opened_window([*program.window, "--sample", "fraud"], program.folder, title_showing("")) as window:
        _wait_for_plots()
        _photograph(program, "window")
        screen.press(window, "alt+h", "a")
        screen.wait_for("About", lambda: screen.find_window("^About evalgui"))
        _photograph(program, "about")
        close_dialog("^About evalgui")
    print("ok: the window and About open and close")


def shows_every_tab(program: Installed) -> None:
    shutil.copy(HERE / "smoke_tour.py", program.folder)
    for flags, tab in _TOURS.items():
        command = (*program.python, "-I", "-B", "smoke_tour.py", *flags.split())
        shown = run(*command, cwd=program.folder, timeout=screen.PATIENCE_SECONDS).splitlines()
        expect(any(tab in name for name in shown), f"shows the tabs {', '.join(shown)}")


def shows_manual(program: Installed) -> None:
    """The manual is left open, since closing the main window must end the program all the same."""
    with opened_window([*program.window, "--sample", "fraud"], program.folder, title_showing("")) as window:
        _wait_for_plots()
        screen.press(window, "F1")
        screen.wait_for("the manual", lambda: screen.find_window("^evalgui manual"))
        _photograph(program, "manual")
    shutil.copy(HERE / "smoke_manual.py", program.folder)
    command = (*program.python, "-I", "-B", "smoke_manual.py")
    print(f"ok: {run(*command, cwd=program.folder, timeout=screen.PATIENCE_SECONDS).strip()}")


def reads_pictures_and_writes_tiff(program: Installed) -> None:
    """ImageMagick makes the pictures and reads the figure, so that Qt is not its own judge."""
    for name in _PICTURES:
        run("convert", "-size", "16x16", "xc:#808080", program.folder / name)
    shutil.copy(HERE / "smoke_pictures.py", program.folder)
    command = (*program.python, "-I", "-B", "smoke_pictures.py", f"{NAME}.csv", "figure.tiff", *_PICTURES)
    colours = run(*command, cwd=program.folder, timeout=screen.PATIENCE_SECONDS).split()
    expect(colours == ["#808080"] * len(_PICTURES), f"reads the pictures {', '.join(_PICTURES)}")
    *form, colour_count = run("identify", "-format", "%m %C %x %k", program.folder / "figure.tiff").split()
    expect(form == ["TIFF", "LZW", "300"] and int(colour_count) > 10, "saves a figure as TIFF")


def shows_window_in_chinese(program: Installed) -> None:
    command = [*program.window, "--sample", "fraud", "--language", "zh_CN"]
    with opened_window(command, program.folder, title_showing("")):
        _wait_for_plots()
        _photograph(program, "chinese-window")
    print("ok: the window opens in Chinese")


def opens_project_by_double_click(program: Installed) -> None:
    with opened_window([*program.double_click, MOVED_PROJECT], program.folder, title_showing(".evalgui")):
        _photograph(program, "project")
    print("ok: a double click opens a project")


@contextmanager
def _lacking(program: Installed, module: str) -> Iterator[None]:
    (path,) = program.runtime.rglob(f"site-packages/evalgui/{module}.pyc")
    hidden = path.rename(path.with_suffix(".hidden"))
    try:
        yield
    finally:
        hidden.rename(path)


def reports_unexpected_errors(program: Installed) -> None:
    with _lacking(program, "tables/formats/arff"):
        with opened_window([*program.window, f"{NAME}.arff"], program.folder, "^Unexpected error"):
            _photograph(program, "error")
            close_dialog("^Unexpected error")
        log = program.error_log.read_text(encoding="utf-8")
        expect("ModuleNotFoundError" in log and NAME not in log, "an unexpected error is shown and logged")
        program.error_log.unlink()
        status = program.attempt("report", f"{NAME}.arff").returncode
        expect(status == 3 and program.error_log.exists(), "in a report it is logged, and gives status 3")
        program.error_log.unlink()
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}  # under wine, Python fails on a file
    with _lacking(program, "gui/window/main_window"), screen.running(program.window, **pipes) as app:
        screen.close(screen.wait_for("a dialog", lambda: screen.find_window("^(Unexpected error|evalgui)$")))
        status = app.wait(screen.PATIENCE_SECONDS)
    expect(status == 3 and program.error_log.exists(), "one that comes before the window is shown and logged")
    program.error_log.unlink(missing_ok=True)
