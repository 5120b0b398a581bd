"""Runs of the command on a file, for the tests of how files are read."""

import io
import json
from contextlib import redirect_stderr, redirect_stdout

from evalgui.cli import run


def run_quietly(*words):
    with redirect_stdout(io.StringIO()) as out, redirect_stderr(io.StringIO()) as errors:
        status = run(list(map(str, words)))
    return status, out.getvalue(), errors.getvalue()


def reported(*words):
    status, out, errors = run_quietly("report", *words, "--format", "json")
    assert status == 0, errors
    return json.loads(out)


def refused(*words):
    status, _out, errors = run_quietly("report", *words)
    assert status == 2
    return errors


def counts_of(report):
    (model,) = report["models"].values()
    return {cell: model["counts"][cell] for cell in ("tp", "fp", "fn", "tn")}
