"""What the installers leave out. After a change here, run both trials: pruning breaks things quietly."""

from collections.abc import Iterable
from pathlib import Path

from native import is_native, keep_needed
from runtime import LINUX, Runtime
from tools import PYTHON, remove

# pyqtgraph imports the OpenGL modules whether or not they are used.
QT_MODULES = ("QtCore", "QtGui", "QtWidgets", "QtSvg", "QtOpenGL", "QtOpenGLWidgets")
QT_PLUGINS = (
    *("qxcb", "qwindows", "qoffscreen", "qsvg", "qsvgicon", "qtiff", "qxdgdesktopportal"),
    *("qjpeg", "qgif", "qwebp"),  # for the pictures that rows name
    *("composeplatforminputcontextplugin", "ibusplatforminputcontextplugin"),
)
QT_TRANSLATIONS = ("qtbase_zh_CN.qm", "qtbase_zh_TW.qm")

_EVERYWHERE = (
    *("__pycache__", "tests", "*.pyi", "*.pyx", "*.pxd", "*.pxi", "*.pxi.in", "py.typed"),
    *("*.c", "*.cc", "*.cpp", "*.h", "*.a", "*.lib", "*.pdb"),
)
_STANDARD_PACKAGES = (
    *("config-*", "curses", "dbm", "distutils", "ensurepip", "idlelib", "lib2to3", "msilib", "pydoc_data"),
    *("sqlite3", "test", "tkinter", "turtle.py", "turtledemo", "venv", "wsgiref", "xmlrpc"),
)
# _ssl stays, though nothing uses the network: pyarrow imports it to read Parquet.
_STANDARD_EXTENSIONS = (
    *("_crypt", "_ctypes_test", "_curses", "_msi", "_sqlite3", "_test", "_tkinter"),
    *("_uuid", "_xx", "audioop", "nis", "ossaudiodev", "readline", "winsound", "xx"),
)
_LIBRARY_PARTS = (
    *("bin", ".lock", "*.dist-info/sboms", "*.dist-info/RECORD", "*.dist-info/direct_url.json"),
    *("*.dist-info/licenses", "*.dist-info/uv_*.json"),
    *(f"numpy/{part}" for part in ("_core/include", "_core/lib", "_pyinstaller", "distutils", "f2py")),
    *("numpy/random/_examples", "numpy/_core/_simd.*", "numpy/_core/_[ors]*_tests.*", "pandas/conftest.py"),
    *(f"pyarrow/_{part}.*" for part in ("azurefs", "flight", "gcsfs", "hdfs", "orc", "s3fs", "substrait")),
    *("pyarrow/_pyarrow_cpp_tests.*", "pyarrow/include", "pyarrow/includes", "pyarrow/src"),
    *("pyqtgraph/examples", "pyqtgraph/opengl", "pyqtgraph/flowchart", "pyqtgraph/icons/peegee"),
    # python-docx needs only lxml.etree, and the packed form of its template.
    *(f"lxml/{part}" for part in ("builder.*", "html", "includes", "isoschematron", "objectify.*", "sax.*")),
    "docx/templates/default-docx-template",
    *("shiboken6/include", "shiboken6/lib"),
    # One C++ runtime serves the whole process: Python's, which is the newest.
    *(f"{folder}/{name}*.dll" for folder in ("PySide6", "shiboken6") for name in ("msvcp", "vcruntime")),
)
# Every system has these, and its graphics drivers need its own version of them.
_SYSTEM_LIBRARIES = ("lib/libgcc_s.*", "lib/libstdc++.*", "ucrtbase.dll", "api-ms-win-*.dll")


def prune(runtime: Runtime) -> set[str]:
    """Returns the names of the shared libraries that the system must provide."""
    print("Pruning")
    interpreter = _prune_python(runtime)
    _remove_matches(runtime.folder, _SYSTEM_LIBRARIES)
    _remove_matches(runtime.standard_library, _STANDARD_PACKAGES)
    _remove_matches(runtime.libraries, _LIBRARY_PARTS)
    _remove_matches(runtime.standard_library, (f"**/{pattern}" for pattern in _EVERYWHERE))
    plugins = _prune_qt(runtime.libraries / "PySide6")
    modules = [path for path in runtime.folder.rglob("*") if _is_extension_module(path)]
    wanted = keep_needed(runtime.folder, [interpreter, *modules, *plugins])
    for path in sorted(runtime.folder.rglob("*"), reverse=True):
        if path.is_dir() and not any(path.iterdir()):
            path.rmdir()
    return wanted


def _is_extension_module(path: Path) -> bool:
    return path.name.endswith((".pyd", ".abi3.so", "-linux-gnu.so"))


def _remove_matches(folder: Path, patterns: Iterable[str]) -> None:
    for pattern in patterns:
        for path in list(folder.glob(pattern)):
            remove(path)


def _prune_python(runtime: Runtime) -> Path:
    """Leaves the interpreter, which it returns, the standard library and shared libraries."""
    folder = runtime.folder
    if runtime.system is LINUX:
        interpreter, extensions = folder / f"bin/python{PYTHON}", runtime.standard_library / "lib-dynload"
        shared = list(folder.glob("lib/*.so*"))
    else:
        interpreter, extensions = folder / "python.exe", folder / "DLLs"
        for library in folder.glob("Library/bin/*.dll"):
            library.replace(folder / library.name)
        shared = [*folder.glob("*.dll"), *extensions.glob("*.pyd")]
    kept = {interpreter, *shared}
    for path in list(folder.rglob("*")):
        is_folder = path.is_dir() and not path.is_symlink()
        if not (is_folder or path in kept or path.is_relative_to(runtime.standard_library)):
            path.unlink()
    _remove_matches(extensions, (f"{name}*" for name in _STANDARD_EXTENSIONS))
    return interpreter


def _prune_qt(pyside: Path) -> list[Path]:
    """Returns the plugins that are left."""
    plugins = []
    for path in [path for path in pyside.rglob("*") if not path.is_dir()]:
        folders, name = path.relative_to(pyside).parts[:-1], path.name.split(".")[0]
        if "plugins" in folders:
            is_kept = name.removeprefix("lib") in QT_PLUGINS
            plugins += [path] * is_kept
        elif _is_extension_module(path):
            is_kept = name in QT_MODULES
        elif path.suffix == ".py":
            is_kept = folders in ((), ("support",))
        else:
            is_kept = path.name in QT_TRANSLATIONS or (is_native(path) and "qml" not in folders)
        if not is_kept:
            path.unlink()
    return plugins
