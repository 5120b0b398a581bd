"""Build an installer into dist/, on Debian 12. See docs/maintaining.md."""

import argparse
import os
import sys
from importlib import import_module

from tools import DIST, enter_build_environment, require

LARGEST_INSTALLER = 80_000_000
_COMMON_TOOLS = ("apt-get", "dpkg-deb", "objdump", "rsvg-convert")
_KINDS = {
    "deb": ("debian_package", ("ar", "nm", "strip", "xz")),
    "windows": ("windows_installer", ("icotool", "makensis", "x86_64-w64-mingw32-gcc")),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kind", choices=_KINDS)
    parser.add_argument("--fast", action="store_true", help="compress lightly; not for release")
    flags = parser.parse_args()
    module, programs = _KINDS[flags.kind]
    require(*_COMMON_TOOLS, *programs)
    enter_build_environment()
    os.umask(0o022)
    DIST.mkdir(exist_ok=True)
    installer = import_module(module).build(flags.fast)
    size = installer.stat().st_size
    print(f"{installer}: {size / 1e6:.1f} MB")
    if size > LARGEST_INSTALLER and not flags.fast:
        sys.exit(f"That is over the limit of {LARGEST_INSTALLER / 1e6:.0f} MB.")


if __name__ == "__main__":
    main()
