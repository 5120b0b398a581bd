"""The application's icon in the forms that desktops want."""

from pathlib import Path

from tools import PROJECT, run

ICON = PROJECT / "resources" / "icon.svg"
SIZES = (16, 24, 32, 48, 64, 256)


def write_png(path: Path, size: int) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    run("rsvg-convert", "--width", size, "--height", size, "--output", path, ICON)
    return path


def write_ico(path: Path) -> None:
    *small, largest = (write_png(path.with_name(f"icon-{size}.png"), size) for size in SIZES)
    run("icotool", "--create", "--output", path, *small, f"--raw={largest}")
