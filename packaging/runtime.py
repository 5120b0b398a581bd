"""A private Python with evalgui and its locked libraries in it: what both installers carry.

It is an ordinary installation, pruned, rather than a frozen program: modules that are imported by name
and resources need no list of exceptions, and Qt's libraries stay separate files.
"""

import asyncio
import compileall
import py_compile
import shutil
from dataclasses import dataclass
from pathlib import Path

from tools import HERE, PYTHON, WORK, emptied, remove, retried, run, uv


@dataclass(frozen=True)
class System:
    conda_name: str
    conda_traits: dict[str, str]
    uv_name: str
    standard_library: str
    python_release: str  # pinned, so that a new build carries the Python that was tried


LINUX = System(
    "linux-64",
    {"__glibc": "2.28", "__linux": "4", "__unix": "0"},
    "x86_64-manylinux_2_34",
    f"lib/python{PYTHON}",
    f"{PYTHON}.17",
)
WINDOWS = System("win-64", {"__win": "10"}, "x86_64-pc-windows-msvc", "Lib", f"{PYTHON}.16")


@dataclass(frozen=True)
class Runtime:
    system: System
    folder: Path

    @property
    def standard_library(self) -> Path:
        return self.folder / self.system.standard_library

    @property
    def libraries(self) -> Path:
        return self.standard_library / "site-packages"


def unpruned_python(system: System) -> Path:
    return WORK / f"python-{system.conda_name}"


def assemble(system: System, folder: Path) -> Runtime:
    print("Fetching Python and the locked libraries")
    retried(lambda: asyncio.run(_fetch_python(system)))
    shutil.copytree(unpruned_python(system), folder, symlinks=True)
    runtime = Runtime(system, folder)
    remove(runtime.libraries)
    wheels = emptied(WORK / f"wheel-{system.conda_name}")
    locked = wheels / "requirements.txt"
    uv("export", "--locked", "--no-default-groups", "--no-emit-project", "--output-file", locked)
    uv("build", "--out-dir", wheels)  # by way of a source archive, so that no stale file gets in
    install = (
        *("pip", "install", "--no-deps", "--only-binary", ":all:", "--link-mode", "copy"),
        *("--python-platform", system.uv_name, "--python-version", PYTHON, "--target", runtime.libraries),
    )
    uv(*install, "--require-hashes", "--requirements", locked)
    uv(*install, *wheels.glob("*.whl"))
    shutil.copy(HERE / "evalgui_launch.py", runtime.libraries)
    return runtime


async def _fetch_python(system: System) -> None:
    """conda-forge's build, which runs from any folder."""
    import rattler  # only the build's environment has it, and the tests import this file

    traits = [
        rattler.GenericVirtualPackage(
            rattler.PackageName(name), rattler.Version(version), rattler.BuildString("0")
        )
        for name, version in system.conda_traits.items()
    ]
    records = await rattler.solve(
        ["conda-forge"],
        [f"python=={system.python_release}"],
        platforms=[system.conda_name, "noarch"],
        virtual_packages=traits,
    )
    await rattler.install(
        records,
        emptied(unpruned_python(system)),
        cache_dir=WORK / "conda",
        platform=rattler.Subdir(system.conda_name),
        alternative_target_prefix="/opt/evalgui",  # or the builder's own path is written into the files
        show_progress=False,
    )


def debian_files(package: str) -> Path:
    """The contents of a Debian package, unpacked but not installed."""
    folder = emptied(WORK / "debian" / package)
    retried(lambda: run("apt-get", "download", package, cwd=folder))
    run("dpkg-deb", "--extract", *folder.glob("*.deb"), folder)
    return folder


def compile_ahead(runtime: Runtime) -> None:
    """Byte code takes the place of the sources, except in the LGPL's libraries, which users may edit."""
    print("Compiling")
    editable = [runtime.libraries / name for name in ("PySide6", "shiboken6")]
    for source in list(runtime.folder.rglob("*.py")):
        is_editable = any(source.is_relative_to(folder) for folder in editable)
        if not compileall.compile_file(
            source,
            quiet=1,
            legacy=not is_editable,
            stripdir=str(runtime.folder),
            invalidation_mode=py_compile.PycInvalidationMode.CHECKED_HASH,
        ):
            raise SystemExit(f"{source} does not compile.")
        if not is_editable:
            source.unlink()
