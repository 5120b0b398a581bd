"""The Windows installer: the runtime and two launchers, packed by NSIS."""

import shutil
from pathlib import Path, PureWindowsPath

from icons import write_ico
from notices import debian_notice, library_notices, python_notices, write_notices
from pruning import prune
from runtime import WINDOWS, assemble, compile_ahead
from tools import DIST, HERE, PYTHON, WORK, emptied, run

from evalgui import __version__
from evalgui.tables.opening import SUFFIXES

INSTALLER = DIST / f"evalgui-{__version__}-setup.exe"
TREE = WORK / "windows"

_SOURCES = HERE / "windows"
_PARTS = WORK / "windows-parts"
_PYTHON_DLL = f"python{PYTHON.replace('.', '')}.dll"
# These say too little about what a file holds.
_NOT_OFFERED = (".dat", ".gz")
# What Windows 10 itself has, beside the api-ms-win-* family.
_SYSTEM_DLLS = {
    *("advapi32", "authz", "bcrypt", "bcryptprimitives", "comdlg32", "d3d9", "d3d11", "d3d12", "dwmapi"),
    *("dwrite", "dxgi", "gdi32", "icuuc", "imm32", "iphlpapi", "kernel32", "mpr", "mscms", "netapi32"),
    *("ntdll", "ole32", "oleaut32", "setupapi", "shell32", "shlwapi", "uiautomationcore", "user32"),
    *("crypt32", "dbghelp", "secur32", "userenv", "uxtheme", "version", "winmm", "ws2_32", "wtsapi32"),
    *("pdh", "powrprof", "psapi", "rstrtmgr"),
}


def build(is_fast: bool) -> Path:
    runtime = assemble(WINDOWS, emptied(TREE) / "runtime")
    notices = library_notices(runtime) | {
        "NSIS (the installer)": debian_notice("nsis-common", Path("/")),
        "MinGW-w64 (the launchers)": debian_notice("mingw-w64-common", Path("/")),
    }
    check_windows_provides(prune(runtime))
    write_notices(runtime, notices | python_notices(runtime))
    shutil.copy(_SOURCES / "evalgui_user_path.py", runtime.libraries)
    compile_ahead(runtime)
    # With this file, Python looks nowhere else: not at PYTHONPATH, the registry or the current folder.
    (runtime.folder / _PYTHON_DLL).with_suffix("._pth").write_text("Lib\nDLLs\nLib\\site-packages\n")
    write_ico(emptied(_PARTS) / "evalgui.ico")
    _compile_launcher(TREE / "evalgui.exe", "runtime", "-mwindows")
    _compile_launcher(emptied(TREE / "bin") / "evalgui.exe", "../runtime", "-mconsole")
    print("Compressing")
    pack(TREE, __version__, INSTALLER, "zlib" if is_fast else "lzma")
    return INSTALLER


def check_windows_provides(libraries: set[str]) -> None:
    names = {name.lower().removesuffix(".dll") for name in libraries}
    if unknown := sorted(name for name in names - _SYSTEM_DLLS if not name.startswith("api-ms-win-")):
        raise SystemExit(f"Neither bundled nor known to be part of Windows: {', '.join(unknown)}.")


def pack(tree: Path, version: str, installer: Path, compressor: str) -> None:
    lists = _PARTS / "lists.nsh"
    lists.write_text(nsis_lists(tree), encoding="utf-8")
    names = {
        "VERSION": version,
        "FOUR_NUMBERS": ".".join(_four_numbers(version)),
        "INSTALLER": installer,
        "COMPRESSOR": compressor,
        "ICON": _PARTS / "evalgui.ico",
        "LISTS": lists,
        "PYTHON_DLL": _PYTHON_DLL,
        "KILOBYTES": sum(path.stat().st_size for path in tree.rglob("*") if path.is_file()) // 1024,
    }
    definitions = (f"-D{name}={value}" for name, value in names.items())
    run("makensis", "-V2", "-WX", "-INPUTCHARSET", "UTF8", *definitions, _SOURCES / "installer.nsi")


def nsis_lists(tree: Path) -> str:
    """Macros that name every file, so that the uninstaller removes those and no others."""

    def installed(path: Path) -> str:
        return str(PureWindowsPath("$INSTDIR", path.relative_to(tree).as_posix().replace("$", "$$")))

    folders = sorted(path for path in (tree, *tree.rglob("*")) if path.is_dir())
    copying, removing = [], []
    for folder in folders:
        files = sorted(path for path in folder.iterdir() if path.is_file())
        copying += [f'SetOutPath "{installed(folder)}"', *(f'File "{path}"' for path in files)]
        removing += [f'Delete "{installed(path)}"' for path in files]
    removing += [f'RMDir "{installed(folder)}"' for folder in reversed(folders[1:])]
    endings = [f"!insertmacro ${{ACTION}} {ending}" for ending in SUFFIXES if ending not in _NOT_OFFERED]
    macros = {"CopyFiles": copying, "RemoveFiles": removing, "ForEachEnding ACTION": endings}
    return "".join("\n".join([f"!macro {name}", *lines, "!macroend\n"]) for name, lines in macros.items())


def _four_numbers(version: str) -> list[str]:
    numbers = [part for part in version.split(".") if part.isdigit()]
    return [*numbers, "0", "0", "0"][:4]


def _compile_launcher(program: Path, runtime_folder: str, subsystem: str) -> None:
    (_PARTS / "build.h").write_text(
        f'#define VERSION "{__version__}"\n'
        f"#define FOUR_NUMBERS {','.join(_four_numbers(__version__))}\n"
        f'#define RUNTIME L"{runtime_folder}"\n'
        f'#define PYTHON_DLL L"{_PYTHON_DLL}"\n'
    )
    resources, folders = _PARTS / "resources.o", ("-I", _PARTS, "-I", _SOURCES)
    run("x86_64-w64-mingw32-windres", *folders, _SOURCES / "launcher.rc", resources)
    # The stack is as large as python.exe's, or deep recursion would crash before Python notices it.
    options = ("-municode", "-Os", "-s", "-Wall", "-Werror", "-Wl,--stack,4000000", subsystem)
    run("x86_64-w64-mingw32-gcc", *options, *folders, _SOURCES / "launcher.c", resources, "-o", program)
