"""Reaches the model layer and the reports with the options that a user would give."""

from evalgui.files.table import FileSource
from evalgui.model.analysis import analyse
from evalgui.model.options import Options


def chosen(path, **options):
    return Options(**options).choices(FileSource(path))


def analysed(path, **options):
    return analyse(chosen(path, **options)).compute()


def cells(counts):
    return counts.tp, counts.fp, counts.fn, counts.tn
