"""Runs in the installed Python: reads pictures as the reading pane does, and saves a TIFF figure."""

import sys
from pathlib import Path

from PySide6.QtGui import QColor
from PySide6.QtWidgets import QApplication

from evalgui.analysis.analysing import analyse
from evalgui.analysis.options import Options
from evalgui.gui.panels.rows.picture import read_picture
from evalgui.gui.plots.figure_files import as_tiff
from evalgui.progress import unwatched
from evalgui.report.paper import saved_paper
from evalgui.report.readable import results
from evalgui.tables.table import FileSource
from evalgui.views.plot import Figure


def first_figure(data: Path) -> Figure:
    report = results(analyse(Options().choices(FileSource(data))).compute(), with_figures=True)
    return next(part for section in report.sections for part in section.parts if isinstance(part, Figure))


if __name__ == "__main__":
    application = QApplication(["evalgui"])
    data, tiff, *pictures = sys.argv[1:]
    figure = first_figure(Path(data))
    Path(tiff).write_bytes(as_tiff(figure, saved_paper(figure)))
    for name in pictures:
        picture = read_picture(name, Path.cwd(), unwatched)
        if isinstance(picture, str):
            raise SystemExit(f"{name}: {picture}")
        print(QColor(picture.pixel(0, 0)).name())
