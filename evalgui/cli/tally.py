"""`evalgui tally`."""

from collections.abc import Sequence


def run_tally(arguments: Sequence[str]) -> None:
    raise NotImplementedError
