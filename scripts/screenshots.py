"""Make the pictures in docs/images from the synthetic samples: `python scripts/screenshots.py [NAME ...]`."""

import os
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from PySide6.QtCore import QSettings
from PySide6.QtGui import QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from evalgui.analysis.options import Options
from evalgui.analysis.samples import SAMPLES
from evalgui.gui.window.languages import speak
from evalgui.gui.window.main_window import MainWindow

IMAGES = Path(__file__).parents[1] / "docs" / "images"
SIZE = (1366, 768)


@dataclass(frozen=True)
class Shot:
    sample: str
    options: Options
    tab: str = "Curves"
    language: str = "en"


_RULE_OUT = Options(maximize="specificity", require="recall>=0.95")
SHOTS = {
    "window": Shot("screening", _RULE_OUT),
    "window_zh": Shot("screening", _RULE_OUT, language="zh_CN"),
    "months": Shot(
        "fraud",
        Options(
            cost="fp=5,fn=amount",
            prevalence="0.2%",
            volume=200_000,
            minimize="cost",
            require="flagged_per_day<=500",
            by="month",
        ),
        "Segments",
    ),
    "labels": Shot("moderation", Options(maximize="recall", require="precision>=0.9"), "Precision–recall"),
}


def settle(window: MainWindow) -> None:
    """One result may start further work after a short pause, so wait for a second of quiet."""
    quiet = 0
    while quiet < 10:
        QTest.qWait(100)
        quiet = quiet + 1 if window.session.is_idle else 0


def take(shot: Shot) -> QImage:
    speak(shot.language)
    window = MainWindow()
    window.set_preference("theme", "light")
    window.resize(*SIZE)
    window.show()
    window.session.open(SAMPLES[shot.sample].choices(shot.options))
    settle(window)
    window.view.tab_asked.emit(shot.tab)
    settle(window)
    image = window.grab().toImage()
    window.close_without_asking()
    return image


def main() -> None:
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    application = QApplication(["evalgui"])
    application.setStyle("Fusion")
    with tempfile.TemporaryDirectory() as settings:
        QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, settings)
        for name in sys.argv[1:] or SHOTS:
            path = IMAGES / f"{name}.png"
            take(SHOTS[name]).convertToFormat(QImage.Format.Format_RGB888).save(str(path), "PNG", 0)
            print(f"{path}: {path.stat().st_size / 1000:.0f} kB")


if __name__ == "__main__":
    main()
