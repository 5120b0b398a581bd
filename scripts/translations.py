"""Brings the catalogues under resources/locale up to date with the source, and compiles them.

    python scripts/translations.py

Run it after changing any text, fill in the empty entries of each .po file, and run it again.

    python scripts/translations.py medicine zh_CN

prints each text that a field's glossary changes, so that it can be proofread.
"""

import ast
import io
import sys
from collections.abc import Iterator
from pathlib import Path

from babel.messages.catalog import Catalog
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po, write_po

from evalgui.glossary import Glossary

ROOT = Path(__file__).resolve().parents[1]
CATALOGUES = sorted((ROOT / "resources" / "locale").glob("*.po"))
_CODED = (
    "Message",
    "InputError",
    "Question",
    "BadCells",
    "CellsQuestion",
    "DateQuestion",
    "OrderQuestion",
    "SheetQuestion",
    "SpellingQuestion",
    "MissingData",
    "RefusedChoices",
    "UnknownName",
)
# Where each takes its text: one argument, or a singular and a plural.
MARKERS = {"_": slice(1), "N_": slice(1), "ngettext": slice(2), **dict.fromkeys(_CODED, slice(1, 2))}


def source_nodes() -> Iterator[tuple[str, ast.AST]]:
    for path in sorted((ROOT / "evalgui").rglob("*.py")):
        name = path.relative_to(ROOT / "evalgui").as_posix()
        yield from ((name, node) for node in ast.walk(ast.parse(path.read_text("utf-8"))))


def marked(node: ast.AST) -> list[ast.expr]:
    is_marker = isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.func.id in MARKERS
    return node.args[MARKERS[node.func.id]] if is_marker else []


def source_texts() -> Catalog:
    """From the syntax tree, since Babel's own extractor takes some docstrings for marked texts."""
    found = [
        (name, node.lineno, tuple(form.value for form in forms))
        for name, node in source_nodes()
        if (forms := marked(node)) and all(isinstance(form, ast.Constant) for form in forms)
    ]
    texts = Catalog()
    for name, _line, forms in sorted(found):
        texts.add(forms if len(forms) > 1 else forms[0], locations=[(name, None)])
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


def general_texts(language: str) -> dict[str, str]:
    """Give each English text, singulars and plurals alike, with its general wording in `language`."""
    catalogue = source_texts() if language == "en" else read(ROOT / "resources" / "locale" / f"{language}.po")
    texts = {}
    for message in catalogue:
        translation = message.string[0] if message.pluralizable and message.string else message.string
        for english in filter(None, message.id if message.pluralizable else [message.id]):
            texts[english] = translation or english
    return texts


def print_changes(field: str, language: str) -> None:
    glossary = Glossary(field, language)
    for english, general in general_texts(language).items():
        if (text := glossary.reword(english, general)) != general:
            print(text)


if __name__ == "__main__":
    if sys.argv[1:]:
        print_changes(*sys.argv[1:])
    else:
        for catalogue_path in CATALOGUES:
            print(f"{catalogue_path.name}: {len(update(catalogue_path, source_texts()))} texts to translate")
