"""Where the manual's pages and their headings are, in the language of the window."""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from PySide6.QtGui import QTextBlock, QTextDocument

from evalgui.messages import N_, language

_PACKAGE = Path(__file__).resolve().parents[2]
# An installation has docs/ inside the package, and a source checkout has it beside the package.
FOLDER = _PACKAGE / "docs" if (_PACKAGE / "docs").is_dir() else _PACKAGE.parent / "docs"
FIRST_PAGE = "guide"
TITLES = {
    FIRST_PAGE: N_("Guide"),
    "files": N_("Files"),
    "columns": N_("Columns"),
    "rows-in-use": N_("Rows in use"),
    "metrics": N_("Metrics"),
    "uncertainty": N_("Uncertainty"),
    "coverage": N_("Measured coverage"),
    "planning": N_("Sample size"),
    "models": N_("Models"),
    "segments": N_("Segments"),
    "errors": N_("Errors"),
    "calibration": N_("Calibration"),
    "money": N_("Money and bands"),
    "reports": N_("Reports"),
    "projects": N_("Projects"),
    "tally": N_("Tally"),
    "reference": N_("Reference"),
    "installing": N_("Installing"),
}
_FEATURES = QTextDocument.MarkdownFeature
_DIALECT = _FEATURES.MarkdownDialectGitHub | _FEATURES.MarkdownNoHTML  # or <name> in a text would vanish


def page_file(name: str) -> Path:
    """Return the page's translation where there is one, and else the English page."""
    translation = FOLDER / language() / f"{name}.md"
    return translation if translation.is_file() else FOLDER / f"{name}.md"


def lacks_translation(file: Path) -> bool:
    return language() != "en" and page_file(file.stem).parent == FOLDER


def linked_file(file: Path, link: str) -> Path | None:
    """Return the page that a link in `file` leads to, or None if it leads out of the manual."""
    path = link.partition("#")[0]
    target = (file.parent / path).resolve() if path else file
    if target.suffix != ".md" or not target.is_relative_to(FOLDER) or not target.is_file():
        return None
    # A translation may link to its own English original.
    return target if target.stem == file.stem else page_file(target.stem)


def read_into(document: QTextDocument, file: Path) -> None:
    document.setMarkdown(file.read_text("utf-8"), _DIALECT)
    # Qt keeps the backslash that protects a bar inside code in a table.
    while not (bar := document.find("\\|")).isNull():
        bar.insertText("|")


def blocks(document: QTextDocument) -> Iterator[QTextBlock]:
    return map(document.findBlockByNumber, range(document.blockCount()))


def heading(document: QTextDocument, name: str, anchor: str) -> QTextBlock | None:
    """Find a heading of the page `name`. In a translation, an English anchor finds it by its position."""
    headings = _headings(document)
    if anchor in headings:
        return headings[anchor]
    english = QTextDocument()
    read_into(english, FOLDER / f"{name}.md")
    return dict(zip(_headings(english), headings.values(), strict=False)).get(anchor)


def _headings(document: QTextDocument) -> dict[str, QTextBlock]:
    """Return the headings in order, under the anchors that GitHub gives them."""
    headings = {}
    seen: Counter[str] = Counter()
    for block in blocks(document):
        if block.blockFormat().headingLevel():
            anchor = re.sub(r"[^\w -]", "", block.text()).lower().replace(" ", "-")
            headings[f"{anchor}-{seen[anchor]}" if seen[anchor] else anchor] = block
            seen[anchor] += 1
    return headings
