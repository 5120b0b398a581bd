"""The build's folders and tools. Any Python 3 runs this file; it fetches the rest."""

import os
import shutil
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

HERE = Path(__file__).resolve().parent
PROJECT = HERE.parent
WORK = PROJECT / "build" / "installers"
DIST = PROJECT / "dist"
PYTHON = "3.11"

_ENVIRONMENT = WORK / "tools"
# Each program, and the Debian packages that bring it.
_PACKAGES = {
    "apt-get": "apt",
    "ar": "binutils",
    "debootstrap": "debootstrap",
    "dpkg-deb": "dpkg",
    "icotool": "icoutils",
    "import": "imagemagick",
    "makensis": "nsis",
    "nm": "binutils",
    "objdump": "binutils",
    "openbox": "openbox",
    "pdftotext": "poppler-utils",
    "rsvg-convert": "librsvg2-bin",
    "strip": "binutils",
    "unshare": "util-linux",
    "wine": "wine wine64",
    "x86_64-w64-mingw32-gcc": "gcc-mingw-w64-x86-64-win32",
    "xdotool": "xdotool",
    "Xvfb": "xvfb",
    "xz": "xz-utils",
}


def require(*programs: str) -> None:
    missing = [program for program in programs if not shutil.which(program)]
    if missing:
        packages = " ".join(sorted({_PACKAGES[program] for program in missing}))
        sys.exit(
            f"Missing: {', '.join(missing)}. On Debian 12, run:\n"
            f"    sudo apt-get install --no-install-recommends {packages}"
        )


def run(*command: object, **options: object) -> str:
    """The command's output. A failure ends the script, with all that the command said."""
    words = [str(word) for word in command]
    options = {"stdin": subprocess.DEVNULL, "timeout": 3000, **options}
    done = subprocess.run(words, capture_output=True, encoding="utf-8", errors="replace", **options)
    if done.returncode:
        sys.exit(f"{done.stdout}{done.stderr}\nFailed with status {done.returncode}: {' '.join(words)}")
    return done.stdout


def retried(download: Callable[[], object]) -> None:
    for pause in (10, 60):
        try:
            download()
            return
        except (Exception, SystemExit) as failure:
            print(f"{failure}\nTrying again in {pause} s.")
            time.sleep(pause)
    download()


def uv(*arguments: object) -> str:
    return run(_uv_program(), *arguments, cwd=PROJECT)


def remove(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


def emptied(folder: Path) -> Path:
    remove(folder)
    folder.mkdir(parents=True)
    return folder


def enter_build_environment() -> None:
    """Start this script again among the locked build tools, apart from the developer's environment."""
    if Path(sys.prefix).resolve() == _ENVIRONMENT.resolve():
        return
    groups = ("--no-default-groups", "--group", "installers")
    settings = {**os.environ, "UV_PROJECT_ENVIRONMENT": str(_ENVIRONMENT)}
    run(_uv_program(), "sync", "--locked", "--python", PYTHON, *groups, cwd=PROJECT, env=settings)
    python = _ENVIRONMENT / "bin" / "python"
    # Byte code is smaller without the columns of each line, which mean nothing once the sources are gone.
    os.execv(python, [str(python), "-u", "-X", "no_debug_ranges", *sys.argv])


def _uv_program() -> str:
    own = WORK / "uv" / "bin" / "uv"
    if found := shutil.which("uv") or shutil.which(str(own)):
        return found
    if subprocess.run([sys.executable, "-m", "venv", WORK / "uv"], capture_output=True).returncode:
        sys.exit("Missing: Python's venv. On Debian 12, run:\n    sudo apt-get install python3-venv")
    run(own.with_name("pip"), "install", "uv")
    return str(own)
