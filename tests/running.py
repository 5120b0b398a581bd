"""Reaches the analysis and the reports with the options that a user would give."""

from evalgui.analysis.analysis import analyse
from evalgui.analysis.options import Options
from evalgui.tables.table import FileSource


def chosen(path, **options):
    return Options(**options).choices(FileSource(path))


def analysed(path, **options):
    return analyse(chosen(path, **options)).compute()


def cells(counts):
    return counts.tp, counts.fp, counts.fn, counts.tn
