"""The .deb: the runtime in /opt/evalgui, a command, a menu entry, file types and icons."""

import hashlib
import re
import shutil
from importlib import metadata
from pathlib import Path

from icons import ICON, SIZES, write_png
from icu_data import trim_icu
from native import is_native
from notices import debian_notice, library_notices, python_notices, write_notices
from pruning import prune
from runtime import LINUX, Runtime, assemble, compile_ahead, debian_files
from tools import DIST, HERE, WORK, emptied, run

from evalgui import __version__
from evalgui.gui.licences import FOLDER_NAME

INSTALLER = DIST / f"evalgui_{__version__}_amd64.deb"

# Qt needs these and many desktops lack them, which would stop an installation with no network.
_CARRIED = ("cursor0", "icccm4", "image0", "keysyms1", "render-util0", "util1")
_QTS_GLIBC = 34  # the minor version that PySide6 is published for
# Debian's package for this, sse4.2-support, is not on most desktops, so depending on it would need a network.
_PROCESSOR = "It needs an x86-64-v2 processor (SSE4.2 and POPCNT)."
_C_LIBRARY = ("ld-linux-x86-64", "libc", "libdl", "libm", "libpthread", "librt", "libutil")
_XCB_PARTS = ("randr", "render", "shape", "shm", "xfixes")
_PROVIDERS = {
    **{f"libxcb-{part}.so.0": f"libxcb-{part}0" for part in _XCB_PARTS},
    "libdbus-1.so.3": "libdbus-1-3",
    "libEGL.so.1": "libegl1",
    "libfontconfig.so.1": "libfontconfig1",
    "libfreetype.so.6": "libfreetype6",
    "libgcc_s.so.1": "libgcc-s1",
    "libGL.so.1": "libgl1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libgthread-2.0.so.0": "libglib2.0-0",
    "libstdc++.so.6": "libstdc++6 (>= 11)",
    "libX11.so.6": "libx11-6",
    "libX11-xcb.so.1": "libx11-xcb1",
    "libxcb.so.1": "libxcb1",
    "libxcb-sync.so.1": "libxcb-sync1",
    "libxcb-xkb.so.1": "libxcb-xkb1",
    "libxkbcommon.so.0": "libxkbcommon0",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
}


def build(is_fast: bool) -> Path:
    root = emptied(WORK / "deb")
    runtime = assemble(LINUX, root / "opt/evalgui")
    notices = library_notices(runtime) | _carry_x11_helpers(runtime)
    notices["ICU"] = "The data that Qt does not use has been left out.\n\n" + debian_notice("libicu72")
    wanted = prune(runtime)
    trim_icu(runtime.libraries / "PySide6")
    write_notices(runtime, notices | python_notices(runtime))
    _strip(runtime)
    compile_ahead(runtime)
    _add_desktop_files(root)
    _add_control_files(root, [f"libc6 (>= {_oldest_glibc(runtime)})", *packages_providing(wanted)])
    print("Compressing")
    _pack(root, is_fast)
    return INSTALLER


def _pack(root: Path, is_fast: bool) -> None:
    """dpkg reads what xz's filter for machine code has made smaller, but dpkg-deb cannot write it."""
    parts = emptied(WORK / "deb-parts")
    run("dpkg-deb", "--root-owner-group", "-Znone", "--build", root, parts / "plain.deb")
    run("ar", "x", "plain.deb", cwd=parts)
    filters = ("--x86", f"--lzma2=preset={0 if is_fast else 9},lc=4,pb=0")  # code has no alignment
    run("xz", "--threads=0", *filters, "control.tar", "data.tar", cwd=parts)
    INSTALLER.unlink(missing_ok=True)
    run("ar", "rc", INSTALLER, "debian-binary", "control.tar.xz", "data.tar.xz", cwd=parts)


def packages_providing(libraries: set[str]) -> list[str]:
    others = {name for name in libraries if name.split(".so")[0] not in _C_LIBRARY}
    if unknown := others - _PROVIDERS.keys():
        raise SystemExit(f"Name the packages that provide {', '.join(sorted(unknown))} in {__file__}.")
    return sorted({_PROVIDERS[name] for name in others})


def _carry_x11_helpers(runtime: Runtime) -> dict[str, str]:
    """Returns their licences."""
    notices = {}
    for package in (f"libxcb-{part}" for part in _CARRIED):
        unpacked = debian_files(package)
        for library in unpacked.glob("usr/lib/*/*.so.*"):
            shutil.copy(library, runtime.libraries / "PySide6/Qt/lib")
        notices[package] = debian_notice(package, unpacked)
    return notices


def _binaries(runtime: Runtime) -> list[Path]:
    return [*runtime.folder.glob("bin/python*"), *filter(is_native, runtime.folder.rglob("*"))]


def _strip(runtime: Runtime) -> None:
    # Qt's libraries stay as published, and strip corrupts those that a wheel's maker has patched.
    spared = re.compile(r"/(PySide6|shiboken6|numpy|[^/]+\.libs)/")
    run("strip", "--strip-unneeded", *(path for path in _binaries(runtime) if not spared.search(str(path))))


def _oldest_glibc(runtime: Runtime) -> str:
    headers = run("objdump", "--private-headers", *_binaries(runtime))
    return f"2.{max(_QTS_GLIBC, *map(int, re.findall(r'GLIBC_2[.]([0-9]+)', headers)))}"


def _add_desktop_files(root: Path) -> None:
    share, home = root / "usr/share", root / "opt/evalgui"
    for source, copy in {
        HERE / "linux/evalgui": home / "bin/evalgui",
        HERE / "linux/evalgui.desktop": share / "applications/evalgui.desktop",
        HERE / "linux/evalgui.xml": share / "mime/packages/evalgui.xml",
        HERE / "linux/copyright": share / "doc/evalgui/copyright",
        ICON: share / "icons/hicolor/scalable/apps/evalgui.svg",
    }.items():
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, copy)
    for size in SIZES:
        write_png(share / f"icons/hicolor/{size}x{size}/apps/evalgui.png", size)
    for path in root.rglob("*"):
        path.chmod(0o755 if path.is_dir() or path.parent == home / "bin" else 0o644)
    (root / "usr/bin").mkdir()
    (root / "usr/bin/evalgui").symlink_to("/opt/evalgui/bin/evalgui")
    (share / "doc/evalgui/licences").symlink_to(f"/opt/evalgui/{FOLDER_NAME}")


def _add_control_files(root: Path, dependencies: list[str]) -> None:
    files = sorted(path for path in root.rglob("*") if path.is_file() and not path.is_symlink())
    sums = [f"{hashlib.md5(path.read_bytes()).hexdigest()}  {path.relative_to(root)}\n" for path in files]
    fields = {
        "Package": "evalgui",
        "Version": __version__,
        "Architecture": "amd64",
        "Maintainer": "evalgui",
        "Section": "science",
        "Priority": "optional",
        "Installed-Size": sum(-(-path.stat().st_size // 1024) for path in files),
        "Depends": ", ".join(dependencies),
        # Not Recommends: apt would want the network for them.
        "Suggests": "fonts-wqy-microhei | fonts-noto-cjk",
        "Description": metadata.metadata("evalgui")["Summary"].removesuffix(".") + f"\n {_PROCESSOR}",
    }
    control = emptied(root / "DEBIAN")
    (control / "control").write_text("".join(f"{name}: {value}\n" for name, value in fields.items()))
    (control / "md5sums").write_text("".join(sums))
