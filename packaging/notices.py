"""Gathers the licences of everything bundled into the folder that About shows."""

import json
from importlib import metadata
from pathlib import Path

from runtime import Runtime, debian_files, unpruned_python
from tools import HERE, WORK

from evalgui.gui.licences import FOLDER_NAME, licence_of, title_of

_COMMON = Path("/usr/share/common-licenses")
_COMMON_NAMES = ("Apache-2.0", "GPL-2", "GPL-3", "LGPL-2.1", "LGPL-3", "MPL-2.0", "CC0-1.0")
_INSIDE_QT = ("libqt6core6", "libqt6svg6", "libtiff6", "libjpeg62-turbo", "libwebp7")
_ICONV = """

--- iconv ---

lxml's file etree holds GNU libiconv, under the licence "Licence text, LGPL-2.1" in this list. You may
replace the folder lxml under site-packages with a compatible build, changed or not. The sources are at
https://pypi.org/project/lxml/ and https://www.gnu.org/software/libiconv/
"""


def library_notices(runtime: Runtime) -> dict[str, str]:
    """To be taken before pruning, which removes the files that they are read from."""
    notices = {f"Licence text, {name}": (_COMMON / name).read_text() for name in _COMMON_NAMES}
    for library in metadata.distributions(path=[str(runtime.libraries)]):
        if library.name != "evalgui":
            notices[title_of(library)] = licence_of(library) + _rust_crates(library)
        if library.name == "lxml":
            notices[title_of(library)] += _ICONV
        if library.name == "shiboken6":
            terms = (HERE / "qt_notice.txt").read_text().format(version=library.version)
            texts = [terms, notices["Licence text, LGPL-3"], notices["Licence text, GPL-3"]]
            notices[f"Qt {library.version}"] = "\n\n".join(texts)
    notices["Qt, third-party code"] = (
        "Qt's wheels carry no notices for the code that Qt includes. These are the ones that Debian\n"
        "records for its own, earlier, release of Qt 6; they also cover parts that are not bundled here.\n\n"
        + "\n\n".join(debian_notice(package) for package in _INSIDE_QT)
    )
    return notices


def debian_notice(package: str, unpacked: Path | None = None) -> str:
    path = (unpacked or debian_files(package)) / "usr/share/doc" / package / "copyright"
    return path.read_text(encoding="utf-8")


def python_notices(runtime: Runtime) -> dict[str, str]:
    """Of Python, and of those of its libraries that outlived the pruning."""
    bundled = {path.name for path in (*runtime.folder.glob("*.dll"), *runtime.folder.glob("lib/*.so*"))}
    notices = {}
    for path in unpruned_python(runtime.system).glob("conda-meta/*.json"):
        package = json.loads(path.read_text())
        if package["name"] == "python" or bundled & {Path(file).name for file in package["files"]}:
            folder = WORK / "conda" / path.stem / "info" / "licenses"
            files = [file for file in sorted(folder.rglob("*")) if file.suffix not in (".RTF", ".DOCX")]
            texts = [file.read_text(encoding="utf-8", errors="replace") for file in files if file.is_file()]
            if not texts:
                raise SystemExit(f"{path.stem} is bundled, but comes with no licence text.")
            notices[f"{package['name']} {package['version']}"] = "\n\n".join([package["license"], *texts])
    return notices


def write_notices(runtime: Runtime, notices: dict[str, str]) -> None:
    folder = runtime.folder / FOLDER_NAME
    folder.mkdir()
    for name, text in notices.items():
        (folder / f"{name}.txt").write_text(text, encoding="utf-8")


def _rust_crates(library: metadata.Distribution) -> str:
    """A library written in Rust lists what is compiled into it in a bill of materials."""
    lines = []
    for file in library.files or []:
        if file.name.endswith(".cyclonedx.json"):
            for crate in json.loads(file.read_text(encoding="utf-8"))["components"]:
                terms = ", ".join(entry.get("expression", "") for entry in crate.get("licenses", []))
                lines.append(f"{crate['name']} {crate['version']}: {terms}. {crate.get('author', '')}")
    return "\n".join(["\n\n--- Compiled in ---\n", *lines]) if lines else ""
