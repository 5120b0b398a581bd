"""What becomes of an error that nobody expected."""

import sys
import traceback

from PySide6.QtWidgets import QWidget

from evalgui.gui.dialogs.text import show_problem
from evalgui.messages import InputError, _


def show_error(parent: QWidget, error: BaseException) -> None:
    if isinstance(error, InputError):
        show_problem(parent, str(error))
    elif isinstance(error, MemoryError):
        show_problem(
            parent, _("There is not enough memory for this; close other programs, or use fewer rows.")
        )
    else:
        raise error


def catch_unexpected_errors(window: QWidget) -> None:
    sys.excepthook = lambda _kind, error, _traceback: (
        traceback.print_exception(error),
        show_problem(window, repr(error)),
    )
