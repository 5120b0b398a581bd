"""Standard output and standard error, either of which may be closed or full."""

import errno
import os
import sys
from contextlib import suppress
from typing import TextIO

from evalgui.messages import InputError


def show(text: str) -> None:
    """Print a result. A reader that has seen enough is no error, and changes no exit status."""
    try:
        print(text, end="", flush=True)
    except OSError as error:
        _discard(sys.stdout)
        # Windows calls a closed pipe an invalid argument.
        if not isinstance(error, ConnectionError) and error.errno != errno.EINVAL:
            raise InputError(
                "cannot_print",
                "The output cannot be written ({cause}); send it to another place.",
                cause=error.strerror or error,
            ) from error


def tell(text: str) -> None:
    """Print a notice or an error, if there is anywhere to print it."""
    from evalgui.report.parts import printable

    if sys.stderr is None:  # `print` would put it among the results
        return
    try:
        print(printable(text), file=sys.stderr, flush=True)
    except OSError:
        _discard(sys.stderr)


def _discard(stream: TextIO) -> None:
    """Python would fail again when it flushes at exit, and set an exit status of its own."""
    with suppress(OSError):
        descriptor, nowhere = stream.fileno(), os.open(os.devnull, os.O_WRONLY)
        os.dup2(nowhere, descriptor)
        os.close(nowhere)
