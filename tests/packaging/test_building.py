"""The parts of the build that need no tools. packaging/trial.py tries the installers themselves."""

import struct

import icu_data
import native
import pytest
import tools
from debian_package import packages_providing
from evalgui_user_path import edited
from pruning import prune
from runtime import WINDOWS, Runtime, compile_ahead
from smoke_imports import library_imports
from windows_installer import check_windows_provides, nsis_lists

SITE = "Lib/site-packages"


def files_in(folder):
    return {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}


def test_a_missing_tool_is_named_with_the_command_that_installs_it(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(SystemExit, match=r"(?s)Missing: makensis, strip\..*apt-get install .* binutils nsis"):
        tools.require("makensis", "strip")


def test_pruning_keeps_what_is_loaded_and_names_what_the_system_must_provide(tree, monkeypatch):
    monkeypatch.setattr(native, "needs_of", lambda binary: binary.read_text().split())
    kept = {
        "python.exe": "python311.dll",
        "python311.dll": "KERNEL32.dll",
        f"{SITE}/PySide6/QtSvg.pyd": "qt6svg.DLL",
        f"{SITE}/PySide6/Qt6Svg.dll": "Qt6Core.dll",
        f"{SITE}/PySide6/Qt6Core.dll": "icuuc.dll",
        f"{SITE}/PySide6/plugins/platforms/qwindows.dll": "",
        f"{SITE}/PySide6/translations/qtbase_zh_CN.qm": "",
        f"{SITE}/never_imported_by_anything/__init__.py": "",
    }
    unused = {
        f"{SITE}/PySide6/QtQml.pyd": "Qt6Qml.dll",
        f"{SITE}/PySide6/Qt6Qml.dll": "winhttp.dll",
        f"{SITE}/PySide6/plugins/sqldrivers/qsqlite.dll": "",
        f"{SITE}/pyarrow/_flight.cp311-win_amd64.pyd": "arrow_flight.dll",
        f"{SITE}/pyarrow/arrow_flight.dll": "",
        f"{SITE}/pyarrow/include/arrow/api.h": "",
        f"{SITE}/pandas/tests/test_frame.py": "",
    }
    folder = tree(kept | unused)
    assert prune(Runtime(WINDOWS, folder)) == {"KERNEL32.dll", "icuuc.dll"}
    assert files_in(folder) == set(kept)


def icu_library(items):
    """ICU's table of contents and its items, after some other bytes."""
    names = b"".join(name + b"\0" for name in items)
    name_at = 4 + 8 * len(items)
    table, content_at = struct.pack("<I", len(items)), name_at + len(names)
    for name, content in items.items():
        table += struct.pack("<II", name_at, content_at)
        name_at, content_at = name_at + len(name) + 1, content_at + len(content)
    return b"ELF" + struct.pack("<H10x4s", 16, b"CmnD") + table + names + b"".join(items.values())


def test_icu_keeps_its_other_items_where_they_were():
    items = {
        b"i/brkitr/cj.dict": b"WORDS",
        b"i/coll/zh.res": b"SORT",
        b"i/unit/zh.res": b"KG",
        b"i/zu": b"ZU",
    }
    library = icu_library(items)
    trimmed, table = icu_data.without_unused(library), 19
    assert len(trimmed) == len(library) and trimmed.endswith(b"\0\0\0\0\0SORT\0\0ZU")
    count, *places = struct.unpack_from("<5I", trimmed, table)
    assert count == 2
    assert [trimmed[table + place :].split(b"\0")[0] for place in places] == [
        *(b"i/coll/zh.res", b"SORT"),
        *(b"i/zu", b"ZU"),
    ]


def test_a_new_use_of_icu_stops_the_build(tree, monkeypatch):
    monkeypatch.setattr(icu_data, "run", lambda *_: "  U ucol_open_73\n  U ubrk_open_73\n  U malloc\n")
    with pytest.raises(SystemExit, match="Check that ubrk_open_73 need"):
        icu_data.trim_icu(tree({"libicudata.so.73": "", "libQt6Core.so.6": ""}))


def test_only_the_lgpl_libraries_keep_their_sources(tree):
    folder = tree({f"{SITE}/PySide6/__init__.py": "", f"{SITE}/pandas/__init__.py": ""})
    compile_ahead(Runtime(WINDOWS, folder))
    left = {name for name in files_in(folder / SITE) if "__pycache__" not in name}
    assert left == {"PySide6/__init__.py", "pandas/__init__.pyc"}


def test_the_package_depends_on_what_its_libraries_load():
    assert packages_providing({"libc.so.6", "libGL.so.1", "libxcb-shm.so.0"}) == ["libgl1", "libxcb-shm0"]
    with pytest.raises(SystemExit, match=r"libnew\.so\.1"):
        packages_providing({"libGL.so.1", "libnew.so.1"})


def test_a_library_that_windows_lacks_stops_the_build():
    with pytest.raises(SystemExit, match=r"Windows: msvcp140\.$"):
        check_windows_provides({"KERNEL32.dll", "api-ms-win-crt-heap-l1-1-0.dll", "MSVCP140.dll"})


def test_the_uninstaller_names_each_file_and_empties_no_folder(tree):
    lists = nsis_lists(tree({"evalgui.exe": "", "runtime/Lib/os.pyc": ""}))
    assert lists.split("!macro RemoveFiles\n")[1].split("!macroend")[0].splitlines() == [
        r'Delete "$INSTDIR\evalgui.exe"',
        r'Delete "$INSTDIR\runtime\Lib\os.pyc"',
        r'RMDir "$INSTDIR\runtime\Lib"',
        r'RMDir "$INSTDIR\runtime"',
    ]


@pytest.mark.parametrize(
    ("before", "action", "after"),
    [
        ("", "add", r"C:\App\bin"),
        (r"%HOME%\x;", "add", r"%HOME%\x;;C:\App\bin"),
        (r"%HOME%\x;;C:\App\bin", "remove", r"%HOME%\x;"),
        ("c:\\app\\BIN\\;D:\\y", "add", r"D:\y;C:\App\bin"),
        (r"C:\App\bin2", "remove", r"C:\App\bin2"),
    ],
)
def test_the_users_path_changes_by_our_folder_alone(before, action, after):
    assert edited(before, action, r"C:\App\bin") == after


def test_the_smoke_script_finds_late_imports_and_passes_over_absent_libraries(tree):
    late = "def late():\n    from numpy import fft\n    import absent_one"
    source = f"import app.other\nfrom . import sibling\n{late}"
    assert library_imports(tree({"app/deep/module.py": source}) / "app") == ["from numpy import fft"]
