"""What evalgui's source says that it needs, for checking that pruning has left all of it."""

import ast
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path

from tools import PROJECT


def library_imports(package: Path) -> list[str]:
    """Every statement that imports a library, those inside functions too.

    What the build's environment lacks is optional, such as pyspark, or belongs to another platform.
    """
    statements = {
        ast.unparse(node)
        for source in package.rglob("*.py")
        for node in ast.walk(ast.parse(source.read_bytes()))
        for library in _libraries_in(node)
        if library not in (package.name, "__future__") and find_spec(library)
    }
    return sorted(statements)


def _libraries_in(node: ast.AST) -> Iterator[str]:
    if isinstance(node, ast.Import):
        yield from (alias.name.partition(".")[0] for alias in node.names)
    elif isinstance(node, ast.ImportFrom) and not node.level:
        yield node.module.partition(".")[0]


def own_files_absent_from(installed_package: Path) -> list[Path]:
    """A folder with no __init__.py works in development, and is left out of the wheel."""
    modules = [path.relative_to(PROJECT / "evalgui") for path in (PROJECT / "evalgui").rglob("*.py")]
    files = [path for folder in ("resources", "docs") for path in (PROJECT / folder).rglob("*.*")]
    resources = [path.relative_to(PROJECT) for path in files]
    wanted = [path.with_suffix(".pyc") if path.suffix == ".py" else path for path in (*modules, *resources)]
    absent = [path for path in wanted if not (installed_package / path).exists()]
    return [path for path in absent if "__pycache__" not in path.parts]
