"""Tries the Windows installer under wine: an upgrade, the smoke script, then the uninstaller."""

import os
import re
import shutil
import subprocess
from collections.abc import Callable
from pathlib import Path

from installed import Installed, expect, opened_window, title_showing
from runtime import WINDOWS, unpruned_python
from screen import wait_for
from smoke_files import NAME
from tools import WORK, emptied, run
from windows_installer import INSTALLER, TREE, pack

from evalgui import __version__

_PREFIX = WORK / "wine"
_DRIVE = _PREFIX / "drive_c"
_FOLDER = r"C:\我的 程序\eval gui"
_HOME = _DRIVE / "我的 程序" / "eval gui"
_UNINSTALL_KEY = r"HKCU\Software\Microsoft\Windows\CurrentVersion\Uninstall\evalgui"
_CLASSES = r"HKCU\Software\Classes"
_CSV_KEY = rf"{_CLASSES}\.csv"
# Longer than NSIS can hold, and with a variable that must stay unexpanded.
_USER_PATH = ";".join([r"%USERPROFILE%\tools", *(rf"C:\another program\{number}" for number in range(80))])


def try_installer(checks: list[Callable[[Installed], None]], stand_ins: Path | None) -> None:
    if not (INSTALLER.exists() and TREE.exists()):
        raise SystemExit(f"There is no {INSTALLER}; build it first.")
    os.environ.update(WINEPREFIX=str(emptied(_PREFIX)), WINEDEBUG="-all")
    os.environ["WINEDLLOVERRIDES"] = "mscoree,mshtml=;winedbg.exe,winemenubuilder.exe=d"
    # Left running, wine's services neither slow each command down nor hold its output open.
    subprocess.run(["wineserver", "--persistent"], check=True)
    try:
        subprocess.run(["wine", "wineboot"], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)
        _prepare_wine(stand_ins)
        _try_in_prefix(checks)
    finally:
        subprocess.run(["wineserver", "--kill"], check=False)


def _prepare_wine(stand_ins: Path | None) -> None:
    run("wine", "winecfg", "-v", "win10")
    system = _DRIVE / "windows/system32"
    # Wine's own C runtime lacks functions that numpy calls.
    shutil.copy(unpruned_python(WINDOWS) / "ucrtbase.dll", system)
    os.environ["WINEDLLOVERRIDES"] += ";ucrtbase,mscms=n,b"
    for source in stand_ins.glob("*.c") if stand_ins else ():
        run("x86_64-w64-mingw32-gcc", "-shared", "-o", system / f"{source.stem}.dll", source, "-ladvapi32")
    if (system / "uis.dll").exists():
        key = (
            r"HKLM\Software\Microsoft\WindowsRuntime\ActivatableClassId\Windows.UI.ViewManagement.UISettings"
        )
        run("wine", "reg", "add", key, "/v", "DllPath", "/d", r"C:\windows\system32\uis.dll", "/f")


def _try_in_prefix(checks: list[Callable[[Installed], None]]) -> None:
    (profile,) = (path for path in (_DRIVE / "users").iterdir() if path.name != "Public")
    run("wine", "reg", "add", _CSV_KEY, "/ve", "/d", "Excel.CSV", "/f")
    run("wine", "reg", "add", rf"{_CSV_KEY}\OpenWithProgids", "/v", "Excel.CSV", "/f")
    run(
        "wine", "reg", "add", r"HKCU\Environment", "/v", "Path", "/t", "REG_EXPAND_SZ", "/d", _USER_PATH, "/f"
    )
    registry = _registry()

    expect(b'level="asInvoker"' in INSTALLER.read_bytes(), "the installer asks for no administrator")
    users_files = _upgrade_from_older_version()
    _check_integration(profile)
    # Windows looks for file types among the user's own too; wine 8 only among the machine's.
    run("wine", "reg", "copy", _CLASSES, _CLASSES.replace("HKCU", "HKLM"), "/s", "/f")
    console, window, python = (
        ["wine", rf"{_FOLDER}\{name}"] for name in (r"bin\evalgui.exe", "evalgui.exe", r"runtime\python.exe")
    )
    folder, log = emptied(_DRIVE / "数据 文件"), profile / "AppData/Local/evalgui/errors.log"
    double_click = ["wine", "start", "/wait", "/unix"]
    for check in checks:
        check(Installed("windows", console, window, double_click, python, folder, _HOME / "runtime", log))

    with opened_window(
        ["wine", "start", "/wait", "/progidopen", "evalgui.table", rf"C:\数据 文件\{NAME}.csv"],
        folder,
        title_showing(".csv"),
    ):
        print("ok: Open with opens a file")
        expect(_install(INSTALLER) == 2, "the installer refuses while evalgui runs")
    settings = profile / "AppData/Roaming/evalgui/evalgui.ini"
    remembered = settings.read_bytes()
    expect(
        _install(INSTALLER) == 0 and settings.read_bytes() == remembered, "installing again keeps settings"
    )

    _uninstall(_HOME)
    left = {path for path in _HOME.rglob("*") if path.is_file() or not any(path.iterdir())}
    expect(left == users_files, "the uninstaller leaves the user's files and no others")
    expect(settings.read_bytes() == remembered, "the settings stay")
    expect(not list(profile.rglob("Start Menu/**/evalgui.lnk")), "the Start menu entry is gone")
    expect(_registry() == registry, "file types and PATH are as they were before")
    _check_default_folder(profile / "AppData/Local/Programs/evalgui")


