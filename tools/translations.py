"""Brings the catalogues under resources/locale up to date with the source, and compiles them.

    python tools/translations.py

Run it after changing any text, fill in the empty entries of each .po file, and run it again.
"""

import io
from pathlib import Path

from babel.messages.catalog import Catalog
from babel.messages.extract import extract_from_file
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po, write_po

ROOT = Path(__file__).resolve().parents[1]
CATALOGUES = sorted((ROOT / "resources" / "locale").glob("*.po"))
_CODED = ("Message", "InputError", "Question", "DateQuestion", "SheetQuestion", "MissingData")
MARKERS = {"_": None, "N_": None, "ngettext": (1, 2), **dict.fromkeys(_CODED, (2,))}


def source_texts() -> Catalog:
    texts = Catalog()
    for path in sorted((ROOT / "evalgui").rglob("*.py")):
        for _line, text, _comments, _context in extract_from_file("python", path, MARKERS):
            texts.add(text, locations=[(path.relative_to(ROOT / "evalgui").as_posix(), None)])
    return texts


def read(path: Path) -> Catalog:
    with path.open("rb") as file:
        return read_po(file, abort_invalid=True)


def compiled(catalogue: Catalog) -> bytes:
    content = io.BytesIO()
    write_mo(content, catalogue)
    return content.getvalue()


def update(path: Path, texts: Catalog) -> list[str]:
    """Returns the texts that await a translation."""
    catalogue = read(path)
    catalogue.update(texts, no_fuzzy_matching=True, update_creation_date=False)
    for message in catalogue:
        message.flags.discard("python-format")  # a percent sign in our texts is only a percent sign
    with path.open("wb") as file:
        write_po(file, catalogue, width=0, ignore_obsolete=True, include_lineno=False)
    path.with_suffix(".mo").write_bytes(compiled(read(path)))
    return [str(m.id) for m in catalogue if not all(m.string if m.pluralizable else [m.string])]


if __name__ == "__main__":
    for catalogue_path in CATALOGUES:
        print(f"{catalogue_path.name}: {len(update(catalogue_path, source_texts()))} texts to translate")
