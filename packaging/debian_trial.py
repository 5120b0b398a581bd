"""Tries the .deb in a minimal Debian that has no Python, as an ordinary user with no network."""

import shutil
from collections.abc import Callable
from pathlib import Path

from debian_package import INSTALLER
from installed import Installed, expect
from tools import PYTHON, WORK, emptied, retried, run

_ROOT = WORK / "debian-root"
_USER, _HOME = "analyst", "home/analyst"
# The least of a desktop: what a double click goes through, and letters for Chinese.
_DESKTOP = ("desktop-file-utils", "fonts-wqy-microhei", "libglib2.0-bin", "shared-mime-info")


def try_package(checks: list[Callable[[Installed], None]]) -> None:
    if not INSTALLER.exists():
        raise SystemExit(f"There is no {INSTALLER}; build it first.")
    _make_system()
    _install_dependencies()
    before = _files()
    _in_system("dpkg", "--install", "/tmp/evalgui.deb")
    expect(
        not list(_ROOT.glob("usr/bin/python*")), "it installs with its declared dependencies, and no Python"
    )
    _in_system("desktop-file-validate", "/usr/share/applications/evalgui.desktop")
    expect(list(_ROOT.glob("usr/share/icons/hicolor/*/apps/evalgui.*")), "it has a menu entry and icons")
    _check_libraries_resolve()

    home = _ROOT / _HOME
    # The screen's socket is reached as a file, since the program gets no network at all.
    enter = f'mount --bind /tmp/.X11-unix "$0/tmp/.X11-unix" && exec chroot --userspec={_USER} "$0" "$@"'
    as_user = ["unshare", "--net", f"--mount-proc={_ROOT}/proc", "sh", "-c", enter, str(_ROOT)]
    as_user += ["env", f"--chdir=/{_HOME}", f"HOME=/{_HOME}", "PATH=/usr/bin"]
    command = [*as_user, "evalgui"]
    python = [*as_user, f"/opt/evalgui/bin/python{PYTHON}"]
    log = home / ".local/state/evalgui/errors.log"
    # gio returns at once, and cat when the program that gio started has ended.
    double_click = [*as_user, "sh", "-c", 'gio open "$0" | cat']
    for check in checks:
        check(Installed("deb", command, command, double_click, python, home, _ROOT / "opt/evalgui", log))

    _in_system("evalgui", "report", "--sample", "fraud")  # root could leave files in the installation
    _in_system("dpkg", "--install", "/tmp/evalgui.deb")
    expect(not _in_system("dpkg", "--verify", "evalgui"), "it installs over itself")
    _in_system("dpkg", "--remove", "evalgui")
    left = _files() - before
    expect(not left, f"removing it leaves nothing behind {sorted(left)[:5] or ''}")
    expect((home / ".config/evalgui/evalgui.ini").exists(), "the user's settings stay")


def _in_system(*command: str) -> str:
    return run("chroot", _ROOT, "env", "PATH=/usr/sbin:/usr/bin", "DEBIAN_FRONTEND=noninteractive", *command)


def _make_system() -> None:
    print("Making a minimal Debian")
    cache = WORK / "debootstrap"
    cache.mkdir(exist_ok=True)
    retried(
        lambda: run("debootstrap", "--variant=minbase", f"--cache-dir={cache}", "bookworm", emptied(_ROOT))
    )
    shutil.copy("/etc/hosts", _ROOT / "etc")
    shutil.copy(INSTALLER, _ROOT / "tmp/evalgui.deb")
    (_ROOT / "tmp/.X11-unix").mkdir()
    (_ROOT / "etc/dpkg/dpkg.cfg.d/throw-away").write_text("force-unsafe-io\n")  # no waiting for the disk
    _in_system("useradd", "--create-home", _USER)


def _install_dependencies() -> None:
    declared = run("dpkg-deb", "--field", INSTALLER, "Depends").strip()
    apt = ("apt-get", "--yes", "--option", "Acquire::Retries=3")
    retried(lambda: _in_system(*apt, "update", "--error-on=any"))
    retried(lambda: _in_system(*apt, "satisfy", "--no-install-recommends", declared, *_DESKTOP))


def _check_libraries_resolve() -> None:
    """Qt passes over a plugin that cannot load, such as the one for typing Chinese, without a word."""
    plugins = [f"/{path.relative_to(_ROOT)}" for path in _ROOT.glob("opt/evalgui/**/plugins/*/*.so")]
    expect(plugins and "not found" not in _in_system("ldd", *plugins), "Qt's plugins find their libraries")


def _files() -> set[Path]:
    return {path for folder in ("etc", "opt", "usr") for path in (_ROOT / folder).rglob("*")}