def _check_default_folder(home: Path) -> None:
    run("wine", "reg", "delete", r"HKCU\Environment", "/v", "Path", "/f")  # wine cuts a long one short
    expect(_install(INSTALLER) == 0 and (home / "evalgui.exe").exists(), "it installs in the user's profile")
    expect(__version__ in run("wine", "cmd", "/c", "evalgui", "--version"), "a new console finds the command")
    _uninstall(home)
    expect(not home.exists(), "with none of the user's files in it, the folder goes too")


def _uninstall(home: Path) -> None:
    run("wine", home / "uninstall.exe", "/S")
    wait_for("the uninstaller, which carries on from a copy", lambda: not _query(_UNINSTALL_KEY))


def _install(installer: Path, *flags: str) -> int:
    command = ["wine", installer, "/S", *flags]
    return subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, timeout=900).returncode


def _upgrade_from_older_version() -> set[Path]:
    """Returns the files that the user put in the installation's folder meanwhile."""
    older, obsolete = WORK / "older-setup.exe", TREE / "runtime" / "obsolete.txt"
    obsolete.write_text("Only the older version has this file.")
    try:
        pack(TREE, "0.0.1", older, "zlib")
    finally:
        obsolete.unlink()
    installed_obsolete = _HOME / obsolete.relative_to(TREE)
    # NSIS wants the folder without quotes, which wine would put around an argument with spaces.
    status = _install(older, *f"/D={_FOLDER}".split())
    expect(status == 0 and installed_obsolete.exists(), f"an older version installs silently into {_FOLDER}")
    users_files = {_HOME / "我的 数据.csv", _HOME / "runtime" / "notes.txt"}
    for path in users_files:
        path.write_text("mine")
    expect(_install(INSTALLER) == 0 and __version__ in _query(_UNINSTALL_KEY), "the new one upgrades it")
    expect(not installed_obsolete.exists(), "the upgrade removes the older version's files")
    expect(all(path.exists() for path in users_files), "the upgrade leaves the user's files")
    return users_files


def _check_integration(profile: Path) -> None:
    (shortcut,) = profile.rglob("Start Menu/Programs/evalgui.lnk")
    target = rf"{_FOLDER}\evalgui.exe".encode("utf-16-le")
    expect(target in shortcut.read_bytes(), "the Start menu has an entry, with the program's icon")
    expect("(Windows GUI)" in run("objdump", "-p", _HOME / "evalgui.exe"), "that program has no console")
    csv = _query(_CSV_KEY)
    is_default_kept = re.search(r"\(Default\)\s+REG_SZ\s+Excel\.CSV", csv)
    expect("evalgui.table" in csv and is_default_kept, "it offers to open CSV, and does not take it over")
    path = _query(r"HKCU\Environment")
    expect(
        f"{_USER_PATH};" in path and path.count(r"eval gui\bin") == 1, "the command joins a long PATH, once"
    )


def _query(key: str) -> str:
    done = subprocess.run(["wine", "reg", "query", key, "/s"], capture_output=True, stdin=subprocess.DEVNULL)
    return "" if done.returncode else done.stdout.decode(errors="replace")


def _registry() -> list[str]:
    return [_query(key) for key in (_CLASSES, r"HKCU\Environment")]
