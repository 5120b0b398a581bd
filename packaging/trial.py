"""Install what build.py wrote to dist/, run the smoke script on it and remove it. See docs/maintaining.md."""

import argparse
import os
import sys
from pathlib import Path

from tools import enter_build_environment, require

_COMMON_TOOLS = ("Xvfb", "openbox", "xdotool", "import", "pdftotext")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kind", choices=("deb", "windows"))
    parser.add_argument("--stand-ins", type=Path, metavar="FOLDER", help="C sources of what wine 8 lacks")
    parser.add_argument("--time", action="store_true", help="also measure how soon the window appears")
    flags = parser.parse_args()
    if flags.kind == "deb":
        require(*_COMMON_TOOLS, "debootstrap", "unshare")
        if os.geteuid():
            sys.exit("Run this as root: it makes a Debian system in a folder, and installs there.")
    else:
        require(*_COMMON_TOOLS, "wine", "makensis", "objdump", "x86_64-w64-mingw32-gcc")
    enter_build_environment()
    for name in [name for name in os.environ if name.startswith(("XDG_", "LANG", "TMPDIR"))]:
        del os.environ[name]  # they describe this system, not the one that is tried
    os.environ["LC_ALL"] = "C.UTF-8"
    from installed import failures
    from screen import virtual_screen
    from smoke import smoke
    from start_time import compare_time_to_window

    checks = [smoke, compare_time_to_window] if flags.time else [smoke]

    with virtual_screen():
        if flags.kind == "deb":
            from debian_trial import try_package

            try_package(checks)
        else:
            from wine_trial import try_installer

            try_installer(checks, flags.stand_ins)
    if failures:
        sys.exit("\n".join(["The trial failed:", *failures]))
    print("The trial passed.")


if __name__ == "__main__":
    main()
