"""What makes the imports at the program's start quicker."""

import builtins
import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def collector_paused() -> Iterator[None]:
    """Imports make many objects and hardly any garbage, so searching for it only delays the start."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        # This files the new objects as old ones, which are seldom searched.
        gc.freeze()
        gc.unfreeze()
        if was_enabled:
            gc.enable()


def load_pyside() -> None:
    """PySide would read the source of every later import, for its `__feature__` spellings. We use none."""
    plain_import = builtins.__import__
    import PySide6.QtCore  # noqa: F401

    builtins.__import__ = plain_import


def load_pyqtgraph() -> None:
    """PySide builds a class when it is first named, and pyqtgraph would name them all, to copy them.

    So it is given PySide's own modules in place of its copies, and meanwhile they list no names.
    """
    from PySide6 import QtCore, QtGui, QtWidgets

    listings = {module: module.__dir__ for module in (QtCore, QtGui, QtWidgets)}
    for module in listings:
        sys.modules.setdefault(module.__name__.replace("PySide6", "pyqtgraph.Qt"), module)
        vars(module)["__dir__"] = list
    try:
        import pyqtgraph  # noqa: F401
    finally:
        for module, listing in listings.items():
            vars(module)["__dir__"] = listing
